//! Making slices, finding them, and moving them about the tree.

use super::{Arguments, Command, batched, batched_query, done, query, test};
use crate::engines::ohrrpgce::game::slice::Property::{self, *};
use crate::engines::ohrrpgce::game::slice::{Collection, NO_STYLE, Shape, Slice};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::layout::Area;
use crate::engines::ohrrpgce::machine::slices::{Node, SliceId, fixed};
use crate::engines::ohrrpgce::machine::walkabouts::Walkabout;

/// The lookup codes of the layers that hold heroes and NPCs, and of their parts.
const WALKABOUT_LOOKUPS: std::ops::RangeInclusive<i32> = -100_014..=-100_010;

pub(super) const COMMANDS: &[Command] = &[
    batched_query(364, "createcontainer", |play, a| {
        create(play, Shape::Container, a, &[Width, Height])
    }),
    batched_query(370, "createrect", |play, a| {
        let style = Some(a[2]).filter(|style| (0..15).contains(style)).unwrap_or(NO_STYLE);
        let sized = [(Width, a[0]), (Height, a[1]), (Style, style)];
        let mut rectangle = Slice::new(Shape::Rectangle).with(&sized);
        rectangle.take_style(&play.state.colors);
        add(play, rectangle)
    }),
    batched_query(421, "createtext", |play, a| create(play, Shape::Text, a, &[])),
    batched_query(453, "creategrid", |play, a| {
        create(play, Shape::Grid, a, &[Width, Height, Rows, Columns])
    }),
    batched_query(510, "createellipse", |play, a| {
        create(play, Shape::Ellipse, a, &[Width, Height, Color, Background])
    }),
    batched_query(585, "createselect", |play, a| create(play, Shape::Select, a, &[Width, Height])),
    batched_query(588, "createscroll", |play, a| create(play, Shape::Scroll, a, &[Width, Height])),
    batched_query(606, "createpanel", |play, a| create(play, Shape::Panel, a, &[Width, Height])),
    batched_query(662, "createline", |play, a| {
        create(play, Shape::Line, a, &[Width, Height, Color])
    }),
    batched_query(322, "loadherosprite", |play, a| sprite(play, 0, a)),
    batched_query(333, "loadsmallenemysprite", |play, a| sprite(play, 1, a)),
    batched_query(335, "loadmediumenemysprite", |play, a| sprite(play, 2, a)),
    batched_query(337, "loadlargeenemysprite", |play, a| sprite(play, 3, a)),
    batched_query(329, "loadwalkaboutsprite", |play, a| sprite(play, 4, a)),
    batched_query(331, "loadweaponsprite", |play, a| sprite(play, 5, a)),
    batched_query(339, "loadattacksprite", |play, a| sprite(play, 6, a)),
    batched_query(341, "loadbordersprite", |play, a| sprite(play, 7, a)),
    batched_query(343, "loadportraitsprite", |play, a| sprite(play, 8, a)),
    batched_query(493, "loadbackdropsprite", |play, a| sprite(play, 9, a)),
    batched_query(461, "loadslicecollection", |play, a| {
        let root = play.game.collections.get(&a[0]).cloned().and_then(|mut collection| {
            collection.iter_mut().for_each(|(_, slice)| slice.take_style(&play.state.colors));
            plant(play, collection)
        });
        handle(play, root)
    }),
    batched_query(345, "clonesprite", |play, a| {
        let copy = play.state.slices[slice(play, a[0])?].clone();
        add(play, copy.with(&[(X, 0), (Y, 0), (Lookup, 0)]))
    }),
    batched_query(652, "cloneslice", clone),
    batched(361, "freeslice", free),
    batched(323, "freesprite", free),
    test(439, "sliceisvalid", |play, a| Some(slice(play, a[0]).is_some())),
    query(360, "spritelayer", |play, _| handle(play, Some(fixed::SCRIPT_LAYER))),
    query(362, "firstchild", |play, a| relative(play, a, |node| node.first)),
    query(404, "lastchild", |play, a| relative(play, a, |node| node.last)),
    query(363, "nextsibling", |play, a| relative(play, a, |node| node.next)),
    query(408, "previoussibling", |play, a| relative(play, a, |node| node.previous)),
    query(435, "parentslice", |play, a| relative(play, a, |node| node.parent)),
    query(436, "childcount", |play, a| {
        Some(play.state.slices.children(slice(play, a[0])?).count() as i32)
    }),
    query(448, "slicechild", |play, a| {
        handle(play, play.state.slices.children(slice(play, a[0])?).nth(a[1] as usize))
    }),
    query(587, "slicechildindex", |play, a| {
        Some(play.state.slices.child_index(slice(play, a[0])?) as i32)
    }),
    test(366, "checkparentage", |play, a| {
        let ancestor = slice(play, a[1])?;
        Some(play.state.slices.ancestry(slice(play, a[0])?).skip(1).any(|id| id == ancestor))
    }),
    batched(365, "setparent", |play, a| place(play, slice(play, a[0])?, slice(play, a[1])?, None)),
    batched(402, "slicetofront", |play, a| among_siblings(play, a[0], a[0], |_, _| None)),
    batched(403, "slicetoback", |play, a| {
        among_siblings(play, a[0], a[0], |parent, _| parent.first)
    }),
    batched(446, "moveslicebelow", |play, a| {
        let other = slice(play, a[1])?;
        among_siblings(play, a[0], a[1], |_, _| Some(other))
    }),
    batched(447, "movesliceabove", |play, a| {
        among_siblings(play, a[0], a[1], |_, other| other.next)
    }),
    batched(405, "ysortchildren", |play, a| {
        done(play.state.slices.sort_children(slice(play, a[0])?, |child| child[Y]))
    }),
    batched(407, "sortchildren", |play, a| {
        let (parent, slices) = (slice(play, a[0])?, &mut play.state.slices);
        slices.sort_children(parent, |child| child[SortOrder]);
        let wiped: Vec<SliceId> = slices.children(parent).filter(|_| a.flag(1)).collect();
        done(wiped.into_iter().for_each(|child| slices[child][SortOrder] = 0))
    }),
    query(437, "lookupslice", |play, a| lookup(play, a[0], 0, a[1])),
    query(733, "lookupnextslice", |play, a| lookup(play, a[0], a[1], a[2])),
    query(734, "nextsliceintree", |play, a| {
        let root = root(play, a[1])?;
        handle(
            play,
            if a.flag(0) {
                play.state.slices.next_in_tree(slice(play, a[0])?, root, a.flag(2))
            } else {
                Some(root)
            },
        )
    }),
    query(433, "sliceatpixel", |play, a| hit(play, a, 3, None, |area| area.contains(a.point(1)))),
    query(434, "findcollidingslice", |play, a| {
        let id = slice(play, a[1])?;
        let own = play.state.slice_area(id);
        hit(play, a, 2, Some(id), |area| area.overlaps(own))
    }),
    query(519, "getheroslice", |play, a| {
        walkabout(play, play.state.party.slot_of_rank(a[0]).map(Walkabout::Hero))
    }),
    query(693, "getheroslicebyslot", |play, a| walkabout(play, Some(Walkabout::Hero(a[0])))),
    query(520, "getnpcslice", |play, a| {
        let slot = play.state.npcs[play.state.find_npc(a[0])?].slot;
        walkabout(play, Some(Walkabout::Npc { map: play.state.map.number, slot }))
    }),
    query(656, "npcreferencefromslice", |play, a| match play.state.walkabout_of(a[0]) {
        Some(Walkabout::Npc { slot, .. }) => Some(!(slot as i32)),
        _ => Some(0),
    }),
    query(694, "heroslotfromslice", |play, a| Some(hero_slot(play, a))),
    query(657, "herorankfromslice", |play, a| {
        let slot = hero_slot(play, a);
        Some(
            play.state
                .party
                .members()
                .position(|(other, _)| other == slot)
                .map_or(-1, |rank| rank as i32),
        )
    }),
];

pub(super) fn slice(play: &Play, handle: i32) -> Option<SliceId> {
    play.state.slices.find(handle)
}

/// No slice is handle 0, which is not an error.
fn handle(play: &Play, id: Option<SliceId>) -> Option<i32> {
    Some(id.map_or(0, |id| play.state.slices.handle(id)))
}

fn root(play: &Play, handle: i32) -> Option<SliceId> {
    if handle == 0 { Some(fixed::ROOT) } else { slice(play, handle) }
}

fn relative(play: &Play, a: &Arguments, link: fn(&Node) -> Option<SliceId>) -> Option<i32> {
    handle(play, link(play.state.slices.node(slice(play, a[0])?)))
}

fn add(play: &mut Play, mut slice: Slice) -> Option<i32> {
    slice.fit();
    play.state.schedule.fuel -= 20 + slice.bytes() as i64 / 4;
    let id = play.state.slices.create(slice, Some(fixed::SCRIPT_LAYER))?;
    handle(play, Some(id))
}

fn plant(play: &mut Play, collection: Collection) -> Option<SliceId> {
    let bytes: usize = collection.iter().map(|(_, slice)| slice.bytes()).sum();
    play.state.schedule.fuel -= (20 * collection.len() + bytes / 4) as i64;
    play.state.slices.create_all(collection, fixed::SCRIPT_LAYER)
}

/// The arguments are the values of these properties.
fn create(play: &mut Play, shape: Shape, a: &Arguments, properties: &[Property]) -> Option<i32> {
    let mut slice = Slice::new(shape);
    properties.iter().zip(a.from(0)).for_each(|(&property, &value)| slice[property] = value);
    add(play, slice)
}

fn sprite(play: &mut Play, kind: i32, a: &Arguments) -> Option<i32> {
    add(
        play,
        Slice::new(Shape::Sprite).with(&[
            (SpriteType, kind),
            (SpriteSet, a[0]),
            (Palette, a.or(1, -1).max(-1)),
        ]),
    )
}

/// The copy goes just behind the original, and is an ordinary slice even if that is one of the game's own.
fn clone(play: &mut Play, a: &Arguments) -> Option<i32> {
    let (original, slices) = (slice(play, a[0])?, &play.state.slices);
    let parent = slices.node(original).parent?;
    let mut indexes = foldhash::HashMap::default();
    let mut collection = Collection::new();
    for id in slices.tree(original).take(if a.flag(1) { usize::MAX } else { 1 }) {
        let mut copy = slices[id].clone();
        copy[Lookup] = copy[Lookup].max(0);
        if matches!(copy.shape, Shape::Special | Shape::Map) {
            copy.shape = Shape::Container;
        }
        indexes.insert(id, collection.len());
        collection
            .push((slices.node(id).parent.and_then(|parent| indexes.get(&parent).copied()), copy));
    }
    let copy = plant(play, collection)?;
    play.state.slices[copy][Template] = 0;
    play.state.slices.place(copy, parent, Some(original));
    handle(play, Some(copy))
}

fn free(play: &mut Play, a: &Arguments) -> Option<()> {
    if a.flag(0) {
        play.state
            .slices
            .free(slice(play, a[0]).filter(|&id| !play.state.slices.node(id).protected)?);
    }
    Some(())
}

fn place(play: &mut Play, id: SliceId, parent: SliceId, before: Option<SliceId>) -> Option<()> {
    let node = play.state.slices.node(id);
    (!node.protected || node.parent == Some(parent))
        .then(|| play.state.slices.place(id, parent, before))?
}

/// Makes a slice a sibling of another. `before` is given their parent and that other.
fn among_siblings(
    play: &mut Play,
    moved: i32,
    other: i32,
    before: impl FnOnce(&Node, &Node) -> Option<SliceId>,
) -> Option<()> {
    let other = play.state.slices.node(slice(play, other)?);
    let parent = other.parent?;
    let before = before(play.state.slices.node(parent), other);
    place(play, slice(play, moved)?, parent, before)
}

fn lookup(play: &mut Play, code: i32, after: i32, within: i32) -> Option<i32> {
    if WALKABOUT_LOOKUPS.contains(&code) {
        play.state.show_walkabouts();
    }
    let (root, slices) = (root(play, within)?, &play.state.slices);
    let first =
        if after == 0 { Some(root) } else { slices.next_in_tree(slice(play, after)?, root, true) };
    let mut later = std::iter::successors(first, |&id| slices.next_in_tree(id, root, true));
    let found = later.find(|&id| code != 0 && slices[id][Lookup] == code);
    handle(play, found)
}

/// From `first`, the arguments say which hit is wanted (-1 for the count), whether to descend, and whether to skip the invisible.
fn hit(
    play: &mut Play,
    a: &Arguments,
    first: usize,
    skipped: Option<SliceId>,
    hits: impl Fn(Area) -> bool,
) -> Option<i32> {
    let parent = slice(play, a[0])?;
    let found = play.state.slices_hit(parent, skipped, a.flag(first + 1), a.flag(first + 2), hits);
    play.state.schedule.fuel -= 10 * play.state.slices.tree(parent).count() as i64;
    if a[first] < 0 {
        Some(found.len() as i32)
    } else {
        handle(play, found.get(a[first] as usize).copied())
    }
}

fn walkabout(play: &mut Play, who: Option<Walkabout>) -> Option<i32> {
    let id = who.and_then(|who| play.state.walkabout_slice(who));
    handle(play, id)
}

fn hero_slot(play: &Play, a: &Arguments) -> i32 {
    match play.state.walkabout_of(a[0]) {
        Some(Walkabout::Hero(slot)) => slot,
        _ => -1,
    }
}
