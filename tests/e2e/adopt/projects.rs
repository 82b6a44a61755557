//! Finding and reading projects, their settings, and what is wrong with either.

use std::process::Stdio;

use super::shop::*;
use crate::support::{Run, Scratch, repository};

const GAP: &str = "unchecked-state adds total";

fn weak_test() -> String {
    tests("CartTest", &[("adds", CHECKS_COUNT)])
}

#[test]
fn reads_each_layout_from_any_folder_inside_it() {
    let pom = "<project><modules><module>lib</module><module>apps/web</module></modules></project>";
    let maven = [("pom.xml", pom), ("lib/pom.xml", ""), ("apps/web/pom.xml", "")];
    for (build_files, production, test) in [
        (&maven[..], "lib/src/main/java", "apps/web/src/test/java"),
        (&[("settings.gradle.kts", "include(\"lib\", \"web\")")], "lib/src/main/java", "web/src/integrationTest/java"),
        (&[("build.xml", "")], "src", "test"),
        (&[], "src", "tests"),
    ] {
        let scratch = Scratch::empty();
        for (path, text) in build_files {
            scratch.write(path, text);
        }
        let test_path = format!("{test}/shop/CartTest.java");
        scratch.write(format!("{production}/shop/Cart.java"), CART).write(&test_path, weak_test());
        let run = Run::of(scratch.command(&["check", "--format", "line"]).current_dir(scratch.root().join(test)));
        assert!(run.stdout.starts_with(&test_path) && run.stdout.contains("[unchecked-state]"), "{run:#?}");
    }
}

#[test]
fn a_path_selects_what_is_reported_and_not_what_is_read() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    let other = "src/test/java/shop/OtherTest.java";
    scratch.write(other, tests("OtherTest", &[("idles", "assertTrue(true);")]));
    assert_eq!(findings(&scratch, &["--strict", TEST_PATH]), [GAP]);
    assert!(findings(&scratch, &[CART_PATH]).iter().all(|finding| finding.starts_with("unchecked-state")));
    assert_eq!(findings(&scratch, &[CART_PATH]).len(), 1);
    scratch.write(other, tests("OtherTest", &[("totals", CHECKS_BOTH)]));
    assert_clean(&scratch, &[TEST_PATH]);
}

#[test]
fn leaves_out_ignored_files_build_output_and_resources() {
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    scratch.write(".gitignore", "drafts/\n");
    for folder in ["src/test/java/drafts", "target/copied/src/test/java", "src/test/resources", ".idea/test"] {
        scratch.write(format!("{folder}/IdleTest.java"), tests("IdleTest", &[("idles", "")]));
    }
    assert_eq!(scratch.json(&["check"])["summary"]["tests"], 1);
}

#[test]
fn generated_code_is_followed_and_gets_no_finding() {
    let scratch = Scratch::empty();
    scratch.write("pom.xml", "").write(".gitignore", "target/").write(TEST_PATH, weak_test());
    scratch.write("target/generated-sources/annotations/shop/Cart.java", CART);
    assert_eq!(scratch.json(&["check"])["summary"]["unknown"], 0);
    assert_clean(&scratch, &[]);
    scratch.write(CART_PATH, CART);
    assert_eq!(findings(&scratch, &[]), [GAP], "the written class hides its generated copy");
}

#[test]
fn names_the_files_that_it_skips_and_checks_the_rest() {
    let scratch = shop(&[("adds", "")]);
    scratch.write("src/main/java/Huge.java", " ".repeat(5 << 20)).write("src/main/java/Wide.java", b"\xff\xfec\0");
    let run = scratch.run(&["check"]);
    assert_eq!(run.status, 1, "{run:#?}");
    assert!(run.stdout.contains("Skipped src/main/java/Huge.java: larger than the limit of 4 MiB"), "{run:#?}");
    assert!(run.stdout.contains("Skipped src/main/java/Wide.java: saved as UTF-16"), "{run:#?}");
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_show_a_file_twice() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    let link = |target: &str, path: &str| std::os::unix::fs::symlink(target, scratch.root().join(path)).unwrap();
    link("..", "src/test/java/shop/up");
    link("shop", "src/test/java/again");
    link("itself", "src/test/java/itself");
    let report = scratch.json(&["check"]);
    assert_eq!(report["summary"]["tests"], 1);
    assert_eq!(report["skipped"][0]["path"], "src/test/java/shop/up");
    assert_eq!(findings(&scratch, &[]), [GAP]);
}

#[cfg(unix)]
#[test]
fn a_link_brings_in_only_the_repository_s_own_source() {
    const PRIVATE: &str = "class Private { String key = \"swordfish\"; }";
    let (scratch, outside) = (Scratch::empty(), Scratch::empty());
    scratch.write("app/pom.xml", "").write(format!("app/{TEST_PATH}"), weak_test()).write("shared/Cart.java", CART);
    scratch.write("keys.json", PRIVATE).write(".private/Key.java", PRIVATE);
    outside.write("Key.java", PRIVATE).write("data/table.csv", "");
    let scratch = committed(scratch);
    let links = [
        ("src/main/java/shop", scratch.root().join("shared")),
        ("src/main/java/Ignored.java", scratch.root().join("keys.json")),
        ("src/main/java/hidden", scratch.root().join(".private")),
        ("src/main/java/Key.java", outside.root().join("Key.java")),
        ("src/main/java/folder", outside.root().to_owned()),
        ("target/generated-sources", outside.root().to_owned()),
        ("data", outside.root().join("data")),
    ];
    for (link, target) in links.map(|(link, target)| (scratch.root().join("app").join(link), target)) {
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
    }
    assert_eq!(findings(&scratch, &["app"]), [GAP]);
    let report = scratch.json(&["check", "app"]);
    let skipped = report["skipped"].as_array().unwrap().iter().map(|it| &it["path"].as_str().unwrap()[14..]);
    assert_eq!(skipped.collect::<Vec<_>>(), ["Ignored.java", "Key.java", "folder", "hidden"]);
    for format in ["terminal", "line", "json", "sarif", "github", "gitlab", "markdown", "html"] {
        let run = scratch.run(&["check", "app", "--format", format]);
        assert!(run.status == 1 && !format!("{run:?}").contains("swordfish"), "{format}");
    }
}

#[test]
fn version_1_settings_still_open_however_they_are_saved() {
    let settings = std::fs::read_to_string(repository().join("tests/e2e/adopt/samples/settings-1.toml")).unwrap();
    let scratch = Scratch::empty();
    let checks = [("adds", CHECKS_COUNT), ("idles", "assertTrue(true);"), ("audits", "Audit.ensureSound(1);")];
    scratch.write("lib/shop/Cart.java", CART).write("checks/shop/CartTest.java", tests("CartTest", &checks));
    edit(&scratch, "checks/shop/CartTest.java", "import org", "import acme.Audit;\nimport org");
    scratch.write("checks/legacy/OldTest.java", tests("OldTest", &[("rots", "")]));
    for text in [settings.clone(), format!("\u{feff}{}", settings.replace('\n', "\r\n").replace(" = ", "\t=\t"))] {
        scratch.write("assertgap.toml", [text.as_bytes(), b"# caf\xe9\n"].concat());
        let run = scratch.run(&["check", "--format", "line"]);
        assert_eq!(run.status, 0, "warnings leave the status alone: {run:#?}");
        assert!(run.stdout.contains(": warning: ") && run.stdout.contains("3 tests"), "{run:#?}");
        assert!(findings(&scratch, &[]).iter().all(|finding| finding.starts_with("unchecked-state")));
    }
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    for (settings, words) in [
        ("\nexlude = []", &["assertgap.toml:2", "`exlude`", "`exclude`"][..]),
        ("[rules]\nno-asertion = \"off\"", &["`no-asertion`", "no-assertion"]),
        ("[rules]\nno-assertion = \"warn\"", &["assertgap.toml:2", "`warning`"]),
        ("version = 2\nnew-key = 1", &["version 2", "upgrade"]),
        ("[sources]\ntests = [\"nowhere\"]", &["`nowhere`"]),
        ("assertions = [\"acme.Audit\"]", &["pkg.Type#method"]),
        ("libraries = [\"gone.toml\"]", &["gone.toml"]),
        ("exclude = [\"[a\"]", &["exclude", "[a"]),
        ("exclude = [", &["assertgap.toml:1"]),
    ] {
        assert_refused(&scratch.write("assertgap.toml", settings).run(&["check"]), words);
    }
}

#[test]
fn nothing_to_check_is_an_error_with_a_next_step() {
    let scratch = Scratch::empty();
    assert_refused(&scratch.run(&["check"]), &["no tests found", "run this in a Java project"]);
    assert_refused(&scratch.run(&["check", "missing"]), &["cannot open missing", "help:"]);
    assert_refused(&scratch.write(CART_PATH, CART).run(&["check"]), &["no tests found", "[sources] tests"]);
    scratch.write(TEST_PATH, weak_test()).write("docs/index.md", "");
    assert_refused(&scratch.run(&["check", "docs"]), &["no Java sources in docs"]);
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = scratch.command(&["check"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[test]
fn every_command_has_examples_and_completions() {
    let scratch = Scratch::empty();
    let completions = scratch.run(&["completions", "bash"]).stdout;
    for command in ["check", "trace", "coverage", "reduce", "study", "fix", "explain", "baseline", "hook"] {
        assert!(scratch.run(&[command, "--help"]).stdout.contains("Examples:\n  assertgap "), "{command}");
        assert!(completions.contains(&format!("assertgap,{command})")), "{command}");
    }
    succeed(std::process::Command::new("bash").arg(scratch.write("script", completions).root().join("script")));
}
