//! Items: the inventory, and what heroes wear.

use super::party::Party;
use super::{Play, State};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::word;

const SLOTS_MAX: i32 = 600;

#[derive(Clone, Copy)]
pub struct Stack {
    pub item: i32,
    pub count: i32,
}

impl Party {
    pub fn count(&self, item: i32) -> i32 {
        self.inventory
            .iter()
            .flatten()
            .filter(|stack| stack.item == item)
            .fold(0, |sum, stack| sum.saturating_add(stack.count))
    }
}

impl State {
    /// The inventory is shown in rows of three, and the last row is filled.
    pub fn inventory_slots(&self) -> i32 {
        match self.general.0[word::LAST_INVENTORY_SLOT] {
            last @ 1..SLOTS_MAX => (last + 3) / 3 * 3,
            _ => SLOTS_MAX,
        }
    }

    pub fn inventory_slot(&self, slot: i32) -> Option<Option<Stack>> {
        (0..self.inventory_slots())
            .contains(&slot)
            .then(|| *self.party.inventory.at(slot).unwrap_or(&None))
    }

    fn fill_slot(&mut self, slot: i32, stack: Stack) {
        let inventory = &mut self.party_mut().inventory;
        inventory.resize(inventory.len().max(slot as usize + 1), None);
        inventory[slot as usize] = Some(stack).filter(|stack| stack.count > 0);
    }
}

impl Play<'_> {
    pub fn stack_size(&self, item: i32) -> Option<i32> {
        Some(
            Some(self.game.items.at(item)?.stack_size)
                .filter(|&size| size > 0)
                .unwrap_or(self.state.general.0[word::STACK_SIZE].max(1)),
        )
    }

    fn report_item(&mut self, item: i32) {
        self.trace.set(&format!("item[{item}]"), self.state.party.count(item));
    }

    /// Tops up the stacks that there are, and then starts new ones. What does not fit is lost.
    pub fn give_item(&mut self, item: i32, mut count: i32) {
        let Some(size) = self.stack_size(item) else { return };
        for into_empty in [false, true] {
            for slot in 0..self.state.inventory_slots() {
                let held = match self.state.inventory_slot(slot).flatten() {
                    _ if count <= 0 => break,
                    Some(stack) if stack.item == item && stack.count < size => stack.count,
                    None if into_empty => 0,
                    _ => continue,
                };
                let added = count.min(size - held);
                self.state.fill_slot(slot, Stack { item, count: held + added });
                count -= added;
            }
        }
        self.report_item(item);
    }

    pub fn take_item(&mut self, item: i32, mut count: i32) {
        let wanted = count;
        for slot in 0..self.state.party.inventory.len() as i32 {
            if let Some(stack) = self.state.party.inventory[slot as usize]
                .filter(|stack| stack.item == item && count > 0)
            {
                self.state.fill_slot(slot, Stack { item, count: stack.count - count });
                count -= stack.count;
            }
        }
        if count != wanted {
            self.report_item(item);
        }
    }

    /// Replaces what a slot holds. What is more than a stack goes elsewhere.
    pub fn put_in_slot(&mut self, slot: i32, item: i32, count: i32) -> Option<()> {
        let old = self.state.inventory_slot(slot)?;
        let kept = if count > 0 { count.min(self.stack_size(item)?) } else { 0 };
        self.state.fill_slot(slot, Stack { item, count: kept });
        if let Some(old) = old.filter(|old| old.item != item) {
            self.report_item(old.item);
        }
        self.give_item(item, count - kept);
        self.party_changed();
        Some(())
    }

    /// Changes what a hero wears in one place. -1 takes it off, and a hero with no weapon gets the default one, which is never
    /// in the inventory.
    pub fn equip(&mut self, slot: i32, place: usize, item: i32) -> Option<()> {
        let hero = std::sync::Arc::make_mut(&mut self.state.party).hero_mut(slot)?;
        let own = if place == 0 { hero.default_weapon } else { -1 };
        let item = if item < 0 { own } else { item };
        let old = std::mem::replace(&mut hero.equipment[place], -1);
        hero.update_stats(self.game, &self.state.general);
        hero.equipment[place] = item;
        hero.update_stats(self.game, &self.state.general);
        if old != own {
            self.give_item(old, 1);
        }
        if item != own {
            self.take_item(item, 1);
        }
        self.party_changed();
        Some(())
    }
}
