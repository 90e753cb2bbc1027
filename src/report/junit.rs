//! A suite's outcomes as JUnit XML, for CI dashboards.

use std::path::PathBuf;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::outcome::{self, Reader};
use super::style::{self, uncoloured};
use crate::suite::{Outcome, Status};
use crate::{Error, Result};

fn failed(kind: NonSuccessKind, message: &str, description: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(uncoloured(message)).set_description(uncoloured(description));
    status
}

pub(crate) fn render(outcomes: &[Outcome], orphans: &[PathBuf]) -> Result<String> {
    let mut suite = TestSuite::new("recordings");
    for outcome in outcomes {
        let failure = |kind| {
            failed(
                kind,
                &outcome::gist(outcome),
                &outcome::failure(outcome, Reader::CommandLine, false),
            )
        };
        let status = match outcome.status {
            status if status.is_ok() => TestCaseStatus::success(),
            Status::Error => failure(NonSuccessKind::Error),
            _ => failure(NonSuccessKind::Failure),
        };
        let mut case = TestCase::new(style::path(&outcome.recording), status);
        case.set_classname(outcome.engine.as_str()).set_time(outcome.elapsed);
        suite.add_test_case(case);
    }
    for golden in orphans {
        let status = failed(
            NonSuccessKind::Failure,
            "this golden has no recording",
            &outcome::orphan(golden),
        );
        suite.add_test_case(TestCase::new(style::path(golden), status));
    }
    let mut report = Report::new("tickproof");
    report.add_test_suite(suite);
    report.to_string().map_err(Error::new)
}
