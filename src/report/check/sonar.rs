//! Sonar's generic issue format, as of SonarQube 10.3. Sonar would file the results of SARIF as security issues.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::diagnostic::Diagnostic;
use super::text::{columns, pretty_json};
use crate::project::Level;
use crate::rules::Location;
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let rules: BTreeMap<String, Value> =
        diagnostics.iter().map(|diagnostic| (rule_id(diagnostic), rule(diagnostic))).collect();
    let issue = |diagnostic: &Diagnostic| {
        let message = format!("{}. Help: {}", diagnostic.message(), diagnostic.help());
        let sites: Vec<_> =
            diagnostic.sites().iter().map(|site| location(review, site.location, &site.label)).collect();
        json!({
            "ruleId": rule_id(diagnostic),
            "primaryLocation": location(review, diagnostic.location, &message),
            "secondaryLocations": sites,
        })
    };
    let issues: Vec<_> = diagnostics.iter().map(issue).collect();
    pretty_json(&json!({"rules": rules.into_values().collect::<Vec<_>>(), "issues": issues}))
}

/// Only a rule has a severity, so the warnings of each rule are a rule of their own.
fn rule_id(diagnostic: &Diagnostic) -> String {
    diagnostic.rule.name().to_owned() + if diagnostic.level == Level::Error { "" } else { "-warning" }
}

fn rule(diagnostic: &Diagnostic) -> Value {
    let severity = if diagnostic.level == Level::Error { "MEDIUM" } else { "LOW" };
    json!({
        "id": rule_id(diagnostic),
        "name": diagnostic.rule.name(),
        "description": diagnostic.rule.summary(),
        "engineId": "assertgap",
        "cleanCodeAttribute": "TESTED",
        "impacts": [{"softwareQuality": "MAINTAINABILITY", "severity": severity}],
    })
}

/// Sonar counts columns from 0, and refuses a whole report for one empty range.
fn location(review: &Review, location: &Location, message: &str) -> Value {
    let (columns, mut range) = (columns(review.project, location), json!({"startLine": location.line}));
    if !columns.is_empty() {
        range["endLine"] = json!(location.line);
        range["startColumn"] = json!(columns.start - 1);
        range["endColumn"] = json!(columns.end - 1);
    }
    json!({"message": message, "filePath": location.path, "textRange": range})
}
