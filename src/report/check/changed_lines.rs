//! The checked coverage of the lines under review.

use std::cmp::Reverse;

use crate::metrics::coverage::Coverage;
use crate::project::Role;
use crate::trace::{Loaded, Origin};
use crate::triage::Review;

pub struct ChangedLines {
    /// Worst first.
    pub files: Vec<FileLines>,
    /// Production files under review that the trace knows only in another state.
    pub unmeasured: usize,
}

pub struct FileLines {
    pub path: String,
    pub executable: usize,
    pub checked: usize,
    pub blind: Vec<u32>,
    pub not_run: Vec<u32>,
}

impl ChangedLines {
    /// With no change, every line is under review. Imported coverage cannot tell what is checked.
    pub fn of(review: &Review, loaded: &Loaded) -> Option<Self> {
        let under_review = |path: &str| {
            review.project.source(path).filter(|source| review.covers(path) && source.role == Role::Production)
        };
        let coverage = (loaded.trace.origin == Origin::Agent).then(|| Coverage::of(&loaded.trace))?;
        let mut files = Vec::new();
        for mut file in coverage.files.into_iter().filter(|file| !loaded.stale.contains(&file.path)) {
            let Some(source) = under_review(&file.path) else { continue };
            if let Some(changed) = review.change.map(|change| change.lines(source)) {
                file.lines.retain(|line| changed.binary_search(&line.number).is_ok());
            }
            let (blind, not_run) = (file.numbers(|line| line.blind), file.numbers(|line| !line.covered));
            let checked = file.numbers(|line| line.checked).len();
            files.push(FileLines { executable: file.lines.len(), path: file.path, checked, blind, not_run });
        }
        files.retain(|file| file.executable > 0);
        files.sort_by_key(|file| Reverse((file.blind.len(), file.executable - file.checked)));
        Some(Self { files, unmeasured: loaded.stale.iter().filter_map(|path| under_review(path)).count() })
    }
}
