//! The figures that close a report, and the words for them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::diagnostic::Diagnostic;
use super::text::count;
use super::withheld;
use crate::project::Level;
use crate::rules::{Rule, Scope, Verdict};
use crate::triage::Review;

/// The terminal names this many of the statements that are withheld.
const MAX_WITHHELD: usize = 5;

pub struct Summary {
    pub tests: usize,
    pub assertions: usize,
    pub adequate: usize,
    pub inadequate: usize,
    /// By reason, the commonest first.
    pub unknown: Vec<(&'static str, usize)>,
    /// Diagnostics, by rule.
    errors: BTreeMap<Rule, usize>,
    warnings: BTreeMap<Rule, usize>,
    /// These four add up to `tests`. A silent test is one that no finding names.
    pub with_findings: usize,
    pub silent: usize,
    pub silent_unknown: usize,
    pub silent_disabled: usize,
}

impl Summary {
    pub fn of(review: &Review, diagnostics: &[Diagnostic]) -> Self {
        let (mut unknown, mut errors, mut warnings) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for test in &review.tests {
            if let Verdict::Unknown(reason) = test.verdict {
                *unknown.entry(reason).or_default() += 1;
            }
        }
        for diagnostic in diagnostics {
            let findings = if diagnostic.level == Level::Error { &mut errors } else { &mut warnings };
            *findings.entry(diagnostic.rule).or_default() += 1;
        }
        let mut unknown: Vec<_> = unknown.into_iter().collect();
        unknown.sort_by_key(|&(_, tests)| Reverse(tests));
        let with = |verdict| review.tests.iter().filter(|test| test.verdict == verdict).count();
        let named: BTreeSet<&str> = diagnostics.iter().flat_map(|diagnostic| diagnostic.tests.clone()).collect();
        let silent = || review.tests.iter().filter(|test| !named.contains(test.id.as_str()));
        let silent_unknown = silent().filter(|test| withheld::is_in_doubt(test)).count();
        let undecided = silent().filter(|test| matches!(test.verdict, Verdict::Unknown(_))).count();
        Self {
            tests: review.tests.len(),
            assertions: review.tests.iter().map(|test| test.assertions as usize).sum(),
            adequate: with(Verdict::Adequate),
            inadequate: with(Verdict::Inadequate),
            unknown,
            errors,
            warnings,
            with_findings: review.tests.len() - silent().count(),
            silent: silent().count() - undecided,
            silent_unknown,
            silent_disabled: undecided - silent_unknown,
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

    /// What the terminal and one-line formats end with.
    pub fn lines(&self, review: &Review) -> Vec<String> {
        let tests = count(self.tests, if review.change.is_some() { "changed test" } else { "test" });
        let mut lines =
            vec![format!("{tests}, {}, {}", count(self.assertions, "assertion"), self.findings_phrase(review))];
        lines.extend(self.ia_sentence(review).filter(|_| review.change.is_none()));
        if !self.unknown.is_empty() {
            lines.push(format!("{} unknown, of {}:", count(self.unknown_tests(), "test"), self.tests));
            lines.extend(self.unknown.iter().map(|(reason, tests)| format!("{tests:>6}  {reason}")));
        }
        lines.extend(doubts(review));
        lines.extend(hidden_sentence(review));
        lines.extend(review.skipped.iter().map(|skipped| format!("Skipped {}: {}", skipped.path, skipped.reason)));
        lines
    }

    /// As in `2 findings (2 unchecked-state), 1 warning (1 no-assertion)`.
    fn findings_phrase(&self, review: &Review) -> String {
        let phrase = |(by_rule, noun): (&BTreeMap<Rule, usize>, &str)| {
            let parts: Vec<_> = by_rule.iter().map(|(rule, number)| format!("{number} {}", rule.name())).collect();
            (!parts.is_empty()).then(|| format!("{} ({})", count(by_rule.values().sum(), noun), parts.join(", ")))
        };
        let noun = if review.change.is_some() { "new finding" } else { "finding" };
        let phrases: Vec<_> =
            [(&self.errors, noun), (&self.warnings, "warning")].into_iter().filter_map(phrase).collect();
        if phrases.is_empty() { "nothing found".to_owned() } else { phrases.join(", ") }
    }

    fn ia_sentence(&self, review: &Review) -> Option<String> {
        let (rate, decided) = (self.ia_rate()? * 100.0, count(self.adequate + self.inadequate, "decided test"));
        let more = if review.scope == Scope::Gaps && self.inadequate > 0 { "; --strict lists them all" } else { "" };
        Some(format!("State is left unchecked by {} of {decided} (IA rate {rate:.1}%){more}", self.inadequate))
    }
}

/// The statements that are withheld, and the command that would decide them and the unknown tests.
fn doubts(review: &Review) -> Vec<String> {
    let (statements, mut lines) = (withheld::statements(review), Vec::new());
    if !statements.is_empty() {
        lines.push(format!(
            "{} withheld, as an unknown test may check what no other does:",
            count(statements.len(), "statement")
        ));
        let named = statements.iter().take(MAX_WITHHELD);
        lines.extend(named.map(|it| format!("        at {}:{}  {}", it.path, it.line, it.code)));
        let rest = statements.len().checked_sub(MAX_WITHHELD).filter(|&rest| rest > 0);
        lines.extend(rest.map(|rest| format!("        and {rest} more, which --format json lists")));
    }
    if !statements.is_empty() || review.tests.iter().any(withheld::is_in_doubt) {
        lines.push(format!("To decide these, run `{}`", withheld::deciding_command(review)));
    }
    lines
}

pub fn hidden_sentence(review: &Review) -> Option<String> {
    let hidden = [(review.suppressed, "suppressed"), (review.baselined, "in the baseline")];
    let parts: Vec<_> = hidden.iter().filter(|(number, _)| *number > 0).map(|(n, why)| format!("{n} {why}")).collect();
    (!parts.is_empty()).then(|| format!("Not shown: {}", parts.join(", ")))
}
