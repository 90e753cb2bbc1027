//! `shrink`: finds the smallest recording that still shows what is wrong.

use std::path::PathBuf;

use crate::analysis::shrink::{self, Symptom};
use crate::cli::explore::{add_recording, refuse_to_replace};
use crate::cli::options::RunOptions;
use crate::cli::progress::Progress;
use crate::cli::side::Side;
use crate::cli::{Exit, output};
use crate::report::style::{self, GOOD, NOTE, Rows, paint};
use crate::text::{Plain, counted};
use crate::{Error, Harness, Recording, Result};

/// Find the fewest inputs and ticks that still show a panic, a failed expectation or a difference
///
/// A version is whatever `diff` takes: content, REV:PATH, a git revision, or settings.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof shrink crash.rec
  tickproof shrink recordings/long.play --old HEAD -o recordings/bridge-falls.play
  tickproof shrink long.play --old old.map --new new.map")]
pub(crate) struct Shrink {
    /// The recording, which is left as it is
    recording: PathBuf,

    /// Keep a difference from this version
    #[arg(long, value_name = "VERSION")]
    old: Option<String>,

    /// The version to compare it with [default: the recording's own content]
    #[arg(long, value_name = "VERSION", requires = "old")]
    new: Option<String>,

    /// The .play or .rec to write, which must not exist [default: NAME-shrunk.play]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunOptions,
}

#[derive(serde::Serialize)]
struct Report {
    recording: String,
    shows: String,
    inputs: usize,
    ticks: u64,
}

impl Shrink {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let file = self.output.clone().unwrap_or_else(|| {
            let mut name = self.recording.file_stem().unwrap_or_default().to_owned();
            name.push("-shrunk.play");
            name.into()
        });
        let given = Recording::open(&self.recording)?;
        refuse_to_replace(&file)?;
        let side = |text: &str| match Side::parse(text, &self.recording, harness)? {
            side if side.is_a_run() => Err(Error::new(format!("`{text}` is a run, not a version"))),
            side => Ok(side),
        };
        let new = side(self.new.as_deref().unwrap_or("."))?;
        let old = self.old.as_deref().map(side).transpose()?;
        let recording = new.recording(&given, old.as_ref().unwrap_or(&new), &self.run);
        let before = old.as_ref().map(|old| old.recording(&given, &new, &self.run));
        let old = old.as_ref().map(|old| &old.harness).zip(before.as_ref());

        let progress = Progress::new("shrinking", 1);
        let show = |inputs| progress.bar.set_message(counted(inputs, "input"));
        let shrunk = shrink::shrink((&new.harness, &recording), old, &show)?;
        drop(progress);
        let (symptom, shrunk) = shrunk.ok_or_else(|| self.nothing_wrong())?;
        add_recording(&new.harness, &shrunk, &file)?;

        let shows = match &symptom {
            Symptom::Error(error) => error.to_string(),
            Symptom::Unmet(unmet) => {
                format!("expected {}, but {}", Plain(&unmet.expected), Plain(&unmet.actual))
            }
            Symptom::Difference => "a difference between the two versions".into(),
        };
        let (inputs, ticks) = (shrunk.inputs.len(), shrunk.ticks.unwrap_or_default());
        if self.json {
            output::json(&Report { recording: style::path(&file), shows, inputs, ticks })?;
            return Ok(Exit::Clean);
        }
        let mut rows = Rows::default();
        rows.push("inputs", format_args!("{} -> {inputs}", recording.inputs.len()));
        rows.push("ticks", format_args!("{} -> {ticks}", new.harness.replay(&recording)?.ticks()));
        rows.push("shows", shows);
        if inputs == 0 && old.is_none() && matches!(symptom, Symptom::Unmet(_)) {
            let note =
                "it fails with no inputs at all; `--old VERSION` keeps those that once met it";
            rows.push("", paint(NOTE, note));
        }
        output::text(format_args!("{} {}\n{rows}", paint(GOOD, "wrote"), style::path(&file)))?;
        Ok(Exit::Clean)
    }

    fn nothing_wrong(&self) -> Error {
        match self.old {
            Some(_) => {
                Error::in_file(&self.recording, "both versions do the same on this recording")
            }
            None => {
                Error::in_file(&self.recording, "this runs to its end and meets its expectations")
                    .help("to keep a difference, name the other version, as in `--old HEAD`")
            }
        }
    }
}
