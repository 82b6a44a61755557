//! What a review shows beside the findings that fail it: a changed test's own lapses, and what is in doubt.

use super::shop::*;
use crate::support::{Run, Scratch};

const DIFF: [&str; 2] = ["--diff", "main"];

fn with_new_tests(new: &[(&str, &str)]) -> Scratch {
    let old = [("old", CHECKS_COUNT), ("totals", CHECKS_BOTH)];
    let scratch = committed(shop(&old));
    scratch.write(TEST_PATH, tests("CartTest", &[&old, new].concat()));
    scratch
}

fn comment(scratch: &Scratch, variables: &[(&str, &str)]) -> String {
    let mut command = scratch.command(&["check", "--diff", "main", "--format", "markdown"]);
    Run::of(command.env_remove("GITHUB_SHA").env_remove("CI_COMMIT_SHA").envs(variables.iter().copied())).stdout
}

#[test]
fn a_changed_test_is_warned_of_each_statement_once_and_does_not_fail() {
    let scratch = with_new_tests(&[("counts", CHECKS_COUNT), ("recounts", CHECKS_COUNT)]);
    assert_eq!(warnings(&scratch, &DIFF), ["unchecked-state counts total"]);
    let run = scratch.run(&["check", "--diff", "main"]);
    assert!(
        run.status == 0 && run.stdout.contains("2 changed tests, 2 assertions, 1 warning (1 unchecked-state)"),
        "{run:#?}"
    );
    edit(&scratch, CART_PATH, "total += price;", "total += price; // assertgap:ignore unchecked-state");
    assert_eq!(warnings(&scratch, &DIFF), [""; 0]);
}

#[test]
fn a_call_that_only_sets_the_scene_gets_no_warning() {
    let scratch = with_new_tests(&[("prints", "String text = cart.print(\"n=\");\nassertEquals(\"n=1\", text);")]);
    edit(
        &scratch,
        CART_PATH,
        "public int getCount",
        "public String print(String lead) { return lead + count; }\npublic int getCount",
    );
    assert_eq!(warnings(&scratch, &DIFF), [""; 0]);
    assert_eq!(findings(&scratch, &["--diff", "main", "--strict"]), ["unchecked-state prints total"]);
}

#[test]
fn a_statement_that_an_unfollowed_test_may_check_is_named_with_the_command_that_decides_it() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    scratch.write(
        "src/test/kotlin/CartSpec.kt",
        "import shop.Cart\nclass CartSpec { @Test fun adds() { Cart().add(5) } }",
    );
    let run = scratch.run(&["check"]);
    let end = format!("        at {CART_PATH}:9  total += price\nTo decide these, run `assertgap trace`\n");
    assert!(run.status == 0 && run.stdout.contains("1 statement withheld") && run.stdout.ends_with(&end), "{run:#?}");
    assert_eq!(
        scratch.json(&["check"])["withheld"],
        serde_json::json!([{"path": CART_PATH, "line": 9, "code": "total += price"}])
    );

    let scratch = committed(scratch);
    assert_eq!(comment(&scratch, &[]).lines().count(), 1);
    edit(&scratch, CART_PATH, "total += price;", "total += 2 * price;");
    assert!(
        comment(&scratch, &[])
            .ends_with(&format!("would tell:\n\n- [`Cart.java:9`]({CART_PATH}#L9) `total += 2 * price`\n"))
    );
}

#[test]
fn the_comment_is_one_line_when_there_is_nothing_to_say() {
    let scratch = with_new_tests(&[("adds", CHECKS_BOTH)]);
    assert_eq!(comment(&scratch, &[]), "**assertgap:** nothing found in 1 changed test.\n");
    let hidden =
        &format!("{CHECKS_BOTH} Cart bought = com.example.Shop.buy(); bought.add(1); assertNull(cart.toString());");
    assert_eq!(
        comment(&with_new_tests(&[("adds", CHECKS_BOTH), ("peeks", hidden)]), &[]),
        "**assertgap:** nothing found in 2 changed tests. \
        One could not be followed in full; `assertgap trace` would decide it.\n"
    );
}

#[test]
fn the_comment_leads_with_what_to_do_and_links_each_line_on_the_host() {
    let scratch = with_new_tests(&[("adds", CHECKS_BOTH), ("counts", CHECKS_COUNT), ("feigns", "assertTrue(true);")]);
    let github = [("GITHUB_SERVER_URL", "https://example.com"), ("GITHUB_REPOSITORY", "a/b"), ("GITHUB_SHA", "c0")];
    insta::assert_snapshot!(comment(&scratch, &github));
    let gitlab = [("CI_PROJECT_URL", "https://example.com/a"), ("CI_COMMIT_SHA", "c0")];
    assert!(comment(&scratch, &gitlab).contains(&format!("(https://example.com/a/-/blob/c0/{CART_PATH}#L9)")));
}

#[test]
fn sonar_gets_a_declared_rule_for_each_issue_and_columns_from_zero() {
    let scratch = with_new_tests(&[("counts", CHECKS_COUNT), ("feigns", "assertTrue(true);")]);
    insta::assert_snapshot!(scratch.run(&["check", "--diff", "main", "--format", "sonar"]).stdout);
}
