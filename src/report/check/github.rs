//! Workflow commands, which GitHub Actions turns into annotations.

use super::anchor::Anchors;
use super::diagnostic::Diagnostic;
use super::summary::Summary;
use crate::project::prefix_in_repository;
use crate::report::hosts::github::{Annotation, notice};
use crate::triage::Review;

pub fn render(review: &Review, diagnostics: &[Diagnostic]) -> String {
    let prefix = prefix_in_repository(&review.project.root);
    let (mut text, anchors) = (String::new(), Anchors::new(review));
    for diagnostic in diagnostics {
        let anchor = anchors.of(diagnostic);
        let location = anchor.as_ref().unwrap_or(diagnostic.location);
        let (level, title, lines) =
            (diagnostic.level.name(), diagnostic.rule.name(), &message(diagnostic, &prefix, anchor.is_some()));
        text += &Annotation { level, title, location, lines }.command(review.project, &prefix);
    }
    text + &notice(&Summary::of(review, diagnostics).lines(review))
}

fn message(diagnostic: &Diagnostic, prefix: &str, is_moved: bool) -> Vec<String> {
    let place = is_moved.then(|| format!("At {prefix}{}:{}, ", diagnostic.location.path, diagnostic.location.line));
    let mut lines = vec![place.unwrap_or_default() + &diagnostic.message()];
    let sites = diagnostic.sites();
    lines.extend(
        sites.iter().map(|site| format!("{prefix}{}:{} {}", site.location.path, site.location.line, site.label)),
    );
    lines.push(format!("Help: {}", diagnostic.help()));
    lines
}
