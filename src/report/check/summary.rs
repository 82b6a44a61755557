//! The figures that close a report, and the words for them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::diagnostic::Diagnostic;
use super::text::count;
use crate::rules::{Rule, Scope, Verdict};
use crate::triage::Review;

pub struct Summary {
    pub tests: usize,
    pub assertions: usize,
    pub adequate: usize,
    pub inadequate: usize,
    /// By reason, the commonest first.
    pub unknown: Vec<(&'static str, usize)>,
    /// Diagnostics, by rule.
    pub findings: BTreeMap<Rule, usize>,
    /// The tests that have a finding.
    pub weak: usize,
}

impl Summary {
    pub fn of(review: &Review, diagnostics: &[Diagnostic]) -> Self {
        let (mut unknown, mut findings) = (BTreeMap::new(), BTreeMap::new());
        for test in &review.tests {
            if let Verdict::Unknown(reason) = test.verdict {
                *unknown.entry(reason).or_default() += 1;
            }
        }
        for diagnostic in diagnostics {
            *findings.entry(diagnostic.rule).or_default() += 1;
        }
        let mut unknown: Vec<_> = unknown.into_iter().collect();
        unknown.sort_by_key(|&(_, tests)| Reverse(tests));
        let with = |verdict| review.tests.iter().filter(|test| test.verdict == verdict).count();
        let named: BTreeSet<&str> = diagnostics.iter().flat_map(|diagnostic| diagnostic.tests.clone()).collect();
        Self {
            tests: review.tests.len(),
            assertions: review.tests.iter().map(|test| test.assertions as usize).sum(),
            adequate: with(Verdict::Adequate),
            inadequate: with(Verdict::Inadequate),
            unknown,
            findings,
            weak: review.tests.iter().filter(|test| named.contains(test.id.as_str())).count(),
        }
    }

    pub fn unknown_tests(&self) -> usize {
        self.tests - self.adequate - self.inadequate
    }

    /// The share of the tests with a verdict that have inadequate assertions.
    pub fn ia_rate(&self) -> Option<f64> {
        let decided = self.adequate + self.inadequate;
        (decided > 0).then(|| self.inadequate as f64 / decided as f64)
    }

    /// As in `3 findings (2 unchecked-state, 1 no-assertion)`.
    pub fn findings_phrase(&self, review: &Review) -> String {
        let noun = if review.change.is_some() { "new finding" } else { "finding" };
        let by_rule: Vec<_> = self.findings.iter().map(|(rule, number)| format!("{number} {}", rule.name())).collect();
        match self.findings.values().sum() {
            0 => format!("no {noun}s"),
            total => format!("{} ({})", count(total, noun), by_rule.join(", ")),
        }
    }

    pub fn ia_sentence(&self) -> Option<String> {
        let (rate, decided) = (self.ia_rate()? * 100.0, count(self.adequate + self.inadequate, "test"));
        Some(format!("IA rate {rate:.1}%: state is left unchecked by {} of {decided} with a verdict", self.inadequate))
    }

    /// What the terminal and one-line formats end with.
    pub fn lines(&self, review: &Review) -> Vec<String> {
        let tests = count(self.tests, if review.change.is_some() { "changed test" } else { "test" });
        let mut lines =
            vec![format!("{tests}, {}, {}", count(self.assertions, "assertion"), self.findings_phrase(review))];
        let has_more = matches!(review.scope, Scope::Gaps) && self.inadequate > 0;
        lines.extend(self.ia_sentence().map(|rate| rate + if has_more { " (--strict lists them all)" } else { "" }));
        if !self.unknown.is_empty() {
            lines.push(format!("{} unknown:", count(self.unknown_tests(), "test")));
            lines.extend(self.unknown.iter().map(|(reason, tests)| format!("{tests:>6}  {reason}")));
        }
        lines.extend(hidden_sentence(review));
        lines.extend(review.skipped.iter().map(|skipped| format!("Skipped {}: {}", skipped.path, skipped.reason)));
        lines
    }
}

pub fn hidden_sentence(review: &Review) -> Option<String> {
    let hidden = [(review.suppressed, "suppressed"), (review.baselined, "in the baseline")];
    let parts: Vec<_> = hidden.iter().filter(|(number, _)| *number > 0).map(|(n, why)| format!("{n} {why}")).collect();
    (!parts.is_empty()).then(|| format!("Not shown: {}", parts.join(", ")))
}
