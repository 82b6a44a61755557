//! A test's def-use graph: call, write, observer, assertion.

use petgraph::graph::DiGraph;

pub type DefUseGraph = DiGraph<Step, Link>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Step {
    pub kind: StepKind,
    /// Source text or a member's name, on one line.
    pub label: String,
    /// A path and a line; none for an assertion that is still to be written.
    pub place: Option<(String, u32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum StepKind {
    Call,
    Write,
    Observer,
    Assertion,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// The test has this dependence.
    Present,
    /// The test would need this dependence to check the write.
    Missing,
}
