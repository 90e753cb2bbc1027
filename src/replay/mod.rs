//! Playing a recording through an engine.

mod guard;
mod run;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use guard::guarded;
pub(crate) use run::{Checkpoint, Run, lacks};

use crate::engine::erased::Model;
use crate::event::codec::Frame;
use crate::input::{Input, Timed};
use crate::{Catalog, Event, Result, Setup, Value};

/// A recording that is ready to play any number of times, on any thread. Clones are cheap.
#[derive(Clone)]
pub(crate) struct Script {
    pub model: Arc<dyn Model>,
    pub setup: Setup,
    pub inputs: Arc<[Timed]>,
    /// `None` is five game minutes, or up to the last input if that is later.
    pub ticks: Option<u64>,
}

impl Script {
    /// The game before its first tick, to be given inputs by the caller.
    pub fn start(&self) -> Result<Run> {
        Run::start(&*self.model, &self.setup)
    }

    pub fn replay(&self) -> Result<Replay> {
        let run = self.start()?;
        let after_inputs = self.inputs.last().map_or(0, |timed| timed.tick + 1);
        let ticks = self.ticks.unwrap_or(run.machine.rate().ticks_in(5 * 60).max(after_inputs));
        Ok(Replay { run, inputs: self.inputs.clone(), applied: 0, ticks })
    }

    /// Reads an input for this script's engine.
    pub fn input(&self, text: &str) -> Result<Input> {
        Input::read(&*self.model, text)
    }
}

/// A recording being played.
pub struct Replay {
    pub(crate) run: Run,
    inputs: Arc<[Timed]>,
    applied: usize,
    ticks: u64,
}

impl Replay {
    /// The length of the run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The next tick to run.
    pub fn tick(&self) -> u64 {
        self.run.tick()
    }

    /// Runs up to, but not including, a tick, and gives the events on the way.
    pub fn events_until(&mut self, tick: u64) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        while let Some(frame) = self.next_frame_before(tick)? {
            events.extend(frame.to_events());
        }
        Ok(events)
    }

    /// Runs to the end, and gives the events on the way.
    pub fn events(&mut self) -> Result<Vec<Event>> {
        self.events_until(self.ticks)
    }

    /// The game's state by name, as [`Engine::state`](crate::Engine::state) lists it.
    pub fn state(&self) -> Vec<(String, Value<'static>)> {
        self.run.state()
    }

    /// What the engine says about its content.
    pub fn catalog(&self) -> Option<&dyn Catalog> {
        self.run.machine.catalog()
    }

    /// Runs to the next tick that has events, or gives `None` at the end of the run.
    #[inline]
    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        self.next_frame_before(self.ticks)
    }

    /// Runs to the next tick that has events, or gives `None` once `tick` is the next to run.
    #[inline(always)]
    pub(crate) fn next_frame_before(&mut self, tick: u64) -> Result<Option<Frame<'_>>> {
        let mut inputs = &self.inputs[self.applied..];
        let frame = self.run.advance(&mut inputs, tick.min(self.ticks));
        self.applied = self.inputs.len() - inputs.len();
        frame
    }

    /// Runs up to, but not including, a tick.
    pub(crate) fn skip_to(&mut self, tick: u64) -> Result<()> {
        while self.next_frame_before(tick)?.is_some() {}
        Ok(())
    }

    /// Goes to a checkpoint that was taken from a replay of the same script.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) {
        self.run.restore(checkpoint);
        self.applied = self.inputs.partition_point(|timed| timed.tick < checkpoint.tick);
    }
}
