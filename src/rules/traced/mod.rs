//! Replaces what source analysis guessed about a test with what its trace shows, while that is still fresh.

mod deeds;
mod freshness;
mod writers;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Case, Facts, unreached};
use crate::evidence::{Doubt, Evidence, Reason, Site};
use crate::flow::Flow;
use crate::resolve::{ClassId, FieldId, FileId};
use crate::trace::{self, Origin, Outcome, SiteKind, TestTrace, Trace};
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
    /// The sites that call a mock or a setter, by the index of their line.
    calls: FxHashMap<u32, Vec<u32>>,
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
        calls: calls(trace),
    };
    let freshness = Freshness::new(program, trace, cases);
    let passed: Vec<_> =
        cases.iter().map(|case| traced.run_of(case).filter(|run| run.outcome == Outcome::Passed)).collect();
    let fresh = cases.iter().zip(&passed).map(|(case, run)| run.filter(|run| freshness.holds(program, case, run)));
    let fresh: Vec<Option<&TestTrace>> = fresh.collect();
    let mut noticed = traced.noticed_elsewhere(cases);
    noticed.extend(traced.results_in_use(cases, &fresh));
    cases.par_iter_mut().zip(&fresh).for_each(|(case, run)| {
        if let Some(run) = run {
            case.facts = Facts::of(flow, case.class, false, traced.evidence(case, run));
        }
    });
    unreached::add_traced(program, cases, &fresh);
    let (passed, fresh) = (passed.iter().flatten().count(), fresh.iter().flatten().count());
    let enabled = cases.iter().filter(|case| !case.test.is_disabled).count();
    Overlay { notes: vec![note(enabled.max(passed), passed, fresh)], noticed }
}

fn calls(trace: &Trace) -> FxHashMap<u32, Vec<u32>> {
    // A plain setter's write has a site at each statement that calls it, and most of those are in other files.
    let is_call = |site: &trace::Site| {
        let class = site.member.rsplit('.').nth(1).and_then(|class| class.split('$').next()).unwrap_or_default();
        !site.kind.is_state()
            || site.kind == SiteKind::Assignment
                && !trace.files[site.line.file as usize].path.ends_with(&format!("/{class}.java"))
    };
    let mut by_line: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for (index, site) in (0..).zip(&trace.sites).filter(|(_, site)| is_call(site)) {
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
            remarks: case.facts.evidence.remarks.take(),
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

    /// The results of the methods that ran, but for the tests whose source shows that they only glance at them.
    fn results_in_use(&self, cases: &[Case], runs: &[Option<&TestTrace>]) -> Vec<Site> {
        let program = &self.flow.program;
        let declared = |index: u32| {
            let method = &self.trace.methods[index as usize];
            let named =
                self.classes.get(&method.class).map(|&class| program[class].declared(method.name.as_str().into()));
            named.unwrap_or_default().iter().map(|&method| Site::result_of(program, method))
        };
        let mut glancing: FxHashMap<&str, Vec<Site>> = FxHashMap::default();
        for (case, _) in cases.iter().zip(runs).filter(|(_, run)| run.is_some()) {
            let sites = case.facts.lapses.iter().map(|lapse| lapse.sites(program)[0]);
            let unread = sites.filter(|site| site.is_result && !case.facts.evidence.noticed.contains(site));
            glancing.entry(&case.test.id).or_default().extend(unread.filter(|_| case.facts.evidence.unseen.is_empty()));
        }
        let (mut in_use, mut found) = (self.trace.outside.methods.clone(), Vec::new());
        for run in &self.trace.tests {
            match glancing.get(run.id.as_str()).filter(|unread| !unread.is_empty()) {
                Some(unread) => {
                    found.extend(run.methods.iter().flat_map(declared).filter(|site| !unread.contains(site)))
                }
                None => in_use |= &run.methods,
            }
        }
        found.extend(in_use.iter().flat_map(declared));
        found
    }

    fn noticed(&self, run: &TestTrace) -> Vec<Site> {
        let site = |index: u32| {
            let site = &self.trace.sites[index as usize];
            let field = if site.kind == SiteKind::Assignment { self.field(&site.member) } else { None };
            Some(Site { file: self.files[site.line.file as usize]?, line: site.line.number, field, is_result: false })
        };
        // Where this test has another kind of object in place of the mock or the data, the call is no site, and its line speaks for it.
        let on_noticed_lines = run.noticed.iter().filter_map(|line| self.calls.get(&line)).flatten().copied();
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
        lines.filter_map(|line| {
            Some(Site { file: self.files[line.file as usize]?, line: line.number, field: None, is_result: false })
        })
    }

    /// By a name such as `shop.Cart.total`.
    fn field(&self, name: &str) -> Option<FieldId> {
        let (class, field) = name.rsplit_once('.')?;
        self.flow.program.field(*self.classes.get(class)?, field.into())
    }
}
