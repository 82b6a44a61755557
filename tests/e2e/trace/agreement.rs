//! A trace agrees with the build that made it and with the sources, or says where it does not.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::{assert_refused, brisk, expect, with_stored_trace};
use crate::support::Scratch;

fn file<'a>(coverage: &'a Value, ending: &str) -> &'a Value {
    let mut files = coverage["files"].as_array().unwrap().iter();
    files.find(|file| file["path"].as_str().unwrap().ends_with(ending)).unwrap()
}

/// A module outside the build, with classes from before its files were last saved.
fn add_old_classes(project: &Scratch) {
    let source = |name: &str, heading: &str| {
        let path = format!("apart/src/main/java/apart/{name}.java");
        project.write(&path, format!("package apart;\n{heading}class {name} {{\n int one() {{\n return 1;\n }}\n}}"));
        path
    };
    project.write("apart/pom.xml", "<project/>");
    let mut javac = Command::new("javac");
    javac.args(["-d", "apart/target/classes"]).args([source("Edited", ""), source("Touched", "")]);
    expect(0, javac.current_dir(project.root()));
    // As from Java 27.
    let class = "apart/target/classes/apart/Touched.class";
    let mut bytes = fs::read(project.root().join(class)).unwrap();
    bytes[7] = 71;
    project.write(class, bytes);
    for path in [source("Edited", "import java.util.*;\n"), source("Touched", "")] {
        let saved = File::options().write(true).open(project.root().join(path)).unwrap();
        saved.set_modified(SystemTime::now() + Duration::from_secs(5)).unwrap();
    }
}

#[test]
fn dry_runs_unforked_modules_and_old_classes() {
    let project = Scratch::corpus("builds/disagreeing");
    add_old_classes(&project);
    let run = expect(0, &mut brisk(&project, &["trace"]));
    assert!(run.stdout.starts_with("Tests: 3 passed, 0 failed, 0 skipped."), "{run:#?}");
    let notes: Vec<&str> = run.stderr.lines().filter_map(|line| line.strip_prefix("note: ")).collect();
    insta::assert_snapshot!(notes.join("\n"), @r"
    the build did not run 1 of the 4 tests in the sources, so the trace lacks dry.ChosenTest#passedOver
    the build did not compile apart/src/main/java/apart/Edited.java after the last edit, so the old lines count as stale
    ");

    let coverage = project.json(&["coverage"]);
    assert_eq!(file(&coverage, "unforked/Price.java")["checked"], json!([5]));
    assert_eq!(["Edited.java", "Touched.java"].map(|name| &file(&coverage, name)["stale"]), [true, false]);
    // The agent came through the environment, and JaCoCo still saw the method's four instructions run.
    assert!(project.read("covered/target/site/jacoco/jacoco.csv").contains("covered,Price,3,4,"));
}

#[test]
fn reports_outweigh_the_agent() {
    let project = Scratch::corpus("builds/small");
    let cases = "<testcase classname='shop.AddTest' name='adds(int)[1]'><error/></testcase>\
        <testcase classname='shop.ResetTest' name='resets'/>";
    project.write("earlier/TEST-all.xml", "<testsuite><testcase classname='shop.AddTest' name='x'/></testsuite>");
    project.write("report", format!("<testsuite>{cases}</testsuite>"));
    let script = "mvn -q test -Dtest=AddTest && cp report target/TEST-all.xml";
    let run = expect(1, &mut brisk(&project, &["trace", "--", "sh", "-c", script]));
    assert!(run.stdout.starts_with("Tests: 0 passed, 1 failed"), "{run:#?}");
    assert!(run.stderr.contains("the agent did not see, so the trace lacks shop.ResetTest\n"), "{run:#?}");
}

#[test]
fn a_class_that_cannot_be_instrumented_makes_nothing_blind() {
    // Its pool of constants has room only for those of plain coverage, or not even for those.
    for (count, cause) in
        [(32_745, "it runs a method that is too large"), (32_749, "shop.Full could not be instrumented")]
    {
        let project = Scratch::corpus("builds/small");
        let constants: String = (0..count).map(|n| format!("static final String c{n} = \"c{n}\";\n")).collect();
        let check = "static void check(Counter it) { org.junit.Assert.assertEquals(1, it.changes()); }";
        project.write("src/test/java/shop/Full.java", format!("package shop; class Full {{ {check} {constants} }}"));
        let test = "src/test/java/shop/AddTest.java";
        project.write(test, project.read(test).replace("counter.add(2);", "counter.add(2); Full.check(counter);"));
        let run = expect(0, &mut brisk(&project, &["trace", "--", "mvn", "test", "-Dtest=AddTest"]));
        assert!(run.stderr.contains(&format!("plain coverage, since {cause}")), "{run:#?}");
        assert_eq!(file(&project.json(&["coverage"]), "Counter.java")["blind"], json!([]));
    }
}

#[test]
fn a_threshold_needs_a_fresh_trace() {
    let threshold = ["coverage", "--fail-under", "1"];
    assert_eq!(with_stored_trace().run(&threshold).status, 0);
    for path in ["main/java/shop/Counter.java", "main/java/shop/New.java", "test/java/shop/AddTest.java"] {
        let run = with_stored_trace().write(format!("src/{path}"), "package shop;").run(&threshold);
        assert_refused(&run, &format!("the trace is stale: it does not know today's src/{path}"));
    }
}
