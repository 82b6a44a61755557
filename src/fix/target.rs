//! Turns findings and survivors into targets: a fault, and the tests in which an assertion could notice it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::omission::{self, Omission};
use super::place::{self, Focus};
use super::test::{Test, Tests};
use super::{Problem, Request, Unfixed};
use crate::project::Project;
use crate::prove::{Cause, Fault};
use crate::rules::{Detail, Finding, Location, Rule, proved};
use crate::triage::{sites, subject};

/// The test that `check` chose, and others in case that one cannot show the difference.
const TESTS_FOR_A_GAP: usize = 4;
const TESTS_FOR_A_SURVIVOR: usize = 16;

pub struct Target<'a> {
    pub problem: Problem,
    pub flaw: Flaw<'a>,
    /// Best first; never empty.
    pub sites: Vec<Site<'a>>,
    /// It is killed if it can be, and otherwise not mentioned: `prove` saw no effect, or a finding speaks for it.
    pub is_optional: bool,
    /// The targets that an assertion for this one should kill too: a finding and the survivor that skips its statement.
    pub twins: Vec<usize>,
}

pub enum Flaw<'a> {
    Omission(Omission),
    Fault(&'a Fault),
}

/// A test that meets a target.
#[derive(Clone)]
pub struct Site<'a> {
    pub test: &'a Test<'a>,
    pub id: &'a str,
    /// It says what to look at. Without one, that is all that the test holds.
    pub finding: Option<&'a Finding>,
    /// Indexes into the test's places, best first.
    pub spots: Vec<(usize, Focus)>,
}

pub fn targets<'a>(
    project: &Project,
    tests: &'a Tests,
    request: &Request<'a>,
    unfixed: &mut Vec<Unfixed>,
) -> Vec<Target<'a>> {
    let (mut targets, mut gaps, mut seen) = (Vec::<Target>::new(), Vec::new(), FxHashSet::default());
    for finding in request.findings {
        // Each class that inherits a test has its own findings, which one assertion mends.
        for statement in statements(finding).iter().filter(|&it| seen.insert((&finding.location, subject(finding), it)))
        {
            let (problem, sites) = (Problem::of(finding, statement), gap_sites(tests, request, finding, statement));
            if sites.is_empty() {
                unfixed.push(problem.left("no statement of the test can follow the call"));
                continue;
            }
            let flaw = Flaw::Omission(omission::of(project, finding, statement));
            targets.push(Target { problem, flaw, sites, is_optional: false, twins: Vec::new() });
            gaps.push((finding, statement));
        }
    }
    for &fault in &request.survivors {
        let mut twins: Vec<usize> =
            (0..gaps.len()).filter(|&gap| proved::removes(fault, gaps[gap].0, gaps[gap].1)).collect();
        let is_optional = fault.cause() == Some(&Cause::NoEffect) || !twins.is_empty();
        let (problem, sites) = (Problem::of_fault(project, fault), survivor_sites(project, tests, fault));
        if sites.is_empty() {
            unfixed.extend(
                (!is_optional).then(|| problem.left("its tests have no statement that an assertion could follow")),
            );
            continue;
        }
        let index = targets.len();
        twins.iter().for_each(|&gap| targets[gap].twins.push(index));
        twins.retain(|_| !request.is_strict);
        targets.push(Target { problem, flaw: Flaw::Fault(fault), sites, is_optional, twins });
    }
    targets
}

/// The best placed, and then some from all along the list, which may meet the fault in other ways.
pub fn tests_to_try(fault: &Fault) -> Vec<&str> {
    let witness = if let Some(Cause::Assertion(difference)) = fault.cause() { Some(&difference.test) } else { None };
    let (first, rest) = fault.tests().split_at(fault.tests().len().min(TESTS_FOR_A_SURVIVOR / 2));
    let spread = rest.iter().step_by(rest.len().div_ceil(TESTS_FOR_A_SURVIVOR / 2).max(1));
    let mut seen = BTreeSet::new();
    witness.into_iter().chain(first).chain(spread).map(String::as_str).filter(|id| seen.insert(*id)).collect()
}

impl Target<'_> {
    pub fn left(&self, reason: &str) -> Option<Unfixed> {
        (!self.is_optional).then(|| self.problem.left(reason))
    }
}

impl Site<'_> {
    pub fn is_partial(&self) -> bool {
        matches!(self.finding, Some(Finding { detail: Detail::Field(detail), .. }) if detail.partial)
    }

    pub fn observers(&self) -> &[String] {
        match self.finding {
            Some(Finding { detail: Detail::Field(detail), .. }) => &detail.observers,
            _ => &[],
        }
    }
}

fn statements(finding: &Finding) -> &[Location] {
    match finding.rule {
        Rule::UncheckedState | Rule::UncheckedOutput | Rule::UnverifiedEffect => sites(finding),
        _ => &[],
    }
}

fn gap_sites<'a>(tests: &'a Tests, request: &Request<'a>, finding: &'a Finding, statement: &Location) -> Vec<Site<'a>> {
    let shares_gap = |other: &&Finding| {
        subject(other) == subject(finding)
            && statements(other).iter().any(|it| it.path == statement.path && it.line == statement.line)
    };
    let mut seen = BTreeSet::new();
    let findings = [finding].into_iter().chain(request.alternatives.iter().filter(shares_gap));
    let site = |finding: &'a Finding| {
        let test = tests.of_finding(finding)?;
        let spots = place::after_call(test, finding);
        (!spots.is_empty()).then_some(Site { test, id: &finding.test, finding: Some(finding), spots })
    };
    findings.filter(|finding| seen.insert(&finding.location)).filter_map(site).take(TESTS_FOR_A_GAP).collect()
}

fn survivor_sites<'a>(project: &Project, tests: &'a Tests, fault: &'a Fault) -> Vec<Site<'a>> {
    let site = |id: &'a str| {
        let test = tests.named(id).filter(|test| project.selects(&fault.path) || project.selects(test.file.path))?;
        let spots: Vec<_> = test.places.iter().map(|place| place.focus.clone()).enumerate().collect();
        (!spots.is_empty()).then_some(Site { test, id, finding: None, spots })
    };
    tests_to_try(fault).into_iter().filter_map(site).collect()
}
