//! The formats of `prove`.

mod github;
mod gitlab;
mod html;
mod json;
mod line;
mod markdown;
mod pit;
mod sarif;
mod stryker;
mod survivor;
mod tally;
mod terminal;

use crate::project::Project;
use crate::prove::Proof;
use survivor::Survivor;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each survivor as a diff, with its cause
    #[default]
    Terminal,
    /// One line for each survivor
    Line,
    /// Every fault, for scripts
    Json,
    /// A pull request comment or a job summary
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// One page that works offline
    Html,
    /// The mutation-testing JSON that Stryker's dashboard and viewer read
    Stryker,
    /// PIT's mutations.xml
    Pit,
}

/// Everything that a format may show.
struct Results<'a> {
    project: &'a Project,
    proof: &'a Proof,
    /// Those that nothing silences, in the order of the source.
    survivors: Vec<Survivor<'a>>,
    /// The proof holds only the faults that a change touches.
    is_change: bool,
}

pub fn render(format: Format, project: &Project, proof: &Proof, is_change: bool, in_colour: bool) -> String {
    let results = &Results { project, proof, survivors: survivor::all(project, proof), is_change };
    match format {
        Format::Terminal if in_colour => terminal::render(results),
        Format::Terminal => anstream::adapter::strip_str(&terminal::render(results)).to_string(),
        Format::Line => line::render(results),
        Format::Json => json::render(results),
        Format::Markdown => markdown::render(results),
        Format::Sarif => sarif::render(results),
        Format::Github => github::render(results),
        Format::Gitlab => gitlab::render(results),
        Format::Html => html::render(results),
        Format::Stryker => stryker::render(results),
        Format::Pit => pit::render(results),
    }
}

impl Results<'_> {
    /// For hosts that show only the first few: missing assertions, then missing inputs.
    fn by_urgency(&self) -> Vec<&Survivor<'_>> {
        let mut survivors: Vec<_> = self.survivors.iter().collect();
        survivors.sort_by_key(|survivor| survivor.lack);
        survivors
    }
}
