//! An entry of GitLab's Code Quality report.

use serde_json::{Value, json};

use crate::rules::{Location, Rule};

pub struct Entry<'a> {
    pub rule: Rule,
    pub description: String,
    pub fingerprint: String,
    pub severity: &'a str,
    pub location: &'a Location,
}

impl Entry<'_> {
    /// `prefix` leads from the repository's root to the project's.
    pub fn json(&self, prefix: &str) -> Value {
        json!({
            "check_name": self.rule.name(),
            "description": self.description,
            "fingerprint": self.fingerprint,
            "severity": self.severity,
            "location": {"path": format!("{prefix}{}", self.location.path), "lines": {"begin": self.location.line}},
        })
    }
}
