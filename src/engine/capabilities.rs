//! The optional capabilities of a running engine.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Fork, Result, Trace};

/// An exact copy of a running engine, from which any number of runs can go on, on any thread.
pub struct Snapshot<E>(pub(crate) Box<dyn Fn() -> E + Send + Sync>);

impl<E: 'static> Snapshot<E> {
    /// A snapshot made by cloning.
    pub fn of(engine: &E) -> Self
    where
        E: Clone + Send + Sync,
    {
        let engine = engine.clone();
        Self::with(move || engine.clone())
    }

    /// A snapshot that `rebuild` restores, for an engine that cannot be cloned.
    pub fn with(rebuild: impl Fn() -> E + Send + Sync + 'static) -> Self {
        Self(Box::new(rebuild))
    }
}

/// The game's own saves, behind the `save("slot")` and `load("slot")` inputs. Unlike a snapshot, a
/// save keeps only what the game keeps. The harness holds the slots.
pub trait Saves {
    /// Saves the game.
    fn save(&self) -> Result<Save>;

    /// Loads what [`save`](Self::save) gave, perhaps after the game has ended.
    fn load(&mut self, save: &Save, trace: &mut Trace) -> Result<()>;

    /// Whether loading loses this field of [`Engine::state`](crate::Engine::state) by design.
    /// `check` shows such a loss, but does not fail on it.
    fn forgets(&self, _field: &str) -> bool {
        false
    }
}

/// A saved game of any type: the bytes of a save file, or a struct.
#[derive(Clone)]
pub struct Save(Arc<dyn Any + Send + Sync>);

impl Save {
    /// Wraps what the game saved.
    pub fn new(saved: impl Any + Send + Sync) -> Self {
        Self(Arc::new(saved))
    }

    /// What was wrapped. It is an error to ask for another type.
    pub fn get<T: Any>(&self) -> Result<&T> {
        let name = std::any::type_name::<T>();
        self.0.downcast_ref().ok_or_else(|| Error::new(format!("the save is not a `{name}`")))
    }
}

/// One step of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<I> {
    /// Applies an input on the current tick.
    Input(I),
    /// Lets so many ticks run.
    Wait(u64),
}

/// What the search behind `init` can try. It offers only what a player or the world could do, not
/// direct writes to variables, and its answers depend on the game's state alone.
pub trait Explore<I> {
    /// Inputs that make sense now, from which random play picks.
    fn candidates(&self) -> Vec<I>;

    /// Short plans, best first, that from the present state should make a trigger fire or bring
    /// it closer. A plan may fail, and its last step is usually a wait.
    fn hints(&self, _trigger: &str) -> Vec<Vec<Step<I>>> {
        Vec::new()
    }

    /// Plans, best first, that from the present state should have a question answered the other
    /// way. The question is one that the engine gave to [`Trace::fork`].
    fn detours(&self, _fork: &Fork) -> Vec<Vec<Step<I>>> {
        Vec::new()
    }

    /// Other settings under which other triggers can fire, such as each difficulty. Each entry is
    /// one set of keys and values to start a game with.
    fn variants(&self) -> Vec<Vec<(String, String)>> {
        Vec::new()
    }

    /// The work done since the game started, if some ticks cost far more than others. One unit is
    /// about ten nanoseconds. It is counted, never timed, so a search ends alike on every machine.
    /// Hints that take long to work out add to it through a [`Meter`].
    fn work(&self) -> Option<u64> {
        None
    }
}

/// Counts work that is done behind `&self`, such as playing ahead in [`Explore::hints`].
/// A clone counts on by itself, so games on other threads do not disturb one another.
#[derive(Debug, Default)]
pub struct Meter(AtomicU64);

impl Meter {
    /// Adds units of work.
    pub fn add(&self, work: u64) {
        self.0.fetch_add(work, Ordering::Relaxed);
    }

    /// The work so far.
    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for Meter {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

/// The named state that a trigger may touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// What it may read.
    pub reads: BTreeSet<String>,
    /// What it may write.
    pub writes: BTreeSet<String>,
}

/// Running two triggers of one tick in the other order.
pub trait Reorder {
    /// What a trigger may read and write. Two triggers are only tried in the other order if one
    /// writes what the other touches; `None` means that it may touch anything.
    fn footprint(&self, _trigger: &str) -> Option<Footprint> {
        None
    }

    /// Pairs of a trigger that fired on the last tick with others that left no event, but whose
    /// order with it may matter: one whose chance it took, say. Each is in running order.
    fn silent_pairs(&self, _fired: &str) -> Vec<[String; 2]> {
        Vec::new()
    }

    /// Makes `second` run before `first` on the next tick, as if the author had exchanged them.
    /// Gives `false` if their order is not the author's to choose.
    fn swap(&mut self, first: &str, second: &str) -> bool;
}

/// What the terminal recorder shows of the game, and the keys that play it.
pub trait View<I> {
    /// The game as characters, in at most so many columns and rows.
    fn scene(&self, columns: usize, rows: usize) -> Scene;

    /// The input for a tap on a key: `up`, `down`, `left`, `right`, `enter`, `space`, `esc`, `tab`,
    /// `backspace`, or a single lower-case character.
    fn key(&self, _name: &str) -> Option<I> {
        None
    }
}

/// A picture made of characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    /// What is shown, such as a map's name.
    pub title: String,
    /// The picture, a row a line.
    pub rows: Vec<String>,
    /// What the characters stand for.
    pub legend: String,
    /// Text boxes and menus over the picture, the topmost last.
    pub panels: Vec<Panel>,
}

/// A text box or a menu.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Panel {
    /// Its name.
    pub title: String,
    /// Its text or items.
    pub lines: Vec<String>,
    /// The line that the cursor is on.
    pub selected: Option<usize>,
}

/// A recording that was read from a game's own format.
#[derive(Clone, Debug)]
pub struct Imported<I> {
    /// The length of the run.
    pub ticks: u64,
    /// The seed of the game's random numbers.
    pub seed: u64,
    /// Settings that the inputs rely on.
    pub settings: Vec<(String, String)>,
    /// Each input with its tick, in order.
    pub inputs: Vec<(u64, I)>,
}
