//! GitLab's Code Quality report.

use super::diagnostic::Diagnostic;
use super::text::{fingerprints, pretty_json};
use crate::project::{Level, prefix_in_repository};
use crate::report::hosts::gitlab::Entry;
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let prefix = prefix_in_repository(&review.project.root);
    let entry = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let description = format!("{}. Help: {}", diagnostic.message(), diagnostic.help());
        let severity = if diagnostic.level == Level::Error { "major" } else { "minor" };
        Entry { rule: diagnostic.rule, description, fingerprint, severity, location: diagnostic.location }.json(&prefix)
    };
    pretty_json(&diagnostics.iter().zip(fingerprints(review, diagnostics)).map(entry).collect::<Vec<_>>())
}
