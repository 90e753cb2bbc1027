//! The recording being made: its inputs, its length and its journal. Nothing here draws.

use super::log::Log;
use super::playhead::Playhead;
use crate::engine::erased::{Machine, Model};
use crate::input::{Input, Timed};
use crate::recording::rec::Journal;
use crate::recording::{Recorded, TICKS_MAX};
use crate::replay::Script;
use crate::{Error, Recording, Result, Value};

/// What a recording holds from some tick on.
struct Branch {
    from: u64,
    inputs: Vec<(Recorded, Timed)>,
    length: u64,
}

/// Methods that play give `Ok(Some(_))` for an error of the game's, after which the session goes
/// on, and `Err` when it cannot.
pub(super) struct Session<'a> {
    script: Script,
    playhead: Playhead,
    /// Its inputs are `inputs` as they were written, with their comments.
    recording: &'a mut Recording,
    inputs: Vec<Timed>,
    journal: &'a mut Journal,
    /// What each edit replaced, the latest last.
    replaced: Vec<Branch>,
}

impl<'a> Session<'a> {
    /// Starts on tick 0 of a recording, which the journal must already hold. The recording is
    /// whole after every call, so it can be saved however the session ends.
    pub fn new(
        script: Script,
        recording: &'a mut Recording,
        journal: &'a mut Journal,
    ) -> Result<Self> {
        let (playhead, inputs) = (Playhead::new(script.clone())?, script.inputs.to_vec());
        Ok(Self { script, playhead, recording, inputs, journal, replaced: Vec::new() })
    }

    /// The next tick to run.
    pub fn tick(&self) -> u64 {
        self.playhead.tick()
    }

    pub fn length(&self) -> u64 {
        self.recording.ticks.unwrap_or(0)
    }

    pub fn inputs(&self) -> &[Timed] {
        &self.inputs
    }

    /// How many of the inputs have been applied.
    pub fn applied(&self) -> usize {
        self.inputs.partition_point(|timed| timed.tick < self.tick())
    }

    pub fn log(&self) -> &Log {
        &self.playhead.log
    }

    pub fn model(&self) -> &dyn Model {
        &*self.script.model
    }

    pub fn machine(&self) -> &dyn Machine {
        &*self.playhead.run.machine
    }

    pub fn state(&self) -> Vec<(String, Value<'static>)> {
        self.playhead.run.state()
    }

    /// Does a short part of the way to a tick. Only [`keep`](Self::keep) and a panic lengthen the
    /// recording: the tick on which the engine panics is kept, so that a replay shows the panic.
    pub fn approach(&mut self, tick: u64) -> Result<Option<Error>> {
        let error = self.playhead.approach(&self.inputs, tick.min(TICKS_MAX))?;
        if error.as_ref().is_some_and(Error::is_panic) {
            self.lengthen(self.tick() + 1)?;
        }
        Ok(error)
    }

    /// Goes the whole way to a tick.
    pub fn seek(&mut self, tick: u64) -> Result<Option<Error>> {
        while self.tick() != tick.min(TICKS_MAX) {
            if let Some(error) = self.approach(tick)? {
                return Ok(Some(error));
            }
        }
        Ok(None)
    }

    /// Makes the recording reach the present tick.
    pub fn keep(&mut self) -> Result<()> {
        self.lengthen(self.tick())
    }

    /// Gives inputs on the present tick and runs it. They replace all the inputs from here on,
    /// unless the game refuses one.
    pub fn enter(&mut self, inputs: Vec<Input>) -> Result<Option<Error>> {
        let from = self.tick();
        if from == TICKS_MAX {
            return Ok(Some(Error::new(format!("a run has at most {TICKS_MAX} ticks"))));
        }
        let both =
            |input: Input| (Recorded::new(from, input.text().clone()), Timed::new(from, input));
        self.edit(Branch {
            from,
            inputs: inputs.into_iter().map(both).collect(),
            length: self.length().max(from + 1),
        })?;
        let error = self.seek(from + 1)?;
        if error.as_ref().is_some_and(|error| !error.is_panic()) {
            self.undo()?;
        }
        Ok(error)
    }

    /// Ends the recording before the present tick.
    pub fn cut(&mut self) -> Result<()> {
        self.edit(Branch { from: self.tick(), inputs: Vec::new(), length: self.tick() })
    }

    /// Takes back the latest edit, if there is one, and gives the tick on which it was made.
    pub fn undo(&mut self) -> Result<Option<u64>> {
        let Some(branch) = self.replaced.pop() else { return Ok(None) };
        let from = branch.from;
        self.exchange(branch).map(|_| Some(from))
    }

    fn edit(&mut self, branch: Branch) -> Result<()> {
        self.keep()?;
        let replaced = self.exchange(branch)?;
        self.replaced.push(replaced);
        Ok(())
    }

    /// Puts a branch in the place of the present one, and gives that. The journal has the new
    /// inputs before the game sees them, because an engine can bring the whole process down.
    fn exchange(&mut self, branch: Branch) -> Result<Branch> {
        let Branch { from, inputs, length } = branch;
        let kept = self.inputs.partition_point(|timed| timed.tick < from);
        let old = self.recording.inputs.drain(kept..).zip(self.inputs.drain(kept..)).collect();
        let old = Branch { from, inputs: old, length: self.length() };
        for (recorded, timed) in inputs {
            self.recording.inputs.push(recorded);
            self.inputs.push(timed);
        }
        self.recording.ticks = Some(length);
        self.journal.replace(from, &self.recording.inputs[kept..], length)?;
        self.playhead.forget_from(from)?;
        Ok(old)
    }

    fn lengthen(&mut self, length: u64) -> Result<()> {
        if length <= self.length() {
            return Ok(());
        }
        self.recording.ticks = Some(length);
        self.journal.reached(length)
    }
}
