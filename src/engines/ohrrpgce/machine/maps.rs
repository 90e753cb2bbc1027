//! The current map, the doors between maps, and what is remembered of a map that has been left.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::npcs::Npc;
use super::schedule::Cause;
use super::tick::FadeIn;
use super::{Play, State};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{Suspend, map_word};
use crate::engines::ohrrpgce::game::map::{DoorLink, Grid, Map, MapSettings, NpcDefinition, Zones};
use crate::engines::ohrrpgce::game::point::{Point, TILE};

/// The parts of a map, as the bits by which scripts name them.
pub mod part {
    pub const SETTINGS: i32 = 1;
    pub const NPCS: i32 = 2;
    pub const DEFINITIONS: i32 = 4;
    pub const TILES: i32 = 8;
    pub const WALLS: i32 = 16;
    pub const ZONES: i32 = 32;
    pub const ALL_NPC: i32 = NPCS | DEFINITIONS;
    pub const ALL_TILE: i32 = TILES | WALLS | ZONES;
}

/// The values of a map's two settings for what happens to changes when it is left.
const REMEMBER: i32 = 1;
const IGNORE_STORED: i32 = 2;
const SONG: usize = 1;

/// The current map, with the changes that scripts have made to it.
#[derive(Clone)]
pub struct Place {
    pub number: usize,
    pub settings: Arc<MapSettings>,
    pub definitions: Arc<Vec<NpcDefinition>>,
    pub tiles: Grid,
    pub walls: Grid,
    pub zones: Arc<Zones>,
}

impl Place {
    pub fn new(game: &Game, number: usize) -> Self {
        let Map { settings, definitions, tiles, walls, zones, .. } = &game.maps[number];
        Self {
            number,
            settings: settings.clone(),
            definitions: definitions.clone(),
            tiles: tiles.clone(),
            walls: walls.clone(),
            zones: zones.clone(),
        }
    }

    pub fn size(&self) -> Point {
        self.walls.size
    }

    pub fn wraps(&self) -> bool {
        self.settings[map_word::EDGE] == 1
    }

    /// Brings a position round the edges of a map that wraps. `unit` is 1 for tiles, and `TILE` for pixels.
    pub fn wrap(&self, position: Point, unit: i32) -> Point {
        if self.wraps() { position.zip(self.size() * unit, i32::rem_euclid) } else { position }
    }

    /// The nearest position that is on the map.
    pub fn confine(&self, position: Point, unit: i32) -> Point {
        match self.wraps() {
            true => self.wrap(position, unit),
            false => position.zip(self.size(), |value, size| value.clamp(0, (size - 1) * unit)),
        }
    }

    pub fn in_zone(&self, zone: i32, tile: Point) -> bool {
        self.zones
            .get(&zone)
            .is_some_and(|zone| self.walls.index(tile).is_some_and(|index| zone.tiles.get(index)))
    }
}

/// Where a map's state is kept: under its own number, or in a slot that a script chose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    Map(usize),
    Custom(i32),
}

type Stored = Arc<(Place, Vec<Npc>)>;

/// For each shelf and part, the state that the part is to be taken from.
#[derive(Clone, Default)]
pub struct StoredMaps(Arc<BTreeMap<(Shelf, i32), Stored>>);

fn each_part(parts: i32) -> impl Iterator<Item = i32> {
    (0..6).map(|bit| 1 << bit).filter(move |part| parts & part != 0)
}

impl State {
    pub fn store_map(&mut self, shelf: Shelf, parts: i32) {
        if parts != 0 {
            let stored = Arc::new((self.map.clone(), self.npcs.clone()));
            Arc::make_mut(&mut self.stored_maps.0)
                .extend(each_part(parts).map(|part| ((shelf, part), stored.clone())));
        }
    }

    pub fn forget_map(&mut self, shelf: Shelf, parts: i32) {
        Arc::make_mut(&mut self.stored_maps.0)
            .retain(|&(kept, part), _| kept != shelf || part & parts == 0);
    }

    /// Takes parts from a shelf. What is not there is reset if the shelf is the map's own, and otherwise left alone.
    pub fn restore_map(&mut self, game: &Game, shelf: Shelf, parts: i32) {
        for part in each_part(parts) {
            match self.stored_maps.0.get(&(shelf, part)).cloned() {
                Some(stored) => self.take_part(part, &stored.0, || stored.1.clone()),
                None if matches!(shelf, Shelf::Map(_)) => self.reset_map(game, part),
                None => {}
            }
        }
    }

    pub fn reset_map(&mut self, game: &Game, parts: i32) {
        let original = Place::new(game, self.map.number);
        for part in each_part(parts) {
            self.take_part(part, &original, || {
                game.maps[original.number].placements.iter().map(Npc::placed).collect()
            });
        }
    }

    fn take_part(&mut self, part: i32, from: &Place, npcs: impl FnOnce() -> Vec<Npc>) {
        match part {
            part::SETTINGS => {
                self.map.settings = from.settings.clone();
                self.load_tilesets(true);
                self.order_walkabouts();
            }
            part::NPCS => self.npcs = npcs(),
            part::DEFINITIONS => self.map.definitions = from.definitions.clone(),
            // A custom slot may hold another map, whose tiles would not fit.
            _ if from.size() != self.map.size() => {}
            part::TILES => self.map.tiles = from.tiles.clone(),
            part::WALLS => self.map.walls = from.walls.clone(),
            _ => self.map.zones = from.zones.clone(),
        }
        if part & part::ALL_NPC != 0 {
            self.update_presence();
        }
    }

    /// The parts for which the map has this setting.
    fn parts_set_to(&self, setting: i32) -> i32 {
        let parts = |word: usize, parts| if self.map.settings[word] == setting { parts } else { 0 };
        parts(map_word::NPC_MEMORY, part::ALL_NPC) | parts(map_word::TILE_MEMORY, part::ALL_TILE)
    }

    /// Leaves the map and loads these parts of one, which may be the same.
    pub fn change_map(&mut self, game: &Game, number: usize, parts: i32) {
        self.store_map(Shelf::Map(self.map.number), self.parts_set_to(REMEMBER));
        self.load_map(game, number, parts);
    }

    fn load_map(&mut self, game: &Game, number: usize, parts: i32) {
        let definitions = self.map.definitions.clone();
        self.map = Place { definitions, ..Place::new(game, number) };
        self.restore_map(game, Shelf::Map(number), part::SETTINGS);
        let ignored = self.parts_set_to(IGNORE_STORED);
        self.reset_map(game, parts & ignored);
        self.restore_map(game, Shelf::Map(number), parts & !ignored);
        if self.map.settings[SONG] >= 0 && !self.general.suspended(Suspend::MapMusic) {
            self.song = self.map.settings[SONG] - 1;
        }
        self.speaker = None;
    }

    /// The first link of a door whose tags allow it.
    pub fn door_link<'a>(&self, map: &'a Map, door: i32) -> Option<&'a DoorLink> {
        map.doors.at(door).filter(|door| door.exists)?;
        map.links.iter().find(|link| link.door == door && self.tags_allow(link.tags))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Start,
    Load,
    Door,
    Teleport,
}

impl Play<'_> {
    /// Every arrival reloads the map and triggers its autorun script, even from the same map.
    pub fn enter_map(&mut self, number: usize, position: Point, arrival: Arrival) {
        let (state, parts) = (&mut *self.state, part::ALL_NPC | part::ALL_TILE);
        let same_map = number == state.map.number;
        match arrival {
            Arrival::Start | Arrival::Load => state.load_map(self.game, number, parts),
            Arrival::Door | Arrival::Teleport => state.change_map(self.game, number, parts),
        }
        let position = state.map.confine(position, TILE);
        state.hero_mut(0).position = position;
        let event =
            self.trace.set("map", number).with("x", position.tile().x).with("y", position.tile().y);
        if state.schedule.fibres.is_empty() {
            event.because_of_input();
        }
        if arrival == Arrival::Teleport || arrival == Arrival::Door && !same_map {
            self.force_dismount();
        }
        let state = &mut *self.state;
        if arrival != Arrival::Load {
            state.heroes.gather();
            state.draw_battle_countdown();
        }
        if !same_map {
            state.heroes.walkers.iter_mut().for_each(|walker| walker.path = None);
        }
        state.release_camera();
        self.trigger_field(
            TriggerKind::MapAutorun,
            &[self.state.map.settings[map_word::AUTORUN_ARGUMENT]],
            Cause::Set("map"),
        );
    }

    pub fn use_door(&mut self, door: i32, fades: bool) -> Option<()> {
        let link = self.state.door_link(&self.game.maps[self.state.map.number], door)?;
        let exit = self.game.maps.at(link.to_map)?.doors.at(link.to_door)?;
        if fades {
            self.state.fade_in = Some(FadeIn { delay: 1, optional: false });
        }
        self.enter_map(link.to_map as usize, exit.tile * TILE, Arrival::Door);
        Some(())
    }
}
