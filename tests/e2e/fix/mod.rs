//! `fix`, on real builds.

#[cfg(unix)]
mod outside;
mod proved;

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Run, Scratch};
use crate::trace::{assert_refused, brisk, expect};

const ADD_TEST: &str = "src/test/java/shop/AddTest.java";
const RESET_TEST: &str = "src/test/java/shop/ResetTest.java";

fn bytes(project: &Scratch, path: &str) -> Vec<u8> {
    fs::read(project.root().join(path)).unwrap()
}

fn git(project: &Scratch, arguments: &[&str]) -> String {
    expect(0, Command::new("git").args(arguments).current_dir(project.root())).stdout
}

fn changed_lines(project: &Scratch) -> String {
    let diff = git(project, &["diff", "--unified=1", "--no-color", "--no-ext-diff"]);
    let changes = diff.lines().filter(|line| line.starts_with(['+', '-', ' ']) && !line.starts_with("---"));
    changes.collect::<Vec<_>>().join("\n")
}

/// Starts `fix --strict`, and acts when it has announced a stage.
fn fix_until(
    project: &Scratch,
    temporary: &Scratch,
    stage: &str,
    act: impl FnOnce(&mut std::process::Child),
) -> std::process::Output {
    use std::io::BufRead;

    let mut command = brisk(project, &["fix", "--strict"]);
    let mut child =
        command.env("TMPDIR", temporary.root()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = std::io::BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    assert!(notes.any(|line| line.contains(stage)), "never reached `{stage}`");
    act(&mut child);
    notes.for_each(drop);
    child.wait_with_output().unwrap()
}

#[test]
fn writes_each_kind_of_value_in_each_style_and_then_has_no_more_to_do() {
    let project = Scratch::corpus("builds/gaps");
    git(&project, &["init", "--quiet"]);
    git(&project, &["add", "."]);
    expect(0, &mut brisk(&project, &["trace"]));

    let first = expect(1, &mut brisk(&project, &["fix"]));
    insta::assert_snapshot!("report", first.stdout);
    insta::assert_snapshot!("changes", changed_lines(&project));

    let second = expect(1, &mut brisk(&project, &["fix", "--dry-run"]));
    assert!(second.stdout.is_empty() && !second.stderr.contains("changed since the trace"), "{second:#?}");
}

#[test]
fn a_dry_run_prints_a_patch_that_keeps_line_ends_and_encoding() {
    let project = Scratch::corpus("builds/small");
    let as_saved = |text: &str| [&b"// caf\xe9\r\n"[..], text.replace('\n', "\r\n").trim_end().as_bytes()].concat();
    let text = project.read(ADD_TEST);
    project.write("pom.xml", project.read("pom.xml").replace("UTF-8", "ISO-8859-1")).write(ADD_TEST, as_saved(&text));

    let output = brisk(&project, &["fix", "--dry-run", ADD_TEST, "--strict"]).output().unwrap();
    assert_eq!((output.status.code(), bytes(&project, ADD_TEST)), (Some(1), as_saved(&text)), "{output:?}");
    let assertion = "assertEquals(1, counter.changes());";
    let sarif = project.run(&["check", "--strict", "--format", "sarif"]).stdout;
    assert!(sarif.contains("insertedContent") && sarif.contains(assertion), "{sarif}");
    assert!(project.run(&["check", "--strict", "--format", "markdown"]).stdout.contains(assertion));

    git(project.write("fix.patch", output.stdout), &["apply", "fix.patch"]);
    assert_eq!(
        bytes(&project, ADD_TEST),
        as_saved(&text.replace("count());\n", &format!("count());\n        {assertion}\n")))
    );
    assert!(!project.run(&["check", "--strict", "--format", "sarif"]).stdout.contains("insertedContent"));
}

#[test]
fn gradle_builds_the_copies() {
    let project = Scratch::corpus("builds/gradle");
    let run = expect(0, &mut brisk(&project, &["fix", "--format", "json"]));
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let fix = &report["fixes"][0];
    assert_eq!(fix["finding"]["member"], "shop.Counter.changes");
    assert!(project.read(fix["path"].as_str().unwrap()).contains("assertEquals(1, counter.changes());"));
}

#[test]
fn a_build_that_fails_changes_nothing() {
    let project = Scratch::corpus("builds/small");
    project.write("src/main/java/shop/Broken.java", "package shop; class Broken { Missing missing; }");
    let before = [ADD_TEST, RESET_TEST].map(|path| bytes(&project, path));
    assert_refused(&Run::of(&mut brisk(&project, &["fix"])), "does not compile");
    assert_eq!([ADD_TEST, RESET_TEST].map(|path| bytes(&project, path)), before);
}

#[test]
fn only_files_that_are_safe_to_rewrite_are_rewritten_despite_a_flaky_test() {
    const FREE_TEST: &str = "src/test/java/shop/FreeTest.java";
    let project = Scratch::corpus("builds/small");
    project.write(FREE_TEST, project.read(ADD_TEST).replace("AddTest", "FreeTest"));
    let fails_once = r#"org.junit.Assert.assertFalse(new java.io.File("ran").createNewFile());"#;
    let flaky =
        format!("class FlakyTest {{ @org.junit.Test public void flakes() throws Exception {{ {fails_once} }} }}");
    project.write("src/test/java/shop/FlakyTest.java", format!("package shop; public {flaky}"));
    let locked = project.root().join(ADD_TEST);
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(locked, permissions).unwrap();

    let edited = project.read(RESET_TEST) + "// typed meanwhile\n";
    let output = fix_until(&project, &Scratch::empty(), "flaky", |_| _ = project.write(RESET_TEST, &edited));
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        report.contains("AddTest.java is read-only") && report.contains("ResetTest.java was edited while"),
        "{report}"
    );
    assert_eq!(project.read(RESET_TEST), edited);
    assert_eq!([ADD_TEST, FREE_TEST].map(|path| project.read(path).contains("changes()")), [false, true]);
}

#[test]
fn a_kill_leaves_no_draft_in_the_project_and_the_next_run_removes_its_copy() {
    let project = Scratch::corpus("builds/small");
    git(&project, &["init", "--quiet"]);
    git(&project, &["add", "."]);
    let before = git(&project, &["status", "--short"]);
    let temporary = Scratch::empty();
    let copies = || walkdir::WalkDir::new(temporary.root()).into_iter().flatten().any(|it| it.file_name() == "pom.xml");
    let run_again = || Run::of(project.command(&["fix", "--", "true"]).env("TMPDIR", temporary.root()));
    fix_until(&project, &temporary, "Proving", |child| {
        run_again();
        assert!(copies(), "the copy of a run that is alive stays");
        child.kill().unwrap();
    });
    assert_eq!(git(&project, &["status", "--short"]), before);
    assert!(copies());
    run_again();
    assert!(!copies());
}

#[test]
fn a_partial_finding_is_left_with_its_own_reason() {
    let project = Scratch::corpus("builds/small");
    let test = "package shop;
        public class AddTest {
            @org.junit.Test
            public void addsToBoth() {
                Counter one = new Counter();
                Counter other = new Counter();
                one.add(2);
                other.add(3);
                org.junit.Assert.assertEquals(2, one.count());
                org.junit.Assert.assertEquals(2, one.changes() + other.changes());
            }
        }";
    let run = expect(1, &mut brisk(project.write(ADD_TEST, test), &["fix", "--strict", ADD_TEST]));
    assert!(run.stdout.contains("the test checks another run of this statement"), "{run:#?}");
}
