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

fn pre_commit(scratch: &Scratch, home: &Scratch, arguments: &[&str]) -> Run {
    let mut command = Command::new("pre-commit");
    command.args(arguments).current_dir(scratch.root());
    Run::of(command.env("PRE_COMMIT_HOME", home.root()).env("PATH", path_with_assertgap()))
}

#[test]
fn pre_commit_judges_a_commit_by_what_it_changes_and_other_files_in_full() {
    let (hooks, home) = (Scratch::empty(), Scratch::empty());
    hooks.write(".pre-commit-hooks.yaml", std::fs::read(repository().join(".pre-commit-hooks.yaml")).unwrap());
    let hooks = committed(hooks);
    let scratch = with_pre_commit(&hooks, "assertgap-system", &home);
    let passes = |options: &[&str]| pre_commit(&scratch, &home, &[&["run"], options].concat()).status == 0;
    assert!(passes(&["--all-files"]));

    scratch.write("src/test/java/shop/OldTest.java", tests("OldTest", &[("idles", "")]));
    git(scratch.root(), &["add", "--all"]);
    git(scratch.root(), &["commit", "--no-verify", "--message=Idle"]);
    assert_blocks_until_mended(&scratch, TEST_PATH, |command| {
        command.env("PRE_COMMIT_HOME", home.root()).env("PATH", path_with_assertgap());
    });
    let all = pre_commit(&scratch, &home, &["run", "--all-files"]);
    assert!(all.status == 1 && all.stdout.contains("no-assertion in shop.OldTest#idles"), "{all:#?}");
    assert!(passes(&["--files", TEST_PATH]));
    assert_eq!(["HEAD~1", "HEAD~2"].map(|from| passes(&["--from-ref", from, "--to-ref", "HEAD"])), [true, false]);
}

#[test]
fn the_plain_hook_and_pre_commit_install_in_any_order() {
    let own = "repos: [{repo: local, hooks: [{id: log, name: log, entry: sh -c 'echo ran >> .git/log', \
        language: system, always_run: true, pass_filenames: false}]}]";
    // `tangled` is what an earlier release left: ours in front, with pre-commit's as the hook that it keeps.
    for steps in ["theirs ours theirs", "ours theirs ours", "tangled theirs ours"] {
        let (scratch, home) = (shop(&[("adds", CHECKS_BOTH)]), Scratch::empty());
        scratch.write(".pre-commit-config.yaml", own);
        let (hooks, scratch) = (scratch.root().join(".git/hooks"), committed(scratch));
        let theirs = || assert_eq!(pre_commit(&scratch, &home, &["install"]).status, 0);
        for step in steps.split(' ') {
            if step == "tangled" {
                theirs();
                std::fs::rename(hooks.join("pre-commit"), hooks.join("aside")).unwrap();
            }
            if step == "theirs" {
                theirs()
            } else {
                drop(succeed(&mut scratch.command(&["hook", "install"])))
            }
            if step == "tangled" {
                std::fs::rename(hooks.join("aside"), hooks.join("pre-commit.before-assertgap")).unwrap();
            }
        }
        assert_blocks_until_mended(&scratch, TEST_PATH, |command| _ = command.env("PRE_COMMIT_HOME", home.root()));
        assert_eq!(scratch.read(".git/log"), "ran\nran\n", "{steps}");

        succeed(&mut scratch.command(&["hook", "uninstall"]));
        scratch.write(TEST_PATH, tests("CartTest", &[("idles", "")]));
        succeed(
            git_command(scratch.root(), &["commit", "--all", "--message=Idle"]).env("PRE_COMMIT_HOME", home.root()),
        );
        assert_eq!(scratch.read(".git/log"), "ran\nran\nran\n", "{steps}");
    }
}

#[test]
fn hooks_that_other_repositories_share_are_left_alone() {
    let (scratch, home) = (committed(shop(&[("adds", CHECKS_BOTH)])), Scratch::empty());
    let install = || Run::of(scratch.command(&["hook", "install"]).env("GIT_CONFIG_GLOBAL", home.root().join("git")));
    for folder in [home.root().join("hooks"), scratch.root().join("hooks")] {
        home.write("git", format!("[core]\nhooksPath = {}", folder.display()));
        assert_refused(&install(), &["core.hooksPath"]);
        assert!(!folder.exists());
    }
    let help = install().stderr;
    succeed(Command::new("sh").args(["-c", help.split_once("own: ").unwrap().1]).current_dir(scratch.root()));
    assert_eq!(install().status, 0, "the advice works");
    assert_blocks_until_mended(&scratch, TEST_PATH, |_| {});

    git(scratch.root(), &["config", "core.hooksPath", "../shared-hooks"]);
    assert_refused(&install(), &["core.hooksPath"]);
    git(scratch.root(), &["config", "core.hooksPath", ".githooks"]);
    assert_eq!(install().status, 0);
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    git(scratch.root(), &["branch", "topic"]);
    commit(
        scratch
            .write("notes", "main")
            .write("src/test/java/shop/OldTest.java", tests("OldTest", &[("idles", "")]))
            .root(),
    );
    git(scratch.root(), &["switch", "topic"]);
    commit(scratch.write("notes", "topic").root());
    succeed(&mut scratch.command(&["hook", "install"]));
    assert_eq!(Run::of(&mut git_command(scratch.root(), &["merge", "main"])).status, 1);
    git(scratch.write("notes", "both").root(), &["add", "notes"]);
    assert_clean(&scratch, &["--diff", "main"]);
    assert_blocks_until_mended(&scratch, TEST_PATH, |_| {});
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
    git(linked.root(), &["switch", "--orphan", "pages"]);
    commit(linked.write("index.html", "").root());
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
