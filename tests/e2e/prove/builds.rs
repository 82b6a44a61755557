//! Test frameworks, build tools and modules.

use serde_json::Value;

use super::{end_of, prove};
use crate::support::Scratch;

fn sorted(tests: &Value) -> Vec<&str> {
    let mut tests: Vec<&str> = tests.as_array().unwrap().iter().map(|test| test.as_str().unwrap()).collect();
    tests.sort_unstable();
    tests
}

#[test]
fn tests_of_every_framework_kill_from_their_own_modules() {
    let proved = prove(&Scratch::corpus("builds/frameworks"), &["--full"]);
    let killers = sorted(&proved.fault("skip", "count += amount")["tests"]);
    for class in ["JUnit3Test", "JUnit4Test", "JUnit6Test", "JupiterTest", "VintageTest", "TestNg6Test", "TestNg7Test"]
    {
        assert!(killers.iter().any(|id| id.starts_with(&format!("shop.{class}#"))), "{class}: {killers:?}");
    }
    // Only failing tests assert `changes()`.
    assert_eq!(end_of(proved.fault("skip", "changes++")), "skip assertion");
    let reasons = proved.report["left_out"].as_array().unwrap().iter().map(|test| &test["reason"]);
    assert!(reasons.eq(["it fails in the build"; 9].iter()), "{}", proved.report["left_out"]);
}

#[test]
fn gradle_modules_keep_their_own_jvm_arguments() {
    let proved = prove(&Scratch::corpus("builds/gradle"), &["--", "gradle", "--no-daemon", "test"]);
    assert_eq!(sorted(&proved.fault("skip", "count += amount")["tests"]), ["shop.AddTest#adds"]);
    assert_eq!(sorted(&proved.fault("skip", "count = 0")["tests"]), ["shop.ResetTest#resets"]);
    assert_eq!(proved.report["left_out"], serde_json::json!([]));
}
