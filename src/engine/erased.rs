//! Engines with their types erased, so that everything above them is written and compiled once.

use std::any::Any;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "tui")]
use super::shape::Shape;
use super::{
    Catalog, Engine, Explore, Imported, Rate, Reorder, Saves, Scene, Setup, Snapshot, State, Step,
    View,
};
use crate::input::{Input, Timed};
use crate::{Result, Trace};

/// An engine's constants.
#[derive(Clone, Debug)]
pub(crate) struct About {
    pub name: String,
    pub revision: u32,
    pub extensions: Vec<String>,
    pub path_settings: Vec<String>,
}

/// An engine before it starts.
pub(crate) trait Model: Send + Sync {
    fn about(&self) -> &About;

    /// Readies an engine that a recording has chosen. It may fill in [`about`](Self::about).
    fn connect(&self) -> Result<()> {
        Ok(())
    }

    /// Reads one of the engine's own inputs from RON.
    fn parse(&self, text: &str) -> Result<Input>;

    /// The names and fields of those inputs, for completion.
    #[cfg(feature = "tui")]
    fn shape(&self) -> Shape {
        Shape::Unknown
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Machine>>;

    fn import(&self, _setup: &Setup, _file: &Path) -> Option<Result<Imported<Input>>> {
        None
    }
}

/// A running engine. The methods are those of [`Engine`].
pub(crate) trait Machine {
    /// Tells of the inputs to come in a span of ticks, for an engine that works ahead in batches.
    fn foresee(&mut self, _inputs: &[Timed], _ticks: std::ops::Range<u64>) {}

    /// A failure in one of the methods that cannot give one, such as [`state`](Self::state).
    fn fault(&self) -> Result<()> {
        Ok(())
    }

    fn apply(&mut self, input: &dyn Any, trace: &mut Trace) -> Result<()>;
    /// Runs one tick, unless the game has ended.
    fn step(&mut self, trace: &mut Trace) -> Result<()>;
    fn rate(&self) -> Rate;
    fn ended(&self) -> bool;
    fn snapshot(&self) -> Option<Arc<dyn Restore>>;
    fn state(&self, state: &mut State);
    fn saves(&mut self) -> Option<&mut dyn Saves>;
    fn catalog(&self) -> Option<&dyn Catalog>;
    fn explore(&self) -> Option<Box<dyn Explore<Input> + '_>>;
    fn reorder(&mut self) -> Option<&mut dyn Reorder>;
    fn view(&self) -> Option<Box<dyn View<Input> + '_>>;
}

pub(crate) trait Restore: Send + Sync {
    fn restore(&self) -> Box<dyn Machine>;
}

pub(crate) struct TypedModel<E> {
    about: About,
    engine: PhantomData<fn() -> E>,
}

impl<E: Engine> TypedModel<E> {
    pub fn new() -> Self {
        let owned = |words: &[&str]| words.iter().map(|word| word.to_ascii_lowercase()).collect();
        let about = About {
            name: E::NAME.into(),
            revision: E::REVISION,
            extensions: owned(E::EXTENSIONS),
            path_settings: owned(E::PATH_SETTINGS),
        };
        Self { about, engine: PhantomData }
    }
}

impl<E: Engine> Model for TypedModel<E> {
    fn about(&self) -> &About {
        &self.about
    }

    fn parse(&self, text: &str) -> Result<Input> {
        Input::parse::<E::Input>(text)
    }

    #[cfg(feature = "tui")]
    fn shape(&self) -> Shape {
        Shape::of::<E::Input>()
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Machine>> {
        Ok(Box::new(Typed(E::start(setup)?)))
    }

    fn import(&self, setup: &Setup, file: &Path) -> Option<Result<Imported<Input>>> {
        Some(E::import(setup, file)?.and_then(|Imported { ticks, seed, settings, inputs }| {
            let inputs = inputs.into_iter().map(|(tick, input)| Ok((tick, Input::new(input)?)));
            Ok(Imported { ticks, seed, settings, inputs: inputs.collect::<Result<_>>()? })
        }))
    }
}

struct Typed<E>(E);

impl<E: Engine> Machine for Typed<E> {
    fn apply(&mut self, input: &dyn Any, trace: &mut Trace) -> Result<()> {
        self.0.apply(input.downcast_ref().expect("this engine parsed the input"), trace)
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        if self.0.ended() { Ok(()) } else { self.0.step(trace) }
    }

    fn rate(&self) -> Rate {
        self.0.rate()
    }

    fn ended(&self) -> bool {
        self.0.ended()
    }

    fn snapshot(&self) -> Option<Arc<dyn Restore>> {
        Some(Arc::new(self.0.snapshot()?))
    }

    fn state(&self, state: &mut State) {
        self.0.state(state);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        self.0.saves()
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        self.0.catalog()
    }

    fn explore(&self) -> Option<Box<dyn Explore<Input> + '_>> {
        Some(Box::new(Erasing::<E, _>(self.0.explore()?, PhantomData)))
    }

    fn reorder(&mut self) -> Option<&mut dyn Reorder> {
        self.0.reorder()
    }

    fn view(&self) -> Option<Box<dyn View<Input> + '_>> {
        Some(Box::new(Erasing::<E, _>(self.0.view()?, PhantomData)))
    }
}

impl<E: Engine> Restore for Snapshot<E> {
    fn restore(&self) -> Box<dyn Machine> {
        Box::new(Typed((self.0)()))
    }
}

/// A capability whose inputs come out erased. One that RON cannot spell could not be recorded, so
/// it is not offered.
struct Erasing<E, C>(C, PhantomData<E>);

impl<E: Engine> Explore<Input> for Erasing<E, &dyn Explore<E::Input>> {
    fn candidates(&self) -> Vec<Input> {
        self.0.candidates().into_iter().flat_map(Input::new).collect()
    }

    fn hints(&self, trigger: &str) -> Vec<Vec<Step<Input>>> {
        erase_plans::<E>(self.0.hints(trigger))
    }

    fn detours(&self, fork: &crate::Fork) -> Vec<Vec<Step<Input>>> {
        erase_plans::<E>(self.0.detours(fork))
    }

    fn variants(&self) -> Vec<Vec<(String, String)>> {
        self.0.variants()
    }

    fn work(&self) -> Option<u64> {
        self.0.work()
    }
}

fn erase_plans<E: Engine>(plans: Vec<Vec<Step<E::Input>>>) -> Vec<Vec<Step<Input>>> {
    let erase = |step| match step {
        Step::Input(input) => Input::new(input).ok().map(Step::Input),
        Step::Wait(ticks) => Some(Step::Wait(ticks)),
    };
    plans.into_iter().filter_map(|plan| plan.into_iter().map(erase).collect()).collect()
}

impl<E: Engine> View<Input> for Erasing<E, &dyn View<E::Input>> {
    fn scene(&self, columns: usize, rows: usize) -> Scene {
        self.0.scene(columns, rows)
    }

    fn key(&self, name: &str) -> Option<Input> {
        Input::new(self.0.key(name)?).ok()
    }
}
