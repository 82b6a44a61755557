//! Turns findings into gaps: a statement to suppress, and the tests in which an assertion could notice that.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::file::{TestFile, TestFiles};
use super::place::{self, Place};
use super::{Problem, Unfixed};
use crate::project::{Project, Role, Source};
use crate::rules::{Detail, Finding, Location, Rule, TestResult};
use crate::syntax::outline::Method;
use crate::trace::record::Target;
use crate::triage::tokens::{self, Token};

/// The test that `check` chose, and others in case that one cannot show the difference.
const TESTS_TRIED: usize = 4;

pub struct Request<'a> {
    /// What to mend.
    pub findings: &'a [Finding],
    /// Findings of other tests, any of which could close the same gap.
    pub alternatives: &'a [Finding],
    pub tests: &'a [TestResult],
    /// The tests that are known to fail already.
    pub failing: BTreeSet<String>,
    pub wants_trace: bool,
}

pub struct Gap<'a> {
    pub problem: Problem,
    pub fault: Fault,
    /// Best first; never empty.
    pub sites: Vec<Site<'a>>,
}

/// What the agent skips, to show that an assertion notices.
pub struct Fault {
    pub target: Target,
    pub statements: Vec<(String, RangeInclusive<u32>)>,
    /// Where `statements` holds more than the gap's own: its file's package path and its lines, which must be running.
    pub beneath: Option<(String, RangeInclusive<u32>)>,
}

/// A call, in a test, that reaches the gap.
pub struct Site<'a> {
    pub finding: &'a Finding,
    pub test: Test<'a>,
    pub places: Vec<Place>,
}

#[derive(Clone)]
pub struct Test<'a> {
    pub file: &'a TestFile<'a>,
    pub method: &'a Method,
    /// The finding's test first, and then the same method in each other class that inherits it.
    pub ids: Vec<&'a str>,
}

pub fn gaps<'a>(
    project: &Project,
    files: &'a TestFiles,
    request: &Request<'a>,
    unfixed: &mut Vec<Unfixed>,
) -> Vec<Gap<'a>> {
    let (mut gaps, mut seen) = (Vec::new(), FxHashSet::default());
    for finding in request.findings {
        // Each class that inherits a test has its own findings, which one assertion mends.
        for statement in statements(finding).iter().filter(|&it| seen.insert((&finding.location, member(finding), it)))
        {
            let problem = problem(finding, statement);
            match sites(files, request, finding, statement) {
                sites if sites.is_empty() => unfixed.push(problem.left("no statement of the test can follow the call")),
                sites => gaps.push(Gap { problem, fault: fault(project, finding, statement), sites }),
            }
        }
    }
    gaps
}

pub fn member(finding: &Finding) -> &str {
    match &finding.detail {
        Detail::Field(detail) => &detail.field,
        Detail::Effect(detail) => &detail.method,
        Detail::None => "",
    }
}

pub fn problem(finding: &Finding, statement: &Location) -> Problem {
    Problem {
        rule: finding.rule.name().to_owned(),
        test: finding.test.clone(),
        member: member(finding).to_owned(),
        path: statement.path.clone(),
        line: statement.line,
        anchor: finding.location.span.start,
    }
}

impl<'a> Test<'a> {
    /// None if the finding lies outside the test's own method.
    pub fn of(files: &'a TestFiles, request: &Request<'a>, finding: &'a Finding) -> Option<Self> {
        let file = files.get(&finding.location.path)?;
        let method = file.outline.method_at(finding.location.span.start)?;
        let is_declared_here =
            |test: &&TestResult| test.location.path == file.path && method.span.contains(&test.location.span.start);
        let mut ids: Vec<&str> = request.tests.iter().filter(is_declared_here).map(|test| test.id.as_str()).collect();
        let own = ids.iter().position(|id| *id == finding.test)?;
        ids[..=own].rotate_right(1);
        Some(Self { file, method, ids })
    }
}

fn statements(finding: &Finding) -> &[Location] {
    match &finding.detail {
        Detail::Field(detail) if finding.rule != Rule::UnchangedState => &detail.writes,
        Detail::Effect(detail) => std::slice::from_ref(&detail.call),
        _ => &[],
    }
}

fn sites<'a>(files: &'a TestFiles, request: &Request<'a>, finding: &'a Finding, statement: &Location) -> Vec<Site<'a>> {
    let shares_gap = |other: &&Finding| {
        member(other) == member(finding)
            && statements(other).iter().any(|it| it.path == statement.path && it.line == statement.line)
    };
    let mut sites: Vec<Site> = Vec::new();
    for finding in [finding].into_iter().chain(request.alternatives.iter().filter(shares_gap)) {
        if sites.len() < TESTS_TRIED && sites.iter().all(|site| site.finding.location != finding.location) {
            let Some(test) = Test::of(files, request, finding) else { continue };
            let places = place::places(&test, finding);
            sites.extend((!places.is_empty()).then_some(Site { finding, test, places }));
        }
    }
    sites
}

fn fault(project: &Project, finding: &Finding, statement: &Location) -> Fault {
    let text = project.source(&statement.path).and_then(|source| source.text.get(statement.span.clone()));
    let last_line = statement.line + text.map_or(0, |text| text.matches('\n').count() as u32);
    let mut statements = vec![(statement.path.clone(), statement.line..=last_line)];
    let (owner, name) = member(finding).rsplit_once('.').unwrap_or_default();
    if finding.rule == Rule::UnverifiedEffect {
        return Fault { target: Target::Call(name.to_owned()), statements, beneath: None };
    }
    let mut beneath = None;
    if finding.rule == Rule::UncheckedOutput {
        // The statement may only pass the value to a constructor, a builder or a setter that no source spells out.
        statements.extend(declaring_file(project, owner).into_iter().flat_map(|file| possible_stores(file, name)));
        beneath = project.source(&statement.path).map(|file| (file.package_path(), whole_statement(file, statement)));
    }
    Fault { target: Target::Field(member(finding).to_owned()), statements, beneath }
}

/// A write may be one argument of a call, which the compiler puts on another of the statement's lines.
fn whole_statement(file: &Source, part: &Location) -> RangeInclusive<u32> {
    let code: Vec<Token> = tokens::code(&file.text).collect();
    let is_inside = |token: &&Token| ![";", "{", "}"].contains(&token.text);
    let [start, end] = [part.span.start, part.span.end].map(|offset| code.partition_point(|it| it.start < offset));
    let first = code[..start].iter().rev().take_while(is_inside).last();
    let last = code[end.saturating_sub(1)..].iter().take_while(is_inside).last().or(code[..end].last());
    first.map_or(part.line, |token| token.line)..=last.map_or(part.line, |token| token.line)
}

fn declaring_file<'a>(project: &'a Project, class: &str) -> Option<&'a Source> {
    let class = format!("{}/", class.replace(['.', '$'], "/"));
    let mut production = project.sources.iter().filter(|source| source.role != Role::Test);
    production.find(|source| class.starts_with(&source.package_path().replace(".java", "/")))
}

/// The lines that name a field, and those to which records and Lombok attribute the code that they generate.
fn possible_stores(file: &Source, field: &str) -> Vec<(String, RangeInclusive<u32>)> {
    let is_candidate =
        |line: &str| line.contains(field) || line.contains("record ") || line.trim_start().starts_with('@');
    let lines = (1..).zip(file.text.lines()).filter(|(_, line)| is_candidate(line));
    lines.map(|(number, _)| (file.path.clone(), number..=number)).collect()
}
