//! One line for each diagnostic, in the form that editors and `grep` understand.

use super::diagnostic::Diagnostic;
use super::summary::Summary;
use super::text::{columns, printable};
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let line = |diagnostic: &Diagnostic| {
        let location = diagnostic.location;
        // A line that starts with `::` is a command to a CI runner, and one that starts with `=` is a formula.
        let lead = if location.path.starts_with([':', '=', '+', '-', '@', '#', ' ']) { "./" } else { "" };
        let place = format!("{lead}{}:{}:{}", location.path, location.line, columns(review.project, location).start);
        format!("{place}: {}: {} [{}]", diagnostic.level.name(), diagnostic.message(), diagnostic.rule.name())
    };
    let lines = diagnostics.iter().map(line).chain(Summary::of(review, diagnostics).lines(review));
    lines.map(|line| printable(&line) + "\n").collect()
}
