//! The survivors for a person, each as a diff with its cause.

use super::Results;
use super::survivor::{Lack, Survivor};
use super::tally::Tally;
use crate::report::check::printable;
use crate::report::hosts::markdown::runs;

const BOLD: &str = "\x1b[1m";
const RED: &str = "\x1b[31m";
const GREEN: &str = "\x1b[32m";
const PLAIN: &str = "\x1b[0m";

/// How many lines a list of lesser things takes. JSON has them all.
const BRIEF: usize = 10;

/// The most urgent come last, where the eye lands.
pub fn render(results: &Results) -> String {
    let of_lack = |lack: Lack| results.survivors.iter().filter(move |survivor| survivor.lack == lack);
    let mut text: String = Lack::ALL.into_iter().rev().flat_map(of_lack).map(survivor).collect();
    let unrun = results.unrun_lines().into_iter().map(|(path, lines)| format!("No test runs {path}: {}", runs(&lines)));
    text += &list(&unrun.collect::<Vec<_>>());
    text += &list(&results.doubts());
    text += &format!("{BOLD}{}{PLAIN}\n", results.headline());
    text.extend(results.remarks().iter().map(|remark| format!("{remark}\n")));
    if Tally::of(&results.proof.faults).survived[Lack::Assertion as usize] > 0 {
        text += "`assertgap fix` writes missing assertions\n";
    }
    text
}

fn survivor(survivor: &Survivor) -> String {
    let place = printable(&format!("{}:{}", survivor.location.path, survivor.location.line));
    let mut text = format!("{BOLD}{place}{PLAIN}: {}\n", printable(&survivor.fault.description));
    text.extend(
        survivor.diff.lines().iter().zip([RED, GREEN]).map(|(line, colour)| format!("  {colour}{line}{PLAIN}\n")),
    );
    text + &format!("  {BOLD}{}.{PLAIN} {}\n\n", survivor.lack.title(), printable(&survivor.advice))
}

fn list(lines: &[String]) -> String {
    let shown: String = lines.iter().take(BRIEF).map(|line| printable(line) + "\n").collect();
    match lines.len() {
        0 => shown,
        1..=BRIEF => shown + "\n",
        all => format!("{shown}… and {} more\n\n", all - BRIEF),
    }
}
