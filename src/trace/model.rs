//! A trace in memory: what each test ran, and what its oracles depended on.

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub origin: Origin,
    /// Sorted by path.
    pub files: Vec<TracedFile>,
    /// Every executable production line, sorted. The line sets of a test hold indexes into this.
    pub lines: Vec<Line>,
    /// Every production method, sorted.
    pub methods: Vec<TracedMethod>,
    /// Every production branch outcome, sorted.
    pub branches: Vec<Branch>,
    /// Sorted by id.
    pub tests: Vec<TestTrace>,
}

/// Imported coverage has covered lines, outcomes and times at most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    Agent,
    Teamscale,
    Lcov,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TracedFile {
    /// Relative to the project root, with forward slashes.
    pub path: String,
    /// Of the file's text when it was traced; none for imported coverage.
    pub hash: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Line {
    /// An index into [`Trace::files`].
    pub file: u32,
    pub number: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TracedMethod {
    /// A binary name, as in `shop.Cart$Line`.
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub line: Line,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Branch {
    pub line: Line,
    /// Tells apart the outcomes of all the branches on this line.
    pub outcome: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestTrace {
    pub id: String,
    pub outcome: Outcome,
    pub nanos: u64,
    /// How many of the test's assertions ran, each place counted once.
    pub assertions: u32,
    /// Why only plain coverage was recorded for some or all of the test, if so.
    pub inexact: Option<String>,
    pub covered: RoaringBitmap,
    /// On the data and control slice of an oracle.
    pub checked: RoaringBitmap,
    /// The part of `checked` whose value reached an oracle, and did not only steer it.
    pub reached: RoaringBitmap,
    /// A fault here would probably fail the test, through an oracle or a crash. Other covered lines are blind to it.
    pub noticed: RoaringBitmap,
    pub methods: RoaringBitmap,
    pub branches: RoaringBitmap,
}

/// Of several invocations of one test, the latest variant wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    Skipped,
    #[default]
    Passed,
    /// The JVM ended while the test ran.
    Unfinished,
    Failed,
}
