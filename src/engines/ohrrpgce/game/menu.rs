//! Menus as the editor stores them. Scripts read and write their fields by word number.

use super::bytes::{At, Bytes};
use super::extra::Extra;

/// Word numbers in a menu's record.
pub mod menu_word {
    pub const BITS: usize = 14;
    pub const CLOSE_SCRIPT: usize = 23;
    /// The menu + 1 that cancelling opens.
    pub const CANCEL_MENU: usize = 24;
}

/// Word numbers in a menu item's record.
pub mod item_word {
    pub const POSITION: usize = 21;
    pub const TYPE: usize = 22;
    pub const SUBTYPE: usize = 23;
    pub const TAGS: [usize; 2] = [24, 25];
    pub const SET_TAG: usize = 26;
    pub const TOGGLE_TAG: usize = 27;
    pub const BITS: usize = 28;
    pub const EXTRA: usize = 29;
}

#[derive(Clone, Copy)]
pub enum MenuBit {
    GameplayContinues = 2,
    PlayerFrozen = 3,
    CannotCancel = 5,
    NoControls = 6,
    BlocksMainMenu = 7,
    AdvancesBox = 8,
    RemembersCursor = 10,
}

#[derive(Clone, Copy)]
pub enum ItemBit {
    HiddenIfDisabled = 0,
    Closes = 1,
    SkipsCloseScript = 2,
}

/// What using an item does, with its subtype.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Label(i32),
    Special(i32),
    Menu(i32),
    TextBox(i32),
    Script(i32),
}

#[derive(Clone, Default)]
pub struct Menu {
    pub name: Vec<u8>,
    pub words: [i32; 28],
    pub items: Vec<MenuItem>,
}

#[derive(Clone)]
pub struct MenuItem {
    pub caption: Vec<u8>,
    pub words: [i32; 34],
    pub extra: Extra,
}

impl Menu {
    pub fn read_all<'a>(
        menus: impl Iterator<Item = Bytes<'a>>,
        items: impl Iterator<Item = Bytes<'a>>,
    ) -> Vec<Self> {
        let read = |record: Bytes| Self {
            name: record.string(0, 20).to_vec(),
            words: record.words(0),
            items: Vec::new(),
        };
        let mut menus: Vec<Self> = menus.map(read).collect();
        for record in items {
            if let Some(menu) = menus.at_mut(record.word(0) - 1) {
                menu.items.push(MenuItem::read(record));
            }
        }
        for menu in &mut menus {
            menu.items.sort_by_key(|item| item.words[item_word::POSITION]);
        }
        menus
    }
}

impl MenuItem {
    pub fn read(record: Bytes) -> Self {
        Self {
            caption: record.string(1, 38).to_vec(),
            words: record.words(0),
            extra: Extra::from_values(&record.words::<3>(item_word::EXTRA)),
        }
    }

    pub fn bit(&self, bit: ItemBit) -> bool {
        self.words[item_word::BITS] >> bit as usize & 1 == 1
    }

    pub fn action(&self) -> Action {
        let subtype = self.words[item_word::SUBTYPE];
        match self.words[item_word::TYPE] {
            1 => Action::Special(subtype),
            2 => Action::Menu(subtype),
            3 => Action::TextBox(subtype),
            4 => Action::Script(subtype),
            _ => Action::Label(subtype),
        }
    }
}
