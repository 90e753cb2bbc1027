//! What came of a recording, and of a suite, for people.

use std::path::Path;

use super::difference;
use super::style::{self, BAD, BOLD, DIM, GOOD, Rows, WARN, command, paint};
use crate::git;
use crate::suite::{Outcome, Status};
use crate::text::counted;

const UNMET_MAX: usize = 5;
const ERROR_LINES_MAX: usize = 20;
pub(super) const ORPHANED: &str = "its recording is gone, so nothing checks it";

/// Who is reading, which decides what they are told to do next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    CommandLine,
    /// `cargo test`, where only the built-in engines are known to have a command line.
    Test {
        has_command_line: bool,
    },
}

pub(crate) fn heading(outcome: &Outcome) -> String {
    let (style, word) = match outcome.status {
        Status::Pass => (GOOD, "ok"),
        Status::Created => (GOOD, "created"),
        Status::Updated => (WARN, "updated"),
        Status::Fail | Status::Missing | Status::Damaged => (BAD, "FAIL"),
        Status::Error => (BAD, "ERROR"),
    };
    let is_written = matches!(outcome.status, Status::Created | Status::Updated);
    let path = style::path(if is_written { &outcome.golden } else { &outcome.recording });
    format!("{} {}", paint(style, word), paint(BOLD, path))
}

/// The first thing that is wrong, on one line.
pub(crate) fn gist(outcome: &Outcome) -> String {
    let change = outcome
        .changes
        .first()
        .map(|first| format!("tick {}: {}", first.change.tick, first.message));
    let unmet = outcome
        .unmet
        .first()
        .map(|unmet| format!("expected {}, but {}", unmet.expected, unmet.actual));
    let error = outcome
        .error
        .as_ref()
        .and_then(|error| error.to_string().lines().next().map(str::to_owned));
    golden_fault(outcome).or(error).or(change).or(unmet).unwrap_or_default()
}

fn golden_fault(outcome: &Outcome) -> Option<String> {
    let golden = style::path(&outcome.golden);
    match outcome.status {
        Status::Missing => Some(format!("{golden} is missing")),
        Status::Damaged => {
            Some(format!("{golden} was edited, badly merged or cut short: its checksum is wrong"))
        }
        _ => None,
    }
}

/// Everything that is wrong, in a screenful unless `all` is wanted.
pub(crate) fn failure(outcome: &Outcome, reader: Reader, all: bool) -> String {
    let mut rows = Rows::default();
    add_faults(&mut rows, outcome, all);
    difference::add_rows(&mut rows, &outcome.changes, outcome.rejoin, all);
    add_findings(&mut rows, outcome, all);
    if let Some(edited) = edited(outcome) {
        rows.push("edited", edited);
    }
    if let Some(next) = next(outcome, reader) {
        rows.push("next", paint(BOLD, next));
    }
    format!("{}\n{rows}", heading(outcome))
}

/// What kept the run from being compared.
pub(super) fn add_faults(rows: &mut Rows, outcome: &Outcome, all: bool) {
    let most = if all { usize::MAX } else { ERROR_LINES_MAX };
    if let Some(fault) = golden_fault(outcome) {
        rows.push("golden", fault);
    }
    if let Some(error) = &outcome.error {
        let error = error.to_string();
        rows.push("error", error.lines().take(most).collect::<Vec<_>>().join("\n"));
    }
}

/// Expectations that were not met, and a change of model.
pub(super) fn add_findings(rows: &mut Rows, outcome: &Outcome, all: bool) {
    let most = if all { usize::MAX } else { UNMET_MAX };
    for unmet in outcome.unmet.iter().take(most) {
        let place = unmet.location.as_ref().map(|place| format!("  {}", paint(DIM, place)));
        rows.push(
            "expected",
            format_args!("{}, but {}{}", unmet.expected, unmet.actual, place.unwrap_or_default()),
        );
    }
    if let Some(more) = outcome.unmet.len().checked_sub(most).filter(|more| *more > 0) {
        rows.push("", format_args!("and {more} more (--all lists them)"));
    }
    if let Some((old, new)) = outcome.revisions {
        let engine = &outcome.engine;
        rows.push(
            "model",
            format_args!(
                "the {engine} model changed since this golden was made: revision {old}, now {new}"
            ),
        );
    }
}

/// Whether it was the content or the inputs that changed, where git can tell.
fn edited(outcome: &Outcome) -> Option<String> {
    outcome.changes.first().filter(|_| outcome.status == Status::Fail)?;
    let files: Vec<&Path> =
        outcome.content.iter().chain([&outcome.recording]).map(AsRef::as_ref).collect();
    let changed = git::changed_since(&outcome.golden, &files);
    let content = outcome.content.as_deref().map(style::path).unwrap_or_default();
    let what = match (changed.len(), changed.contains(&&*outcome.recording)) {
        (0, _) => return None,
        (1, true) => "the recording changed".to_owned(),
        (1, false) => format!("the content, {content}, changed and the recording did not"),
        _ => format!("both the recording and the content, {content}, changed"),
    };
    Some(format!("since the golden was committed, {what}"))
}

fn next(outcome: &Outcome, reader: Reader) -> Option<String> {
    let recording = outcome.recording.to_string_lossy();
    let first = outcome.changes.first().filter(|_| outcome.status == Status::Fail);
    let why = match (first, outcome.unmet.first()) {
        (Some(first), _) => first.ask.as_deref().map(|trigger| {
            let tick = first
                .change
                .old
                .as_ref()
                .or(first.change.new.as_ref())
                .map_or(0, |sample| sample.tick);
            command(["why", &recording, trigger, "--tick", &tick.to_string()])
        }),
        (None, Some(unmet)) => {
            unmet.ask.as_deref().map(|trigger| command(["why", &recording, trigger]))
        }
        (None, None) => None,
    };
    let can_bless = outcome.can_be_blessed();
    match reader {
        Reader::CommandLine => why.or_else(|| can_bless.then(|| command(["bless", &recording]))),
        Reader::Test { has_command_line } => {
            let bless = can_bless
                .then(|| "TICKPROOF_BLESS=1 cargo test  # if this is as it should be".to_owned());
            let steps: Vec<_> = why.filter(|_| has_command_line).into_iter().chain(bless).collect();
            Some(steps.join("\n")).filter(|steps| !steps.is_empty())
        }
    }
}

pub(crate) fn orphan(golden: &Path) -> String {
    let mut rows = Rows::default();
    rows.push("golden", ORPHANED);
    rows.push(
        "next",
        format_args!(
            "restore the recording, or remove the golden: {}",
            paint(BOLD, command(["bless", "--prune"]))
        ),
    );
    format!("{} {}\n{rows}", paint(BAD, "FAIL"), paint(BOLD, style::path(golden)))
}

/// `3 passed, 1 failed (7200 ticks, 2 assumptions)`.
pub(crate) fn summary(outcomes: &[Outcome], orphans: usize, passed: &str) -> String {
    let count = |wanted: &[Status]| {
        outcomes.iter().filter(|outcome| wanted.contains(&outcome.status)).count()
    };
    let groups = [
        (GOOD, count(&[Status::Created]), "created"),
        (WARN, count(&[Status::Updated]), "updated"),
        (GOOD, count(&[Status::Pass]), passed),
        (BAD, count(&[Status::Fail, Status::Missing, Status::Damaged]), "failed"),
        (BAD, count(&[Status::Error]), "could not be run"),
        (
            BAD,
            orphans,
            if orphans == 1 { "golden without a recording" } else { "goldens without a recording" },
        ),
    ];
    let mut parts: Vec<_> = (groups.into_iter().filter(|(_, count, _)| *count > 0))
        .map(|(style, count, what)| paint(style, format!("{count} {what}")).to_string())
        .collect();
    if parts.is_empty() {
        parts.push("no recording falls in this shard".to_owned());
    }
    let ticks = counted(outcomes.iter().map(|outcome| outcome.ticks).sum::<u64>(), "tick");
    let assumed =
        counted(outcomes.iter().map(|outcome| outcome.assumed).sum::<u64>(), "assumption");
    format!("{} {}", parts.join(", "), paint(DIM, format!("({ticks}, {assumed})")))
}
