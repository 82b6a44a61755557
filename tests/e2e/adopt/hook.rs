//! Real commits, through the plain git hook and through pre-commit.

use std::process::Command;

use super::shop::*;
use crate::support::{Run, Scratch, repository};

/// Commits with `--all`, which gives the hook an index of its own.
pub fn assert_blocks_until_mended(scratch: &Scratch, test_path: &str, prepare: impl Fn(&mut Command)) {
    let attempt = |end| {
        scratch.write(test_path, tests("CartTest", &[("adds", CHECKS_BOTH), ("addsAgain", end)]));
        let mut command = git_command(scratch.root(), &["commit", "--all", "--message=Test more"]);
        prepare(&mut command);
        Run::of(&mut command)
    };
    let blocked = attempt("");
    assert!(blocked.status != 0 && blocked.stderr.contains("no-assertion in shop.CartTest#addsAgain"), "{blocked:#?}");
    let mended = attempt(CHECKS_BOTH);
    assert_eq!(mended.status, 0, "{mended:#?}");
}

/// Installs a hook of this repository with pre-commit, which keeps its files in `home`.
pub fn with_pre_commit(hooks: &Scratch, id: &str, home: &Scratch) -> Scratch {
    let (url, revision) = (hooks.root().display(), git(hooks.root(), &["rev-parse", "HEAD"]).stdout);
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    let config = format!("repos: [{{repo: '{url}', rev: '{}', hooks: [{{id: {id}}}]}}]", revision.trim());
    scratch.write(".pre-commit-config.yaml", config);
    let scratch = committed(scratch);
    succeed(Command::new("pre-commit").arg("install").current_dir(scratch.root()).env("PRE_COMMIT_HOME", home.root()));
    scratch
}

#[test]
fn pre_commit_runs_the_installed_executable() {
    let (hooks, home) = (Scratch::empty(), Scratch::empty());
    hooks.write(".pre-commit-hooks.yaml", std::fs::read(repository().join(".pre-commit-hooks.yaml")).unwrap());
    let hooks = committed(hooks);
    assert_blocks_until_mended(&with_pre_commit(&hooks, "assertgap-system", &home), TEST_PATH, |command| {
        command.env("PRE_COMMIT_HOME", home.root()).env("PATH", path_with_assertgap());
    });
}

#[test]
fn the_plain_hook_serves_a_project_below_the_root_of_any_worktree() {
    let (scratch, test_path) = (Scratch::empty(), format!("it's $here/{TEST_PATH}"));
    scratch
        .write(format!("it's $here/{CART_PATH}"), CART)
        .write(&test_path, tests("CartTest", &[("adds", CHECKS_BOTH)]));
    let (scratch, linked) = (committed(scratch), Scratch::empty());
    git(scratch.root(), &["worktree", "add", "-b", "topic", linked.root().to_str().unwrap()]);
    succeed(&mut scratch.command(&["hook", "install", "it's $here"]));
    assert_blocks_until_mended(&scratch, &test_path, |_| {});
    assert_blocks_until_mended(&linked, &test_path, |_| {});
}

#[test]
fn an_earlier_hook_keeps_running_and_comes_back() {
    const EARLIER: &str = "#!/bin/sh\necho ran >> .git/log\ntest ! -e .git/veto\n";
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    succeed(
        Command::new("chmod")
            .arg("+x")
            .arg(scratch.write(".git/hooks/pre-commit", EARLIER).root().join(".git/hooks/pre-commit")),
    );
    succeed(&mut scratch.command(&["hook", "install"]));
    succeed(&mut scratch.command(&["hook", "install", "--strict"]));
    assert_blocks_until_mended(&scratch, TEST_PATH, |_| {});
    assert_eq!(scratch.read(".git/log"), "ran\nran\n");

    scratch.write(".git/veto", "");
    assert_eq!(Run::of(&mut git_command(scratch.root(), &["commit", "--allow-empty", "--message=No"])).status, 1);
    for _ in 0..2 {
        succeed(&mut scratch.command(&["hook", "uninstall"]));
        assert_eq!(scratch.read(".git/hooks/pre-commit"), EARLIER);
    }
}

#[test]
fn a_hook_that_needs_its_name_is_left_where_it_is() {
    const MANAGED: &str = "#!/bin/sh\nexec manager \"$(basename \"$0\")\"\n";
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    let run = scratch.write(".git/hooks/pre-commit", MANAGED).run(&["hook", "install"]);
    assert_refused(&run, &["add this line", "assertgap check --staged"]);
    assert_eq!(scratch.read(".git/hooks/pre-commit"), MANAGED);
}
