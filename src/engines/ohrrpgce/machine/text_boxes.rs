//! Text boxes: opening one, and all that advancing it does.

use super::Play;
use super::keys::Keys;
use super::schedule::Cause;
use super::tick::FadeIn;
use crate::Kind;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{Preference, Suspend};
use crate::engines::ohrrpgce::game::point::Direction;
use crate::engines::ohrrpgce::game::text_box::Conditional;

/// A box reveals one line a tick, even the blank ones, and ignores keys until it has shown them all.
pub const LINES: u8 = 8;
const MONEY_MAX: i32 = 2_000_000_000;

#[derive(Clone, Copy)]
pub struct OpenBox {
    pub number: usize,
    pub lines_shown: u8,
    pub choice: usize,
}

impl OpenBox {
    pub fn reveal_line(&mut self) {
        self.lines_shown = LINES.min(self.lines_shown + 1);
    }
}

impl Play<'_> {
    fn when<T: Copy>(&self, conditional: Conditional<T>) -> Option<T> {
        self.state.test_tag(conditional.tag, false).then_some(conditional.value)
    }

    /// What a script's request for a box does. Older games put it off until all scripts have had their turn.
    pub fn request_box(&mut self, number: i32) {
        if !self.state.general.preference(Preference::ImmediateTextBoxes) {
            self.state.requests.text_box = number;
        } else if number > 0 {
            self.open_box(number);
        }
    }

    pub fn open_box(&mut self, number: i32) {
        self.open_box_because(number, None);
    }

    /// `cause` names the variable whose latest change led here.
    pub fn open_box_because(&mut self, mut number: i32, cause: Option<&str>) {
        let boxes = &self.game.boxes;
        // A chain with more links than there are boxes has come back on itself.
        for _ in 0..=boxes.len() {
            let Some(text_box) = boxes.at(number) else {
                return self.script_error("no such text box");
            };
            match self.when(text_box.instead) {
                Some(script @ ..=-1) => {
                    self.state.speaker = None;
                    return self.trigger(
                        TriggerKind::TextBoxInstead,
                        -script,
                        &[],
                        cause.map_or(Cause::Plain, Cause::Set),
                    );
                }
                Some(other @ 1..) if other != number => number = other,
                _ => return self.show_box(number as usize, cause),
            }
        }
        self.script_error("text boxes redirect to each other in a circle");
    }

    fn show_box(&mut self, number: usize, cause: Option<&str>) {
        let text_box = &self.game.boxes[number];
        let event = self.trace.set("text_box", number);
        if let Some(variable) = cause {
            event.because(Kind::Set, variable);
        }
        if let Some(tags) = self.when(text_box.set_tags) {
            tags.into_iter().for_each(|tag| self.apply_tag(tag));
            self.state.refresh_menus();
        }
        if let Some(menu) = self.when(text_box.menu) {
            self.open_menu(menu, false);
        }
        self.state.text_box = Some(OpenBox { number, lines_shown: 0, choice: 0 });
    }

    pub fn text_box_keys(&mut self) {
        let ready = |text_box: &OpenBox| text_box.lines_shown == LINES;
        let state = &*self.state;
        if state.text_box.as_ref().is_some_and(ready)
            && state.is_action_press(Keys::USE)
            && !state.general.suspended(Suspend::BoxAdvance)
        {
            self.advance_box();
        }
        let state = &mut *self.state;
        if let Some(text_box) = state
            .text_box
            .as_mut()
            .filter(|text_box| ready(text_box) && !state.general.suspended(Suspend::BoxControls))
        {
            for direction in [Direction::Up, Direction::Down] {
                text_box.choice ^=
                    usize::from(state.session.keyboard.is_press(Keys::ARROWS[direction as usize]));
            }
        }
    }

    pub fn advance_box(&mut self) {
        let Some(OpenBox { number, choice, .. }) = self.state.text_box else {
            return self.end_chain();
        };
        let text_box = &self.game.boxes[number];
        if let Some(choices) = &text_box.choices {
            self.apply_tag(choices[choice].tag);
            self.state.refresh_menus();
        }
        if let Some(money) = self.when(text_box.money) {
            self.set_money(self.state.party.money.saturating_add(money).clamp(0, MONEY_MAX));
        }
        if let Some(formation) = self.when(text_box.battle) {
            self.fight(formation, FadeIn { delay: 1, optional: true });
        }
        if let Some(item) = self.when(text_box.item).filter(|&item| item != 0) {
            if item > 0 {
                self.give_item(item - 1, 1)
            } else {
                self.take_item(-item - 1, 1)
            }
            self.update_party_tags();
        }
        match self.when(text_box.shop) {
            Some(shop @ 1..) => _ = self.visit_shop(shop - 1),
            Some(0) => self.rest(None),
            Some(price) => _ = self.visit_inn(-price),
            None => {}
        }
        if let Some(changes) = self.when(text_box.heroes) {
            self.change_party(changes);
        }
        if let Some(slots) = self.when(text_box.slots) {
            self.use_save_slots(slots);
        }
        if let Some(door) = self.when(text_box.door) {
            self.use_door(door, true);
        }
        match self.when(text_box.after) {
            Some(next @ 1..) => return self.open_box_because(next, Some("text_box")),
            Some(script) => {
                self.trigger(TriggerKind::TextBoxAfter, -script, &[], Cause::Set("text_box"))
            }
            None => {}
        }
        self.end_chain();
    }

    fn end_chain(&mut self) {
        self.party_changed();
        self.close_box();
        self.poll_again();
    }

    pub fn close_box(&mut self) {
        self.state.release_speaker();
        if self.state.text_box.take().is_some() {
            self.trace.set("text_box", -1);
        }
    }

    fn change_party(&mut self, [add, swap, lock]: [i32; 3]) {
        let hero = |stored: i32| stored.abs() - 1;
        match add {
            1.. => _ = self.join(hero(add)),
            ..0 => _ = self.dismiss(hero(add)),
            0 => {}
        }
        match swap {
            1.. => _ = self.swap_in(hero(swap)),
            ..0 => _ = self.swap_out(hero(swap)),
            0 => {}
        }
        self.lock(hero(lock), lock < 0);
        self.party_changed();
    }

    /// In each field -1 is the slot last used, and -2 asks the player.
    fn use_save_slots(&mut self, [delete, save, load]: [i32; 3]) {
        let slot =
            |play: &Self, stored| if stored == -1 { play.state.last_save_slot } else { stored };
        self.delete_save(slot(self, delete));
        let save = if save == -2 { self.pick_save_slot() } else { slot(self, save) };
        self.save_in_slot(save);
        self.state.requests.quit |= load == -3;
        let load = if load == -2 { self.pick_load_slot() } else { slot(self, load) };
        self.request_load(load, &[]);
    }
}
