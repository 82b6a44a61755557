//! Runs and judges a project's tests, and draws the report.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::case::{Case, Facts};
use super::judge::Judge;
use super::lapse::Lapse;
use super::{Finding, Report, Scope, TestResult, Verdict, graph, guards, traced};
use crate::error::Result;
use crate::flow::{DefUseGraph, Flow, Intent, Step, StepKind, TestClass};
use crate::harness;
use crate::parallel::map_largest_first;
use crate::project::Project;
use crate::resolve::Program;
use crate::trace::Trace;

pub struct Analysis<'p> {
    pub(super) project: &'p Project,
    pub(super) flow: Flow<'p>,
    /// Sorted by id.
    pub(super) cases: Vec<Case>,
    pub(super) overlay: traced::Overlay,
    pub(super) guards: OnceLock<guards::Guards>,
}

impl<'p> Analysis<'p> {
    pub fn new(project: &'p Project, trace: Option<&Trace>) -> Result<Self> {
        let flow = Flow::new(Program::new(project)?);
        let by_class = map_largest_first(flow.test_classes(), |class| class.tests.len(), |class| cases(&flow, class));
        let mut cases: Vec<Case> = by_class.into_iter().flatten().collect();
        cases.par_sort_by(|one, other| one.test.id.cmp(&other.test.id));
        let overlay = trace.map(|trace| traced::overlay(&flow, trace, &mut cases)).unwrap_or_default();
        Ok(Self { project, flow, cases, overlay, guards: OnceLock::new() })
    }

    /// In the review of a change the author is at hand, so a test without assertions must say that it only has to run.
    pub fn for_a_change(mut self) -> Self {
        let intents = self.cases.iter_mut().map(|case| &mut case.assertions.intent);
        intents.filter(|intent| **intent != Intent::Run).for_each(|intent| *intent = Intent::Check);
        self
    }

    pub fn program(&self) -> &Program<'p> {
        &self.flow.program
    }

    pub fn report(&self, scope: Scope) -> Report {
        let shown: Vec<Vec<&Lapse>> = match scope {
            Scope::Strict => self.cases.iter().map(|case| case.facts.lapses.iter().collect()).collect(),
            Scope::Gaps => self.gaps(),
        };
        let mut findings: Vec<Finding> = self
            .cases
            .par_iter()
            .zip(&shown)
            .flat_map_iter(|(case, lapses)| self.judge(case).findings(lapses, scope))
            .collect();
        findings.sort_by(|one, other| {
            (&one.location.path, one.location.line, &one.test).cmp(&(
                &other.location.path,
                other.location.line,
                &other.test,
            ))
        });
        let mut skipped = [&self.project.skipped[..], &self.program().skipped].concat();
        skipped.sort_by(|one, other| one.path.cmp(&other.path));
        let mut tests: Vec<TestResult> = self.cases.par_iter().map(|case| self.judge(case).result()).collect();
        // Overloads, and modules that repeat a class name, share an id. The worst verdict stands for them.
        tests.sort_by(|one, other| {
            (&one.id, &one.location.path, other.verdict == Verdict::Inadequate).cmp(&(
                &other.id,
                &other.location.path,
                one.verdict == Verdict::Inadequate,
            ))
        });
        tests.dedup_by(|later, earlier| later.id == earlier.id && later.location.path == earlier.location.path);
        Report { tests, findings, skipped, notes: self.overlay.notes.clone() }
    }

    /// The part of its test's graph that a finding is about.
    pub fn graph(&self, finding: &Finding) -> DefUseGraph {
        self.case(&finding.test).map(|case| graph::of_finding(self.judge(case), finding)).unwrap_or_default()
    }

    /// All that a test writes and checks. None if there is no such test.
    pub fn test_graph(&self, id: &str) -> Option<DefUseGraph> {
        self.case(id).map(|case| graph::of_test(self.judge(case)))
    }

    /// The code that keeps source analysis from giving a test a verdict.
    pub fn obstacle(&self, id: &str) -> Option<Step> {
        let case = self.case(id).filter(|case| !case.facts.evidence.is_traced)?;
        Some(graph::step(self.judge(case), StepKind::Call, case.facts.evidence.unknown?.place?))
    }

    fn case(&self, id: &str) -> Option<&Case> {
        self.cases.get(self.cases.partition_point(|case| case.test.id.as_str() < id)).filter(|case| case.test.id == id)
    }

    fn judge<'c>(&'c self, case: &'c Case) -> Judge<'c> {
        Judge { program: self.program(), case }
    }
}

fn cases(flow: &Flow<'_>, class: TestClass) -> Vec<Case> {
    let evidence = harness::run(&flow.program, &flow.effects, &class).into_iter();
    let facts = evidence.map(|evidence| Facts::of(flow, class.class, class.is_ordered, evidence));
    let known = flow.assertions(&class).into_iter().zip(facts);
    class
        .tests
        .into_iter()
        .zip(known)
        .map(|(test, (assertions, facts))| Case { class: class.class, test, assertions, facts })
        .collect()
}
