//! Reads a long trace on a thread of its own, while the run that it is compared with is played.

use std::ops::Range;
use std::sync::mpsc::{Receiver, sync_channel};

use super::{BLOCK_BYTES, Reader};
use crate::Result;
use crate::diff::Frames;
use crate::event::codec::Frame;

/// How many batches may wait to be taken.
const WAITING_MAX: usize = 4;

#[derive(Default)]
struct Batch {
    frames: Vec<(u64, Range<usize>)>,
    events: Vec<u8>,
}

impl Batch {
    /// The next block of ticks, which is empty at the end of the trace.
    fn read(reader: &mut Reader) -> Result<Self> {
        let mut batch = Self::default();
        while batch.events.len() < BLOCK_BYTES && reader.advance()? {
            let (Frame { tick, bytes }, start) = (reader.frame(), batch.events.len());
            batch.events.extend_from_slice(bytes);
            batch.frames.push((tick, start..batch.events.len()));
        }
        Ok(batch)
    }
}

pub(super) struct ReadAhead {
    ticks: u64,
    batches: Receiver<Result<Batch>>,
    batch: Batch,
    place: usize,
}

impl ReadAhead {
    /// The thread ends with the trace, at its first error, or when this is dropped.
    pub fn new(mut reader: Reader) -> Self {
        let (ticks, (sender, batches)) = (reader.ticks(), sync_channel(WAITING_MAX));
        std::thread::spawn(move || {
            loop {
                let batch = Batch::read(&mut reader);
                let goes_on = batch.as_ref().is_ok_and(|batch| !batch.frames.is_empty());
                if sender.send(batch).is_err() || !goes_on {
                    break;
                }
            }
        });
        Self { ticks, batches, batch: Batch::default(), place: 0 }
    }
}

impl Frames for ReadAhead {
    fn ticks(&self) -> u64 {
        self.ticks
    }

    fn advance(&mut self) -> Result<bool> {
        self.place += 1;
        if self.place >= self.batch.frames.len() {
            (self.batch, self.place) = (self.batches.recv().expect("the last batch is empty")?, 0);
        }
        Ok(!self.batch.frames.is_empty())
    }

    fn frame(&self) -> Frame<'_> {
        let (tick, events) = &self.batch.frames[self.place];
        Frame { tick: *tick, bytes: &self.batch.events[events.clone()] }
    }
}
