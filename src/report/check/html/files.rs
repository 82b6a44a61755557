//! The source files of the page, with the state of each line and the tests behind it.

use std::collections::BTreeSet;

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::TestIndex;
use crate::metrics::coverage::{Coverage, LineCoverage};
use crate::project::{Header, Source};
use crate::report::check::diagnostic::Diagnostic;
use crate::trace::{Loaded, Origin, Outcome, TestTrace, Trace};
use crate::triage::Review;

/// Past this much source, only the files that have findings carry their text, so that the page still opens at once.
const TEXT_BUDGET: usize = 24 << 20;
/// A line in a common method is run by thousands of tests.
const TESTS_FOR_A_LINE: usize = 8;

#[derive(Serialize)]
pub struct File<'a> {
    path: &'a str,
    package: &'a str,
    text: Option<&'a str>,
    stale: bool,
    checked: usize,
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    number: u32,
    state: &'static str,
    /// Those that check a checked line, or else those that run it.
    tests: Tests,
}

#[derive(Serialize, Default, Clone)]
struct Tests {
    total: usize,
    first: Vec<usize>,
}

/// The files that the page holds, sorted by path.
pub struct FileIndex<'a> {
    sources: Vec<&'a Source>,
    with_findings: BTreeSet<&'a str>,
}

impl<'a> FileIndex<'a> {
    pub fn new(review: &Review<'a>, diagnostics: &'a [Diagnostic]) -> Self {
        let places = |each: &'a Diagnostic| each.sites().into_iter().map(|site| site.location).chain([each.location]);
        let with_findings: BTreeSet<&str> = diagnostics.iter().flat_map(places).map(|at| at.path.as_str()).collect();
        let with_tests: BTreeSet<&str> = review.tests.iter().map(|test| test.location.path.as_str()).collect();
        let is_shown = |path: &str| review.covers(path) || with_findings.contains(path) || with_tests.contains(path);
        let sources = review.project.sources.iter().filter(|source| is_shown(&source.path)).collect();
        Self { sources, with_findings }
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.sources.binary_search_by(|source| source.path.as_str().cmp(path)).ok()
    }

    pub fn files(&self, review: &Review, loaded: Option<&Loaded>, tests: &TestIndex) -> Vec<File<'a>> {
        // Imported coverage would show every line that ran as unchecked.
        let loaded = loaded.filter(|loaded| loaded.trace.origin == Origin::Agent);
        let mut lines = loaded.map(|loaded| lines_by_path(&loaded.trace, tests)).unwrap_or_default();
        let mut spent = 0;
        let describe = |&source: &&'a Source| {
            let stale = loaded.is_some_and(|loaded| loaded.stale.contains(&source.path));
            let lines = lines.remove(&source.path).filter(|_| !stale && review.covers(&source.path));
            let (checked, lines) = lines.unwrap_or_default();
            spent += source.text.len();
            let has_text = spent <= TEXT_BUDGET || self.with_findings.contains(source.path.as_str());
            let (package, text) = (Header::of(&source.text).package, has_text.then_some(source.text.as_str()));
            File { path: &source.path, package, text, stale, checked, lines }
        };
        self.sources.iter().map(describe).collect()
    }
}

/// For each file, how many lines are checked, and all its executable lines.
fn lines_by_path(trace: &Trace, tests: &TestIndex) -> FxHashMap<String, (usize, Vec<Line>)> {
    let passed = trace.tests.iter().filter(|test| test.outcome == Outcome::Passed);
    let mut checkers = tests_by_line(trace, tests, passed.map(|test| (test, &test.checked)).collect());
    let mut runners = tests_by_line(trace, tests, trace.tests.iter().map(|test| (test, &test.covered)).collect());
    let mut by_path = FxHashMap::default();
    for file in Coverage::of(trace).files {
        let describe = |line: &LineCoverage| {
            let tests = if line.checked && !line.blind { &mut checkers } else { &mut runners };
            let tests = tests.remove(&(file.path.clone(), line.number)).unwrap_or_default();
            Line { number: line.number, state: state(line), tests }
        };
        let lines = file.lines.iter().map(describe).collect();
        by_path.insert(file.path.clone(), (file.counts().checked as usize, lines));
    }
    by_path
}

/// The tests that run the fewest lines come first, as they are the likeliest to be about this one.
fn tests_by_line(
    trace: &Trace,
    index: &TestIndex,
    mut sets: Vec<(&TestTrace, &RoaringBitmap)>,
) -> FxHashMap<(String, u32), Tests> {
    sets.sort_by_cached_key(|(test, _)| test.covered.len());
    let mut by_line = vec![Tests::default(); trace.lines.len()];
    for (test, lines) in sets {
        for line in lines {
            let Tests { total, first } = &mut by_line[line as usize];
            *total += 1;
            if first.len() < TESTS_FOR_A_LINE {
                first.push(index[test.id.as_str()]);
            }
        }
    }
    trace.lines.iter().map(|line| (trace.files[line.file as usize].path.clone(), line.number)).zip(by_line).collect()
}

fn state(line: &LineCoverage) -> &'static str {
    match line {
        LineCoverage { blind: true, .. } => "blind",
        LineCoverage { checked: true, .. } => "checked",
        LineCoverage { covered: true, .. } => "covered",
        _ => "unrun",
    }
}
