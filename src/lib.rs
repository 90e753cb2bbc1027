//! Record and replay game trigger logic, and learn what changed and why.
//!
//! A *recording* holds inputs. Played through a deterministic [`Engine`], it gives a trace of what the
//! triggers did on each tick, which is compared with a *golden* file. A failure is told in the game's
//! own names:
//!
//! ```text
//! FAIL recordings/poison.play
//!   tick 9 (0:00)  reordered  "heal" now fires before "poison" (6 times, to tick 79)
//! ```
//!
//! # An engine
//!
//! A game brings its own input type and three methods.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use tickproof::{Engine, Harness, Recording, Result, Setup, Trace};
//!
//! #[derive(Serialize, Deserialize)]
//! #[serde(rename_all = "snake_case")]
//! enum Input {
//!     Light { fuse: u32 },
//! }
//!
//! struct Bomb {
//!     fuse: u32,
//! }
//!
//! impl Engine for Bomb {
//!     const NAME: &str = "bomb";
//!     type Input = Input;
//!
//!     fn start(_: &Setup) -> Result<Self> {
//!         Ok(Self { fuse: 0 })
//!     }
//!
//!     fn apply(&mut self, Input::Light { fuse }: &Input, _: &mut Trace) -> Result<()> {
//!         self.fuse = *fuse;
//!         Ok(())
//!     }
//!
//!     fn step(&mut self, trace: &mut Trace) -> Result<()> {
//!         if self.fuse == 1 {
//!             trace.fire("blast").because_of_input();
//!         }
//!         self.fuse = self.fuse.saturating_sub(1);
//!         Ok(())
//!     }
//! }
//!
//! // Build a recording in code, and play it.
//! let harness = Harness::new::<Bomb>();
//! let recording = Recording::new().ticks(60).input(10, &Input::Light { fuse: 5 });
//! let events = harness.events(&recording)?;
//! assert_eq!((events[1].tick, events[1].to_string()), (14, "fire blast".into()));
//!
//! // Test that the engine is deterministic.
//! assert!(harness.check(&recording)?.passed());
//!
//! // The same recording, as the text of `recordings/blast.play`.
//! let text = "tickproof recording 1\nticks: 60\n10 light(fuse: 5)";
//! assert_eq!(harness.events(&Recording::parse("blast.play", text)?)?, events);
//! # Ok::<(), tickproof::Error>(())
//! ```
//!
//! # Recordings as tests
//!
//! [`Harness::assert`] checks `recordings/blast.play` against `golden/blast.trace` from an ordinary
//! test. `TICKPROOF_BLESS=1 cargo test` writes the golden, which you review and commit.
//!
//! ```no_run
//! # fn example<Bomb: tickproof::Engine>() {
//! tickproof::Harness::new::<Bomb>().assert("recordings/blast.play");
//! # }
//! ```
//!
//! A [`Recorder`] in the game's own loop turns real play, or a crash, into such a recording.
//!
//! # Features
//!
//! All are on by default. A game that ships with this crate wants `default-features = false`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `test` | `Harness::test`: each recording is a `cargo test` case |
//! | `cli` | `Harness::main`: the whole command line (`verify`, `why`, `diff`, `check`…) for your engine |
//! | `tui` | Recording by playing in a terminal |
//! | `process` | `Process`: engines in any language, over JSON lines |
//! | `tiberian-sun`, `ohrrpgce`, `megalo` | The built-in [`engines`], in [`Harness::builtin`] |

// Much of the core is there for the command line, and the full build checks that it is all used.
#![cfg_attr(not(feature = "tui"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod diff;
mod engine;
pub mod engines;
mod error;
mod event;
#[cfg(fuzzing)]
pub mod fuzzing;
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

pub use analysis::check::{Check, Pass};
// For this crate's tests and benchmarks. A game prints a `Check`, or reads it as JSON.
#[doc(hidden)]
pub use analysis::check::{Checked, Verdict};
pub use engine::{
    Catalog, Engine, Explore, Files, Finding, Footprint, Imported, Meter, Panel, Rate, Reorder,
    Save, Saves, Scene, Setup, Snapshot, State, Step, Trigger, View,
};
#[cfg(feature = "process")]
pub use engines::process::Process;
pub use error::{Error, Location, Result};
pub use event::{Event, Kind, Value};
pub use harness::Harness;
pub use recorder::Recorder;
pub use recording::Recording;
pub use replay::Replay;
pub use trace::{Emitted, Fork, Trace};

#[cfg(doctest)]
#[doc = include_str!("../docs/own-engine.md")]
struct OwnEngineGuide;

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
