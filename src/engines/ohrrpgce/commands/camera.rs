//! The camera and the screen.

use super::{Command, action, done, query, world};
use crate::engines::ohrrpgce::game::general::word;
use crate::engines::ohrrpgce::game::point::{Point, TILE};
use crate::engines::ohrrpgce::machine::camera::mode;
use crate::engines::ohrrpgce::machine::schedule::Wait;
use crate::engines::ohrrpgce::machine::stats::whole;

pub(super) const COMMANDS: &[Command] = &[
    world(38, "camerafollowshero", |play, a| {
        done(play.state.aim_camera(mode::HERO, &[a[0].clamp(0, 3)]))
    }),
    world(39, "camerafollowsnpc", |play, a| {
        let slot = play.state.npcs[play.state.find_npc(a[0])?].slot;
        done(play.state.aim_camera(mode::NPC, &[slot as i32]))
    }),
    world(569, "camerafollowsslice", |play, a| {
        play.state.slices.find(a[0])?;
        done(play.state.aim_camera(mode::SLICE, &[a[0]]))
    }),
    world(40, "pancamera", |play, a| {
        let speed = a[2].max(1);
        let ticks = whole(f64::from(a[1].max(0)) * f64::from(TILE) / f64::from(speed));
        done(play.state.aim_camera(mode::PAN, &[a[0].clamp(0, 3), ticks, speed]))
    }),
    world(41, "focuscamera", |play, a| {
        done(play.state.focus_camera(a.point(0) * TILE + Point::new(TILE, TILE) / 2, a[2]))
    }),
    world(603, "pixelfocuscamera", |play, a| done(play.state.focus_camera(a.point(0), a[2]))),
    world(137, "putcamera", |play, a| {
        play.state.camera = play.state.limit_camera(a.point(0));
        done(play.state.aim_camera(mode::STILL, &[]))
    }),
    action(42, "waitforcamera", |play, _| done(play.wait(Wait::Camera))),
    query(142, "camerapixelx", |play, _| Some(play.state.camera.x)),
    query(143, "camerapixely", |play, _| Some(play.state.camera.y)),
    query(643, "getscreenwidth", |play, _| Some(play.state.screen().x)),
    query(644, "getscreenheight", |play, _| Some(play.state.screen().y)),
    world(645, "setscreenresolution", |play, a| {
        done(play.state.general.0[word::SCREEN_WIDTH..][..2].copy_from_slice(&[a[0], a[1]]))
    }),
];
