//! Workflow commands, which GitHub Actions turns into annotations.

use super::diagnostic::Diagnostic;
use super::summary::Summary;
use super::text::{columns, printable};
use crate::project::prefix_in_repository;
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let prefix = prefix_in_repository(&review.project.root);
    let mut text = String::new();
    for diagnostic in diagnostics {
        let (file, line) = (property(&format!("{prefix}{}", diagnostic.location.path)), diagnostic.location.line);
        let columns = columns(review.project, diagnostic.location);
        text += &format!(
            "::{} file={file},line={line},endLine={line},col={},endColumn={},title=assertgap {}::{}\n",
            diagnostic.level.name(),
            columns.start,
            columns.end,
            diagnostic.rule.name(),
            data(&message(diagnostic, &prefix)),
        );
    }
    let summary = Summary::of(review, diagnostics).lines(review);
    let summary: Vec<_> = summary.iter().map(|line| printable(line)).collect();
    text + &format!("::notice title=assertgap::{}\n", data(&summary.join("\n")))
}

fn message(diagnostic: &Diagnostic, prefix: &str) -> String {
    let mut lines = vec![diagnostic.message()];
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
