//! Draws each diagnostic with its source, through miette.

use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};

use super::diagnostic::{Diagnostic, Site};
use super::summary::Summary;
use super::text::{count, line_around, printable};
use crate::project::{Level, Project};
use crate::rules::Rule;
use crate::triage::Review;

const WIDTH: usize = 120;
const MAX_SITES: usize = 4;
/// A longer run of tests without assertions is one problem, so only the first is drawn.
const MAX_ALIKE: usize = 3;
/// Longer lines are generated or minified, and drawing them would help nobody.
const MAX_LINE_BYTES: usize = 400;
/// Statements this many lines apart, or fewer, share one excerpt.
const NEARBY_LINES: u32 = 3;

pub fn render(review: &Review, diagnostics: &[Diagnostic], in_colour: bool) -> String {
    let styles = if in_colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme { characters: ThemeCharacters::unicode(), styles })
        .with_width(WIDTH)
        .with_break_words(false)
        .without_primary_span_start();
    let are_alike = |one: &Diagnostic, next: &Diagnostic| {
        [one.rule, next.rule] == [Rule::NoAssertion; 2] && one.location.path == next.location.path
    };
    let mut text = String::new();
    for alike in diagnostics.chunk_by(are_alike) {
        let (in_full, rest) = alike.split_at(if alike.len() > MAX_ALIKE { 1 } else { alike.len() });
        text.extend(in_full.iter().map(|diagnostic| draw(&handler, review.project, diagnostic)));
        text += &list(&handler, rest);
    }
    text.extend(Summary::of(review, diagnostics).lines(review).iter().map(|line| printable(line) + "\n"));
    text
}

/// miette draws one file for a diagnostic, so the heading, each excerpt and the help are drawn apart and joined.
fn draw(handler: &GraphicalReportHandler, project: &Project, diagnostic: &Diagnostic) -> String {
    let lines = |texts: Vec<String>| texts.iter().map(|text| printable(text)).collect::<Vec<_>>().join("\n");
    let heading = MietteDiagnostic::new(lines(diagnostic.messages()))
        .with_severity(severity(diagnostic))
        .with_code(title(diagnostic));
    let mut text = drawn(handler, &heading).replacen("\n\n", "\n", 1);
    text += &excerpt(handler, project, &[Site { location: diagnostic.location, label: diagnostic.label() }]);
    let sites = diagnostic.sites();
    let is_nearby =
        |a: &Site, b: &Site| a.location.path == b.location.path && b.location.line <= a.location.line + NEARBY_LINES;
    text.extend(sites[..sites.len().min(MAX_SITES)].chunk_by(is_nearby).map(|sites| excerpt(handler, project, sites)));
    if sites.len() > MAX_SITES {
        text += &format!("  … and {}\n", count(sites.len() - MAX_SITES, "more statement"));
    }
    if !diagnostic.helps().is_empty() {
        text += without_heading(&drawn(handler, &MietteDiagnostic::new("").with_help(lines(diagnostic.helps()))));
    }
    for fix in &diagnostic.fixes {
        text += &printable(&format!("  proved fix, at {}:{}:", fix.path, fix.line));
        text.extend(fix.code.iter().map(|line| format!("\n      + {}", printable(line))));
        text += "\n";
    }
    text + "\n"
}

fn list(handler: &GraphicalReportHandler, diagnostics: &[Diagnostic]) -> String {
    if diagnostics.is_empty() {
        return String::new();
    }
    let names = diagnostics.iter().map(|diagnostic| {
        let name = diagnostic.findings[0].test.rsplit('#').next().unwrap_or_default();
        format!("{name}:{}", diagnostic.location.line)
    });
    let (number, names) = (diagnostics.len(), names.collect::<Vec<_>>().join(", "));
    let sentence = printable(&format!("{number} more tests in that file check nothing: {names}"));
    drawn(handler, &MietteDiagnostic::new(sentence).with_severity(severity(&diagnostics[0]))) + "\n"
}

fn severity(diagnostic: &Diagnostic) -> Severity {
    if diagnostic.level == Level::Error { Severity::Error } else { Severity::Warning }
}

fn title(diagnostic: &Diagnostic) -> String {
    let rule = diagnostic.rule.name();
    printable(&match diagnostic.tests[..] {
        [] => rule.to_owned(),
        [test] => format!("{rule} in {test}"),
        [test, ..] => format!("{rule} in {test} and {}", count(diagnostic.tests.len() - 1, "other test")),
    })
}

/// Draws the first line of each site, all in one file, with a line above and below.
fn excerpt(handler: &GraphicalReportHandler, project: &Project, sites: &[Site]) -> String {
    let (first, last) = (sites[0].location, sites[sites.len() - 1].location);
    let name = printable(&format!("{}:{}", first.path, first.line));
    let text = project.source(&first.path).map_or("", |source| &source.text);
    let (first_line, last_line) = (line_around(text, first.span.start), line_around(text, last.span.start));
    let start = line_around(text, first_line.start.saturating_sub(1)).start;
    let end = text[last_line.end..].find('\n').map_or(text.len(), |at| line_around(text, last_line.end + at + 1).end);
    if text.is_empty() || text[start..end].lines().any(|line| line.len() > MAX_LINE_BYTES) {
        return format!("  at {name}\n");
    }
    let label = |site: &Site| {
        let Range { start: from, end: to } = site.location.span;
        let span = from - start..to.min(line_around(text, from).end) - start;
        LabeledSpan::new_with_span(Some(printable(&site.label)), span)
    };
    let excerpt = Excerpt {
        name,
        text: text[start..end].split('\n').map(printable).collect::<Vec<_>>().join("\n"),
        lines_before: (first.line as usize).saturating_sub(1 + usize::from(start < first_line.start)),
    };
    let labelled = MietteDiagnostic::new("").with_labels(sites.iter().map(label));
    without_heading(&drawn(handler, miette::Report::new(labelled).with_source_code(excerpt).as_ref())).to_owned()
}

fn drawn(handler: &GraphicalReportHandler, diagnostic: &dyn miette::Diagnostic) -> String {
    let mut text = String::new();
    // What is drawn before a failure is still worth showing.
    let _ = handler.render_report(&mut text, diagnostic);
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn without_heading(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}

/// A few lines of a file that keep their numbers. Given the whole file, miette would scan it for every label.
struct Excerpt {
    name: String,
    text: String,
    lines_before: usize,
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, before, after)?;
        let (name, line) = (self.name.clone(), part.line() + self.lines_before);
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            part.data(),
            *part.span(),
            line,
            part.column(),
            part.line_count(),
        )))
    }
}
