//! `verify`: checks recordings against their goldens.

use std::path::PathBuf;

use crate::cli::options::report_file;
use crate::cli::{Exit, output, progress};
use crate::report::html::{self, Shown};
use crate::report::outcome::{self, Reader};
use crate::report::{junit, style};
use crate::suite::{self, Outcome, Status, Suite};
use crate::{Harness, Result, paths};

/// How many failures are shown whole, and how many more get a line each.
const WHOLE_MAX: usize = 2;
const LINES_MAX: usize = 6;

/// Check recordings against their goldens; never writes one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof verify
  tickproof verify recordings/bridge --all
  tickproof verify --shard 2/4 --junit report.xml")]
pub(crate) struct Verify {
    /// Recordings, or folders of them [default: recordings]
    paths: Vec<PathBuf>,

    /// Show every change of every failure, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    junit: Option<PathBuf>,

    /// Also write the results as a web page, with a timeline of each run
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    html: Option<PathBuf>,

    /// Check only part I of N, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    numbers
        .filter(|(i, n)| (1..=*n).contains(i))
        .ok_or("expected I/N with I from 1 to N, such as 2/4")
}

impl Verify {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let mut suite = Suite::find(&self.paths)?;
        if let Some((number, count)) = self.shard {
            suite.keep_shard(number, count);
        }
        let outcomes =
            progress::each("verifying", &suite.cases, |case| suite::verify(harness, case));
        if let Some(file) = &self.junit {
            paths::write_file(file, junit::render(&outcomes, &suite.orphans)?.as_bytes())?;
        }
        if let Some(file) = &self.html {
            let script = |case: &suite::Case| harness.script(&case.open().ok()?).ok();
            let runs = outcomes.iter().zip(&suite.cases);
            let runs = runs.map(|(outcome, case)| Shown::verified(outcome, script(case)));
            html::write(
                file,
                runs.chain(suite.orphans.iter().map(|golden| Shown::orphan(golden))).collect(),
            )?;
        }
        if self.json {
            print_json(&outcomes, &suite.orphans)?;
        } else {
            print_failures(&outcomes, &suite.orphans, self.all)?;
            output::line(outcome::summary(&outcomes, suite.orphans.len(), "passed"))?;
        }
        Ok(exit(&outcomes).max(Exit::found_if(!suite.orphans.is_empty())))
    }
}

pub(super) fn exit(outcomes: &[Outcome]) -> Exit {
    let of = |outcome: &Outcome| match outcome.status {
        Status::Error => Exit::BadInput,
        status => Exit::found_if(!status.is_ok()),
    };
    outcomes.iter().map(of).max().unwrap_or(Exit::Clean)
}

pub(super) fn print_json(outcomes: &[Outcome], orphans: &[PathBuf]) -> Result<()> {
    #[derive(serde::Serialize)]
    struct Results<'a> {
        results: &'a [Outcome],
        orphans: Vec<String>,
    }
    let orphans = orphans.iter().map(|path| path.display().to_string()).collect();
    print_errors(outcomes, true);
    output::json(&Results { results: outcomes, orphans })
}

/// Bad input goes to standard error, once for however many recordings share it.
fn print_errors(outcomes: &[Outcome], all: bool) {
    let failed = outcomes.iter().filter(|outcome| outcome.status == Status::Error);
    let mut seen = std::collections::BTreeSet::new();
    let mut errors = (failed.filter_map(|outcome| outcome.error.as_ref()))
        .filter(|error| seen.insert(error.to_string()));
    errors.by_ref().take(if all { usize::MAX } else { LINES_MAX }).for_each(output::error);
    if errors.next().is_some() {
        output::remark("… and more errors (--all lists them)");
    }
}

pub(super) fn print_failures(outcomes: &[Outcome], orphans: &[PathBuf], all: bool) -> Result<()> {
    let (whole, lines) = if all { (usize::MAX, usize::MAX) } else { (WHOLE_MAX, LINES_MAX) };
    let mut failures: Vec<_> = outcomes.iter().filter(|outcome| !outcome.status.is_ok()).collect();
    failures.sort_by_key(|outcome| outcome.status);
    let mut failures = failures.into_iter().peekable();
    for _ in 0..whole {
        let Some(outcome) = failures.next_if(|outcome| outcome.status != Status::Error) else {
            break;
        };
        output::line(outcome::failure(outcome, Reader::CommandLine, all))?;
    }
    for outcome in failures.by_ref().take(lines) {
        let gist =
            if outcome.status == Status::Error { String::new() } else { outcome::gist(outcome) };
        output::line(
            format!("{}  {}", outcome::heading(outcome), style::shortened(&gist, 120)).trim_end(),
        )?;
    }
    orphans.iter().take(whole).try_for_each(|golden| output::line(outcome::orphan(golden)))?;
    let more = failures.count() + orphans.len().saturating_sub(whole);
    if more > 0 {
        output::line(format_args!(
            "… and {more} more: --all lists them, and `{}` groups them by cause",
            style::command(["review"])
        ))?;
    }
    print_errors(outcomes, all);
    Ok(())
}
