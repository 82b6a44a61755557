//! The formats of `check`.

mod anchor;
mod changed_lines;
mod diagnostic;
mod github;
mod gitlab;
mod html;
mod json;
mod line;
mod links;
mod markdown;
mod sarif;
mod sonar;
mod summary;
mod terminal;
pub(super) mod text;
mod withheld;

pub use text::{count, printable};

use crate::fix::Fix;
use crate::rules::Analysis;
use crate::trace::Loaded;
use crate::triage::Review;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its source
    #[default]
    Terminal,
    /// One line for each finding
    Line,
    /// Every test and finding, for scripts
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// Sonar's generic issue format
    Sonar,
    /// A pull request comment or a job summary
    Markdown,
    /// One page that works offline
    Html,
}

/// Everything that a format may show.
pub struct Results<'a> {
    pub review: &'a Review<'a>,
    pub analysis: &'a Analysis<'a>,
    pub trace: Option<&'a Loaded>,
    pub fixes: &'a [Fix],
}

impl Results<'_> {
    pub fn render(&self, format: Format, in_colour: bool) -> String {
        let (review, diagnostics) = (self.review, &diagnostic::diagnostics(self.review, self.fixes));
        match format {
            Format::Terminal => terminal::render(review, diagnostics, in_colour),
            Format::Line => line::render(review, diagnostics),
            Format::Json => json::render(review, diagnostics),
            Format::Sarif => sarif::render(review, diagnostics),
            Format::Github => github::render(review, diagnostics),
            Format::Gitlab => gitlab::render(review, diagnostics),
            Format::Sonar => sonar::render(review, diagnostics),
            Format::Markdown => markdown::render(review, diagnostics, self.trace),
            Format::Html => html::render(self, diagnostics),
        }
    }
}
