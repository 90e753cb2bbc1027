//! `lint`: finds triggers that cannot work.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::analysis::names::Names;
use crate::cli::options::RunOptions;
use crate::cli::{Exit, output, progress};
use crate::replay::{guarded, lacks};
use crate::report::style::{BOLD, GOOD, NOTE, WARN, paint};
use crate::report::why::place;
use crate::text::{Plain, counted};
use crate::{Error, Finding, Harness, Result};

const LISTED_MAX: usize = 10;

/// Find triggers that cannot work, with the reason and the fix
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof lint mission.map
  tickproof lint maps/*.map --allow never-enabled --all")]
pub(crate) struct Lint {
    /// Missions, gametypes or games; left out for an engine that takes none
    #[arg(value_name = "CONTENT")]
    contents: Vec<PathBuf>,

    /// Leave out the findings of this rule; may be repeated
    #[arg(long, value_name = "RULE")]
    allow: Vec<String>,

    /// Show every finding, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct Labelled {
    #[serde(flatten)]
    finding: Finding,
    label: String,
}

#[derive(Serialize)]
struct Findings<'a> {
    findings: &'a [Labelled],
}

impl Lint {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let mut contents: Vec<_> = self.contents.iter().map(|path| Some(path.as_path())).collect();
        if contents.is_empty() {
            contents.push(None);
        }
        let linted = progress::each("linting", &contents, |path| self.lint(harness, *path));
        let errors = Error::all(linted.iter().filter_map(|linted| linted.as_ref().err().cloned()));
        let is_all_bad = linted.iter().all(Result::is_err);
        let findings: Vec<_> = linted.into_iter().flatten().flatten().collect();
        // One file that cannot be read does not hide the findings in the others.
        match self.json {
            _ if is_all_bad => {}
            true => output::json(&Findings { findings: &findings })?,
            false => {
                output::text(render(&findings, if self.all { usize::MAX } else { LISTED_MAX }))?
            }
        }
        errors.map_or(Ok(Exit::found_if(!findings.is_empty())), Err)
    }

    fn lint(&self, harness: &Harness, path: Option<&Path>) -> Result<Vec<Labelled>> {
        let replay = harness.replay(&self.run.open_if_any(harness, path)?)?;
        let catalog = replay.catalog().ok_or_else(|| lacks("a trigger list", "catalog"))?;
        let (findings, names) = guarded(|| Ok((catalog.lint(), Names::new([catalog]))))?;
        let mut findings = findings.ok_or_else(|| lacks("lint rules", "lint"))?;
        findings
            .retain(|found| !self.allow.iter().any(|rule| rule.eq_ignore_ascii_case(found.rule)));
        let labelled = |finding: Finding| {
            let label = names.label(&finding.subject).unwrap_or_else(|| finding.subject.clone());
            Labelled { finding, label }
        };
        Ok(findings.into_iter().map(labelled).collect())
    }
}

fn render(findings: &[Labelled], most: usize) -> String {
    if findings.is_empty() {
        return format!("{}\n", paint(GOOD, "no findings"));
    }
    // A screenful has an example of each rule before it has a second of any.
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    let mut turns = Vec::new();
    for (index, Labelled { finding, .. }) in findings.iter().enumerate() {
        let count = counts.entry(finding.rule).or_default();
        *count += 1;
        turns.push((*count, index));
    }
    turns.sort_unstable();
    turns.truncate(most);
    turns.sort_unstable_by_key(|(_, index)| *index);

    let mut text = String::new();
    for Labelled { finding, label } in turns.iter().map(|(_, index)| &findings[*index]) {
        let name = paint(BOLD, format!("\"{}\"", Plain(label)));
        text += &format!("{} {name}{}\n", paint(WARN, finding.rule), place(&finding.location));
        text += &format!("  {}\n", Plain(&finding.message));
        text += &format!("  {} {}\n\n", paint(NOTE, "fix:"), Plain(&finding.fix));
    }
    if findings.len() > most {
        text += &format!("… and {} more (--all lists them)\n", findings.len() - most);
    }
    let counts: Vec<_> = counts.iter().map(|(rule, count)| format!("{count} {rule}")).collect();
    text + &format!("{}: {}\n", counted(findings.len(), "finding"), counts.join(", "))
}
