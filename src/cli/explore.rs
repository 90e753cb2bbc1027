//! What the commands that search for inputs have in common.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::RunOptions;
use super::progress::Progress;
use super::side::Side;
use crate::analysis::explore::{self, Budget};
use crate::paths::NewFile;
use crate::recording::Form;
use crate::report::style::Rows;
use crate::text::{Plain, counted};
use crate::{Error, Harness, Recording, Result};

#[derive(Args)]
pub(super) struct BudgetOption {
    /// How much to search, in about as many seconds of two cores; it is counted, not timed, so
    /// every machine gets the same result
    #[arg(long, value_name = "N", default_value = "10", value_parser = budget)]
    budget: f64,
}

fn budget(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.001..=1e6).contains(number));
    number.ok_or("expected a number from 0.001 to 1000000")
}

impl BudgetOption {
    pub fn get(&self) -> Budget {
        Budget(self.budget)
    }

    /// Runs a search under a progress bar.
    pub fn spend<T>(&self, search: impl FnOnce(Budget, &dyn Fn(explore::Progress)) -> T) -> T {
        let progress = Progress::new("exploring", 100);
        search(self.get(), &|explore::Progress { percent, reached, live }| {
            progress.bar.set_position(percent);
            progress.bar.set_message(format!("{reached} of {live} triggers"));
        })
    }
}

/// The flags with which `diff` looks for inputs itself.
#[derive(Args)]
#[command(next_help_heading = "Exploring")]
pub(super) struct ExploreOptions {
    /// If the runs are the same, search for inputs that tell the versions apart
    #[arg(long)]
    pub explore: bool,

    /// Save the inputs that were found as this recording, which must not exist
    #[arg(long, value_name = "FILE", requires = "explore")]
    save: Option<PathBuf>,

    #[command(flatten)]
    budget: BudgetOption,
}

impl ExploreOptions {
    /// A run on which the sides differ, for the first of these runs' contents that has one.
    pub fn tell_apart(
        &self,
        [old, new]: [&Side; 2],
        runs: &[Recording],
        options: &RunOptions,
    ) -> Result<Option<Recording>> {
        if old.is_a_run() || new.is_a_run() {
            return Err(Error::new("a trace or a recording is one run, and cannot be explored")
                .help("name two versions of the content"));
        }
        self.save.iter().try_for_each(|file| refuse_to_replace(file))?;
        let mut contents = std::collections::BTreeSet::new();
        for run in runs.iter().filter(|run| contents.insert(run.content_path())) {
            let mut run = new
                .harness
                .model(run)
                .map_or(run.clone(), |model| run.moved("".as_ref(), &model.about().path_settings));
            (run.file, run.ticks) = (None, None);
            (run.inputs, run.expectations, run.comments) = Default::default();
            let (before, after) =
                (old.recording(&run, new, options), new.recording(&run, old, options));
            let found = self.budget.spend(|budget, progress| {
                explore::tell_apart(
                    (&old.harness, &before),
                    (&new.harness, &after),
                    budget,
                    progress,
                )
            });
            let Some(found) = found? else { continue };
            if let Some(file) = &self.save {
                add_recording(&new.harness, &found, file)?;
            }
            let added =
                found.settings.into_iter().filter(|(key, _)| !after.settings.contains_key(key));
            run.settings.extend(added);
            (run.inputs, run.ticks) = (found.inputs, found.ticks);
            return Ok(Some(run));
        }
        Ok(None)
    }
}

/// The settings and inputs that tell two versions apart.
pub(super) fn inputs(found: &Recording) -> String {
    let mut rows = Rows::default();
    for (key, value) in &found.settings {
        rows.push("set", format_args!("{}={}", Plain(key), Plain(value)));
    }
    for recorded in &found.inputs {
        rows.push(format_args!("tick {}", recorded.tick), Plain(&recorded.text));
    }
    let ticks = counted(found.ticks.unwrap_or_default(), "tick");
    format!("found by exploring: {} in {ticks}\n{rows}", counted(found.inputs.len(), "input"))
}

/// Fails before a long search, and not after it, if its result could not be saved.
pub(super) fn refuse_to_replace(file: &Path) -> Result<()> {
    Form::required(file)?;
    match file.symlink_metadata() {
        Ok(_) => {
            Err(Error::in_file(file, "this exists already").help("remove it, or name another file"))
        }
        Err(_) => Ok(()),
    }
}

/// Saves a recording that a search made, unless the name is taken.
pub(super) fn add_recording(harness: &Harness, recording: &Recording, file: &Path) -> Result<()> {
    let bytes = harness.moved(recording, file)?.to_bytes(Form::required(file)?)?;
    let mut new = NewFile::create(file)?;
    new.write(&bytes)?;
    new.add()
}
