//! Runs and judges a project's tests, and draws the report.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::case::{Case, Facts};
use super::footprint::Footprint;
use super::judge::Judge;
use super::lapse::Lapse;
use super::{Finding, Report, Scope, TestResult, Verdict, graph, guards, proved, traced};
use crate::error::Result;
use crate::flow::{DefUseGraph, Flow, Intent, Step, StepKind, TestClass};
use crate::harness;
use crate::parallel::map_largest_first;
use crate::project::{Project, digest};
use crate::prove::Proof;
use crate::resolve::{ClassId, Program, Version};
use crate::syntax::Units;
use crate::trace::Trace;

pub struct Analysis<'p> {
    pub(super) flow: Flow<'p>,
    pub(super) classes: Vec<Class>,
    /// Sorted by id. In the analysis of a change, only some classes have theirs here.
    pub(super) cases: Vec<Case>,
    pub(super) overlay: Option<traced::Overlay>,
    pub(super) guards: OnceLock<guards::Guards>,
    pub(super) units: Arc<Units>,
    pub(super) version: Version,
    pub proof: Option<&'p Proof>,
}

/// A class that runs tests.
pub(super) struct Class {
    /// An inner class runs once inside each class that inherits it.
    runs: Vec<TestClass>,
    /// The same in each version of the project in which the class has the same tests.
    pub key: u64,
    pub footprint: Option<Footprint>,
    pub has_cases: bool,
}

impl<'p> Analysis<'p> {
    pub fn new(project: &'p Project, trace: Option<&Trace>) -> Result<Self> {
        let mut analysis = Self::start(project, Arc::new(Units::open(project)))?;
        analysis.run(|_| true, trace.is_some());
        analysis.overlay = trace.map(|trace| traced::overlay(&analysis.flow, trace, &mut analysis.cases));
        Ok(analysis)
    }

    /// Finds the test classes, and runs none.
    pub(super) fn start(project: &'p Project, units: Arc<Units>) -> Result<Self> {
        let flow = Flow::new(Program::from_units(project, &units)?);
        let libraries: Vec<&String> = project.settings.libraries.iter().map(|library| &library.text).collect();
        let settings = digest((&project.settings.assertions, libraries, flow.test_kits()));
        let (runs, version) = rayon::join(|| flow.test_classes(), || flow.program.version(settings));
        let (mut runs, mut classes) = (runs.into_iter().peekable(), Vec::new());
        while let Some(id) = runs.peek().map(|run| run.class) {
            classes
                .push(Class::of(&flow.program, std::iter::from_fn(|| runs.next_if(|run| run.class == id)).collect()));
        }
        Ok(Self {
            flow,
            classes,
            cases: Vec::new(),
            overlay: None,
            guards: OnceLock::new(),
            units,
            version,
            proof: None,
        })
    }

    /// Adds the cases of the wanted classes.
    pub(super) fn run(&mut self, is_wanted: impl Fn(&Class) -> bool, has_trace: bool) {
        let (flow, wanted) = (&self.flow, self.classes.iter_mut().filter(|class| !class.has_cases && is_wanted(class)));

        let size = |class: &&mut Class| class.runs.iter().map(|run| run.tests.len()).sum();
        let by_class = map_largest_first(wanted, size, |class| {
            let run = || class.runs.iter().flat_map(|run| cases(flow, run)).collect();
            let (mut cases, footprint) = Footprint::record(&flow.program, run);
            cases.iter_mut().filter(|_| !has_trace).for_each(|case| keep_own_sites(&flow.program, &mut case.facts));
            (class.footprint, class.has_cases) = (Some(footprint), true);
            cases
        });
        self.cases.extend(by_class.into_iter().flatten());
        self.cases.par_sort_by(|one, other| (&one.test.id, one.class).cmp(&(&other.test.id, other.class)));
    }

    /// Completes the analysis of a change.
    pub fn add_every_test(&mut self) {
        self.run(|_| true, false);
        self.demand_intent();
    }

    pub fn with_proof(self, proof: Option<&'p Proof>) -> Self {
        Self { proof, ..self }
    }

    pub fn for_a_change(mut self) -> Self {
        self.demand_intent();
        self
    }

    /// In the review of a change the author is at hand, so a test without assertions must say that it only has to run.
    fn demand_intent(&mut self) {
        let intents = self.cases.iter_mut().map(|case| &mut case.assertions.intent);
        intents.filter(|intent| **intent != Intent::Run).for_each(|intent| *intent = Intent::Check);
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
        if let Some(proof) = self.proof {
            proved::apply(self.program().project, proof, scope, &mut findings);
        }
        findings.sort_by(|one, other| {
            (&one.location.path, one.location.line, &one.test).cmp(&(
                &other.location.path,
                other.location.line,
                &other.test,
            ))
        });
        let mut skipped = [&self.program().project.skipped[..], &self.program().skipped].concat();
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
        Report {
            tests,
            findings,
            skipped,
            notes: self.overlay.iter().flat_map(|overlay| overlay.notes.clone()).collect(),
        }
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

impl Class {
    fn of(program: &Program<'_>, runs: Vec<TestClass>) -> Self {
        // Which tests run also depends on suites and build files, which the class's own run does not read.
        let tests = runs.iter().flat_map(|run| &run.tests).map(|test| (&test.id, test.is_disabled));
        let key = digest((&program[program[runs[0].class].file].source.path, tests.collect::<Vec<_>>()));
        Self { runs, key, footprint: None, has_cases: false }
    }

    pub fn id(&self) -> ClassId {
        self.runs[0].class
    }
}

/// From source, gaps are found from footprints. Of all that a test notices it then needs only its own lapses' statements.
fn keep_own_sites(program: &Program<'_>, facts: &mut Facts) {
    let own = facts.lapses.iter().flat_map(|lapse| lapse.sites(program));
    facts.evidence.noticed = own.filter(|site| facts.evidence.noticed.contains(site)).collect();
}

fn cases(flow: &Flow<'_>, class: &TestClass) -> Vec<Case> {
    let evidence = harness::run(&flow.program, &flow.effects, class).into_iter();
    let facts = evidence.map(|evidence| Facts::of(flow, class.class, class.is_ordered, evidence));
    let known = class.tests.iter().cloned().zip(flow.assertions(class)).zip(facts);
    known.map(|((test, assertions), facts)| Case { class: class.class, test, assertions, facts }).collect()
}
