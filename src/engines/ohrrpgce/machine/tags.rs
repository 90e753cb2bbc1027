//! Tags and one-time flags, and the tags that the game keeps in step with the party.

use super::party::ACTIVE_SLOTS;
use super::{Play, State};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::Preference;
use crate::engines::ohrrpgce::game::map::Bits;

pub const LAST_FLAG: u32 = 15_999;

impl State {
    /// In games with few tags, the numbers past the last one are the one-time flags.
    fn last_tag(&self) -> u32 {
        if self.general.preference(Preference::ManyTags) { LAST_FLAG } else { 999 }
    }

    /// A tag test: `n` for on and `-n` for off. 1 never passes, -1 always does, and what 0 means depends on who asks.
    pub fn test_tag(&self, test: i32, if_zero: bool) -> bool {
        let on = match test.unsigned_abs() {
            0 => return if_zero,
            1 => false,
            tag if tag <= self.last_tag() => self.tags.get(tag as usize),
            tag => self.one_time_flags.get((tag - self.last_tag() - 1) as usize),
        };
        on == (test > 0)
    }

    /// The test of NPCs, doors and menu items, where a blank passes.
    pub fn tags_allow(&self, tests: [i32; 2]) -> bool {
        tests.iter().all(|&test| self.test_tag(test, true))
    }
}

impl Play<'_> {
    /// Sets a tag and no more: NPCs and menus notice at the next `tags_changed`.
    pub fn set_tag(&mut self, tag: i32, on: bool) {
        let (tag, last) = (tag.unsigned_abs(), self.state.last_tag());
        if tag > last {
            self.set_one_time_flag((tag - last - 1) as i32, on);
        } else if tag > 1 && self.state.tags.set(tag as usize, on) {
            self.trace.set(&format!("tag[{tag}]"), on);
        }
    }

    /// Sets `n` on, or `-n` off.
    pub fn apply_tag(&mut self, setting: i32) {
        self.set_tag(setting, setting > 0);
    }

    pub fn set_one_time_flag(&mut self, flag: i32, on: bool) {
        if (2..=LAST_FLAG as i32).contains(&flag)
            && self.state.one_time_flags.set(flag as usize, on)
        {
            self.trace.set(&format!("onetime[{flag}]"), on);
        }
    }

    pub fn tags_changed(&mut self) {
        self.state.update_presence();
        self.state.refresh_menus();
    }

    /// Brings the tags for heroes and items up to date, and then NPCs and menus.
    pub fn party_changed(&mut self) {
        self.update_party_tags();
        self.tags_changed();
    }

    pub fn update_party_tags(&mut self) {
        let (game, party) = (self.game, &self.state.party);
        let mut on = Bits::default();
        let mut mark = |tags: &[i32], holds: &[bool]| {
            for (tag, _) in tags
                .iter()
                .zip(holds)
                .filter(|&(tag, &holds)| holds && tag.unsigned_abs() <= 2 * LAST_FLAG)
            {
                on.set(tag.unsigned_abs() as usize, true);
            }
        };
        let leader = party.slot_of_rank(0).and_then(|slot| party.hero(slot)).map(|hero| hero.id);
        for (slot, hero) in party.members() {
            let (definition, active) = (&game.heroes[hero.id as usize], slot < ACTIVE_SLOTS);
            mark(&definition.tags, &[true, hero.current[0] > 0, leader == Some(hero.id), active]);
            for &[tag, lowest, highest] in &definition.level_tags {
                mark(&[tag], &[(lowest..=highest).contains(&hero.level)]);
            }
            for item in hero.equipment.iter().filter_map(|&item| game.items.at(item)) {
                mark(&item.tags, &[true, false, true, active]);
            }
        }
        for item in party.inventory.iter().flatten().filter_map(|stack| game.items.at(stack.item)) {
            mark(&item.tags, &[true, true]);
        }
        let hero_tags = game.heroes.iter().flat_map(|hero| {
            hero.tags.into_iter().chain(hero.level_tags.iter().map(|check| check[0]))
        });
        for tag in
            hero_tags.chain(game.items.iter().flat_map(|item| item.tags)).filter(|&tag| tag != 0)
        {
            self.set_tag(tag, on.get(tag.unsigned_abs() as usize));
        }
        self.state.schedule.fuel -= (game.items.len() + game.heroes.len()) as i64;
    }
}
