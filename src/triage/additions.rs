//! What only the review of a change shows: the tests that it weakens, and the changed tests' own lapses.

use rustc_hash::FxHashSet;

use super::mark::{sites, subject};
use super::{Review, admitted};
use crate::project::Change;
use crate::rules::{self, Detail, Finding, Location, Rule, Scope};

/// `opened` are the gaps that the old side did not have.
pub fn add(review: &mut Review, before: &Review, change: &Change, opened: &[Finding]) {
    let mut weakened = rules::weakened_tests(before.analysis, review.analysis, change);
    let has_own_level = review.project.settings.levels.contains_key(Rule::WeakenedTest.name());
    for finding in &mut weakened {
        finding.is_advice = !has_own_level && !opened.iter().any(|gap| opens(finding, gap));
    }
    let (weakened, suppressed) = admitted(review.project, weakened);
    review.suppressed += suppressed;
    if review.scope == Scope::Gaps {
        let changed = review.tests.iter().map(|test| test.id.as_str()).collect();
        let (advice, _) = admitted(review.project, review.analysis.advice(&changed));
        let advice = not_yet_said(advice, &review.findings);
        review.findings.extend(advice);
        review.withheld = not_yet_said(std::mem::take(&mut review.withheld), &review.findings);
    }
    review.findings.extend(weakened);
    review.findings.sort_by(|a, b| (&a.location.path, a.location.line).cmp(&(&b.location.path, b.location.line)));
}

/// Keeps the findings that name a statement, or a place in a test, for the first time.
pub fn not_yet_said(mut findings: Vec<Finding>, said: &[Finding]) -> Vec<Finding> {
    let mut seen: FxHashSet<_> = said.iter().flat_map(topics).collect();
    findings.retain(|finding| topics(finding).into_iter().filter(|topic| seen.insert(topic.clone())).count() > 0);
    findings
}

fn topics(finding: &Finding) -> Vec<(Rule, Location, String)> {
    match sites(finding) {
        [] => vec![(finding.rule, finding.location.clone(), finding.message.clone())],
        sites => sites.iter().map(|site| (finding.rule, site.clone(), subject(finding).to_owned())).collect(),
    }
}

/// The gap is in the weakened test, or the lost check read what the gap is about.
fn opens(weakening: &Finding, gap: &Finding) -> bool {
    let observers = if let Detail::Field(detail) = &gap.detail { &detail.observers[..] } else { &[] };
    let names = observers.iter().filter_map(|observer| observer.split('(').next());
    let mut names = names.chain(subject(gap).rsplit('.').next());
    weakening.test == gap.test || names.any(|name| weakening.message.contains(&format!(".{name}(")))
}
