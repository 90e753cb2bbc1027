//! The styles of rectangles, and how sprites and map layers blend with what is under them.

use super::slice_properties::{assign, data, edit};
use super::{Arguments, Command, batched, query};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::colors::UI_COLORS;
use crate::engines::ohrrpgce::game::slice::Property::{self, *};
use crate::engines::ohrrpgce::game::slice::{NO_STYLE, Shape, Slice};
use crate::engines::ohrrpgce::machine::Play;

// The values of `Translucency`.
const SOLID: i32 = 0;
const FUZZY: i32 = 1;
const HOLLOW: i32 = 2;
const BLENDED: i32 = 3;

/// What the border of a rectangle is said to be when it is a picture, and not that of a style.
const RAW_BORDER: i32 = -99;
const NO_BORDER: i32 = -2;

pub(super) const COMMANDS: &[Command] = &[
    query(374, "getrectstyle", |play, a| Some(rectangle(play, a)?[Style])),
    batched(375, "setrectstyle", |play, a| {
        rectangle(play, a).filter(|_| (NO_STYLE..15).contains(&a[1]))?;
        let colors = play.state.colors.clone();
        edit(play, a, |slice| {
            (slice[Style], slice[RawBorder]) = (a[1], -1);
            slice.take_style(&colors);
        })
    }),
    query(376, "getrectfgcol", |play, a| Some(rectangle(play, a)?[Color])),
    batched(377, "setrectfgcol", |play, a| set_color(play, a, Color)),
    query(378, "getrectbgcol", |play, a| Some(rectangle(play, a)?[Background])),
    batched(379, "setrectbgcol", |play, a| set_color(play, a, Background)),
    query(380, "getrectborder", |play, a| {
        rectangle(play, a).map(|rect| if rect[RawBorder] >= 0 { RAW_BORDER } else { rect[Border] })
    }),
    batched(381, "setrectborder", set_border),
    query(651, "getrectrawborder", |play, a| {
        let rect = rectangle(play, a)?;
        let of_style = play.state.colors.boxes.at(rect[Border]);
        let of_style = of_style.map_or(rect[Border], |style| style.map_or(-1, |it| it.border));
        Some(if rect[RawBorder] >= 0 { rect[RawBorder] } else { of_style })
    }),
    batched(650, "setrectrawborder", |play, a| match a[1] {
        0.. => restyle(play, a, &[(RawBorder, a[1]), (Style, NO_STYLE)]),
        _ => set_border(play, a),
    }),
    query(382, "getrecttrans", |play, a| Some(rectangle(play, a)?[Translucency])),
    batched(383, "setrecttrans", |play, a| {
        (SOLID..=BLENDED).contains(&a[1]).then(|| restyle(play, a, &[(Translucency, a[1])]))?
    }),
    query(527, "getrectfuzziness", |play, a| rectangle(play, a).map(solidity)),
    batched(528, "setrectfuzziness", |play, a| set_solidity(play, a, FUZZY)),
    query(701, "getrectopacity", |play, a| rectangle(play, a).map(solidity)),
    batched(702, "setrectopacity", |play, a| set_solidity(play, a, BLENDED)),
    query(743, "getrectfuzzyzoom", |play, a| Some(rectangle(play, a)?[FuzzZoom])),
    batched(744, "setrectfuzzyzoom", |play, a| {
        (a[1] >= 1).then(|| restyle(play, a, &[(FuzzZoom, a[1])]))?
    }),
    query(745, "getrectstationarypattern", |play, a| Some(rectangle(play, a)?[FuzzIsStill])),
    batched(746, "setrectstationarypattern", |play, a| {
        restyle(play, a, &[(FuzzIsStill, a.flag(1).into())])
    }),
    query(697, "getblendingenabled", |play, a| Some(data(play, a)?[Blends])),
    batched(698, "setblendingenabled", |play, a| blend(play, a, &[(Blends, a.flag(1).into())])),
    query(695, "getopacity", |play, a| {
        data(play, a).map(|slice| if slice[Blends] == 0 { 100 } else { slice[Opacity] })
    }),
    batched(696, "setopacity", |play, a| {
        let blends = data(play, a)?[Blends] | i32::from(a[1] < 100);
        blend(play, a, &[(Opacity, a[1].clamp(0, 100)), (Blends, blends)])
    }),
    query(699, "getblendmode", |play, a| {
        data(play, a).map(|slice| if slice[Blends] == 0 { 0 } else { slice[BlendMode] })
    }),
    batched(700, "setblendmode", |play, a| {
        (0..=2).contains(&a[1]).then(|| blend(play, a, &[(BlendMode, a[1]), (Blends, 1)]))?
    }),
];

fn rectangle<'a>(play: &'a Play, a: &Arguments) -> Option<&'a Slice> {
    data(play, a).filter(|slice| slice.shape == Shape::Rectangle)
}

fn restyle(play: &mut Play, a: &Arguments, values: &[(Property, i32)]) -> Option<()> {
    rectangle(play, a)?;
    assign(play, a, values)
}

/// A colour is a place in the palette or, if negative, one of the game's own.
fn set_color(play: &mut Play, a: &Arguments, which: Property) -> Option<()> {
    let exists = (-(UI_COLORS as i32)..256).contains(&a[1]);
    exists.then(|| restyle(play, a, &[(which, a[1]), (Style, NO_STYLE)]))?
}

fn set_border(play: &mut Play, a: &Arguments) -> Option<()> {
    let values = [(Border, a[1]), (RawBorder, -1), (Style, NO_STYLE)];
    (NO_BORDER..15).contains(&a[1]).then(|| restyle(play, a, &values))?
}

fn solidity(rect: &Slice) -> i32 {
    match rect[Translucency] {
        SOLID => 100,
        HOLLOW => 0,
        _ => rect[Fuzziness],
    }
}

/// At either extreme the percentage is forgotten, and a later change of translucency finds 50.
fn set_solidity(play: &mut Play, a: &Arguments, between: i32) -> Option<()> {
    let (translucency, percent) = match a[1] {
        ..=0 => (HOLLOW, 50),
        100.. => (SOLID, 50),
        percent => (between, percent),
    };
    restyle(play, a, &[(Translucency, translucency), (Fuzziness, percent)])
}

fn blend(play: &mut Play, a: &Arguments, values: &[(Property, i32)]) -> Option<()> {
    data(play, a).filter(|slice| matches!(slice.shape, Shape::Sprite | Shape::Map))?;
    assign(play, a, values)
}
