//! One file for each command.

mod bless;
mod check;
mod completions;
mod convert;
mod coverage;
mod diff;
mod init;
mod inspect;
mod lint;
mod races;
mod record;
mod replay;
mod review;
mod shrink;
mod verify;
mod why;

use super::Exit;
use crate::{Harness, Result};

/// Declares the commands, in the order that `--help` lists them. Each is a `clap::Args` whose doc
/// comment is its help, with a `run` method.
macro_rules! commands {
    ($($module:ident :: $name:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub(super) enum Command {
            $($name($module::$name),)*
        }

        impl Command {
            pub fn run(self, harness: &Harness) -> Result<Exit> {
                match self {
                    $(Self::$name(command) => command.run(harness),)*
                }
            }
        }
    };
}

commands! {
    init::Init,
    record::Record,
    verify::Verify,
    bless::Bless,
    review::Review,
    replay::Replay,
    why::Why,
    diff::Diff,
    inspect::Inspect,
    check::Check,
    lint::Lint,
    coverage::Coverage,
    races::Races,
    shrink::Shrink,
    convert::Convert,
    completions::Completions,
}
