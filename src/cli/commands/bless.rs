//! `bless`: writes goldens.

use std::path::PathBuf;

use super::verify;
use crate::cli::{Exit, output, progress};
use crate::report::outcome;
use crate::report::style::{self, WARN, paint};
use crate::suite::{self, Status, Suite};
use crate::{Error, Harness, Result};

const LINES_MAX: usize = 20;

/// Accept what recordings do now, by writing their goldens
///
/// A golden that is right already is left as it is. A recording whose expectations are not met
/// gets no golden.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof bless
  tickproof bless recordings/bridge/late-timer.play")]
pub(crate) struct Bless {
    /// Recordings, or folders of them [default: recordings]
    paths: Vec<PathBuf>,

    /// Also remove the goldens whose recordings are gone
    #[arg(long)]
    prune: bool,

    /// List every golden written and every failure, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Bless {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let Suite { cases, mut orphans } = Suite::find(&self.paths)?;
        let outcomes = progress::each("blessing", &cases, |case| suite::bless(harness, case));
        let written = outcomes
            .iter()
            .filter(|outcome| outcome.status.is_ok() && outcome.status != Status::Pass);
        let most = if self.all { usize::MAX } else { LINES_MAX };
        let mut lines: Vec<_> = written.take(most).map(outcome::heading).collect();
        for golden in orphans.extract_if(.., |_| self.prune) {
            let unremovable =
                |error| Error::in_file(&golden, format_args!("cannot be removed: {error}"));
            std::fs::remove_file(&golden).map_err(unremovable)?;
            lines.push(format!("{} {}", paint(WARN, "removed"), style::path(&golden)));
        }
        if self.json {
            verify::print_json(&outcomes, &orphans)?;
        } else {
            lines.iter().try_for_each(output::line)?;
            verify::print_failures(&outcomes, &[], self.all)?;
            output::line(outcome::summary(&outcomes, orphans.len(), "unchanged"))?;
            if !orphans.is_empty() {
                output::line("--prune removes goldens without a recording")?;
            }
        }
        Ok(verify::exit(&outcomes))
    }
}
