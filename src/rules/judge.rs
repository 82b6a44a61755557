//! Gives one test its verdict and its findings, and holds what the rules share.

use std::collections::BTreeMap;

use super::finding::*;
use super::lapse::{Lapse, Subject, Unchecked};
use super::{
    Case, Rule, Scope, no_assertion, unchanged_state, unchecked_output, unchecked_state, unverified_effect,
    vacuous_assertion, weak_assertion, wrong_exception,
};
use crate::resolve::{FieldId, Place, Program};
use crate::syntax::Span;

/// A case as a rule sees it.
#[derive(Clone, Copy)]
pub struct Judge<'c> {
    pub program: &'c Program<'c>,
    pub(super) case: &'c Case,
}

impl Judge<'_> {
    pub fn result(self) -> TestResult {
        let Case { test, assertions, facts, .. } = self.case;
        let span = self.program[test.method].decl.span;
        let line =
            |offset: u32| self.program.line(self.program.place_in(test.method, Span { start: offset, end: offset }));
        let verdict = |is_inadequate: bool| {
            if is_inadequate {
                Verdict::Inadequate
            } else {
                facts.evidence.unknown.map_or(Verdict::Adequate, |doubt| Verdict::Unknown(doubt.reason.text()))
            }
        };
        let is_inadequate = facts.lapses.iter().any(|lapse| matches!(lapse.subject, Subject::State(_)));
        TestResult {
            id: test.id.clone(),
            location: self.location(self.name()),
            lines: line(span.start)..line(span.end) + 1,
            assertions: assertions.sound.len() as u32,
            verdict: verdict(is_inadequate),
            by_the_letter: verdict(is_inadequate || facts.evidence.is_inadequate_by_the_letter),
            evidence: self.evidence(),
        }
    }

    pub fn findings(self, lapses: &[&Lapse], scope: Scope) -> Vec<Finding> {
        if self.case.test.is_disabled {
            return super::test_never_runs::check(self, scope).into_iter().collect();
        }
        let mut by_field: BTreeMap<(Rule, FieldId), Vec<&Lapse>> = BTreeMap::new();
        let mut findings: Vec<Finding> =
            no_assertion::check(self, scope).into_iter().chain(vacuous_assertion::check(self, scope)).collect();
        findings
            .extend(wrong_exception::check(self, scope).into_iter().chain(weak_assertion::check_the_rest(self, scope)));
        for &lapse in lapses {
            match &lapse.subject {
                Subject::State(unchecked) | Subject::Unchanged(unchecked) | Subject::Output { unchecked, .. } => {
                    by_field.entry((lapse.rule(), unchecked.field)).or_default().push(lapse)
                }
                Subject::Property(_) => findings.extend(unchecked_output::check_property(self, lapse)),
                Subject::Effect(_) => findings.extend(unverified_effect::check(self, lapse)),
                Subject::Result(_) => findings.extend(weak_assertion::check(self, lapse)),
            }
        }
        findings.extend(by_field.into_iter().filter_map(|((rule, _), lapses)| match rule {
            Rule::UncheckedOutput => unchecked_output::check(self, &lapses),
            Rule::UnchangedState => unchanged_state::check(self, &lapses),
            _ => unchecked_state::check(self, &lapses),
        }));
        findings.dedup_by(|later, earlier| {
            (later.rule, &later.location, &later.message) == (earlier.rule, &earlier.location, &earlier.message)
        });
        findings
    }

    pub fn finding(self, rule: Rule, place: Place, [message, label, help]: [String; 3], detail: Detail) -> Finding {
        Finding {
            rule,
            test: self.case.test.id.clone(),
            location: self.location(place),
            message,
            label,
            help,
            evidence: self.evidence(),
            detail,
            is_advice: false,
        }
    }

    /// For lapses of one field. The last call is where the finding stands, as an assertion must follow it.
    pub fn field_finding<'l>(
        self,
        lapses: &[&'l Lapse],
        texts: impl FnOnce(&'l Lapse, &'l Unchecked) -> [String; 3],
    ) -> Option<Finding> {
        let last = lapses.iter().copied().max_by_key(|lapse| lapse.call.span.end)?;
        let unchecked = last.unchecked()?;
        let mut writes: Vec<Location> = lapses.iter().map(|lapse| self.location(lapse.place)).collect();
        writes.sort();
        writes.dedup();
        let is_noticed = |lapse: &&Lapse| {
            lapse.sites(self.program).iter().any(|site| self.case.facts.evidence.noticed.contains(site))
        };
        let detail = FieldDetail {
            field: self.program.field_name(unchecked.field),
            writes,
            observers: unchecked.observers.clone(),
            partial: lapses.iter().any(is_noticed),
            receiver: unchecked.receiver.clone(),
        };
        let [message, label, mut help] = texts(last, unchecked);
        if detail.partial {
            help += "; the test checks another run of this statement, but not this one";
        }
        Some(self.finding(last.rule(), last.call, [message, label, help], Detail::Field(detail)))
    }

    pub fn name(self) -> Place {
        self.program.place_in(self.case.test.method, self.program[self.case.test.method].decl.name_span)
    }

    /// Whether a place is in the test's own method.
    pub fn is_in_body(self, place: Place) -> bool {
        place.file == self.name().file && self.program[self.case.test.method].decl.span.contains(place.span)
    }

    /// As in `Cart.total`.
    pub fn short_name(self, field: FieldId) -> String {
        let named = self
            .program
            .enclosing(self.program[field].class)
            .map(|class| self.program[class].decl.name)
            .find(|name| !name.is_empty());
        format!("{}.{}", named.unwrap_or_default(), self.program[field].decl.name)
    }

    /// As in `Cart.java:12`.
    pub fn spot(self, place: Place) -> String {
        let path = &self.program[place.file].source.path;
        format!("{}:{}", path.rsplit('/').next().unwrap_or(path), self.program.line(place))
    }

    pub fn location(self, place: Place) -> Location {
        Location {
            path: self.program[place.file].source.path.clone(),
            line: self.program.line(place),
            span: place.span.range(),
        }
    }

    fn evidence(self) -> Evidence {
        if self.case.facts.evidence.is_traced { Evidence::Trace } else { Evidence::Static }
    }
}
