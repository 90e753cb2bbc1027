//! Trigger fields: every place in a game's data that can name a script.

use super::Game;
use super::general::{map_word, word};
use super::map::{Activation, NpcDefinition, NpcId, npc_word};
use super::menu::{Action, menu_word};

/// What sets a script off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TriggerKind {
    NewGame,
    LoadGame,
    Death,
    MenuAction,
    AddHero,
    RemoveHero,
    MoveHero,
    MapAutorun,
    AfterBattle,
    InsteadOfBattle,
    EachStep,
    OnKeypress,
    NpcUse,
    NpcTouch,
    NpcStepOn,
    TextBoxInstead,
    TextBoxAfter,
    MenuItem,
    MenuClose,
    VehicleUseButton,
    VehicleMenuButton,
    VehicleMount,
    VehicleDismount,
    Inn,
    Timer,
}

impl TriggerKind {
    /// The kinds that each map has a field for.
    pub const OF_MAPS: [Self; 5] = [
        Self::MapAutorun,
        Self::AfterBattle,
        Self::InsteadOfBattle,
        Self::EachStep,
        Self::OnKeypress,
    ];
    const OF_GAME: [Self; 7] = [
        Self::NewGame,
        Self::LoadGame,
        Self::Death,
        Self::MenuAction,
        Self::AddHero,
        Self::RemoveHero,
        Self::MoveHero,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NewGame => "new_game",
            Self::LoadGame => "load_game",
            Self::Death => "game_over",
            Self::MenuAction => "menu_action",
            Self::AddHero => "add_hero",
            Self::RemoveHero => "remove_hero",
            Self::MoveHero => "move_hero",
            Self::MapAutorun => "map_autorun",
            Self::AfterBattle => "after_battle",
            Self::InsteadOfBattle => "instead_of_battle",
            Self::EachStep => "each_step",
            Self::OnKeypress => "on_keypress",
            Self::NpcUse => "npc_use",
            Self::NpcTouch => "npc_touch",
            Self::NpcStepOn => "npc_step_on",
            Self::TextBoxInstead => "textbox_instead",
            Self::TextBoxAfter => "textbox_after",
            Self::MenuItem => "menu_item",
            Self::MenuClose => "menu_close",
            Self::VehicleUseButton => "vehicle_use_button",
            Self::VehicleMenuButton => "vehicle_menu_button",
            Self::VehicleMount => "vehicle_mount",
            Self::VehicleDismount => "vehicle_dismount",
            Self::Inn => "inn",
            Self::Timer => "timer",
        }
    }

    pub fn of_npc(activation: Activation) -> Self {
        match activation {
            Activation::Use => Self::NpcUse,
            Activation::Touch => Self::NpcTouch,
            Activation::StepOn => Self::NpcStepOn,
        }
    }

    /// The general setting that holds this trigger, or the default for maps that leave theirs blank.
    pub fn general_word(self) -> Option<usize> {
        Some(match self {
            Self::NewGame => word::NEW_GAME_SCRIPT,
            Self::LoadGame => word::LOAD_GAME_SCRIPT,
            Self::Death => word::DEATH_SCRIPT,
            Self::MenuAction => word::MENU_ACTION_SCRIPT,
            Self::AddHero => word::ADD_HERO_SCRIPT,
            Self::RemoveHero => word::REMOVE_HERO_SCRIPT,
            Self::MoveHero => word::MOVE_HERO_SCRIPT,
            Self::MapAutorun => word::DEFAULT_AUTORUN_SCRIPT,
            Self::AfterBattle => word::DEFAULT_AFTER_BATTLE_SCRIPT,
            Self::InsteadOfBattle => word::DEFAULT_INSTEAD_OF_BATTLE_SCRIPT,
            Self::EachStep => word::DEFAULT_EACH_STEP_SCRIPT,
            Self::OnKeypress => word::DEFAULT_KEYPRESS_SCRIPT,
            _ => return None,
        })
    }

    pub fn map_word(self) -> Option<usize> {
        Some(match self {
            Self::MapAutorun => map_word::AUTORUN_SCRIPT,
            Self::AfterBattle => map_word::AFTER_BATTLE_SCRIPT,
            Self::InsteadOfBattle => map_word::INSTEAD_OF_BATTLE_SCRIPT,
            Self::EachStep => map_word::EACH_STEP_SCRIPT,
            Self::OnKeypress => map_word::KEYPRESS_SCRIPT,
            _ => return None,
        })
    }

    pub fn concerns_party(self) -> bool {
        matches!(self, Self::AddHero | Self::RemoveHero | Self::MoveHero)
    }

    /// Whether it is dropped when its script is already on top of the stack.
    pub fn checks_double_triggering(self) -> bool {
        !(self.concerns_party()
            || matches!(
                self,
                Self::Death | Self::MenuAction | Self::AfterBattle | Self::Inn | Self::Timer
            ))
    }
}

/// The record that a trigger field is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Game,
    Map(usize),
    /// The map means nothing for a shared NPC.
    Npc {
        map: usize,
        id: NpcId,
    },
    TextBox(usize),
    Menu(usize),
    MenuItem {
        menu: usize,
        item: usize,
    },
    Vehicle(usize),
    Shop(usize),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub kind: TriggerKind,
    pub owner: Owner,
    /// A script's ID, or the number of a record in `lookup1.bin` plus 16384.
    pub trigger: i32,
}

impl Game {
    /// The fields that name a script, in the order of the game's data.
    pub(super) fn find_fields(&self) -> Vec<Field> {
        use TriggerKind::*;
        let mut fields = Vec::new();
        let mut add = |kind, owner, trigger| {
            fields.extend((trigger > 0).then_some(Field { kind, owner, trigger }))
        };
        for kind in TriggerKind::OF_GAME.into_iter().chain(TriggerKind::OF_MAPS) {
            add(kind, Owner::Game, kind.general_word().map_or(0, |word| self.general.0[word]));
        }
        for (number, map) in self.maps.iter().enumerate() {
            for kind in TriggerKind::OF_MAPS {
                add(kind, Owner::Map(number), kind.map_word().map_or(0, |word| map.settings[word]));
            }
        }
        for (owner, definition) in self.npc_definitions() {
            add(
                TriggerKind::of_npc(definition.activation()),
                owner,
                definition.0[npc_word::SCRIPT],
            );
        }
        for (number, text_box) in self.boxes.iter().enumerate() {
            add(TextBoxInstead, Owner::TextBox(number), -text_box.instead.value);
            add(TextBoxAfter, Owner::TextBox(number), -text_box.after.value);
        }
        for (number, menu) in self.menus.iter().enumerate() {
            add(MenuClose, Owner::Menu(number), menu.words[menu_word::CLOSE_SCRIPT]);
            for (item, action) in menu.items.iter().map(|item| item.action()).enumerate() {
                if let Action::Script(trigger) = action {
                    add(MenuItem, Owner::MenuItem { menu: number, item }, trigger);
                }
            }
        }
        for (number, vehicle) in self.vehicles.iter().enumerate() {
            add(VehicleUseButton, Owner::Vehicle(number), vehicle.use_button);
            add(VehicleMenuButton, Owner::Vehicle(number), vehicle.menu_button);
            add(VehicleMount, Owner::Vehicle(number), -vehicle.on_mount);
            add(VehicleDismount, Owner::Vehicle(number), -vehicle.on_dismount);
        }
        for (number, shop) in self.shops.iter().enumerate() {
            add(Inn, Owner::Shop(number), shop.inn_script);
        }
        fields
    }

    /// Every map's NPC definitions, then the shared ones.
    pub fn npc_definitions(&self) -> impl Iterator<Item = (Owner, &NpcDefinition)> {
        let local = self.maps.iter().enumerate().map(|(map, pool)| (map, false, &pool.definitions));
        local.chain([(0, true, &self.shared_definitions)]).flat_map(|(map, shared, pool)| {
            (0..).zip(pool.iter()).map(move |(number, definition)| {
                (Owner::Npc { map, id: NpcId { number, shared } }, definition)
            })
        })
    }

    /// Where the editor shows a record.
    pub fn describe(&self, owner: Owner) -> String {
        match owner {
            Owner::Game => "the game".into(),
            Owner::Map(map) => self.maps[map].label(map),
            Owner::Npc { id, .. } if id.shared => format!("global NPC {}", id.number),
            Owner::Npc { map, id } => format!("NPC {} of {}", id.number, self.maps[map].label(map)),
            Owner::TextBox(number) => format!("text box {number}"),
            Owner::Menu(menu) => format!("menu {menu}"),
            Owner::MenuItem { menu, item } => format!("item {item} of menu {menu}"),
            Owner::Vehicle(number) => format!("vehicle {number}"),
            Owner::Shop(number) => format!("shop {number}"),
        }
    }
}
