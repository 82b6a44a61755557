//! One self-contained page. This side gathers the data, and the scripts in `reports/html` draw it.

mod files;
mod findings;
mod reduction;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Results;
use super::diagnostic::Diagnostic;
use super::json::verdict;
use super::summary::{Summary, hidden_sentence};
use super::text::count;
use super::withheld::{self, Statement};
use crate::report::study::adequacy_plots;
use crate::rules::{Evidence, Rule, Scope, TestResult};
use crate::study::{Subject, adequacy};
use files::{File, FileIndex};

const PAGE: &str = include_str!("../../../../reports/html/page.html");
const STYLE: &str = include_str!("../../../../reports/html/page.css");
const SCRIPT: &str = concat!(
    include_str!("../../../../reports/html/model.js"),
    include_str!("../../../../reports/html/parts.js"),
    include_str!("../../../../reports/html/source.js"),
    include_str!("../../../../reports/html/graph.js"),
    include_str!("../../../../reports/html/views.js"),
    include_str!("../../../../reports/html/main.js"),
);

#[derive(Serialize)]
struct Data<'a> {
    name: String,
    lead: String,
    notes: Vec<String>,
    strict: bool,
    caveat: &'static str,
    rules: std::collections::BTreeMap<&'static str, &'static str>,
    files: Vec<File<'a>>,
    /// The tests under review come first. The others are there because they run a line that is shown.
    tests: Vec<Test<'a>>,
    reviewed: usize,
    findings: Vec<findings::Card<'a>>,
    withheld: Vec<Statement<'a>>,
    /// What would decide the withheld statements.
    command: &'static str,
    reduction: Option<reduction::Section>,
    plots: Vec<String>,
}

#[derive(Serialize)]
struct Test<'a> {
    id: &'a str,
    file: Option<usize>,
    line: u32,
    assertions: u32,
    verdict: &'static str,
    reason: Option<&'static str>,
}

/// The position of each test in [`Data::tests`].
type TestIndex<'a> = FxHashMap<&'a str, usize>;

pub fn render(results: &Results, diagnostics: &[Diagnostic]) -> String {
    let json = serde_json::to_string(&gather(results, diagnostics)).expect("reports have only string keys");
    // With no `<` in it, the data can neither close its element nor open a comment.
    let slots = [STYLE, &json.replace('<', "\\u003c"), SCRIPT, ""];
    PAGE.split("{{slot}}").zip(slots).flat_map(|(frame, slot)| [frame, slot]).collect()
}

fn gather<'a>(results: &Results<'a>, diagnostics: &'a [Diagnostic]) -> Data<'a> {
    let (review, project) = (results.review, results.review.project);
    let file_index = FileIndex::new(review, diagnostics);
    let (tests, test_index) = tests(results, &file_index);
    let is_whole = review.change.is_none() && project.selected.is_empty();
    let name = project.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let skipped = review.skipped.iter().map(|skipped| format!("Skipped {}: {}", skipped.path, skipped.reason));
    Data {
        lead: lead(results, diagnostics),
        notes: results.trace.iter().flat_map(|loaded| loaded.notes.clone()).chain(skipped).collect(),
        caveat: crate::fix::CAVEAT,
        strict: review.scope == Scope::Strict,
        rules: Rule::ALL.into_iter().map(|rule| (rule.name(), rule.summary())).collect(),
        files: file_index.files(review, results.trace, &test_index),
        findings: diagnostics.iter().map(|each| findings::card(results, each, &file_index, &test_index)).collect(),
        withheld: withheld::statements(review),
        command: withheld::deciding_command(review),
        reduction: results.trace.filter(|_| is_whole).and_then(reduction::section),
        plots: if is_whole { plots(results, &name) } else { Vec::new() },
        name,
        reviewed: review.tests.len(),
        tests,
    }
}

fn tests<'a>(results: &Results<'a>, files: &FileIndex) -> (Vec<Test<'a>>, TestIndex<'a>) {
    let describe = |test: &'a TestResult| {
        let ((verdict, reason), at) = (verdict(test.verdict), &test.location);
        Test {
            id: &test.id,
            file: files.position(&at.path),
            line: at.line,
            assertions: test.assertions,
            verdict,
            reason,
        }
    };
    let mut tests: Vec<Test> = results.review.tests.iter().map(describe).collect();
    let mut index: TestIndex = tests.iter().enumerate().map(|(position, test)| (test.id, position)).collect();
    let traced = results.trace.iter().flat_map(|loaded| &loaded.trace.tests).map(|test| test.id.as_str());
    for id in traced.chain(results.review.findings.iter().map(|finding| finding.test.as_str())) {
        index.entry(id).or_insert_with(|| {
            tests.push(Test { id, file: None, line: 0, assertions: 0, verdict: "unknown", reason: None });
            tests.len() - 1
        });
    }
    (tests, index)
}

fn plots(results: &Results, name: &str) -> Vec<String> {
    let classes = adequacy::test_classes(results.analysis.program(), &results.review.tests);
    let subject = Subject { name: name.to_owned(), classes, survivors: None, reductions: None };
    adequacy_plots(&[subject]).iter().map(|plot| plot.svg()).collect()
}

fn lead(results: &Results, diagnostics: &[Diagnostic]) -> String {
    let (review, summary) = (results.review, Summary::of(results.review, diagnostics));
    let tests = count(summary.tests, if review.change.is_some() { "changed test" } else { "test" });
    let is_proved = review.findings.iter().any(|finding| finding.evidence == Evidence::Proof);
    let evidence = match (results.trace.is_some(), is_proved) {
        (true, true) => "source, a trace and a proof",
        (true, false) => "source and a trace",
        (false, true) => "source and a proof",
        (false, false) => "source alone",
    };
    let hidden = hidden_sentence(review).map(|sentence| format!(" {sentence}.")).unwrap_or_default();
    format!("{tests} with {}, judged from {evidence}.{hidden}", count(summary.assertions, "assertion"))
}
