//! The game's numbered save slots.

use std::sync::Arc;

use super::variables::global;
use super::{Arguments, Command, action, done, guess, query, test, world};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::saves::{SLOTS, SaveSlot};
use crate::engines::ohrrpgce::machine::schedule::Wait;
use crate::engines::ohrrpgce::script::LAST_GLOBAL;

pub(super) const COMMANDS: &[Command] = &[
    action(166, "saveinslot", |play, a| play.save_in_slot(a[0])),
    action(174, "loadfromslot", |play, a| load(play, a[0], a.from(1))),
    world(175, "deletesave", |play, a| done(play.delete_save(a[0]))),
    test(171, "saveslotused", |play, a| Some(play.state.saved_game(a[0]).is_some())),
    query(167, "lastsaveslot", |play, _| Some(play.state.last_save_slot)),
    action(674, "setlastsaveslot", |play, a| {
        (0..=*SLOTS.end()).contains(&a[0]).then(|| play.state.last_save_slot = a[0])
    }),
    query(172, "importglobals", import),
    world(173, "exportglobals", export),
    guess(155, "savemenu", |play, _| save_menu(play, true)),
    guess(170, "savemenu", |play, a| save_menu(play, a.flag(0))),
    guess(234, "loadmenu", |play, a| {
        let slot = play.pick_load_slot();
        done(a.flag(0).then(|| load(play, slot, &[]))).and(Some(slot))
    }),
];

fn load(play: &mut Play, slot: i32, arguments: &[i32]) -> Option<()> {
    play.request_load(slot, arguments)?;
    done(play.wait(Wait::Forever))
}

fn save_menu(play: &mut Play, saves: bool) -> Option<i32> {
    let slot = play.pick_save_slot();
    done(saves.then(|| play.save_in_slot(slot))).and(Some(slot))
}

/// With a first global of -1 it imports all. With a last of -1 it only returns the first.
fn import(play: &mut Play, a: &Arguments) -> Option<i32> {
    let slot = play.state.session.save_slots.get(&a[0]);
    let saved = |global| slot.map_or(0, |slot| slot.globals().get(global));
    let (first, last) = if a[1] == -1 { (0, LAST_GLOBAL) } else { (a[1], a[2]) };
    if last == -1 {
        return Some(saved(global(first)?));
    }
    for global in global(first)?..=global(last)? {
        if play.state.globals.get(global) != saved(global) {
            play.state.globals.set(global, saved(global));
        }
        play.state.schedule.fuel -= 1;
    }
    Some(0)
}

fn export(play: &mut Play, a: &Arguments) -> Option<()> {
    let range = SLOTS.contains(&a[0]).then_some(global(a[1])?..=global(a[2])?)?;
    play.state.schedule.fuel -= range.len() as i64;
    let slot = Arc::make_mut(&mut play.state.session.save_slots)
        .entry(a[0])
        .or_insert(SaveSlot::Globals(Arc::default()));
    let saved = slot.globals_mut();
    range.for_each(|global| saved.set(global, play.state.globals.get(global)));
    done(saved.take_changes(|_, _| {}))
}
