//! The determinism self-test: plays one recording in ways that must not matter, and names the
//! first tick and the field on which they did.

mod difference;
pub(crate) mod reruns;
mod sweeps;

use std::fmt;

use serde::Serialize;

use difference::Difference;
use reruns::{Baseline, Elsewhere};

use crate::replay::{Script, guarded};
use crate::{Harness, Recording, Result};

/// One way of playing a recording again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pass {
    /// Play it again at once
    Repeat,
    /// Play it again once the clock has moved on; the command line uses a second process
    Later,
    /// On every tick take a snapshot, step, restore the snapshot and step again
    Snapshots,
    /// Across the run, save and load into a new game
    Saves,
}

impl Pass {
    pub(crate) const ALL: [Self; 4] = [Self::Repeat, Self::Later, Self::Snapshots, Self::Saves];

    /// The pass as reports and `--only` spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Repeat => "repeat",
            Self::Later => "later",
            Self::Snapshots => "snapshots",
            Self::Saves => "saves",
        }
    }
}

/// How a pass came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing differed.
    Same,
    /// Something differed, or was lost.
    Differs,
    /// Loading lost only what the game [says it forgets](crate::Saves::forgets).
    Forgets,
    /// The engine lacks what the pass needs, or an earlier fault would make it meaningless.
    Skipped,
}

/// What one pass found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Which pass this is.
    pub pass: Pass,
    /// How it came out.
    #[serde(rename = "status")]
    pub verdict: Verdict,
    /// What was done or found, in a few words.
    pub summary: String,
    /// What differed, the earliest first.
    pub differences: Vec<Difference>,
}

impl Checked {
    fn new(pass: Pass, verdict: Verdict, summary: impl Into<String>) -> Self {
        Self { pass, verdict, summary: summary.into(), differences: Vec::new() }
    }

    /// The pass is `same` if there are no differences, and else says what they point to.
    fn of(pass: Pass, differences: Vec<Difference>, same: &str, differs: &str) -> Self {
        if differences.is_empty() {
            return Self::new(pass, Verdict::Same, same);
        }
        Self { differences, ..Self::new(pass, Verdict::Differs, differs) }
    }
}

/// What the self-test found in one recording. It displays as a report, and serializes to the
/// `passes` of `check --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Each pass that was asked for.
    #[doc(hidden)]
    pub passes: Vec<Checked>,
}

impl Check {
    /// Whether no pass found a fault.
    pub fn passed(&self) -> bool {
        self.passes.iter().all(|checked| checked.verdict != Verdict::Differs)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for checked in &self.passes {
            writeln!(f, "{}: {}", checked.pass.name(), checked.summary)?;
            checked.differences.iter().try_for_each(|difference| writeln!(f, "  {difference}"))?;
        }
        Ok(())
    }
}

impl Harness {
    /// Tests that the engine plays a recording deterministically, and that its snapshots and saves
    /// lose nothing. No golden is involved. Unlike the `check` command, this stays in one process.
    pub fn check(&self, recording: &Recording) -> Result<Check> {
        self.check_only(recording, &Pass::ALL)
    }

    /// Runs some of the passes of [`check`](Self::check).
    pub fn check_only(&self, recording: &Recording, passes: &[Pass]) -> Result<Check> {
        let check = Checker::new(self.script(recording)?, passes).and_then(|it| it.run(None));
        check.map_err(|error| recording.locate(error))
    }
}

/// A check whose first run is done. A suite does all its first runs before the rest, so that it
/// waits for the clock once.
pub(crate) struct Checker {
    script: Script,
    passes: Vec<Pass>,
    baseline: Option<Baseline>,
}

impl Checker {
    pub fn new(script: Script, passes: &[Pass]) -> Result<Self> {
        let reruns = passes.contains(&Pass::Repeat) || passes.contains(&Pass::Later);
        let baseline = reruns.then(|| Baseline::take(&script)).transpose()?;
        Ok(Self { script, passes: passes.to_vec(), baseline })
    }

    /// `elsewhere` does the later run in a second process.
    pub fn run(&self, elsewhere: Option<Elsewhere<'_>>) -> Result<Check> {
        let mut passes = Vec::<Checked>::new();
        let mut runs_differ = false;
        for pass in Pass::ALL.into_iter().filter(|pass| self.passes.contains(pass)) {
            let checked = if runs_differ {
                Checked::new(pass, Verdict::Skipped, "skipped until plain runs agree")
            } else {
                guarded(|| self.pass(pass, elsewhere))?
            };
            let is_rerun = matches!(pass, Pass::Repeat | Pass::Later);
            runs_differ |= is_rerun && checked.verdict == Verdict::Differs;
            passes.push(checked);
        }
        Ok(Check { passes })
    }

    fn pass(&self, pass: Pass, elsewhere: Option<Elsewhere<'_>>) -> Result<Checked> {
        let baseline = || self.baseline.as_ref().expect("a rerun was asked for");
        match pass {
            Pass::Repeat => baseline().repeat(&self.script),
            Pass::Later => baseline().later(&self.script, elsewhere),
            Pass::Snapshots => sweeps::snapshots(&self.script),
            Pass::Saves => sweeps::saves(&self.script),
        }
    }
}
