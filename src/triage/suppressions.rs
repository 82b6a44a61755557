//! Applies a project's suppressions to findings, and reports those that silence nothing.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::mark::sites;
use super::suppression::{self, Suppression, Target};
use crate::project::{Project, Role, Source};
use crate::rules::{Detail, Evidence, Finding, Location, Report, Rule, TestResult, Verdict};

pub struct Suppressions<'a> {
    project: &'a Project,
    by_path: BTreeMap<&'a str, Vec<Suppression>>,
}

impl<'a> Suppressions<'a> {
    /// Reads only the files that have one of `findings`, or may have a suppression of ours.
    pub fn read(project: &'a Project, findings: &[Finding]) -> Self {
        let paths = paths(findings);
        let has = |source: &Source, word: &str| memchr::memmem::find(source.text.as_bytes(), word.as_bytes()).is_some();
        let is_worth_reading = |source: &&Source| {
            has(source, "assertgap")
                || paths.contains(source.path.as_str())
                    && ["SuppressWarnings", "NOSONAR", "NOPMD"].iter().any(|word| has(source, word))
        };
        let sources = project.sources.par_iter().filter(is_worth_reading);
        Self { project, by_path: sources.map(|source| (source.path.as_str(), suppression::read(source))).collect() }
    }

    /// Reads only the files that `findings` are in or about.
    pub fn around(project: &'a Project, findings: &[Finding]) -> Self {
        let sources = paths(findings).into_iter().filter_map(|path| project.source(path));
        Self { project, by_path: sources.map(|source| (source.path.as_str(), suppression::read(source))).collect() }
    }

    pub fn has_own(&self) -> bool {
        self.own().next().is_some()
    }

    /// Removes the findings that are silenced in the test or at all their production statements, and counts them.
    pub fn hide(&self, findings: &mut Vec<Finding>) -> usize {
        let before = findings.len();
        findings.retain(|finding| !self.silences(finding));
        before - findings.len()
    }

    pub fn silences(&self, finding: &Finding) -> bool {
        let is_silenced = |place: &Location| self.silencers(finding.rule, place).next().is_some();
        is_silenced(&finding.location) || !sites(finding).is_empty() && sites(finding).iter().all(is_silenced)
    }

    /// Judges by the strict report, so that a suppression needed in either mode is never called unused.
    pub fn unused(&self, strict: &Report) -> Vec<Finding> {
        let mut used = FxHashSet::default();
        for finding in &strict.findings {
            let places = sites(finding).iter().chain([&finding.location]);
            used.extend(places.flat_map(|place| self.silencers(finding.rule, place)).map(std::ptr::from_ref));
        }
        let idle = self.own().filter(|&suppression| !used.contains(&std::ptr::from_ref(suppression)));
        idle.filter(|suppression| self.is_surely_unused(suppression, strict))
            .map(|suppression| unused_finding(suppression, strict))
            .collect()
    }

    fn own(&self) -> impl Iterator<Item = &Suppression> {
        self.by_path.values().flatten().filter(|suppression| !matches!(suppression.target, Target::Borrowed(_)))
    }

    fn silencers(&self, rule: Rule, place: &Location) -> impl Iterator<Item = &Suppression> {
        let suppressions = self.by_path.get(place.path.as_str()).into_iter().flatten();
        suppressions.filter(move |suppression| suppression.silences(rule, place.span.start))
    }

    /// Where the analysis could not decide, another run, with a trace, may need the suppression.
    fn is_surely_unused(&self, suppression: &Suppression, strict: &Report) -> bool {
        let path = &suppression.location.path;
        let is_traced = strict.tests.iter().any(|test| test.evidence == Evidence::Trace);
        let mut unknown = strict.tests.iter().filter(|test| matches!(test.verdict, Verdict::Unknown(_)));
        match &suppression.target {
            Target::Named(name) if Rule::from_name(name).is_none() => true,
            Target::Named(name) if name == Rule::UnchangedState.name() && !is_traced => false,
            Target::Named(name) if name == Rule::UnusedSuppression.name() => false,
            // Either may be there for `prove`, whose results this run need not have.
            Target::Named(name) if name == Rule::SurvivingFault.name() => false,
            Target::Everything if self.project.source(path).is_some_and(|source| source.role != Role::Test) => false,
            // It silences one change, and only the review of that change needs it.
            Target::Named(name) if name == Rule::WeakenedTest.name() => false,
            _ if strict.skipped.iter().any(|skipped| skipped.path == *path) => false,
            _ if self.project.source(path).is_some_and(|source| source.role != Role::Test) => unknown.next().is_none(),
            _ => !unknown.any(|test| is_about(suppression, test)),
        }
    }
}

fn paths(findings: &[Finding]) -> FxHashSet<&str> {
    let places = findings.iter().flat_map(|finding| sites(finding).iter().chain([&finding.location]));
    places.map(|place| place.path.as_str()).collect()
}

fn is_about(suppression: &Suppression, test: &TestResult) -> bool {
    test.location.path == suppression.location.path
        && (test.lines.contains(&suppression.location.line) || suppression.covers.contains(&test.location.span.start))
}

fn unused_finding(suppression: &Suppression, strict: &Report) -> Finding {
    let (message, help) = match &suppression.target {
        Target::Named(name) if Rule::from_name(name).is_none() => (
            format!("this suppression names `{name}`, which is no rule"),
            format!("the rules are {}", Rule::ALL.map(Rule::name).join(", ")),
        ),
        Target::Named(name) => (format!("there is no `{name}` finding here to suppress"), "remove it".to_owned()),
        _ => ("there is no finding here to suppress".to_owned(), "remove it".to_owned()),
    };
    let mut tests = strict.tests.iter().filter(|test| is_about(suppression, test));
    Finding {
        rule: Rule::UnusedSuppression,
        test: tests.next().map(|test| test.id.clone()).unwrap_or_default(),
        location: suppression.location.clone(),
        message,
        label: "suppresses nothing".to_owned(),
        help,
        evidence: Evidence::Static,
        detail: Detail::None,
        is_advice: false,
    }
}
