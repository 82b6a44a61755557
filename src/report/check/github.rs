//! Workflow commands, which GitHub Actions turns into annotations.

use super::anchor::Anchors;
use super::diagnostic::Diagnostic;
use super::summary::Summary;
use super::text::{columns, printable};
use crate::project::prefix_in_repository;
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let prefix = prefix_in_repository(&review.project.root);
    let (mut text, anchors) = (String::new(), Anchors::new(review));
    for diagnostic in diagnostics {
        let anchor = anchors.of(diagnostic);
        let location = anchor.as_ref().unwrap_or(diagnostic.location);
        let (file, line) = (property(&format!("{prefix}{}", location.path)), location.line);
        let columns = columns(review.project, location);
        text += &format!(
            "::{} file={file},line={line},endLine={line},col={},endColumn={},title=assertgap {}::{}\n",
            diagnostic.level.name(),
            columns.start,
            columns.end,
            diagnostic.rule.name(),
            data(&message(diagnostic, &prefix, anchor.is_some())),
        );
    }
    let summary = Summary::of(review, diagnostics).lines(review);
    let summary: Vec<_> = summary.iter().map(|line| printable(line)).collect();
    text + &format!("::notice title=assertgap::{}\n", data(&summary.join("\n")))
}

fn message(diagnostic: &Diagnostic, prefix: &str, is_moved: bool) -> String {
    let place = is_moved.then(|| format!("At {prefix}{}:{}, ", diagnostic.location.path, diagnostic.location.line));
    let mut lines = vec![place.unwrap_or_default() + &diagnostic.message()];
    let sites = diagnostic.sites();
    lines.extend(
        sites.iter().map(|site| format!("{prefix}{}:{} {}", site.location.path, site.location.line, site.label)),
    );
    lines.push(format!("Help: {}", diagnostic.help()));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
