//! Writes the assertion that closes a gap, and proves that it does. `docs/fix.md` gives the method.
//!
//! All trials happen in a copy of the project, and each stage is one build, however many gaps there are.

mod change;
mod claim;
mod confirm;
mod draft;
mod file;
mod gap;
mod imports;
mod place;
mod proof;
mod records;
mod saved;
mod search;
mod style;
mod unfinished;
mod vocabulary;
mod workshop;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use gap::Request;
pub use saved::{save, saved};

use crate::error::Result;
use crate::project::Project;
use crate::rules::Finding;
use crate::trace::{Build, Trace};
use file::TestFiles;
use workshop::Workshop;

pub const CAVEAT: &str = "Each expected value is what the code does today, which may not be what it should do. Read it before you commit it.";

/// A proved change to one test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub problem: Problem,
    /// The test that changes, which may not be the one that the finding names.
    pub test: String,
    pub path: String,
    /// The new code goes after this line, or changes it.
    pub line: u32,
    pub code: Vec<String>,
    /// All that this fix needs if it is applied alone, imports too.
    pub edits: Vec<Edit>,
}

/// A finding, narrowed to one of its statements.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub rule: String,
    pub test: String,
    /// The field or the mock's method; empty for a vacuous assertion.
    pub member: String,
    /// The statement that goes unchecked, or the vacuous assertion.
    pub path: String,
    pub line: u32,
    /// Where the finding is in its test.
    anchor: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<Text = String> {
    /// Of the source's text. Empty for an insertion.
    pub span: Range<usize>,
    pub text: Text,
}

#[derive(Debug, Clone)]
pub struct Unfixed {
    pub problem: Problem,
    pub reason: String,
}

/// A file as it is on disk, and as it would be with all its fixes.
pub struct Rewrite {
    pub path: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

#[derive(Default)]
pub struct Plan {
    pub fixes: Vec<Fix>,
    pub unfixed: Vec<Unfixed>,
    pub rewrites: Vec<Rewrite>,
    /// Of the suite with all the fixes, if the request asked for one.
    pub trace: Option<Trace>,
}

/// Changes nothing in the project. The build is asked for only if there is something to try.
pub fn plan<'w>(project: &Project, request: &Request, build: impl FnOnce() -> Result<Build<'w>>) -> Result<Plan> {
    let files = TestFiles::read(project, request.findings.iter().chain(request.alternatives))?;
    let mut unfixed = Vec::new();
    let gaps = gap::gaps(project, &files, request, &mut unfixed);
    let mut changes = unfinished::changes(&files, request, &mut unfixed);
    if gaps.is_empty() && changes.is_empty() {
        return Ok(Plan { unfixed, ..Plan::default() });
    }
    let build = build()?;
    let mut workshop = Workshop::open(project, &build)?;
    let candidates = search::candidates(&mut workshop, &gaps, &mut unfixed)?;
    changes.extend(proof::changes(&mut workshop, &candidates, &mut unfixed)?);
    let mut plan = confirm::plan(&mut workshop, changes, request, unfixed)?;
    plan.sort();
    Ok(plan)
}

impl Plan {
    /// Rewrites each file in one step. The fixes of a file that cannot safely be rewritten become unfixed.
    pub fn apply(&mut self, project: &Project) {
        for rewrite in std::mem::take(&mut self.rewrites) {
            match file::rewrite(project, &rewrite) {
                Ok(()) => self.rewrites.push(rewrite),
                Err(error) => {
                    let withdrawn = self.fixes.extract_if(.., |fix| fix.path == rewrite.path);
                    self.unfixed.extend(withdrawn.map(|fix| fix.problem.left(&error.message)));
                    self.trace = None;
                }
            }
        }
        self.sort();
    }

    fn sort(&mut self) {
        self.fixes.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        self.unfixed.sort_by_key(|it| (it.problem.path.clone(), it.problem.line, it.problem.test.clone()));
    }
}

impl Fix {
    pub fn mends(&self, finding: &Finding) -> bool {
        let Problem { rule, test, member, anchor, .. } = &self.problem;
        (rule.as_str(), test, *anchor) == (finding.rule.name(), &finding.test, finding.location.span.start)
            && member == gap::member(finding)
    }
}

impl Problem {
    fn left(&self, reason: &str) -> Unfixed {
        Unfixed { problem: self.clone(), reason: reason.to_owned() }
    }
}
