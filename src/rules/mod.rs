//! Turns what each test writes and checks into findings. One file for each rule.

mod finding;
mod traced;

pub use finding::*;

use crate::error::Result;
use crate::flow::DefUseGraph;
use crate::project::Project;
use crate::trace::Trace;

/// Which unchecked writes, outputs and effects a report holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Those that no test would notice, each once.
    Gaps,
    /// Those of every test.
    Strict,
}

pub fn check(project: &Project, trace: Option<&Trace>, scope: Scope) -> Result<Report> {
    Ok(Analysis::new(project, trace)?.report(scope))
}

pub struct Analysis<'p> {
    project: &'p Project,
}

impl<'p> Analysis<'p> {
    pub fn new(project: &'p Project, _trace: Option<&Trace>) -> Result<Self> {
        Ok(Self { project })
    }

    pub fn report(&self, _scope: Scope) -> Report {
        Report { skipped: self.project.skipped.clone(), ..Report::default() }
    }

    pub fn graph(&self, _finding: &Finding) -> DefUseGraph {
        DefUseGraph::default()
    }
}
