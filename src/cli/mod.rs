//! The command line.

mod commands;
mod draft;
mod explore;
mod options;
mod output;
mod own;
mod progress;
#[cfg(feature = "tui")]
mod recorder;
mod side;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::report::style;
use crate::{Error, Harness, Result};

/// How a command ended, in rising order of badness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    /// The same, or nothing found.
    Clean = 0,
    /// A difference, a missing golden or a finding.
    Found = 1,
    BadInput = 2,
}

impl Exit {
    fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Clean }
    }

    fn of_error(error: &Error) -> Self {
        if error.is_panic() { Self::Found } else { Self::BadInput }
    }
}

/// Replays recorded inputs through a game's triggers, and says what changed and why.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,

    /// When to use colour; `auto` respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: clap::ColorChoice,

    #[command(flatten)]
    own: own::OwnEngine,
}

const EXAMPLES: &str = "\
Examples:
  tickproof init mission.map           make a suite of recordings and goldens
  tickproof verify                     after an edit: what changed, and why?
  tickproof bless                      accept the changes
  tickproof diff HEAD:mission.map mission.map

Exit status: 0 the same, or nothing found; 1 a difference or a finding; 2 bad input or usage.";

/// The definition of the command line, under the name that it was run by.
fn definition() -> clap::Command {
    let program = std::env::args_os().next().unwrap_or_default();
    let name =
        Path::new(&program).file_stem().and_then(|stem| stem.to_str()).unwrap_or("tickproof");
    Arguments::command().bin_name(name)
}

impl Harness {
    /// Runs the whole command line for these engines. Return this from a binary's `main`.
    pub fn main(&self) -> ExitCode {
        let definition = definition();
        let name = definition.get_bin_name().unwrap_or("tickproof").to_owned();
        let arguments = Arguments::from_arg_matches(&definition.get_matches());
        let arguments = arguments.unwrap_or_else(|error| error.exit());
        style::set_program(&arguments.own.program(&name));
        let exit = arguments.run(self).unwrap_or_else(|error| {
            output::error(&error);
            Exit::of_error(&error)
        });
        ExitCode::from(exit as u8)
    }
}

impl Arguments {
    fn run(self, harness: &Harness) -> Result<Exit> {
        match self.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let exit = self.command.run(&self.own.harness(harness)?);
        output::flush().and(exit)
    }
}
