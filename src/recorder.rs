//! Recording real play from inside a game's own loop.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::input::{SlotInput, spell};
use crate::recording::rec::{self, Journal};
use crate::recording::{Form, TICKS_MAX};
use crate::{Engine, Error, Files, Harness, Recording, Result, Setup, Trace, paths};

/// Records a game as it is played, so that real play becomes a test.
///
/// Each input and tick reaches the disk before the game sees it. If the game panics, the recording
/// is finished as the stack unwinds, and its last tick is the one that panicked. If the process is
/// killed or aborts, a journal is left (`a.play.rec` for `a.play`), which `convert` recovers.
///
/// ```
/// # use tickproof::{Engine, Result, Setup, Trace};
/// # struct Game;
/// # impl Engine for Game {
/// #     const NAME: &str = "game";
/// #     type Input = u8;
/// #     fn start(_: &Setup) -> Result<Self> { Ok(Game) }
/// #     fn apply(&mut self, _: &u8, _: &mut Trace) -> Result<()> { Ok(()) }
/// #     fn step(&mut self, _: &mut Trace) -> Result<()> { Ok(()) }
/// # }
/// # fn poll_inputs() -> Vec<u8> { vec![1] }
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("session.play");
/// use tickproof::{Recorder, Recording};
///
/// let mut recorder = Recorder::<Game>::create(&file, &Recording::new().seed(7))?;
/// let mut game = Game::start(recorder.setup())?;
/// for _frame in 0..60 {
///     for input in poll_inputs() {
///         game.apply(&input, recorder.input(&input)?)?;
///     }
///     game.step(recorder.tick()?)?;
/// }
/// recorder.finish()?;
/// # Ok::<(), tickproof::Error>(())
/// ```
pub struct Recorder<E> {
    file: PathBuf,
    /// `None` once the recording is finished.
    journal: Option<Journal>,
    setup: Setup,
    /// Takes the live game's events, which nothing reads.
    trace: Trace,
    /// The tick that the next input belongs to.
    tick: u64,
    /// The length of the run so far, counting a tick that has had only inputs.
    ticks: u64,
    engine: PhantomData<fn() -> E>,
}

impl<E: Engine> Recorder<E> {
    /// Starts a `.play` or `.rec` file, which must not exist yet. `start` gives the content, seed
    /// and settings, and has no inputs.
    pub fn create(file: impl AsRef<Path>, start: &Recording) -> Result<Self> {
        let file = file.as_ref();
        let journal = match Form::required(file)? {
            Form::Play => file.with_added_extension("rec"),
            Form::Rec => file.to_owned(),
        };
        if let Some(taken) = [file, &journal].into_iter().find(|file| file.exists()) {
            return Err(Error::in_file(taken, "this recording exists already")
                .help("record to another name"));
        }
        if !start.inputs.is_empty() {
            return Err(Error::new("a live recording cannot start with inputs"));
        }
        let harness = Harness::new::<E>();
        let setup = harness.script(start)?.setup;
        let mut header = harness.moved(start, file)?;
        header.ticks = None;
        let journal = Some(Journal::create(&paths::resolved(&journal), &header)?);
        let (file, trace) = (paths::resolved(file), Trace::default());
        Ok(Self { file, journal, setup, trace, tick: 0, ticks: 0, engine: PhantomData })
    }

    /// What to start the game with, so that it starts as its replays will.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Records an input, and gives a trace to apply it with.
    pub fn input(&mut self, input: &E::Input) -> Result<&mut Trace> {
        self.record(input)
    }

    /// Records that the game is about to save to a slot.
    pub fn save(&mut self, slot: &str) -> Result<()> {
        self.record(&SlotInput::Save(slot.to_owned())).map(drop)
    }

    /// Records that the game is about to load a slot that it saved during this recording, and
    /// gives a trace to load it with.
    pub fn load(&mut self, slot: &str) -> Result<&mut Trace> {
        self.record(&SlotInput::Load(slot.to_owned()))
    }

    /// Records that the game is about to step, and gives a trace to step it with.
    pub fn tick(&mut self) -> Result<&mut Trace> {
        let ticks = self.tick + 1;
        self.reach()?.reached(ticks)?;
        self.tick = ticks;
        Ok(self.empty_trace())
    }

    fn record(&mut self, input: &impl Serialize) -> Result<&mut Trace> {
        let (tick, text) = (self.tick, spell(input)?);
        self.reach()?.input(tick, &text)?;
        Ok(self.empty_trace())
    }

    /// Makes the current tick part of the run.
    fn reach(&mut self) -> Result<&mut Journal> {
        if self.tick == TICKS_MAX {
            return Err(Error::in_file(&self.file, format!("a run has at most {TICKS_MAX} ticks")));
        }
        self.ticks = self.tick + 1;
        Ok(self.journal.as_mut().expect("finishing consumes the recorder"))
    }

    fn empty_trace(&mut self) -> &mut Trace {
        self.trace.begin_tick(self.tick);
        &mut self.trace
    }
}

impl<E> Recorder<E> {
    /// Finishes the recording. Dropping the recorder does the same, but cannot report an error.
    pub fn finish(mut self) -> Result<()> {
        self.close()
    }

    fn close(&mut self) -> Result<()> {
        let Some(journal) = self.journal.take() else { return Ok(()) };
        let journalled = journal.path().to_owned();
        journal.finish(self.ticks)?;
        // Writing it again drops the journal's entry for every tick.
        let recording = rec::read(&journalled, &Files::disk().read(&journalled)?)?.whole()?;
        recording.save(&self.file)?;
        if journalled != self.file {
            std::fs::remove_file(&journalled)
                .map_err(|why| paths::unwritable(&journalled, &why))?;
        }
        Ok(())
    }
}

impl<E> Drop for Recorder<E> {
    fn drop(&mut self) {
        // On an error the journal stays, and still holds every input.
        let _ = self.close();
    }
}
