//! Each way in which a run can go wrong names its cause, and leaves the last good trace whole.

use std::fs;
use std::process::Command;

use super::{TRACE, assert_refused, brisk, with_stored_trace};
use crate::support::{Run, Scratch};

#[track_caller]
fn assert_trace_survives(project: &Scratch, command: &mut Command, cause: &str) {
    let before = fs::read(project.root().join(TRACE)).unwrap();
    assert_refused(&Run::of(command), cause);
    assert_eq!(fs::read(project.root().join(TRACE)).unwrap(), before);
}

fn with_test(body: &str) -> Scratch {
    let project = with_stored_trace();
    let test = format!(
        "package shop; public class OddTest {{ @org.junit.Test public void odd() throws Exception {{ {body} }} }}"
    );
    project.write("src/test/java/shop/OddTest.java", test);
    project
}

#[test]
fn no_build_file_or_build_tool() {
    assert_refused(&Scratch::empty().run(&["trace"]), "no pom.xml or Gradle build file");
    let project = with_stored_trace();
    assert_trace_survives(&project, project.command(&["trace"]).env("PATH", ""), "cannot find `mvn`");
}

#[test]
fn no_jdk() {
    let (project, cache) = (with_stored_trace(), Scratch::empty());
    let mut command = project.command(&["trace", "--"]);
    command.arg(which::which("mvn").unwrap()).env("PATH", "").env_remove("JAVA_HOME");
    assert_trace_survives(&project, command.env("XDG_CACHE_HOME", cache.root()), "no JDK");
}

#[test]
fn code_that_does_not_compile() {
    let project = with_test("missing();");
    assert_trace_survives(&project, &mut brisk(&project, &["trace"]), "does not compile");
    assert!(project.read(".assertgap/build.log").contains("OddTest.java"));
}

#[test]
fn a_build_that_runs_no_tests() {
    let project = with_stored_trace();
    assert_trace_survives(&project, &mut brisk(&project, &["trace", "--", "git", "--version"]), "never loaded");
    assert_trace_survives(&project, &mut brisk(&project, &["trace", "--", "java", "-version"]), "no test ran");
}

#[test]
fn a_test_that_exits() {
    let project = with_test("System.exit(0);");
    let cause = "shop.OddTest.odd(OddTest.java:1) called System.exit during shop.OddTest#odd";
    assert_trace_survives(&project, &mut brisk(&project, &["trace"]), cause);
}

#[test]
fn a_jvm_that_dies() {
    let project = with_test("Runtime.getRuntime().halt(137);");
    assert_trace_survives(&project, &mut brisk(&project, &["trace"]), "killed or crashed during shop.OddTest#odd");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_test_jvm() {
    use std::time::Duration;

    let project = with_test(
        r#"java.io.FileWriter pulse = new java.io.FileWriter("pulse");
           for (int i = 0; i < 6000; i++) { pulse.append('.').flush(); Thread.sleep(10); }"#,
    );
    let before = fs::read(project.root().join(TRACE)).unwrap();
    let child = brisk(&project, &["trace"]).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let output = super::interrupt(child, &project.root().join("pulse"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
    assert_eq!(fs::read(project.root().join(TRACE)).unwrap(), before);

    let pulses = || {
        std::thread::sleep(Duration::from_millis(300));
        project.read("pulse").len()
    };
    assert_eq!(pulses(), pulses());
}

#[test]
fn a_missing_truncated_or_newer_trace() {
    let project = with_stored_trace();
    let whole = fs::read(project.root().join(TRACE)).unwrap();
    for length in [0, 10, 18, 40, whole.len() - 1] {
        assert_refused(&project.write(TRACE, &whole[..length]).run(&["coverage"]), "truncated or damaged");
    }
    assert_refused(&project.write(TRACE, "assertgap trace 2\n").run(&["coverage"]), "version 2, newer");
    assert_refused(&project.run(&["coverage", "--trace", "nowhere"]), "cannot read the trace nowhere");
    assert_refused(&Scratch::corpus("builds/small").run(&["coverage"]), "run `assertgap trace` first");
}
