//! `check` with a trace, against the marked tests of `corpus/slices`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{marks, traced_slices};
use crate::support::Scratch;
use crate::trace::{brisk, expect};

const SHELF: &str = "src/main/java/depot/Shelf.java";
const TESTS: [&str; 6] = [
    "src/test/java/depot/CustomsTest.java",
    "src/test/java/depot/DispatcherTest.java",
    "src/test/java/depot/RosterTest.java",
    "src/test/java/depot/SealTest.java",
    "src/test/java/depot/ShelfTest.java",
    "src/test/java/depot/YardTest.java",
];

fn findings(report: &Value) -> impl Iterator<Item = &Value> {
    report["findings"].as_array().unwrap().iter()
}

fn summary(finding: &Value) -> String {
    let words = [&finding["rule"], &finding["field"], &finding["observers"][0]].map(Value::as_str);
    let words: Vec<&str> = words.into_iter().flatten().collect();
    format!("{}:{} finds {}", finding["path"].as_str().unwrap(), finding["line"], words.join(" "))
}

fn evidence_of(report: &Value, class: &str) -> BTreeSet<String> {
    let own = findings(report).filter(|finding| finding["test"].as_str().unwrap().contains(class));
    own.map(|finding| finding["evidence"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn strict_findings_are_exactly_the_marked_ones() {
    let project = traced_slices();
    let marked =
        |path| marks(&project.read(path)).map(|(line, mark)| format!("{path}:{line} {mark}")).collect::<Vec<_>>();
    let report = project.json(&["check", "--strict"]);
    assert_eq!(findings(&report).map(summary).collect::<Vec<_>>(), TESTS.map(marked).concat());
    let partial: Vec<_> =
        findings(&report).filter(|finding| finding["partial"] == true).map(|it| &it["test"]).collect();
    assert_eq!(partial, ["depot.SealTest#onlyItsThrowIsChecked", "depot.ShelfTest#checksOneObjectOfTwo"]);
}

#[test]
fn what_another_test_checks_is_no_gap_but_a_test_of_a_setter_closes_none_at_its_caller() {
    let project = traced_slices();
    let report = project.json(&["check"]);
    let gaps = findings(&report).filter(|finding| finding["rule"] != "vacuous-assertion");
    let statement = |finding: &Value| {
        let (path, line) =
            (finding["writes"][0]["path"].as_str().unwrap(), finding["writes"][0]["line"].as_u64().unwrap());
        project.read(path).lines().nth(line as usize - 1).unwrap().trim().to_owned()
    };
    assert_eq!(gaps.map(statement).collect::<Vec<_>>(), ["badge.setHolder(name);"]);
}

#[test]
fn only_the_tests_that_ran_a_changed_file_fall_back_to_source() {
    let project = traced_slices();
    project.write(SHELF, format!("// Moves every line.\n{}", project.read(SHELF)));
    let report = project.json(&["check", "--strict"]);
    assert_eq!(evidence_of(&report, "ShelfTest"), BTreeSet::from(["static".to_owned()]));
    assert_eq!(evidence_of(&report, "DispatcherTest"), BTreeSet::from(["trace".to_owned()]));
    let stderr = project.run(&["check"]).stderr;
    assert!(stderr.contains("for 42 of 52 tests, and source analysis for 10 with code changed since"), "{stderr}");
}

#[test]
fn an_edited_test_falls_back_to_source_but_a_change_of_line_endings_does_not() {
    let project = traced_slices();
    project.write(TESTS[1], project.read(TESTS[1]).replace("900", "800"));
    project.write(TESTS[4], project.read(TESTS[4]).replace('\n', "\r\n"));
    let report = project.json(&["check", "--strict"]);
    assert_eq!(evidence_of(&report, "DispatcherTest"), BTreeSet::from(["static".to_owned()]));
    assert_eq!(evidence_of(&report, "ShelfTest"), BTreeSet::from(["trace".to_owned()]));
}

#[test]
fn explain_does_not_say_that_a_test_with_a_finding_checks_everything() {
    let project = traced_slices();
    let verdict = |test| project.run(&["explain", test]).stdout.lines().next().unwrap().to_owned();
    assert!(verdict("DispatcherTest#verifiesOneCall").ends_with("and has other findings"));
    assert!(verdict("DispatcherTest#capturesEverything").ends_with("it checks each write that counts"));
}

#[test]
fn an_assertion_after_the_throw_that_a_test_expects_never_runs() {
    let project = Scratch::corpus("builds/small");
    project.write(
        "src/test/java/shop/ThrowTest.java",
        "package shop;
        public class ThrowTest {
            @org.junit.Test(expected = NumberFormatException.class)
            public void refuses() {
                int amount = Integer.parseInt(\"many\");
                org.junit.Assert.assertEquals(0, new Counter().count() + amount);
            }
        }",
    );
    expect(0, &mut brisk(&project, &["trace"]));
    let report = project.json(&["check", "--strict"]);
    assert_eq!(evidence_of(&report, "AddTest"), BTreeSet::from(["trace".to_owned()]));
    let own = findings(&report).filter(|finding| finding["test"] == "shop.ThrowTest#refuses");
    assert_eq!(own.map(summary).collect::<Vec<_>>(), ["src/test/java/shop/ThrowTest.java:6 finds vacuous-assertion"]);
}
