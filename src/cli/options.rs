//! The options that several commands share.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::recording::Form;
use crate::recording::play::split_setting;
use crate::{Harness, Recording, Result, paths};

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

/// The path for a report, which may replace an earlier report but no map, recording or golden.
pub(super) fn report_file(text: &str) -> Result<PathBuf, &'static str> {
    let mut first = [b'<'];
    if Path::new(text).is_file() {
        let read = File::open(text).and_then(|mut file| file.read(&mut first));
        read.map_err(|_| "this file exists and cannot be read, so it is not replaced")?;
    }
    match first {
        [b'<'] => Ok(text.into()),
        _ => Err("this file exists and is not a report, so it is not replaced"),
    }
}

/// Gives a recording settings that were typed, and whose paths so lead from the current folder.
pub(super) fn set(harness: &Harness, recording: &mut Recording, typed: &[(String, String)]) {
    for (key, value) in typed {
        let is_path = |_: &&Path| {
            harness.model(recording).is_ok_and(|model| model.about().path_settings.contains(key))
        };
        let value = match recording.file.as_deref().filter(is_path) {
            Some(file) => paths::relative(value.as_ref(), paths::folder_of(file)),
            None => value.clone(),
        };
        recording.settings.insert(key.clone(), value);
    }
}

impl RunOptions {
    /// A recording, or a run of bare content with no inputs, with these options applied.
    pub fn open(&self, harness: &Harness, path: &Path) -> Result<Recording> {
        let recording = match Form::of(path) {
            Some(_) => Recording::open(path)?,
            None => Recording::new().content(path),
        };
        Ok(self.apply(harness, recording))
    }

    /// With no path, a run of an engine that takes no content.
    pub fn open_if_any(&self, harness: &Harness, path: Option<&Path>) -> Result<Recording> {
        path.map_or_else(
            || Ok(self.apply(harness, Recording::new())),
            |path| self.open(harness, path),
        )
    }

    pub fn apply(&self, harness: &Harness, mut recording: Recording) -> Recording {
        recording.engine = self.engine.clone().or(recording.engine);
        recording.seed = self.seed.unwrap_or(recording.seed);
        set(harness, &mut recording, &self.settings);
        if let Some(ticks) = self.ticks {
            recording.ticks = Some(ticks);
            recording.inputs.retain(|recorded| recorded.tick < ticks);
        }
        recording
    }
}
