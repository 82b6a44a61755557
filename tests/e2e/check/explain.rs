//! `explain`, for a rule and for a test.

use crate::support::Scratch;

#[test]
fn a_rule_is_taught_outside_any_project() {
    let run = Scratch::empty().run(&["explain", "unchecked-state"]);
    assert_eq!(run.status, 0);
    assert!(run.stdout.starts_with("# unchecked-state") && run.stdout.contains("## Example"), "{}", run.stdout);
}

#[test]
fn a_verdict_is_traced_from_call_to_assertion() {
    let project = Scratch::corpus("ledger");
    insta::assert_snapshot!(project.run(&["explain", "AccountTest#withdrawingTooMuchOverdraws"]).stdout);
    insta::assert_snapshot!(
        project.run(&["explain", "ledger.accounts.BudgetTest#nextPeriodStartsAfresh", "--format", "dot"]).stdout
    );
}

#[test]
fn an_unknown_name_gets_advice() {
    let project = Scratch::corpus("ledger");
    for (name, advice) in [
        ("unchecked", "unchecked-state"),
        ("Wrong#limitCanBeSet", "ledger.accounts.BudgetTest#limitCanBeSet"),
        ("A#b", "--format json"),
    ] {
        let run = project.run(&["explain", name]);
        assert!(run.status == 2 && run.stderr.contains(advice), "{run:?}");
    }
}
