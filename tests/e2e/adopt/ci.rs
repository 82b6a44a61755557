//! The Action, the workflows and the example jobs.

use std::fs;
use std::process::Command;

use super::shop::*;
use crate::support::{Run, Scratch, repository};

#[test]
fn workflows_and_examples_are_valid() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    let scratch = Scratch::empty();
    scratch.write("action.yml", read("action.yml"));
    for path in [".github/workflows/ci.yml", ".github/workflows/release.yml"] {
        scratch.write(path, read(path));
    }
    // As a local action, actionlint checks the inputs and outputs that the examples use.
    for name in ["github.yml", "github-sharded.yml"] {
        let example = read(&format!("docs/examples/{name}")).replace("OWNER/assertgap@main", "./");
        scratch.write(format!(".github/workflows/{name}"), example);
    }
    succeed(Command::new("actionlint").current_dir(committed(scratch).root()));
    for (schema, path) in [("vendor.github-actions", "action.yml"), ("vendor.gitlab-ci", "docs/examples/gitlab.yml")] {
        succeed(Command::new("check-jsonschema").args(["--builtin-schema", schema]).arg(repository().join(path)));
    }
}

#[test]
fn the_action_annotates_summarises_and_fails_as_told() {
    let (scratch, runner) = (committed(shop(&[("adds", CHECKS_BOTH)])), Scratch::empty());
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT)]));
    let step = |diff: &str, fail_on_findings: &str| {
        let mut command = Command::new("bash");
        command.arg(repository().join(".github/action-check.sh")).current_dir(scratch.root());
        command.envs([("PROJECT", "."), ("DIFF", diff), ("STRICT", "false"), ("TRACE", "")]);
        command.envs(
            [("RUNNER_TEMP", "temp"), ("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "output")]
                .map(|(name, path)| (name, runner.root().join(path))),
        );
        Run::of(command.env("FAIL_ON_FINDINGS", fail_on_findings).env("PATH", path_with_assertgap()))
    };
    let failed = step("main", "true");
    assert!(failed.status == 1 && failed.stdout.starts_with("::error file="), "{failed:#?}");
    assert!(runner.read("summary").starts_with("### assertgap: 1 test changed: 1 weak, 0 unknown\n"));
    let reports = runner.read("output").trim().strip_prefix("reports=").unwrap().to_owned();
    assert!(runner.read(format!("{reports}/assertgap.sarif")).contains("unchecked-state"));
    assert_eq!(step("main", "false").status, 0);
    assert_eq!(step("no such ref", "false").status, 2);
}
