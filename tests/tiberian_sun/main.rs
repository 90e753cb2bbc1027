//! The Tiberian Sun engine, through the public API and the command line alone.
//!
//! Expected values come from the game's rules, not from traces of ours.

mod event_14;
mod lint;
mod loading;
mod mission;
#[cfg(feature = "cli")]
mod planted;
#[cfg(feature = "cli")]
#[path = "../support/project.rs"]
#[allow(dead_code, reason = "shared with other test programs")]
mod project;
mod triggers;
#[cfg(feature = "cli")]
mod why;
mod world;
