//! The agent on real JVMs: its slices, the findings made from them, and its limits.

mod budget;
mod findings;
mod jars;
mod lines;
mod parallel;
mod records;

use std::sync::LazyLock;

use crate::support::Scratch;
use crate::trace::{brisk, expect};

const TRACE: &str = ".assertgap/trace/tests.trace";

/// One build serves every test.
static SLICES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let project = Scratch::corpus("slices");
    expect(0, &mut brisk(&project, &["trace"]));
    std::fs::read(project.root().join(TRACE)).unwrap()
});

fn traced_slices() -> Scratch {
    let project = Scratch::corpus("slices");
    project.write(TRACE, &*SLICES);
    project
}

/// The number of each line that ends in a comment after code, with that comment.
fn marks(source: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, line.rsplit_once(" // ")?.1)))
}
