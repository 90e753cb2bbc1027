//! Finding a child process for a game, and bringing it to where that game is.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::Program;
use super::child::Child;
use super::wire::{Received, Request};
use crate::Result;
use crate::engine::setup::lock;

const IDLE_MAX: usize = 8;

/// A started game, and every game restored from its snapshots.
pub(super) struct Family {
    pub program: Arc<Program>,
    /// The `start` request.
    pub start: Arc<str>,
    /// Children whose games are over, which a restore can use again.
    pub idle: Mutex<Vec<Child>>,
}

/// A request whose answer may have events.
#[derive(Clone)]
pub(super) enum Op {
    /// An `input` or a `load`.
    Line(Arc<str>),
    Step(Range<u64>),
}

impl Op {
    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Line(line) => out.extend_from_slice(line.as_bytes()),
            Self::Step(ticks) => {
                Request::Step { tick: ticks.start, ticks: ticks.end - ticks.start }.write(out);
            }
        }
    }
}

impl Family {
    /// A child whose game has just started, and its answer to `start`.
    pub fn start<T: DeserializeOwned>(&self) -> Result<(Child, T)> {
        let mut child = self.program.child()?;
        let answer = child.ask_line(&self.start)?;
        Ok((child, answer))
    }

    /// A child that has done `history`, from a snapshot or else from the start.
    pub fn revive(&self, origin: Option<&RawValue>, history: &[Op]) -> Result<Child> {
        let idle = origin.and_then(|_| lock(&self.idle).pop());
        let mut child = idle.map_or_else(|| self.start::<IgnoredAny>().map(|it| it.0), Ok)?;
        if let Some(data) = origin {
            child.ask::<IgnoredAny>(&Request::Restore { data })?;
        }
        for op in history {
            let mut line = Vec::new();
            op.write(&mut line);
            child.send(line);
        }
        let mut event = Received::default();
        for _ in history {
            child.restart_clock();
            while child.event("", &mut event)? {}
        }
        Ok(child)
    }

    /// Keeps a child that is between requests.
    pub fn retire(&self, child: Child) {
        let mut idle = lock(&self.idle);
        if idle.len() < IDLE_MAX {
            idle.push(child);
        }
    }
}
