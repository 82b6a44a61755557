//! Runs each section of the Markdown pages as a test of its own, named `page::title`.

mod pages;
#[allow(dead_code)]
#[path = "adopt/shop.rs"]
mod shop;
#[allow(dead_code)]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};

use pages::{Marks, lay_out, pages, sections, side};
use support::Scratch;

/// The pages that show the default report. All others are checked with `--strict`.
const OF_GAPS: [&str; 3] = ["docs/rules/", "cases/gaps", "cases/intent"];

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for page in pages() {
        let command: &[&str] =
            if OF_GAPS.iter().any(|it| page.contains(it)) { &["check"] } else { &["check", "--strict"] };
        let (stem, sections) = (page.rsplit('/').next().unwrap().trim_end_matches(".md"), sections(&page));
        assert!(!sections.is_empty(), "{page} has no example");
        for (title, section) in sections {
            trials.push(Trial::test(format!("{stem}::{title}"), move || run(&section, command)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run(section: &str, command: &[&str]) -> Result<(), Failed> {
    let (mut project, mut command) = (Scratch::empty(), command.to_vec());
    if section.contains("```diff") {
        lay_out(&side(section, '-'), &project, "");
        project = shop::committed(project);
        command.extend(["--diff", "HEAD"]);
    }
    let expected = lay_out(section, &project, "");
    let report = project.json(&command);
    assert_eq!(report["skipped"], serde_json::json!([]));
    let found = reported(&report);
    let describe = |what: &str, (path, line, mark): &(String, u64, String)| {
        format!("{what} `{}` at: {}\n", mark.trim(), project.read(path).lines().nth(*line as usize - 1).unwrap().trim())
    };
    let missing = expected.difference(&found).map(|mark| describe("missing", mark));
    let faults: String = missing.chain(found.difference(&expected).map(|mark| describe("unexpected", mark))).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

fn reported(report: &serde_json::Value) -> Marks {
    let mark = |item: &serde_json::Value, text: String| {
        (item["path"].as_str().unwrap().to_owned(), item["line"].as_u64().unwrap(), text)
    };
    let findings = report["findings"].as_array().unwrap().iter().map(|finding| {
        let field = finding["field"].as_str().unwrap_or_default().trim_start_matches("demo.");
        mark(finding, format!("{} {field}", finding["rule"].as_str().unwrap()))
    });
    let tests = report["tests"].as_array().unwrap().iter();
    findings
        .chain(tests.filter(|test| test["verdict"] == "unknown").map(|test| mark(test, "unknown ".into())))
        .collect()
}
