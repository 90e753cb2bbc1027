//! The latest events of a run, in memory that does not grow with it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::event::codec::{self, EventRef, Frame};

/// Enough for several screens of events. Earlier ones are seen by going back in time.
const BYTES_KEPT: usize = 16 << 10;

/// The events of one tick, and of the ticks straight after it that did exactly the same.
#[derive(Clone)]
pub(super) struct Moment {
    pub tick: u64,
    pub repeats: u64,
    bytes: Arc<[u8]>,
}

impl Moment {
    pub fn events(&self) -> impl Iterator<Item = EventRef<'_>> {
        codec::events(&self.bytes)
    }
}

#[derive(Clone, Default)]
pub(super) struct Log {
    /// The earliest first.
    pub moments: VecDeque<Moment>,
    bytes: usize,
}

impl Log {
    pub fn push(&mut self, frame: Frame<'_>) {
        if let Some(last) = self.moments.back_mut()
            && last.tick + last.repeats + 1 == frame.tick
            && *last.bytes == *frame.bytes
        {
            last.repeats += 1;
            return;
        }
        self.bytes += frame.bytes.len();
        self.moments.push_back(Moment { tick: frame.tick, repeats: 0, bytes: frame.bytes.into() });
        while self.bytes > BYTES_KEPT && self.moments.len() > 1 {
            self.bytes -= self.moments.pop_front().map_or(0, |oldest| oldest.bytes.len());
        }
    }
}
