//! A pull request comment or a job summary: the verdict, and each survivor as a diff.

use super::Results;
use super::survivor::Survivor;
use crate::project::prefix_in_repository;
use crate::report::hosts::markdown::{block, code, prose, runs, within};

/// Byte budgets for the lists. With the fixed text they stay below 65,536, GitHub's limit on a comment.
const SURVIVORS_BUDGET: usize = 52_000;
const LIST_BUDGET: usize = 5_000;

pub fn render(results: &Results) -> String {
    let prefix = prefix_in_repository(&results.project.root);
    let remarks = results.remarks().into_iter().map(|remark| format!("- {remark}\n"));
    let survivors = results.by_urgency().into_iter().map(|each| survivor(each, &prefix));
    let unrun = results.unrun_lines().into_iter();
    let unrun = unrun.map(|(path, lines)| format!("- {}: {}\n", code(&format!("{prefix}{path}")), runs(&lines)));
    let doubts = results.doubts().into_iter().map(|doubt| format!("- {}\n", prose(&doubt)));
    let lists = [
        ("", remarks.collect()),
        ("#### Faults that no test notices\n\n", within(SURVIVORS_BUDGET, survivors)),
        ("#### Lines that no test runs\n\n", within(LIST_BUDGET, unrun)),
        ("#### Not proved\n\n", within(LIST_BUDGET, doubts)),
    ];
    let sections = lists.iter().filter(|(_, list)| !list.is_empty()).map(|(title, list)| format!("\n{title}{list}"));
    format!("### assertgap: {}\n{}", results.headline(), sections.collect::<String>())
}

fn survivor(survivor: &Survivor, prefix: &str) -> String {
    let place = code(&format!("{prefix}{}:{}", survivor.location.path, survivor.location.line));
    let (title, description) = (survivor.lack.title(), prose(&survivor.fault.description));
    let diff = block("diff", &survivor.diff.lines(), "  ");
    format!("- **{title}** at {place}: {description}\n{diff}  {}\n", prose(&survivor.advice))
}
