//! Test frameworks, build tools and modules.

use serde_json::Value;

use super::{SIGN, SIGN_TEST, end_of, prove};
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
fn gradle_modules_keep_their_own_jvm_arguments_when_one_is_edited() {
    let (project, sign) = (Scratch::corpus("builds/gradle"), "till/src/main/java/shop/Sign.java");
    project.write(sign, SIGN).write("till/src/test/java/shop/SignTest.java", SIGN_TEST);
    let gradle = ["--", "gradle", "--no-daemon", "--max-workers=1", "test"];
    prove(&project, &[&[sign][..], &gradle].concat());
    // The first module's tests end before this is compiled again.
    project.write(sign, format!("\n\n{SIGN}"));
    let proved = prove(&project, &gradle);
    let results = ["Sign", "Reset"].map(|it| format!("till/build/test-results/test/TEST-shop.{it}Test.xml"));
    assert_eq!(results.map(|file| project.root().join(file).exists()), [true, false]);
    assert_eq!(sorted(&proved.fault("arithmetic", "letters * 2")["tests"]), ["shop.SignTest#fits"]);
    assert_eq!(sorted(&proved.fault("skip", "count += amount")["tests"]), ["shop.AddTest#adds"]);
    assert_eq!(sorted(&proved.fault("skip", "count = 0")["tests"]), ["shop.ResetTest#resets"]);
    assert_eq!(proved.report["left_out"], serde_json::json!([]));
}
