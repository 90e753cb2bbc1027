//! Results to standard output; errors and remarks to standard error.
//!
//! A closed pipe is not an error: the rest of the output is dropped, and the exit status still
//! says what was found.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use crate::report::style::{BAD, paint};
use crate::{Error, Result};

static CLOSED: AtomicBool = AtomicBool::new(false);

fn settle(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            CLOSED.store(true, Ordering::Relaxed)
        }
        Err(error) => {
            return Err(Error::new(format!("standard output cannot be written: {error}")));
        }
        Ok(()) => {}
    }
    Ok(())
}

/// Whether nobody is reading any more, so that work which only makes output can stop.
pub(super) fn is_closed() -> bool {
    CLOSED.load(Ordering::Relaxed)
}

pub(super) fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Prints text for people, with its colours if they are wanted. No line end is added.
pub(super) fn text(text: impl Display) -> Result<()> {
    settle(anstream::stdout().write_all(text.to_string().as_bytes()))
}

pub(super) fn line(line: impl Display) -> Result<()> {
    text(format_args!("{line}\n"))
}

/// Prints bytes as they are.
pub(super) fn bytes(bytes: &[u8]) -> Result<()> {
    settle(io::stdout().write_all(bytes))
}

pub(super) fn json(value: &impl Serialize) -> Result<()> {
    json_text(&(serde_json::to_string_pretty(value).map_err(Error::new)? + "\n"))?;
    flush()
}

/// Prints JSON with DEL and the C1 controls escaped. serde_json leaves them, and terminals obey them.
pub(super) fn json_text(mut json: &str) -> Result<()> {
    let is_control = |character: &(usize, char)| matches!(character.1, '\u{7f}'..='\u{9f}');
    // Both kinds start with one of two bytes, which are quick to rule out.
    while memchr::memchr2(0x7f, 0xc2, json.as_bytes()).is_some()
        && let Some((at, control)) = json.char_indices().find(is_control)
    {
        bytes(format!("{}\\u{:04x}", &json[..at], u32::from(control)).as_bytes())?;
        json = &json[at + control.len_utf8()..];
    }
    bytes(json.as_bytes())
}

pub(super) fn flush() -> Result<()> {
    settle(io::stdout().flush())
}

/// Prints a line that is not a result. If that fails there is nowhere left to say so.
pub(super) fn remark(remark: impl Display) {
    writeln!(anstream::stderr(), "{remark}").ok();
}

pub(super) fn error(error: &Error) {
    for problem in error.problems() {
        remark(format_args!("{}: {problem}", paint(BAD, "error")));
    }
}
