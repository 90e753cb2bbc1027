//! The heroes on the map: how they walk, and what a finished step sets off.

use super::collision::{Walls, starts_step, vehicle_test};
use super::pathfind::Path;
use super::schedule::Cause;
use super::{Play, State};
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{Preference, Suspend, map_word, word};
use crate::engines::ohrrpgce::game::map::{Activation, npc_word};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

pub const RANKS: usize = 4;
const DEFAULT_SPEED: i32 = 4;
const HARM_BIT: u8 = 64;

/// How a hero or an NPC is moving.
#[derive(Clone, Default)]
pub struct Walker {
    /// The pixels that it has still to go.
    pub go: Point,
    pub path: Option<Path>,
    pub still_ticks: i32,
    /// Counts the ticks of its two-frame walk.
    pub stride: i32,
    pub height: i32,
}

impl Walker {
    pub fn is_stepping(&self) -> bool {
        self.go != Point::ZERO
    }

    pub fn is_busy(&self) -> bool {
        self.is_stepping() || self.path.is_some()
    }

    pub fn starts_step(&self) -> bool {
        starts_step(self.go.x) || starts_step(self.go.y)
    }

    /// Sets off along one axis, and leaves the other as it is.
    pub fn walk(&mut self, direction: Direction, tiles: i32) {
        let go = direction.step() * TILE * tiles;
        self.go = if direction.is_vertical() {
            Point { y: go.y, ..self.go }
        } else {
            Point { x: go.x, ..self.go }
        };
    }

    /// Stops at the end of the present step.
    pub fn cancel(&mut self) {
        (self.go, self.path) = (self.go.map(|distance| distance % TILE), None);
    }

    pub fn note_stillness(&mut self, still: bool) {
        self.still_ticks = if still { self.still_ticks.saturating_add(1) } else { 0 };
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub position: Point,
    pub direction: Direction,
}

#[derive(Clone)]
pub struct Heroes {
    /// Where the leader has been, latest first. Each follower stands a tile further back along it.
    trail: [Pose; 3 * TILE as usize + 1],
    pub walkers: [Walker; RANKS],
    pub speeds: [i32; RANKS],
}

impl Default for Heroes {
    fn default() -> Self {
        Self {
            trail: [Pose::default(); _],
            walkers: Default::default(),
            speeds: [DEFAULT_SPEED; RANKS],
        }
    }
}

impl Heroes {
    /// Puts everyone where the leader is.
    pub fn gather(&mut self) {
        self.trail = [self.trail[0]; _];
    }
}

impl State {
    /// How many entries of the trail lie between two heroes.
    fn trail_gap(&self) -> usize {
        let follows = self.general.preference(Preference::CaterpillarFollowsSpeed);
        let speed = if follows { self.heroes.speeds[0].clamp(1, TILE) } else { DEFAULT_SPEED };
        (TILE as usize).div_ceil(speed as usize)
    }

    pub fn hero(&self, rank: usize) -> Pose {
        self.heroes.trail[if rank == 0 { 0 } else { rank * self.trail_gap() }]
    }

    pub fn hero_mut(&mut self, rank: usize) -> &mut Pose {
        let index = rank * self.trail_gap();
        &mut self.heroes.trail[index]
    }

    /// Moves a hero, and the stretch of the trail behind it.
    pub fn place_hero(&mut self, rank: usize, position: Point) {
        let gap = self.trail_gap();
        self.heroes.trail[rank * gap..]
            .iter_mut()
            .take(gap)
            .for_each(|pose| pose.position = position);
    }

    /// Lays a straight trail through these poses, so that followers walk on from there.
    pub fn lay_trail(&mut self, poses: [Pose; RANKS]) {
        let gap = self.trail_gap();
        for (index, entry) in self.heroes.trail.iter_mut().enumerate().take(3 * gap + 1) {
            let (from, to) = (poses[index / gap], poses[(index / gap + 1).min(RANKS - 1)]);
            *entry = Pose {
                position: from.position
                    + (to.position - from.position) / gap as i32 * (index % gap) as i32,
                ..from
            };
        }
    }

    pub fn poses(&self) -> [Pose; RANKS] {
        std::array::from_fn(|rank| self.hero(rank))
    }

    pub fn set_hero_speed(&mut self, rank: usize, speed: i32) {
        let poses = self.poses();
        if std::mem::replace(&mut self.heroes.speeds[rank], speed) != speed && rank == 0 {
            self.lay_trail(poses);
        }
    }

    pub fn walk_hero(&mut self, rank: usize, direction: Direction, tiles: i32) {
        self.hero_mut(rank).direction = direction;
        self.heroes.walkers[rank].walk(direction, tiles);
    }

    pub fn hero_is_walking(&self, rank: usize) -> bool {
        let walker = &self.heroes.walkers[rank];
        walker.is_stepping()
            || walker.path.is_some() && (rank == 0 || self.general.suspended(Suspend::Caterpillar))
    }

    pub fn ticks_per_walk_frame(&self) -> i32 {
        match self.general.0[word::TICKS_PER_WALK_FRAME] {
            ticks @ 1.. => ticks.min(1000),
            _ => (110 / self.general.tick_milliseconds()).max(1),
        }
    }

    pub fn hero_ignores_walls(&self, tile: Point) -> bool {
        let tile = self.map.walls.get(tile, 0).unwrap_or(0);
        self.ride.as_ref().is_some_and(|ride| {
            ride.vehicle.passes_walls || vehicle_test(ride.vehicle.overrides_walls, tile, false)
        })
    }

    /// Moves each hero, and returns which of them moved and which are now between steps.
    fn advance_heroes(&mut self) -> [(bool, bool); RANKS] {
        let following = !self.general.suspended(Suspend::Caterpillar);
        if following && self.heroes.walkers[0].is_stepping() {
            let last = self.heroes.trail.len() - 1;
            self.heroes.trail.copy_within(..last, 1);
        }
        let mut steps = [(false, true); RANKS];
        for rank in 0..RANKS {
            let (mut position, walker) = (self.hero(rank).position, &mut self.heroes.walkers[rank]);
            walker.note_stillness(!walker.is_stepping());
            if walker.is_stepping() {
                self.map.advance(&mut position, walker, self.heroes.speeds[rank]);
                steps[rank] = (true, walker.go.map(|distance| distance % TILE) == Point::ZERO);
                self.hero_mut(rank).position = position;
            }
            if following {
                steps[rank] = steps[0];
            }
            if steps[rank].0 {
                self.heroes.walkers[rank].stride =
                    (self.heroes.walkers[rank].stride + 1) % (2 * self.ticks_per_walk_frame());
            }
        }
        steps
    }
}

impl Play<'_> {
    /// With `arriving`, the leader counts as having finished a step, except that no door is taken and no battle starts.
    pub fn move_heroes(&mut self, arriving: bool) {
        for rank in 0..RANKS {
            if self.state.heroes.speeds[rank] <= 0 {
                self.state.heroes.walkers[rank].go = Point::ZERO;
            }
            if self.state.heroes.walkers[rank].starts_step() {
                self.check_step(rank);
            }
        }
        let steps = self.state.advance_heroes();
        for (rank, _) in steps.iter().enumerate().filter(|(_, step)| **step == (true, true)) {
            self.harm(rank);
        }
        let (moved, between_steps) = steps[0];
        if between_steps && (moved || arriving) {
            self.finish_step(moved);
        }
    }

    fn check_step(&mut self, rank: usize) {
        let state = &mut *self.state;
        let tile = state.hero(rank).position.tile();
        if state.hero_ignores_walls(tile)
            || state.ride.as_ref().is_some_and(|ride| ride.is_animating())
        {
            return;
        }
        if !state.general.suspended(Suspend::HeroWalls) {
            let walls = state
                .ride
                .as_ref()
                .map_or(Walls::All, |ride| Walls::Vehicle(ride.vehicle.blocked_by));
            state.heroes.walkers[rank].go =
                state.map.past_walls(tile, state.heroes.walkers[rank].go, walls);
        }
        if !state.general.suspended(Suspend::Obstruction) {
            for npc in 0..state.npcs.len() {
                self.bump(rank, npc);
            }
        }
        let state = &mut *self.state;
        if state.map.zones_forbid(tile, state.heroes.walkers[rank].go, state.map.hero_zones()) {
            state.heroes.walkers[rank].go = Point::ZERO;
        }
    }

    /// Stops, pushes and touches, if a hero is walking into this NPC.
    fn bump(&mut self, rank: usize, index: usize) {
        let state = &mut *self.state;
        let (npc, hero) = (&state.npcs[index], state.hero(rank));
        let same_tile = state.map.destination(npc.position, npc.walker.go)
            == state.map.destination(hero.position, state.heroes.walkers[rank].go);
        if !npc.present || !same_tile {
            return;
        }
        let definition = *state.definition(npc.id);
        let touched = definition.activation() == Activation::Touch
            && rank == 0
            && npc.usable
            && state.map.touching(npc.position, hero.position);
        if npc.obstructs && definition.activation() != Activation::StepOn {
            let pushed = match definition.0[npc_word::PUSHING] {
                1 => true,
                2 => hero.direction.is_vertical(),
                3 => !hero.direction.is_vertical(),
                only => only.checked_sub(4) == Some(hero.direction as i32),
            };
            state.heroes.walkers[rank].go = Point::ZERO;
            let go = hero.direction.step() * TILE;
            let free = || {
                state.general.preference(Preference::OldPushing)
                    || state.npc_obstacle(npc, npc.position, go).is_none()
            };
            if pushed && !npc.walker.is_stepping() && free() {
                state.npcs[index].walker.go = go;
            }
        }
        if touched {
            self.activate_npc(index, Some(TriggerKind::NpcTouch));
        }
    }

    fn harm(&mut self, rank: usize) {
        let state = &mut *self.state;
        let caterpillar = state.general.preference(Preference::Caterpillar);
        let harmful = state
            .map
            .walls
            .get(state.hero(rank).position.tile(), 0)
            .is_some_and(|tile| tile & HARM_BIT != 0);
        if !harmful
            || rank > 0 && !caterpillar
            || state.ride.as_ref().is_some_and(|ride| ride.vehicle.ignores_harm)
        {
            return;
        }
        let everyone = !caterpillar && state.general.preference(Preference::HarmWholeParty);
        let harm = state.map.settings[map_word::HARM];
        for rank in if everyone { 0..RANKS } else { rank..rank + 1 } {
            if let Some(hero) = state
                .party
                .slot_of_rank(rank as i32)
                .and_then(|slot| state.party_mut().hero_mut(slot))
            {
                hero.current[0] = hero.current[0].saturating_sub(harm).max(0);
            }
        }
        self.check_for_death();
    }

    /// A door changes the map first, so the battle and the each-step script that follow are the new map's.
    fn finish_step(&mut self, moved: bool) {
        let (position, ride) = (self.state.hero(0).position, self.state.ride.clone());
        if !self.state.general.suspended(Suspend::Obstruction)
            && ride.as_ref().is_none_or(|ride| ride.vehicle.activates_npcs)
        {
            for index in 0..self.state.npcs.len() {
                let npc = &self.state.npcs[index];
                let under = npc.present
                    && npc.usable
                    && npc.position == position
                    && !self.state.is_riding(npc);
                if under && self.state.definition(npc.id).activation() == Activation::StepOn {
                    self.activate_npc(index, Some(TriggerKind::NpcStepOn));
                }
            }
        }
        if moved
            && !self.state.general.suspended(Suspend::Doors)
            && ride.is_none_or(|ride| ride.vehicle.uses_doors)
            && let Some(door) = self.game.maps[self.state.map.number].door_at(position.tile())
        {
            self.use_door(door, true);
        }
        self.count_down_to_battle();
        let hero = self.state.hero(0);
        let tile = hero.position.tile();
        self.trigger_field(
            TriggerKind::EachStep,
            &[tile.x, tile.y, hero.direction as i32],
            Cause::Input,
        );
    }
}
