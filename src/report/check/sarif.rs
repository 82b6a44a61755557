//! SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::diagnostic::{Diagnostic, Site};
use super::text::{column, columns, fingerprints, pretty_json};
use crate::fix::{CAVEAT, Edit, Fix};
use crate::project::{Skipped, prefix_in_repository};
use crate::rules::{Location, Rule};
use crate::triage::Review;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub rejects a run with more.
const MAX_RESULTS: usize = 25_000;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let writer = Writer { review, prefix: prefix_in_repository(&review.project.root) };
    let (kept, dropped) = diagnostics.split_at(diagnostics.len().min(MAX_RESULTS));
    let results: Vec<_> =
        kept.iter().zip(fingerprints(review, kept)).map(|(each, id)| writer.result(each, &id)).collect();
    let mut notifications: Vec<_> = review.skipped.iter().map(|skipped| writer.notification(skipped)).collect();
    if !dropped.is_empty() {
        let text = format!("{} results beyond the first {MAX_RESULTS} are left out", dropped.len());
        notifications.push(json!({"level": "warning", "message": {"text": text}}));
    }
    pretty_json(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "assertgap",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Rule::ALL.map(rule),
            }},
            "columnKind": "utf16CodeUnits",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "results": results,
        }],
    }))
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["testing"]},
    })
}

struct Writer<'a> {
    review: &'a Review<'a>,
    prefix: String,
}

impl Writer<'_> {
    fn result(&self, diagnostic: &Diagnostic, fingerprint: &str) -> Value {
        let sites = diagnostic.sites();
        let mut result = json!({
            "ruleId": diagnostic.rule.name(),
            "ruleIndex": Rule::ALL.iter().position(|&rule| rule == diagnostic.rule),
            "level": diagnostic.level.name(),
            "message": {"text": message(diagnostic, &sites)},
            "locations": [self.location(diagnostic.location, &diagnostic.label())],
            "partialFingerprints": {"assertgap/v1": fingerprint},
            "properties": {"tests": diagnostic.tests},
        });
        if !sites.is_empty() {
            let related = (1..).zip(&sites).map(|(id, site)| {
                let mut location = self.location(site.location, &site.label);
                location["id"] = json!(id);
                location
            });
            result["relatedLocations"] = related.collect();
            result["codeFlows"] = sites.iter().map(|site| self.flow(diagnostic, site)).collect();
        }
        if !diagnostic.fixes.is_empty() {
            result["fixes"] = diagnostic.fixes.iter().map(|fix| self.fix(fix)).collect();
        }
        result
    }

    fn fix(&self, fix: &Fix) -> Value {
        let text = self.review.project.source(&fix.path).map_or("", |source| &source.text);
        let line = |offset| text.get(..offset).unwrap_or(text).matches('\n').count() + 1;
        let replacements = fix.edits.iter().map(|Edit { span, text: inserted }| {
            let region = json!({
                "startLine": line(span.start),
                "startColumn": column(text, span.start),
                "endLine": line(span.end),
                "endColumn": column(text, span.end),
            });
            json!({"deletedRegion": region, "insertedContent": {"text": inserted}})
        });
        json!({
            "description": {"text": literal(&format!("{} {CAVEAT}", fix.code.join(" ")))},
            "artifactChanges": [{"artifactLocation": self.artifact(&fix.path), "replacements": replacements.collect::<Vec<_>>()}],
        })
    }

    /// From the call, into the statement, and back to where the assertion is missing.
    fn flow(&self, diagnostic: &Diagnostic, site: &Site) -> Value {
        let steps = [
            (diagnostic.location, "the test makes this call".to_owned(), 0),
            (site.location, site.label.clone(), 1),
            (diagnostic.location, diagnostic.help(), 0),
        ];
        let steps = steps.map(|(at, text, depth)| json!({"location": self.location(at, &text), "nestingLevel": depth}));
        json!({"threadFlows": [{"locations": steps}]})
    }

    fn location(&self, location: &Location, label: &str) -> Value {
        let (line, columns) = (location.line, columns(self.review.project, location));
        json!({
            "physicalLocation": {
                "artifactLocation": self.artifact(&location.path),
                "region": {"startLine": line, "startColumn": columns.start, "endLine": line, "endColumn": columns.end},
            },
            "message": {"text": literal(label)},
        })
    }

    fn notification(&self, skipped: &Skipped) -> Value {
        json!({
            "level": "warning",
            "message": {"text": literal(&format!("Skipped {}: {}", skipped.path, skipped.reason))},
            "locations": [{"physicalLocation": {"artifactLocation": self.artifact(&skipped.path)}}],
        })
    }

    fn artifact(&self, path: &str) -> Value {
        json!({"uri": utf8_percent_encode(&format!("{}{path}", self.prefix), NOT_IN_PATH).to_string()})
    }
}

/// GitHub shows a related location only where the message links to it.
fn message(diagnostic: &Diagnostic, sites: &[Site]) -> String {
    let link = |(id, site): (u32, &Site)| {
        let file = site.location.path.rsplit('/').next().unwrap_or_default();
        format!("\n[{}:{}]({id}) {}", literal(file), site.location.line, literal(&site.label))
    };
    let links: String = (1..).zip(sites).map(link).collect();
    format!("{}{links}\nHelp: {}", literal(&diagnostic.message()), literal(&diagnostic.help()))
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn literal(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}
