//! SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::line_hash::line_hashes;
use crate::project::{Project, prefix_in_repository};
use crate::report::check::text::{columns, pretty_json};
use crate::rules::{Location, Rule};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub drops the rest without a word.
const MAX_RESULTS: usize = 5_000;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

/// `results` has the most important first.
pub fn log(rules: &[Rule], results: impl ExactSizeIterator<Item = Value>, mut notifications: Vec<Value>) -> String {
    if let dropped @ 1.. = results.len().saturating_sub(MAX_RESULTS) {
        let text = format!("{dropped} results beyond the first {MAX_RESULTS} are left out");
        notifications.push(json!({"level": "warning", "message": {"text": text}}));
    }
    pretty_json(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "assertgap",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(rule).collect::<Value>(),
            }},
            "columnKind": "utf16CodeUnits",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "results": results.take(MAX_RESULTS).collect::<Value>(),
        }],
    }))
}

/// Spells places in one project's sources.
pub struct Places<'a> {
    project: &'a Project,
    prefix: String,
    line_hashes: FxHashMap<String, Vec<String>>,
}

impl<'a> Places<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, prefix: prefix_in_repository(&project.root), line_hashes: FxHashMap::default() }
    }

    pub fn fingerprints(&mut self, location: &Location, own: &str) -> Value {
        let text = self.project.source(&location.path).map_or("", |source| &source.text);
        let hashes = self.line_hashes.entry(location.path.clone()).or_insert_with(|| line_hashes(text));
        let line_hash = hashes.get((location.line as usize).saturating_sub(1)).cloned().unwrap_or_default();
        json!({"assertgap/v1": own, "primaryLocationLineHash": line_hash})
    }

    pub fn location(&self, location: &Location, label: &str) -> Value {
        let (line, columns) = (location.line, columns(self.project, location));
        json!({
            "physicalLocation": {
                "artifactLocation": self.artifact(&location.path),
                "region": {"startLine": line, "startColumn": columns.start, "endLine": line, "endColumn": columns.end},
            },
            "message": {"text": literal(label)},
        })
    }

    pub fn artifact(&self, path: &str) -> Value {
        json!({"uri": utf8_percent_encode(&format!("{}{path}", self.prefix), NOT_IN_PATH).to_string()})
    }
}

/// GitHub shows a related location only where the message links to it.
pub fn link(id: u32, location: &Location) -> String {
    format!("[{}:{}]({id})", literal(location.path.rsplit('/').next().unwrap_or_default()), location.line)
}

/// In a SARIF message, brackets make links and braces make placeholders.
pub fn literal(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}

fn rule(rule: Rule) -> Value {
    let help = without_relative_links(rule.page());
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["testing"]},
    })
}

/// Away from the manual they lead nowhere, so only their words stay.
fn without_relative_links(page: &str) -> String {
    let mut parts = page.split("](");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |mut text, part| match (text.rfind('['), part.split_once(')')) {
        (Some(opening), Some((target, rest))) if !target.contains("://") => {
            text.remove(opening);
            text + rest
        }
        _ => text + "](" + part,
    })
}
