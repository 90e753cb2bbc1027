//! Checks one recording against its golden, or blesses it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Case;
use crate::analysis::expect::{Expectations, Unmet};
use crate::analysis::explain::{self, Explained, Version};
use crate::diff::Rejoin;
use crate::golden::{self, Digest, Digester, OWN_THREAD_BYTES};
use crate::replay::Script;
use crate::{Error, Harness, Recording, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Pass,
    /// `bless` wrote a first golden.
    Created,
    /// `bless` replaced the golden.
    Updated,
    /// The run differs, misses an expectation, or panics.
    Fail,
    /// There is no golden.
    Missing,
    /// The golden's text is not as it was written.
    Damaged,
    /// The recording or its content is bad input.
    Error,
}

impl Status {
    pub fn is_ok(self) -> bool {
        self <= Self::Updated
    }
}

/// What came of one recording.
#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    #[serde(serialize_with = "as_path")]
    pub recording: PathBuf,
    #[serde(serialize_with = "as_path")]
    pub golden: PathBuf,
    pub status: Status,
    pub changes: Vec<Explained>,
    pub unmet: Vec<Unmet>,
    #[serde(serialize_with = "as_text")]
    pub error: Option<Error>,
    pub ticks: u64,
    /// How many `assume` events the run has.
    pub assumed: u64,
    /// The model's revision in the golden and now, if a difference may be the engine's doing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revisions: Option<(u32, u32)>,
    #[serde(skip)]
    pub rejoin: Rejoin,
    #[serde(skip)]
    pub engine: String,
    #[serde(skip)]
    pub content: Option<PathBuf>,
    #[serde(skip)]
    pub elapsed: Duration,
}

fn as_path<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

fn as_text<S: serde::Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

/// What the golden's quick check found.
#[derive(Clone, Copy, PartialEq)]
enum Stored {
    Nothing,
    Damaged,
    Sealed(Digest),
}

fn stored(golden: &Path, size: Option<u64>) -> Result<Stored> {
    if size.is_none() {
        return Ok(Stored::Nothing);
    }
    Ok(golden::sealed_digest(golden)?.map_or(Stored::Damaged, Stored::Sealed))
}

/// A run that has been played once.
struct Played {
    script: Script,
    digest: Digest,
    stored: Stored,
}

impl Outcome {
    /// Whether it fails, and a new golden would make it pass.
    pub fn can_be_blessed(&self) -> bool {
        let is_sound = self.error.is_none() || self.status == Status::Damaged;
        !self.status.is_ok() && self.unmet.is_empty() && is_sound
    }

    /// Plays the recording, and leaves it to `finish` if it is not the same as its golden.
    fn of(harness: &Harness, case: &Case, finish: fn(&mut Self, Played) -> Result<Status>) -> Self {
        let started = Instant::now();
        let mut outcome = Self {
            recording: case.recording.clone(),
            golden: case.golden.clone(),
            status: Status::Error,
            changes: Vec::new(),
            unmet: Vec::new(),
            error: None,
            ticks: 0,
            assumed: 0,
            revisions: None,
            rejoin: Rejoin::NeverParted,
            engine: String::new(),
            content: None,
            elapsed: Duration::ZERO,
        };
        let status = case.open().and_then(|recording| {
            let played =
                outcome.play(harness, &recording).map_err(|error| recording.locate(error))?;
            match played.stored == Stored::Sealed(played.digest) {
                true => Ok(Status::Pass),
                false => finish(&mut outcome, played),
            }
        });
        outcome.status = match &status {
            Ok(Status::Pass | Status::Missing) if !outcome.unmet.is_empty() => Status::Fail,
            Ok(status) => *status,
            Err(error) if error.is_panic() => Status::Fail,
            Err(_) => Status::Error,
        };
        outcome.error = status.err().or(outcome.error);
        outcome.elapsed = started.elapsed();
        outcome
    }

    fn play(&mut self, harness: &Harness, recording: &Recording) -> Result<Played> {
        let script = harness.script(recording)?;
        self.engine.clone_from(&script.model.about().name);
        self.content.clone_from(&script.setup.shared.content);
        let golden = self.golden.clone();
        let size = golden.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        let check = || stored(&golden, size);
        let (digest, stored) = std::thread::scope(|scope| {
            let thread = (size > Some(OWN_THREAD_BYTES)).then(|| scope.spawn(check));
            let digest = self.digest(&script, recording);
            (
                digest,
                thread.map_or_else(check, |thread| thread.join().expect("hashing does not panic")),
            )
        });
        Ok(Played { digest: digest?, stored: stored?, script })
    }

    fn digest(&mut self, script: &Script, recording: &Recording) -> Result<Digest> {
        let mut replay = script.replay()?;
        let mut digester = Digester::new(replay.ticks());
        let mut expectations = Expectations::new(recording, &replay.run)?;
        self.ticks = replay.ticks();
        while let Some(frame) = replay.next_frame()? {
            digester.frame(frame);
            expectations.frame(frame);
        }
        self.assumed = replay.run.trace.assumed();
        self.unmet = expectations.finish(&replay.run)?;
        Ok(digester.finish())
    }

    fn compare(&mut self, script: Script) -> Result<()> {
        let (old, new) =
            (golden::Reader::open(&self.golden)?.header.revision, script.model.about().revision);
        let difference =
            explain::difference(&Version::Stored(self.golden.clone()), &Version::Live(script))?;
        self.revisions = (old != new && !difference.changes.is_empty()).then_some((old, new));
        (self.changes, self.rejoin) = (difference.changes, difference.rejoin);
        Ok(())
    }

    fn unsteady(&self) -> Error {
        Error::in_file(
            &self.recording,
            "two runs of this recording differ, so the engine is not deterministic",
        )
        .help("the `check` command finds the first tick and field that differ")
    }
}

/// Checks a recording against its golden and its expectations. Nothing is written.
pub(crate) fn verify(harness: &Harness, case: &Case) -> Outcome {
    Outcome::of(harness, case, |outcome, played| match played.stored {
        Stored::Nothing => Ok(Status::Missing),
        Stored::Damaged => {
            // What can still be read shows where the damage is.
            outcome.error = outcome.compare(played.script).err();
            Ok(Status::Damaged)
        }
        Stored::Sealed(_) => {
            outcome.compare(played.script)?;
            outcome.error = outcome.changes.is_empty().then(|| outcome.unsteady());
            Ok(Status::Fail)
        }
    })
}

/// Writes a recording's golden, unless it is right already or an expectation is not met.
pub(crate) fn bless(harness: &Harness, case: &Case) -> Outcome {
    Outcome::of(harness, case, |outcome, Played { script, digest, stored }| {
        if !outcome.unmet.is_empty() {
            return Ok(Status::Fail);
        }
        let (file, written) =
            golden::render(&mut script.replay()?, script.model.about(), &outcome.golden)?;
        if written != digest {
            outcome.error = Some(outcome.unsteady());
            return Ok(Status::Fail);
        }
        file.replace()?;
        Ok(if stored == Stored::Nothing { Status::Created } else { Status::Updated })
    })
}
