//! The Tiberian Sun engine, through the public API alone.
//!
//! Expected values come from the game's rules, not from traces of ours.

mod event_14;
mod loading;
mod mission;
mod triggers;
mod world;
