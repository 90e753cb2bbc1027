//! The only tick loop.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::guard::{guarded, install_hook};
use crate::engine::erased::{Machine, Model, Restore};
use crate::event::codec::Frame;
use crate::input::{SlotInput, Timed};
use crate::{Error, Result, Save, Setup, State, Trace, Value};

type Slots = Arc<BTreeMap<String, Save>>;

/// A running game, with its save slots and the events of its latest tick.
pub(crate) struct Run {
    pub machine: Box<dyn Machine>,
    pub trace: Trace,
    /// The next tick to run.
    tick: u64,
    slots: Slots,
}

/// An exact copy of a run between two ticks. Clones are cheap, and can go to other threads.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub tick: u64,
    machine: Arc<dyn Restore>,
    slots: Slots,
}

impl Checkpoint {
    /// A new run that goes on from here.
    pub fn resume(&self) -> Run {
        let (machine, slots) = (self.machine.restore(), self.slots.clone());
        Run { machine, trace: Trace::default(), tick: self.tick, slots }
    }
}

/// The error for a command that needs a capability which the engine lacks.
pub(crate) fn lacks(capability: &str, method: &str) -> Error {
    let owner = if method == "lint" { "Catalog" } else { "Engine" };
    let in_protocol = match method {
        "catalog" => "lists `triggers` in its answer to `start`",
        "explore" => "has `candidates` in `can`",
        "snapshot" => "has `snapshots` in `can`",
        "saves" => "has `saves` in `can`",
        "state" => "has `state` in `can`",
        _ => "cannot",
    };
    Error::new(format!("this needs {capability}, which the engine does not provide")).help(format!(
        "in Rust, implement `{owner}::{method}`; an engine over the protocol {in_protocol}"
    ))
}

impl Run {
    pub fn start(model: &dyn Model, setup: &Setup) -> Result<Self> {
        install_hook();
        let machine = guarded(|| model.start(setup))?;
        setup.refuse_unknown_settings()?;
        Ok(Self { machine, trace: Trace::default(), tick: 0, slots: Slots::default() })
    }

    /// The next tick to run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Runs until a tick has events and gives them, or gives `None` once `until` is the next tick.
    ///
    /// `inputs` are in order, none before the next tick; each is taken from the front as it is
    /// applied. After an error the run is over, and the trace holds the failed tick's events.
    #[inline(always)]
    pub fn advance(&mut self, inputs: &mut &[Timed], until: u64) -> Result<Option<Frame<'_>>> {
        let busy = guarded(|| {
            self.machine.foresee(inputs, self.tick..until);
            while self.tick < until {
                self.trace.begin_tick(self.tick);
                while let Some(timed) = inputs.first().filter(|timed| timed.tick <= self.tick) {
                    self.apply(timed)?;
                    *inputs = &inputs[1..];
                }
                self.trace.phase("tick");
                self.machine.step(&mut self.trace)?;
                self.trace.end_tick();
                self.tick += 1;
                if !self.trace.frame().bytes.is_empty() {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        match busy {
            Ok(busy) => Ok(busy.then(|| self.trace.frame())),
            Err(error) => Err(error.on_tick(self.tick)),
        }
    }

    /// Runs until `until` is the next tick, and shows `each` the ticks that have events.
    pub fn run_until(
        &mut self,
        mut inputs: &[Timed],
        until: u64,
        mut each: impl FnMut(Frame<'_>),
    ) -> Result<()> {
        while let Some(frame) = self.advance(&mut inputs, until)? {
            each(frame);
        }
        Ok(())
    }

    /// Applies an input without running its tick.
    pub fn apply(&mut self, timed: &Timed) -> Result<()> {
        self.trace.phase("input");
        self.trace.emit_bytes(timed.input.event());
        let applied = match timed.input.value().downcast_ref() {
            Some(SlotInput::Load(slot)) => self.load(slot),
            _ if self.machine.ended() => Ok(()),
            Some(SlotInput::Save(slot)) => self.save(slot),
            None => self.machine.apply(timed.input.value(), &mut self.trace),
        };
        applied.map_err(|error| timed.location.iter().cloned().fold(error, Error::at))
    }

    fn save(&mut self, slot: &str) -> Result<()> {
        let save = self.machine.saves().ok_or_else(|| lacks("saves", "saves"))?.save()?;
        Arc::make_mut(&mut self.slots).insert(slot.to_owned(), save);
        Ok(())
    }

    fn load(&mut self, slot: &str) -> Result<()> {
        let saves = self.machine.saves().ok_or_else(|| lacks("saves", "saves"))?;
        let save = self.slots.get(slot).ok_or_else(|| {
            Error::new(format!("nothing has been saved in slot {slot:?}"))
                .suggest(slot, self.slots.keys())
        })?;
        saves.load(save, &mut self.trace)
    }

    /// Saves this game and loads it into another, which then goes on from this tick with these slots.
    pub fn save_into(&mut self, other: &mut Self) -> Result<()> {
        let save = self.machine.saves().ok_or_else(|| lacks("saves", "saves"))?.save()?;
        (other.tick, other.slots) = (self.tick, self.slots.clone());
        other.trace.begin_tick(self.tick);
        other.machine.saves().ok_or_else(|| lacks("saves", "saves"))?.load(&save, &mut other.trace)
    }

    pub fn checkpoint(&self) -> Result<Checkpoint> {
        let missing = || self.machine.fault().err().unwrap_or(lacks("snapshots", "snapshot"));
        let machine = self.machine.snapshot().ok_or_else(missing)?;
        Ok(Checkpoint { tick: self.tick, machine, slots: self.slots.clone() })
    }

    /// Goes back, or on, to a checkpoint. The trace's buffer and what it collects are kept.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.machine = checkpoint.machine.restore();
        self.tick = checkpoint.tick;
        self.slots.clone_from(&checkpoint.slots);
    }

    /// The game's state by name; empty if the engine does not list it.
    pub fn state(&self) -> Vec<(String, Value<'static>)> {
        State::named(|state| self.machine.state(state))
    }

    /// The same state as bytes, which are much quicker to get and to compare.
    pub fn state_bytes(&self, bytes: &mut Vec<u8>) {
        State::bytes(bytes, |state| self.machine.state(state));
    }
}
