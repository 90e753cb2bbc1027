//! The stack of open menus, and the keys that work the top one.

use std::collections::BTreeMap;

use super::keys::Keys;
use super::schedule::Cause;
use super::{Play, State};
use crate::Meter;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::map_word;
use crate::engines::ohrrpgce::game::menu::{
    Action, ItemBit, Menu, MenuBit, MenuItem, item_word, menu_word,
};
use crate::engines::ohrrpgce::game::point::Direction;
use crate::engines::ohrrpgce::script::ARGUMENTS_MAX;

/// A handle's top five bits say what it is a handle of.
pub const HANDLE_SHIFT: i32 = 27;
pub const MENU_HANDLES: i32 = 1;
pub const ITEM_HANDLES: i32 = 2;
/// The game has no limit on either.
const MENUS_MAX: usize = 1000;
pub const ITEMS_MAX: usize = 10_000;

#[derive(Clone)]
pub struct OpenItem {
    pub handle: i32,
    pub item: MenuItem,
    pub disabled: bool,
}

impl OpenItem {
    pub fn is_visible(&self) -> bool {
        !self.disabled || !self.item.bit(ItemBit::HiddenIfDisabled)
    }

    pub fn is_selectable(&self) -> bool {
        self.is_visible() && self.item.action() != Action::Label(2)
    }
}

#[derive(Clone)]
pub struct OpenMenu {
    pub handle: i32,
    /// -1 for one that a script made.
    pub number: i32,
    pub words: [i32; 28],
    pub items: Vec<OpenItem>,
    /// An index into `items`.
    pub cursor: Option<usize>,
}

impl OpenMenu {
    pub fn bit(&self, bit: MenuBit) -> bool {
        self.words[menu_word::BITS] >> bit as usize & 1 == 1
    }

    /// The items in the order of their slots, where the hidden ones come last.
    pub fn slots(&self) -> impl Iterator<Item = &OpenItem> {
        self.items
            .iter()
            .filter(|item| item.is_visible())
            .chain(self.items.iter().filter(|item| !item.is_visible()))
    }

    /// Moves the cursor off an item that cannot have it: to the next that can, or else to the last.
    fn settle_cursor(&mut self) {
        let selectable = |&index: &usize| self.items[index].is_selectable();
        let later = self.cursor.and_then(|cursor| (cursor..self.items.len()).find(selectable));
        self.cursor = later.or_else(|| (0..self.items.len()).rfind(selectable));
    }

    fn move_cursor(&mut self, down: bool) {
        let (Some(cursor), count) = (self.cursor, self.items.len()) else { return };
        let mut round = (1..=count)
            .map(|steps| (if down { cursor + steps } else { cursor + count - steps }) % count);
        self.cursor = round.find(|&index| self.items[index].is_selectable());
    }
}

#[derive(Clone, Default)]
pub struct Menus {
    /// The top one is last.
    pub open: Vec<OpenMenu>,
    remembered: BTreeMap<i32, usize>,
    handles_given: i32,
    /// The work of looking for menus and their items, which a script pays for.
    pub effort: Meter,
}

impl Menus {
    pub fn stop_gameplay(&self) -> bool {
        self.open.last().is_some_and(|menu| !menu.bit(MenuBit::GameplayContinues))
    }

    pub fn allow_main_menu(&self) -> bool {
        self.open.iter().all(|menu| menu.number != 0 && !menu.bit(MenuBit::BlocksMainMenu))
    }

    /// Most commands then go through the menu's items, so that is paid for here.
    pub fn find(&self, handle: i32) -> Option<usize> {
        self.open.iter().position(|menu| {
            self.effort.add(menu.items.len() as u64 + 1);
            menu.handle == handle
        })
    }

    /// The indexes of the menu and of the item in it.
    pub fn find_item(&self, handle: i32) -> Option<(usize, usize)> {
        self.open.iter().enumerate().find_map(|(index, menu)| {
            self.effort.add(menu.items.len() as u64 + 1);
            Some((index, menu.items.iter().position(|item| item.handle == handle)?))
        })
    }

    pub fn raise(&mut self, index: usize) {
        self.open[index..].rotate_left(1);
    }

    fn new_handle(&mut self, kind: i32) -> i32 {
        self.handles_given = (self.handles_given + 1) % (1 << HANDLE_SHIFT);
        kind << HANDLE_SHIFT | self.handles_given
    }

    pub fn new_item(&mut self, item: MenuItem) -> OpenItem {
        OpenItem { handle: self.new_handle(ITEM_HANDLES), item, disabled: false }
    }
}

/// What the special items are called unless the author renames them.
const SPECIAL_CAPTIONS: [&str; 20] = [
    "Items",
    "Spells",
    "Status",
    "Equip",
    "Order",
    "Team",
    "Order",
    "Map",
    "Save",
    "Load",
    "Quit",
    "Volume",
    "Map",
    "Save",
    "Margins",
    "Purchases",
    "Windowed",
    "Fullscreen",
    "Music",
    "Sound",
];

impl State {
    /// An item with no caption is named for what it does.
    pub fn caption(&self, game: &Game, item: &MenuItem) -> Vec<u8> {
        match item.action() {
            _ if !item.caption.is_empty() => self.expand(game, &item.caption),
            Action::Special(screen) => {
                SPECIAL_CAPTIONS.at(screen).copied().unwrap_or_default().into()
            }
            Action::Menu(number) => {
                game.menus.at(number).map(|menu| menu.name.clone()).unwrap_or_default()
            }
            Action::TextBox(number) => format!("Text Box {number}").into(),
            Action::Script(trigger) => game.scripts.subject(trigger).into(),
            Action::Label(_) => Vec::new(),
        }
    }

    pub fn disables(&self, item: &MenuItem) -> bool {
        let unavailable = match item.action() {
            Action::Label(kind) => kind == 1,
            Action::Special(7) => self.map.settings[map_word::MINIMAP_ALLOWED] == 0,
            Action::Special(8) => self.map.settings[map_word::SAVING_ALLOWED] == 0,
            // Margins and purchases are for consoles, and the game is already in a window.
            Action::Special(14..=16) => true,
            _ => false,
        };
        unavailable || !self.tags_allow(item_word::TAGS.map(|word| item.words[word]))
    }

    pub fn refresh_menus(&mut self) {
        for menu in 0..self.menus.open.len() {
            for item in 0..self.menus.open[menu].items.len() {
                self.menus.open[menu].items[item].disabled =
                    self.disables(&self.menus.open[menu].items[item].item);
            }
            self.menus.open[menu].settle_cursor();
            self.schedule.fuel -= self.menus.open[menu].items.len() as i64;
        }
    }
}

impl Play<'_> {
    /// Opens a menu, or raises it if it is open already. -1 makes an empty one. Returns its handle.
    pub fn open_menu(&mut self, number: i32, duplicate: bool) -> Option<i32> {
        let menus = &mut self.state.menus;
        if let Some(index) =
            menus.open.iter().rposition(|menu| menu.number == number && number >= 0 && !duplicate)
        {
            menus.raise(index);
        } else {
            let empty = Menu::default();
            let stored = if number == -1 { &empty } else { self.game.menus.at(number)? };
            let items = stored.items.iter().map(|item| menus.new_item(item.clone())).collect();
            let mut menu = OpenMenu {
                handle: menus.new_handle(MENU_HANDLES),
                number,
                words: stored.words,
                items,
                cursor: Some(0),
            };
            if menu.bit(MenuBit::RemembersCursor) {
                menu.cursor = menus.remembered.get(&number).copied().or(menu.cursor);
            }
            menus.open.extend((menus.open.len() < MENUS_MAX).then_some(menu));
            self.state.refresh_menus();
        }
        self.report_top_menu();
        Some(self.state.menus.open.last()?.handle)
    }

    fn report_top_menu(&mut self) {
        match self.state.menus.open.last() {
            Some(menu) => self.trace.set("menu", menu.number),
            None => self.trace.set("menu", "none"),
        };
    }

    pub fn close_menu(&mut self, handle: i32, runs_script: bool) -> Option<()> {
        if self.state.menus.open[self.state.menus.find(handle)?].bit(MenuBit::AdvancesBox) {
            self.advance_box();
        }
        let menus = &mut self.state.menus;
        let menu = menus.open.remove(menus.find(handle)?);
        menus.remembered.extend(menu.cursor.map(|cursor| (menu.number, cursor)));
        self.report_top_menu();
        if runs_script {
            self.trigger(
                TriggerKind::MenuClose,
                menu.words[menu_word::CLOSE_SCRIPT],
                &[],
                Cause::Input,
            );
        }
        Some(())
    }

    pub fn menu_keys(&mut self) {
        let state = &mut *self.state;
        let Some(top) = state
            .menus
            .open
            .len()
            .checked_sub(1)
            .filter(|&top| !state.menus.open[top].bit(MenuBit::NoControls))
        else {
            return;
        };
        let (cancels, uses) = (state.is_action_press(Keys::MENU), state.is_action_press(Keys::USE));
        let menu = &mut state.menus.open[top];
        if cancels && !menu.bit(MenuBit::CannotCancel) {
            let (handle, next) = (menu.handle, menu.words[menu_word::CANCEL_MENU]);
            self.poll_again();
            self.close_menu(handle, true);
            if next > 0 {
                self.open_menu(next - 1, false);
            }
            return;
        }
        for direction in [Direction::Up, Direction::Down] {
            if state.session.keyboard.is_press(Keys::ARROWS[direction as usize]) {
                menu.move_cursor(direction == Direction::Down);
            }
        }
        if let Some(item) = menu.cursor.filter(|&cursor| uses && !menu.items[cursor].disabled) {
            self.use_menu_item(top, item);
        }
    }

    pub fn use_menu_item(&mut self, menu: usize, item: usize) {
        let menu = &self.state.menus.open[menu];
        let (menu_handle, OpenItem { handle, item, .. }) = (menu.handle, menu.items[item].clone());
        let (mut closes, mut text_box) = (item.bit(ItemBit::Closes), 0);
        match item.action() {
            Action::Label(1 | 2) | Action::Special(14 | 18 | 19) => return,
            Action::Special(screen) => {
                text_box = self.special_screen(screen);
                closes |= text_box > 0;
            }
            Action::TextBox(number) => text_box = number,
            Action::Script(trigger) => {
                let handle =
                    (!self.state.menus.stop_gameplay()).then_some(if closes { 0 } else { handle });
                let arguments: Vec<i32> =
                    handle.iter().chain(item.extra.values()).copied().take(ARGUMENTS_MAX).collect();
                self.trigger(TriggerKind::MenuItem, trigger, &arguments, Cause::Input);
            }
            Action::Label(_) | Action::Menu(_) => {}
        }
        let (set, toggle) = (item.words[item_word::SET_TAG], item.words[item_word::TOGGLE_TAG]);
        self.apply_tag(set);
        self.set_tag(toggle.max(0), !self.state.test_tag(toggle, false));
        if closes {
            self.close_menu(menu_handle, !item.bit(ItemBit::SkipsCloseScript));
            if self.state.schedule.running.is_none() {
                self.poll_again();
            }
        }
        if let Action::Menu(number @ 0..) = item.action() {
            self.open_menu(number, false);
        }
        if text_box > 0 {
            self.open_box(text_box);
        }
        if set.unsigned_abs() > 1 || toggle > 1 {
            self.party_changed();
        }
    }
}
