//! The `.rec` form of a recording: binary, checksummed, and appended as it is recorded.
//!
//! Inputs are stored as text in a table, so the file does not depend on the order of an enum's
//! variants. Each entry has its own checksum, so a file that was cut short keeps all its whole
//! entries.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Recorded, Recording, play};
use crate::event::codec::append;
use crate::paths::{NewFile, unwritable};
use crate::{Error, Location, Result};

const MAGIC: &[u8] = b"tickproof rec\0";
const VERSION: u8 = 1;

type Checksum = [u8; 4];

/// postcard numbers these by position: add new ones at the end, and never reorder them.
#[derive(Serialize, Deserialize)]
enum Entry<'a> {
    /// The lines of a `.play` file that come before its inputs.
    Header(&'a str),
    /// Adds an input's text to the table.
    Text(&'a str),
    /// An input from the table, so many ticks after the one before.
    Input { delta: u64, index: u64 },
    /// A comment on the next input.
    Comment(&'a str),
    /// The run has reached this length, in case the file ends here.
    Reached(u64),
    /// The inputs from this tick on are taken back.
    Rewind(u64),
    /// The file is whole, and the run has this length.
    End(Option<u64>),
}

/// Each checksum covers the one before, so entries cannot be dropped or exchanged.
fn checksum(previous: Checksum, entry: &[u8]) -> Checksum {
    let hash = blake3::Hasher::new().update(&previous).update(entry).finalize();
    std::array::from_fn(|index| hash.as_bytes()[index])
}

pub(super) fn unknown_version(version: impl Display) -> Error {
    Error::new(format!("this is a version {version} recording, and this tickproof reads version 1"))
        .help("upgrade tickproof")
}

#[derive(Default)]
struct Encoder {
    bytes: Vec<u8>,
    checksum: Checksum,
    table: HashMap<Box<str>, u64>,
    tick: u64,
}

impl Encoder {
    fn new(recording: &Recording) -> Self {
        let mut encoder = Self { bytes: [MAGIC, &[VERSION]].concat(), ..Self::default() };
        let mut header = String::new();
        play::write_header(recording, &mut header).expect("a string takes any text");
        encoder.entry(&Entry::Header(&header));
        encoder.inputs(&recording.inputs);
        encoder
    }

    fn inputs(&mut self, inputs: &[Recorded]) {
        for recorded in inputs {
            if let Some(comment) = &recorded.comment {
                self.entry(&Entry::Comment(comment));
            }
            self.input(recorded.tick, &recorded.text);
        }
    }

    fn entry(&mut self, entry: &Entry<'_>) {
        let start = self.bytes.len();
        append(&mut self.bytes, entry);
        self.checksum = checksum(self.checksum, &self.bytes[start..]);
        self.bytes.extend(self.checksum);
    }

    fn input(&mut self, tick: u64, text: &str) {
        let index = self.table.get(text).copied().unwrap_or_else(|| {
            let index = self.table.len() as u64;
            self.table.insert(text.into(), index);
            self.entry(&Entry::Text(text));
            index
        });
        self.entry(&Entry::Input { delta: tick - self.tick, index });
        self.tick = tick;
    }
}

pub(super) fn write(recording: &Recording) -> Vec<u8> {
    let mut encoder = Encoder::new(recording);
    encoder.entry(&Entry::End(recording.ticks));
    encoder.bytes
}

/// A `.rec` file being recorded. Each call hands its entry to the operating system before it
/// returns, so killing the process loses nothing.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    encoder: Encoder,
}

impl Journal {
    /// Starts a file that must not exist yet with a recording's header and its inputs so far.
    /// The recording's paths must already lead from that file's folder.
    pub fn create(path: &Path, recording: &Recording) -> Result<Self> {
        recording.validate()?;
        let mut encoder = Encoder::new(recording);
        let mut new = NewFile::create(path)?;
        new.write(&std::mem::take(&mut encoder.bytes))?;
        new.add()?;
        let file = File::options().append(true).open(path);
        let file = file.map_err(|error| unwritable(path, &error))?;
        // The lock tells a journal in use from one left behind, where the file system has locks.
        file.try_lock().ok();
        Ok(Self { path: path.to_owned(), file, encoder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds an input. Its tick cannot be before the last one's, unless the journal was rewound.
    pub fn input(&mut self, tick: u64, text: &str) -> Result<()> {
        if tick < self.encoder.tick {
            let last = self.encoder.tick;
            return Err(Error::new(format!("tick {tick} comes after tick {last}")));
        }
        self.encoder.input(tick, text);
        self.flush()
    }

    /// Notes how many ticks have run, which is the length that recovery gives the recording.
    pub fn reached(&mut self, ticks: u64) -> Result<()> {
        self.encoder.entry(&Entry::Reached(ticks));
        self.flush()
    }

    /// Puts other inputs in the place of those from this tick on, and notes the run's length.
    #[cfg(any(feature = "cli", test))]
    pub fn replace(&mut self, from: u64, inputs: &[Recorded], ticks: u64) -> Result<()> {
        self.encoder.entry(&Entry::Rewind(from));
        self.encoder.tick = from;
        self.encoder.inputs(inputs);
        self.reached(ticks)
    }

    /// Marks the file as whole, with the length of the run.
    pub fn finish(mut self, ticks: u64) -> Result<()> {
        self.encoder.entry(&Entry::End(Some(ticks)));
        self.flush()?;
        self.file.sync_data().map_err(|error| unwritable(&self.path, &error))
    }

    fn flush(&mut self) -> Result<()> {
        let written = self.file.write_all(&self.encoder.bytes);
        self.encoder.bytes.clear();
        written.map_err(|error| unwritable(&self.path, &error))
    }
}

/// As much of a `.rec` file as is sound.
pub(crate) struct Recovered {
    pub recording: Recording,
    /// Why the rest could not be read.
    pub damage: Option<Error>,
}

impl Recovered {
    pub fn whole(self) -> Result<Recording> {
        let file = self.recording.file.clone().unwrap_or_default();
        let command = format!("tickproof convert {} FILE.play", file.display());
        match self.damage {
            Some(damage) => Err(damage.help(format!("`{command}` recovers every whole input"))),
            None => Ok(self.recording),
        }
    }
}

struct Entries<'a> {
    rest: &'a [u8],
    checksum: Checksum,
}

impl<'a> Entries<'a> {
    fn next(&mut self) -> Result<Entry<'a>, &'static str> {
        let ((entry, stored), rest): ((Entry<'a>, Checksum), _) =
            postcard::take_from_bytes(self.rest).map_err(|error| match error {
                postcard::Error::DeserializeUnexpectedEnd => CUT_SHORT,
                _ => DAMAGED,
            })?;
        let length = self.rest.len() - rest.len() - stored.len();
        // A fuzzer cannot guess checksums, and would never get past the first.
        if stored != checksum(self.checksum, &self.rest[..length]) && !cfg!(fuzzing) {
            return Err(DAMAGED);
        }
        (self.rest, self.checksum) = (rest, stored);
        Ok(entry)
    }
}

pub(crate) const CUT_SHORT: &str = "this recording was cut short";
const DAMAGED: &str = "this recording is damaged";

pub(crate) fn read(file: &Path, bytes: &[u8]) -> Result<Recovered> {
    let cut = || Error::in_file(file, "this recording was cut short before its first input");
    let rest = match bytes.strip_prefix(MAGIC) {
        Some([VERSION, rest @ ..]) => rest,
        Some([version, ..]) => return Err(unknown_version(version).at(Location::file(file))),
        _ if MAGIC.starts_with(bytes) => return Err(cut()),
        _ => return Err(Error::in_file(file, "this is not a `.rec` recording")),
    };
    let mut entries = Entries { rest, checksum: Checksum::default() };
    let mut recording = match entries.next() {
        Ok(Entry::Header(header)) => play::parse(file, header)?,
        Ok(_) | Err(DAMAGED) => return Err(Error::in_file(file, DAMAGED)),
        Err(_) => return Err(cut()),
    };
    if !recording.inputs.is_empty() {
        return Err(Error::in_file(file, DAMAGED));
    }
    recording.expectations.iter_mut().for_each(|expectation| expectation.line = None);
    let mut reached = recording.ticks.unwrap_or(0);
    let damage = read_inputs(&mut entries, &mut recording, &mut reached).err().map(|cause| {
        let after_inputs = recording.inputs.last().map_or(0, |last| last.tick.saturating_add(1));
        recording.ticks = Some(reached.max(after_inputs));
        let offset = bytes.len() - entries.rest.len();
        Error::new(cause).at(Location::part(file, format!("byte {offset}")))
    });
    recording.validate()?;
    Ok(Recovered { recording, damage })
}

fn read_inputs(
    entries: &mut Entries<'_>,
    recording: &mut Recording,
    reached: &mut u64,
) -> Result<(), &'static str> {
    let mut table = Vec::<Arc<str>>::new();
    let (mut tick, mut comment) = (0_u64, None);
    let inputs = &mut recording.inputs;
    loop {
        match entries.next()? {
            Entry::Header(_) => return Err(DAMAGED),
            Entry::Text(text) => table.push(text.into()),
            Entry::Comment(text) => comment = Some(text.into()),
            Entry::Input { delta, index } => {
                tick = tick.checked_add(delta).ok_or(DAMAGED)?;
                let text = usize::try_from(index).ok().and_then(|index| table.get(index));
                let recorded = Recorded::new(tick, text.ok_or(DAMAGED)?.clone());
                inputs.push(Recorded { comment: comment.take(), ..recorded });
            }
            Entry::Reached(ticks) => *reached = ticks,
            Entry::Rewind(to) => {
                inputs.truncate(inputs.partition_point(|recorded| recorded.tick < to));
                (tick, *reached) = (to, to);
            }
            Entry::End(ticks) => {
                recording.ticks = ticks;
                *reached = ticks.unwrap_or(0);
                return if entries.rest.is_empty() { Ok(()) } else { Err(DAMAGED) };
            }
        }
    }
}
