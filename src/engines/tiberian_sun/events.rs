//! The game's 56 trigger events: what each is called, where it is offered, and how it is tested.

use super::program::{Kind, Variable};

pub(super) const NONE: i32 = 0;
pub(super) const ENTERED: i32 = 1;
pub(super) const DISCOVERED: i32 = 4;
pub(super) const ATTACKED: i32 = 6;
pub(super) const DESTROYED_BY_HOUSE: i32 = 7;
pub(super) const ANY: i32 = 8;
pub(super) const ELAPSED: i32 = 13;
pub(super) const TIMER_EXPIRED: i32 = 14;
/// The next three ids are for the other kinds, in the order of [`Kind`].
pub(super) const BUILD_BUILDING: i32 = 19;
pub(super) const LEAVES_MAP: i32 = 23;
pub(super) const ZONE_ENTRY: i32 = 24;
pub(super) const CROSSES_ROW: i32 = 25;
pub(super) const CROSSES_COLUMN: i32 = 26;
pub(super) const DESTROYED_NOT_INFILTRATING: i32 = 29;
pub(super) const BRIDGE_DESTROYED: i32 = 31;
pub(super) const SELECTED: i32 = 33;
pub(super) const NEAR_WAYPOINT: i32 = 34;
pub(super) const SPOTLIGHT: i32 = 35;
pub(super) const FIRST_DAMAGED_IN_COMBAT: i32 = 38;
pub(super) const HALF_HEALTH_IN_COMBAT: i32 = 39;
pub(super) const QUARTER_HEALTH_IN_COMBAT: i32 = 40;
pub(super) const FIRST_DAMAGED: i32 = 41;
pub(super) const HALF_HEALTH: i32 = 42;
pub(super) const QUARTER_HEALTH: i32 = 43;
pub(super) const ATTACKED_BY: i32 = 44;
pub(super) const DESTROYED: i32 = 48;
pub(super) const CRATE: i32 = 49;
pub(super) const ANY_CRATE: i32 = 50;
pub(super) const RANDOM_DELAY: i32 = 51;
pub(super) const PARALYZED: i32 = 53;
pub(super) const SPOTLIGHT_REPEATING: i32 = 54;
pub(super) const LIMPED: i32 = 55;

/// What an event asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Test {
    Never,
    Always,
    /// Passes on an offer of its own id.
    Offer,
    /// The same, if the offer's object belongs to the named house.
    OfferOfHouse,
    /// The same, if the offer's attacker belongs to the named house.
    OfferByHouse,
    /// The same, if the offer's object is near the named waypoint.
    OfferNearWaypoint,
    /// The same, if the named team is the one that has just left.
    OfferOfTeam,
    Countdown,
    ScenarioTime,
    TimerExpired,
    Global(bool),
    Local(bool),
    LightAtMost,
    LightAtLeast,
    HouseDiscovered,
    NoUnits,
    NoBuildings,
    NothingLeft,
    LowPower,
    CreditsAtLeast,
    CreditsAtMost,
    BuildingsLost,
    UnitsLost,
    NoFactories,
    Built(Kind),
    BuildingExists,
}

/// The tag joins the general list.
pub(super) const GENERAL: u8 = 1;
/// The tag joins its house's list.
pub(super) const HOUSE: u8 = 2;
/// The tag joins the zone list.
pub(super) const ZONE: u8 = 4;
/// Offered to the tags of cells.
pub(super) const CELL: u8 = 8;
/// Offered to the tags of objects.
pub(super) const OBJECT: u8 = 16;
/// A trigger that remembers marks it off for good.
pub(super) const MARKS: u8 = 32;
/// Passing makes the trigger remember, whatever its tag's persistence.
pub(super) const REMEMBERS: u8 = 64;

/// One event of a trigger.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub id: i32,
    pub number: i32,
    pub team: Option<usize>,
    pub test: Test,
    flags: u8,
}

impl Event {
    pub fn new(id: i32, number: i32, team: Option<usize>) -> Self {
        let (_, test, flags) = row(id);
        Self { id, number, team, test, flags }
    }

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Whether it passes only during an offer of its own id.
    pub fn is_momentary(self) -> bool {
        use Test::{Offer, OfferByHouse, OfferNearWaypoint, OfferOfHouse, OfferOfTeam};
        matches!(self.test, Offer | OfferOfHouse | OfferByHouse | OfferNearWaypoint | OfferOfTeam)
    }

    /// The variable that it tests, if that is in range, and the value that it wants.
    pub fn variable(self) -> Option<(Variable, bool)> {
        match self.test {
            Test::Local(wanted) => Some((Variable::local(self.number)?, wanted)),
            Test::Global(wanted) => Some((Variable::global(self.number)?, wanted)),
            _ => None,
        }
    }

    /// Whether its number is a house.
    pub fn names_house(self) -> bool {
        use Test::{HouseDiscovered, LowPower, NoBuildings, NoUnits, NothingLeft};
        matches!(self.test, Test::OfferOfHouse | Test::OfferByHouse)
            || matches!(self.test, HouseDiscovered | LowPower | NoBuildings | NoUnits | NothingLeft)
    }

    /// Whether it tests a house's tallies.
    pub fn is_about_a_house(self) -> bool {
        self.has(HOUSE) && !matches!(self.test, Test::Never | Test::Always)
    }

    pub fn name(self) -> &'static str {
        row(self.id).0
    }

    pub fn is_known(self) -> bool {
        (0..=LIMPED).contains(&self.id)
    }
}

/// The game lets an id that it does not know pass on every offer.
fn row(id: i32) -> (&'static str, Test, u8) {
    let known = usize::try_from(id).ok().and_then(|id| TABLE.get(id));
    known.copied().unwrap_or(("unknown event", Test::Always, 0))
}

#[rustfmt::skip]
const TABLE: [(&str, Test, u8); 56] = [
    /*  0 */ ("no event", Test::Never, 0),
    /*  1 */ ("entered by", Test::OfferOfHouse, CELL | OBJECT | REMEMBERS),
    /*  2 */ ("spied upon", Test::Never, 0),
    /*  3 */ ("thieved by", Test::Never, HOUSE),
    /*  4 */ ("discovered by player", Test::Offer, OBJECT | MARKS),
    /*  5 */ ("house discovered", Test::HouseDiscovered, HOUSE),
    /*  6 */ ("attacked by any house", Test::Offer, OBJECT),
    /*  7 */ ("destroyed by any house", Test::Offer, OBJECT | MARKS),
    /*  8 */ ("any event", Test::Always, GENERAL | HOUSE | ZONE),
    /*  9 */ ("all units destroyed", Test::NoUnits, HOUSE),
    /* 10 */ ("all buildings destroyed", Test::NoBuildings, HOUSE),
    /* 11 */ ("all destroyed", Test::NothingLeft, HOUSE),
    /* 12 */ ("credits exceed", Test::CreditsAtLeast, HOUSE),
    /* 13 */ ("elapsed time", Test::Countdown, GENERAL),
    /* 14 */ ("timer expired", Test::TimerExpired, GENERAL),
    /* 15 */ ("buildings destroyed", Test::BuildingsLost, HOUSE),
    /* 16 */ ("units destroyed", Test::UnitsLost, HOUSE),
    /* 17 */ ("no factories left", Test::NoFactories, HOUSE),
    /* 18 */ ("civilians evacuated", Test::Never, HOUSE),
    /* 19 */ ("build building", Test::Built(Kind::Building), HOUSE | MARKS | REMEMBERS),
    /* 20 */ ("build unit", Test::Built(Kind::Vehicle), HOUSE | MARKS | REMEMBERS),
    /* 21 */ ("build infantry", Test::Built(Kind::Infantry), HOUSE | MARKS | REMEMBERS),
    /* 22 */ ("build aircraft", Test::Built(Kind::Aircraft), HOUSE | MARKS | REMEMBERS),
    /* 23 */ ("leaves map", Test::OfferOfTeam, GENERAL | MARKS | REMEMBERS),
    /* 24 */ ("zone entry by", Test::OfferOfHouse, CELL | ZONE | MARKS | REMEMBERS),
    /* 25 */ ("crosses horizontal line", Test::OfferOfHouse, CELL | MARKS | REMEMBERS),
    /* 26 */ ("crosses vertical line", Test::OfferOfHouse, CELL | MARKS | REMEMBERS),
    /* 27 */ ("global is set", Test::Global(true), GENERAL),
    /* 28 */ ("global is clear", Test::Global(false), GENERAL),
    /* 29 */ ("destroyed, not by infiltrating", Test::Offer, OBJECT | MARKS),
    /* 30 */ ("power low", Test::LowPower, HOUSE),
    /* 31 */ ("bridge destroyed", Test::Offer, CELL | MARKS),
    /* 32 */ ("building exists", Test::BuildingExists, HOUSE | REMEMBERS),
    /* 33 */ ("selected by player", Test::Offer, OBJECT | MARKS),
    /* 34 */ ("comes near waypoint", Test::OfferNearWaypoint, OBJECT | MARKS),
    /* 35 */ ("enemy in spotlight", Test::Offer, OBJECT | MARKS),
    /* 36 */ ("local is set", Test::Local(true), GENERAL),
    /* 37 */ ("local is clear", Test::Local(false), GENERAL),
    /* 38 */ ("first damaged in combat", Test::Offer, OBJECT | MARKS),
    /* 39 */ ("half health in combat", Test::Offer, OBJECT | MARKS),
    /* 40 */ ("quarter health in combat", Test::Offer, OBJECT | MARKS),
    /* 41 */ ("first damaged", Test::Offer, OBJECT | MARKS),
    /* 42 */ ("half health", Test::Offer, OBJECT | MARKS),
    /* 43 */ ("quarter health", Test::Offer, OBJECT | MARKS),
    /* 44 */ ("attacked by", Test::OfferByHouse, OBJECT),
    /* 45 */ ("ambient light at most", Test::LightAtMost, GENERAL),
    /* 46 */ ("ambient light at least", Test::LightAtLeast, GENERAL),
    /* 47 */ ("elapsed scenario time", Test::ScenarioTime, GENERAL),
    /* 48 */ ("destroyed by anything", Test::Offer, OBJECT | MARKS),
    /* 49 */ ("picks up a crate", Test::Offer, OBJECT | MARKS),
    /* 50 */ ("any crate picked up", Test::Offer, GENERAL | MARKS),
    /* 51 */ ("random delay", Test::Countdown, GENERAL),
    /* 52 */ ("credits below", Test::CreditsAtMost, HOUSE),
    /* 53 */ ("paralyzed", Test::Offer, OBJECT),
    /* 54 */ ("enemy in spotlight, repeating", Test::Offer, OBJECT),
    /* 55 */ ("limped", Test::Offer, OBJECT | MARKS),
];
