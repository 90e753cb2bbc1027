//! The options that name an engine which is a program of its own.

use std::time::Duration;

use crate::engines::process::timeout;
use crate::{Error, Harness, Process, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Your own engine")]
pub(super) struct OwnEngine {
    /// Run this program as the engine, in place of any other and of tickproof.toml
    #[arg(long, global = true, value_name = "COMMAND")]
    engine_command: Option<String>,

    /// How long to wait for such a program to answer [default: 10]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    engine_timeout: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration> {
    timeout(text.parse().map_err(Error::new)?)
}

impl OwnEngine {
    pub fn harness(&self, harness: &Harness) -> Result<Harness> {
        let command = self.engine_command.as_deref().map(str::parse::<Process>).transpose()?;
        let mut harness = harness.clone();
        harness.timeout = self.engine_timeout;
        harness.configured(command)
    }

    /// How a suggested command must begin, to use the same engine.
    pub fn program(&self, name: &str) -> String {
        match self.engine_command.as_deref().map(shlex::try_quote) {
            Some(Ok(command)) => format!("{name} --engine-command {command}"),
            _ => name.to_owned(),
        }
    }
}
