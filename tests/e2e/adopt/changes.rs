//! `--diff` and `--staged` report what a change causes, and nothing older.

use std::fs;
use std::process::Command;

use super::shop::*;
use crate::support::Scratch;

const MODES: [&[&str]; 2] = [&["--diff", "main"], &["--staged"]];

#[track_caller]
fn assert_causes(scratch: &Scratch, options: &[&str], expected: &[&str]) {
    git(scratch.root(), &["add", "--all"]);
    for mode in MODES {
        assert_eq!(findings(scratch, &[mode, options].concat()), expected, "{mode:?}");
    }
}

#[test]
fn a_new_or_edited_test_is_reported_and_its_old_neighbour_is_not() {
    let old = [("adds", CHECKS_BOTH), ("idles", ""), ("rests", "")];
    let scratch = committed(shop(&old));
    assert_causes(&scratch, &[], &[]);
    scratch.write(TEST_PATH, tests("CartTest", &[("copies", ""), old[0], old[1], ("rests", "cart.add(6);")]));
    assert_causes(&scratch, &[], &["no-assertion copies", "no-assertion rests"]);
    assert_eq!(scratch.json(&["check", "--staged"])["summary"]["tests"], 2);
}

#[test]
fn a_new_test_without_assertions_must_say_that_it_only_has_to_run() {
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    scratch.write("src/main/java/Door.java", "class Door { static void knock() {} }");
    let with = |names: &[&str]| {
        let test = |name| format!("@org.junit.jupiter.api.Test void {name}() {{ Door.knock(); }}\n");
        format!("class DoorTest {{\n{}}}", names.iter().map(test).collect::<String>())
    };
    scratch.write("src/test/java/DoorTest.java", with(&["old"]));
    let scratch = committed(scratch);
    scratch.write("src/test/java/DoorTest.java", with(&["old", "knocks", "acceptsAKnock"]));
    assert_causes(&scratch, &[], &["no-assertion knocks"]);
    assert_eq!(scratch.run(&["check"]).status, 0);
}

#[test]
fn deleting_the_only_check_of_a_write_opens_a_gap_in_another_file() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    scratch.write("src/test/java/shop/TotalTest.java", tests("TotalTest", &[("totals", CHECKS_BOTH)]));
    let scratch = committed(scratch);
    fs::remove_file(scratch.root().join("src/test/java/shop/TotalTest.java")).unwrap();
    assert_causes(&scratch, &[], &["unchecked-state adds total"]);
}

#[test]
fn a_new_write_that_old_tests_run_is_reported_and_an_old_gap_is_not() {
    let scratch = committed(shop(&[("adds", CHECKS_COUNT)]));
    edit(&scratch, CART_PATH, "count += 1;", "last = price;\n count += 1;");
    edit(&scratch, CART_PATH, "private int total;", "private int total, last;\n public int getLast() { return last; }");
    assert_causes(&scratch, &[], &["unchecked-state adds last"]);
}

#[test]
fn with_strict_a_new_test_cannot_hide_behind_an_older_one() {
    let old = [("adds", CHECKS_COUNT), ("totals", CHECKS_BOTH)];
    let scratch = committed(shop(&old));
    scratch.write(TEST_PATH, tests("CartTest", &[old[0], old[1], ("counts", CHECKS_COUNT)]));
    assert_causes(&scratch, &[], &[]);
    assert_causes(&scratch, &["--strict"], &["unchecked-state counts total"]);
}

#[test]
fn renaming_moving_and_reformatting_cause_nothing() {
    let scratch = committed(shop(&[("adds", CHECKS_COUNT), ("idles", ""), ("feigns", "assertTrue(true);")]));
    for path in [CART_PATH, TEST_PATH] {
        let renamed = |text: &str| text.replace("Cart", "Basket").replace("shop", "store").replace("idles", "rests");
        scratch.write(renamed(path), renamed(&scratch.read(path)));
        fs::remove_file(scratch.root().join(path)).unwrap();
    }
    assert_causes(&scratch, &[], &[]);
    assert_causes(&scratch, &["--strict"], &[]);

    commit(scratch.root());
    for path in ["src/main/java/store/Basket.java", "src/test/java/store/BasketTest.java"] {
        scratch.write(path, scratch.read(path).replace("    ", "\t").replace("{\n", "\r\n{ // note\r\n"));
    }
    assert_causes(&scratch, &["--strict"], &[]);
}

#[test]
fn staged_reads_the_index_and_diff_reads_the_work_tree() {
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT)]));
    assert_clean(&scratch, &["--staged"]);
    git(scratch.root(), &["add", "--all"]);
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_BOTH)]));
    scratch.write("src/test/java/shop/DraftTest.java", tests("DraftTest", &[("totals", CHECKS_BOTH), ("idles", "")]));
    assert_eq!(findings(&scratch, &["--diff", "HEAD"]), ["no-assertion idles"]);
    fs::remove_file(scratch.root().join(CART_PATH)).unwrap();
    assert_eq!(findings(&scratch, &["--staged"]), ["unchecked-state adds total", "weakened-test adds"]);
}

#[test]
fn diff_starts_from_the_merge_base() {
    let scratch = committed(shop(&[("adds", CHECKS_COUNT)]));
    git(scratch.root(), &["branch", "topic"]);
    commit(scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_BOTH)])).root());
    git(scratch.root(), &["switch", "topic"]);
    assert_clean(&scratch, &["--diff", "main"]);
}

#[test]
fn a_first_commit_is_all_new() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    git(scratch.root(), &["init"]);
    git(scratch.root(), &["add", "--all"]);
    assert_eq!(findings(&scratch, &["--staged"]), ["unchecked-state adds total"]);
}

#[test]
fn works_below_the_root_of_a_linked_worktree() {
    let (scratch, test_path) = (Scratch::empty(), format!("back énd/{TEST_PATH}"));
    scratch.write("back énd/pom.xml", "").write(format!("back énd/{CART_PATH}"), CART);
    scratch.write(&test_path, tests("CartTest", &[("adds", CHECKS_BOTH), ("idles", "")]));
    let (scratch, linked) = (committed(scratch), Scratch::empty());
    git(scratch.root(), &["worktree", "add", "-b", "topic", linked.root().to_str().unwrap()]);
    edit(&linked, &test_path, "assertEquals(5, cart.getTotal());", "");
    assert_causes(&linked, &["back énd"], &["unchecked-state adds total", "weakened-test adds"]);
    let annotations = linked.run(&["check", "back énd", "--staged", "--format", "github"]).stdout;
    assert!(annotations.starts_with(&format!("::error file={test_path},")), "{annotations}");
}

#[test]
fn says_what_git_lacks() {
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    assert_refused(&scratch.run(&["check", "--staged"]), &["not in a git repository"]);
    let scratch = committed(scratch);
    assert_refused(&scratch.run(&["check", "--diff", "mian"]), &["`mian`", "git fetch"]);
    assert_refused(&scratch.run(&["check", "--diff=--output=x"]), &["`--output=x`"]);
}

#[test]
fn the_advice_for_a_shallow_clone_works_for_every_kind_of_reference() {
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    git(scratch.root(), &["branch", "topic"]);
    commit(scratch.write("notes", "main").root());
    git(scratch.root(), &["tag", "--annotate", "--message=First", "v1"]);
    let [start, tip] = ["topic", "main"].map(|name| git(scratch.root(), &["rev-parse", name]).stdout);
    git(scratch.root(), &["switch", "topic"]);
    commit(scratch.write("notes", "topic").root());
    for reference in ["origin/main", "origin/main~1", "main", "v1", "HEAD~1", start.trim(), tip.trim(), &tip[..9]] {
        let (clone, url) = (Scratch::empty(), format!("file://{}", scratch.root().display()));
        git(clone.root(), &["clone", "--depth=1", &url, "."]);
        let run = clone.run(&["check", "--diff", reference]);
        assert_refused(&run, &["shallow"]);
        let advice = run.stderr.split('`').filter(|part| part.starts_with("git fetch")).nth((reference == "v1").into());
        succeed(Command::new("sh").args(["-c", advice.unwrap()]).current_dir(clone.root()));
        assert_clean(&clone, &["--diff", reference]);
    }
}

/// Where GitHub is told to show the gap, and the text of that line.
fn anchor(scratch: &Scratch) -> String {
    let sarif = scratch.run(&["check", "--diff", "main", "--format", "sarif"]).stdout;
    let sarif: serde_json::Value = serde_json::from_str(&sarif).unwrap();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    let result = results.iter().find(|result| result["ruleId"] == "unchecked-state").unwrap();
    let place = &result["locations"][0]["physicalLocation"];
    let (path, line) = (place["artifactLocation"]["uri"].as_str().unwrap(), &place["region"]["startLine"]);
    let annotation = scratch.run(&["check", "--diff", "main", "--format", "github"]).stdout;
    let annotation = annotation.lines().find(|line| line.contains("assertgap unchecked-state")).unwrap();
    assert!(annotation.starts_with(&format!("::error file={path},line={line},")), "{annotation}");
    assert!(annotation.contains("CartTest.java") && result.to_string().contains("CartTest.java"), "{result:#}");
    let text = scratch.read(path).lines().nth(line.as_u64().unwrap() as usize - 1).unwrap().trim().to_owned();
    format!("{}:{line} {text}", path.rsplit('/').next().unwrap())
}

#[test]
fn github_is_shown_the_changed_line_that_causes_a_finding() {
    const TOTAL: &str = "        assertEquals(5, cart.getTotal());\n";
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    let undo = || git(scratch.root(), &["restore", "."]);
    edit(&scratch, CART_PATH, "private int total;", "private int total, last;\n public int getLast() { return last; }");
    edit(&scratch, CART_PATH, "count += 1;", "last = price;\n count += 1;");
    assert_eq!(anchor(&scratch), "Cart.java:9 last = price;");
    undo();
    edit(&scratch, TEST_PATH, TOTAL, "");
    assert_eq!(anchor(&scratch), "CartTest.java:13 }");
    edit(&scratch, TEST_PATH, "add(5)", "add(6)");
    assert_eq!(anchor(&scratch), "CartTest.java:11 cart.add(6);");

    let other = "src/test/java/shop/TotalsTest.java";
    commit(scratch.write(other, tests("TotalsTest", &[("totals", CHECKS_BOTH)])).root());
    edit(&scratch, CART_PATH, "public class", "/** A cart. */\npublic class");
    edit(&scratch, other, "assertEquals(5, cart.getTotal());", "// Later.");
    assert_eq!(anchor(&scratch), "TotalsTest.java:13 // Later.");
}
