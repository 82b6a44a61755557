//! `reduce` and `study` on a real trace. One test runs all the steps, since tracing takes a build.

use serde_json::{Value, json};

use super::study::column;
use super::{assert_refused, pit_report};
use crate::support::Scratch;

const TESTS: &str = "src/test/java/tiers/TankTest.java";

#[test]
fn a_traced_project() {
    let scratch = Scratch::corpus("tiers");
    let traced = scratch.run(&["trace"]);
    assert_eq!(traced.status, 0, "{traced:#?}");
    let ids = ["checksAllOfTheState", "checksTheLevel", "checksTheBoundary"].map(|it| format!("tiers.TankTest#{it}"));
    let [state, level, boundary] = ids.each_ref().map(String::as_str);
    let mutants = [("tiers.Tank", 8, &[state, level][..], &[][..]), ("tiers.Tank", 21, &[boundary], &[])];
    scratch.write("pit.xml", pit_report(&mutants));
    scratch.write("moved.xml", pit_report(&[("tiers.Tank", 6, &[state], &[])]));

    more_criteria_keep_the_tests_that_notice_more(&scratch);
    the_study_is_seeded_and_has_every_table(&scratch);
    assert_refused(&scratch.run(&["reduce", "--mutations", "moved.xml"]), &["from other code", "Tank.java:6"]);
    let trace = scratch.root().join(".assertgap/trace");
    assert_eq!(Scratch::empty().json(&["reduce", "--trace", trace.to_str().unwrap()]), scratch.json(&["reduce"]));
    an_edited_test_stays(&scratch);
    a_trace_with_no_checked_data_is_refused(&scratch);
}

/// The methods kept for what they meet.
fn chosen(result: &Value) -> Vec<&str> {
    let kept = result["kept"].as_array().unwrap().iter().map(|id| id.as_str().unwrap());
    kept.filter(|id| result["stays"][id].is_null()).map(|id| id.split_once('#').unwrap().1).collect()
}

fn more_criteria_keep_the_tests_that_notice_more(scratch: &Scratch) {
    for (flags, kept, lost) in [
        (&["--keep", "lines"][..], &["runsEverything"][..], 2),
        (&["--keep", "methods", "--algorithm", "gre"], &["runsEverything"], 2),
        (&["--keep", "lines,checked"], &["checksAllOfTheState", "checksBothFees"], 1),
        (&[], &["checksAllOfTheState", "checksBothFees", "checksTheBoundary"], 0),
    ] {
        let result = scratch.json(&[&["reduce", "--mutations", "pit.xml"], flags].concat());
        assert_eq!((&chosen(&result)[..], &result["mutations"]["lost"]), (kept, &json!(lost)), "{flags:?}");
        let stays = json!({
            "tiers.TankTest#checksLater": "skipped when traced",
            "tiers.TankTest#checksTheEnvironment": "asserts, but runs no production line",
        });
        assert_eq!(result["stays"], stays);
    }
}

fn the_study_is_seeded_and_has_every_table(scratch: &Scratch) {
    let arguments = ["study", "--mutations", "pit.xml", "--suites", "60", "--out", "out"];
    let study = scratch.json(&arguments);
    assert_eq!(column(&study, "assertion_coverage", "assertions"), json!([7]));
    assert_eq!(column(&study, "reduction_comparison", "kept"), json!([1, 2, 3]));
    assert_eq!(column(&study, "reduction_comparison", "loss"), json!([1.0, 0.5, 0.0]));
    assert_eq!(column(&study, "reduction_comparison", "density"), json!([0.4, 0.25, 0.0]));
    let rhos = column(&study, "reduction_correlations", "loss_rho");
    assert_eq!(rhos.as_array().unwrap().iter().filter(|rho| rho.as_f64().unwrap() > 0.0).count(), 2 * 4 * 2);
    assert!(column(&study, "reduction_strengths", "loss_by_lines").as_array().unwrap().contains(&json!(1)));
    assert!(scratch.read("out/loss_against_assertion_coverage.svg").contains("<circle"));

    let samples = scratch.read("out/reduction_samples.csv");
    assert_eq!(samples.lines().count(), 1 + 60 * 4 * 2);
    assert!(scratch.command(&arguments).env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    assert_eq!(scratch.read("out/reduction_samples.csv"), samples);
    scratch.run(&[&arguments[..], &["--seed", "1"]].concat());
    assert_ne!(scratch.read("out/reduction_samples.csv"), samples);
}

fn an_edited_test_stays(scratch: &Scratch) {
    scratch.write(TESTS, scratch.read(TESTS).replace("fill(5)", "fill(6)"));
    assert_eq!(scratch.json(&["reduce"])["stays"]["tiers.TankTest#checksTheLevel"], "edited since the trace");
}

fn a_trace_with_no_checked_data_is_refused(scratch: &Scratch) {
    scratch.write(TESTS, "package tiers; class TankTest { @org.junit.jupiter.api.Test void runs() { Tank.fee(1); } }");
    assert_eq!(scratch.run(&["trace"]).status, 0);
    assert_refused(&scratch.run(&["reduce"]), &["no checked data", "`assertgap trace`", "`--keep lines`"]);
    assert_eq!(chosen(&scratch.json(&["reduce", "--keep", "lines"])), ["runs"]);
}
