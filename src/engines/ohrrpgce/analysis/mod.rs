//! The optional capabilities: what the harness can ask about a game, beyond running it.

pub mod answers;
mod catalog;
mod errands;
mod explore;
mod lint;
pub mod misses;
mod races;
pub mod variables;
mod view;
pub mod ways;

use std::collections::BTreeSet;

use super::game::Game;
use super::machine::keys::Keys;
use super::script::ScriptIndex;
use super::script::uses::{Constants, Use};

/// The IDs of the commands that analyses look for in scripts.
mod command {
    pub const SHOW_TEXT_BOX: u16 = 11;
    pub const CHECK_TAG: u16 = 12;
    pub const SET_TAG: u16 = 13;
    pub const GET_ITEM: u16 = 17;
    pub const USE_SHOP: u16 = 37;
    pub const ADD_HERO: u16 = 66;
    pub const DELETE_HERO: u16 = 67;
    pub const SWAP_OUT_HERO: u16 = 68;
    pub const SWAP_BY_POSITION: u16 = 89;
    pub const CREATE_NPC: u16 = 125;
    pub const SET_STRING: u16 = 251;
    pub const SET_TIMER: u16 = 260;
    pub const OPEN_MENU: u16 = 274;
    /// Those whose first argument is a key to test or to wait for.
    pub const KEY_TESTS: [u16; 6] = [30, 235, 244, 676, 677, 747];
}

impl Game {
    /// Each call of a command, with the script that makes it.
    fn calls_of(&self, command: u16) -> impl Iterator<Item = (ScriptIndex, Constants)> {
        (0..=ScriptIndex::MAX).zip(&self.scripts.all).flat_map(move |(index, script)| {
            script.uses.iter().filter_map(move |used| match *used {
                Use::Command(id, constants) if id == command => Some((index, constants)),
                _ => None,
            })
        })
    }

    /// The scancodes that scripts ask about.
    fn tested_keys(&self) -> BTreeSet<u8> {
        let calls = command::KEY_TESTS.into_iter().flat_map(|command| self.calls_of(command));
        let keys = calls.filter_map(|(_, constants)| Keys::from_code(constants[0]?));
        keys.filter(|keys| *keys != Keys::default()).map(Keys::example).collect()
    }

    /// The scripts that timers are set to run, each with the script that sets the timer.
    fn timer_scripts(&self) -> impl Iterator<Item = (ScriptIndex, ScriptIndex)> {
        self.calls_of(command::SET_TIMER).filter_map(|(setter, constants)| {
            Some((self.scripts.script_of(constants[3]?)?, setter))
        })
    }
}
