//! What stops a step: walls, zones, NPCs and the hero.

use super::State;
use super::heroes::Walker;
use super::maps::Place;
use super::npcs::Npc;
use crate::engines::ohrrpgce::game::general::{Suspend, map_word};
use crate::engines::ohrrpgce::game::map::{Activation, npc_word};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

/// Tiles in this zone can always be left, whatever their walls.
const ONE_WAY_ZONE: i32 = 10_000;
const ALL_WALLS: u8 = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// A wall, an edge or a zone.
    Terrain,
    Npc,
    Hero,
}

/// Which walls count for a walker.
#[derive(Clone, Copy)]
pub enum Walls {
    All,
    EdgesOnly,
    /// All, and the tiles that pass a vehicle's test for being blocked.
    Vehicle(i32),
}

/// A vehicle's test of a tile's two vehicle bits.
pub fn vehicle_test(test: i32, tile: u8, default: bool) -> bool {
    let (a, b) = (tile & 16 != 0, tile & 32 != 0);
    match test {
        1 => a,
        2 => b,
        3 => a && b,
        4 => a || b,
        5 => !a,
        6 => !b,
        7 => !a && !b,
        8 => true,
        _ => default,
    }
}

/// Whether a distance still to go is a whole number of tiles, which is when collisions are tested.
pub fn starts_step(distance: i32) -> bool {
    distance != 0 && distance % TILE == 0
}

impl Place {
    pub fn wall_between(&self, tile: Point, direction: Direction, walls: Walls) -> bool {
        let (from, to) = (self.wrap(tile, 1), self.wrap(tile + direction.step(), 1));
        let (leaving, entering) = (self.walls.get(from, 0), self.walls.get(to, 0));
        match walls {
            Walls::EdgesOnly => leaving.is_none() || entering.is_none(),
            Walls::Vehicle(test) if vehicle_test(test, entering.unwrap_or(ALL_WALLS), false) => {
                true
            }
            _ => {
                leaving.unwrap_or(ALL_WALLS) & direction.wall() != 0
                    && !self.in_zone(ONE_WAY_ZONE, from)
                    || entering.unwrap_or(ALL_WALLS) & direction.turn(2).wall() != 0
            }
        }
    }

    /// What is left of a move once the walls have had their say on each axis.
    pub fn past_walls(&self, tile: Point, go: Point, walls: Walls) -> Point {
        let axis = |distance: i32, forward: Direction| {
            let direction = if distance > 0 { forward } else { forward.turn(2) };
            if starts_step(distance) && self.wall_between(tile, direction, walls) {
                0
            } else {
                distance
            }
        };
        Point::new(axis(go.x, Direction::Right), axis(go.y, Direction::Down))
    }

    /// Whether a move ends outside the zone to stay in, or inside the zone to avoid.
    pub fn zones_forbid(&self, tile: Point, go: Point, [stay, avoid]: [i32; 2]) -> bool {
        let end = || (tile * TILE + go).zip(self.size() * TILE, i32::rem_euclid).tile();
        stay > 0 && !self.in_zone(stay, end()) || avoid > 0 && self.in_zone(avoid, end())
    }

    pub fn hero_zones(&self) -> [i32; 2] {
        [self.settings[map_word::HERO_MOVE_ZONE], self.settings[map_word::HERO_AVOID_ZONE]]
    }

    /// The tile that a walker is heading for. Two walkers collide when this is the same.
    pub fn destination(&self, position: Point, go: Point) -> Point {
        self.wrap((position + go.map(|distance| distance.clamp(-TILE, TILE))).tile(), 1)
    }

    /// The shortest way from one position to another, which may be round an edge.
    pub fn offset(&self, from: Point, to: Point, unit: i32) -> Point {
        let shortest = |offset: i32, size: i32| match offset.rem_euclid(size) {
            forward if forward > size / 2 => forward - size,
            forward => forward,
        };
        if self.wraps() { (to - from).zip(self.size() * unit, shortest) } else { to - from }
    }

    pub fn touching(&self, first: Point, second: Point) -> bool {
        let offset = self.offset(first, second, TILE);
        offset.x.unsigned_abs().max(offset.y.unsigned_abs()) <= TILE as u32
    }

    /// Moves a walker by one tick's worth, and returns whether the map's edge stopped it.
    pub fn advance(&self, position: &mut Point, walker: &mut Walker, speed: i32) -> bool {
        let speed = speed.max(0);
        let stride = walker.go.map(|distance| distance.clamp(-speed, speed));
        let free = *position + stride;
        walker.go = walker.go - stride;
        *position = self.confine(free, TILE);
        let stopped = !self.wraps() && *position != free;
        if stopped {
            walker.go = walker.go.zip(
                *position - free,
                |distance, overshoot| if overshoot == 0 { distance } else { 0 },
            );
        }
        stopped
    }
}

impl State {
    /// What would stop an NPC that was at `position` from making a move.
    pub fn npc_obstacle(&self, npc: &Npc, position: Point, go: Point) -> Option<Obstacle> {
        if self.terrain_stops(npc, position.nearest_tile(), go) {
            return Some(Obstacle::Terrain);
        }
        if !self.npc_collides(npc) {
            return None;
        }
        let target = self.map.destination(position, go);
        let in_the_way = |other: &Npc| {
            other.obstructs
                && other.slot != npc.slot
                && self.map.destination(other.position, other.walker.go) == target
        };
        if self.present_npcs().any(in_the_way) {
            Some(Obstacle::Npc)
        } else {
            self.hero_stops(npc, target).then_some(Obstacle::Hero)
        }
    }

    pub fn npc_collides(&self, npc: &Npc) -> bool {
        npc.obstructs && !self.general.suspended(Suspend::Obstruction)
    }

    pub fn hero_stops(&self, npc: &Npc, target: Point) -> bool {
        self.definition(npc.id).activation() != Activation::StepOn
            && self.map.destination(self.hero(0).position, self.heroes.walkers[0].go) == target
    }

    pub fn terrain_stops(&self, npc: &Npc, tile: Point, go: Point) -> bool {
        if npc.ignores_walls || self.general.suspended(Suspend::NpcWalls) {
            return false;
        }
        let words = &self.definition(npc.id).0;
        let walls = if words[npc_word::IGNORES_WALLS] == 0 { Walls::All } else { Walls::EdgesOnly };
        let zone = |own: usize, default: usize| {
            if words[own] == 0 { self.map.settings[default] } else { words[own] }
        };
        let zones = [
            zone(npc_word::MOVE_ZONE, map_word::NPC_MOVE_ZONE),
            zone(npc_word::AVOID_ZONE, map_word::NPC_AVOID_ZONE),
        ];
        self.map.past_walls(tile, go, walls) != go || self.map.zones_forbid(tile, go, zones)
    }
}
