//! The party: who is in it, and in which slot.

use std::sync::Arc;

use super::inventory::Stack;
use super::schedule::Cause;
use super::stats::Hero;
use super::{Play, State};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;

pub const SLOTS: i32 = 41;
/// The slots after these are the reserve.
pub const ACTIVE_SLOTS: i32 = 4;

#[derive(Clone)]
pub struct Party {
    heroes: [Option<Arc<Hero>>; SLOTS as usize],
    /// Only as long as the last slot in use.
    pub inventory: Vec<Option<Stack>>,
    pub money: i32,
}

impl Default for Party {
    fn default() -> Self {
        Self { heroes: [const { None }; _], inventory: Vec::new(), money: 0 }
    }
}

impl Party {
    pub fn hero(&self, slot: i32) -> Option<&Hero> {
        self.heroes.at(slot)?.as_deref()
    }

    pub fn hero_mut(&mut self, slot: i32) -> Option<&mut Hero> {
        self.heroes.at_mut(slot)?.as_mut().map(Arc::make_mut)
    }

    pub fn members(&self) -> impl DoubleEndedIterator<Item = (i32, &Hero)> {
        (0..SLOTS).filter_map(|slot| Some((slot, self.hero(slot)?)))
    }

    pub fn active(&self) -> impl Iterator<Item = (i32, &Hero)> {
        (0..ACTIVE_SLOTS).filter_map(|slot| Some((slot, self.hero(slot)?)))
    }

    pub fn active_count(&self) -> usize {
        self.active().count()
    }

    /// A hero's rank is its place in the line on the map, which has no gaps.
    pub fn slot_of_rank(&self, rank: i32) -> Option<i32> {
        Some(self.active().nth(usize::try_from(rank).ok()?)?.0)
    }

    pub fn find(&self, id: i32) -> Option<i32> {
        Some(self.members().find(|(_, hero)| hero.id == id)?.0)
    }

    fn free_slots(&self, slots: std::ops::Range<i32>) -> impl DoubleEndedIterator<Item = i32> {
        slots.filter(|&slot| self.hero(slot).is_none())
    }

    /// A hero whose maximum HP is 0 cannot die.
    pub fn is_dead(&self) -> bool {
        self.active().all(|(_, hero)| hero.current[0] <= 0 && hero.maximum[0] > 0)
    }
}

impl State {
    pub fn party_mut(&mut self) -> &mut Party {
        Arc::make_mut(&mut self.party)
    }
}

impl Play<'_> {
    fn report_slot(&mut self, slot: i32) {
        self.trace
            .set(&format!("party[{slot}]"), self.state.party.hero(slot).map_or(-1, |hero| hero.id));
    }

    pub fn set_money(&mut self, money: i32) {
        if std::mem::replace(&mut self.state.party_mut().money, money) != money {
            self.trace.set("money", money);
        }
    }

    /// A number that is no hero's gives hero 0.
    pub fn add_hero(&mut self, id: i32, slot: i32) {
        let id = if self.game.heroes.at(id).is_some() { id } else { 0 };
        let levels: i64 = self.state.party.active().map(|(_, hero)| i64::from(hero.level)).sum();
        let average = (levels as f64 / self.state.party.active_count().max(1) as f64)
            .round_ties_even() as i32;
        let hero = Hero::new(self.game, &self.state.general, id, average);
        self.state.party_mut().heroes[slot as usize] = Some(Arc::new(hero));
        self.report_slot(slot);
        self.party_changed();
        self.trigger_field(TriggerKind::AddHero, &[slot, id, 0], Cause::Plain);
    }

    /// Adds a hero in the first free slot, and returns that.
    pub fn join(&mut self, id: i32) -> Option<i32> {
        self.game.heroes.at(id)?;
        let slot = self.state.party.free_slots(0..SLOTS).next()?;
        self.add_hero(id, slot);
        Some(slot)
    }

    /// Removes a hero, unless nobody would be left.
    pub fn dismiss(&mut self, id: i32) -> Option<()> {
        self.state.party.members().nth(1)?;
        self.remove_hero(self.state.party.find(id)?)
    }

    pub fn remove_hero(&mut self, slot: i32) -> Option<()> {
        let hero = self.state.party_mut().heroes.at_mut(slot)?.take()?;
        self.report_slot(slot);
        self.trigger_field(TriggerKind::RemoveHero, &[slot, hero.id], Cause::Plain);
        self.keep_someone_active();
        self.party_changed();
        Some(())
    }

    pub fn swap_slots(&mut self, first: i32, second: i32) {
        if first == second {
            return;
        }
        self.state.party_mut().heroes.swap(first as usize, second as usize);
        [first, second].into_iter().for_each(|slot| self.report_slot(slot));
        self.party_changed();
        for (slot, old_slot) in [(first, second), (second, first)] {
            if self.state.party.hero(slot).is_some() {
                self.trigger_field(TriggerKind::MoveHero, &[slot, old_slot], Cause::Plain);
            }
        }
    }

    pub fn swap_in(&mut self, id: i32) -> Option<()> {
        let (slot, _) = self.state.party.members().rfind(|(_, hero)| hero.id == id)?;
        let free = self.state.party.free_slots(0..ACTIVE_SLOTS).next()?;
        self.swap_slots(slot, free);
        Some(())
    }

    pub fn swap_out(&mut self, id: i32) -> Option<()> {
        let free = self.state.party.free_slots(ACTIVE_SLOTS..SLOTS).next_back()?;
        self.swap_slots(self.state.party.find(id)?, free);
        self.keep_someone_active();
        Some(())
    }

    fn keep_someone_active(&mut self) {
        let first = self.state.party.members().next().map(|(slot, _)| slot);
        if let Some(slot @ ACTIVE_SLOTS..) = first {
            self.swap_slots(slot, 0);
        }
    }

    pub fn lock(&mut self, id: i32, locked: bool) -> Option<()> {
        let slot = self.state.party.find(id)?;
        self.state.party_mut().hero_mut(slot)?.locked = locked;
        Some(())
    }
}
