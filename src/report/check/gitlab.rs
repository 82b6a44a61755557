//! GitLab's Code Quality report.

use serde_json::json;

use super::diagnostic::Diagnostic;
use super::text::{fingerprints, pretty_json};
use crate::project::{Level, prefix_in_repository};
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let prefix = prefix_in_repository(&review.project.root);
    let entry = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let location = diagnostic.location;
        json!({
            "check_name": diagnostic.rule.name(),
            "description": format!("{}. Help: {}", diagnostic.message(), diagnostic.help()),
            "fingerprint": fingerprint,
            "severity": if diagnostic.level == Level::Error { "major" } else { "minor" },
            "location": {"path": format!("{prefix}{}", location.path), "lines": {"begin": location.line}},
        })
    };
    pretty_json(&diagnostics.iter().zip(fingerprints(review, diagnostics)).map(entry).collect::<Vec<_>>())
}
