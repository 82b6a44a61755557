//! The agent on real JVMs: its slices, the findings made from them, and its limits.

mod findings;
mod jars;
mod lines;

use std::sync::LazyLock;

use crate::support::Scratch;
use crate::trace::{brisk, expect};

const TRACE: &str = ".assertgap/trace/tests.trace";

struct Recorded {
    trace: Vec<u8>,
    stderr: String,
}

/// One build serves every test.
static SLICES: LazyLock<Recorded> = LazyLock::new(|| {
    let project = Scratch::corpus("slices");
    let run = expect(0, &mut brisk(&project, &["trace"]));
    Recorded { trace: std::fs::read(project.root().join(TRACE)).unwrap(), stderr: run.stderr }
});

fn traced_slices() -> Scratch {
    let project = Scratch::corpus("slices");
    project.write(TRACE, &SLICES.trace);
    project
}

/// The number of each line that ends in a comment after code, with that comment.
fn marks(source: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, line.rsplit_once(" // ")?.1)))
}
