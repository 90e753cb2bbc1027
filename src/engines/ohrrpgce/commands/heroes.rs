//! Heroes on the map, by rank, and their vehicles.

use super::{Arguments, Command, action, done, query, test, world};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::Suspend;
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::collision::Walls;
use crate::engines::ohrrpgce::machine::heroes::{Pose, RANKS, Walker};
use crate::engines::ohrrpgce::machine::pathfind::{Goal, Path};
use crate::engines::ohrrpgce::machine::schedule::Wait;

pub(super) const COMMANDS: &[Command] = &[
    world(10, "walkhero", |play, a| {
        done(play.state.walk_hero(rank(a)?, *Direction::ALL.at(a[1])?, a[2]))
    }),
    action(3, "waitforhero", |play, a| done(play.wait(Wait::Hero(rank(a)?)))),
    test(116, "heroiswalking", |play, a| {
        let follows = !play.state.general.suspended(Suspend::Caterpillar);
        Some(play.state.hero_is_walking(rank(a)?) || follows && play.state.hero_is_walking(0))
    }),
    query(43, "herox", |play, a| Some(pose(play, a)?.position.tile().x)),
    query(44, "heroy", |play, a| Some(pose(play, a)?.position.tile().y)),
    query(138, "heropixelx", |play, a| Some(pose(play, a)?.position.x)),
    query(139, "heropixely", |play, a| Some(pose(play, a)?.position.y)),
    query(753, "forwardx", |play, a| Some(ahead(play, a)?.x)),
    query(754, "forwardy", |play, a| Some(ahead(play, a)?.y)),
    query(102, "herodirection", |play, a| Some(pose(play, a)?.direction as i32)),
    world(53, "setherodirection", |play, a| {
        done(play.state.hero_mut(rank(a)?).direction = Direction::from_number(a[1]))
    }),
    world(87, "setheroposition", |play, a| {
        done(play.state.place_hero(rank(a)?, play.state.map.confine(a.point(1), 1) * TILE))
    }),
    world(135, "puthero", |play, a| {
        done(play.state.hero_mut(rank(a)?).position = play.state.map.confine(a.point(1), TILE))
    }),
    query(321, "getherospeed", |play, a| Some(play.state.heroes.speeds[rank(a)?])),
    world(81, "setherospeed", |play, a| {
        done(play.state.set_hero_speed(rank(a)?, a[1].clamp(0, TILE)))
    }),
    query(544, "heroz", |play, a| Some(walker(play, a)?.height)),
    world(96, "setheroz", |play, a| done(walker(play, a)?.height = a[1])),
    query(191, "heroframe", |play, a| {
        Some((walker(play, a)?.stride / play.state.ticks_per_walk_frame()).min(1))
    }),
    world(25, "setheroframe", |play, a| {
        done(walker(play, a)?.stride = a[1].clamp(0, 1) * play.state.ticks_per_walk_frame())
    }),
    test(258, "checkherowall", |play, a| {
        Some(play.state.map.wall_between(
            pose(play, a)?.position.tile(),
            *Direction::ALL.at(a[1])?,
            Walls::All,
        ))
    }),
    world(668, "pathfindheroto", |play, a| {
        done(follow(walker(play, a)?, Goal::Tile(a.point(1)), a[3]))
    }),
    world(669, "herochasesnpc", |play, a| {
        let goal = chase(play, a)?;
        done(follow(walker(play, a)?, goal, a[3]))
    }),
    query(705, "heroischasing", |play, a| Some(quarry(walker(play, a)?))),
    world(670, "cancelherowalk", |play, a| done(walker(play, a)?.cancel())),
    action(665, "forcemountvehicle", |play, a| {
        let npc = play.state.find_npc(a[0])?;
        play.force_dismount();
        play.mount(npc, true)
    }),
    action(34, "dismountvehicle", |play, _| done(play.force_dismount())),
    action(710, "gracefullydismountvehicle", |play, _| done(play.state.dismount())),
    query(666, "currentvehicleid", |play, _| {
        Some(play.state.ride.as_ref().map_or(-1, |ride| ride.id))
    }),
    query(667, "currentvehiclenpc", |play, _| {
        Some(play.state.ride.as_ref().map_or(0, |ride| !(ride.slot as i32)))
    }),
];

fn rank(a: &Arguments) -> Option<usize> {
    usize::try_from(a[0]).ok().filter(|&rank| rank < RANKS)
}

fn pose(play: &Play, a: &Arguments) -> Option<Pose> {
    Some(play.state.hero(rank(a)?))
}

fn walker<'a>(play: &'a mut Play, a: &Arguments) -> Option<&'a mut Walker> {
    play.state.heroes.walkers.at_mut(a[0])
}

fn ahead(play: &Play, a: &Arguments) -> Option<Point> {
    let pose = pose(play, a)?;
    Some(play.state.map.wrap(pose.position.tile() + pose.direction.step(), 1))
}

/// The goal that the second and third arguments of a chase give.
pub(super) fn chase(play: &Play, a: &Arguments) -> Option<Goal> {
    Some(Goal::Npc { slot: play.state.npcs[play.state.find_npc(a[1])?].slot, stops: a.flag(2) })
}

pub(super) fn follow(walker: &mut Walker, goal: Goal, patience: i32) {
    walker.path = Some(Path { goal, patience });
    if patience != 0 {
        walker.still_ticks = 0;
    }
}

/// The reference of the NPC that a walker is chasing, or 0.
pub(super) fn quarry(walker: &Walker) -> i32 {
    match walker.path {
        Some(Path { goal: Goal::Npc { slot, .. }, .. }) => !(slot as i32),
        _ => 0,
    }
}
