//! The tests of `corpus/budget` pass in a small heap, and none spoils the trace of the next.

use serde_json::{Value, json};

use super::marks;
use crate::support::Scratch;
use crate::trace::{brisk, expect};

#[test]
fn tests_past_the_budget_pass_and_are_unknown_and_a_later_test_is_followed_in_full() {
    let project = Scratch::corpus("budget");
    let run = expect(0, &mut brisk(&project, &["trace"]));
    assert!(run.stdout.contains("6 passed, 0 failed"), "{run:#?}");
    let note = "depot.BudgetTest#dropsArrays has only plain coverage, since it went past the agent's memory budget; \
        so have 4 other tests";
    assert!(run.stderr.contains(note), "{}", run.stderr);

    let report = project.json(&["check", "--strict"]);
    let traced = |list: &str| {
        let is_traced = |item: &&Value| item.to_string().contains("depot.BudgetTest#");
        report[list].as_array().unwrap().iter().filter(is_traced).collect::<Vec<_>>()
    };
    let verdicts: Vec<_> = traced("tests").iter().map(|test| &test["verdict"]).collect();
    assert_eq!(verdicts, ["unknown", "unknown", "unknown", "unknown", "unknown", "inadequate"]);
    let findings: Vec<_> = traced("findings").iter().map(|it| json!([it["field"], it["evidence"]])).collect();
    assert_eq!(findings, [json!(["depot.Till.sales", "trace"])]);

    assert_eq!(project.json(&["coverage"])["total"]["blind"], 0);
}

#[test]
fn past_its_steps_a_test_keeps_exact_coverage_and_makes_nothing_blind() {
    const SCALE: &str = "src/main/java/depot/Scale.java";
    let project = Scratch::corpus("budget");
    let run = expect(0, &mut brisk(&project, &["trace", "--", "mvn", "test", "-Dtest=Sprint"]));
    assert!(run.stderr.contains("since it makes over 250,000 calls, or loops many millions of times"), "{run:#?}");
    let report = project.json(&["coverage", SCALE]);
    let covered = report["files"][0]["covered"].as_array().unwrap();
    let source = project.read(SCALE);
    let found =
        marks(&source).map(|(line, _)| (line, if covered.contains(&line.into()) { "covered" } else { "not-run" }));
    assert_eq!(found.collect::<Vec<_>>(), marks(&source).collect::<Vec<_>>());
    assert_eq!(report["total"]["blind"], 0);
}
