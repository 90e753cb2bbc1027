//! Objects and house tallies: as much of the world as triggers can test.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::super::events::{
    ATTACKED, ATTACKED_BY, DESTROYED, DESTROYED_BY_HOUSE, DESTROYED_NOT_INFILTRATING, DISCOVERED,
    ENTERED, FIRST_DAMAGED, FIRST_DAMAGED_IN_COMBAT, HALF_HEALTH, HALF_HEALTH_IN_COMBAT,
    QUARTER_HEALTH, QUARTER_HEALTH_IN_COMBAT,
};
use super::super::program::{self, Cell, FULL_HEALTH, Kind, Program};
use super::lists::Signal;
use super::{Game, Offer, Turn};
use crate::{Error, Result};

/// The objects, and also the teams and the trigger instances, that one run may make.
pub(super) const MADE_MAX: usize = 2_000_000;

/// What any loss of an object offers to its tag.
const KILL: [i32; 2] = [DESTROYED, DESTROYED_NOT_INFILTRATING];

#[derive(Clone)]
pub(in super::super) struct Object {
    pub kind: Kind,
    pub object_type: Option<usize>,
    pub house: usize,
    /// Zero once it is gone.
    pub health: u16,
    pub cell: Option<Cell>,
    /// The type of the last tag that it was given, by which inputs can still name it.
    pub tagged_as: Option<usize>,
    /// The last team that it joined.
    pub team: Option<usize>,
    pub is_in_team: bool,
    pub is_discovered: bool,
    /// Its type's number in the rules, where that is known.
    number: Option<i32>,
    tag: Option<usize>,
}

#[derive(Clone, Default)]
pub(in super::super) struct House {
    pub credits: i64,
    /// Vehicles and infantry.
    pub units: i64,
    pub buildings: i64,
    pub factories: i64,
    pub units_lost: i64,
    pub buildings_lost: i64,
    pub has_low_power: bool,
    pub is_discovered: bool,
    /// How many it has of each numbered type of building.
    pub(super) building_types: BTreeMap<i32, i64>,
    /// The number of the type that it built last, for each kind.
    pub(super) last_built: [Option<i32>; 4],
    /// When it last changed and by which trigger type, to give a firing its cause.
    pub(super) changed: Option<(i64, Option<usize>)>,
}

impl House {
    pub(super) fn new(house: &program::House) -> Self {
        Self { credits: house.credits, ..Self::default() }
    }
}

impl Object {
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Where no file says, any building may be a factory, so that a base is not lost by mistake.
    pub fn is_factory(&self, program: &Program) -> bool {
        let known = self.object_type.and_then(|index| program.types[index].is_factory);
        self.kind == Kind::Building && known.unwrap_or(!self.is_insignificant(program))
    }

    pub fn is_insignificant(&self, program: &Program) -> bool {
        self.object_type.is_some_and(|index| program.types[index].is_insignificant)
    }
}

impl Game {
    pub(super) fn place_objects(&mut self, program: &Program) {
        for placed in &program.objects {
            let kind = program.types[placed.object_type].kind;
            let index =
                self.add_object(program, placed.house, kind, Some(placed.object_type), None);
            let object = self.object_mut(index);
            (object.health, object.cell) = (placed.health, Some(placed.cell));
            self.attach(index, placed.tag.and_then(|tag| program.tags[tag].shared));
        }
        for (index, house) in program.houses.list.iter().enumerate() {
            if house.has_start_position {
                self.add_object(program, index, Kind::Vehicle, None, None);
            }
        }
    }

    fn add_object(
        &mut self,
        program: &Program,
        house: usize,
        kind: Kind,
        object_type: Option<usize>,
        number: Option<i32>,
    ) -> usize {
        let index = self.objects.len();
        Arc::make_mut(&mut self.objects).push(Object {
            kind,
            object_type,
            house,
            health: FULL_HEALTH,
            cell: None,
            tagged_as: None,
            team: None,
            is_in_team: false,
            is_discovered: false,
            number: number.or(object_type.and_then(|index| program.types[index].number)),
            tag: None,
        });
        self.tally(program, index, 1);
        index
    }

    pub(super) fn object_mut(&mut self, object: usize) -> &mut Object {
        &mut Arc::make_mut(&mut self.objects)[object]
    }

    /// Adds an object to its owner's counts, or takes it away.
    fn tally(&mut self, program: &Program, object: usize, change: i64) {
        let object = &self.objects[object];
        let (owner, is_building) = (object.house, object.kind == Kind::Building);
        let house = &mut self.houses[owner];
        match object.kind {
            _ if object.is_insignificant(program) => {}
            Kind::Building => house.buildings += change,
            Kind::Vehicle | Kind::Infantry => house.units += change,
            Kind::Aircraft => {}
        }
        house.factories += change * i64::from(object.is_factory(program));
        if let Some(number) = object.number.filter(|_| is_building) {
            *house.building_types.entry(number).or_default() += change;
            house.building_types.retain(|_, count| *count > 0);
        }
        if change < 0 {
            self.signal(Signal::Loss(owner));
        } else if is_building {
            self.signal(Signal::House(owner));
        }
    }

    /// The living tag that an object holds.
    pub fn tag_on(&self, object: usize) -> Option<usize> {
        self.objects[object].tag.filter(|&tag| !self.tags[tag].is_dead)
    }

    pub(super) fn attach(&mut self, object: usize, tag: Option<usize>) {
        if let Some(old) = std::mem::replace(&mut self.object_mut(object).tag, tag) {
            self.count_attachment(old, -1);
        }
        if let Some(tag) = tag {
            self.object_mut(object).tagged_as = Some(self.tags[tag].definition);
            self.count_attachment(tag, 1);
        }
    }

    pub fn living(&self) -> impl Iterator<Item = (usize, &Object)> {
        self.objects.iter().enumerate().filter(|(_, object)| object.is_alive())
    }

    pub fn owned_by(&self, house: usize) -> Vec<usize> {
        self.living().filter(|(_, object)| object.house == house).map(|(index, _)| index).collect()
    }

    /// The living objects that hold a tag instance.
    pub fn holders(&self, program: &Program, tag: usize) -> Vec<usize> {
        let given = match self.tags[tag].team {
            Some(team) => &self.teams[team].members[..],
            None => &program.tags[self.tags[tag].definition].objects,
        };
        let holds =
            |&object: &usize| self.objects[object].is_alive() && self.tag_on(object) == Some(tag);
        given.iter().copied().filter(holds).collect()
    }
}

impl Turn<'_> {
    pub(super) fn holders(&self, tag: usize) -> Vec<usize> {
        self.game.holders(self.program, tag)
    }

    /// Does something to each object that is still alive when its turn comes.
    pub(super) fn each_alive(
        &mut self,
        objects: Vec<usize>,
        mut each: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        for object in objects {
            if self.game.objects[object].is_alive() {
                each(self, object)?;
            }
        }
        Ok(())
    }

    pub(super) fn check_room(&self) -> Result<()> {
        let game = &self.game;
        if game.objects.len().max(game.teams.len()).max(game.triggers.len())
            < MADE_MAX + self.program.triggers.len()
        {
            return Ok(());
        }
        let what = format!("make more than {MADE_MAX} objects, teams or team triggers");
        Err(match self.acting() {
            Some(trigger) => self.runaway([trigger].into_iter(), &what),
            None => Error::new(format!("a run cannot {what}")),
        })
    }

    pub(super) fn create(
        &mut self,
        house: usize,
        kind: Kind,
        object_type: Option<usize>,
        number: Option<i32>,
    ) -> Result<usize> {
        self.check_room()?;
        self.game.work += 4;
        self.touch(house);
        Ok(self.game.add_object(self.program, house, kind, object_type, number))
    }

    /// Notes who changed a house.
    pub(super) fn touch(&mut self, house: usize) -> &mut House {
        let by = self.acting();
        let house = &mut self.game.houses[house];
        house.changed = Some((self.game.frame, by));
        house
    }

    pub(super) fn set_credits(&mut self, house: usize, credits: i64) {
        self.touch(house).credits = credits;
        self.game.signal(Signal::House(house));
    }

    /// Offers events in turn to whichever tag the object then holds.
    pub(super) fn tell(
        &mut self,
        object: usize,
        events: &[i32],
        attacker: Option<usize>,
    ) -> Result<()> {
        for &event in events {
            if let Some(tag) = self.game.tag_on(object) {
                let house = Some(self.game.objects[object].house);
                self.offer(
                    tag,
                    &Offer { event, object: Some(object), house, attacker, ..Offer::default() },
                )?;
            }
        }
        Ok(())
    }

    /// A blow that leaves an object with so much health.
    pub(super) fn hit(
        &mut self,
        object: usize,
        health: u16,
        attacker: Option<usize>,
    ) -> Result<()> {
        let before = std::mem::replace(&mut self.game.object_mut(object).health, health);
        let falls_below = |share: f64| {
            let limit = share * f64::from(FULL_HEALTH);
            f64::from(before) >= limit && f64::from(health) < limit
        };
        let (is_combat, is_red) = (attacker.is_some(), falls_below(self.program.rules.red_health));
        let is_half = !is_red && health > 0 && falls_below(0.5);
        let (is_first, kind) = (before == FULL_HEALTH, self.game.objects[object].kind);
        let offers = [
            (HALF_HEALTH_IN_COMBAT, is_half && is_combat),
            (HALF_HEALTH, is_half),
            (QUARTER_HEALTH_IN_COMBAT, is_red && is_combat),
            (QUARTER_HEALTH, is_red),
            (FIRST_DAMAGED_IN_COMBAT, is_first && is_combat),
            (FIRST_DAMAGED, is_first),
            (FIRST_DAMAGED, is_first && is_combat),
        ];
        for (event, _) in offers.into_iter().filter(|&(_, is_made)| is_made) {
            self.tell(object, &[event], attacker)?;
        }
        let last: &[i32] = match (health, is_combat, kind) {
            (0, false, _) => &KILL,
            (0, true, Kind::Vehicle) => {
                &[DESTROYED_BY_HOUSE, KILL[0], KILL[1], ATTACKED, DISCOVERED]
            }
            (0, true, _) => &[ATTACKED, DISCOVERED, DESTROYED_BY_HOUSE, KILL[0], KILL[1]],
            (_, true, _) => &[ATTACKED, ATTACKED_BY],
            (_, false, _) => &[],
        };
        self.tell(object, last, attacker)?;
        if health == 0 {
            self.book_loss(object);
            self.remove(object);
        }
        if is_combat && kind == Kind::Building {
            let list = self.program.layout.house(self.game.objects[object].house);
            self.wake_listeners(ATTACKED);
            self.walk(list, &Offer::of(ATTACKED))?;
        }
        Ok(())
    }

    /// Kills an object with nobody to blame.
    pub(super) fn blow_up(&mut self, object: usize) -> Result<()> {
        self.hit(object, 0, None)
    }

    /// Selling is the one way to lose a building without adding to the count of those lost.
    pub(super) fn sell(&mut self, object: usize) -> Result<()> {
        self.use_up(object, &KILL)
    }

    /// Takes an object away, with these offers and no loss booked.
    pub(super) fn use_up(&mut self, object: usize, events: &[i32]) -> Result<()> {
        self.game.object_mut(object).health = 0;
        self.tell(object, events, None)?;
        self.remove(object);
        Ok(())
    }

    /// Takes an object away without a word to its tag.
    pub(super) fn delete(&mut self, object: usize) {
        self.game.object_mut(object).health = 0;
        self.remove(object);
    }

    /// The object keeps its tag and its team, and its old owner books it as lost.
    pub(super) fn change_owner(&mut self, object: usize, house: usize) -> Result<()> {
        if self.game.objects[object].house == house {
            return Ok(());
        }
        self.tell(object, &[ENTERED, KILL[0], KILL[1]], None)?;
        if self.game.objects[object].is_alive() {
            self.book_loss(object);
            self.game.tally(self.program, object, -1);
            self.game.object_mut(object).house = house;
            self.game.tally(self.program, object, 1);
            self.touch(house);
        }
        Ok(())
    }

    fn book_loss(&mut self, object: usize) {
        let object = &self.game.objects[object];
        let (kind, counts) = (object.kind, !object.is_insignificant(self.program));
        let house = self.touch(object.house);
        match kind {
            Kind::Building => house.buildings_lost += i64::from(counts),
            _ => house.units_lost += 1,
        }
    }

    fn remove(&mut self, object: usize) {
        self.touch(self.game.objects[object].house);
        self.game.tally(self.program, object, -1);
        self.leave_team(object);
    }
}
