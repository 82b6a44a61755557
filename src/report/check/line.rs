//! One line for each diagnostic, in the form that editors and `grep` understand.

use super::diagnostic::Diagnostic;
use super::summary::Summary;
use super::text::printable;
use crate::report::hosts::line::line;
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let line = |diagnostic: &Diagnostic| {
        line(review.project, diagnostic.location, diagnostic.level.name(), &diagnostic.message(), diagnostic.rule)
    };
    let lines = diagnostics.iter().map(line).chain(Summary::of(review, diagnostics).lines(review));
    lines.map(|line| printable(&line) + "\n").collect()
}
