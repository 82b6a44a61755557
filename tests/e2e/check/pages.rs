//! Runs Markdown pages as tests: those in `cases/`, and each rule's own page.
//!
//! Each `##` section is a project. A Java block that declares a test is test code, and any other is production code.
//! A trailing comment names each finding on its line, as `// rule Class.field, Class.other`, and `// unknown` marks a
//! test without a verdict. Anything else that is reported fails the test.

use std::collections::BTreeSet;

use crate::support::{Scratch, repository};

const IMPORTS: &str = "package demo; import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*;";
const TEST_IMPORTS: &str = "import org.junit.jupiter.api.*; import org.junit.jupiter.api.extension.*; \
    import org.mockito.*; import org.mockito.junit.jupiter.*; import static org.mockito.Mockito.*; \
    import static org.junit.jupiter.api.Assertions.*; import static org.assertj.core.api.Assertions.assertThat;";
const RULES: [&str; 7] = [
    "no-assertion",
    "vacuous-assertion",
    "unchecked-state",
    "unchecked-output",
    "unverified-effect",
    "unused-suppression",
    "unknown",
];

type Marks = BTreeSet<(String, u64, String)>;

/// Writes a section's blocks as files, and returns what its comments expect.
pub fn lay_out(section: &str, project: &Scratch, module: &str) -> Marks {
    let mut expected = Marks::new();
    for (index, block) in section.split("```java").skip(1).enumerate() {
        let (info, code) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let is_test = info.contains("test") || code.contains("@Test") || code.contains("TestCase");
        let path = format!("{module}src/{}/java/demo/File{index}.java", if is_test { "test" } else { "main" });
        project.write(&path, format!("{IMPORTS} {} {code}", if is_test { TEST_IMPORTS } else { "" }));
        for (line, text) in (1..).zip(code.lines()) {
            let comment = text.rsplit_once("// ").map_or("", |(_, comment)| comment);
            for (rule, fields) in comment.split("; ").map(|mark| mark.split_once(' ').unwrap_or((mark, ""))) {
                let marks = fields.split(", ").map(|field| (path.clone(), line, format!("{rule} {field}")));
                expected.extend(marks.filter(|_| RULES.contains(&rule)));
            }
        }
    }
    expected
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

/// The pages of cases, and each rule's own.
pub fn pages() -> Vec<String> {
    let in_folder = |folder: &'static str| {
        let entries = walkdir::WalkDir::new(repository().join(folder)).min_depth(1).sort_by_file_name();
        entries.into_iter().map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    ["docs/rules", "tests/e2e/check/cases"].into_iter().flat_map(in_folder).collect()
}

/// The title and text of each section that holds Java.
pub fn sections(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let found = text.split("\n## ").filter(|section| section.contains("```java"));
    found.map(|section| (section.lines().next().unwrap().to_owned(), section.to_owned())).collect()
}

fn run_page(page: &str, flags: &[&str]) {
    let sections = sections(page);
    assert!(!sections.is_empty(), "{page} has no example");
    let mut failures = Vec::new();
    for (title, section) in sections {
        let project = Scratch::empty();
        let expected = lay_out(&section, &project, "");
        let report = project.json(&[&["check"], flags].concat());
        assert_eq!(report["skipped"], serde_json::json!([]), "{title}");
        let got = reported(&report);
        failures.extend(expected.difference(&got).map(|mark| format!("{title}: missing {mark:?}")));
        failures.extend(got.difference(&expected).map(|mark| format!("{title}: unexpected {mark:?}")));
    }
    assert!(failures.is_empty(), "{page}\n{}", failures.join("\n"));
}

#[test]
fn each_rule_page_shows_what_the_rule_reports() {
    RULES[..6].iter().for_each(|rule| run_page(&format!("docs/rules/{rule}.md"), &[]));
}

#[test]
fn tests_and_oracles_are_recognised() {
    run_page("tests/e2e/check/cases/oracles.md", &["--strict"]);
}

#[test]
fn writes_are_followed() {
    run_page("tests/e2e/check/cases/state.md", &["--strict"]);
}

#[test]
fn services_are_followed() {
    run_page("tests/e2e/check/cases/services.md", &["--strict"]);
}

#[test]
fn only_gaps_are_reported_by_default() {
    run_page("tests/e2e/check/cases/gaps.md", &[]);
}

#[test]
fn a_test_that_only_has_to_run_is_reported_only_when_strict() {
    let page = "tests/e2e/check/cases/intent.md";
    run_page(page, &[]);
    let project = Scratch::empty();
    lay_out(&sections(page)[1].1, &project, "");
    let report = project.json(&["check", "--strict"]);
    assert_eq!(report["findings"].as_array().unwrap().len(), report["tests"].as_array().unwrap().len());
}
