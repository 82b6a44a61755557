//! Snapshots of what users read for the corpus, and what happens around a file that does not parse.

use crate::pages::{lay_out, sections};
use crate::support::Scratch;

#[test]
fn ledger_gaps_in_the_terminal() {
    let run = Scratch::corpus("ledger").run(&["check"]);
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn ledger_strictly_by_line() {
    insta::assert_snapshot!(Scratch::corpus("ledger").run(&["check", "--strict", "--format", "line"]).stdout);
}

#[test]
fn what_depends_on_a_broken_file_is_unknown() {
    let project = Scratch::corpus("ledger");
    let account = "src/main/java/ledger/accounts/Account.java";
    project.write(account, project.read(account).replace("public void freeze() {", "public void freeze( {"));
    let report = project.json(&["check", "--strict"]);
    assert_eq!(report["skipped"][0]["path"], account);
    assert!(report["skipped"][0]["reason"].as_str().unwrap().contains("line 34"), "{}", report["skipped"]);
    for test in report["tests"].as_array().unwrap() {
        assert_eq!(test["verdict"] == "unknown", test["id"].as_str().unwrap().contains("AccountTest"), "{test}");
    }
    assert!(
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["field"] == "ledger.accounts.Budget.period")
    );
}

#[test]
fn a_test_that_cannot_be_read_may_close_any_gap_in_the_classes_that_it_names() {
    let has_gap = |project: &Scratch| project.run(&["check", "--format", "line"]).stdout.contains("Budget.period");
    assert!(has_gap(&Scratch::corpus("ledger")));
    for (path, text) in [
        ("src/test/kotlin/BudgetSpec.kt", "val budget = Budget()"),
        ("src/test/java/Broken.java", "class Broken { Budget budget"),
    ] {
        let project = Scratch::corpus("ledger");
        assert!(!has_gap(project.write(path, text)), "{path}");
    }
}

#[test]
fn a_team_can_name_its_own_assertions_and_describe_its_own_library() {
    let project = Scratch::empty();
    let test = "import com.acme.*; import com.acme.Rules; class T { @org.junit.jupiter.api.Test void t() { Rules.ensureSorted(1); } }";
    project.write("src/test/java/T.java", test);
    assert!(project.run(&["check"]).stdout.contains("no-assertion"));
    project.write("assertgap.toml", "assertions = ['com.acme.Rules#ensure*']");
    assert_eq!(project.run(&["check"]).status, 0);
    project.write("assertgap.toml", "libraries = ['acme.toml']");
    project.write("acme.toml", "version = 1\n[[types]]\nnames = ['com.acme.Rules']\nmethods.begin = ['ensure*']");
    assert!(project.run(&["check"]).stdout.contains("vacuous-assertion"));
}

#[test]
fn a_file_of_tests_without_assertions_is_drawn_once() {
    let tests: String = (1..=5).map(|number| format!("@org.junit.jupiter.api.Test void t{number}() {{}}\n")).collect();
    let project = Scratch::empty();
    let text = project.write("src/test/java/T.java", format!("class T {{\n{tests}}}")).run(&["check"]).stdout;
    assert_eq!(text.matches("checks nothing").count(), 1, "{text}");
    assert!(
        text.contains("4 more tests in that file check nothing: t2:3, t3:4, t4:5, t5:6") && text.contains("5 findings")
    );
}

#[test]
fn check_and_study_give_one_rate_when_some_tests_are_unknown() {
    let project = Scratch::corpus("ledger");
    let account = "src/main/java/ledger/accounts/Account.java";
    project.write(account, project.read(account).replace("public void freeze() {", "public void freeze( {"));
    let (summary, study) = (&project.json(&["check"])["summary"], project.json(&["study"]));
    assert!(summary["unknown"].as_u64() > Some(0) && summary["inadequate"].as_u64() > Some(0), "{summary}");
    assert_eq!(study["tables"]["projects"][0]["ia_rate"], summary["ia_rate"]);
}

#[test]
fn a_test_that_only_has_to_run_is_reported_when_strict() {
    let project = Scratch::empty();
    lay_out(&sections("tests/e2e/check/cases/intent.md")[1].1, &project, "");
    let report = project.json(&["check", "--strict"]);
    assert_eq!(report["findings"].as_array().unwrap().len(), report["tests"].as_array().unwrap().len());
}
