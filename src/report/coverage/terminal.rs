//! Coverage for a person: the worst packages, classes and files, their blind lines, and the totals.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::metrics::coverage::{Counts, Coverage, FileCoverage};
use crate::project::Project;
use crate::report::check::printable;
use crate::trace::Origin;

/// How many rows of a table, and how many blind lines, fit a first look.
pub const BRIEF: usize = 10;

pub fn render(project: &Project, coverage: &Coverage, stale: &BTreeSet<String>, limit: usize) -> String {
    let files = coverage.files.iter().map(|file| (file.path.as_str(), file.counts()));
    let sections = [
        table(coverage.origin, "Package", coverage.packages().into_iter().collect(), limit),
        table(coverage.origin, "Class", coverage.classes().into_iter().collect(), limit),
        table(coverage.origin, "File", files.collect(), limit),
        blind_lines(project, coverage, stale, limit),
        totals(coverage),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Rounds down, so that 100% means all and a figure never seems to meet a threshold that it missed.
pub fn percent(part: u64, whole: u64) -> String {
    (part * 1000).checked_div(whole).map_or("-".into(), |tenths| format!("{}.{}%", tenths / 10, tenths % 10))
}

/// Worst first: most blind lines, then most unchecked ones, then most that never ran.
fn badness(counts: Counts) -> Reverse<[u64; 3]> {
    Reverse([counts.blind, counts.executable - counts.checked, counts.executable - counts.covered])
}

fn table(origin: Origin, kind: &str, mut rows: Vec<(&str, Counts)>, limit: usize) -> String {
    rows.sort_by_key(|&(_, counts)| match origin {
        Origin::Lcov => Reverse([counts.executable - counts.covered, 0, 0]),
        _ => badness(counts),
    });
    let columns = match origin {
        Origin::Agent => 5,
        Origin::Lcov => 2,
        Origin::Teamscale => 1,
    };
    let row = |cells: [String; 5], name: &str| {
        let cells: String = cells.iter().take(columns).map(|cell| format!("{cell:>7}  ")).collect();
        format!("{cells}{}\n", printable(if name.is_empty() { "(default package)" } else { name }))
    };
    let mut text = row(["Lines", "Covered", "Checked", "State", "Blind"].map(String::from), kind);
    text.extend(rows.iter().take(limit).map(|&(name, counts)| row(cells(counts), name)));
    text + &rest(rows.len(), limit)
}

fn cells(counts: Counts) -> [String; 5] {
    [
        counts.executable.to_string(),
        percent(counts.covered, counts.executable),
        percent(counts.checked, counts.executable),
        percent(counts.checked_writes, counts.writes),
        counts.blind.to_string(),
    ]
}

fn blind_lines(project: &Project, coverage: &Coverage, stale: &BTreeSet<String>, limit: usize) -> String {
    let mut files: Vec<&FileCoverage> = coverage.files.iter().filter(|file| !stale.contains(&file.path)).collect();
    files.sort_by_key(|file| badness(file.counts()));
    let (mut text, mut count) = (String::new(), 0);
    for file in files {
        let numbers = file.numbers(|line| line.blind);
        let shown = &numbers[..numbers.len().min(limit.saturating_sub(count))];
        count += numbers.len();
        if let Some(source) = project.source(&file.path).filter(|_| !shown.is_empty()) {
            let lines: Vec<&str> = source.text.lines().collect();
            let code = |number: u32| lines.get(number as usize - 1).map_or("", |line| line.trim());
            let listed = |&number: &u32| printable(&format!("  {}:{number}: {}", file.path, code(number))) + "\n";
            text.extend(shown.iter().map(listed));
        }
    }
    match count {
        0 => String::new(),
        _ => format!(
            "Blind lines: tests run them, yet a fault here would probably fail none.\n{text}{}",
            rest(count, limit)
        ),
    }
}

fn rest(count: usize, limit: usize) -> String {
    if count > limit { format!("  and {} more (--all lists them)\n", count - limit) } else { String::new() }
}

fn totals(coverage: &Coverage) -> String {
    let total = coverage.total();
    let line = |name: &str, part: u64, whole: u64, unit: &str| {
        format!("{name:<16}{:>7}  {part} of {whole} {unit}\n", percent(part, whole))
    };
    let mut text = line("Covered", total.covered, total.executable, "lines");
    match coverage.origin {
        Origin::Teamscale => return format!("Covered: {} lines\n", total.covered),
        Origin::Lcov => return text,
        Origin::Agent => {}
    }
    text += &line("Checked", total.checked, total.executable, "lines");
    text += &line("Blind", total.blind, total.covered, "covered lines");
    text += &line("State", total.checked_writes, total.writes, "statements that changed a field are checked");
    if coverage.updates.made > 0 {
        let updates = coverage.updates;
        text += &line("State by object", updates.checked, updates.made, "pairs of statement and object are checked");
    }
    text
}
