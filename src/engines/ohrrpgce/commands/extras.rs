//! The extra data arrays of slices, NPCs, zones and menu items.

use super::maps::{ZONE_HANDLES, zone_mut};
use super::menus::item;
use super::npcs::npc;
use super::{Arguments, Command, batched, batched_query, query, test};
use crate::engines::ohrrpgce::game::extra::Extra;
use crate::engines::ohrrpgce::game::point::Point;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::menus::{HANDLE_SHIFT, ITEM_HANDLES};

pub(super) const COMMANDS: &[Command] = &[
    query(739, "getextra", get),
    query(410, "getsliceextra", get),
    batched(740, "setextra", set),
    batched(411, "setsliceextra", set),
    query(193, "npcextra", |play, a| npc(play, a)?.extra.get(a[1])),
    batched(194, "setnpcextra", |play, a| npc(play, a)?.extra.set(a[1], a[2])),
    query(488, "getzoneextra", |play, a| zone_mut(play, a[0])?.extra.get(a[1])),
    batched(489, "setzoneextra", |play, a| zone_mut(play, a[0])?.extra.set(a[1], a[2])),
    query(731, "extralength", |play, a| Some(extra(play, a)?.len())),
    batched(730, "resizeextra", |play, a| {
        play.state.schedule.fuel -= i64::from(a[1].clamp(0, 1_000_000));
        extra(play, a)?.resize(a[1])
    }),
    batched_query(732, "appendextra", |play, a| extra(play, a)?.append(a[1])),
    batched(758, "insertextra", |play, a| whole_extra(play, a)?.insert(a[1], a[2])),
    batched_query(759, "deleteextra", |play, a| whole_extra(play, a)?.remove(a[1])),
    batched_query(760, "deleteextrarange", |play, a| {
        whole_extra(play, a)?.remove_range(a[1], a[2])
    }),
    query(769, "findextra", |play, a| {
        Some(whole_extra(play, a).map_or(-1, |extra| extra.find(a[1], a[2])))
    }),
    test(756, "pathfindintoextraasnpc", |play, a| {
        let npc = &play.state.npcs[play.state.find_npc(a[1])?];
        let route = play.state.npc_route(npc, a.point(2), a.point(4), a[6].max(0) as usize, true);
        store_route(play, a, route, 4)
    })
    .batched(),
    test(757, "pathfindintoextraashero", |play, a| {
        store_route(play, a, play.state.hero_route(a.point(1), a.point(3), a[5].max(0) as usize), 3)
    })
    .batched(),
];

fn extra<'a>(play: &'a mut Play, a: &Arguments) -> Option<&'a mut Extra> {
    Some(match a[0] >> HANDLE_SHIFT {
        -1 => &mut npc(play, a)?.extra,
        ZONE_HANDLES => &mut zone_mut(play, a[0])?.extra,
        ITEM_HANDLES => &mut item(play, a[0])?.item.extra,
        _ => play.state.slices.find(a[0]).map(|id| &mut play.state.slices[id].extra)?,
    })
}

/// For a command whose work grows with the array.
fn whole_extra<'a>(play: &'a mut Play, a: &Arguments) -> Option<&'a mut Extra> {
    play.state.schedule.fuel -= i64::from(extra(play, a)?.len() / 16);
    extra(play, a)
}

fn get(play: &mut Play, a: &Arguments) -> Option<i32> {
    // Reading a slice must not make it a copy of its own, apart from the snapshots that share it.
    match play.state.slices.find(a[0]) {
        Some(id) => play.state.slices[id].extra.get(a[1]),
        None => extra(play, a)?.get(a[1]),
    }
}

fn set(play: &mut Play, a: &Arguments) -> Option<()> {
    extra(play, a)?.set(a[1], a[2])
}

/// The goal is in the arguments from `goal`, and after its search limit come two flags: to append, and to skip the start.
fn store_route(
    play: &mut Play,
    a: &Arguments,
    (route, searched): (Vec<Point>, usize),
    goal: usize,
) -> Option<bool> {
    play.state.schedule.fuel -= searched as i64 * 20;
    let extra = extra(play, a)?;
    if !a.flag(goal + 3) {
        extra.resize(0);
    }
    for tile in &route[a.flag(goal + 4).into()..] {
        extra.append(tile.x).and(extra.append(tile.y))?;
    }
    Some(route.last() == Some(&a.point(goal)))
}
