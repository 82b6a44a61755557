//! A SARIF result for each diagnostic, with its flow and its fixes.

use serde_json::{Value, json};

use super::anchor::Anchors;
use super::diagnostic::{Diagnostic, Site};
use super::text::{column, fingerprints};
use crate::fix::{CAVEAT, Edit, Fix};
use crate::project::{Level, Skipped};
use crate::report::hosts::sarif::{Places, link, literal, log};
use crate::rules::Rule;
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let mut writer = Writer { review, places: Places::new(review.project), anchors: Anchors::new(review) };
    let mut ranked: Vec<_> = diagnostics.iter().zip(fingerprints(review, diagnostics)).collect();
    ranked.sort_by_key(|(diagnostic, _)| diagnostic.level != Level::Error);
    let notifications = review.skipped.iter().map(|skipped| writer.notification(skipped)).collect();
    log(&Rule::ALL, ranked.iter().map(|(each, id)| writer.result(each, id)), notifications)
}

struct Writer<'a> {
    review: &'a Review<'a>,
    places: Places<'a>,
    anchors: Anchors<'a>,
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
        let mut result = json!({
            "ruleId": diagnostic.rule.name(),
            "ruleIndex": Rule::ALL.iter().position(|&rule| rule == diagnostic.rule),
            "level": diagnostic.level.name(),
            "message": {"text": message(diagnostic, &related)},
            "locations": [self.places.location(location, &label)],
            "partialFingerprints": self.places.fingerprints(location, fingerprint),
            "properties": {"tests": diagnostic.tests},
        });
        if !related.is_empty() {
            let related = (1..).zip(&related).map(|(id, site)| {
                let mut location = self.places.location(site.location, &site.label);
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
            "artifactChanges": [{"artifactLocation": self.places.artifact(&fix.path), "replacements": replacements.collect::<Vec<_>>()}],
        })
    }

    /// From the call, into the statement, and back to where the assertion is missing.
    fn flow(&self, diagnostic: &Diagnostic, site: &Site) -> Value {
        let steps = [
            (diagnostic.location, "the test makes this call".to_owned(), 0),
            (site.location, site.label.clone(), 1),
            (diagnostic.location, diagnostic.help(), 0),
        ];
        let steps =
            steps.map(|(at, text, depth)| json!({"location": self.places.location(at, &text), "nestingLevel": depth}));
        json!({"threadFlows": [{"locations": steps}]})
    }

    fn notification(&self, skipped: &Skipped) -> Value {
        json!({
            "level": "warning",
            "message": {"text": literal(&format!("Skipped {}: {}", skipped.path, skipped.reason))},
            "locations": [{"physicalLocation": {"artifactLocation": self.places.artifact(&skipped.path)}}],
        })
    }
}

fn message(diagnostic: &Diagnostic, sites: &[Site]) -> String {
    let link = |(id, site): (u32, &Site)| format!("\n{} {}", link(id, site.location), literal(&site.label));
    let links: String = (1..).zip(sites).map(link).collect();
    format!("{}{links}\nHelp: {}", literal(&diagnostic.message()), literal(&diagnostic.help()))
}
