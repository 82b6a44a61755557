//! A Code Quality entry for each survivor.

use super::Results;
use super::survivor::Survivor;
use crate::project::prefix_in_repository;
use crate::report::check::text::pretty_json;
use crate::report::hosts::gitlab::Entry;
use crate::rules::Rule;

pub fn render(results: &Results) -> String {
    let prefix = prefix_in_repository(&results.project.root);
    let entry = |survivor: &Survivor| {
        let change = match (survivor.diff.before(), survivor.diff.after()) {
            (before, after) if after.is_empty() => format!("without `{before}`"),
            (before, after) => format!("when `{before}` becomes `{after}`"),
        };
        let entry = Entry {
            rule: Rule::SurvivingFault,
            description: format!("No test fails {change}. {}. {}", survivor.lack.title(), survivor.advice),
            fingerprint: survivor.fingerprint.clone(),
            severity: ["major", "minor", "info"][survivor.lack as usize],
            location: &survivor.location,
        };
        entry.json(&prefix)
    };
    pretty_json(&results.survivors.iter().map(entry).collect::<Vec<_>>())
}
