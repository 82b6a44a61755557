//! Writing, using and pruning a baseline.

use super::shop::*;
use crate::support::{Scratch, repository};
use crate::trace::{brisk, expect};

const FILE: &str = "assertgap-baseline.json";
const OLD_TESTS: [(&str, &str); 2] = [("adds", CHECKS_COUNT), ("idles", "")];

#[test]
fn hides_old_findings_through_reformatting_and_shows_new_ones() {
    let scratch = shop(&OLD_TESTS);
    assert_eq!(scratch.run(&["baseline"]).status, 0);
    assert!(scratch.run(&["check"]).stdout.contains("2 in the baseline"));

    edit(&scratch, CART_PATH, "total += price;", "\r\n\r\n\ttotal /* gross */\r\n\t\t+=price ;");
    scratch.write(TEST_PATH, tests("CartTest", &[("idles", ""), ("aFirst", CHECKS_COUNT), ("adds", CHECKS_COUNT)]));
    assert_clean(&scratch, &[]);
    assert_eq!(findings(&scratch, &["--no-baseline"]).len(), 2);

    edit(&scratch, TEST_PATH, "idles", "dozes");
    assert_eq!(findings(&scratch, &[]), ["no-assertion dozes"]);
}

#[test]
fn a_strict_baseline_does_not_hide_a_gap_that_opens_later() {
    let scratch = shop(&[("adds", CHECKS_COUNT), ("totals", CHECKS_BOTH)]);
    scratch.run(&["baseline", "--strict", "--baseline", "old.json"]);
    assert_clean(&scratch, &["--strict", "--baseline", "old.json"]);
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT)]));
    assert_eq!(findings(&scratch, &["--baseline", "old.json"]), ["unchecked-state adds total"]);
}

#[test]
fn pruning_only_removes() {
    let scratch = shop(&OLD_TESTS);
    scratch.run(&["baseline"]);
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_BOTH), ("idles", ""), ("dozes", "")]));
    assert!(scratch.run(&["baseline", "--prune"]).stdout.starts_with("Removed 1 and kept 1 finding"));
    assert_eq!(findings(&scratch, &[]), ["no-assertion dozes"]);

    let pruned = scratch.read(FILE);
    scratch.write("src/test/java/shop/BrokenTest.java", "class BrokenTest { void ( }");
    assert_refused(&scratch.run(&["baseline", "--prune"]), &["cannot prune", "BrokenTest.java"]);
    assert_eq!(scratch.read(FILE), pruned);
}

/// Source cannot follow this test, so only a trace finds its gap.
#[test]
fn what_only_a_trace_finds_outlives_pruning_and_rewriting_without_one() {
    const COUNTER: &str = "src/main/java/shop/Counter.java";
    let scratch = Scratch::corpus("builds/small");
    let call = r#"Counter.class.getMethod("add", int.class).invoke(new Counter(), 1); counter.add(2);"#;
    std::fs::remove_file(scratch.root().join("src/test/java/shop/ResetTest.java")).unwrap();
    edit(&scratch, "src/test/java/shop/AddTest.java", "counter.add(2);", call);
    edit(&scratch, "src/test/java/shop/AddTest.java", "adds() {", "adds() throws Exception {");
    assert_clean(&scratch, &[]);
    expect(0, &mut brisk(&scratch, &["trace"]));
    scratch.run(&["baseline"]);
    let written = scratch.read(FILE);
    assert!(written.contains("changes++") && written.contains("\"version\": 2"), "{written}");
    assert_clean(&scratch, &[]);

    std::fs::remove_dir_all(scratch.root().join(".assertgap")).unwrap();
    scratch.run(&["baseline"]);
    assert_eq!(scratch.read(FILE), written);
    let as_version_1 = written.replace(",\"traced\":true", "").replace("\"version\": 2", "\"version\": 1");
    for baseline in [as_version_1, written] {
        let run = scratch.write(FILE, &baseline).run(&["baseline", "--prune"]);
        assert!(run.stderr.contains("Keeping 1 finding") && scratch.read(FILE) == baseline, "{run:#?}");
    }
    edit(&scratch, COUNTER, "changes++;", "");
    assert!(scratch.run(&["baseline", "--prune"]).stdout.starts_with("Removed 1 and kept 0"));
}

#[test]
fn version_1_still_opens_however_it_is_saved() {
    let sample = std::fs::read_to_string(repository().join("tests/e2e/adopt/samples/baseline-1.json")).unwrap();
    let scratch = shop(&OLD_TESTS);
    let reformatted = serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&sample).unwrap());
    for text in [format!("\u{feff}{}", sample.replace('\n', "\r\n")), reformatted.unwrap(), sample] {
        assert_clean(scratch.write(FILE, text), &[]);
    }
}

#[test]
fn a_damaged_baseline_is_refused() {
    let scratch = shop(&OLD_TESTS);
    assert_refused(&scratch.run(&["check", "--baseline", "gone.json"]), &["gone.json", "assertgap baseline"]);
    for (text, cause) in [
        ("", "EOF"),
        ("{\"version\": 1, \"entries\": [\n<<<<<<< HEAD", "line 2"),
        ("{\"version\": 1, \"tests\": []}", "`entries`"),
        ("{\"version\": 1, \"entries\": [{\"rule\": \"nope\"}]}", "`nope`"),
        ("{\"version\": 3}", "upgrade"),
    ] {
        assert_refused(&scratch.write(FILE, text).run(&["check"]), &[FILE, cause]);
    }
}
