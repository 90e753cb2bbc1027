//! Reads a trace's text back into events, a tick at a time.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{BLOCK_BYTES, DIGEST_KEY, Header, VERSION_LINE, open_text};
use crate::diff::Frames;
use crate::engine::files::unreadable;
use crate::event::codec::{self, Frame};
use crate::event::word::{take_value, take_word};
use crate::recording::TICKS_MAX;
use crate::{Error, Kind, Location, Result};

const LINE_BYTES_MAX: usize = 64 << 20;

/// The lines of a text, checked as UTF-8 a block at a time.
struct Lines {
    source: Box<dyn Read + Send>,
    path: PathBuf,
    block: String,
    /// The start of a line whose end has not been read.
    partial: Vec<u8>,
    next: usize,
    line: std::ops::Range<usize>,
    number: u32,
}

impl Lines {
    /// Moves to the next line that is not blank. The end of the file is an error, because a whole
    /// trace is only read as far as its digest.
    #[inline]
    fn advance(&mut self) -> Result<()> {
        loop {
            if self.next >= self.block.len() {
                self.refill()?;
            }
            let rest = &self.block.as_bytes()[self.next..];
            let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            self.line = self.next..self.next + rest[..length].trim_ascii_end().len();
            self.next += length + 1;
            self.number = self.number.saturating_add(1);
            if !self.line.is_empty() {
                return Ok(());
            }
        }
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.block).into_bytes();
        bytes.clear();
        bytes.append(&mut self.partial);
        loop {
            let start = bytes.len();
            let read = self.source.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut bytes);
            if read.map_err(|error| unreadable(&self.path, &error))? == 0 {
                break;
            }
            if let Some(end) = memchr::memrchr(b'\n', &bytes[start..]) {
                self.partial.extend(bytes.drain(start + end + 1..));
                break;
            }
            if bytes.len() > LINE_BYTES_MAX {
                return Err(self.error("the next line is longer than the limit of 64 MiB"));
            }
        }
        if bytes.is_empty() {
            return Err(Error::in_file(&self.path, "this trace was cut short"));
        }
        self.block = String::from_utf8(bytes)
            .map_err(|_| Error::in_file(&self.path, "this trace is not UTF-8 text"))?;
        self.next = 0;
        Ok(())
    }

    #[inline]
    fn line(&self) -> &str {
        &self.block[self.line.clone()]
    }

    fn error(&self, message: &str) -> Error {
        let is_conflict =
            ["<<<<<<<", "=======", ">>>>>>>"].map(|mark| self.line().starts_with(mark));
        let message =
            if is_conflict.contains(&true) { "a merge conflict was left here" } else { message };
        Error::new(message).at(Location::line(&*self.path, self.number))
    }

    fn field<T: std::str::FromStr>(&mut self, key: &str) -> Result<T> {
        self.advance()?;
        let value =
            self.line().strip_prefix(key).and_then(|mut rest| take_word(&mut rest)?.parse().ok());
        value.ok_or_else(|| self.error(&format!("expected `{key}` and its value")))
    }
}

/// The ticks of a `.trace` file. The checksum is not looked at: see [`super::sealed_digest`].
pub(crate) struct Reader {
    pub header: Header,
    lines: Lines,
    tick: Option<u64>,
    /// The last tick that has the present events, and the distance between those that do.
    repeat: (u64, u64),
    events: Vec<u8>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let mut lines = Lines {
            source: Box::new(open_text(path)?),
            path: path.to_owned(),
            block: String::new(),
            partial: Vec::new(),
            next: 0,
            line: 0..0,
            number: 0,
        };
        lines.advance()?;
        if lines.line() != VERSION_LINE {
            return Err(match lines.line().strip_prefix("tickproof trace ") {
                Some(_) => lines.error("this trace is of a later format").help("upgrade tickproof"),
                None => lines.error("this is not a trace"),
            });
        }
        let header = Header {
            engine: lines.field("engine:")?,
            revision: lines.field("revision:")?,
            ticks: lines.field("ticks:")?,
        };
        if header.ticks > TICKS_MAX {
            return Err(lines.error(&format!("a run has at most {TICKS_MAX} ticks")));
        }
        lines.advance()?;
        Ok(Self { header, lines, tick: None, repeat: (0, 0), events: Vec::new() })
    }
}

impl Frames for Reader {
    fn ticks(&self) -> u64 {
        self.header.ticks
    }

    fn advance(&mut self) -> Result<bool> {
        let (last, every) = self.repeat;
        if let Some(tick) = self.tick.as_mut().filter(|tick| **tick < last) {
            *tick += every;
            return Ok(true);
        }
        let lines = &mut self.lines;
        if lines.line().starts_with(DIGEST_KEY) {
            return Ok(false);
        }
        let (first, last, every) =
            parse_ticks(lines.line()).ok_or_else(|| lines.error("expected a tick"))?;
        if self.tick.is_some_and(|previous| first <= previous) || last >= self.header.ticks {
            return Err(lines.error("this tick is out of order"));
        }
        (self.tick, self.repeat) = (Some(first), (last, every));
        self.events.clear();
        lines.advance()?;
        while lines.line().starts_with([' ', '\t']) || self.events.is_empty() {
            parse_event(lines.line(), &mut self.events)
                .ok_or_else(|| lines.error("expected an event"))?;
            lines.advance()?;
        }
        Ok(true)
    }

    fn frame(&self) -> Frame<'_> {
        Frame { tick: self.tick.unwrap_or(0), bytes: &self.events }
    }
}

#[inline]
fn take_number(text: &mut &str, before: &str) -> Option<u64> {
    *text = text.strip_prefix(before)?;
    take_word(text)?.parse().ok()
}

/// Reads `tick 5 HASH` or `tick 5 to 95 every 10 HASH`.
#[inline]
fn parse_ticks(mut line: &str) -> Option<(u64, u64, u64)> {
    let first = take_number(&mut line, "tick ")?;
    if !line.starts_with(" to ") {
        return Some((first, first, 0));
    }
    let (last, every) = (take_number(&mut line, " to ")?, take_number(&mut line, " every ")?);
    (last.checked_sub(first)?.checked_rem(every)? == 0).then_some((first, last, every))
}

#[inline]
fn parse_event(mut line: &str, out: &mut Vec<u8>) -> Option<()> {
    let (phase, kind) = (take_word(&mut line)?, take_word(&mut line)?);
    let kind = Kind::ALL.into_iter().find(|known| known.name() == kind)?;
    codec::write_head(out, &phase, kind, &take_word(&mut line)?);
    while !line.is_empty() && !line.trim_ascii_start().starts_with('#') {
        let name = take_word(&mut line)?;
        line = line.strip_prefix('=')?;
        codec::write_value(out, &name, &take_value(&mut line)?);
    }
    Some(())
}
