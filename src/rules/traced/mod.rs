//! Replaces what source analysis guessed about a test with what its trace shows, while that is still fresh.

mod deeds;
mod freshness;
mod unreached;
mod writers;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Case, Facts};
use crate::evidence::{Doubt, Evidence, Reason, Site};
use crate::flow::Flow;
use crate::resolve::{ClassId, FieldId, FileId};
use crate::trace::{Origin, Outcome, SiteKind, TestTrace, Trace};
use freshness::Freshness;
use writers::Writers;

/// What a trace adds that belongs to no one test.
#[derive(Default)]
pub struct Overlay {
    pub notes: Vec<String>,
    /// By class-level fixtures, and by traced tests that have no Java source.
    pub noticed: Vec<Site>,
}

struct Traced<'a> {
    flow: &'a Flow<'a>,
    trace: &'a Trace,
    classes: FxHashMap<String, ClassId>,
    /// For each of the trace's files, unless it has changed.
    files: Vec<Option<FileId>>,
    writers: Writers<'a>,
    /// The sites that call a mock, by the index of their line.
    mock_calls: FxHashMap<u32, Vec<u32>>,
}

/// A test keeps its facts from source unless it passed, and nothing that it ran has changed since.
pub(super) fn overlay(flow: &Flow<'_>, trace: &Trace, cases: &mut [Case]) -> Overlay {
    if trace.origin != Origin::Agent {
        return Overlay::default();
    }
    let program = &flow.program;
    let traced = Traced {
        flow,
        trace,
        classes: program.class_ids().map(|class| (program.binary_name(class), class)).collect(),
        files: trace.files.iter().map(|file| freshness::unchanged(program, file)).collect(),
        writers: Writers::of(trace),
        mock_calls: mock_calls(trace),
    };
    let freshness = Freshness::new(program, trace, cases);
    let passed: Vec<_> =
        cases.iter().map(|case| traced.run_of(case).filter(|run| run.outcome == Outcome::Passed)).collect();
    let fresh = cases.iter().zip(&passed).map(|(case, run)| run.filter(|run| freshness.holds(program, case, run)));
    let fresh: Vec<Option<&TestTrace>> = fresh.collect();
    cases.par_iter_mut().zip(&fresh).for_each(|(case, run)| {
        if let Some(run) = run {
            case.facts = Facts::of(flow, case.class, false, traced.evidence(case, run));
        }
    });
    unreached::add(program, cases, &fresh);
    let (passed, fresh) = (passed.iter().flatten().count(), fresh.iter().flatten().count());
    let enabled = cases.iter().filter(|case| !case.test.is_disabled).count();
    Overlay { notes: vec![note(enabled.max(passed), passed, fresh)], noticed: traced.noticed_elsewhere(cases) }
}

fn mock_calls(trace: &Trace) -> FxHashMap<u32, Vec<u32>> {
    let mut by_line: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for (index, site) in (0..).zip(&trace.sites).filter(|(_, site)| site.kind == SiteKind::MockCall) {
        by_line.entry(trace.lines.partition_point(|line| *line < site.line) as u32).or_default().push(index);
    }
    by_line
}

fn note(tests: usize, passed: usize, fresh: usize) -> String {
    let reasons = [(passed - fresh, "with code changed since"), (tests - passed, "that did not run or did not pass")];
    let rest: Vec<String> =
        reasons.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")).collect();
    let used = format!("used the trace for {fresh} of {tests} tests");
    if rest.is_empty() { used } else { format!("{used}, and source analysis for {}", rest.join(" and ")) }
}

impl<'a> Traced<'a> {
    fn run_of(&self, case: &Case) -> Option<&'a TestTrace> {
        let tests = &self.trace.tests;
        tests.binary_search_by(|run| run.id.cmp(&case.test.id)).ok().map(|index| &tests[index])
    }

    fn evidence(&self, case: &mut Case, run: &'a TestTrace) -> Evidence {
        Evidence {
            deeds: run.events.iter().filter_map(|event| self.deed(case, run, event)).collect(),
            noticed: self.noticed(run),
            // The trace does not say which assertion read which write.
            checks: std::mem::take(&mut case.facts.evidence.checks),
            unseen: Vec::new(),
            unknown: run.inexact.as_ref().map(|_| Doubt { reason: Reason::OnlyCoverage, place: None }),
            is_inadequate_by_the_letter: run.is_inadequate_by_the_letter,
            is_traced: true,
        }
    }

    fn noticed_elsewhere(&self, cases: &[Case]) -> Vec<Site> {
        let known: FxHashSet<&str> = cases.iter().map(|case| case.test.id.as_str()).collect();
        let mut noticed = self.noticed(&self.trace.outside);
        for run in self.trace.tests.iter().filter(|run| !known.contains(run.id.as_str())) {
            // Its assertions may not have been instrumented, so it may check whatever it ran.
            noticed.extend(self.lines_run_by(run));
        }
        noticed
    }

    fn noticed(&self, run: &TestTrace) -> Vec<Site> {
        let site = |index: u32| {
            let site = &self.trace.sites[index as usize];
            let field = if site.kind == SiteKind::Assignment { self.field(&site.member) } else { None };
            Some(Site { file: self.files[site.line.file as usize]?, line: site.line.number, field })
        };
        // Where this test has a real object in place of the mock, the call is no site, and its line speaks for it.
        let on_noticed_lines = run.noticed.iter().filter_map(|line| self.mock_calls.get(&line)).flatten().copied();
        let real_calls = on_noticed_lines.filter(|&call| !run.sites.contains(call));
        let mut noticed: Vec<Site> = run.noticed_sites.iter().chain(real_calls).filter_map(site).collect();
        if run.inexact.is_some() {
            noticed.extend(self.lines_run_by(run));
        }
        noticed.sort_unstable();
        noticed
    }

    fn lines_run_by(&self, run: &TestTrace) -> impl Iterator<Item = Site> {
        let lines = run.covered.iter().map(|index| self.trace.lines[index as usize]);
        lines.filter_map(|line| Some(Site { file: self.files[line.file as usize]?, line: line.number, field: None }))
    }

    /// By a name such as `shop.Cart.total`.
    fn field(&self, name: &str) -> Option<FieldId> {
        let (class, field) = name.rsplit_once('.')?;
        self.flow.program.field(*self.classes.get(class)?, field.into())
    }
}
