//! Which tests `reduce` keeps under each goal, and what it says of them.

use serde_json::json;

use super::{Covered, pit_report, reduce_lines, reduce_lines_json, with_coverage};
use crate::support::Scratch;

const SUITE: [Covered; 4] = [
    ("shop.CartTest#adds", 1.0, "1-3"),
    ("shop.CartTest#clears", 2.0, "4"),
    ("shop.CartTest#totals", 1.5, "5-6"),
    ("shop.FlowTest#buys", 30.0, "1-6"),
];

fn with_mutants() -> Scratch {
    let scratch = with_coverage(&SUITE);
    let by = |killers: &'static [&str]| ("shop.Cart", 1, killers, &[][..]);
    let (adds, clears) = (&["shop.CartTest#adds"][..], &["shop.CartTest#clears"][..]);
    let report = pit_report(&[by(&["shop.FlowTest#buys"]), by(adds), by(adds), by(adds), by(clears), by(&[])]);
    scratch.write("mutations.xml", report);
    scratch
}

#[test]
fn every_algorithm_finds_the_one_test_that_covers_all() {
    let scratch = with_coverage(&SUITE);
    for algorithm in ["ilp", "hgs", "ge", "gre"] {
        let result = reduce_lines_json(&scratch, &["--algorithm", algorithm]);
        assert_eq!(result["kept"], json!(["shop.FlowTest#buys"]), "{algorithm}");
        assert_eq!(result["optimal"], algorithm == "ilp");
    }
}

#[test]
fn minimizing_time_prefers_many_quick_tests() {
    assert_eq!(
        reduce_lines_json(&with_coverage(&SUITE), &["--minimize", "time"]),
        json!({
            "version": 1,
            "kept": ["shop.CartTest#adds", "shop.CartTest#clears", "shop.CartTest#totals"],
            "removed": ["shop.FlowTest#buys"],
            "optimal": true,
            "bound": null,
            "algorithm": "ilp",
            "seconds": {"kept": 4.5, "removed": 30.0},
            "criteria": [{"name": "lines", "required": true, "before": 6, "after": 6}],
            "stays": {},
            "stand_ins": {"shop.FlowTest#buys": ["shop.CartTest#adds", "shop.CartTest#clears", "shop.CartTest#totals"]},
            "unmet": {},
            "mutations": null,
        })
    );
}

#[test]
fn a_budget_keeps_the_most_that_fits_and_says_what_is_lost() {
    let result = reduce_lines_json(&with_coverage(&SUITE), &["--budget", "3s"]);
    assert_eq!(result["kept"], json!(["shop.CartTest#adds", "shop.CartTest#totals"]));
    assert_eq!(result["unmet"], json!({"shop.CartTest#clears": 1, "shop.FlowTest#buys": 1}));
    assert_eq!(result["optimal"], true);
}

#[test]
fn a_budget_that_fits_every_test_removes_none() {
    assert_eq!(reduce_lines_json(&with_coverage(&SUITE), &["--budget", "1m"])["removed"], json!([]));
}

#[test]
fn named_tests_stay() {
    let scratch = with_coverage(&SUITE);
    for (pattern, count) in [("shop.CartTest#adds", 1), ("CartTest", 3), ("shop.*#*s", 4), ("**Flow*", 1), ("*", 4)] {
        let result = reduce_lines_json(&scratch, &["--always", pattern]);
        assert_eq!(result["stays"].as_object().unwrap().len(), count, "{pattern}");
    }
    assert_eq!(reduce_lines_json(&scratch, &["--always", "CartTest"])["removed"], json!(["shop.FlowTest#buys"]));
}

#[test]
fn a_failed_test_stays_and_stands_in_for_no_other() {
    let result = reduce_lines_json(&with_coverage(&[("a.T#fails", 1.0, "1-9"), ("a.T#passes", 1.0, "1")]), &[]);
    assert_eq!(result["kept"], json!(["a.T#fails", "a.T#passes"]));
    assert_eq!(result["stays"], json!({"a.T#fails": "failed when traced"}));
}

#[test]
fn mutants_measure_the_result_without_steering_it() {
    let result = reduce_lines_json(&with_mutants(), &["--mutations", "mutations.xml"]);
    assert_eq!(result["kept"], json!(["shop.FlowTest#buys"]));
    let expected = json!({"killed": 5, "lost": 4, "size_reduction": 0.75, "loss": 0.8, "density": 4.0 / 3.0});
    assert_eq!(result["mutations"], expected);
}

#[test]
fn a_greater_weight_keeps_more_kills() {
    let scratch = with_mutants();
    for (weight, kept, lost) in [("0", 1, 4), ("0.2", 1, 4), ("0.4", 2, 1), ("1", 3, 0)] {
        let result = reduce_lines_json(&scratch, &["--mutations", "mutations.xml", "--weight", weight]);
        assert_eq!((result["kept"].as_array().unwrap().len(), &result["mutations"]["lost"]), (kept, &json!(lost)));
    }
}

#[test]
fn a_report_as_an_editor_saves_it_gives_the_same_result() {
    let scratch = with_mutants();
    let clean = reduce_lines_json(&scratch, &["--mutations", "mutations.xml"]);
    let saved = scratch.read("mutations.xml").replace("><", ">\n\t<").replace('\n', "\r\n");
    scratch.write("mutations.xml", format!("\u{feff}{saved}"));
    assert_eq!(reduce_lines_json(&scratch, &["--mutations", "mutations.xml"]), clean);
}

#[test]
fn the_seed_decides_ties() {
    let scratch = with_coverage(&[("a.T#one", 1.0, "1"), ("a.T#two", 1.0, "1")]);
    let kept = |seed: u32| {
        reduce_lines(&scratch, &["--algorithm", "hgs", "--format", "list", "--seed", &seed.to_string()]).stdout
    };
    let first: Vec<String> = (0..8).map(kept).collect();
    assert_eq!((0..8).map(kept).collect::<Vec<_>>(), first);
    assert!(first.contains(&"a.T#one\n".to_owned()) && first.contains(&"a.T#two\n".to_owned()), "{first:?}");
}

#[test]
fn out_of_time_it_gives_a_valid_suite_and_a_bound() {
    let ring = with_coverage(&[("a.T#a", 1.0, "1,2"), ("a.T#b", 1.0, "2,3"), ("a.T#c", 1.0, "1,3")]);
    let result = reduce_lines_json(&ring, &["--time-limit", "0"]);
    assert_eq!(result["criteria"][0]["after"], 3);
    assert_eq!((&result["optimal"], &result["bound"]), (&json!(false), &json!({"unit": "tests", "value": 1.0})));
    assert!(reduce_lines(&ring, &["--time-limit", "0"]).stdout.contains("not proved optimal"));
    assert_eq!(reduce_lines_json(&ring, &[])["optimal"], true);
}

#[test]
fn the_terminal_report() {
    let run = reduce_lines(&with_mutants(), &["--mutations", "mutations.xml", "--always", "*#clears"]);
    assert_eq!(run.status, 0);
    insta::assert_snapshot!(run.stdout, @r"
    Removed tests, and the kept tests that stand in for each
      shop.CartTest
        adds: FlowTest#buys
        totals: FlowTest#buys

    Tests that stay whatever they cover
      named by --always
        shop.CartTest#clears

    What the tests meet
      criterion  required  all tests  kept tests
      lines      yes               6           6

    Kept 2 of 4 tests (50.0% fewer), which took 32.0 s of 34.5 s (7.2% less).
    Proved optimal: no smaller suite meets the requirements.
    Lost 3 of 5 mutant kills: size reduction 50.0%, loss 60.0%, density 1.500.
    ");
}
