//! How NPCs choose their steps, and take them.

use super::collision::Obstacle;
use super::npcs::Npc;
use super::{Play, State};
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::Suspend;
use crate::engines::ohrrpgce::game::map::{Activation, npc_word};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Movement {
    Still,
    Wander,
    /// Walks ahead, and turns by so many quarters when blocked.
    Pace(i32),
    RandomTurns,
    Meander {
        flees: bool,
    },
    OnTheSpot,
    Direct {
        flees: bool,
    },
    /// Keeps a wall on one side. If `waits`, it stops for others and does not go round them.
    FollowWalls {
        side: i32,
        waits: bool,
    },
    Pathfind,
}

impl State {
    fn movement(&self, npc: &Npc) -> Movement {
        match self.definition(npc.id).0[npc_word::MOVEMENT] {
            1 => Movement::Wander,
            2 => Movement::Pace(2),
            3 => Movement::Pace(1),
            4 => Movement::Pace(-1),
            5 => Movement::RandomTurns,
            number @ (6 | 7) => Movement::Meander { flees: number == 7 },
            8 => Movement::OnTheSpot,
            number @ (9 | 10) => Movement::Direct { flees: number == 10 },
            number @ 11..=14 => Movement::FollowWalls {
                side: if number % 2 == 1 { 1 } else { -1 },
                waits: number >= 13,
            },
            15 => Movement::Pathfind,
            _ => Movement::Still,
        }
    }

    fn random_direction(&mut self) -> Direction {
        Direction::from_number(self.session.random.between(0, 3))
    }

    fn choose_step(&mut self, index: usize) -> Option<Direction> {
        let npc = &self.npcs[index];
        let (position, hero) = (npc.position, self.hero(0).position);
        match self.movement(npc) {
            _ if npc.walker.path.is_some() => self.npc_path_step(index),
            Movement::OnTheSpot => {
                self.advance_stride(index);
                None
            }
            Movement::Still => None,
            _ if self.definition(npc.id).0[npc_word::SPEED] == 0 => None,
            Movement::Wander => {
                let chance = if self.map.touching(position, hero) { 5 } else { 25 };
                self.session.random.percent(chance).then(|| self.random_direction())
            }
            Movement::Pace(_) | Movement::RandomTurns => Some(npc.direction),
            Movement::Meander { flees } => {
                let vertical = self.session.random.percent(50);
                let direction = along(self.map.offset(position, hero, TILE), vertical)
                    .unwrap_or_else(|| self.random_direction());
                Some(if flees { direction.turn(2) } else { direction })
            }
            Movement::Direct { flees } => Some(self.direct_step(npc, flees)),
            Movement::FollowWalls { waits: true, .. } if npc.gives_way => {
                let direction = npc.direction;
                let crowded = self
                    .npc_obstacle(npc, position, direction.step() * TILE)
                    .is_some_and(|obstacle| obstacle != Obstacle::Terrain);
                self.npcs[index].gives_way = crowded;
                (!crowded).then_some(direction)
            }
            Movement::FollowWalls { side, waits } => Some(self.wall_step(npc, side, waits)),
            Movement::Pathfind => self.npc_path_step(index),
        }
    }

    /// A chaser closes the shorter distance first, and one that flees widens the longer.
    fn direct_step(&self, npc: &Npc, flees: bool) -> Direction {
        let toward = self.hero(0).position.tile() - npc.position.nearest_tile();
        let direction = |vertical| {
            along(if flees { toward * -1 } else { toward }, vertical).unwrap_or(npc.direction)
        };
        if toward.x == 0 || toward.y == 0 {
            return direction(toward.x == 0);
        }
        let (across, down) = (toward.x.unsigned_abs(), toward.y.unsigned_abs());
        let vertical = if flees { down > across } else { down < across };
        let blocked =
            self.npc_obstacle(npc, npc.position, direction(vertical).step() * TILE).is_some();
        direction(vertical != blocked)
    }

    fn wall_step(&self, npc: &Npc, side: i32, only_terrain: bool) -> Direction {
        let blocked = |position: Point, direction: Direction| {
            self.npc_obstacle(npc, position, direction.step() * TILE)
                .is_some_and(|obstacle| obstacle == Obstacle::Terrain || !only_terrain)
        };
        let (aside, back) = (npc.direction.turn(side), npc.direction.turn(2));
        let beside = (npc.position.nearest_tile() + aside.step()) * TILE;
        // It turns a corner if the wall goes on behind the tile beside it, or one tile further back.
        if !blocked(npc.position, aside)
            && (blocked(beside, back) || blocked(beside + back.step() * TILE, aside.turn(2)))
        {
            aside
        } else if blocked(npc.position, npc.direction) {
            aside.turn(2)
        } else {
            npc.direction
        }
    }

    /// Returns whether that finished a cycle of the walk.
    fn advance_stride(&mut self, index: usize) -> bool {
        let cycle = 2 * self.ticks_per_walk_frame();
        let stride = &mut self.npcs[index].walker.stride;
        *stride = (*stride + 1) % cycle;
        *stride == cycle - 1
    }

    fn take_step(&mut self, index: usize) {
        let cycle_done = self.advance_stride(index);
        let npc = &self.npcs[index];
        let waits = matches!(self.movement(npc), Movement::FollowWalls { waits: true, .. });
        let speed = self.definition(npc.id).0[npc_word::SPEED];
        let obstacle = npc
            .walker
            .starts_step()
            .then(|| self.npc_obstacle(npc, npc.position, npc.walker.go))
            .flatten();
        let Npc { position, walker, .. } = &mut self.npcs[index];
        if let Some(obstacle) = obstacle {
            walker.go = Point::ZERO;
            // It treads for a moment against the hero before it turns away.
            if obstacle != Obstacle::Hero || cycle_done || waits {
                self.turn_away(index, obstacle);
            }
        } else if speed <= 0 {
            (walker.go, walker.path) = (Point::ZERO, None);
        } else if self.map.advance(position, walker, speed) {
            self.turn_away(index, Obstacle::Terrain);
        }
    }

    fn turn_away(&mut self, index: usize, obstacle: Obstacle) {
        let npc = &self.npcs[index];
        match self.movement(npc) {
            _ if !npc.moves || npc.walker.path.is_some() => {}
            Movement::Pace(quarters) => self.npcs[index].direction = npc.direction.turn(quarters),
            Movement::RandomTurns => self.npcs[index].direction = self.random_direction(),
            Movement::FollowWalls { waits: true, .. } => {
                self.npcs[index].gives_way |= obstacle != Obstacle::Terrain
            }
            _ => {}
        }
    }
}

/// The direction of an offset along one axis, unless it has no length there.
pub fn along(offset: Point, vertical: bool) -> Option<Direction> {
    let (distance, forward) =
        if vertical { (offset.y, Direction::Down) } else { (offset.x, Direction::Right) };
    (distance != 0).then(|| if distance > 0 { forward } else { forward.turn(2) })
}

impl Play<'_> {
    pub fn move_npcs(&mut self) {
        for index in 0..self.state.npcs.len() {
            if self.state.npcs[index].present {
                self.move_npc(index);
            }
        }
    }

    fn move_npc(&mut self, index: usize) {
        let state = &mut *self.state;
        let npc = &state.npcs[index];
        if state.is_riding(npc) {
            state.carry_vehicle(index);
        } else if !npc.walker.is_stepping() {
            let speaking = state.speaker.is_some_and(|speaker| speaker.slot == npc.slot);
            let free = npc.moves && !speaking && !state.general.suspended(Suspend::Npcs);
            if (free || npc.walker.path.is_some())
                && let Some(direction) = state.choose_step(index)
            {
                state.npcs[index].walk(direction, 1);
            }
        }
        let (before, stepping) =
            (state.npcs[index].position, state.npcs[index].walker.is_stepping());
        if stepping {
            state.take_step(index);
        }
        let npc = &mut state.npcs[index];
        npc.walker.note_stillness(npc.position == before);
        let npc = &state.npcs[index];
        // Even a step that was blocked touches, so an NPC that keeps trying sets itself off on every tick.
        let touches = stepping
            && npc.usable
            && state.text_box.is_none()
            && state.definition(npc.id).activation() == Activation::Touch;
        if touches && state.map.touching(npc.position, state.hero(0).position) {
            self.activate_npc(index, Some(TriggerKind::NpcTouch));
        }
    }
}
