//! Testing one event of a trigger.

use super::super::events::{Event, Test};
use super::super::program::{Program, SECOND};
use super::lists::{Signal, Wait};
use super::{Game, Offer, Trigger};

impl Game {
    /// Whether an event passes on this offer, leaving marks aside.
    pub fn passes(
        &self,
        program: &Program,
        trigger: &Trigger,
        event: &Event,
        offer: &Offer,
    ) -> bool {
        if event.is_momentary() && offer.event != event.id {
            return false;
        }
        let number = event.number;
        // A test of a house that is not in play passes.
        let house = || house_of(program, trigger, event).map(|house| &self.houses[house]);
        let of_house = |test: &dyn Fn(&super::House) -> bool| house().is_none_or(test);
        let is_named =
            |house: Option<usize>| house.is_some() && house == program.houses.numbered(number);
        match event.test {
            Test::Never => false,
            Test::Always | Test::Offer => true,
            Test::OfferOfHouse => number == -1 || is_named(offer.house),
            Test::OfferByHouse => is_named(offer.attacker),
            Test::OfferOfTeam => event.team.is_some() && offer.team == event.team,
            Test::OfferNearWaypoint => {
                let here = offer.object.and_then(|object| self.objects[object].cell);
                here.zip(program.waypoints.get(&number)).is_some_and(|(here, there)| {
                    let [x, y] = [(here.0, there.0), (here.1, there.1)]
                        .map(|(a, b)| f64::from(a) - f64::from(b));
                    x * x + y * y <= program.rules.near_cells * program.rules.near_cells
                })
            }
            Test::Countdown => self.frame >= trigger.due,
            Test::ScenarioTime => self.frame >= SECOND * i64::from(number),
            Test::TimerExpired => self.timer.is_expired(self.frame),
            // A variable out of range is taken to be clear.
            Test::Global(wanted) | Test::Local(wanted) => {
                event.variable().is_some_and(|(variable, _)| self.is_set(variable)) == wanted
            }
            Test::LightAtMost => self.light.level <= number,
            Test::LightAtLeast => self.light.level >= number,
            Test::HouseDiscovered => of_house(&|house| house.is_discovered),
            Test::NoUnits => of_house(&|house| house.units == 0),
            Test::NoBuildings => of_house(&|house| house.buildings == 0),
            Test::NothingLeft => of_house(&|house| house.units + house.buildings == 0),
            Test::LowPower => of_house(&|house| house.has_low_power),
            Test::CreditsAtLeast => of_house(&|house| house.credits >= number.into()),
            Test::CreditsAtMost => of_house(&|house| house.credits <= number.into()),
            Test::BuildingsLost => of_house(&|house| house.buildings_lost >= number.into()),
            Test::UnitsLost => of_house(&|house| house.units_lost >= number.into()),
            Test::NoFactories => of_house(&|house| house.factories == 0),
            Test::Built(kind) => of_house(&|house| house.last_built[kind as usize] == Some(number)),
            Test::BuildingExists => of_house(&|house| house.building_types.contains_key(&number)),
        }
    }

    /// What has to come before a failing event can pass.
    pub(super) fn wait_of(&self, program: &Program, trigger: &Trigger, event: &Event) -> Wait {
        let house = house_of(program, trigger, event);
        let signal = match event.test {
            Test::Countdown => return Wait::Frame(trigger.due),
            Test::ScenarioTime => return Wait::Frame(SECOND * i64::from(event.number)),
            Test::TimerExpired => Some(Signal::Timer),
            Test::Global(_) | Test::Local(_) => event.variable().map(|(v, _)| Signal::Variable(v)),
            Test::LightAtMost | Test::LightAtLeast => Some(Signal::Light),
            Test::NoUnits
            | Test::NoBuildings
            | Test::NothingLeft
            | Test::BuildingsLost
            | Test::UnitsLost
            | Test::NoFactories => house.map(Signal::Loss),
            Test::HouseDiscovered
            | Test::LowPower
            | Test::CreditsAtLeast
            | Test::CreditsAtMost
            | Test::BuildingExists => house.map(Signal::House),
            _ => None,
        };
        signal.map_or(Wait::Offer, Wait::Signal)
    }
}

fn house_of(program: &Program, trigger: &Trigger, event: &Event) -> Option<usize> {
    program.house_of(&program.triggers[trigger.definition], event)
}
