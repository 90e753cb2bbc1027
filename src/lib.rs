//! Record and replay game trigger logic.

#![allow(dead_code, unused_imports, clippy::let_and_return)]

mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod diff;
mod engine;
pub mod engines;
mod error;
mod event;
mod git;
mod golden;
mod harness;
mod input;
mod paths;
mod recorder;
mod recording;
mod replay;
mod report;
mod suite;
mod testing;
mod text;
mod trace;

pub use analysis::check::{Check, Checked, Difference, Pass, Verdict};
pub use engine::{
    Catalog, Engine, Explore, Files, Finding, Footprint, Imported, Panel, Rate, Reorder, Save,
    Saves, Scene, Setup, Snapshot, State, Step, Trigger, View,
};
#[cfg(feature = "process")]
pub use engines::process::Process;
pub use error::{Error, Location, Result};
pub use event::{Event, Kind, Value};
pub use harness::Harness;
pub use recorder::Recorder;
pub use recording::Recording;
pub use replay::Replay;
pub use trace::{Emitted, Trace};

/// Settings for a property test that tries the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
