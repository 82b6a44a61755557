//! One line for each survivor.

use super::Results;
use super::survivor::Survivor;
use crate::report::check::printable;
use crate::report::hosts::line::line;
use crate::rules::Rule;

pub fn render(results: &Results) -> String {
    let survivor = |survivor: &Survivor| {
        let message = format!("{}. {}", survivor.heading(), survivor.advice);
        line(
            results.project,
            &survivor.location,
            ["error", "warning", "note"][survivor.lack as usize],
            &message,
            Rule::SurvivingFault,
        )
    };
    let lines = results.survivors.iter().map(survivor).chain([results.headline()]).chain(results.remarks());
    lines.map(|line| printable(&line) + "\n").collect()
}
