//! `tickproof.toml`, where a project says how its own engines are run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::{Process, ProcessModel};
use crate::paths::{folder_of, resolved};
use crate::{Error, Files, Harness, Location, Result, text};

/// Read from the current folder alone: never from beside a recording, which may be a stranger's.
const FILE: &str = "tickproof.toml";

/// Stands in for `--engine-command` where there is no command line of ours, as in `cargo test`.
const VARIABLE: &str = "TICKPROOF_ENGINE_COMMAND";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(default)]
    engines: BTreeMap<String, Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    command: Words,
    #[serde(default)]
    extensions: Vec<String>,
    /// In seconds.
    timeout: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command is a string, or a list of strings")]
enum Words {
    Line(String),
    List(Vec<String>),
}

/// Reads a number of seconds to wait for an engine.
pub(crate) fn timeout(seconds: f64) -> Result<Duration> {
    let timeout = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    timeout.ok_or_else(|| Error::new("a timeout is a number of seconds above 0"))
}

impl Entry {
    fn model(self, name: &str, folder: &Path, harness: &Harness) -> Result<ProcessModel> {
        let mut process = match self.command {
            Words::Line(line) => line.parse()?,
            Words::List(words) => Process::from_words(words)?,
        };
        process.folder = Some(resolved(folder));
        if let Some(seconds) = self.timeout {
            process = process.timeout(timeout(seconds)?);
        }
        let plain = |extension: &String| extension.trim_start_matches('.').to_ascii_lowercase();
        Ok(ProcessModel::new(
            harness.patient(process),
            Some(name),
            self.extensions.iter().map(plain).collect(),
        ))
    }
}

impl Harness {
    /// Adds the engines that a `tickproof.toml` file names, except any that the harness has already.
    /// None of their programs runs until a recording needs it.
    pub fn with_config(mut self, file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        let bytes = Files::disk().read(file)?;
        let text = text::decode(file, &bytes)?;
        let at = |offset: usize| {
            let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]);
            Location::line(file, line.count() as u32 + 1)
        };
        let config: Config = toml::from_str(&text).map_err(|error| {
            Error::new(error.message()).at(at(error.span().map_or(0, |span| span.start)))
        })?;
        for (name, entry) in config.engines {
            let location = at(entry.span().start);
            let model = entry.into_inner().model(&name, folder_of(file), &self);
            let model = model.map_err(|error| error.at(location))?;
            if !self.has_engine(&name) {
                self = self.with_model(Arc::new(model));
            }
        }
        Ok(self)
    }

    /// The harness as the project in the current folder sets it up. A command, given here or in the
    /// environment, takes the place of every engine.
    pub(crate) fn configured(self, command: Option<Process>) -> Result<Self> {
        let variable = std::env::var(VARIABLE).ok().filter(|command| !command.is_empty());
        match command.map(Ok).or_else(|| variable.map(|command| command.parse())) {
            Some(process) => self.with_process(process?),
            None if Path::new(FILE).exists() => self.with_config(FILE),
            None => Ok(self),
        }
    }
}
