//! `init`: makes a suite by exploring the content.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::analysis::coverage::{self, Coverage};
use crate::analysis::explore::{self, Found, slug};
use crate::cli::explore::{BudgetOption, add_recording};
use crate::cli::options::RunOptions;
use crate::cli::{Exit, output, progress};
use crate::paths::resolved;
use crate::recording::Form;
use crate::report::coverage::{self as report, Summary};
use crate::report::init::{self, Made, Stopped};
use crate::suite::{self, Case, RECORDINGS, Suite};
use crate::{Error, Harness, Recording, Result};

/// Where recordings that end in an error go, since in the suite they could never pass.
const FAULTS: &str = "faults";

/// Explore the content, and leave a passing suite in the current folder
///
/// The recordings refer to the content where it is, so its next edit is what `verify` tests. Run
/// again, this adds recordings for triggers that the suite does not fire, and overwrites nothing.
#[derive(clap::Args)]
#[command(mut_arg("ticks", |ticks| ticks.help("Make no recording longer than N ticks")))]
#[command(after_help = "\
Examples:
  tickproof init mission.map
  tickproof init game.rpg --budget 60
  tickproof init slayer.txt --set players=8 --dry-run --all")]
pub(crate) struct Init {
    /// A mission, a gametype or a game; left out for an engine that takes none
    content: Option<PathBuf>,

    #[command(flatten)]
    budget: BudgetOption,

    /// Say what would be made, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// List every trigger that was not reached, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the summary as JSON
    #[arg(long)]
    json: bool,

    /// Only list, as JSON, what plain random input fires on the same budget
    #[arg(long, hide = true)]
    random: bool,

    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct Report<'a> {
    recordings: &'a [Made],
    faults: &'a [Stopped],
    #[serde(flatten)]
    coverage: Summary<'a>,
}

impl Init {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let content = self.content.as_deref();
        if let Some(file) = content.filter(|file| Form::of(file).is_some()) {
            return Err(Error::in_file(file, "this is a recording, and `init` takes content"));
        }
        let base = self.run.open_if_any(harness, content)?;
        let engine = &harness.model(&base)?.about().name;
        if self.random {
            output::json(&explore::play_at_random(harness, &base, self.budget.get())?)?;
            return Ok(Exit::Clean);
        }
        let (mut recordings, fired) = self.existing(harness, engine);
        let explored = self.budget.spend(|budget, progress| {
            let fired = (!recordings.is_empty()).then_some(&fired[..]);
            explore::explore(harness, &base, fired, budget, progress)
        })?;
        if recordings.is_empty() && explored.found.is_empty() {
            let fault = explored.faults.into_iter().next().map(|fault| fault.error);
            return Err(fault.unwrap_or_else(|| Error::new("a run of 0 ticks cannot be explored")));
        }

        let kept = recordings.len();
        let stem =
            slug(&content.and_then(Path::file_stem).map_or(engine.into(), OsStr::to_string_lossy));
        let mut made = Vec::new();
        for Found { name, recording, firsts } in explored.found {
            let file = free_name(&Path::new(RECORDINGS).join(&stem), &name, &recordings);
            if !self.dry_run {
                add_recording(harness, &recording, &file)?;
            }
            made.push(Made::new(&file, &recording, firsts));
            recordings.push(harness.moved(&recording, &file)?);
        }
        if !self.dry_run {
            bless(harness, &recordings[kept..])?;
        }
        let faults = explored.faults.into_iter().map(|fault| {
            let file = fault.recording.map(|recording| self.keep_fault(harness, &recording, &stem));
            Ok(Stopped { error: fault.error.to_string(), recording: file.transpose()?.flatten() })
        });
        let faults = faults.collect::<Result<Vec<_>>>()?;

        // A recording that was not written cannot lead to the content from its own folder.
        let unwritten = |recording: &Recording| harness.moved(recording, "".as_ref());
        if self.dry_run {
            recordings = recordings.iter().map(unwritten).collect::<Result<_>>()?;
            recordings.iter_mut().for_each(|recording| recording.file = None);
        }
        let recordings: Vec<_> = recordings.iter().collect();
        let coverage = [Coverage::of(harness, &recordings)?];
        if self.json {
            let coverage = Summary::of(&coverage);
            output::json(&Report { recordings: &made, faults: &faults, coverage })?;
        } else {
            output::text(init::files(&made, kept, self.dry_run))?;
            output::text(report::render(&coverage[0], if self.all { usize::MAX } else { 4 }))?;
            output::text(init::ending(&faults, content, self.dry_run))?;
        }
        Ok(Exit::Clean)
    }

    /// The suite's recordings of this content, and the subjects that they fire. One that no longer
    /// plays fires nothing, and is left for `verify` to report.
    fn existing(&self, harness: &Harness, engine: &str) -> (Vec<Recording>, Vec<String>) {
        let content = self.content.as_deref().map(resolved);
        let cases = Suite::find(&[]).map(|suite| suite.cases).unwrap_or_default();
        let played = progress::each("replaying", &cases, |case| {
            let recording = case.open().ok()?;
            (recording.content_path().as_deref().map(resolved) == content).then_some(())?;
            (harness.model(&recording).ok()?.about().name == engine).then_some(())?;
            let fired = coverage::firings(harness, &recording).ok()?;
            Some((recording, fired))
        });
        let (recordings, fired): (_, Vec<_>) = played.into_iter().flatten().unzip();
        (recordings, fired.into_iter().flatten().collect())
    }

    /// Saves a recording under a name made from its text, so that a second run adds no copy.
    fn keep_fault(
        &self,
        harness: &Harness,
        recording: &Recording,
        stem: &str,
    ) -> Result<Option<PathBuf>> {
        let mut named = recording.clone();
        named.content = None;
        let hash = blake3::hash(named.to_string().as_bytes()).to_hex();
        let file = Path::new(FAULTS).join(format!("{stem}-{}.play", &hash[..6]));
        if !self.dry_run && !file.exists() {
            add_recording(harness, recording, &file)?;
        }
        Ok((!self.dry_run).then_some(file))
    }
}

/// A file that neither a recording nor a golden has the name of.
fn free_name(folder: &Path, name: &str, taken: &[Recording]) -> PathBuf {
    let is_free = |file: &PathBuf| {
        let others = [file.clone(), file.with_extension("rec"), Case::new(file).golden];
        others.iter().all(|other| other.symlink_metadata().is_err())
            && taken.iter().all(|recording| recording.file.as_ref() != Some(file))
    };
    let names = std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name}-{n}")));
    names.map(|name| folder.join(name + ".play")).find(is_free).expect("the names never run out")
}

fn bless(harness: &Harness, recordings: &[Recording]) -> Result<()> {
    let files = recordings.iter().filter_map(|recording| recording.file.as_deref());
    let cases: Vec<_> = files.map(Case::new).collect();
    let outcomes = progress::each("blessing", &cases, |case| suite::bless(harness, case));
    Error::all(outcomes.into_iter().filter_map(|outcome| outcome.error)).map_or(Ok(()), Err)
}
