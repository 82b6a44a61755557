//! `surviving-fault`: see `docs/rules/surviving-fault.md`. A proof also confirms and refutes other rules' findings.

mod advice;

use std::collections::{BTreeMap, BTreeSet};

pub use advice::advice;
use advice::quoted;

use super::{Detail, Evidence, FieldDetail, Finding, Location, Rule, Scope};
use crate::project::Project;
use crate::prove::{Cause, Difference, Fault, Proof, Skipped};

/// Drops what the proof refutes, and adds a finding for each missing assertion that no other finding asks for.
pub fn apply(project: &Project, proof: &Proof, scope: Scope, findings: &mut Vec<Finding>) {
    findings.retain_mut(|finding| withstands(proof, scope, finding));
    let mut reported: BTreeMap<&str, Vec<&Location>> = BTreeMap::new();
    for statement in findings.iter().flat_map(statements) {
        reported.entry(&statement.path).or_default().push(statement);
    }
    let asked: BTreeSet<(&str, &str)> = findings
        .iter()
        .filter_map(|finding| match &finding.detail {
            Detail::Field(detail) => Some((finding.test.as_str(), detail.field.as_str())),
            _ => None,
        })
        .collect();
    let is_asked = |it: &Difference| it.field.as_ref().is_some_and(|field| asked.contains(&(&it.test, field)));
    let mut by_assertion: BTreeMap<(&str, &str), Vec<(&Fault, &Difference)>> = BTreeMap::new();
    for fault in &proof.faults {
        let is_reported = || reported.get(&*fault.path).is_some_and(|all| all.iter().any(|it| holds(it, fault)));
        if let Some(Cause::Assertion(difference)) = fault.cause()
            && !is_reported()
            && !is_asked(difference)
        {
            by_assertion.entry((&difference.test, &difference.value)).or_default().push((fault, difference));
        }
    }
    let missing: Vec<_> = by_assertion.values().filter_map(|faults| missing_assertion(project, faults)).collect();
    findings.extend(missing);
}

/// One fault by itself, for a suppression or a baseline to match.
pub fn finding(project: &Project, fault: &Fault) -> Finding {
    let difference = if let Some(Cause::Assertion(difference)) = fault.cause() { Some(difference) } else { None };
    let place = location(project, fault);
    let value = difference.map(|it| it.field.as_ref().unwrap_or(&it.value).clone()).unwrap_or_default();
    Finding {
        rule: Rule::SurvivingFault,
        test: difference.map(|it| it.test.clone()).unwrap_or_default(),
        location: difference.and_then(|it| place_in_test(project, it)).unwrap_or_else(|| place.clone()),
        message: fault.description.clone(),
        label: String::new(),
        help: advice(fault).unwrap_or_default(),
        evidence: Evidence::Proof,
        is_advice: false,
        detail: Detail::Field(FieldDetail {
            field: value,
            writes: vec![place],
            observers: Vec::new(),
            partial: false,
            receiver: None,
        }),
    }
}

/// The code that a fault changes.
pub fn location(project: &Project, fault: &Fault) -> Location {
    let before = project.source(&fault.path).and_then(|source| source.text.as_bytes().get(..fault.span.start));
    let line = before.map_or(fault.line, |before| 1 + memchr::memchr_iter(b'\n', before).count() as u32);
    Location { path: fault.path.clone(), line, span: fault.span.clone() }
}

/// The line of test code after which the value is wrong, without its indentation.
pub fn place_in_test(project: &Project, difference: &Difference) -> Option<Location> {
    let mut lines = project.source(&difference.path)?.text.split_inclusive('\n');
    let start: usize = lines.by_ref().take((difference.line as usize).checked_sub(1)?).map(str::len).sum();
    let line = lines.next()?.trim_end();
    let span = start + line.len() - line.trim_start().len()..start + line.len();
    Some(Location { path: difference.path.clone(), line: difference.line, span })
}

/// For faults that all make one value wrong in one test. It stands after the last of them has done so.
fn missing_assertion(project: &Project, faults: &[(&Fault, &Difference)]) -> Option<Finding> {
    let &(last, Difference { value, expected, actual, .. }) = faults.iter().max_by_key(|(_, it)| it.line)?;
    let mut finding = finding(project, last);
    if let Detail::Field(detail) = &mut finding.detail {
        detail.writes = faults.iter().map(|(fault, _)| location(project, fault)).collect();
        detail.writes.dedup_by(|later, earlier| (&later.path, later.line) == (&earlier.path, earlier.line));
    }
    let others = match faults.len() - 1 {
        0 => String::new(),
        1 => ", and 1 more".to_owned(),
        more => format!(", and {more} more"),
    };
    finding.message = format!("no test fails when `{value}` goes wrong here ({}{others})", last.description);
    finding.label = format!("then `{value}` is {}, not {}", quoted(actual), quoted(expected));
    finding.help = format!("assert on `{value}`, or let `assertgap fix` write that");
    Some(finding)
}

/// Removes from a finding the statements that a test does notice, and says whether any are left.
fn withstands(proof: &Proof, scope: Scope, finding: &mut Finding) -> bool {
    if !matches!(finding.rule, Rule::UncheckedState | Rule::UncheckedOutput | Rule::UnverifiedEffect) {
        return true;
    }
    // A fault acts on every run of its statement, so its death says nothing of the one run that is unchecked.
    let is_partial = matches!(&finding.detail, Detail::Field(detail) if detail.partial);
    let refutes = |fault: &&Fault| match scope {
        Scope::Gaps => !fault.killers().is_empty(),
        Scope::Strict => !is_partial && fault.killers().contains(&finding.test),
    };
    let all_removals = |statement: &Location, test: &dyn Fn(&&Fault) -> bool| {
        let removals = removals(proof, finding, statement);
        !removals.is_empty() && removals.iter().all(test)
    };
    let left: Vec<Location> = statements(finding).iter().filter(|it| !all_removals(it, &refutes)).cloned().collect();
    if left.is_empty() {
        return statements(finding).is_empty();
    }
    if left.iter().all(|statement| all_removals(statement, &|fault| fault.cause().is_some())) {
        finding.evidence = Evidence::Proof;
    }
    if let Detail::Field(detail) = &mut finding.detail {
        detail.writes = left;
    }
    true
}

fn removals<'p>(proof: &'p Proof, finding: &Finding, statement: &Location) -> Vec<&'p Fault> {
    proof.faults_in(&statement.path).iter().filter(|fault| removes(fault, finding, statement)).collect()
}

/// Whether a fault takes out just what the finding says of one of its statements.
pub fn removes(fault: &Fault, finding: &Finding, statement: &Location) -> bool {
    let simple = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
    fault.path == statement.path
        && holds(statement, fault)
        && match (&fault.skipped, &finding.detail) {
            (Some(Skipped::Write(field)), Detail::Field(detail)) => simple(field) == simple(&detail.field),
            (Some(Skipped::Call(method)), Detail::Effect(detail)) => simple(method) == simple(&detail.method),
            (Some(Skipped::Call(method)), Detail::Field(detail)) => {
                let changes_container = finding.rule == Rule::UncheckedState && method.starts_with("java.");
                changes_container || simple(method) == format!("set{}", simple(&detail.field))
            }
            _ => false,
        }
}

/// A fault that removes a statement may also take its semicolon.
fn holds(statement: &Location, fault: &Fault) -> bool {
    statement.span.start <= fault.span.start && fault.span.end <= statement.span.end + 1
}

fn statements(finding: &Finding) -> &[Location] {
    match &finding.detail {
        Detail::Field(detail) => &detail.writes,
        Detail::Effect(detail) => std::slice::from_ref(&detail.call),
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prove::{Death, Kind, Verdict};

    /// The evidence of what is left of a finding in `A#a`, once its write has been skipped.
    fn left(verdict: Verdict, scope: Scope) -> Vec<Evidence> {
        let fault = Fault {
            path: "Cart.java".to_owned(),
            line: 1,
            kind: Kind::Skip,
            span: 0..9,
            replacement: String::new(),
            description: String::new(),
            class: "Cart".to_owned(),
            method: "add".to_owned(),
            descriptor: "()V".to_owned(),
            skipped: Some(Skipped::Write("Cart.total".to_owned())),
            verdict,
            covering: 1,
            silence: None,
        };
        let project = Project::default();
        let (rule, test, evidence) = (Rule::UncheckedState, "A#a".to_owned(), Evidence::Trace);
        let mut findings = vec![Finding { rule, test, evidence, ..finding(&project, &fault) }];
        if let Detail::Field(detail) = &mut findings[0].detail {
            detail.field = "Cart.total".to_owned();
        }
        apply(&project, &Proof { faults: vec![fault], ..Proof::default() }, scope, &mut findings);
        findings.into_iter().map(|finding| finding.evidence).collect()
    }

    #[test]
    fn a_kill_refutes_a_finding_and_a_survivor_proves_it() {
        let by = |test: &str| Verdict::Killed { killers: vec![test.to_owned()], death: Death::Failure, is_full: false };
        assert_eq!(left(by("B#b"), Scope::Gaps), []);
        assert_eq!(left(by("B#b"), Scope::Strict), [Evidence::Trace]);
        assert_eq!(left(by("A#a"), Scope::Strict), []);
        let survived = Verdict::Survived { cause: Cause::NoEffect, tests: Vec::new() };
        assert_eq!(left(survived, Scope::Gaps), [Evidence::Proof]);
    }
}
