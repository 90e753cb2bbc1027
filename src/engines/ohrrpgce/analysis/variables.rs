//! The game's state by name.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::command;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::text;
use crate::engines::ohrrpgce::game::general::word;
use crate::engines::ohrrpgce::game::map::npc_word;
use crate::engines::ohrrpgce::machine::State;
use crate::engines::ohrrpgce::machine::slices::fixed;
use crate::engines::ohrrpgce::script::uses::Use;

/// The tags, globals and strings that a game mentions. They are listed even while they are off, zero or empty,
/// so that expectations can name them.
#[derive(Default)]
pub struct Mentioned {
    tags: BTreeSet<usize>,
    globals: BTreeSet<usize>,
    strings: BTreeSet<i32>,
}

impl Mentioned {
    fn in_game(game: &Game) -> Self {
        let named =
            (0..).zip(&game.tag_names).filter(|(_, name)| !name.is_empty()).map(|(tag, _)| tag);
        let scripted = game
            .calls_of(command::SET_TAG)
            .chain(game.calls_of(command::CHECK_TAG))
            .filter_map(|(_, constants)| constants[0]);
        let of_npcs = game
            .npc_definitions()
            .flat_map(|(_, definition)| npc_word::TAGS.map(|word| definition.0[word]));
        let of_boxes = game.boxes.iter().flat_map(|text_box| {
            text_box
                .set_tags
                .value
                .into_iter()
                .chain(text_box.choices.iter().flatten().map(|choice| choice.tag))
        });
        let tags = named
            .chain(scripted)
            .chain(of_npcs)
            .chain(of_boxes)
            .map(|tag| tag.unsigned_abs() as usize);
        let globals =
            game.scripts.all.iter().flat_map(|script| &script.uses).filter_map(
                |used| match *used {
                    Use::ReadsGlobal(global) | Use::WritesGlobal(global) => {
                        u16::try_from(global).ok().map(usize::from)
                    }
                    _ => None,
                },
            );
        let strings =
            game.calls_of(command::SET_STRING).filter_map(|(_, constants)| constants[0]).collect();
        Self { strings, tags: tags.filter(|&tag| tag > 1).collect(), globals: globals.collect() }
    }
}

/// Whether a save leaves out, or keeps only part of, the state of this name.
pub fn is_not_saved(game: &Game, name: &str) -> bool {
    match name.split(['[', '.']).next().unwrap_or_default() {
        "text_box" | "menu" | "suspended" | "scripts" | "random" | "timer" | "npc" | "slices" => {
            true
        }
        "string" => !game.saves_strings,
        _ => false,
    }
}

pub fn list(game: &Game, state: &State, out: &mut crate::State) {
    let mentioned = game.mentioned.get_or_init(|| Mentioned::in_game(game));
    let hero = state.hero(0);
    out.put("map", &state.map.number);
    out.put("hero.x", &hero.position.tile().x);
    out.put("hero.y", &hero.position.tile().y);
    out.put("hero.direction", &(hero.direction as i32));
    out.put("text_box", &state.text_box.map_or(-1, |text_box| text_box.number as i32));
    match state.menus.open.last() {
        Some(menu) => out.put("menu", &menu.number),
        None => out.put("menu", "none"),
    }
    out.put("vehicle", &state.ride.as_ref().map_or(-1, |ride| ride.id));
    out.put("money", &state.party.money);
    out.put("suspended", &state.general.0[word::SUSPENDED]);
    let running: Vec<&str> = state
        .schedule
        .fibres
        .iter()
        .rev()
        .map(|fibre| game.scripts.name(fibre.triggered.script))
        .collect();
    out.put("scripts.running", &running.join(" "));
    let queued: Vec<&str> =
        state.schedule.queue.iter().rev().map(|queued| game.scripts.name(queued.script)).collect();
    out.put("scripts.queued", &queued.join(" "));
    out.put(
        "scripts.waiting",
        &state.schedule.top_wait().map(super::misses::waiting_for).unwrap_or_default(),
    );
    out.put("battle_countdown", &state.battles.countdown);
    out.put("random", &state.session.random.0);
    for (id, timer) in
        state.timers.iter().enumerate().filter(|(id, timer)| *id < 16 || timer.speed != 0)
    {
        out.put(format_args!("timer[{id}]"), &timer.count);
        if timer.speed != 0 {
            out.put(format_args!("timer[{id}].speed"), &timer.speed);
            out.put(format_args!("timer[{id}].ticks"), &timer.ticks);
        }
    }
    let tags = mentioned_first(&mentioned.tags, state.tags.ones());
    tags.for_each(|tag| out.put(format_args!("tag[{tag}]"), &state.tags.get(tag)));
    state.one_time_flags.ones().for_each(|flag| out.put(format_args!("onetime[{flag}]"), &true));
    let nonzero = state.globals.nonzero().map(|(global, _)| global);
    for global in mentioned_first(&mentioned.globals, nonzero) {
        out.put(format_args!("global[{global}]"), &state.globals.get(global as u16));
    }
    for (slot, hero) in state.party.members() {
        out.put(format_args!("party[{slot}]"), &hero.id);
        out.put(format_args!("party[{slot}].hp"), &hero.current[0]);
        out.put(format_args!("party[{slot}].level"), &hero.level);
    }
    for (item, _) in (0..).zip(&game.items).filter(|(_, item)| !item.name.is_empty()) {
        out.put(format_args!("item[{item}]"), &state.party.count(item));
    }
    let filled = (0..).zip(state.strings.all()).filter(|(_, string)| !string.is_empty());
    for id in mentioned_first(&mentioned.strings, filled.map(|(id, _)| id)) {
        if let Some(string) = state.strings.get(id) {
            out.put(format_args!("string[{id}]"), &text(&string.text));
        }
    }
    // A sum, so that the order in which two scripts add their slices is no difference.
    let hash = |id| FixedState::default().hash_one(&state.slices[id]) as u32;
    let hashes = state.slices.tree(fixed::SCRIPT_LAYER).map(hash);
    out.put("slices.checksum", &hashes.fold(0, u32::wrapping_add));
    for npc in state.present_npcs() {
        let tile = npc.position.tile();
        out.put(format_args!("npc[{}].x", npc.reference()), &tile.x);
        out.put(format_args!("npc[{}].y", npc.reference()), &tile.y);
    }
}

/// The numbers that the game mentions, and then the others that are in use.
fn mentioned_first<T: Copy + Ord>(
    mentioned: &BTreeSet<T>,
    in_use: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    mentioned.iter().copied().chain(in_use.filter(|number| !mentioned.contains(number)))
}
