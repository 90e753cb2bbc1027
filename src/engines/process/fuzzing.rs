//! The protocol's readers without a child process, for the fuzzer.

use super::input;
use super::wire::{Hello, Inputs, Line, Received, Started};
use crate::{Error, Result, Trace};

/// Reads a line as each thing that it could be: an input, an answer or an event.
pub(crate) fn read_line(bytes: &[u8], trace: &mut Trace) -> Result<()> {
    if !bytes.starts_with(b"{") {
        let known = Inputs::from([("go".into(), vec!["value".into(), "to".into()])]);
        return input::parse(&String::from_utf8_lossy(bytes), &known).map(drop);
    }
    let line = || Line::parse(bytes).map_err(Error::new);
    let _ = line()?.answer::<Started>();
    let _ = line()?.answer().map(|answer| answer.map(Hello::read));
    let mut event = Received::default();
    if line()?.event("tick", &mut event).map_err(Error::new)? {
        event.emit(trace);
    }
    Ok(())
}
