//! One game in a child process, which runs ahead of the harness in batches.
//!
//! Requests are sent before the tick loop asks for them, and their answers are handed over a tick
//! at a time. Running ahead never changes a result: whenever the child is needed at exactly the
//! present tick and has gone past it, a new child is brought here by replaying the history.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::child::Child;
use super::family::{Family, Op};
use super::input::Encoded;
use super::wire::{Received, Request};
use crate::input::Timed;
use crate::{Error, Result, Trace};

/// Batches grow from the first size to the second for as long as each takes less than
/// `BATCH_TIME`, so that a slow engine is not taken for a hung one.
const BATCH_TICKS: Range<u64> = 8..2048;
const BATCH_TIME: Duration = Duration::from_millis(50);

const TICK_BYTES_MAX: usize = 64 << 20;

/// A line that has been read and belongs to a later tick.
#[derive(PartialEq)]
enum Held {
    Nothing,
    Event,
    End,
}

/// A failure in a batch, which is being looked for one request at a time.
struct Suspect {
    error: Error,
    /// The tick at which the batch ended.
    before: u64,
    /// When the search began, if the failure was a timeout.
    timed_from: Option<Instant>,
}

impl Suspect {
    /// The batch has now run singly without failing. That excuses only an engine which had turned
    /// so slow that the batch could not be done in time.
    fn verdict(self, timeout: Duration) -> Result<()> {
        if self.timed_from.is_some_and(|start| start.elapsed() > timeout / 2) {
            return Ok(());
        }
        let help =
            "this came in a batch that ended on this tick, and not when ticks were run singly";
        Err(self.error.help(help))
    }
}

pub(super) struct Session {
    family: Arc<Family>,
    child: Option<Child>,
    /// The snapshot that this game came from, and what has been done since.
    origin: Option<Arc<RawValue>>,
    history: Vec<Op>,
    /// Requests whose answers are not wholly handed over, and the lines of those not yet sent.
    pending: VecDeque<Op>,
    outbox: Vec<u8>,
    held: Held,
    event: Received,
    /// The next tick to hand over, the first not asked for, and how far steps may be asked for
    /// without passing an input.
    tick: u64,
    asked: u64,
    horizon: u64,
    /// The size of a batch, or 0 once running ahead has proved wasteful.
    batch: u64,
    paced: (u64, Instant),
    suspect: Option<Suspect>,
    /// A failure that ended this game.
    fault: Option<Error>,
}

impl Session {
    pub fn new(family: Arc<Family>, child: Option<Child>, origin: Option<Arc<RawValue>>) -> Self {
        Self {
            family,
            child,
            origin,
            history: Vec::new(),
            pending: VecDeque::new(),
            outbox: Vec::new(),
            held: Held::Nothing,
            event: Received::default(),
            tick: 0,
            asked: 0,
            horizon: 0,
            batch: BATCH_TICKS.start,
            paced: (0, Instant::now()),
            suspect: None,
            fault: None,
        }
    }

    pub fn foresee(&mut self, inputs: &[Timed], ticks: Range<u64>) {
        if ticks.start != self.tick {
            self.tick = ticks.start;
            self.take_back();
        }
        self.horizon = self.horizon.min(ticks.end);
        if !self.is_running_low() {
            return;
        }
        let limit = ticks.end.min(self.asked + self.batch);
        let mut inputs = &inputs[inputs.partition_point(|timed| timed.tick < self.asked)..];
        loop {
            self.horizon = inputs.first().map_or(ticks.end, |timed| timed.tick.min(ticks.end));
            self.ask_steps(self.horizon.min(limit));
            let due = inputs.iter().take_while(|timed| timed.tick == self.asked);
            let due: Option<Vec<&Encoded>> =
                due.map(|it| it.input.value().downcast_ref()).collect();
            // A save or a load needs the child to be at its tick, so the batch stops before it.
            let Some(due) = due.filter(|_| self.asked < limit) else { return };
            inputs = &inputs[due.len()..];
            due.into_iter().for_each(|input| self.ask_for(Op::Line(input.0.clone())));
        }
    }

    /// Whether to send the next batch, so that the child works while this one is read.
    fn is_running_low(&self) -> bool {
        self.asked - self.tick < self.batch
    }

    /// Sizes the next batch by how long the ticks since the last look took.
    fn pace(&mut self) {
        let (tick, time) = self.paced;
        if self.batch > 0 && self.tick >= tick + self.batch {
            let batch = if time.elapsed() < BATCH_TIME { self.batch * 2 } else { self.batch / 2 };
            self.batch = batch.clamp(BATCH_TICKS.start, BATCH_TICKS.end);
            self.paced = (self.tick, Instant::now());
        }
    }

    fn ask_steps(&mut self, until: u64) {
        if self.asked < until {
            self.ask_for(Op::Step(self.asked..until));
        }
    }

    fn ask_for(&mut self, op: Op) {
        if let Op::Step(ticks) = &op {
            self.asked = ticks.end;
        }
        op.write(&mut self.outbox);
        self.pending.push_back(op);
    }

    /// Forgets whatever was asked for beyond the present, along with the child that was asked.
    fn take_back(&mut self) {
        if !self.pending.is_empty() {
            self.stop_child();
            self.pending.clear();
            self.outbox.clear();
            self.held = Held::Nothing;
            self.batch = 0;
        }
        (self.asked, self.horizon) = (self.tick, self.tick);
    }

    fn stop_child(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill();
        }
    }

    /// Applies an `input` or `load` request.
    pub fn apply(&mut self, line: &Arc<str>, trace: &mut Trace) -> Result<()> {
        let op = Op::Line(line.clone());
        if !matches!(self.pending.front(), Some(Op::Line(foreseen)) if foreseen == line) {
            self.take_back();
            self.ask_for(op.clone());
        }
        self.play(&op, trace)?;
        self.history.push(op);
        Ok(())
    }

    pub fn step(&mut self, trace: &mut Trace) -> Result<()> {
        let ticks = self.tick..self.tick + 1;
        if self.asked < self.horizon && self.is_running_low() {
            self.ask_steps(self.horizon.min(self.asked + self.batch));
        }
        if !matches!(self.pending.front(), Some(Op::Step(_))) {
            self.take_back();
            self.ask_steps(ticks.end);
        }
        self.play(&Op::Step(ticks.clone()), trace)?;
        self.tick = ticks.end;
        self.pace();
        let room = self.batch.max(BATCH_TICKS.start);
        match self.history.last_mut() {
            Some(Op::Step(last)) if last.end == ticks.start && last.end - last.start < room => {
                last.end = ticks.end;
            }
            _ => self.history.push(Op::Step(ticks)),
        }
        let suspect = self.suspect.take_if(|suspect| self.tick >= suspect.before);
        let timeout = self.family.program.process.timeout;
        self.remember(suspect.map_or(Ok(()), |suspect| suspect.verdict(timeout)))
    }

    /// Hands over the events of one input or tick, which the first pending request covers.
    fn play(&mut self, op: &Op, trace: &mut Trace) -> Result<()> {
        self.check()?;
        let mut traced = 0;
        let mut played = self.read(|event| {
            traced += 1;
            event.emit(trace);
        });
        let is_ahead = self.pending.len() > 1
            || matches!(self.pending.front(), Some(Op::Step(ticks)) if ticks.end - ticks.start > 1);
        // A child that dies takes its unflushed output with it, so the failure may be on any tick
        // of the batch. Going on singly with a new child finds which.
        if is_ahead && let Err(error) = played {
            let has_timed_out = self.child.as_ref().is_some_and(|child| child.has_timed_out);
            let before = self.asked;
            self.take_back();
            let revived = self.connect().map(drop);
            self.remember(revived)?;
            let timed_from = has_timed_out.then(Instant::now);
            self.suspect = Some(Suspect { error, before, timed_from });
            self.ask_for(op.clone());
            let mut seen = 0;
            played = self.read(|event| {
                seen += 1;
                if seen > traced {
                    event.emit(trace);
                }
            });
        }
        self.remember(played)
    }

    fn read(&mut self, mut emit: impl FnMut(&mut Received)) -> Result<()> {
        self.connect()?;
        let (Some(child), Some(op)) = (&mut self.child, self.pending.front()) else {
            unreachable!("a request is pending");
        };
        if !self.outbox.is_empty() {
            child.send(std::mem::take(&mut self.outbox));
        }
        child.restart_clock();
        let (phase, end) = match op {
            Op::Line(_) => ("input", None),
            Op::Step(ticks) => ("tick", Some(ticks.end)),
        };
        let mut bytes = 0;
        while self.held != Held::End {
            if self.held == Held::Nothing && !child.event(phase, &mut self.event)? {
                self.held = Held::End;
                break;
            }
            match (end, self.event.tick) {
                (Some(_), None) => return Err(child.rubbish("an event of a step needs its `tick`")),
                (Some(end), Some(tick)) if !(self.tick..end).contains(&tick) => {
                    let why = format!("tick {tick} is out of order, or outside its `step` request");
                    return Err(child.rubbish(why));
                }
                (Some(_), Some(tick)) if tick > self.tick => {
                    self.held = Held::Event;
                    return Ok(());
                }
                _ => self.held = Held::Nothing,
            }
            bytes += self.event.bytes.len();
            if bytes > TICK_BYTES_MAX {
                return Err(child.rubbish("one tick's events are over the limit of 64 MiB"));
            }
            emit(&mut self.event);
        }
        if end.is_none_or(|end| self.tick + 1 == end) {
            self.held = Held::Nothing;
            self.pending.pop_front();
        }
        Ok(())
    }

    /// Asks about the game as it is now.
    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request<'_>) -> Result<T> {
        self.check()?;
        self.take_back();
        let answer = self.connect().and_then(|child| child.ask(request));
        self.remember(answer)
    }

    pub fn check(&self) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)
    }

    /// Ends the game if something failed.
    pub fn remember<T>(&mut self, outcome: Result<T>) -> Result<T> {
        outcome.inspect_err(|error| {
            self.stop_child();
            self.fault = Some(error.clone());
        })
    }

    /// Makes sure of a child that has done all of the history.
    fn connect(&mut self) -> Result<&mut Child> {
        match &mut self.child {
            Some(child) => Ok(child),
            none => Ok(none.insert(self.family.revive(self.origin.as_deref(), &self.history)?)),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.take_back();
        self.child.take().into_iter().for_each(|child| self.family.retire(child));
    }
}
