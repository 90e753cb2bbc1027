//! Vehicles: getting on, riding, and getting off.

use super::collision::vehicle_test;
use super::heroes::RANKS;
use super::keys::Keys;
use super::npcs::Npc;
use super::schedule::Cause;
use super::{Play, State};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{Suspend, map_word};
use crate::engines::ohrrpgce::game::map::npc_word;
use crate::engines::ohrrpgce::game::point::{Point, TILE};
use crate::engines::ohrrpgce::game::records::Vehicle;

const BOARDING_SPEED: i32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Boarding,
    Rising,
    Riding,
    Falling,
    /// About to find out whether the party can get off here.
    Landed,
    /// The party walks off to this position.
    Leaving(Point),
    Left,
}

#[derive(Clone)]
pub struct Ride {
    pub id: i32,
    pub vehicle: Vehicle,
    /// The slot of the NPC that is the vehicle.
    pub slot: usize,
    pub stage: Stage,
    walking_speed: i32,
}

impl Ride {
    pub fn is_animating(&self) -> bool {
        self.stage != Stage::Riding
    }
}

impl State {
    pub fn is_riding(&self, npc: &Npc) -> bool {
        self.ride.as_ref().is_some_and(|ride| ride.slot == npc.slot)
    }

    fn stage(&self) -> Option<Stage> {
        Some(self.ride.as_ref()?.stage)
    }

    fn set_stage(&mut self, stage: Stage) {
        if let Some(ride) = &mut self.ride {
            ride.stage = stage;
        }
    }

    /// Keeps the vehicle's NPC under the party.
    pub fn carry_vehicle(&mut self, index: usize) {
        if !matches!(self.stage(), Some(Stage::Boarding | Stage::Leaving(_) | Stage::Left)) {
            let hero = self.hero(0);
            (self.npcs[index].position, self.npcs[index].direction) =
                (hero.position, hero.direction);
            self.npcs[index].walker.height = self.heroes.walkers[0].height;
        }
    }

    /// Starts to get off, which fails if the ground is wrong.
    pub fn dismount(&mut self) {
        self.heroes.walkers[0].go = Point::ZERO;
        if let Some(ride) = &mut self.ride {
            ride.stage = if ride.vehicle.elevation > 0 { Stage::Falling } else { Stage::Landed };
        }
    }

    /// Sends each hero towards a position, and returns whether all are there.
    fn crowd_to(&mut self, target: Point) -> bool {
        let mut all_there = true;
        for rank in 0..self.party.active_count() {
            let (position, reach) = (self.hero(rank).position, self.heroes.speeds[rank].max(4));
            let left = self
                .map
                .offset(position, target, TILE)
                .map(|offset| if offset.saturating_abs() < reach { 0 } else { offset });
            self.hero_mut(rank).position = self.map.wrap(target - left, TILE);
            self.heroes.walkers[rank].go = left.map(i32::signum) * TILE;
            all_there &= left == Point::ZERO;
        }
        all_there
    }

    /// Moves the party up or down, and returns whether it was there already.
    fn climb_to(&mut self, height: i32, elevation: i32) -> bool {
        let now = self.heroes.walkers[0].height;
        let pace = (elevation.saturating_sub(now).saturating_add(1) / 2).clamp(1, 4);
        let next = now + height.saturating_sub(now).clamp(-pace, pace);
        (0..RANKS).for_each(|rank| self.heroes.walkers[rank].height = next);
        now == height
    }

    fn land(&mut self, vehicle: &Vehicle) -> Stage {
        let hero = self.hero(0);
        let ahead = vehicle.dismounts_ahead && vehicle.dismounts_through_walls;
        let tile = self.map.confine(hero.position.tile() + hero.direction.step() * ahead.into(), 1);
        if !vehicle_test(vehicle.dismounts_to, self.map.walls.get(tile, 0).unwrap_or(0), true) {
            return if vehicle.elevation > 0 { Stage::Rising } else { Stage::Riding };
        }
        self.heroes.gather();
        if vehicle.dismounts_ahead { Stage::Leaving(tile * TILE) } else { Stage::Left }
    }
}

impl Play<'_> {
    pub fn mount(&mut self, index: usize, forced: bool) -> Option<()> {
        let state = &mut *self.state;
        let id = state.definition(state.npcs[index].id).0[npc_word::VEHICLE].checked_sub(1)?;
        let vehicle = *self.game.vehicles.at(id)?;
        let ground = state.map.walls.get(state.hero(0).position.tile(), 0).unwrap_or(0);
        let walking_speed =
            state.ride.take().map_or(state.heroes.speeds[0], |ride| ride.walking_speed);
        if forced || vehicle_test(vehicle.mounts_from, ground, true) {
            state.ride = Some(Ride {
                id,
                vehicle,
                slot: state.npcs[index].slot,
                stage: Stage::Boarding,
                walking_speed,
            });
            state.set_hero_speed(0, BOARDING_SPEED);
            self.trace.set("vehicle", id);
            self.set_tag(vehicle.riding_tag, true);
        }
        Some(())
    }

    /// Runs a vehicle's field that holds a text box, or a negated script trigger.
    fn vehicle_hook(&mut self, kind: TriggerKind, hook: i32) {
        match hook {
            1.. => self.open_box(hook),
            _ => self.trigger(kind, -hook, &[], Cause::Set("vehicle")),
        }
    }

    /// The game runs the mount hook whenever the party has crowded together, which it also does to get off ahead.
    fn crowded(&mut self, vehicle: &Vehicle, target: Point) -> bool {
        let there = self.state.crowd_to(target);
        if there {
            self.vehicle_hook(TriggerKind::VehicleMount, vehicle.on_mount);
            self.state.set_hero_speed(0, vehicle.speed);
        }
        there
    }

    /// Stages follow each other within one tick where they can.
    pub fn move_vehicle(&mut self) {
        let Some(Ride { vehicle, slot, .. }) = self.state.ride.clone() else { return };
        let Some(npc) = self.state.npc_in_slot(slot) else { return self.force_dismount() };
        let (position, stepping) =
            (self.state.npcs[npc].position, self.state.npcs[npc].walker.is_stepping());
        if self.state.stage() == Some(Stage::Boarding)
            && !stepping
            && self.crowded(&vehicle, position)
        {
            self.state.set_stage(if vehicle.elevation > 0 { Stage::Rising } else { Stage::Riding });
        }
        let state = &mut *self.state;
        if state.stage() == Some(Stage::Rising)
            && state.climb_to(vehicle.elevation, vehicle.elevation)
        {
            state.set_stage(Stage::Riding);
        }
        if state.stage() == Some(Stage::Falling) && state.climb_to(0, vehicle.elevation) {
            state.set_stage(Stage::Landed);
        }
        if state.stage() == Some(Stage::Landed) {
            let stage = state.land(&vehicle);
            state.set_stage(stage);
        }
        match state.stage() {
            Some(Stage::Left) => {
                state.npcs[npc].walker = Default::default();
                self.force_dismount();
            }
            Some(Stage::Leaving(target)) if self.crowded(&vehicle, target) => {
                self.state.set_stage(Stage::Left)
            }
            _ => {}
        }
    }

    pub fn force_dismount(&mut self) {
        let Some(Ride { vehicle, walking_speed, .. }) = self.state.ride.take() else { return };
        if vehicle.dismounts_ahead && !vehicle.dismounts_through_walls {
            self.state.walk_hero(0, self.state.hero(0).direction, 1);
        }
        self.trace.set("vehicle", -1);
        self.vehicle_hook(TriggerKind::VehicleDismount, vehicle.on_dismount);
        self.set_tag(vehicle.riding_tag, false);
        self.state.set_hero_speed(0, walking_speed);
        self.state.heroes.gather();
        self.state.draw_battle_countdown();
    }

    pub fn vehicle_keys(&mut self) {
        let Some(vehicle) = self.state.ride.as_ref().map(|ride| ride.vehicle) else { return };
        if !self.state.controls_are_on() || self.state.heroes.walkers[0].is_stepping() {
            return;
        }
        if self.state.is_action_press(Keys::USE)
            && !self.state.general.suspended(Suspend::Walkabouts)
        {
            self.vehicle_button(TriggerKind::VehicleUseButton, vehicle.use_button);
        }
        if self.state.is_action_press(Keys::MENU) {
            self.vehicle_button(TriggerKind::VehicleMenuButton, vehicle.menu_button);
        }
    }

    fn vehicle_button(&mut self, kind: TriggerKind, action: i32) {
        match action {
            0 => self.state.dismount(),
            -1 if self.state.map.settings[map_word::MENU_KEY_DISABLED] <= 0 => {
                _ = self.open_menu(0, false)
            }
            _ => self.trigger(kind, action, &[], Cause::Input),
        }
    }
}
