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

#[test]
fn a_suite_file_gives_its_parameters_and_each_shown_edit_compiles() {
    let project = Scratch::corpus("builds/small");
    let suite = "<configuration><suiteXmlFiles><file>testng.xml</file></suiteXmlFiles></configuration>";
    let pom = project
        .read("pom.xml")
        .replace("junit</groupId><artifactId>junit", "org.testng</groupId><artifactId>testng")
        .replace("4.13.2", "7.10.2")
        .replace(">8<", ">17<")
        .replace("3.5.2</version>", &format!("3.5.2</version>{suite}"));
    std::fs::remove_dir_all(project.root().join("src")).unwrap();
    let source = "record Pile(int size) {
        Pile { if (size < 0) size = 0; }
        int letters(Object text) {
            int sum = 0;
            for (int left = size; left > 0; left--) sum += text instanceof String word ? word.length() : 1;
            return sum;
        }
        java.util.List<String> read(java.io.Reader reader) {
            try { reader.close(); } catch (java.io.IOException ignored) {}
            return null;
        }
    }";
    let test = "import org.testng.annotations.*;
        public class PileTest {
            @Test @Parameters(\"size\") public void counts(int size) { assert new Pile(size).letters(\"ab\") == 6; }
        }";
    let classes = "<test name='t'><parameter name='size' value='3'/><classes><class name='PileTest'/></classes></test>";
    project.write("pom.xml", pom).write("testng.xml", format!("<suite name='s'>{classes}</suite>"));
    project.write("src/main/java/Pile.java", source).write("src/test/java/PileTest.java", test);

    let proved = prove(&project, &[]);
    assert_eq!((end_of(proved.fault("return", "return sum")), proved.faults().len()), ("return killed".to_owned(), 9));
    let mut javac = std::process::Command::new("javac");
    for (index, fault) in proved.faults().iter().enumerate() {
        let [before, after] = ["before", "after"].map(|side| fault[side].as_str().unwrap());
        assert!(source.contains(before), "{fault}");
        let path = format!("edits/{index}/Pile.java");
        project.write(&path, format!("package edit{index}; {}", source.replace(before, after)));
        javac.arg(path);
    }
    crate::trace::expect(0, javac.current_dir(project.root()));
}
