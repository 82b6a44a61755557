//! An annotation for each survivor.

use super::Results;
use super::survivor::Survivor;
use crate::project::prefix_in_repository;
use crate::report::hosts::github::{Annotation, notice};

/// GitHub shows ten annotations of each level, so each cause has a level of its own.
pub fn render(results: &Results) -> String {
    let prefix = prefix_in_repository(&results.project.root);
    let annotation = |survivor: &Survivor| {
        let (level, title) =
            (["error", "warning", "notice"][survivor.lack as usize], survivor.lack.title().to_lowercase());
        Annotation { level, title: &title, location: &survivor.location, lines: &survivor.lines() }
            .command(results.project, &prefix)
    };
    let summary = notice(&[vec![results.headline()], results.remarks()].concat());
    summary + &results.by_urgency().into_iter().map(annotation).collect::<String>()
}
