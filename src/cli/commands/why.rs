//! `why`: says why a trigger fired, or did not.

use std::path::PathBuf;

use crate::analysis::why;
use crate::cli::options::RunOptions;
use crate::cli::progress::Progress;
use crate::cli::{Exit, output};
use crate::{Harness, Result, report};

/// Say why a trigger fired, or how near it came
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof why recordings/bridge/late-timer.play Lose
  tickproof why mission.map \"Send reinforcements\" --tick 450")]
pub(crate) struct Why {
    /// A recording, or content to run with no inputs
    #[arg(value_name = "RECORDING|CONTENT")]
    path: PathBuf,

    /// The trigger's name or label
    trigger: String,

    /// Ask about this tick, not the whole run
    #[arg(long, value_name = "N")]
    tick: Option<u64>,

    /// Print the answer as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunOptions,
}

impl Why {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let script = harness.script(&self.run.open(harness, &self.path)?)?;
        let progress = Progress::new("replaying", 1);
        let answer = why::why(&script, &self.trigger, self.tick)?;
        drop(progress);
        match self.json {
            true => output::json(&answer)?,
            false => output::text(report::why::render(&answer, self.tick))?,
        }
        Ok(Exit::Clean)
    }
}
