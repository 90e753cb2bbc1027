//! Each map layer's tileset, and how far its two animations have got.

use super::State;
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::records::{ANIMATION_STEPS, TileAnimation};

pub const LAYERS: usize = 16;
/// The most steps of an animation that are taken in a tick.
const STEPS_IN_A_TICK: usize = 10;
const TILES_IN_A_ROW: i32 = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cycle {
    /// How many tiles on from its own an animated tile is drawn.
    pub offset: i32,
    step: u8,
    pause: i32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layer {
    pub tileset: i32,
    pub cycles: [Cycle; 2],
}

/// The word of a map's settings that has a layer's tileset from 1, or 0 for the map's default.
pub fn tileset_word(layer: usize) -> usize {
    match layer {
        0..3 => 22 + layer,
        3..8 => 23 + layer,
        _ => 362 + layer,
    }
}

impl State {
    /// Gives each layer the tileset that the map's settings name. Unless `restarts`, those that have it already go on as they were.
    pub fn load_tilesets(&mut self, restarts: bool) {
        for layer in 0..self.layers.len() {
            let own = self.map.settings[tileset_word(layer)];
            self.load_tileset(layer, if own == 0 { self.map.settings[0] } else { own - 1 }.max(0));
        }
        if restarts {
            self.layers.iter_mut().for_each(|layer| layer.cycles = Default::default());
        }
    }

    /// It animates in step with another layer that has the same tileset.
    pub fn load_tileset(&mut self, layer: usize, tileset: i32) {
        let twin = self.layers.iter().find(|other| other.tileset == tileset).copied();
        if let Some(layer) = self.layers.get_mut(layer).filter(|layer| layer.tileset != tileset) {
            *layer = twin.unwrap_or(Layer { tileset, ..Layer::default() });
        }
    }

    pub fn animate_tiles(&mut self, game: &Game) {
        let mut layers = std::mem::take(&mut self.layers);
        // Most layers are alike, and only the first of a run needs working out.
        for alike in layers.chunk_by_mut(|a, b| a == b) {
            let mut layer = alike[0];
            let animations = game.tile_animations.at(layer.tileset).into_iter().flatten();
            for (cycle, animation) in layer.cycles.iter_mut().zip(animations) {
                if !self.test_tag(animation.stopped_by, false) {
                    self.animate(cycle, animation);
                }
            }
            alike.fill(layer);
        }
        self.layers = layers;
    }

    fn animate(&self, cycle: &mut Cycle, animation: &TileAnimation) {
        cycle.pause = (cycle.pause - 1).max(0);
        for _ in 0..STEPS_IN_A_TICK {
            let (action, amount) = animation.steps[usize::from(cycle.step)];
            let moved = match action {
                _ if cycle.pause != 0 => return,
                // With no steps at all, the offset is left for scripts to set.
                0 if cycle.step == 0 => return,
                1 => Some(-amount * TILES_IN_A_ROW),
                2 => Some(amount * TILES_IN_A_ROW),
                3 => Some(amount),
                4 => Some(-amount),
                0 => None,
                6 if !self.test_tag(amount, false) => None,
                _ => Some(0),
            };
            *cycle = moved.map_or_else(Cycle::default, |moved| Cycle {
                offset: cycle.offset.wrapping_add(moved),
                step: (cycle.step + 1) % ANIMATION_STEPS as u8,
                pause: if action == 5 { amount } else { 0 },
            });
        }
    }
}
