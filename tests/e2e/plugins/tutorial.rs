//! Runs the commands of `docs/tutorial.md`, which must print the lines that the page shows.

use std::fs;
use std::process::Command;

use super::BRISK_JVM;
use crate::adopt::shop::path_with_assertgap;
use crate::support::{Run, Scratch, repository};

/// Each command of the page's `console` blocks, with the lines below it. A line of `…` stands for any others.
fn steps(page: &str) -> Vec<(&str, Vec<&str>)> {
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let mut steps: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => steps.push((command, Vec::new())),
            None => steps.last_mut().unwrap().1.extend(Some(line.trim()).filter(|line| !["", "…"].contains(line))),
        }
    }
    steps
}

#[test]
fn the_tutorial_prints_what_it_shows() {
    let page = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let (project, steps) = (Scratch::corpus("lending"), steps(&page));
    assert!(steps.len() > 5);
    for (words, shown) in steps {
        let mut command = Command::new("bash");
        command.args(["-c", &format!("exec 2>&1; {words}")]).current_dir(project.root());
        command.env("PATH", path_with_assertgap()).env("NO_COLOR", "1").env("MAVEN_OPTS", BRISK_JVM);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        let run = Run::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null"));
        let may_fail = words.starts_with("assertgap") && words.ends_with("# exits with 1");
        assert_eq!(run.status, i32::from(may_fail), "{words}\n{}", run.stdout);
        let mut printed = run.stdout.lines().map(str::trim);
        for line in shown {
            assert!(printed.any(|printed| printed == line), "`{words}` lacks `{line}`:\n{}", run.stdout);
        }
    }
}
