//! A pull request comment or a job summary: what to do, what is in doubt, and how well the changed lines are checked.

use rustc_hash::FxHashMap;

use super::changed_lines::ChangedLines;
use super::diagnostic::Diagnostic;
use super::links::Links;
use super::summary::{Summary, hidden_sentence};
use super::text::count;
use super::withheld::{self, Statement};
use crate::fix::CAVEAT;
use crate::project::Level;
use crate::report::hosts::markdown::{block, code, prose, runs_as, within};
use crate::rules::Location;
use crate::trace::Loaded;
use crate::triage::Review;

/// Byte budgets for the lists. With the fixed text they stay below 65,536, GitHub's limit on a comment.
const ERRORS_BUDGET: usize = 32_000;
const WARNINGS_BUDGET: usize = 12_000;
const LIST_BUDGET: usize = 5_000;

/// A finding names this many of its statements.
const MAX_SITES: usize = 3;

pub fn render(review: &Review, diagnostics: &[Diagnostic], trace: Option<&Loaded>) -> String {
    let (summary, writer) = (Summary::of(review, diagnostics), Writer { review, links: Links::new(review.project) });
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|each| each.level == Level::Error);
    let mut sections = Vec::new();
    if diagnostics.is_empty() {
        sections.push(format!("**assertgap:** {}\n", nothing_found(review, &summary)));
    } else {
        let counts = [(errors.len(), "to fix"), (warnings.len(), "to consider")];
        let counts: Vec<_> =
            counts.iter().filter(|(number, _)| *number > 0).map(|(n, what)| format!("{n} {what}")).collect();
        sections.push(format!("### assertgap: {}\n", counts.join(", ")));
        sections.extend((!errors.is_empty()).then(|| writer.list(ERRORS_BUDGET, &errors)));
        if !warnings.is_empty() {
            sections.push(format!("These do not fail the check:\n\n{}", writer.list(WARNINGS_BUDGET, &warnings)));
        }
        sections.extend(diagnostics.iter().any(|each| !each.fixes.is_empty()).then(|| format!("{CAVEAT}\n")));
        sections.extend(Some(tally(review, &summary)).filter(|text| !text.is_empty()).map(|text| text + "\n"));
    }
    sections.extend(writer.withheld());
    let lines = trace.and_then(|trace| ChangedLines::of(review, trace));
    sections.extend(lines.iter().filter(|lines| !lines.files.is_empty()).map(|lines| writer.coverage(lines)));
    let unmeasured = lines.map(|lines| lines.unmeasured).filter(|&files| files > 0);
    sections
        .extend(unmeasured.map(|files| format!("Not measured: {} changed since the trace.\n", count(files, "file"))));
    if !review.skipped.is_empty() {
        let skipped = review.skipped.iter().map(|file| format!("- {}: {}\n", code(&file.path), prose(&file.reason)));
        sections.push(format!("These files could not be read:\n\n{}", within(LIST_BUDGET, skipped)));
    }
    sections.join("\n")
}

/// Claims nothing for a test that was not followed.
fn nothing_found(review: &Review, summary: &Summary) -> String {
    let lead = match summary.tests {
        0 if review.change.is_none() => "nothing found.".to_owned(),
        0 => "nothing found. No test is new or edited.".to_owned(),
        tests => format!("nothing found in {}.", count(tests, noun(review))),
    };
    [Some(lead), doubt(review, summary), hidden(review)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Each test is counted once.
fn tally(review: &Review, summary: &Summary) -> String {
    let parts = [
        (summary.with_findings, "with a finding"),
        (summary.silent, "with nothing found"),
        (summary.silent_disabled, "disabled"),
        (summary.silent_unknown, "that could not be followed in full"),
    ];
    let parts: Vec<_> = parts.iter().filter(|(number, _)| *number > 0).map(|(n, what)| format!("{n} {what}")).collect();
    let tests = (!parts.is_empty()).then(|| format!("{}: {}.", count(summary.tests, noun(review)), parts.join(", ")));
    let (unknown, command) = (summary.silent_unknown, withheld::deciding_command(review));
    let those = if unknown == 1 { "that one".to_owned() } else { format!("those {unknown}") };
    let advice = (unknown > 0).then(|| format!("`{command}` would decide {those}."));
    [tests, advice, hidden(review)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn doubt(review: &Review, summary: &Summary) -> Option<String> {
    let command = withheld::deciding_command(review);
    let disabled = (summary.silent_disabled > 0).then(|| format!("Disabled: {}.", summary.silent_disabled));
    let unknown = match (summary.silent_unknown, summary.tests) {
        (0, _) => None,
        (1, 1) => Some(format!("It could not be followed in full; `{command}` would decide it.")),
        (1, _) => Some(format!("One could not be followed in full; `{command}` would decide it.")),
        (some, all) if some == all => Some(format!("None could be followed in full; `{command}` would decide them.")),
        (some, _) => Some(format!("{some} of them could not be followed in full; `{command}` would decide those.")),
    };
    [unknown, disabled].into_iter().flatten().reduce(|one, other| format!("{one} {other}"))
}

fn hidden(review: &Review) -> Option<String> {
    hidden_sentence(review).map(|sentence| sentence + ".")
}

fn noun(review: &Review) -> &'static str {
    if review.change.is_some() { "changed test" } else { "test" }
}

struct Writer<'a> {
    review: &'a Review<'a>,
    links: Links,
}

impl Writer<'_> {
    /// Each remedy once, above the findings that it mends.
    fn list(&self, budget: usize, diagnostics: &[&Diagnostic]) -> String {
        let mut first_with = FxHashMap::default();
        let mut items: Vec<_> =
            diagnostics.iter().map(|&diagnostic| (diagnostic.helps(), diagnostic)).enumerate().collect();
        items.iter().for_each(|(index, (helps, _))| _ = first_with.entry(helps.clone()).or_insert(*index));
        items.sort_by_key(|(_, (helps, _))| first_with[helps]);
        let item = |(index, (helps, diagnostic)): &(usize, (Vec<String>, &Diagnostic))| {
            let remedy = (first_with[helps] == *index).then(|| format!("- {}.\n", capitalised(&sentences(helps))));
            remedy.unwrap_or_default() + &self.finding(diagnostic)
        };
        within(budget, items.iter().map(item))
    }

    fn finding(&self, diagnostic: &Diagnostic) -> String {
        let test = match diagnostic.tests[..] {
            [test] if !diagnostic.message().contains(&format!("`{}`", method(test))) => {
                format!(" in {}", code(method(test)))
            }
            _ => String::new(),
        };
        let mut sites = diagnostic.sites();
        sites.dedup_by_key(|site| (&site.location.path, site.location.line));
        let mut places: Vec<_> = sites.iter().take(MAX_SITES).map(|site| self.place(site.location)).collect();
        places.extend((sites.len() > MAX_SITES).then(|| format!("and {} more", sites.len() - MAX_SITES)));
        let places = if places.is_empty() { String::new() } else { format!(" See {}.", places.join(", ")) };
        let (place, why) = (self.place(diagnostic.location), sentences(&diagnostic.messages()));
        let mut text = format!(
            "  - {place}{test}: {why}.{places} ({})
",
            diagnostic.rule.name()
        );
        for fix in &diagnostic.fixes {
            text += &format!("    - Proved fix, at {}:\n", self.link(&fix.path, fix.line));
            text += &block("java", &fix.code, "      ");
        }
        text
    }

    fn withheld(&self) -> Option<String> {
        let statements = Some(withheld::statements(self.review)).filter(|statements| !statements.is_empty())?;
        let item = |it: &Statement| format!("- {} {}\n", self.link(it.path, it.line), code(it.code));
        Some(format!(
            "No test was seen to check {}, but a test that could not be followed may. `{}` would tell:\n\n{}",
            if statements.len() == 1 { "this statement" } else { "these statements" },
            withheld::deciding_command(self.review),
            within(LIST_BUDGET, statements.iter().map(item)),
        ))
    }

    fn coverage(&self, lines: &ChangedLines) -> String {
        let subject = if self.review.change.is_some() { "changed production line" } else { "production line" };
        let (checked, executable) =
            lines.files.iter().fold((0, 0), |sum, file| (sum.0 + file.checked, sum.1 + file.executable));
        let percent = 100.0 * checked as f64 / executable as f64;
        let mut text =
            format!("An assertion depends on {checked} of {} (**{percent:.1}%**).\n\n", count(executable, subject));
        text += "| File | Checked | Run, but a fault would probably pass | Not run |\n|---|--:|---|---|\n";
        let rows = lines.files.iter().map(|file| {
            let link = |text, first| format!("[{text}]({})", self.links.to(&file.path, first));
            let [blind, not_run] = [&file.blind, &file.not_run].map(|numbers| runs_as(numbers, link));
            let name = code(file_name(&file.path)).replace('|', "\\|");
            format!("| {name} | {} of {} | {blind} | {not_run} |\n", file.checked, file.executable)
        });
        text + &within(LIST_BUDGET, rows)
    }

    fn place(&self, location: &Location) -> String {
        self.link(&location.path, location.line)
    }

    /// A file that the change deletes has no page.
    fn link(&self, path: &str, line: u32) -> String {
        match self.review.project.source(path) {
            Some(_) => format!("[{}]({})", code(&format!("{}:{line}", file_name(path))), self.links.to(path, line)),
            None => code(file_name(path)),
        }
    }
}

fn sentences(texts: &[String]) -> String {
    texts.iter().map(|text| prose(text)).collect::<Vec<_>>().join("; ")
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn method(test: &str) -> &str {
    test.rsplit('#').next().unwrap_or(test)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
