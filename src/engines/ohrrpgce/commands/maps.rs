//! Maps: their tiles, walls, zones, doors and stored states.

use std::sync::Arc;

use super::{Arguments, Command, action, done, query, test, world};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::map_word;
use crate::engines::ohrrpgce::game::map::{Door, DoorLink, Map, Zone};
use crate::engines::ohrrpgce::game::point::{Point, TILE};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::maps::Shelf;
use crate::engines::ohrrpgce::machine::menus::HANDLE_SHIFT;
use crate::engines::ohrrpgce::machine::schedule::Wait;

pub(super) const ZONE_HANDLES: i32 = -2;
const LAST_ZONE: i32 = 10_000;
const ZONES_PER_TILE: usize = 15;
/// The slot number that stands for the current map's own shelf.
const OWN_SHELF: i32 = 255;

pub(super) const COMMANDS: &[Command] = &[
    query(80, "currentmap", |play, _| Some(play.state.map.number as i32)),
    query(707, "maxmapid", |play, _| Some(play.game.maps.len() as i32 - 1)),
    query(180, "mapwidth", |play, a| Some(map(play, a.or(0, -1))?.tiles.size.x)),
    query(181, "mapheight", |play, a| Some(map(play, a.or(0, -1))?.tiles.size.y)),
    action(61, "teleporttomap", |play, a| {
        play.game.maps.at(a[0])?;
        play.state.requests.teleport = Some((a[0] as usize, a.point(1)));
        play.state.hero_mut(0).position = play.state.map.confine(a.point(1) * TILE, TILE);
        done(play.wait(Wait::Ticks(1)))
    }),
    action(15, "usedoor", |play, a| {
        play.state.requests.door = Some((a[0], a.or(1, 1) != 0));
        done(play.wait(Wait::Ticks(1)))
    }),
    query(521, "getdoorx", |play, a| Some(door(play, a).map_or(-1, |door| door.tile.x))),
    query(522, "getdoory", |play, a| Some(door(play, a).map_or(-1, |door| door.tile.y))),
    query(523, "getdoordestinationid", |play, a| {
        Some(link(play, a).map_or(-1, |link| link.to_door))
    }),
    query(524, "getdoordestinationmap", |play, a| {
        Some(link(play, a).map_or(-1, |link| link.to_map))
    }),
    test(525, "doorexists", |play, a| Some(door(play, a).is_some())),
    query(550, "dooratspot", |play, a| Some(map(play, -1)?.door_at(a.point(0)).unwrap_or(-1))),
    query(97, "readmapblock", |play, a| {
        Some(play.state.map.tiles.get(nearest(play, a), a[2])?.into())
    }),
    world(98, "writemapblock", |play, a| {
        let tile = nearest(play, a);
        play.state.map.tiles.set(tile, a[3], a[2].try_into().ok()?)
    }),
    query(99, "readpassblock", |play, a| {
        Some(play.state.map.walls.get(nearest(play, a), 0)?.into())
    }),
    world(100, "writepassblock", |play, a| {
        let tile = nearest(play, a);
        play.state.map.walls.set(tile, 0, a[2].clamp(0, 255) as u8)
    }),
    query(711, "readfoemap", |play, a| Some(map(play, -1)?.foes.get(nearest(play, a), 0)?.into())),
    query(723, "lastlayerid", |play, _| Some(play.state.map.tiles.layers() - 1)),
    query(724, "layeridunderwalkabouts", |play, _| {
        Some(
            play.state.map.settings[map_word::LAYERS_UNDER_WALKABOUTS]
                .clamp(1, play.state.map.tiles.layers())
                - 1,
        )
    }),
    query(178, "readgmap", |play, a| Some(play.state.map.settings[setting(a)?])),
    world(179, "writegmap", |play, a| {
        Arc::make_mut(&mut play.state.map.settings)[setting(a)?] = a[1];
        play.state.order_walkabouts();
        done(play.state.refresh_menus())
    }),
    world(245, "savemapstate", |play, a| done(play.state.store_map(shelf(play, a[1])?, a[0]))),
    world(246, "loadmapstate", |play, a| {
        done(play.state.restore_map(play.game, shelf(play, a[1])?, a[0]))
    }),
    world(247, "resetmapstate", |play, a| done(play.state.reset_map(play.game, a[0]))),
    world(248, "deletemapstate", |play, a| {
        done(play.state.forget_map(shelf(play, a.or(1, OWN_SHELF))?, a[0]))
    }),
    query(742, "getzone", |_, a| Some(ZONE_HANDLES << HANDLE_SHIFT | zone_number(a[0])?)),
    test(480, "readzone", |play, a| Some(play.state.map.in_zone(zone_number(a[0])?, a.point(1)))),
    test(481, "writezone", |play, a| {
        let tile = play.state.map.walls.index(a.point(1))?;
        let fits = !a.flag(3) || zones_at(play, a.point(1)).count() < ZONES_PER_TILE;
        let tiles = &mut zone_mut(play, a[0])?.tiles;
        if fits {
            tiles.set(tile, a.flag(3));
        }
        Some(tiles.get(tile) == a.flag(3))
    })
    .batched(),
    query(482, "zoneatspot", |play, a| {
        let mut zones = zones_at(play, a.point(0));
        Some(if a[2] == -1 { zones.count() as i32 } else { zones.nth(a[2] as usize).unwrap_or(0) })
    }),
    query(483, "zonenumberoftiles", |play, a| {
        Some(
            play.state
                .map
                .zones
                .get(&zone_number(a[0])?)
                .map_or(0, |zone| zone.tiles.ones().count() as i32),
        )
    }),
    action(487, "getzonename", |play, a| {
        let name = zone_mut(play, a[1])?.name.clone();
        play.state.strings.set(a[0], name)
    }),
];

/// -1 is the current map.
fn map<'a>(play: &Play<'a>, number: i32) -> Option<&'a Map> {
    play.game.maps.at(if number == -1 { play.state.map.number as i32 } else { number })
}

fn door(play: &Play, a: &Arguments) -> Option<Door> {
    map(play, a.or(1, -1))?.doors.at(a[0]).copied().filter(|door| door.exists)
}

fn link<'a>(play: &Play<'a>, a: &Arguments) -> Option<&'a DoorLink> {
    play.state.door_link(map(play, a.or(1, -1))?, a[0])
}

fn nearest(play: &Play, a: &Arguments) -> Point {
    a.point(0).zip(play.state.map.size(), |value, size| value.clamp(0, size - 1))
}

/// The map's settings that scripts may use.
fn setting(a: &Arguments) -> Option<usize> {
    matches!(a[0], 0..=19 | 32 | 33 | 378).then_some(a[0] as usize)
}

fn shelf(play: &Play, slot: i32) -> Option<Shelf> {
    match slot {
        0..=31 => Some(Shelf::Custom(slot)),
        OWN_SHELF => Some(Shelf::Map(play.state.map.number)),
        _ => None,
    }
}

/// A zone is named by its number or by a handle.
fn zone_number(zone: i32) -> Option<i32> {
    let number =
        if zone >> HANDLE_SHIFT == ZONE_HANDLES { zone & ((1 << HANDLE_SHIFT) - 1) } else { zone };
    (1..=LAST_ZONE).contains(&number).then_some(number)
}

pub(super) fn zone_mut<'a>(play: &'a mut Play, zone: i32) -> Option<&'a mut Zone> {
    Some(Arc::make_mut(&mut play.state.map.zones).entry(zone_number(zone)?).or_default())
}

fn zones_at(play: &Play, tile: Point) -> impl Iterator<Item = i32> {
    let index = play.state.map.walls.index(tile);
    play.state
        .map
        .zones
        .iter()
        .filter(move |(_, zone)| index.is_some_and(|index| zone.tiles.get(index)))
        .map(|(&number, _)| number)
}
