//! The master palette, and the colours of the game's own screens and boxes.

use std::sync::Arc;

use super::{Arguments, Command, batched, done, guess, query, world};
use crate::engines::ohrrpgce::game::bytes::{At, count};
use crate::engines::ohrrpgce::game::colors::{BoxStyle, Colors, Rgb, from_six_bits};
use crate::engines::ohrrpgce::game::general::word;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::stats::whole;

/// Each of these takes the colour before it on every other tick.
const FLASHING: [i32; 8] = [4, 6, 20, 28, 30, 32, 34, 36];
/// What a command costs that goes through the palette.
const PALETTE_FUEL: i64 = 200;

pub(super) const COMMANDS: &[Command] = &[
    query(265, "rgb", |_, a| Some(pack([0, 1, 2].map(|part| level(a[part]))))),
    query(266, "extractcolor", |_, a| {
        let [alpha, red, green, blue] = a[0].to_be_bytes();
        [red, green, blue, alpha].at(a[1]).copied().map(i32::from)
    }),
    query(263, "getcolor", |play, a| Some(pack(*play.state.colors.master.at(a[0])?))),
    batched(264, "setcolor", |play, a| {
        let [_, color @ ..] = a[1].to_be_bytes();
        done(*edit(play).master.at_mut(a[0])? = color)
    }),
    query(105, "readcolor", |play, a| {
        Some(whole(f64::from(*play.state.colors.master.at(a[0])?.at(a[1])?) / 4.0))
    }),
    batched(106, "writecolor", |play, a| {
        done(*edit(play).master.at_mut(a[0])?.at_mut(a[1])? = from_six_bits(a[2]))
    }),
    query(682, "findcolor", |play, a| {
        play.state.schedule.fuel -= PALETTE_FUEL;
        Some(play.state.colors.nearest([a[0], a[1], a[2]], count(a[3])))
    }),
    world(104, "tweakpalette", |play, a| {
        let [first, last] = [a[3], a.or(4, 255)].map(u8::try_from);
        repaint(play, first.ok()?, last.ok()?, |color| {
            [0, 1, 2]
                .map(|part| level(a[part].saturating_mul(4).saturating_add(color[part].into())))
        })
    }),
    world(109, "greyscalepalette", |play, a| {
        repaint(play, level(a[0]), level(a.or(1, 255)), |color| {
            let [red, green, blue] = color.map(f64::from);
            [level(whole(red * 0.3 + green * 0.59 + blue * 0.11)); 3]
        })
    }),
    world(103, "resetpalette", |play, _| {
        done(play.state.colors = play.game.colors(play.state.general.0[word::PALETTE]))
    }),
    world(268, "loadpalette", |play, a| {
        done(play.state.colors = play.game.palettes.at(a[0])?.clone())
    }),
    guess(716, "getuicolor", |play, a| {
        let session = &play.state.session;
        let ticks = session.microseconds / (play.state.general.tick_milliseconds() as u64 * 1000);
        let flashes = a.flag(1) && FLASHING.contains(&!a[0]) && ticks.is_multiple_of(2);
        let color = color_of_code(play, a[0] + i32::from(flashes))?;
        Some(color.unwrap_or_else(|| play.assume("getuicolor", a.from(0), 0)))
    }),
    world(717, "setuicolor", |play, a| {
        let color = color_of_code(play, a[1])?;
        done(*edit(play).ui.at_mut(!a[0])? = color)
    }),
    guess(718, "getboxstylecolor", |play, a| {
        of_box(play, "getboxstylecolor", a, |style| style.background)
    }),
    guess(719, "getboxstyleedgecolor", |play, a| {
        of_box(play, "getboxstyleedgecolor", a, |style| style.edge)
    }),
    guess(720, "getboxstyleborder", |play, a| {
        of_box(play, "getboxstyleborder", a, |style| style.border)
    }),
];

fn edit<'a>(play: &'a mut Play) -> &'a mut Colors {
    Arc::make_mut(&mut play.state.colors)
}

fn level(number: i32) -> u8 {
    number.clamp(0, 255) as u8
}

/// Colours are opaque, so as numbers they are negative.
fn pack([red, green, blue]: Rgb) -> i32 {
    i32::from_be_bytes([255, red, green, blue])
}

fn repaint(play: &mut Play, first: u8, last: u8, paint: impl Fn(Rgb) -> Rgb) -> Option<()> {
    play.state.schedule.fuel -= PALETTE_FUEL;
    let master = &mut edit(play).master;
    done((first..=last).map(usize::from).for_each(|index| master[index] = paint(master[index])))
}

/// A code is a place in the palette or, from -1 down, one of the game's own colours.
fn color_of_code(play: &Play, code: i32) -> Option<Option<i32>> {
    if (0..256).contains(&code) {
        Some(Some(code))
    } else {
        play.state.colors.ui.at(!code).copied()
    }
}

fn of_box(play: &mut Play, name: &str, a: &Arguments, part: fn(BoxStyle) -> i32) -> Option<i32> {
    let stored = play.state.colors.boxes.at(a[0])?.map(part);
    Some(stored.unwrap_or_else(|| play.assume(name, a.from(0), 0)))
}
