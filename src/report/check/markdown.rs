//! A pull request comment or a job summary: the verdict, the findings, and how well the changed lines are checked.

use super::changed_lines::ChangedLines;
use super::diagnostic::Diagnostic;
use super::summary::{Summary, hidden_sentence};
use super::text::{count, printable};
use crate::fix::CAVEAT;
use crate::project::prefix_in_repository;
use crate::rules::{Location, Verdict};
use crate::trace::Loaded;
use crate::triage::Review;

/// Byte budgets for the lists. With the fixed text they stay below 65,536, GitHub's limit on a comment.
const FINDINGS_BUDGET: usize = 44_000;
const LIST_BUDGET: usize = 5_000;

pub fn render(review: &Review, diagnostics: &[Diagnostic], trace: Option<&Loaded>) -> String {
    let (summary, prefix) = (Summary::of(review, diagnostics), prefix_in_repository(&review.project.root));
    let mut sections = vec![format!("### assertgap: {}\n", headline(review, &summary)), reasons(review, &summary)];
    if !diagnostics.is_empty() {
        let title = if review.change.is_some() { "New findings" } else { "Findings" };
        let findings = diagnostics.iter().map(|diagnostic| finding(diagnostic, &prefix));
        sections.push(format!("#### {title}\n\n{}", within(FINDINGS_BUDGET, findings)));
    }
    if diagnostics.iter().any(|diagnostic| !diagnostic.fixes.is_empty()) {
        sections.push(format!("{CAVEAT}\n"));
    }
    sections.extend(trace.and_then(|trace| ChangedLines::of(review, trace)).map(|lines| coverage(review, &lines)));
    if review.change.is_some() && !summary.unknown.is_empty() {
        sections.push(format!("#### Tests with no verdict\n\n{}", unknown_tests(review)));
    }
    if !review.skipped.is_empty() {
        let skipped = review.skipped.iter().map(|file| format!("- {}: {}\n", code(&file.path), prose(&file.reason)));
        sections.push(format!("#### Skipped files\n\n{}", within(LIST_BUDGET, skipped)));
    }
    sections.join("\n")
}

fn headline(review: &Review, summary: &Summary) -> String {
    let tests = count(summary.tests, "test") + if review.change.is_some() { " changed" } else { "" };
    let (weak, unknown) = (summary.weak, summary.unknown_tests());
    match (summary.tests, weak + unknown) {
        (0, _) => format!("{tests}, {}", summary.findings_phrase(review)),
        (_, 0) if summary.findings.is_empty() => format!("{tests}, none weak"),
        (_, 0) => format!("{tests}, {}", summary.findings_phrase(review)),
        _ => format!("{tests}: {weak} weak, {unknown} unknown"),
    }
}

fn reasons(review: &Review, summary: &Summary) -> String {
    let mut lines = vec![summary.findings_phrase(review).replacen("no ", "No ", 1)];
    lines.extend(summary.unknown.iter().map(|(reason, tests)| format!("{tests} unknown: {}", prose(reason))));
    lines.extend(summary.ia_sentence().filter(|_| review.change.is_none()));
    lines.extend(hidden_sentence(review));
    lines.iter().map(|line| format!("- {line}\n")).collect()
}

fn finding(diagnostic: &Diagnostic, prefix: &str) -> String {
    let place = |location: &Location| code(&format!("{prefix}{}:{}", location.path, location.line));
    let test = diagnostic.tests.first().map(|test| format!(" in {}", code(test))).unwrap_or_default();
    let mut text = format!("- **{}**{test}, at {}\n", diagnostic.rule.name(), place(diagnostic.location));
    text.extend(diagnostic.messages().iter().map(|message| format!("  - Problem: {}\n", prose(message))));
    text.extend(diagnostic.sites().iter().map(|site| format!("  - {} {}\n", place(site.location), prose(&site.label))));
    text.extend(diagnostic.helps().iter().map(|help| format!("  - Help: {}\n", prose(help))));
    for fix in &diagnostic.fixes {
        text += &format!("  - Proved fix, at {}:\n", code(&format!("{prefix}{}:{}", fix.path, fix.line)));
        let fence = "`".repeat(longest_backtick_run(&fix.code.concat()) + 3);
        let lines: String = fix.code.iter().map(|line| format!("    {}\n", printable(line))).collect();
        text += &format!("    {fence}java\n{lines}    {fence}\n");
    }
    text
}

fn coverage(review: &Review, lines: &ChangedLines) -> String {
    let subject = if review.change.is_some() { "the changed lines" } else { "the project" };
    let mut text = format!("#### Checked coverage of {subject}\n\n");
    let (checked, executable) =
        lines.files.iter().fold((0, 0), |sum, file| (sum.0 + file.checked, sum.1 + file.executable));
    if executable > 0 {
        let percent = 100.0 * checked as f64 / executable as f64;
        text += &format!(
            "**{percent:.1}%**: an assertion depends on {checked} of {}.\n\n",
            count(executable, "executable line")
        );
        text += "| File | Checked | Blind lines | Lines not run |\n|---|--:|---|---|\n";
        let rows = lines.files.iter().map(|file| {
            let (path, blind, not_run) = (code(&file.path).replace('|', "\\|"), runs(&file.blind), runs(&file.not_run));
            format!("| {path} | {} of {} | {blind} | {not_run} |\n", file.checked, file.executable)
        });
        text += &within(LIST_BUDGET, rows);
    } else if lines.unmeasured == 0 {
        text += "No executable production line changed.\n";
    }
    if lines.unmeasured > 0 {
        text += &format!("\nNot counted: {} changed since the trace.\n", count(lines.unmeasured, "file"));
    }
    text
}

/// As in `3–5, 9`.
fn runs(numbers: &[u32]) -> String {
    const MAX_RUNS: usize = 8;
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    let mut runs: Vec<_> = runs.collect();
    if runs.len() > MAX_RUNS {
        runs.splice(MAX_RUNS.., ["…".to_owned()]);
    }
    runs.join(", ")
}

fn unknown_tests(review: &Review) -> String {
    let lines = review.tests.iter().filter_map(|test| match test.verdict {
        Verdict::Unknown(reason) => Some(format!("- {}: {}\n", code(&test.id), prose(reason))),
        _ => None,
    });
    within(LIST_BUDGET, lines)
}

/// As many items as fit, and a line on the rest.
fn within(budget: usize, mut items: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    while let Some(item) = items.next() {
        if text.len() + item.len() > budget {
            return text + &format!("\n…and {} more, left out for size.\n", items.count() + 1);
        }
        text += &item;
    }
    text
}

/// A code span, in which nothing is markup and nobody is mentioned.
fn code(text: &str) -> String {
    let longest_run = longest_backtick_run(text);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

/// One of our sentences, which quotes code in backticks. Code that has backticks of its own only loses its font.
fn prose(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    if parts.len().is_multiple_of(2) || parts.iter().skip(1).take(parts.len().saturating_sub(2)).any(|p| p.is_empty()) {
        return code(text);
    }
    parts.iter().enumerate().map(|(index, part)| if index % 2 == 1 { code(part) } else { literal(part) }).collect()
}

fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        match letter {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            // Hosts find mentions and references after they undo escapes, so these need a zero-width space.
            '@' | '#' | '!' => escaped.extend([letter, '\u{200b}']),
            '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped.replace("://", ":\u{200b}//")
}
