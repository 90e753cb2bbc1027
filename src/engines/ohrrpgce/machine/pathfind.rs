//! Pathfinding: an A* search that is made afresh for every step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::State;
use super::collision::Walls;
use super::heroes::RANKS;
use super::maps::Place;
use super::npc_moves::along;
use super::npcs::Npc;
use crate::engines::ohrrpgce::game::general::{Suspend, map_word};
use crate::engines::ohrrpgce::game::map::{Activation, Bits, npc_word};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

/// How many tiles a walker looks at for one step.
const SEARCH_TILES: usize = 1000;
const RETRY_TICKS: i32 = 10;
const IGNORE_NPCS: i32 = 2;

#[derive(Clone, Copy)]
pub enum Goal {
    Tile(Point),
    /// With `stops`, the chase ends next to the NPC in this slot.
    Npc {
        slot: usize,
        stops: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Path {
    pub goal: Goal,
    /// It gives up after standing still for so many ticks. 0 is never.
    pub patience: i32,
}

impl Place {
    /// The number of steps between two tiles, and the square of the straight distance, which breaks ties.
    fn distance(&self, from: Point, to: Point) -> (u64, u64) {
        let offset = self.offset(from, to, 1);
        let (across, down) =
            (u64::from(offset.x.unsigned_abs()), u64::from(offset.y.unsigned_abs()));
        (across + down, across * across + down * down)
    }

    /// The tiles from `start` to `goal`, or to the nearest that was reached, and how many were looked at. A `limit` of 0 is none.
    pub fn search(
        &self,
        start: Point,
        goal: Point,
        limit: usize,
        blocked: impl Fn(Point, Direction, Point) -> bool,
    ) -> (Vec<Point>, usize) {
        // Each tile that has been reached, with its steps from the start and the index of the tile before it.
        let mut reached = vec![(start, 0, 0)];
        let mut seen = self.tile_set([start]);
        // A key is the estimated length, the straight distance left, and the index, packed so that they compare at once.
        let mut open = BinaryHeap::from([Reverse(0_u128)]);
        let mut nearest = (self.distance(start, goal).1, 0);
        while let Some(Reverse(key)) = open.pop() {
            let (squared, index) = ((key >> 32) as u64, key as u32 as usize);
            let (tile, steps, _) = reached[index];
            if index > 0 && squared < nearest.0 {
                nearest = (squared, index);
            }
            if tile == goal {
                break;
            }
            for direction in Direction::ALL {
                let next = self.wrap(tile + direction.step(), 1);
                let room = limit == 0 || reached.len() <= limit;
                if let Some(cell) = self.walls.index(next).filter(|&cell| room && !seen.get(cell))
                    && !blocked(tile, direction, next)
                {
                    seen.set(cell, true);
                    let (to_go, squared) = self.distance(next, goal);
                    let estimate = (steps + 1 + to_go).min(u32::MAX.into());
                    open.push(Reverse(
                        u128::from(estimate) << 96
                            | u128::from(squared) << 32
                            | reached.len() as u128,
                    ));
                    reached.push((next, steps + 1, index));
                }
            }
        }
        let backwards =
            std::iter::successors(Some(nearest.1), |&index| (index > 0).then(|| reached[index].2));
        let mut path: Vec<Point> = backwards.map(|index| reached[index].0).collect();
        path.reverse();
        (path, reached.len())
    }

    fn tile_set(&self, tiles: impl IntoIterator<Item = Point>) -> Bits {
        let mut set = Bits::default();
        tiles
            .into_iter()
            .filter_map(|tile| self.walls.index(tile))
            .for_each(|cell| _ = set.set(cell, true));
        set
    }

    pub fn direction_between(&self, from: Point, to: Point) -> Option<Direction> {
        let offset = self.offset(from, to, 1);
        along(offset, offset.x == 0)
    }
}

impl State {
    /// Tests whether one of the chosen NPCs is on a tile. One in mid-step counts as on the tile that it is leaving.
    fn occupied(&self, counts: impl Fn(&Npc) -> bool) -> impl Fn(Point) -> bool {
        let obstacles = self.present_npcs().filter(|npc| npc.obstructs && counts(npc));
        let tiles = self.map.tile_set(
            obstacles.map(|npc| self.map.wrap((npc.position - npc.walker.go).nearest_tile(), 1)),
        );
        move |tile| self.map.walls.index(tile).is_some_and(|cell| tiles.get(cell))
    }

    pub fn hero_route(&self, start: Point, goal: Point, limit: usize) -> (Vec<Point>, usize) {
        let collides = !self.general.suspended(Suspend::Obstruction);
        let occupied = self
            .occupied(|npc| collides && self.definition(npc.id).activation() != Activation::StepOn);
        self.map.search(start, goal, limit, |tile, direction, next| {
            let wall = || {
                self.map.wall_between(tile, direction, Walls::All) && !self.hero_ignores_walls(tile)
            };
            let zone =
                || self.map.zones_forbid(tile, direction.step() * TILE, self.map.hero_zones());
            !self.general.suspended(Suspend::HeroWalls) && (wall() || zone()) || occupied(next)
        })
    }

    pub fn npc_route(
        &self,
        npc: &Npc,
        start: Point,
        goal: Point,
        limit: usize,
        avoids_hero: bool,
    ) -> (Vec<Point>, usize) {
        let collides = self.npc_collides(npc);
        let occupied = self.occupied(|other| collides && other.slot != npc.slot);
        self.map.search(start, goal, limit, |tile, direction, next| {
            self.terrain_stops(npc, tile, direction.step() * TILE)
                || occupied(next)
                || collides && avoids_hero && self.hero_stops(npc, next)
        })
    }

    /// The tile to head for, or `None` if the walk is over.
    fn path_target(
        &self,
        path: Path,
        from: Point,
        still_ticks: i32,
        can_step_on: bool,
    ) -> Option<Point> {
        if path.patience > 0 && still_ticks >= path.patience {
            return None;
        }
        match path.goal {
            Goal::Tile(tile) => (tile != from).then_some(tile),
            Goal::Npc { slot, stops } => {
                let npc = Some(&self.npcs[self.npc_in_slot(slot)?]).filter(|npc| npc.present)?;
                let tile =
                    if can_step_on { npc.position.tile() } else { npc.position.nearest_tile() };
                let steps_on =
                    can_step_on && self.definition(npc.id).activation() == Activation::StepOn;
                (!stops || steps_on || self.map.distance(from, tile).0 > 1).then_some(tile)
            }
        }
    }

    fn first_step(&mut self, (route, searched): (Vec<Point>, usize)) -> Option<Direction> {
        self.session.work += searched as u64 * 10;
        self.map.direction_between(route[0], *route.get(1)?)
    }

    pub fn steer_heroes(&mut self) {
        for rank in 0..RANKS {
            let walker = &self.heroes.walkers[rank];
            let Some(path) = walker.path.filter(|_| !walker.is_stepping()) else { continue };
            let from = self.hero(rank).position.tile();
            let follows = rank > 0 && !self.general.suspended(Suspend::Caterpillar);
            match self.path_target(path, from, walker.still_ticks, true).filter(|_| !follows) {
                None => self.heroes.walkers[rank].path = None,
                Some(target) => {
                    if let Some(direction) =
                        self.first_step(self.hero_route(from, target, SEARCH_TILES))
                    {
                        self.walk_hero(rank, direction, 1);
                    }
                }
            }
        }
    }

    /// The next step along an NPC's path or, if it has none, towards the hero.
    pub fn npc_path_step(&mut self, index: usize) -> Option<Direction> {
        if self.npcs[index].path_delay > 0 {
            self.npcs[index].path_delay -= 1;
            return None;
        }
        let npc = &self.npcs[index];
        let (from, path) = (npc.position.nearest_tile(), npc.walker.path);
        let target = path.map_or(Some(self.hero(0).position.tile()), |path| {
            self.path_target(path, from, npc.walker.still_ticks, false)
        });
        let Some(target) = target else {
            self.npcs[index].walker.path = None;
            return None;
        };
        let route = match (
            self.definition(npc.id).0[npc_word::PATH_OBSTRUCTION],
            self.map.settings[map_word::PATH_OBSTRUCTION],
        ) {
            (IGNORE_NPCS, _) | (0, IGNORE_NPCS) => {
                self.map.search(from, target, SEARCH_TILES, |tile, direction, _| {
                    self.map.wall_between(tile, direction, Walls::All)
                })
            }
            _ => self.npc_route(npc, from, target, SEARCH_TILES, path.is_some()),
        };
        let step = self.first_step(route);
        if step.is_none() && path.is_none_or(|path| path.patience == 0) {
            self.npcs[index].path_delay = RETRY_TICKS;
        }
        step
    }
}
