//! SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::anchor::Anchors;
use super::diagnostic::{Diagnostic, Site};
use super::line_hash::line_hashes;
use super::text::{column, columns, fingerprints, pretty_json};
use crate::fix::{CAVEAT, Edit, Fix};
use crate::project::{Level, Skipped, prefix_in_repository};
use crate::rules::{Location, Rule};
use crate::triage::Review;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub drops the rest without a word.
const MAX_RESULTS: usize = 5_000;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'$');

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let (prefix, anchors) = (prefix_in_repository(&review.project.root), Anchors::new(review));
    let mut writer = Writer { review, prefix, anchors, line_hashes: FxHashMap::default() };
    let mut kept: Vec<_> = diagnostics.iter().zip(fingerprints(review, diagnostics)).collect();
    kept.sort_by_key(|(diagnostic, _)| diagnostic.level != Level::Error);
    let dropped = kept.split_off(kept.len().min(MAX_RESULTS));
    let results: Vec<_> = kept.iter().map(|(each, id)| writer.result(each, id)).collect();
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

struct Writer<'a> {
    review: &'a Review<'a>,
    prefix: String,
    anchors: Anchors<'a>,
    line_hashes: FxHashMap<String, Vec<String>>,
}

impl Writer<'_> {
    fn result(&mut self, diagnostic: &Diagnostic, fingerprint: &str) -> Value {
        let (sites, anchor) = (diagnostic.sites(), self.anchors.of(diagnostic));
        let mut related = diagnostic.sites();
        related.extend(anchor.is_some().then(|| Site { location: diagnostic.location, label: diagnostic.label() }));
        let (location, label) = match &anchor {
            Some(anchor) => (anchor, "changed here".to_owned()),
            None => (diagnostic.location, diagnostic.label()),
        };
        let line_hash = self.line_hash(location);
        let mut result = json!({
            "ruleId": diagnostic.rule.name(),
            "ruleIndex": Rule::ALL.iter().position(|&rule| rule == diagnostic.rule),
            "level": diagnostic.level.name(),
            "message": {"text": message(diagnostic, &related)},
            "locations": [self.location(location, &label)],
            "partialFingerprints": {"assertgap/v1": fingerprint, "primaryLocationLineHash": line_hash},
            "properties": {"tests": diagnostic.tests},
        });
        if !related.is_empty() {
            let related = (1..).zip(&related).map(|(id, site)| {
                let mut location = self.location(site.location, &site.label);
                location["id"] = json!(id);
                location
            });
            result["relatedLocations"] = related.collect();
        }
        if !sites.is_empty() {
            result["codeFlows"] = sites.iter().map(|site| self.flow(diagnostic, site)).collect();
        }
        if !diagnostic.fixes.is_empty() {
            result["fixes"] = diagnostic.fixes.iter().map(|fix| self.fix(fix)).collect();
        }
        result
    }

    fn line_hash(&mut self, location: &Location) -> String {
        let text = self.review.project.source(&location.path).map_or("", |source| &source.text);
        let hashes = self.line_hashes.entry(location.path.clone()).or_insert_with(|| line_hashes(text));
        hashes.get((location.line as usize).saturating_sub(1)).cloned().unwrap_or_default()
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
