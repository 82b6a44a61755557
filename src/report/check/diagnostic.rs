//! Gathers the findings of one rule at one place in a test, which a reader takes as one problem.

use std::collections::{BTreeMap, BTreeSet};

use crate::fix::Fix;
use crate::project::Level;
use crate::rules::{Finding, Location, Rule};
use crate::triage::{Review, sites, subject};

pub struct Diagnostic<'a> {
    pub rule: Rule,
    pub level: Level,
    pub location: &'a Location,
    /// One for each field, and never empty.
    pub findings: Vec<&'a Finding>,
    /// Several when the test is inherited, or the place is in a helper.
    pub tests: Vec<&'a str>,
    /// What `fix --dry-run` proved.
    pub fixes: Vec<&'a Fix>,
}

/// A production statement, and what it does that goes unnoticed.
pub struct Site<'a> {
    pub location: &'a Location,
    pub label: String,
}

/// In order of path and position.
pub fn diagnostics<'a>(review: &'a Review, fixes: &'a [Fix]) -> Vec<Diagnostic<'a>> {
    let mut groups: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in &review.findings {
        let Location { path, span, .. } = &finding.location;
        groups.entry((path, span.start, span.end, finding.rule, finding.is_advice)).or_default().push(finding);
    }
    groups.into_values().map(|findings| Diagnostic::of(review, findings, fixes)).collect()
}

impl<'a> Diagnostic<'a> {
    fn of(review: &Review, mut findings: Vec<&'a Finding>, fixes: &'a [Fix]) -> Self {
        let mut fixes: Vec<_> = fixes.iter().filter(|fix| findings.iter().any(|finding| fix.mends(finding))).collect();
        fixes.dedup_by_key(|fix| &fix.edits);
        let tests = distinct(findings.iter().map(|finding| finding.test.as_str()).filter(|test| !test.is_empty()));
        let mut seen = BTreeSet::new();
        findings
            .retain(|finding| seen.insert((subject(finding), subject(finding).is_empty().then_some(&finding.message))));
        let Finding { rule, location, .. } = findings[0];
        Self { rule: *rule, level: review.level(findings[0]), location, findings, tests, fixes }
    }

    pub fn messages(&self) -> Vec<String> {
        combined(self.findings.iter().map(|finding| finding.message.as_str()))
    }

    pub fn message(&self) -> String {
        self.messages().join("; ")
    }

    pub fn label(&self) -> String {
        combined(self.findings.iter().map(|finding| finding.label.as_str())).join("; ")
    }

    pub fn helps(&self) -> Vec<String> {
        combined(self.findings.iter().map(|finding| finding.help.as_str()).filter(|help| !help.is_empty()))
    }

    pub fn help(&self) -> String {
        self.helps().join("; ")
    }

    /// In order of path and position.
    pub fn sites(&self) -> Vec<Site<'a>> {
        let mut names: BTreeMap<_, (&Location, Vec<&str>)> = BTreeMap::new();
        for finding in &self.findings {
            for site in sites(finding) {
                let name = subject(finding).rsplit('.').next().unwrap_or_default();
                names.entry((&site.path, site.span.start)).or_insert((site, Vec::new())).1.push(name);
            }
        }
        let verb = match self.rule {
            Rule::UnverifiedEffect => "calls",
            Rule::UncheckedOutput => "sets",
            Rule::SurvivingFault => "a fault here changes",
            _ => "writes",
        };
        let site = |(location, names)| Site { location, label: format!("{verb} `{}`", distinct(names).join("`, `")) };
        names.into_values().map(site).collect()
    }
}

fn distinct<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    texts.into_iter().filter(|text| seen.insert(*text)).collect()
}

/// Makes one sentence of those that differ only in one piece of quoted code.
fn combined<'a>(sentences: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let sentences = distinct(sentences);
    let parts: Vec<Vec<&str>> = sentences.iter().map(|sentence| sentence.split('`').collect()).collect();
    let Some(first) = parts.first().filter(|first| parts.iter().all(|other| other.len() == first.len())) else {
        return sentences.into_iter().map(str::to_owned).collect();
    };
    let varying: Vec<usize> = (0..first.len()).filter(|&at| parts.iter().any(|other| other[at] != first[at])).collect();
    match (&varying[..], parts.split_last()) {
        (&[at], Some((last, others))) if at % 2 == 1 => {
            let list = others.iter().map(|other| other[at]).collect::<Vec<_>>().join("`, `") + "` and `" + last[at];
            let sentence = [&first[..at], &[&list], &first[at + 1..]].concat().join("`");
            vec![sentence.strip_suffix(" it").map_or(sentence.clone(), |start| format!("{start} them"))]
        }
        _ => sentences.into_iter().map(str::to_owned).collect(),
    }
}
