//! What leads to what in a game, read backwards: a script runs after a text box, which an NPC opens, who appears once a tag is on.

use std::collections::BTreeMap;

use super::command;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::{Field, Owner, TriggerKind};
use crate::engines::ohrrpgce::game::map::{NpcDefinition, NpcId, npc_word};
use crate::engines::ohrrpgce::game::menu::{Action, item_word};
use crate::engines::ohrrpgce::key_names;
use crate::engines::ohrrpgce::machine::keys::key;
use crate::engines::ohrrpgce::script::ScriptIndex;
use crate::engines::ohrrpgce::script::uses::{Constants, Use};

/// Scripts that are not numbered by hand count down from 32767, so a number up here is hardly anything else.
const AUTOMATIC_IDS: i32 = 24_576;

/// Something to bring about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Script(ScriptIndex),
    /// A box is asked for, though it may pass the turn to another.
    BoxOpened(i32),
    BoxShown(i32),
    /// A box is shown, and the player picks one of its two choices.
    Choice(i32, usize),
    /// A tag test passes.
    Tag(i32),
    Item(i32),
    Hero(i32),
    /// A menu is on top.
    Menu(i32),
    Shop(i32),
    Riding(i32),
    /// A copy of an NPC is on the map.
    Created(NpcId),
    PartyChange(TriggerKind),
    Do(Errand),
}

/// Something that the player can simply do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Errand {
    /// With no map, the NPC is on the current one.
    Npc(Option<usize>, NpcId),
    /// Sets off one of a map's own triggers.
    OnMap(usize, TriggerKind),
    MenuItem(usize),
    UseItem(i32),
    Tap(&'static str),
    /// Leaves the map, which ends any ride.
    Leave,
    Die,
}

/// One way to a goal: another goal, once some others hold.
pub struct Way {
    pub needs: Vec<Goal>,
    pub via: Goal,
}

#[derive(Default)]
pub struct Ways {
    by_goal: BTreeMap<Goal, Vec<Way>>,
    /// The keys that do something: the game's own, and those that scripts ask about.
    pub keys: Vec<String>,
}

/// The needs that stand for tag tests in which a blank passes.
fn tags(tests: impl IntoIterator<Item = i32>) -> Vec<Goal> {
    tests.into_iter().filter(|&test| test != 0).map(Goal::Tag).collect()
}

impl Ways {
    pub fn to(&self, goal: Goal) -> &[Way] {
        self.by_goal.get(&goal).map_or(&[], |ways| ways)
    }

    pub fn of(game: &Game) -> Self {
        let mut keys = game.tested_keys();
        keys.extend([key::UP, key::DOWN, key::LEFT, key::RIGHT, key::ENTER, key::ESC]);
        let mut ways =
            Self { keys: keys.into_iter().map(key_names::name).collect(), ..Self::default() };
        game.fields.iter().for_each(|field| ways.add_field(game, field));
        for (owner, definition) in game.npc_definitions() {
            ways.add_npc(game, owner, definition);
        }
        ways.add_boxes(game);
        ways.add_menus(game);
        ways.add_party_tags(game);
        (0..=ScriptIndex::MAX)
            .take(game.scripts.all.len())
            .for_each(|script| ways.add_script(game, script));
        ways
    }

    fn add(&mut self, goal: Goal, needs: &[Goal], via: Goal) {
        self.by_goal.entry(goal).or_default().push(Way { needs: needs.to_vec(), via });
    }

    /// For the conditions of text boxes, where a blank never passes.
    fn add_if(&mut self, goal: Goal, test: i32, via: Goal) {
        if !(0..=1).contains(&test) {
            self.add(goal, &[Goal::Tag(test)], via);
        }
    }

    fn add_trigger(&mut self, game: &Game, trigger: i32, needs: &[Goal], via: Goal) {
        if let Some(script) = game.scripts.script_of(trigger) {
            self.add(Goal::Script(script), needs, via);
        }
    }

    /// NPCs and menu items are dealt with along with all else that they do.
    fn add_field(&mut self, game: &Game, &Field { kind, owner, trigger }: &Field) {
        let mut add = |needs: &[Goal], via| self.add_trigger(game, trigger, needs, via);
        let tap = |key| Goal::Do(Errand::Tap(key));
        match (owner, kind) {
            (Owner::Game, TriggerKind::Death) => add(&[], Goal::Do(Errand::Die)),
            (Owner::Game, TriggerKind::MenuAction) => add(&[], tap("esc")),
            (Owner::Game, _) if kind.concerns_party() => add(&[], Goal::PartyChange(kind)),
            (Owner::Game, _) => {
                let inheriting = (0..game.maps.len()).filter(|&map| {
                    kind.map_word().is_some_and(|word| game.maps[map].settings[word] == 0)
                });
                inheriting.for_each(|map| add(&[], Goal::Do(Errand::OnMap(map, kind))));
            }
            (Owner::Map(map), _) => add(&[], Goal::Do(Errand::OnMap(map, kind))),
            (Owner::TextBox(number), TriggerKind::TextBoxInstead) => {
                add(&[Goal::Tag(game.boxes[number].instead.tag)], Goal::BoxOpened(number as i32))
            }
            (Owner::TextBox(number), _) => {
                add(&[Goal::Tag(game.boxes[number].after.tag)], Goal::BoxShown(number as i32))
            }
            (Owner::Menu(menu), _) => add(&[Goal::Menu(menu as i32)], tap("esc")),
            (Owner::Vehicle(number), TriggerKind::VehicleMount) => {
                add(&[], Goal::Riding(number as i32))
            }
            (Owner::Vehicle(number), TriggerKind::VehicleDismount) => {
                add(&[Goal::Riding(number as i32)], Goal::Do(Errand::Leave))
            }
            (Owner::Vehicle(number), _) => add(
                &[Goal::Riding(number as i32)],
                tap(if kind == TriggerKind::VehicleUseButton { "enter" } else { "esc" }),
            ),
            (Owner::Shop(number), _) => add(&[], Goal::Shop(number as i32)),
            (Owner::Npc { .. } | Owner::MenuItem { .. }, _) => {}
        }
    }

    fn add_npc(&mut self, game: &Game, owner: Owner, NpcDefinition(words): &NpcDefinition) {
        let Owner::Npc { map: own_map, id } = owner else { return };
        let maps = if id.shared { 0..game.maps.len() } else { own_map..own_map + 1 };
        let placed_on = maps
            .into_iter()
            .find(|&map| game.maps[map].placements.iter().any(|placement| placement.id == id));
        let mut needs = tags(npc_word::TAGS.map(|word| words[word]));
        needs.extend(placed_on.is_none().then_some(Goal::Created(id)));
        let via = Goal::Do(Errand::Npc(placed_on, id));
        self.add_trigger(game, words[npc_word::SCRIPT], &needs, via);
        for (word, goal) in [
            (npc_word::TEXT_BOX, Goal::BoxOpened(words[npc_word::TEXT_BOX])),
            (npc_word::ITEM, Goal::Item(words[npc_word::ITEM] - 1)),
            (npc_word::VEHICLE, Goal::Riding(words[npc_word::VEHICLE] - 1)),
        ] {
            if words[word] > 0 {
                self.add(goal, &needs, via);
            }
        }
    }

    fn add_boxes(&mut self, game: &Game) {
        for (number, text_box) in (0..).zip(&game.boxes) {
            let (shown, instead, [hero, ..]) =
                (Goal::BoxShown(number), text_box.instead, text_box.heroes.value);
            self.add(
                shown,
                &tags((instead.value != 0).then_some(-instead.tag)),
                Goal::BoxOpened(number),
            );
            self.add_if(Goal::BoxOpened(instead.value), instead.tag, Goal::BoxOpened(number));
            self.add_if(Goal::BoxOpened(text_box.after.value), text_box.after.tag, shown);
            text_box
                .set_tags
                .value
                .into_iter()
                .for_each(|tag| self.add_if(Goal::Tag(tag), text_box.set_tags.tag, shown));
            self.add_if(Goal::Item(text_box.item.value - 1), text_box.item.tag, shown);
            self.add_if(Goal::Hero(hero - 1), text_box.heroes.tag, shown);
            self.add_if(Goal::Menu(text_box.menu.value), text_box.menu.tag, shown);
            self.add_if(Goal::Shop(text_box.shop.value - 1), text_box.shop.tag, shown);
            if let Some(formation) = game.formations.at(text_box.battle.value) {
                self.add_if(Goal::Tag(formation.victory_tag), text_box.battle.tag, shown);
            }
            for (change, kind) in [
                (hero > 0, TriggerKind::AddHero),
                (hero < 0, TriggerKind::RemoveHero),
                (text_box.heroes.value[1] != 0, TriggerKind::MoveHero),
            ] {
                self.add_if(
                    Goal::PartyChange(kind),
                    if change { text_box.heroes.tag } else { 0 },
                    shown,
                );
            }
            for (index, choice) in text_box.choices.iter().flatten().enumerate() {
                self.add(Goal::Tag(choice.tag), &[], Goal::Choice(number, index));
                self.add(Goal::Choice(number, index), &[], shown);
            }
        }
        for (number, item) in (0..).zip(&game.items).filter(|(_, item)| item.text_box > 0) {
            self.add(
                Goal::BoxOpened(item.text_box),
                &[Goal::Item(number), Goal::Menu(0)],
                Goal::Do(Errand::UseItem(number)),
            );
        }
        for (number, vehicle) in (0..).zip(&game.vehicles) {
            self.add(Goal::BoxOpened(vehicle.on_mount), &[], Goal::Riding(number));
            self.add(Goal::Tag(vehicle.riding_tag), &[], Goal::Riding(number));
        }
    }

    fn add_menus(&mut self, game: &Game) {
        self.add(Goal::Menu(0), &[], Goal::Do(Errand::Tap("esc")));
        for (number, menu) in (0..).zip(&game.menus) {
            for (index, item) in menu.items.iter().enumerate() {
                let mut needs = tags(item_word::TAGS.map(|word| item.words[word]));
                needs.push(Goal::Menu(number));
                let via = Goal::Do(Errand::MenuItem(index));
                match item.action() {
                    Action::Script(trigger) => self.add_trigger(game, trigger, &needs, via),
                    Action::Menu(other) => self.add(Goal::Menu(other), &needs, via),
                    Action::TextBox(text_box) => self.add(Goal::BoxOpened(text_box), &needs, via),
                    Action::Label(_) | Action::Special(_) => {}
                }
                let toggled = item.words[item_word::TOGGLE_TAG];
                tags([item.words[item_word::SET_TAG], toggled, -toggled])
                    .into_iter()
                    .for_each(|tag| self.add(tag, &needs, via));
            }
        }
    }

    fn add_party_tags(&mut self, game: &Game) {
        for (number, hero) in (0..).zip(&game.heroes) {
            tags(hero.tags).into_iter().for_each(|tag| self.add(tag, &[], Goal::Hero(number)));
        }
        for (number, item) in (0..).zip(&game.items) {
            tags([item.tags[0], item.tags[1]])
                .into_iter()
                .for_each(|tag| self.add(tag, &[], Goal::Item(number)));
        }
    }

    /// Which branch of a script does a thing is not known, so each tag that it tests is offered as a further need.
    fn add_script(&mut self, game: &Game, script: ScriptIndex) {
        let uses = &game.scripts.get(script).uses;
        let mut tested = Vec::new();
        for &used in uses {
            let (effect, constants) = match used {
                Use::Command(command::CHECK_TAG, [Some(tag), ..]) => {
                    tested.push(tag);
                    continue;
                }
                Use::Command(id, constants) => (effect_of(id, constants), constants),
                Use::Call(callee, constants) => (Some(Goal::Script(callee)), constants),
                _ => continue,
            };
            // A script's own number among the arguments is a script being handed on, to a timer or a trigger field.
            let handed = constants
                .into_iter()
                .flatten()
                .filter(|&id| id >= AUTOMATIC_IDS)
                .filter_map(|id| game.scripts.script_of(id));
            for goal in effect.into_iter().chain(handed.map(Goal::Script)) {
                self.add(goal, &[], Goal::Script(script));
                tested
                    .iter()
                    .rev()
                    .take(2)
                    .for_each(|&tag| self.add(goal, &[Goal::Tag(tag)], Goal::Script(script)));
            }
            if let Use::Command(command::ADD_HERO, _) = used {
                self.add(Goal::PartyChange(TriggerKind::AddHero), &[], Goal::Script(script));
            }
        }
    }
}

fn effect_of(id: u16, [first, second, ..]: Constants) -> Option<Goal> {
    Some(match id {
        command::SHOW_TEXT_BOX => Goal::BoxOpened(first?),
        command::SET_TAG => Goal::Tag(if second? == 0 { first?.checked_neg()? } else { first? }),
        command::GET_ITEM => Goal::Item(first?),
        command::ADD_HERO => Goal::Hero(first?),
        command::OPEN_MENU => Goal::Menu(first?),
        command::USE_SHOP => Goal::Shop(first?),
        command::CREATE_NPC => Goal::Created(NpcId { number: first?, shared: false }),
        command::DELETE_HERO => Goal::PartyChange(TriggerKind::RemoveHero),
        command::SWAP_OUT_HERO | command::SWAP_BY_POSITION => {
            Goal::PartyChange(TriggerKind::MoveHero)
        }
        _ => return None,
    })
}
