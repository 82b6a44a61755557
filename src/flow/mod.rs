//! Follows each test from its calls, through writes and observers, to its assertions.

mod graph;

pub use graph::{DefUseGraph, Link, Step, StepKind};
