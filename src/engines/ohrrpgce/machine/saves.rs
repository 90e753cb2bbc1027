//! Saved games, which keep only what the game's own saves keep.
//!
//! Timers, running scripts, NPCs, changes to maps, menus, the text box and the heroes' speed are all lost.

use std::sync::Arc;

use super::heroes::{Pose, RANKS};
use super::maps::Arrival;
use super::party::Party;
use super::schedule::Cause;
use super::slices::Slices;
use super::strings::{Embeddings, Strings};
use super::vehicles::Ride;
use super::{Play, State};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{General, Preference, word};
use crate::engines::ohrrpgce::game::map::Bits;
use crate::engines::ohrrpgce::game::point::Point;
use crate::engines::ohrrpgce::game::records::STATS;
use crate::engines::ohrrpgce::script::globals::Globals;

pub const SLOTS: std::ops::RangeInclusive<i32> = 1..=1000;
/// Doors, timers, choice controls and walkabouts, which were added later, are not saved as suspended.
const SAVED_SUSPEND_BITS: i32 = 0x3ff;

#[derive(Clone)]
pub struct SavedGame {
    general: General,
    map: usize,
    poses: [Pose; RANKS],
    tags: Bits,
    one_time_flags: Bits,
    globals: Globals,
    party: Arc<Party>,
    ride: Option<(Ride, Point)>,
    camera: Point,
    battle_countdown: i32,
    strings: Strings,
    slices: Option<Slices>,
}

impl SavedGame {
    pub fn expand(&self, game: &Game, text: &[u8]) -> Vec<u8> {
        Embeddings { game, party: &self.party, globals: &self.globals, strings: &self.strings }
            .expand(text)
    }
}

/// Scripts can keep globals in a slot that holds no game.
#[derive(Clone)]
pub enum SaveSlot {
    Globals(Arc<Globals>),
    Game(Arc<SavedGame>),
}

impl SaveSlot {
    pub fn globals(&self) -> &Globals {
        match self {
            Self::Globals(globals) => globals,
            Self::Game(saved) => &saved.globals,
        }
    }

    pub fn globals_mut(&mut self) -> &mut Globals {
        match self {
            Self::Globals(globals) => Arc::make_mut(globals),
            Self::Game(saved) => &mut Arc::make_mut(saved).globals,
        }
    }
}

impl State {
    pub fn save(&self, game: &Game) -> SavedGame {
        let mut general = game.general.clone();
        let camera_and_time = word::CAMERA_MODE..=word::SECONDS;
        let caps =
            (word::STAT_CAPS..word::STAT_CAPS + STATS).chain([word::DAMAGE_CAP, word::LEVEL_CAP]);
        let restores_scripts = !game.general.preference(Preference::SavesLeaveScriptFields);
        let scripts =
            [word::DEATH_SCRIPT, word::LOAD_GAME_SCRIPT].into_iter().filter(|_| restores_scripts);
        for word in camera_and_time.chain(caps).chain(scripts) {
            general.0[word] = self.general.0[word];
        }
        general.0[word::SUSPENDED] = self.general.0[word::SUSPENDED] & SAVED_SUSPEND_BITS;
        let vehicle_position = |ride: &Ride| Some(self.npcs[self.npc_in_slot(ride.slot)?].position);
        SavedGame {
            general,
            map: self.map.number,
            poses: self.poses(),
            tags: self.tags.clone(),
            one_time_flags: self.one_time_flags.clone(),
            globals: self.globals.clone(),
            party: self.party.clone(),
            ride: self.ride.as_ref().and_then(|ride| Some((ride.clone(), vehicle_position(ride)?))),
            camera: self.camera,
            battle_countdown: self.battles.countdown,
            strings: if game.saves_strings { self.strings.clone() } else { Strings::default() },
            slices: game.saves_slices.then(|| self.slices.script_layer_only()),
        }
    }

    pub fn saved_game(&self, slot: i32) -> Option<&Arc<SavedGame>> {
        match self.session.save_slots.get(&slot)? {
            SaveSlot::Game(saved) => Some(saved),
            SaveSlot::Globals(_) => None,
        }
    }
}

impl Play<'_> {
    pub fn save_in_slot(&mut self, slot: i32) -> Option<()> {
        SLOTS.contains(&slot).then_some(())?;
        self.report_changes();
        let saved = SaveSlot::Game(Arc::new(self.state.save(self.game)));
        Arc::make_mut(&mut self.state.session.save_slots).insert(slot, saved);
        self.state.last_save_slot = slot;
        self.trace.effect("save").with("slot", slot);
        Some(())
    }

    pub fn delete_save(&mut self, slot: i32) {
        Arc::make_mut(&mut self.state.session.save_slots).remove(&slot);
    }

    /// The game is loaded at the end of the tick.
    pub fn request_load(&mut self, slot: i32, arguments: &[i32]) -> Option<()> {
        self.state.requests.load =
            Some((slot, self.state.saved_game(slot)?.clone(), arguments.to_vec()));
        Some(())
    }

    /// `slot` counts from 1, though the load-game script is given it from 0.
    pub fn load(&mut self, saved: &SavedGame, slot: i32, arguments: &[i32]) {
        self.trace.effect("load").with("slot", slot);
        self.clear();
        let (saved, state) = (saved.clone(), &mut *self.state);
        (state.general, state.tags, state.one_time_flags) =
            (saved.general, saved.tags, saved.one_time_flags);
        (state.globals, state.party, state.strings) = (saved.globals, saved.party, saved.strings);
        (state.camera, state.battles.countdown, state.last_save_slot) =
            (saved.camera, saved.battle_countdown, slot);
        state.globals.take_changes(|_, _| {});
        state.lay_trail(saved.poses);
        if let Some(slices) = saved.slices {
            state.slices = slices;
        }
        for (slot, hero) in state.party.clone().members() {
            self.trigger_field(TriggerKind::AddHero, &[slot, hero.id, 1], Cause::Plain);
        }
        self.trigger_field(TriggerKind::LoadGame, &[&[slot - 1], arguments].concat(), Cause::Plain);
        self.enter_map(saved.map, saved.poses[0].position, Arrival::Load);
        if let Some((ride, position)) = saved.ride {
            let state = &mut *self.state;
            if let Some(npc) = state.npc_in_slot(ride.slot) {
                state.npcs[npc].position = position;
            }
            state.set_hero_speed(0, ride.vehicle.speed);
            state
                .heroes
                .walkers
                .iter_mut()
                .for_each(|walker| walker.height = ride.vehicle.elevation);
            state.ride = Some(ride);
        }
        self.party_changed();
    }
}
