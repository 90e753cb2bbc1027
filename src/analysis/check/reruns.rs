//! Playing a recording again from the start.
//!
//! Runs are first compared by digest, which is quick. Only if those differ are runs written out
//! with their names, to find where.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::difference::{self, Difference, Named};
use super::sweeps::sweep;
use super::{Checked, Pass, Verdict};
use crate::replay::Script;
use crate::{Error, Result};

/// A map of two entries comes out in the same order half the time, so a short run is repeated
/// this often, or for as long as `REPEATS_TIME`.
const REPEATS_MAX: u32 = 16;
const REPEATS_TIME: Duration = Duration::from_millis(200);

/// What a run writes about itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Account {
    /// One hash of its events, and one of its state on every tick.
    Digest,
    /// A line for each tick on which anything happened or changed.
    Transcript,
}

/// Has another process [`write`](Account::write) an account of the same script to a file.
pub(crate) type Elsewhere<'a> = &'a dyn Fn(Account, &Path) -> Result<()>;

type Digest = [[u8; 32]; 2];

#[derive(PartialEq, Serialize, Deserialize)]
struct Entry {
    tick: u64,
    events: Vec<String>,
    /// Each field that changed, with its old and new value.
    changes: Vec<(String, [Option<String>; 2])>,
}

impl Account {
    pub fn write(self, script: &Script, file: &Path) -> Result<()> {
        let mut out = BufWriter::new(File::create(file).map_err(scratch)?);
        match self {
            Self::Digest => out.write_all(digest(script)?.as_flattened()).map_err(scratch)?,
            Self::Transcript => transcribe(script, &mut out)?,
        }
        out.flush().map_err(scratch)
    }

    fn take(self, write: Elsewhere<'_>) -> Result<NamedTempFile> {
        let file = NamedTempFile::new().map_err(scratch)?;
        write(self, file.path())?;
        Ok(file)
    }
}

fn scratch(error: impl Into<io::Error>) -> Error {
    Error::new(format!("a temporary file cannot be used: {}", error.into()))
}

fn digest(script: &Script) -> Result<Digest> {
    let mut replay = script.replay()?;
    let mut hashers = [blake3::Hasher::new(), blake3::Hasher::new()];
    let (mut state, mut previous) = (Vec::new(), Vec::new());
    sweep(&mut replay, |replay| {
        let tick = replay.tick();
        if let Some(frame) = replay.next_frame_before(tick + 1)? {
            hashers[0].update(&tick.to_le_bytes()).update(frame.bytes);
        }
        replay.run.state_bytes(&mut state);
        if state != previous {
            hashers[1].update(&tick.to_le_bytes()).update(&state);
            std::mem::swap(&mut state, &mut previous);
        }
        Ok(Vec::new())
    })?;
    Ok(hashers.map(|hasher| hasher.finalize().into()))
}

fn transcribe(script: &Script, out: &mut impl Write) -> Result<()> {
    let mut replay = script.replay()?;
    let (mut bytes, mut previous, mut named) = (Vec::new(), Vec::new(), Named::new());
    let mut write = |entry: Entry| {
        serde_json::to_writer(&mut *out, &entry).map_err(scratch)?;
        writeln!(out).map_err(scratch)
    };
    for tick in 0..replay.ticks() {
        let mut changes = Vec::new();
        let events = match replay.next_frame_before(tick + 1) {
            Ok(frame) => frame.map(difference::spelt).unwrap_or_default(),
            Err(error) => {
                return write(Entry { tick, events: vec![difference::stop(&error)], changes });
            }
        };
        replay.run.state_bytes(&mut bytes);
        if bytes != previous {
            std::mem::swap(&mut bytes, &mut previous);
            let before = std::mem::replace(&mut named, replay.state());
            let changed = difference::in_state(tick, &before, &named).into_iter();
            changes.extend(changed.filter_map(|it| Some((it.field?, [it.expected, it.found]))));
            changes.sort();
        }
        if !events.is_empty() || !changes.is_empty() {
            write(Entry { tick, events, changes })?;
        }
    }
    Ok(())
}

/// What differs on the first tick where two transcripts do.
fn compare(ours: &Path, theirs: &Path) -> Result<Vec<Difference>> {
    let open = |file| Ok(BufReader::new(File::open(file).map_err(scratch)?).lines());
    let mut sides: [io::Lines<_>; 2] = [open(ours)?, open(theirs)?];
    let mut next = |side: usize| -> Result<Option<Entry>> {
        let line = sides[side].next().transpose().map_err(scratch)?;
        line.map(|line| serde_json::from_str(&line).map_err(scratch)).transpose()
    };
    loop {
        let entries = [next(0)?, next(1)?];
        let Some(tick) = entries.iter().flatten().map(|entry| entry.tick).min() else {
            return Ok(Vec::new());
        };
        if entries[0] != entries[1] {
            let quiet = || Entry { tick, events: Vec::new(), changes: Vec::new() };
            let on_tick = |entry: Option<Entry>| entry.filter(|entry| entry.tick == tick);
            return Ok(between(entries.map(|entry| on_tick(entry).unwrap_or_else(quiet))));
        }
    }
}

fn between([ours, theirs]: [Entry; 2]) -> Vec<Difference> {
    // The states were equal before this tick, so a field that one run left alone still has the old
    // value that the other run gives.
    let mut fields = std::collections::BTreeMap::new();
    for (side, entry) in [&ours, &theirs].into_iter().enumerate() {
        for (field, [old, new]) in &entry.changes {
            fields.entry(field).or_insert([old.as_ref(); 2])[side] = new.as_ref();
        }
    }
    let fields = fields.into_iter().filter(|(_, [expected, found])| expected != found);
    let fields = fields.map(|(field, sides)| Difference::new(ours.tick, Some(field), sides));
    let event = difference::in_events(ours.tick, &ours.events, &theirs.events);
    event.into_iter().chain(fields).collect()
}

/// Sleeps until the wall clock shows a later second than `moment`. Seeding from the time in
/// seconds is a common fault, and two runs in one second would hide it.
fn wait_out(moment: SystemTime) {
    // The coarse clock behind C's `time` lags by a few milliseconds.
    const LAG: Duration = Duration::from_millis(20);
    let second = moment.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let then = UNIX_EPOCH + Duration::from_secs(second + 1) + LAG;
    let left = then.duration_since(SystemTime::now()).unwrap_or_default();
    std::thread::sleep(left.min(Duration::from_secs(2)));
}

/// The first run, to which the others are compared.
pub(super) struct Baseline {
    digest: Digest,
    finished: SystemTime,
}

impl Baseline {
    pub fn take(script: &Script) -> Result<Self> {
        Ok(Self { digest: digest(script)?, finished: SystemTime::now() })
    }

    pub fn repeat(&self, script: &Script) -> Result<Checked> {
        let mut others = repeats().map(|_| digest(script));
        let odd = others.find(|other| other.as_ref().ok() != Some(&self.digest));
        let here = |account: Account, file: &Path| account.write(script, file);
        let causes = "hash-map order, a clock, a thread, or state shared between games";
        self.judge(Pass::Repeat, script, odd, &here, "when played again", causes)
    }

    pub fn later(&self, script: &Script, elsewhere: Option<Elsewhere<'_>>) -> Result<Checked> {
        let here = |account: Account, file: &Path| account.write(script, file);
        let (write, when) = match elsewhere {
            Some(elsewhere) => (elsewhere, "in a second process"),
            None => (&here as Elsewhere<'_>, "a second later"),
        };
        wait_out(self.finished);
        let other = Account::Digest.take(write).and_then(|file| {
            let mut digest = Digest::default();
            io::Read::read_exact(&mut file.as_file(), digest.as_flattened_mut())
                .map_err(scratch)?;
            Ok(digest)
        });
        let odd = Some(other).filter(|other| other.as_ref().ok() != Some(&self.digest));
        let causes = "a clock, or what is fixed for each process: addresses, hash seeds, its id";
        self.judge(Pass::Later, script, odd, write, when, causes)
    }

    /// Finds where runs differ, given the digest or the error of one that did.
    fn judge(
        &self,
        pass: Pass,
        script: &Script,
        odd: Option<Result<Digest>>,
        write: Elsewhere<'_>,
        when: &str,
        causes: &str,
    ) -> Result<Checked> {
        let same = Checked::new(pass, Verdict::Same, format!("the same {when}"));
        let differs = format!("differs {when}; look for {causes}");
        let Some(odd) = odd else { return Ok(same) };
        // The bytes of a hash map in the state differ with its order, which alone does no harm.
        let is_certain = !odd.as_ref().is_ok_and(|odd| odd[0] == self.digest[0]);
        let ours = Account::Transcript.take(&|account, file| account.write(script, file))?;
        let written = SystemTime::now();
        let mut attempts = repeats();
        for attempt in 0..REPEATS_MAX {
            if attempts.next().is_none() && !is_certain {
                break;
            }
            if pass == Pass::Later || (is_certain && attempt > 0) {
                wait_out(written);
            }
            let differences = compare(ours.path(), Account::Transcript.take(write)?.path())?;
            if !differences.is_empty() {
                return Ok(Checked::of(pass, differences, "", &differs));
            }
        }
        Ok(match odd {
            Err(error) => {
                let stopped = Difference::stopped(error.tick().unwrap_or(0), &error);
                Checked::of(pass, vec![stopped], "", &differs)
            }
            Ok(_) if is_certain => {
                let summary = format!("differed once {when}, but not again; look for {causes}");
                Checked::new(pass, Verdict::Differs, summary)
            }
            Ok(_) => same,
        })
    }
}

/// Counts the repeats that there is time for, and at least one.
fn repeats() -> impl Iterator<Item = u32> {
    let start = Instant::now();
    (0..REPEATS_MAX).take_while(move |done| *done == 0 || start.elapsed() < REPEATS_TIME)
}
