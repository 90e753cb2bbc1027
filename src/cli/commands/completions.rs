//! `completions`: a script that teaches a shell the command line.

use crate::cli::{Exit, definition, output};
use crate::{Harness, Result};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(tickproof completions bash)")]
pub(crate) struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, _: &Harness) -> Result<Exit> {
        let mut definition = definition();
        let name = definition.get_bin_name().unwrap_or("tickproof").to_owned();
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, name, &mut script);
        output::bytes(&script).map(|()| Exit::Clean)
    }
}
