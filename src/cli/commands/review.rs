//! `review`: asks about failing goldens, one cause at a time.

use std::io::BufRead;
use std::path::PathBuf;

use super::verify;
use crate::cli::{Exit, output, progress};
use crate::report::outcome::{self, Reader};
use crate::report::style::{self, BOLD, DIM, paint};
use crate::suite::{self, Case, Outcome, Status, Suite};
use crate::text::counted;
use crate::{Error, Harness, Result};

const LISTED_MAX: usize = 5;

/// Go through failing goldens, grouped by their first change, and accept or reject each group
///
/// Answers are read from standard input: a (accept, and write the goldens), r (reject, and leave
/// them failing), s (skip), d (show every change of every recording), q (quit).
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickproof review recordings/bridge")]
pub(crate) struct Review {
    /// Recordings, or folders of them [default: recordings]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Accept,
    Reject,
    Skip,
    Quit,
}

/// What makes two failures one question. Ticks are left out: one edit shows at a different time in
/// each recording.
fn cause(outcome: &Outcome) -> impl PartialEq {
    let first = outcome.changes.first().filter(|_| outcome.status == Status::Fail).map(|first| {
        let change = &first.change;
        let subjects =
            if change.shift.is_some() { &change.subjects[..1] } else { &change.subjects };
        (change.class, subjects, change.shift, &outcome.content)
    });
    (outcome.status, first)
}

impl Review {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let suite = Suite::find(&self.paths)?;
        let outcomes =
            progress::each("verifying", &suite.cases, |case| suite::verify(harness, case));
        let (questions, mut others): (Vec<_>, Vec<_>) =
            outcomes.into_iter().partition(Outcome::can_be_blessed);
        let mut groups = Vec::<Vec<Outcome>>::new();
        for outcome in questions {
            match groups.iter().position(|group| cause(&group[0]) == cause(&outcome)) {
                Some(place) => groups[place].push(outcome),
                None => groups.push(vec![outcome]),
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));

        let (mut rejected, mut skipped, mut answer) = (0, 0, Answer::Skip);
        for (index, group) in groups.iter().enumerate() {
            if answer != Answer::Quit {
                let title = format!(
                    "Cause {} of {}, in {}",
                    index + 1,
                    groups.len(),
                    counted(group.len(), "recording")
                );
                output::line(paint(BOLD, title))?;
                answer = ask(group)?;
            }
            match answer {
                Answer::Accept => {
                    let bless =
                        |outcome: &Outcome| suite::bless(harness, &Case::new(&outcome.recording));
                    others.extend(progress::each("blessing", group, bless));
                }
                Answer::Reject => rejected += group.len(),
                Answer::Skip | Answer::Quit => skipped += group.len(),
            }
        }
        verify::print_failures(&others, &suite.orphans, false)?;
        let accepted = others
            .iter()
            .filter(|outcome| outcome.status.is_ok() && outcome.status != Status::Pass)
            .count();
        let passed = others.iter().filter(|outcome| outcome.status == Status::Pass).count();
        output::line(format_args!(
            "{accepted} accepted, {rejected} rejected, {skipped} skipped, {passed} already passing"
        ))?;
        Ok(verify::exit(&others).max(Exit::found_if(rejected + skipped + suite.orphans.len() > 0)))
    }
}

fn ask(group: &[Outcome]) -> Result<Answer> {
    output::text(outcome::failure(&group[0], Reader::CommandLine, false))?;
    for other in group[1..].iter().take(LISTED_MAX) {
        let changes = counted(other.changes.len(), "change");
        output::line(format_args!(
            "  also {} {}",
            style::path(&other.recording),
            paint(DIM, format!("({changes})"))
        ))?;
    }
    if group.len() > LISTED_MAX + 1 {
        output::line(format_args!("  and {} more", group.len() - LISTED_MAX - 1))?;
    }
    loop {
        output::text(paint(BOLD, "[a]ccept, [r]eject, [s]kip, [d]etails or [q]uit? "))?;
        output::flush()?;
        let line = std::io::stdin().lock().lines().next().transpose();
        let line =
            line.map_err(|error| Error::new(format!("standard input cannot be read: {error}")))?;
        output::line("")?;
        match line.as_deref().unwrap_or("q").trim().to_ascii_lowercase().as_str() {
            "a" | "accept" | "y" | "yes" => return Ok(Answer::Accept),
            "r" | "reject" | "n" | "no" => return Ok(Answer::Reject),
            "s" | "skip" => return Ok(Answer::Skip),
            "q" | "quit" => return Ok(Answer::Quit),
            "d" | "details" => {
                let whole =
                    |outcome| output::line(outcome::failure(outcome, Reader::CommandLine, true));
                group.iter().try_for_each(whole)?;
            }
            _ => {}
        }
    }
}
