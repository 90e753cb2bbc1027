//! A recording being made, and the journal that holds all of it until it is finished.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::output;
use crate::input::Timed;
use crate::paths::{self, unwritable};
use crate::recording::rec::Journal;
use crate::recording::{Form, Recorded};
use crate::report::style::{self, command};
use crate::text::counted;
use crate::{Error, Recording, Result};

pub(super) struct Draft {
    pub recording: Recording,
    pub journal: Journal,
    pub output: PathBuf,
    /// When the output had last been written as this began.
    found: Option<SystemTime>,
}

impl Draft {
    pub fn create(recording: Recording, output: &Path) -> Result<Self> {
        // A new `.rec` is its own journal. Any other output is only touched once it is whole.
        let is_own = Form::of(output) == Some(Form::Rec) && !output.exists();
        let path = if is_own { output.to_owned() } else { output.with_added_extension("rec") };
        let journal = Journal::create(&path, &recording)?;
        Ok(Self { journal, recording, output: output.into(), found: written(output) })
    }

    pub fn push(&mut self, timed: &Timed) -> Result<()> {
        self.journal.input(timed.tick, timed.input.text())?;
        self.recording.inputs.push(Recorded::new(timed.tick, timed.input.text().clone()));
        Ok(())
    }

    /// Takes back an input that the engine refused, and those after it.
    pub fn take_back(&mut self, index: usize) -> Result<()> {
        let ticks = self.recording.ticks.unwrap_or(0);
        let inputs = &mut self.recording.inputs;
        let tick = inputs[index].tick;
        inputs.truncate(index);
        let kept = &inputs[inputs.partition_point(|earlier| earlier.tick < tick)..];
        self.journal.replace(tick, kept, ticks.max(tick + 1))
    }

    pub fn finish(self, ticks: u64) -> Result<Recording> {
        let (recording, journal) = (self.recording.ticks(ticks), self.journal.path().to_owned());
        if journal != self.output && written(&self.output) != self.found {
            let convert = command(["convert", &journal.to_string_lossy(), "FILE.play"]);
            let error = Error::in_file(
                &self.output,
                "this file changed during the recording, so it is left as it is",
            );
            return Err(error.help(format!("the recording is in its journal: `{convert}`")));
        }
        // Even a `.rec` is written anew, so that it keeps no branch that was taken back.
        save(&recording, &self.output).map_err(|error| error.help(how_to_recover(&journal)))?;
        if journal != self.output {
            remove(&journal)?;
        }
        Ok(recording)
    }

    /// Leaves the journal if it holds more than the inputs that it began with, and says so.
    pub fn abandon(self, inputs_before: usize) {
        let (journal, inputs) = (self.journal.path(), self.recording.inputs.len());
        if inputs == inputs_before {
            remove(journal).ok();
        } else {
            let recover = command(["convert", &journal.to_string_lossy(), "FILE.play"]);
            let (journal, inputs) = (style::path(journal), counted(inputs, "input"));
            output::remark(format_args!("{journal} keeps the {inputs} so far: `{recover}`"));
        }
    }
}

pub(super) fn written(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|file| file.modified()).ok()
}

pub(super) fn save(recording: &Recording, file: &Path) -> Result<()> {
    paths::write_file(file, &recording.to_bytes(Form::required(file)?)?)
}

pub(super) fn remove(journal: &Path) -> Result<()> {
    std::fs::remove_file(journal).map_err(|error| unwritable(journal, &error))
}

/// The file that a journal beside it was meant to become: `a.play` for `a.play.rec`.
pub(super) fn output_of(journal: &Path) -> Option<PathBuf> {
    let output = journal.with_extension("");
    (Form::of(journal) == Some(Form::Rec) && Form::of(&output).is_some()).then_some(output)
}

pub(super) fn how_to_recover(journal: &Path) -> String {
    format!("`{}` goes on from its journal", command(["record", &journal.to_string_lossy()]))
}

/// Refuses a journal that a running process is writing.
pub(super) fn refuse_live(journal: &Path) -> Result<()> {
    match File::open(journal).map(|file| file.try_lock_shared()) {
        Ok(Err(TryLockError::WouldBlock)) => {
            Err(Error::in_file(journal, "this is being recorded now"))
        }
        _ => Ok(()),
    }
}

/// Refuses to record to a file while an earlier recording of it is unfinished.
pub(super) fn refuse_unfinished(output: &Path) -> Result<()> {
    let journal = output.with_added_extension("rec");
    refuse_live(output).and(refuse_live(&journal))?;
    if journal.exists() {
        let error =
            Error::in_file(&journal, "this journal was left by a recording that did not finish");
        return Err(error.help(format!("{}; or remove it", how_to_recover(&journal))));
    }
    Ok(())
}
