//! A game in play: the state that changes, and the rules that change it.

mod assumptions;
mod batches;
pub mod battle;
pub mod camera;
pub mod collision;
pub mod heroes;
mod inventory;
pub mod keys;
pub mod layout;
pub mod maps;
mod memory;
pub mod menus;
mod npc_moves;
pub mod npcs;
pub mod party;
pub mod pathfind;
pub mod questions;
pub mod saves;
pub mod schedule;
mod screens;
pub mod slices;
pub mod stats;
pub mod strings;
pub mod sweep;
pub mod tags;
pub mod text_boxes;
pub mod tick;
pub mod tilesets;
pub mod timers;
pub mod vehicles;
pub mod walkabouts;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::battle::Battles;
use self::heroes::Heroes;
use self::keys::Keyboard;
use self::maps::{Place, StoredMaps};
use self::menus::Menus;
use self::npcs::Npc;
use self::party::Party;
use self::saves::SaveSlot;
use self::schedule::Schedule;
use self::slices::Slices;
use self::strings::Strings;
use self::text_boxes::OpenBox;
use self::tick::{FadeIn, Requests};
use self::tilesets::{LAYERS, Layer};
use self::timers::Timer;
use self::vehicles::Ride;
use super::game::Game;
use super::game::colors::Colors;
use super::game::general::{General, word};
use super::game::map::{Bits, NpcDefinition};
use super::game::point::Point;
use super::script::globals::Globals;
use super::script::random::Random;
use crate::Trace;

/// A machine at work for one input or one tick.
pub struct Play<'a> {
    pub game: &'a Game,
    pub state: &'a mut State,
    pub trace: &'a mut Trace,
}

/// Everything that loading or restarting the game replaces, and the session, which outlives that. Large parts that seldom change
/// are shared between clones.
#[derive(Clone)]
pub struct State {
    pub session: Session,
    pub general: General,
    pub schedule: Schedule,
    pub requests: Requests,
    pub globals: Globals,
    pub tags: Bits,
    pub one_time_flags: Bits,
    pub strings: Strings,
    pub timers: Vec<Timer>,
    pub map: Place,
    pub stored_maps: StoredMaps,
    pub shared_definitions: Arc<Vec<NpcDefinition>>,
    /// By rising slot, without the empty ones.
    pub npcs: Vec<Npc>,
    pub heroes: Heroes,
    pub party: Arc<Party>,
    pub ride: Option<Ride>,
    pub text_box: Option<OpenBox>,
    /// The NPC whose text box is showing: its slot, and the way to face when the talk is over.
    pub speaker: Option<npcs::Speaker>,
    pub menus: Menus,
    pub slices: Slices,
    pub colors: Arc<Colors>,
    /// Empty unless a script asks about them.
    pub layers: Vec<Layer>,
    pub camera: Point,
    pub battles: Battles,
    pub fade_in: Option<FadeIn>,
    pub song: i32,
    pub last_save_slot: i32,
    pub takes_text: bool,
}

/// What belongs to the player's sitting, and not to one game.
#[derive(Clone, Default)]
pub struct Session {
    pub keyboard: Keyboard,
    pub random: Random,
    /// The virtual clock.
    pub microseconds: u64,
    /// The game's numbered save slots, which are not the harness's named ones.
    pub save_slots: Arc<BTreeMap<i32, SaveSlot>>,
    /// Recorded answers to what is not modelled, by name and then by arguments. Those under `None` are for any.
    pub answers: Arc<BTreeMap<String, BTreeMap<Option<String>, i32>>>,
    pub battle_plan: Option<battle::Plan>,
    /// Under `clock=polls`, the extra polls of the keyboard that have yet to take up a tick.
    pub polls_owed: Option<u32>,
    pub reverses_queue: bool,
    /// Two scripts that are to change places in the next tick's queue.
    pub swap: Option<[super::script::ScriptIndex; 2]>,
    /// The work done, in units of about ten nanoseconds.
    pub work: u64,
    /// The scripts that have been triggered and have started.
    pub fired: Bits,
    /// A lower limit than usual on the work of scripts, for a rehearsal.
    pub fuel_per_tick: Option<i64>,
    pub ended: bool,
}

impl State {
    /// The state before a game is started or loaded.
    pub fn blank(game: &Game, session: Session) -> Self {
        Self {
            session,
            general: game.general.clone(),
            schedule: Schedule::default(),
            requests: Requests::default(),
            globals: Globals::default(),
            tags: Bits::default(),
            one_time_flags: Bits::default(),
            strings: Strings::default(),
            timers: vec![Timer::default(); timers::FIRST_COUNT],
            map: Place::new(game, 0),
            stored_maps: StoredMaps::default(),
            shared_definitions: game.shared_definitions.clone(),
            npcs: Vec::new(),
            heroes: Heroes::default(),
            party: Arc::default(),
            ride: None,
            text_box: None,
            speaker: None,
            menus: Menus::default(),
            slices: Slices::new(game),
            colors: game.colors(game.general.0[word::PALETTE]),
            layers: vec![Layer::default(); if game.tracks_tilesets { LAYERS } else { 0 }],
            camera: Point::ZERO,
            battles: Battles::default(),
            fade_in: None,
            song: -1,
            last_save_slot: 0,
            takes_text: false,
        }
    }
}

/// Adds a list of arguments to an event.
pub fn with_arguments<'a>(event: crate::Emitted<'a>, arguments: &[i32]) -> crate::Emitted<'a> {
    match arguments {
        [] => event,
        [only] => event.with("args", *only),
        _ => event.with("args", &*listed(arguments)),
    }
}

fn listed(arguments: &[i32]) -> String {
    let mut list = String::with_capacity(arguments.len() * 4);
    for &argument in arguments {
        list.push_str(itoa::Buffer::new().format(argument));
        list.push(',');
    }
    list.pop();
    list
}
