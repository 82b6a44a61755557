//! Build tools, test frameworks and JDKs.

use std::path::PathBuf;
use std::{env, fs};

use super::{brisk, expect, lines};
use crate::support::{Scratch, repository};

#[test]
fn maven_traces_every_framework_beside_other_agents() {
    let project = Scratch::corpus("builds/frameworks");
    let run = expect(1, &mut brisk(&project, &["trace"]));
    insta::assert_snapshot!(run.stdout, @r"
    Tests: 12 passed, 9 failed, 6 skipped. Trace: .assertgap/trace
    These failed, so they prove nothing (the build's output is in .assertgap/build.log):
      shop.BrokenFixtureTest#failsUnstarted
      shop.JUnit3Test#testFails
      shop.JUnit4Test#failsOnce
      shop.JupiterTest#failsDynamically
      shop.JupiterTest#failsOnce
      shop.TestNg6FixturesTest#failsAfterwards
      shop.TestNg6Test#fails
      shop.TestNg7FixturesTest#failsAfterwards
      shop.TestNg7Test#fails
    Next: `assertgap check` for missing assertions, `assertgap coverage` for blind lines.
    ");
    // Only failing tests assert `changes()`.
    let report = project.json(&["coverage"]);
    assert!(lines(&report, "checked").contains(&8) && lines(&report, "covered").contains(&21), "{report}");
    assert!(!lines(&report, "checked").contains(&21), "{report}");
    assert!(project.read("counter/target/site/jacoco/jacoco.csv").contains("shop,Counter,0,"));
}

#[cfg(unix)]
#[test]
fn an_isolated_and_verified_gradle_build_fetches_asm_and_reruns_cached_tests() {
    let project = Scratch::corpus("builds/gradle");
    project.write("gradlew", "#!/bin/sh\nexec gradle \"$@\"\n");
    super::assert_refused(&project.run(&["trace"]), "chmod +x ./gradlew");
    fs::set_permissions(project.root().join("gradlew"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();

    let cache = Scratch::empty();
    // The build trusts its own libraries, and so would refuse ASM.
    let trusted = ["junit", "org.junit.*", "org.hamcrest", "org.opentest4j", "org.apiguardian", "org.jacoco"];
    let trusted = trusted.map(|group| format!("<trust group='{group}' regex='true'/>")).concat();
    project.write(
        "gradle/verification-metadata.xml",
        format!(
            "<verification-metadata><configuration><verify-metadata>false</verify-metadata>\
             <verify-signatures>false</verify-signatures><trusted-artifacts>{trusted}</trusted-artifacts>\
             </configuration></verification-metadata>"
        ),
    );
    for builds_agent in [true, false] {
        let run = expect(0, brisk(&project, &["trace"]).env("XDG_CACHE_HOME", cache.root()));
        assert!(run.stderr.contains("`./gradlew test`") && run.stdout.contains("3 passed"), "{run:#?}");
        assert_eq!(run.stderr.contains("Building the agent"), builds_agent);
    }
    assert_eq!(lines(&project.json(&["coverage"]), "checked"), [8, 13, 17]);
}

#[test]
fn an_agent_built_on_the_oldest_jdk_serves_any_runner_on_the_newest() {
    let home = |variable| PathBuf::from(env::var_os(variable).unwrap_or_else(|| panic!("set {variable} to that JDK")));
    let (project, cache) = (Scratch::corpus("builds/small"), Scratch::empty());
    let mut maven = brisk(&project, &["trace", "--", "mvn", "test", "dependency:copy-dependencies"]);
    expect(0, maven.env("JAVA_HOME", home("JAVA8_HOME")).env("XDG_CACHE_HOME", cache.root()));
    let oldest = project.json(&["coverage"]);
    assert_eq!((lines(&oldest, "checked"), lines(&oldest, "blind")), (vec![8, 13, 17], vec![9]));

    let mut cached = walkdir::WalkDir::new(cache.root()).into_iter().flatten();
    let jar = cached.find(|file| file.file_name() == "assertgap-agent.jar").unwrap();
    project.write("tools/assertgap-agent.jar", fs::read(jar.path()).unwrap());
    project.write("assertgap.toml", "[trace]\nagent-jar = 'tools/assertgap-agent.jar'\n");
    let mut plain = project.command(&["trace", "--out", "plain", "--"]);
    plain.arg(home("JAVA25_HOME").join("bin/java")).arg("-cp");
    plain.arg(env::join_paths(["target/classes", "target/test-classes", "target/dependency/*"]).unwrap());
    plain.args(["org.junit.runner.JUnitCore", "shop.AddTest", "shop.ResetTest"]);
    expect(0, plain.env("PATH", "").env_remove("JAVA_HOME"));
    assert_eq!(project.json(&["coverage", "--trace", "plain"]), oldest);
}

#[test]
fn the_newest_jdk_builds_the_agent_and_traces_its_own_class_files() {
    let home = env::var_os("JAVA25_HOME").expect("set JAVA25_HOME to that JDK");
    let (project, cache) = (Scratch::corpus("builds/small"), Scratch::empty());
    let mut maven = brisk(&project, &["trace", "--", "mvn", "test", "-Dmaven.compiler.release=25"]);
    expect(0, maven.env("JAVA_HOME", home).env("XDG_CACHE_HOME", cache.root()));
    assert_eq!(lines(&project.json(&["coverage"]), "checked"), [8, 13, 17]);
}

#[test]
fn shards_merge_into_the_result_of_one_run() {
    let project = Scratch::corpus("builds/small");
    for test in ["AddTest", "ResetTest"] {
        let (out, only) = (format!("shards/{test}"), format!("-Dtest={test}"));
        expect(0, &mut brisk(&project, &["trace", "--out", &out, "--", "mvn", "test", &only]));
    }
    // Without a fork Surefire ignores JVM arguments, so this run also needs the agent put in another way.
    expect(0, &mut brisk(&project, &["trace", "--", "mvn", "test", "-DforkCount=0"]));

    let whole = project.json(&["coverage"]);
    assert_ne!(project.json(&["coverage", "--trace", "shards/AddTest"]), whole);
    assert_eq!(project.json(&["coverage", "--trace", "shards/ResetTest", "--trace", "shards/AddTest"]), whole);
    assert_eq!(project.json(&["coverage", "--trace", "shards"]), whole);
    assert_eq!(project.read("pom.xml"), fs::read_to_string(repository().join("corpus/builds/small/pom.xml")).unwrap());
}
