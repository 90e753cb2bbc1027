//! `coverage`: says which triggers the suite fires.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::analysis::coverage;
use crate::cli::progress::Progress;
use crate::cli::{Exit, output};
use crate::paths::resolved;
use crate::report::coverage::{self as report, Summary};
use crate::report::style::{BAD, BOLD, paint};
use crate::suite::{Case, Suite};
use crate::{Harness, Result};

/// About this many triggers are listed in all, under each heading.
const LISTED_MAX: usize = 8;

/// Say which triggers the suite fires and, for each of the rest, why not
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof coverage
  tickproof coverage recordings/bridge --all
  tickproof coverage --min 95")]
pub(crate) struct Coverage {
    /// Recordings, or folders of them [default: recordings]
    paths: Vec<PathBuf>,

    /// Exit with status 1 unless this share of the triggers that can fire do
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    min: Option<u8>,

    /// List every trigger that does not fire, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the coverage as JSON
    #[arg(long)]
    json: bool,
}

impl Coverage {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let cases = Suite::find(&self.paths)?.cases;
        let recordings = cases.iter().map(Case::open).collect::<Result<Vec<_>>>()?;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for recording in &recordings {
            let content = recording.content_path().map(|path| resolved(&path));
            let engine = &harness.model(recording)?.about().name;
            groups.entry((content, engine)).or_default().push(recording);
        }
        let progress = Progress::new("replaying", groups.len() as u64);
        let mut contents = Vec::new();
        for recordings in groups.values() {
            contents.push(coverage::Coverage::of(harness, recordings)?);
            progress.bar.inc(1);
        }
        drop(progress);

        let summary = Summary::of(&contents);
        let unmet = self.min.filter(|min| summary.percent() < f64::from(*min));
        if self.json {
            output::json(&summary)?;
        } else {
            let most = if self.all { usize::MAX } else { LISTED_MAX / contents.len() };
            contents.iter().try_for_each(|content| output::text(report::render(content, most)))?;
            if contents.len() > 1 {
                output::line(format_args!("\n{}{}", paint(BOLD, "in all: "), summary.sentence()))?;
            }
            if let Some(min) = unmet {
                output::line(format_args!("{} that is under {min}%", paint(BAD, "FAIL")))?;
            }
        }
        Ok(Exit::found_if(unmet.is_some()))
    }
}
