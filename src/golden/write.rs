//! Writes a trace as text.

use super::{BLOCK_BYTES, CHECKSUM_KEY, DIGEST_KEY, Digest, Digester, Header, VERSION_LINE};
use crate::Result;
use crate::event::codec::{self, EventRef, Frame};
use crate::event::word::{write_value, write_word};

/// The column at which comments start.
const COMMENT_COLUMN: usize = 56;

/// Comments for a trace that a person is about to read. Goldens have none.
pub(crate) trait Annotate {
    fn tick(&self, tick: u64) -> String;
    fn event(&self, event: &EventRef<'_>) -> Option<String>;
}

/// Busy ticks in a row that have the same events and are evenly spaced.
#[derive(Clone, Copy)]
struct Repeat {
    first: u64,
    last: u64,
    every: u64,
}

/// Gives the text to `emit` in blocks of whole lines.
pub(crate) struct Writer<'a, F> {
    emit: F,
    text: Vec<u8>,
    checksum: blake3::Hasher,
    digester: Digester,
    held: Option<Repeat>,
    held_events: Vec<u8>,
    annotate: Option<&'a dyn Annotate>,
}

impl<'a, F: FnMut(&[u8]) -> Result<()>> Writer<'a, F> {
    pub fn new(header: &Header, emit: F) -> Self {
        let Header { engine, revision, ticks } = header;
        let mut text = format!("{VERSION_LINE}\nengine: ").into_bytes();
        write_word(&mut text, engine);
        text.extend(format!("\nrevision: {revision}\nticks: {ticks}\n\n").into_bytes());
        Self {
            emit,
            text,
            checksum: blake3::Hasher::new(),
            digester: Digester::new(*ticks),
            held: None,
            held_events: Vec::new(),
            annotate: None,
        }
    }

    pub fn annotated(self, annotate: &'a dyn Annotate) -> Self {
        Self { annotate: Some(annotate), ..self }
    }

    pub fn frame(&mut self, frame: Frame<'_>) -> Result<()> {
        self.digester.frame(frame);
        if let Some(held) = &mut self.held {
            let gap = frame.tick - held.last;
            if (held.every == 0 || held.every == gap) && frame.bytes == self.held_events {
                (held.last, held.every) = (frame.tick, gap);
                return Ok(());
            }
        }
        self.release();
        self.held = Some(Repeat { first: frame.tick, last: frame.tick, every: 0 });
        self.held_events.clear();
        self.held_events.extend_from_slice(frame.bytes);
        if self.text.len() >= BLOCK_BYTES { self.flush() } else { Ok(()) }
    }

    /// Ends a whole trace with its digest and checksum.
    pub fn finish(mut self) -> Result<Digest> {
        self.release();
        let digest = self.digester.finish();
        self.text.extend(format!("\n{DIGEST_KEY}{digest}\n").into_bytes());
        let checksum = Digest::of(self.checksum.update(&self.text));
        self.text.extend(format!("{CHECKSUM_KEY}{checksum}\n").into_bytes());
        (self.emit)(&self.text).map(|()| digest)
    }

    /// Ends a part of a trace. It has no digest, so nothing will take it for a whole one.
    pub fn abandon(mut self) -> Result<()> {
        self.release();
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        self.checksum.update(&self.text);
        (self.emit)(&self.text)?;
        self.text.clear();
        Ok(())
    }

    fn release(&mut self) {
        let Some(repeat) = self.held.take() else { return };
        let text = &mut self.text;
        let start = text.len();
        write_number(text, "tick ", repeat.first);
        if repeat.every != 0 {
            write_number(text, " to ", repeat.last);
            write_number(text, " every ", repeat.every);
        }
        text.push(b' ');
        for byte in &blake3::hash(&self.held_events).as_bytes()[..8] {
            text.extend(
                [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]),
            );
        }
        end_line(text, start, self.annotate.map(|annotate| annotate.tick(repeat.first)));
        for event in codec::events(&self.held_events) {
            let start = text.len();
            write_event(text, &event);
            end_line(text, start, self.annotate.and_then(|annotate| annotate.event(&event)));
        }
    }
}

#[inline]
fn write_number(text: &mut Vec<u8>, before: &str, number: u64) {
    text.extend_from_slice(before.as_bytes());
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

#[inline]
fn write_event(text: &mut Vec<u8>, event: &EventRef<'_>) {
    text.extend_from_slice(b"  ");
    write_word(text, event.phase());
    text.push(b' ');
    text.extend_from_slice(event.kind.name().as_bytes());
    text.push(b' ');
    write_word(text, event.subject());
    for (name, value) in event.values() {
        text.push(b' ');
        write_word(text, name);
        text.push(b'=');
        write_value(text, &value);
    }
}

#[inline]
fn end_line(text: &mut Vec<u8>, start: usize, comment: Option<String>) {
    if let Some(comment) = comment {
        text.resize((start + COMMENT_COLUMN).max(text.len() + 2), b' ');
        text.extend(format!("# {comment}").into_bytes());
    }
    text.push(b'\n');
}
