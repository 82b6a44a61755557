//! The agent's two ends in Rust: the configuration that it reads, and the files that it writes.

use std::ops::RangeInclusive;
use std::path::Path;

use super::Trace;
use crate::error::Result;
use crate::project::Project;

/// All that the JVMs of one build recorded.
#[derive(Debug, Default)]
pub struct Recording {
    pub trace: Trace,
    /// How many JVMs loaded the agent.
    pub jvms: usize,
    /// For stderr: a JVM that ended in a test, code that could not be instrumented.
    pub notes: Vec<String>,
}

/// A statement to skip while one test runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suppression {
    /// The part of a test id after the `#`.
    pub test_method: String,
    pub path: String,
    pub lines: RangeInclusive<u32>,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// As in `shop.Cart.total`: the assignment, or the change to the array or container that it holds.
    Field(String),
    /// The bare name of a method. The skipped call yields zero or null.
    Call(String),
}

/// The text of the agent's configuration file, for a run that records into `out_folder`.
pub fn configuration(_project: &Project, out_folder: &Path) -> Result<String> {
    Ok(format!("out\t{}\n", out_folder.display()))
}

/// The same for a run that records nothing, and skips the given statements.
pub fn suppression(project: &Project, out_folder: &Path, _suppressions: &[Suppression]) -> Result<String> {
    configuration(project, out_folder)
}

pub fn read(_project: &Project, _out_folder: &Path) -> Result<Recording> {
    Ok(Recording::default())
}
