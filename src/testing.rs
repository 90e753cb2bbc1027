//! Recordings as `cargo test` cases.

use std::path::Path;

use crate::report::outcome::{self, Reader};
use crate::report::style::uncoloured;
use crate::suite::{self, Case};
use crate::{Harness, Recording};

fn is_set(variable: &str) -> bool {
    let is_off =
        |value: &str| ["", "0", "false", "no"].contains(&value.to_ascii_lowercase().as_str());
    std::env::var(variable).is_ok_and(|value| !is_off(value.trim()))
}

impl Harness {
    /// Checks one recording against its golden and its expectations, from an ordinary test.
    ///
    /// With `TICKPROOF_BLESS=1` in the environment the golden is written instead, unless `CI` is
    /// set too: a test run in CI never writes.
    ///
    /// # Panics
    ///
    /// If the check fails, with a report of what changed.
    #[track_caller]
    pub fn assert(&self, recording: impl AsRef<Path>) {
        let harness = self.of_project().map_err(|error| error.to_string());
        if let Err(report) = harness.and_then(|it| it.check_case(&Case::new(recording.as_ref()))) {
            panic!("\n{report}");
        }
    }

    /// With the engines that the project's configuration or the environment names.
    fn of_project(&self) -> crate::Result<Self> {
        #[cfg(feature = "process")]
        return self.clone().configured(None);
        #[cfg(not(feature = "process"))]
        Ok(self.clone())
    }

    fn check_case(&self, case: &Case) -> Result<(), String> {
        let (wants_bless, in_ci) = (is_set("TICKPROOF_BLESS"), is_set("CI"));
        let check = if wants_bless && !in_ci { suite::bless } else { suite::verify };
        let outcome = check(self, case);
        if outcome.status.is_ok() {
            return Ok(());
        }
        let has_command_line =
            Self::builtin().model(&Recording::new().engine(&outcome.engine)).is_ok();
        let mut report =
            uncoloured(&outcome::failure(&outcome, Reader::Test { has_command_line }, false));
        if wants_bless && in_ci {
            report += "TICKPROOF_BLESS is ignored, because CI is set.\n";
        }
        Err(report)
    }

    /// Runs each recording under `recordings/` as a test of its own, found when the tests run.
    ///
    /// Return this from the `main` of a test file that has `harness = false` in `Cargo.toml`. It
    /// takes the usual test arguments, works under cargo-nextest, and blesses as
    /// [`assert`](Self::assert) does. A golden with no recording fails, as does an empty suite.
    #[cfg(feature = "test")]
    pub fn test(&self) -> std::process::ExitCode {
        self.test_folder(suite::RECORDINGS)
    }

    /// As [`test`](Self::test), for the recordings under one folder.
    #[cfg(feature = "test")]
    pub fn test_folder(&self, folder: impl AsRef<Path>) -> std::process::ExitCode {
        use libtest_mimic::{Arguments, Trial};

        use crate::report::style;

        let folder = folder.as_ref();
        let name = |path: &Path| style::path(path).replace(std::path::MAIN_SEPARATOR, "/");
        let failing = |path: &Path, report: String| Trial::test(name(path), || Err(report.into()));
        let trials = match self
            .of_project()
            .and_then(|it| Ok((it, suite::Suite::find(&[folder.into()])?)))
        {
            Err(error) => vec![failing(folder, error.to_string())],
            Ok((harness, suite)) => {
                let cases = suite.cases.into_iter().map(|case| {
                    let harness = harness.clone();
                    Trial::test(name(&case.recording), move || Ok(harness.check_case(&case)?))
                });
                let orphans = suite.orphans.iter();
                cases
                    .chain(
                        orphans.map(|golden| failing(golden, uncoloured(&outcome::orphan(golden)))),
                    )
                    .collect()
            }
        };
        libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
    }
}
