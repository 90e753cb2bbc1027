//! Tilesets, and their animations.

use std::sync::Arc;

use super::{Arguments, Command, done, query, world};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::general::word;
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::tilesets::{LAYERS, Layer, tileset_word};
use crate::engines::ohrrpgce::script::uses::Use;

/// Tiles from each of these numbers on belong to one of a tileset's two animations.
const ANIMATED_FROM: [i32; 2] = [160, 208];

const ANIMATION_OFFSET: u16 = 254;
const ANIMATION_START: u16 = 255;
const LAYER_TILESET: u16 = 306;

pub(super) const COMMANDS: &[Command] = &[
    query(LAYER_TILESET, "layertileset", |play, a| Some(layer(play, a[0])?.tileset)),
    query(ANIMATION_OFFSET, "gettileanimationoffset", |play, a| {
        Some(layer(play, a[1])?.cycles.at(a[0])?.offset)
    }),
    world(253, "settileanimationoffset", |play, a| {
        let cycle = layer(play, a[2]).and_then(|layer| layer.cycles.at_mut(a[0]));
        done(cycle.map(|cycle| cycle.offset = a[1] % ANIMATED_FROM[0]))
    }),
    query(ANIMATION_START, "animationstarttile", |play, a| {
        let animations = play.game.tile_animations.at(layer(play, a[1])?.tileset);
        let still = |tile: i32, which: usize| match tile - ANIMATED_FROM[which] {
            ..0 => tile,
            beyond => beyond + animations.map_or(0, |animations| animations[which].first_tile),
        };
        (0..256).contains(&a[0]).then(|| still(still(a[0], 1), 0))
    }),
    world(144, "loadtileset", |play, a| {
        match (exists(play, a)?, usize::try_from(a.or(1, -1))) {
            (..0, Err(_)) => play.state.load_tilesets(false),
            (tileset, Err(_)) => {
                let settings = play.state.map.settings.clone();
                let defaulting = (0..LAYERS).filter(|&layer| settings[tileset_word(layer)] == 0);
                defaulting.for_each(|layer| play.state.load_tileset(layer, tileset));
            }
            (..0, Ok(_)) => {}
            (tileset, Ok(layer)) => play.state.load_tileset(layer, tileset),
        }
        Some(())
    }),
    // Unlike `load tileset`, this changes the map's settings, which `save map state` keeps.
    world(305, "changetileset", |play, a| {
        let (tileset, layers) = (exists(play, a)?, play.state.map.tiles.layers());
        let settings = Arc::make_mut(&mut play.state.map.settings);
        match usize::try_from(a[1]) {
            Err(_) if tileset >= 0 => settings[0] = tileset,
            Ok(layer) if a[1] < layers => settings[tileset_word(layer)] = (tileset + 1).max(0),
            _ => {}
        }
        done(play.state.load_tilesets(false))
    }),
];

impl Game {
    /// Most games never ask, and are spared the work on every tick.
    pub fn asks_about_tilesets(&self) -> bool {
        let mut uses = self.scripts.all.iter().flat_map(|script| &script.uses);
        uses.any(|used| {
            matches!(used, Use::Command(ANIMATION_OFFSET | ANIMATION_START | LAYER_TILESET, _))
        })
    }
}

fn layer<'a>(play: &'a mut Play, number: i32) -> Option<&'a mut Layer> {
    let on_map = number < play.state.map.tiles.layers();
    play.state.layers.at_mut(number).filter(|_| on_map)
}

/// The first argument, unless it is past the last tileset.
fn exists(play: &Play, a: &Arguments) -> Option<i32> {
    Some(a[0]).filter(|&tileset| tileset <= play.game.general.0[word::LAST_TILESET])
}
