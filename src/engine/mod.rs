//! What a game implements to run under the harness.

mod capabilities;
pub(crate) mod catalog;
pub(crate) mod erased;
pub(crate) mod files;
mod flat;
mod rate;
pub(crate) mod setup;
#[cfg(feature = "tui")]
pub(crate) mod shape;
mod state;

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use capabilities::{
    Explore, Footprint, Imported, Meter, Panel, Reorder, Save, Saves, Scene, Snapshot, Step, View,
};
pub use catalog::{Catalog, Finding, Trigger};
pub use files::Files;
pub use rate::Rate;
pub use setup::Setup;
pub use state::State;

use crate::{Result, Trace};

/// A deterministic game: the same setup and inputs always give the same events.
///
/// Three methods are required. The rest are optional capabilities; a command that needs one that
/// is missing says which. After [`start`](Self::start) an engine must not look at files, clocks,
/// threads, the environment or the order of a hash map.
pub trait Engine: Sized + 'static {
    /// What recordings call this engine, in lower case.
    const NAME: &'static str;

    /// Raise this when the model's behaviour changes on purpose. Goldens note it, so that a
    /// failure can say that the engine changed and not the content.
    const REVISION: u32 = 1;

    /// The extensions, in lower case and without dots, of the content that this engine runs.
    const EXTENSIONS: &'static [&'static str] = &[];

    /// The settings that name a file. In a recording they are relative to it, as `content` is.
    const PATH_SETTINGS: &'static [&'static str] = &[];

    /// What a player or the world can do, spelt as RON in recordings. It is usually an enum with
    /// `#[serde(rename_all = "snake_case")]`. The harness adds `save("slot")` and `load("slot")`.
    type Input: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// The game before its first tick.
    fn start(setup: &Setup) -> Result<Self>;

    /// Applies one input, before its tick's step. The harness has already traced the input itself.
    fn apply(&mut self, input: &Self::Input, trace: &mut Trace) -> Result<()>;

    /// Runs one tick.
    fn step(&mut self, trace: &mut Trace) -> Result<()>;

    /// How fast ticks pass, for showing game time and for the default length of a run.
    fn rate(&self) -> Rate {
        Rate::per_second(60)
    }

    /// Whether the game is over. While it is, it does not step and inputs other than `load` are
    /// traced but not applied.
    fn ended(&self) -> bool {
        false
    }

    /// An exact copy in memory, for seeking and search: `Some(Snapshot::of(self))`.
    fn snapshot(&self) -> Option<Snapshot<Self>> {
        None
    }

    /// Lists the game's state by name, using the names of its `set` events where it has them.
    fn state(&self, _state: &mut State) {}

    /// The game's own saving and loading: `Some(self)`.
    fn saves(&mut self) -> Option<&mut dyn Saves> {
        None
    }

    /// The content's triggers, and what is wrong with them: `Some(self)`.
    fn catalog(&self) -> Option<&dyn Catalog> {
        None
    }

    /// Inputs worth trying, for making recordings by search: `Some(self)`.
    fn explore(&self) -> Option<&dyn Explore<Self::Input>> {
        None
    }

    /// Running triggers in another order, for finding races: `Some(self)`.
    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        None
    }

    /// A picture and keys, for recording in a terminal: `Some(self)`.
    fn view(&self) -> Option<&dyn View<Self::Input>> {
        None
    }

    /// Reads a recording in the game's own format, or gives `None` if `file` is not of that kind.
    fn import(_setup: &Setup, _file: &Path) -> Option<Result<Imported<Self::Input>>> {
        None
    }
}
