//! `races`: finds same-tick pairs whose order changes the outcome.

use std::path::PathBuf;

use crate::analysis::names::Names;
use crate::analysis::races;
use crate::cli::options::RunOptions;
use crate::cli::progress::Progress;
use crate::cli::{Exit, output};
use crate::report::races as report;
use crate::{Harness, Result};

/// Find triggers that run on one tick, and whose order changes the outcome
///
/// Each such pair is run in the other order. It is reported only if other triggers then fire, or
/// the game ends in another state. These are the places where moving a trigger breaks a mission.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof races mission.map
  tickproof races recordings/bridge/late-timer.play --all")]
pub(crate) struct Races {
    /// A recording, or content to run with no inputs
    #[arg(value_name = "RECORDING|CONTENT")]
    path: PathBuf,

    /// Show every race and every variable, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the races as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunOptions,
}

impl Races {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let recording = self.run.open(harness, &self.path)?;
        let (script, replay) = (harness.script(&recording)?, harness.replay(&recording)?);
        let progress = Progress::new("reordering", replay.ticks());
        let found = races::races(&script, &|tick| progress.bar.set_position(tick));
        let found = found.map_err(|error| recording.locate(error))?;
        drop(progress);
        let names = Names::new(replay.catalog());
        match self.json {
            true => output::json(&found)?,
            false => {
                output::text(report::render(&found, &names, replay.run.machine.rate(), self.all))?
            }
        }
        Ok(Exit::found_if(!found.races.is_empty()))
    }
}
