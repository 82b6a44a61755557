//! The JSON of `check`. Its fields are a promise: add to them, and never rename or remove one.

use std::collections::BTreeMap;

use serde::Serialize;

use super::diagnostic::Diagnostic;
use super::summary::Summary;
use super::text::{columns, pretty_json};
use super::withheld;
use crate::rules::{self, Detail, Evidence, Location, TestResult, Verdict};
use crate::triage::Review;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    summary: Totals,
    tests: Vec<Test<'a>>,
    findings: Vec<Finding<'a>>,
    withheld: Vec<withheld::Statement<'a>>,
    skipped: Vec<Skipped<'a>>,
}

#[derive(Serialize)]
struct Totals {
    tests: usize,
    assertions: usize,
    adequate: usize,
    inadequate: usize,
    unknown: usize,
    unknown_by_reason: BTreeMap<&'static str, usize>,
    ia_rate: Option<f64>,
    suppressed: usize,
    baselined: usize,
}

#[derive(Serialize)]
struct Test<'a> {
    id: &'a str,
    path: &'a str,
    line: u32,
    assertions: u32,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    evidence: &'static str,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'static str,
    level: &'static str,
    test: &'a str,
    path: &'a str,
    line: u32,
    column: usize,
    message: &'a str,
    help: &'a str,
    evidence: &'static str,
    #[serde(flatten)]
    subject: Option<Subject<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Subject<'a> {
    Field { field: &'a str, writes: Vec<Place<'a>>, observers: &'a [String], partial: bool },
    Effect { method: &'a str, call: Place<'a> },
}

#[derive(Serialize)]
struct Place<'a> {
    path: &'a str,
    line: u32,
    column: usize,
}

#[derive(Serialize)]
struct Skipped<'a> {
    path: &'a str,
    reason: &'a str,
}

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let summary = Summary::of(review, diagnostics);
    pretty_json(&Document {
        version: 1,
        summary: Totals {
            tests: summary.tests,
            assertions: summary.assertions,
            adequate: summary.adequate,
            inadequate: summary.inadequate,
            unknown: summary.unknown_tests(),
            unknown_by_reason: summary.unknown.iter().copied().collect(),
            ia_rate: summary.ia_rate(),
            suppressed: review.suppressed,
            baselined: review.baselined,
        },
        tests: review.tests.iter().map(test).collect(),
        findings: review.findings.iter().map(|each| finding(review, each)).collect(),
        withheld: withheld::statements(review),
        skipped: review.skipped.iter().map(|each| Skipped { path: &each.path, reason: &each.reason }).collect(),
    })
}

pub fn verdict(verdict: Verdict) -> (&'static str, Option<&'static str>) {
    match verdict {
        Verdict::Adequate => ("adequate", None),
        Verdict::Inadequate => ("inadequate", None),
        Verdict::Unknown(reason) => ("unknown", Some(reason)),
    }
}

fn test(test: &TestResult) -> Test<'_> {
    let (Location { path, line, .. }, (verdict, reason)) = (&test.location, verdict(test.verdict));
    Test {
        id: &test.id,
        path,
        line: *line,
        assertions: test.assertions,
        verdict,
        reason,
        evidence: evidence(test.evidence),
    }
}

fn finding<'a>(review: &Review, finding: &'a rules::Finding) -> Finding<'a> {
    Finding {
        rule: finding.rule.name(),
        level: review.level(finding).name(),
        test: &finding.test,
        path: &finding.location.path,
        line: finding.location.line,
        column: columns(review.project, &finding.location).start,
        message: &finding.message,
        help: &finding.help,
        evidence: evidence(finding.evidence),
        subject: subject(review, &finding.detail),
    }
}

fn subject<'a>(review: &Review, detail: &'a Detail) -> Option<Subject<'a>> {
    let place = |location: &'a Location| Place {
        path: &location.path,
        line: location.line,
        column: columns(review.project, location).start,
    };
    match detail {
        Detail::None => None,
        Detail::Field(detail) => Some(Subject::Field {
            field: &detail.field,
            writes: detail.writes.iter().map(place).collect(),
            observers: &detail.observers,
            partial: detail.partial,
        }),
        Detail::Effect(detail) => Some(Subject::Effect { method: &detail.method, call: place(&detail.call) }),
    }
}

fn evidence(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Static => "static",
        Evidence::Trace => "trace",
        Evidence::Proof => "proof",
    }
}
