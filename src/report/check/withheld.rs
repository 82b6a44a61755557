//! The statements that would be gaps, were it not for tests that could not be followed.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::evidence::Reason;
use crate::rules::{Evidence, Location, TestResult, Verdict};
use crate::triage::{Review, sites};

#[derive(Serialize)]
pub struct Statement<'a> {
    pub path: &'a str,
    pub line: u32,
    /// Its first line.
    pub code: &'a str,
}

/// In order of path and position.
pub fn statements<'a>(review: &'a Review) -> Vec<Statement<'a>> {
    let locations: BTreeSet<&Location> = review.withheld.iter().flat_map(sites).collect();
    let statement = |location: &'a Location| {
        let text = review.project.source(&location.path).and_then(|source| source.text.get(location.span.clone()));
        let code = text.and_then(|text| text.lines().next()).unwrap_or_default().trim_end();
        Statement { path: &location.path, line: location.line, code }
    };
    locations.into_iter().map(statement).collect()
}

/// A test that does not run has no verdict either, and no evidence would give it one.
pub fn is_in_doubt(test: &TestResult) -> bool {
    matches!(test.verdict, Verdict::Unknown(reason) if reason != Reason::Skipped.text())
}

/// The one command that decides what is in doubt: the next dearer kind of evidence.
pub fn deciding_command(review: &Review) -> &'static str {
    let in_doubt = || review.tests.iter().filter(|test| is_in_doubt(test));
    let is_traced = in_doubt().next().is_some() && in_doubt().all(|test| test.evidence != Evidence::Static);
    if is_traced { "assertgap prove" } else { "assertgap trace" }
}
