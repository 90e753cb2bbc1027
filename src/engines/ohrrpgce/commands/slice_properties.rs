//! Reading and changing one slice: its properties, its place on the screen, and its movement.

use super::slice_tree::slice;
use super::strings::expand;
use super::{Arguments, Command, action, batched, batched_query, done, query, test};
use crate::engines::ohrrpgce::game::extra::BYTES_MAX;
use crate::engines::ohrrpgce::game::point::Point;
use crate::engines::ohrrpgce::game::slice::Property::{self, *};
use crate::engines::ohrrpgce::game::slice::{Shape, Slice};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::layout::{Area, Axis};
use crate::engines::ohrrpgce::machine::schedule::Wait;

pub(super) const COMMANDS: &[Command] = &[
    query(348, "slicex", |play, a| get(play, a, X)),
    batched(350, "setslicex", |play, a| set(play, a, &[X])),
    query(349, "slicey", |play, a| get(play, a, Y)),
    batched(351, "setslicey", |play, a| set(play, a, &[Y])),
    batched(372, "setslicewidth", |play, a| set(play, a, &[Width])),
    batched(373, "setsliceheight", |play, a| set(play, a, &[Height])),
    query(580, "gethorizalign", |play, a| get(play, a, AlignX)),
    batched(354, "sethorizalign", |play, a| set(play, a, &[AlignX])),
    query(579, "getvertalign", |play, a| get(play, a, AlignY)),
    batched(355, "setvertalign", |play, a| set(play, a, &[AlignY])),
    query(582, "gethorizanchor", |play, a| get(play, a, AnchorX)),
    batched(356, "sethorizanchor", |play, a| set(play, a, &[AnchorX])),
    query(581, "getvertanchor", |play, a| get(play, a, AnchorY)),
    batched(357, "setvertanchor", |play, a| set(play, a, &[AnchorY])),
    query(393, "gettoppadding", |play, a| get(play, a, PadTop)),
    batched(392, "settoppadding", |play, a| set(play, a, &[PadTop])),
    query(395, "getleftpadding", |play, a| get(play, a, PadLeft)),
    batched(394, "setleftpadding", |play, a| set(play, a, &[PadLeft])),
    query(397, "getbottompadding", |play, a| get(play, a, PadBottom)),
    batched(396, "setbottompadding", |play, a| set(play, a, &[PadBottom])),
    query(399, "getrightpadding", |play, a| get(play, a, PadRight)),
    batched(398, "setrightpadding", |play, a| set(play, a, &[PadRight])),
    query(401, "isfillingparent", |play, a| get(play, a, Fill)),
    batched(400, "fillparent", |play, a| set_flag(play, a, Fill)),
    query(418, "getslicevisible", |play, a| get(play, a, Visible)),
    batched(417, "setslicevisible", |play, a| set_flag(play, a, Visible)),
    batched(325, "setspritevisible", |play, a| set_flag(play, a, Visible)),
    query(452, "getsliceclipping", |play, a| get(play, a, Clip)),
    batched(451, "setsliceclipping", |play, a| set_flag(play, a, Clip)),
    query(409, "getsortorder", |play, a| get(play, a, SortOrder)),
    batched(406, "setsortorder", |play, a| set(play, a, &[SortOrder])),
    query(721, "getchildautosort", |play, a| get(play, a, AutoSort)),
    batched(722, "setchildautosort", |play, a| set(play, a, &[AutoSort])),
    query(464, "getslicelookup", |play, a| get(play, a, Lookup)),
    query(413, "getspritesetnumber", |play, a| get(play, a, SpriteSet)),
    batched(558, "setspritesetnumber", |play, a| set(play, a, &[SpriteSet])),
    query(414, "getspritepalette", |play, a| get(play, a, Palette)),
    batched(326, "setspritepalette", |play, a| set(play, a, &[Palette])),
    query(346, "getspriteframe", |play, a| get(play, a, Frame)),
    batched(328, "setspriteframe", |play, a| set(play, a, &[Frame])),
    query(390, "spriteishorizflipped", |play, a| get(play, a, FlipX)),
    batched(388, "horizflipsprite", |play, a| set_flag(play, a, FlipX)),
    query(391, "spriteisvertflipped", |play, a| get(play, a, FlipY)),
    batched(389, "vertflipsprite", |play, a| set_flag(play, a, FlipY)),
    query(495, "getspritetrans", |play, a| get(play, a, Transparent)),
    batched(496, "setspritetrans", |play, a| set_flag(play, a, Transparent)),
    query(423, "gettextcolor", |play, a| get(play, a, Color)),
    batched(424, "settextcolor", |play, a| set(play, a, &[Color])),
    query(428, "gettextbg", |play, a| get(play, a, Background)),
    batched(429, "settextbg", |play, a| set(play, a, &[Background])),
    query(425, "getwrap", |play, a| get(play, a, Wrap)),
    batched(426, "setwrap", |play, a| set_flag(play, a, Wrap)),
    query(430, "getoutline", |play, a| get(play, a, Outline)),
    batched(431, "setoutline", |play, a| set_flag(play, a, Outline)),
    query(514, "getellipsebordercol", |play, a| get(play, a, Color)),
    batched(512, "setellipsebordercol", |play, a| set(play, a, &[Color])),
    query(515, "getellipsefillcol", |play, a| get(play, a, Background)),
    batched(513, "setellipsefillcol", |play, a| set(play, a, &[Background])),
    query(663, "getlinecolor", |play, a| get(play, a, Color)),
    batched(664, "setlinecolor", |play, a| set(play, a, &[Color])),
    query(456, "getgridcolumns", |play, a| get(play, a, Columns)),
    batched(455, "setgridcolumns", |play, a| set(play, a, &[Columns])),
    query(458, "getgridrows", |play, a| get(play, a, Rows)),
    batched(457, "setgridrows", |play, a| set(play, a, &[Rows])),
    query(584, "getselectsliceindex", |play, a| get(play, a, Selected)),
    batched(583, "setselectsliceindex", |play, a| set(play, a, &[Selected])),
    query(608, "getpanelisvertical", |play, a| get(play, a, Vertical)),
    batched(609, "setpanelisvertical", |play, a| set_flag(play, a, Vertical)),
    query(610, "getpanelprimaryindex", |play, a| get(play, a, Primary)),
    batched(611, "setpanelprimaryindex", |play, a| set(play, a, &[Primary])),
    query(612, "getpanelpercentasint", |play, a| get(play, a, Percent)),
    batched(613, "setpanelpercent", |play, a| set(play, a, &[Percent])),
    query(614, "getpanelpixels", |play, a| get(play, a, Pixels)),
    batched(615, "setpanelpixels", |play, a| set(play, a, &[Pixels])),
    query(616, "getpanelpadding", |play, a| get(play, a, Gap)),
    batched(617, "setpanelpadding", |play, a| set(play, a, &[Gap])),
    query(502, "getslicevelocityx", |play, a| get(play, a, VelocityX)),
    query(503, "getslicevelocityy", |play, a| get(play, a, VelocityY)),
    test(359, "sliceissprite", |play, a| Some(data(play, a)?.shape == Shape::Sprite)),
    test(369, "sliceiscontainer", |play, a| Some(data(play, a)?.shape == Shape::Container)),
    test(371, "sliceisrect", |play, a| Some(data(play, a)?.shape == Shape::Rectangle)),
    test(427, "sliceistext", |play, a| Some(data(play, a)?.shape == Shape::Text)),
    test(454, "sliceisgrid", |play, a| Some(data(play, a)?.shape == Shape::Grid)),
    test(511, "sliceisellipse", |play, a| Some(data(play, a)?.shape == Shape::Ellipse)),
    test(586, "sliceisselect", |play, a| Some(data(play, a)?.shape == Shape::Select)),
    test(589, "sliceisscroll", |play, a| Some(data(play, a)?.shape == Shape::Scroll)),
    test(607, "sliceispanel", |play, a| Some(data(play, a)?.shape == Shape::Panel)),
    test(655, "sliceismaplayer", |play, a| Some(data(play, a)?.shape == Shape::Map)),
    test(661, "sliceisline", |play, a| Some(data(play, a)?.shape == Shape::Line)),
    batched(327, "replaceherosprite", |play, a| replace_sprite(play, a, 0)),
    batched(334, "replacesmallenemysprite", |play, a| replace_sprite(play, a, 1)),
    batched(336, "replacemediumenemysprite", |play, a| replace_sprite(play, a, 2)),
    batched(338, "replacelargeenemysprite", |play, a| replace_sprite(play, a, 3)),
    batched(330, "replacewalkaboutsprite", |play, a| replace_sprite(play, a, 4)),
    batched(332, "replaceweaponsprite", |play, a| replace_sprite(play, a, 5)),
    batched(340, "replaceattacksprite", |play, a| replace_sprite(play, a, 6)),
    batched(342, "replacebordersprite", |play, a| replace_sprite(play, a, 7)),
    batched(344, "replaceportraitsprite", |play, a| replace_sprite(play, a, 8)),
    batched(494, "replacebackdropsprite", |play, a| replace_sprite(play, a, 9)),
    batched(324, "putslice", |play, a| set(play, a, &[X, Y])),
    batched(444, "putsprite", |play, a| set(play, a, &[X, Y])),
    query(352, "slicewidth", |play, a| Some(size(play, a)?.x)),
    query(353, "sliceheight", |play, a| Some(size(play, a)?.y)),
    query(658, "slicetype", |play, a| Some(data(play, a)?.shape as i32)),
    query(412, "getspritetype", |play, a| {
        data(play, a).map(|slice| if slice.shape == Shape::Sprite { slice[SpriteType] } else { -1 })
    }),
    batched(465, "setslicelookup", |play, a| {
        (a[1] >= 0 && get(play, a, Lookup)? >= 0).then(|| set(play, a, &[Lookup]))?
    }),
    action(422, "setslicetext", |play, a| {
        let text = play.state.strings.text(a[1])?.to_vec();
        edit(play, a, |slice| slice.text.clone_from(&text))?;
        done(play.state.schedule.batches.add("setslicetext", &[a[0]], &text))
    }),
    action(530, "getslicetext", |play, a| {
        play.state.strings.set(a[0], play.state.slices[slice(play, a[1])?].text.clone())
    }),
    batched_query(704, "expandstringsinslices", |play, a| {
        let mut bytes = 0;
        for id in play.state.slices.tree(slice(play, a[0])?).collect::<Vec<_>>() {
            play.state.slices[id].text = expand(play, &play.state.slices[id].text, a[1]);
            play.state.slices[id].fit();
            bytes += play.state.slices[id].text.len();
            // The run ends when this command does.
            if bytes > BYTES_MAX {
                break;
            }
        }
        play.state.strings.charge(bytes);
        Some(a[0])
    }),
    query(367, "slicescreenx", |play, a| Some(anchor(play, a)?.x)),
    query(368, "slicescreeny", |play, a| Some(anchor(play, a)?.y)),
    query(419, "sliceedgex", |play, a| Some(data(play, a)?.edge(Axis::X, a[1]))),
    query(420, "sliceedgey", |play, a| Some(data(play, a)?.edge(Axis::Y, a[1]))),
    batched(462, "setsliceedgex", |play, a| edit(play, a, |slice| set_edge(slice, X, Axis::X, a))),
    batched(463, "setsliceedgey", |play, a| edit(play, a, |slice| set_edge(slice, Y, Axis::Y, a))),
    test(384, "slicecollidepoint", |play, a| Some(area(play, a[0])?.contains(a.point(1)))),
    test(385, "slicecollide", |play, a| Some(area(play, a[0])?.overlaps(area(play, a[1])?))),
    test(386, "slicecontains", |play, a| {
        let (outer, inner) = (area(play, a[0])?, area(play, a[1])?);
        Some(
            outer.contains(inner.corner)
                && outer.contains(inner.corner + inner.size - Point::new(1, 1)),
        )
    }),
    batched(387, "clampslice", |play, a| {
        let (inner, outer) = (area(play, a[0])?, area(play, a[1])?);
        let (to_start, to_end) =
            (outer.corner - inner.corner, outer.corner + outer.size - inner.corner - inner.size);
        let moved = data(play, a)?.pair(X, Y)
            + to_start.zip(to_end, |start, end| if start > 0 { start } else { end.min(0) });
        assign(play, a, &[(X, moved.x), (Y, moved.y)])
    }),
    batched(500, "setslicevelocityx", |play, a| {
        assign(play, a, &[(VelocityX, a[1]), (VelocityTicksX, a[2]), (TargetTicks, 0)])
    }),
    batched(501, "setslicevelocityy", |play, a| {
        assign(play, a, &[(VelocityY, a[1]), (VelocityTicksY, a[2]), (TargetTicks, 0)])
    }),
    batched(504, "setslicevelocity", |play, a| set_velocity(play, a, a.point(1), a[3])),
    batched(505, "stopslice", |play, a| set_velocity(play, a, Point::ZERO, 0)),
    batched(506, "movesliceto", |play, a| move_to(play, a, a.point(1))),
    batched(507, "movesliceby", |play, a| move_to(play, a, data(play, a)?.pair(X, Y) + a.point(1))),
    test(509, "sliceismoving", |play, a| Some(data(play, a)?.is_moving())),
    action(508, "waitforslice", |play, a| slice(play, a[0]).map(|_| play.wait(Wait::Slice(a[0])))),
    batched(572, "dissolvesprite", |play, a| {
        // With no length given, a dissolve takes longer for a larger sprite.
        let size = size(play, a)?;
        let ticks = if a[2] < 0 { size.x.wrapping_add(size.y) / 10 } else { a[2] };
        assign(play, a, &[(DissolveTicks, if a.flag(5) { ticks.saturating_sub(a[3]) } else { 0 })])
    }),
    batched(573, "canceldissolve", |play, a| assign(play, a, &[(DissolveTicks, 0)])),
    test(574, "spriteisdissolving", |play, a| Some(get(play, a, DissolveTicks)? > 0)),
    action(575, "waitfordissolve", |play, a| {
        slice(play, a[0]).map(|_| play.wait(Wait::Dissolve(a[0])))
    }),
];

pub(super) fn data<'a>(play: &'a Play, a: &Arguments) -> Option<&'a Slice> {
    Some(&play.state.slices[slice(play, a[0])?])
}

fn get(play: &Play, a: &Arguments, property: Property) -> Option<i32> {
    Some(data(play, a)?[property])
}

pub(super) fn edit(play: &mut Play, a: &Arguments, change: impl FnOnce(&mut Slice)) -> Option<()> {
    let id = slice(play, a[0])?;
    let slice = &mut play.state.slices[id];
    change(slice);
    slice.fit();
    play.state.schedule.fuel -= slice.text.len() as i64 / 4;
    done(play.state.slices.wake(id))
}

pub(super) fn assign(play: &mut Play, a: &Arguments, values: &[(Property, i32)]) -> Option<()> {
    edit(play, a, |slice| values.iter().for_each(|&(property, value)| slice[property] = value))
}

/// The arguments after the handle are the values of these properties.
fn set(play: &mut Play, a: &Arguments, properties: &[Property]) -> Option<()> {
    edit(play, a, |slice| {
        properties.iter().zip(a.from(1)).for_each(|(&property, &value)| slice[property] = value)
    })
}

fn set_flag(play: &mut Play, a: &Arguments, property: Property) -> Option<()> {
    assign(play, a, &[(property, a.flag(1).into())])
}

/// A palette of -2 keeps the one that the sprite has.
fn replace_sprite(play: &mut Play, a: &Arguments, kind: i32) -> Option<()> {
    let palette = Some(a.or(2, -2)).filter(|&palette| palette >= -1).or(get(play, a, Palette))?;
    assign(play, a, &[(SpriteType, kind), (SpriteSet, a[1]), (Palette, palette)])
}

pub(super) fn area(play: &Play, handle: i32) -> Option<Area> {
    Some(play.state.slice_area(slice(play, handle)?))
}

fn size(play: &Play, a: &Arguments) -> Option<Point> {
    let slice = data(play, a)?;
    if slice[Fill] == 0 { Some(slice.size()) } else { Some(area(play, a[0])?.size) }
}

fn anchor(play: &Play, a: &Arguments) -> Option<Point> {
    let area = area(play, a[0])?;
    Some(area.corner + data(play, a)?.anchor_offset(area.size))
}

fn set_edge(slice: &mut Slice, position: Property, axis: Axis, a: &Arguments) {
    slice[position] = slice[position].wrapping_add(a[2].wrapping_sub(slice.edge(axis, a[1])));
}

fn set_velocity(play: &mut Play, a: &Arguments, velocity: Point, ticks: i32) -> Option<()> {
    assign(
        play,
        a,
        &[
            (VelocityX, velocity.x),
            (VelocityY, velocity.y),
            (VelocityTicksX, ticks),
            (VelocityTicksY, ticks),
            (TargetTicks, 0),
        ],
    )
}

fn move_to(play: &mut Play, a: &Arguments, target: Point) -> Option<()> {
    let id = slice(play, a[0]).filter(|_| a[3] >= 1)?;
    play.state.slices.node_mut(id).residue = [0.0; 2];
    set_velocity(play, a, Point::ZERO, 0)?;
    assign(play, a, &[(TargetX, target.x), (TargetY, target.y), (TargetTicks, a[3])])
}
