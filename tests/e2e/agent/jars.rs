//! The agent instruments every class of four large libraries, and the JVM verifies them all.

use std::process::Command;

use crate::support::Scratch;
use crate::trace::{brisk, expect};

#[test]
fn instrumented_libraries_verify_and_work() {
    let project = Scratch::corpus("slices-jars");
    // The libraries' sources are kept out of this repository, and assertgap skips what git ignores.
    project.write(".gitignore", "");
    expect(0, Command::new("mvn").args(["-B", "-q", "dependency:unpack-dependencies"]).current_dir(project.root()));
    let run = expect(0, &mut brisk(&project, &["trace"]));
    assert!(run.stdout.contains("2 passed") && !run.stderr.contains("missing from the trace"), "{run:#?}");
    let total = &project.json(&["coverage"])["total"];
    assert!(total["executable"].as_u64() > Some(150_000) && total["checked"].as_u64() > Some(500), "{total}");
}
