//! A pull request comment or a job summary: the verdict, the findings, and how well the changed lines are checked.

use super::changed_lines::ChangedLines;
use super::diagnostic::Diagnostic;
use super::summary::{Summary, hidden_sentence};
use super::text::count;
use crate::fix::CAVEAT;
use crate::project::prefix_in_repository;
use crate::report::hosts::markdown::{block, code, prose, runs, within};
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
        text += &block("java", &fix.code, "    ");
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

fn unknown_tests(review: &Review) -> String {
    let lines = review.tests.iter().filter_map(|test| match test.verdict {
        Verdict::Unknown(reason) => Some(format!("- {}: {}\n", code(&test.id), prose(reason))),
        _ => None,
    });
    within(LIST_BUDGET, lines)
}
