//! The targets for our own formats. What is read must also survive being written and read again.

use std::path::Path;

use super::{files_with, play};
use crate::analysis::explain::{Version, difference};
use crate::diff::Frames;
use crate::engines::process;
use crate::golden::{self, Header, Reader, Writer};
use crate::recording::{Form, rec};
use crate::report::difference::headline;
use crate::{Recording, Result, Trace, text};

/// One line of a golden can stand for a billion ticks, which take a while by right.
const TICKS_MAX: u64 = 20_000;

/// Reads a recording in the form that its first bytes show.
pub(super) fn recording(bytes: &[u8]) -> Result<()> {
    let file = Path::new("fuzz");
    let recording = if bytes.starts_with(b"tickproof rec\0") {
        rec::read(file, bytes)?.recording
    } else {
        Recording::parse(file, &text::decode(file, bytes)?)?
    };
    let written = recording.to_bytes(Form::Rec)?;
    let again = rec::read(file, &written).and_then(rec::Recovered::whole).expect("our own file");
    assert_eq!(meaning(&again), meaning(&recording));
    play::replay(files_with("fuzz", bytes), &recording)
}

fn meaning(recording: &Recording) -> impl PartialEq + std::fmt::Debug {
    let Recording { engine, content, ticks, seed, settings, expectations, inputs, .. } = recording;
    let expectations: Vec<_> = expectations.iter().map(ToString::to_string).collect();
    let inputs: Vec<_> = inputs.iter().map(|input| (input.tick, &input.text)).collect();
    (engine, content, ticks, seed, settings, expectations, inputs)
}

/// Compares two goldens, which a zero byte parts.
pub(super) fn golden(bytes: &[u8]) -> Result<()> {
    let (old, new) = bytes.split_at(memchr::memchr(0, bytes).unwrap_or(bytes.len()));
    let (old, new) = (scratch(old), scratch(new.get(1..).unwrap_or(old)));
    for file in [&old, &new] {
        golden::sealed_digest(file)?;
        if Reader::open(file)?.ticks() > TICKS_MAX {
            return Ok(());
        }
    }
    let [old, new] = [&old, &new].map(|file| Version::Stored(file.to_path_buf()));
    for change in difference(&old, &new)?.changes {
        headline(&change);
        serde_json::to_string(&change).expect("a change is plain JSON");
    }
    Ok(())
}

/// Reads an engine's lines. Its events must come back from a golden as they went in.
pub(super) fn protocol(bytes: &[u8]) -> Result<()> {
    let mut trace = Trace::default();
    trace.explain();
    for line in bytes.split(|byte| *byte == b'\n') {
        super::tolerate(process::fuzzing::read_line(line, &mut trace));
    }
    trace.end_tick();
    if trace.frame().bytes.is_empty() {
        return Ok(());
    }
    let mut text = Vec::new();
    let header = Header { engine: "fuzz".into(), revision: 1, ticks: 1 };
    let mut writer = Writer::new(&header, |block| {
        text.extend_from_slice(block);
        Ok(())
    });
    writer.frame(trace.frame())?;
    let digest = writer.finish()?;
    let file = scratch(&text);
    assert!(golden::sealed_digest(&file)? == Some(digest), "our own golden is not sealed");
    let mut reader = Reader::open(&file).expect("our own golden");
    assert!(reader.advance().expect("our own golden"));
    assert_eq!(reader.frame().bytes, trace.frame().bytes);
    Ok(())
}

fn scratch(bytes: &[u8]) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().expect("a scratch file").into_temp_path();
    std::fs::write(&path, bytes).expect("a scratch file");
    path
}
