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

#[test]
fn what_could_not_be_followed_is_named_and_leads_to_a_trace() {
    let project = Scratch::empty();
    let lamp = "class Lamp { private int uses; boolean use() { uses++; return true; } int uses() { return uses; } }";
    let tests = "import static org.junit.jupiter.api.Assertions.*; class LampTest {
        @org.junit.jupiter.api.Test void own() { Lamp lamp = new Lamp(); assertTrue(lamp.use()); }
        @org.junit.jupiter.api.Test void bought() { Lamp lamp = shop.Shop.buy(); assertTrue(lamp.use()); } }";
    project.write("src/main/java/Lamp.java", lamp).write("src/test/java/LampTest.java", tests);
    let explained = project.run(&["explain", "LampTest#bought"]).stdout;
    assert!(explained.contains("because of lamp.use()  (LampTest.java:3)"), "{explained}");
    let run = project.run(&["check"]);
    assert!(run.status == 0 && run.stdout.contains("1 statement withheld"), "{run:?}");
    assert!(!project.run(&["check", "--strict"]).stdout.contains("withheld"));
}
