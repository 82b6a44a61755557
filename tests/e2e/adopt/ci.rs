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
fn the_examples_have_the_permissions_and_the_runtime_that_github_asks_for() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    assert!(read("docs/examples/github.yml").contains("  actions: read"));
    let first_on_node_24 = [
        ("actions/cache", 5),
        ("actions/checkout", 5),
        ("actions/download-artifact", 7),
        ("actions/setup-java", 5),
        ("actions/setup-python", 6),
        ("actions/upload-artifact", 6),
        ("github/codeql-action/upload-sarif", 4),
        ("mamba-org/setup-micromamba", 3),
    ];
    let examples = ["docs/examples/github.yml", "docs/examples/github-sharded.yml"];
    for path in ["action.yml", ".github/workflows/ci.yml", ".github/workflows/release.yml"].iter().chain(&examples) {
        for (action, least) in first_on_node_24 {
            for rest in read(path).split(&format!("{action}@v")).skip(1) {
                assert!(rest.lines().next().unwrap().parse::<u32>().unwrap() >= least, "{action} in {path}");
            }
        }
    }
}

fn action_step(scratch: &Scratch, runner: &Scratch, diff: &str) -> Command {
    let mut command = Command::new("bash");
    command.arg(repository().join(".github/action-check.sh")).current_dir(scratch.root());
    command.envs([("PROJECT", "."), ("DIFF", diff), ("STRICT", "false"), ("TRACE", ""), ("FAIL_ON_FINDINGS", "true")]);
    let files = [("RUNNER_TEMP", "temp"), ("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "output")];
    command.envs(files.map(|(name, path)| (name, runner.root().join(path)))).env("PATH", path_with_assertgap());
    command
}

/// At the merge of `topic`, which adds `MineTest`, into `main`, which has gained `TheirTest` since the tag `base`.
fn merged_request() -> (Scratch, impl Fn(&str) -> String) {
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    git(scratch.root(), &["tag", "base"]);
    for (switch, class) in [(&["--create", "topic"][..], "MineTest"), (&["main"], "TheirTest")] {
        git(scratch.root(), &[&["switch"], switch].concat());
        commit(scratch.write(format!("src/test/java/shop/{class}.java"), tests(class, &[("idles", "")])).root());
    }
    git(scratch.root(), &["switch", "--detach"]);
    git(scratch.root(), &["merge", "--no-edit", "topic"]);
    let root = scratch.root().to_owned();
    (scratch, move |name| git(&root, &["rev-parse", name]).stdout.trim().to_owned())
}

#[test]
fn the_action_blames_a_pull_request_for_its_own_commits_alone() {
    let ((scratch, sha), runner) = (merged_request(), Scratch::empty());
    let blamed = |head: &str| {
        let event = [("BASE_SHA", sha("base")), ("HEAD_SHA", sha(head)), ("GITHUB_BASE_REF", "main".into())];
        let annotations = Run::of(action_step(&scratch, &runner, &sha("base")).envs(event)).stdout;
        ["MineTest", "TheirTest"].map(|class| annotations.contains(class))
    };
    assert_eq!(blamed("topic"), [true, false]);
    git(scratch.root(), &["update-ref", "refs/remotes/origin/main", "main"]);
    assert_eq!(blamed("HEAD"), [true, false], "with the request's own head checked out");
}

#[test]
fn the_gitlab_job_reports_on_both_branches_and_fails_only_for_what_is_new() {
    let example = fs::read_to_string(repository().join("docs/examples/gitlab.yml")).unwrap();
    assert!(example.contains("- if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"));
    let steps = example.lines().skip_while(|line| !line.contains("cargo install")).skip(1);
    let script = steps.filter_map(|line| line.strip_prefix("    - ")).collect::<Vec<_>>().join("\n");
    let (scratch, sha) = merged_request();
    let job = |variables: &[(&str, String)]| {
        let mut command = Command::new("sh");
        command.args(["-ec", &script]).current_dir(scratch.root()).env("PATH", path_with_assertgap());
        let (run, report) = (Run::of(command.envs(variables.to_vec())), scratch.read("assertgap.json"));
        (run.status, run.stdout.contains("TheirTest"), ["MineTest", "TheirTest"].map(|class| report.contains(class)))
    };
    let merged = [("CI_MERGE_REQUEST_DIFF_BASE_SHA", sha("base")), ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", sha("main"))];
    assert_eq!(job(&merged), (1, false, [true, true]));
    git(scratch.root(), &["switch", "main"]);
    assert_eq!(job(&[]), (0, false, [false, true]));
}

#[test]
fn the_action_annotates_summarises_and_fails_as_told() {
    let (scratch, runner) = (committed(shop(&[("adds", CHECKS_BOTH)])), Scratch::empty());
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT)]));
    let step = |diff, fails| Run::of(action_step(&scratch, &runner, diff).env("FAIL_ON_FINDINGS", fails));
    let failed = step("main", "true");
    assert!(failed.status == 1 && failed.stdout.starts_with("::error file="), "{failed:#?}");
    assert!(runner.read("summary").starts_with("### assertgap: 2 to fix\n"));
    let reports = runner.read("output").trim().strip_prefix("reports=").unwrap().to_owned();
    assert!(runner.read(format!("{reports}/assertgap.sarif")).contains("unchecked-state"));
    assert_eq!(step("main", "false").status, 0);
    assert_eq!(step("no such ref", "false").status, 2);
}
