//! `trace` and `coverage`, on the real build tools.

mod agreement;
mod bad_input;
mod builds;
mod coverage;
mod imports;

use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Scratch, repository};

/// The executable, with Maven's short-lived JVM spared its optimising compiler.
pub fn brisk(project: &Scratch, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    let theirs = std::env::var("MAVEN_OPTS").unwrap_or_default();
    command.env("MAVEN_OPTS", format!("{theirs} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
    command
}

pub fn expect(status: i32, command: &mut Command) -> Run {
    let run = Run::of(command);
    assert_eq!(run.status, status, "{run:#?}");
    run
}

#[track_caller]
pub fn assert_refused(run: &Run, cause: &str) {
    assert!(run.status == 2 && run.stderr.contains(cause) && run.stdout.is_empty(), "wanted `{cause}`: {run:#?}");
}

/// Presses Ctrl-C once the file exists.
#[cfg(unix)]
pub fn interrupt(mut child: std::process::Child, file: &std::path::Path) -> std::process::Output {
    while !file.exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    output
}

/// `corpus/builds/small`, with a trace that the first release wrote.
fn with_stored_trace() -> Scratch {
    let project = Scratch::corpus("builds/small");
    project.write(TRACE, std::fs::read(repository().join("tests/e2e/trace/version-1.trace")).unwrap());
    project
}

const TRACE: &str = ".assertgap/trace/tests.trace";

fn lines(report: &Value, kind: &str) -> Vec<u64> {
    report["files"][0][kind].as_array().unwrap().iter().map(|line| line.as_u64().unwrap()).collect()
}
