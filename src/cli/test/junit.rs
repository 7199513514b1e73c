//! The report of `--junit`.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Trial, Verdict};
use crate::cli::terminal::plain;

pub fn report(trials: &[Trial]) -> Result<String> {
    let (mut report, mut suite) = (Report::new("cetr"), TestSuite::new("fixtures"));
    suite.set_time(trials.iter().map(|trial| trial.time).sum()).add_test_cases(trials.iter().map(case));
    Ok(report.add_test_suite(suite).to_string()?)
}

fn case(Trial { fixture, verdict, time }: &Trial) -> TestCase {
    let failure = |kind, message: &str, reason: &str| {
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(message).set_description(&*plain(reason.trim_end()));
        status
    };
    let status = match verdict {
        Verdict::Passed | Verdict::Updated(_) => TestCaseStatus::success(),
        Verdict::Blocked => failure(NonSuccessKind::Error, "its spec or its args have errors", ""),
        Verdict::Differs(reason) => failure(NonSuccessKind::Failure, "the output differs", reason),
        Verdict::Broken(_, reason) => failure(NonSuccessKind::Error, "the run ended in error", reason),
    };
    let mut case = TestCase::new(&*fixture.input.to_string_lossy(), status);
    case.set_classname("cetr").set_time(*time);
    case
}
