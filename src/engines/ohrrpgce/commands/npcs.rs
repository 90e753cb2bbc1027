//! NPCs.

use super::heroes::{chase, follow, quarry};
use super::{Arguments, Command, action, done, query, test, world};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::map::{NpcId, npc_word};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};
use crate::engines::ohrrpgce::machine::collision::Walls;
use crate::engines::ohrrpgce::machine::layout::Area;
use crate::engines::ohrrpgce::machine::npcs::Npc;
use crate::engines::ohrrpgce::machine::pathfind::Goal;
use crate::engines::ohrrpgce::machine::schedule::Wait;
use crate::engines::ohrrpgce::machine::{Play, with_arguments};

pub(super) const COMMANDS: &[Command] = &[
    world(52, "walknpc", |play, a| done(npc(play, a)?.walk(*Direction::ALL.at(a[1])?, a[2]))),
    action(4, "waitfornpc", |play, a| {
        done(play.wait(Wait::Npc { reference: a[0], map: play.state.map.number }))
    }),
    test(177, "npciswalking", |play, a| Some(npc(play, a)?.walker.is_busy())),
    test(117, "npcisstill", |play, a| Some(!npc(play, a)?.walker.is_busy())),
    action(35, "usenpc", |play, a| {
        play.state.requests.npc = Some(npc(play, a)?.slot);
        done(play.wait(Wait::Ticks(1)))
    }),
    query(45, "npcx", |play, a| Some(npc(play, a)?.position.tile().x)),
    query(46, "npcy", |play, a| Some(npc(play, a)?.position.tile().y)),
    query(140, "npcpixelx", |play, a| Some(npc(play, a)?.position.x)),
    query(141, "npcpixely", |play, a| Some(npc(play, a)?.position.y)),
    query(548, "npcz", |play, a| Some(npc(play, a)?.walker.height)),
    world(549, "setnpcz", |play, a| done(npc(play, a)?.walker.height = a[1])),
    query(101, "npcdirection", |play, a| Some(npc(play, a)?.direction as i32)),
    world(54, "setnpcdirection", |play, a| {
        done(npc(play, a)?.direction = Direction::from_number(a[1]))
    }),
    world(88, "setnpcposition", |play, a| {
        put(play, a, play.state.map.confine(a.point(1), 1) * TILE)
    }),
    world(136, "putnpc", |play, a| put(play, a, play.state.map.confine(a.point(1), TILE))),
    query(192, "npcframe", |play, a| {
        Some((npc(play, a)?.walker.stride / play.state.ticks_per_walk_frame()).min(1))
    }),
    world(26, "setnpcframe", |play, a| {
        done(npc(play, a)?.walker.stride = a[1].clamp(0, 1) * play.state.ticks_per_walk_frame())
    }),
    test(259, "checknpcwall", |play, a| {
        let tile = npc(play, a)?.position.tile();
        Some(play.state.map.wall_between(tile, *Direction::ALL.at(a[1])?, Walls::All))
    }),
    query(120, "npcreference", |play, a| {
        let id = id(a[0], a[3])?;
        let mut copies =
            play.state.npcs.iter().filter(|npc| npc.id == id && (npc.present || a.flag(2)));
        Some(copies.nth(a[1] as usize).map_or(0, Npc::reference))
    }),
    query(123, "npccopycount", |play, a| {
        let id = id(a[0], a[1])?;
        Some(play.state.present_npcs().filter(|npc| npc.id == id).count() as i32)
    }),
    query(121, "npcatspot", |play, a| {
        Some(nth_or_count(play, a[2], |npc| npc.position.tile() == a.point(0)))
    }),
    query(165, "npcatpixel", |play, a| {
        let size = Point::new(TILE, TILE);
        Some(nth_or_count(play, a[2], |npc| {
            Area { corner: npc.position, size }.contains(a.point(0))
        }))
    }),
    query(598, "nextnpcreference", |play, a| {
        Some(play.state.present_npcs().map(Npc::reference).find(|&later| later < a[0]).unwrap_or(0))
    }),
    query(122, "getnpcid", |play, a| Some(npc(play, a).map_or(-1, |npc| npc.id.number))),
    test(709, "getnpcpool", |play, a| Some(npc(play, a)?.id.shared)),
    test(560, "npcisdisabled", |play, a| Some(npc(play, a).is_none_or(|npc| !npc.present))),
    query(675, "speakingnpc", |play, _| {
        Some(play.state.speaker.map_or(0, |speaker| !(speaker.slot as i32)))
    }),
    query(125, "createnpc", |play, a| {
        let reference =
            play.state.create_npc(id(a[0], a[4])?, a.point(1), Direction::from_number(a[3]))?;
        done(with_arguments(play.trace.effect("createnpc"), a.from(0))).and(Some(reference))
    }),
    world(126, "deletenpc", |play, a| done(play.state.npcs.remove(play.state.find_npc(a[0])?))),
    world(124, "changenpcid", change_id),
    query(182, "readnpc", |play, a| {
        let value =
            *play.state.find_definition(definition_id(play, a[0], a.or(2, -1))?)?.0.at(a[1])?;
        Some(if a[1] == npc_word::SCRIPT as i32 { play.game.scripts.decode(value) } else { value })
    }),
    world(78, "alternpc", |play, a| {
        let id = definition_id(play, a[0], a.or(3, -1))?;
        *play.state.definition_mut(id)?.0.at_mut(a[1])? = a[2];
        done(play.state.place_walkabouts())
    }),
    test(473, "getnpcignoreswalls", |play, a| Some(npc(play, a)?.ignores_walls)),
    world(472, "setnpcignoreswalls", |play, a| done(npc(play, a)?.ignores_walls = a.flag(1))),
    test(475, "getnpcobstructs", |play, a| Some(npc(play, a)?.obstructs)),
    world(474, "setnpcobstructs", |play, a| done(npc(play, a)?.obstructs = a.flag(1))),
    test(477, "getnpcusable", |play, a| Some(npc(play, a)?.usable)),
    world(476, "setnpcusable", |play, a| done(npc(play, a)?.usable = a.flag(1))),
    test(479, "getnpcmoves", |play, a| Some(npc(play, a)?.moves)),
    world(478, "setnpcmoves", |play, a| done(npc(play, a)?.moves = a.flag(1))),
    world(628, "pathfindnpcto", |play, a| set_path(play, a, Goal::Tile(a.point(1)))),
    world(629, "npcchasesnpc", |play, a| set_path(play, a, chase(play, a)?)),
    query(706, "npcischasing", |play, a| Some(quarry(&npc(play, a)?.walker))),
    world(630, "cancelnpcwalk", |play, a| done(npc(play, a)?.walker.cancel())),
];

pub(super) fn npc<'a>(play: &'a mut Play, a: &Arguments) -> Option<&'a mut Npc> {
    play.state.find_npc(a[0]).map(|index| &mut play.state.npcs[index])
}

fn id(number: i32, pool: i32) -> Option<NpcId> {
    (0..=1).contains(&pool).then_some(NpcId { number, shared: pool == 1 })
}

/// A definition is named by its number and pool, or by a reference to one of its copies.
fn definition_id(play: &Play, npc: i32, pool: i32) -> Option<NpcId> {
    match npc {
        0.. => id(npc, pool.max(0)),
        _ => Some(play.state.npcs[play.state.find_npc(npc)?].id),
    }
}

/// A `copy` of -1 asks how many there are.
fn nth_or_count(play: &Play, copy: i32, matches: impl Fn(&&Npc) -> bool) -> i32 {
    let mut found = play.state.present_npcs().filter(matches);
    if copy == -1 {
        found.count() as i32
    } else {
        found.nth(copy as usize).map_or(0, Npc::reference)
    }
}

fn change_id(play: &mut Play, a: &Arguments) -> Option<()> {
    let pool = a.or(2, -1);
    let index = if a[0] < 0 {
        play.state.find_npc(a[0])
    } else {
        play.state.first_copy(id(a[0], pool.max(0))?)
    }?;
    let id = id(a[1], if pool == -1 { play.state.npcs[index].id.shared.into() } else { pool })?;
    play.state.find_definition(id)?;
    play.state.npcs[index].id = id;
    play.state.update_presence();
    done(play.state.place_walkabouts())
}

fn set_path(play: &mut Play, a: &Arguments, goal: Goal) -> Option<()> {
    let npc = npc(play, a)?;
    npc.path_delay = 0;
    done(follow(&mut npc.walker, goal, a[3]))
}

fn put(play: &mut Play, a: &Arguments, position: Point) -> Option<()> {
    npc(play, a)?.position = position;
    done(play.state.place_walkabouts())
}
