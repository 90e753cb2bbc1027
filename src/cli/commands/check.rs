//! `check`: the determinism self-test.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::builder::PossibleValue;
use serde::Serialize;

use crate::analysis::check::reruns::Account;
use crate::analysis::check::{self, Checked, Checker, Pass, Verdict};
use crate::cli::options::RunOptions;
use crate::cli::side::is_content;
use crate::cli::{Exit, output, progress};
use crate::report::style::{self, BAD, BOLD, DIM, GOOD, Rows, WARN, paint};
use crate::suite::Suite;
use crate::text::counted;
use crate::{Error, Harness, Result};

/// How many recordings are shown whole, and how many differences of one pass.
const WHOLE_MAX: usize = 3;
const DIFFERENCES_MAX: usize = 8;

/// The second process is this command again, with its job in these variables.
const JOB_RECORDING: &str = "TICKPROOF_CHECK_RECORDING";
const JOB_FILES: [(Account, &str); 2] = [
    (Account::Digest, "TICKPROOF_CHECK_DIGEST"),
    (Account::Transcript, "TICKPROOF_CHECK_TRANSCRIPT"),
];

/// Test that the engine is deterministic, and that its snapshots and saves lose nothing
///
/// Each recording is played again, in a second process too; with a snapshot restored on every
/// tick; and with saves loaded into new games. No golden is read or written.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof check
  tickproof check recordings/heist.play --only saves
  tickproof check mission.map --ticks 900")]
pub(crate) struct Check {
    /// Recordings, folders of them, or content [default: recordings]
    paths: Vec<PathBuf>,

    /// Run only these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    only: Vec<Pass>,

    /// Show every difference of every recording, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunOptions,
}

impl clap::ValueEnum for Pass {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

struct Outcome<'a> {
    path: &'a Path,
    check: Result<check::Check>,
}

impl Check {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        if let Some(recording) = std::env::var_os(JOB_RECORDING) {
            return self.do_job(harness, Path::new(&recording));
        }
        let passes = if self.only.is_empty() { &Pass::ALL[..] } else { &self.only };
        let paths = self.find(harness)?;
        let checkers = progress::each("playing", &paths, |path| {
            self.run.open(harness, path).and_then(|it| Checker::new(harness.script(&it)?, passes))
        });
        let checkers: Vec<_> = paths.iter().zip(checkers).collect();
        let outcomes = progress::each("checking", &checkers, |(path, checker)| {
            let elsewhere = |account, file: &Path| in_second_process(path, account, file);
            let check =
                checker.as_ref().map_err(Error::clone).and_then(|it| it.run(Some(&elsewhere)));
            Outcome {
                path,
                check: check.map_err(|error| error.at(crate::Location::file(path.as_path()))),
            }
        });
        if self.json {
            output::json(&json(&outcomes))?;
        } else {
            output::text(report(&outcomes, self.all))?;
        }
        let errors = outcomes.iter().filter_map(|outcome| outcome.check.as_ref().err());
        errors.take(if self.all { usize::MAX } else { WHOLE_MAX }).for_each(output::error);
        Ok(outcomes.iter().map(Outcome::exit).max().unwrap_or(Exit::Clean))
    }

    fn find(&self, harness: &Harness) -> Result<Vec<PathBuf>> {
        let (mut found, rest): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|path| is_content(harness, path));
        if found.is_empty() || !rest.is_empty() {
            found.extend(Suite::find(&rest)?.cases.into_iter().map(|case| case.recording));
        }
        Ok(found)
    }

    fn do_job(&self, harness: &Harness, recording: &Path) -> Result<Exit> {
        let script = harness.script(&self.run.open(harness, recording)?)?;
        for (account, variable) in JOB_FILES {
            if let Some(file) = std::env::var_os(variable) {
                account.write(&script, Path::new(&file))?;
            }
        }
        Ok(Exit::Clean)
    }
}

fn in_second_process(recording: &Path, account: Account, file: &Path) -> Result<()> {
    let job = JOB_FILES.iter().filter(|(kind, _)| *kind == account);
    let run = || {
        Command::new(std::env::current_exe()?)
            .args(std::env::args_os().skip(1))
            .env(JOB_RECORDING, recording)
            .envs(job.map(|(_, variable)| (OsStr::new(variable), file)))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .output()
    };
    let ended =
        run().map_err(|why| Error::new(format!("a second process cannot be run: {why}")))?;
    if ended.status.success() {
        return Ok(());
    }
    let said = style::uncoloured(&String::from_utf8_lossy(&ended.stderr));
    Err(Error::crash(format_args!("the second process failed ({}): {said}", ended.status)))
}

impl Outcome<'_> {
    fn exit(&self) -> Exit {
        match &self.check {
            Ok(check) => Exit::found_if(!check.passed()),
            Err(error) => Exit::of_error(error),
        }
    }

    fn passes(&self) -> &[Checked] {
        self.check.as_ref().map_or(&[], |check| &check.passes)
    }

    fn heading(&self) -> String {
        let (colour, word) = match self.exit() {
            Exit::Clean => (GOOD, "ok"),
            Exit::Found => (BAD, "FAIL"),
            Exit::BadInput => (BAD, "ERROR"),
        };
        format!("{} {}\n", paint(colour, word), paint(BOLD, style::path(self.path)))
    }
}

/// Failures first, then losses by design, then the rest.
fn report(outcomes: &[Outcome<'_>], all: bool) -> String {
    let most = |limit| if all { usize::MAX } else { limit };
    let has =
        |outcome: &Outcome<'_>, verdict| outcome.passes().iter().any(|it| it.verdict == verdict);
    let mut sorted: Vec<_> = outcomes.iter().collect();
    sorted.sort_by_key(|outcome| (outcome.exit() == Exit::Clean, !has(outcome, Verdict::Forgets)));
    let mut text = String::new();
    for outcome in sorted.iter().take(most(WHOLE_MAX)) {
        let mut rows = Rows::default();
        for checked in outcome.passes() {
            rows.push(checked.pass.name(), pass(checked, most(DIFFERENCES_MAX)));
        }
        text += &format!("{}{rows}", outcome.heading());
    }
    if sorted.len() > most(WHOLE_MAX) {
        text += &format!("… and {} more (--all lists them)\n", sorted.len() - WHOLE_MAX);
    }
    let count = |exit| outcomes.iter().filter(|outcome| outcome.exit() == exit).count();
    let groups = [
        (GOOD, count(Exit::Clean), "passed"),
        (BAD, count(Exit::Found), "failed"),
        (BAD, count(Exit::BadInput), "could not be run"),
    ];
    let parts: Vec<_> = (groups.into_iter().filter(|(_, count, _)| *count > 0))
        .map(|(colour, count, what)| paint(colour, format!("{count} {what}")).to_string())
        .collect();
    text + &parts.join(", ") + "\n"
}

fn pass(checked: &Checked, most: usize) -> String {
    let colour = match checked.verdict {
        Verdict::Same => anstyle::Style::new(),
        Verdict::Differs => BAD,
        Verdict::Forgets => WARN,
        Verdict::Skipped => DIM,
    };
    let mut differences: Vec<_> = checked.differences.iter().collect();
    differences.sort_by_key(|difference| difference.by_design);
    let mut rows = Rows::default();
    for difference in differences.iter().take(most) {
        let is_excused = difference.by_design && checked.verdict == Verdict::Differs;
        let excuse = if is_excused { "  (by design)" } else { "" };
        let change = style::shortened(&difference.change(), 240);
        rows.push(format_args!("tick {}", difference.tick), format_args!("{change}{excuse}"));
    }
    if differences.len() > most {
        let more = counted(differences.len() - most, "more field");
        rows.push("", paint(DIM, format_args!("and {more} (--all lists them)")));
    }
    format!("{}\n{rows}", paint(colour, &checked.summary))
}

fn json<'a>(outcomes: &'a [Outcome<'_>]) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Listed<'a> {
        recording: String,
        status: &'static str,
        passes: &'a [Checked],
        error: Option<String>,
    }
    #[derive(Serialize)]
    struct Results<'a> {
        results: Vec<Listed<'a>>,
    }
    let listed = outcomes.iter().map(|outcome| Listed {
        recording: outcome.path.display().to_string(),
        status: ["pass", "fail", "error"][outcome.exit() as usize],
        passes: outcome.passes(),
        error: outcome.check.as_ref().err().map(Error::to_string),
    });
    Results { results: listed.collect() }
}
