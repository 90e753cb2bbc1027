//! The options that several commands share.

use std::path::Path;

use clap::Args;

use crate::recording::Form;
use crate::recording::play::split_setting;
use crate::{Recording, Result};

/// How to run content. Given with a recording, these override what it says.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Run options")]
pub(super) struct RunOptions {
    /// The engine, if the content's extension does not pick it
    #[arg(long, value_name = "NAME")]
    pub engine: Option<String>,

    /// Run ticks 0 to N-1 [default: five game minutes]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,

    /// Seed the game's random numbers [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Give the engine a setting, such as difficulty=hard; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    pub settings: Vec<(String, String)>,
}

pub(super) fn setting(text: &str) -> Result<(String, String)> {
    split_setting(text).map(|(key, value)| (key, value.to_owned()))
}

impl RunOptions {
    /// A recording, or a run of bare content with no inputs, with these options applied.
    pub fn open(&self, path: &Path) -> Result<Recording> {
        Ok(self.apply(match Form::of(path) {
            Some(_) => Recording::open(path)?,
            None => Recording::new().content(path),
        }))
    }

    /// With no path, a run of an engine that takes no content.
    pub fn open_if_any(&self, path: Option<&Path>) -> Result<Recording> {
        path.map_or_else(|| Ok(self.apply(Recording::new())), |path| self.open(path))
    }

    pub fn apply(&self, mut recording: Recording) -> Recording {
        recording.engine = self.engine.clone().or(recording.engine);
        recording.seed = self.seed.unwrap_or(recording.seed);
        recording.settings.extend(self.settings.iter().cloned());
        if let Some(ticks) = self.ticks {
            recording.ticks = Some(ticks);
            recording.inputs.retain(|recorded| recorded.tick < ticks);
        }
        recording
    }
}
