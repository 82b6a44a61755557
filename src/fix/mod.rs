//! Writes the assertion that closes a gap, and proves that it does. `docs/fix.md` gives the method.
//!
//! Claims are found and tried on warm workers. One build of a copy of the project then confirms them all.

mod candidate;
mod change;
mod claim;
mod confirm;
mod file;
mod imports;
mod lab;
mod omission;
mod place;
mod plan;
mod saved;
mod search;
mod style;
mod target;
mod test;
mod unfinished;
mod vet;
mod vocabulary;
mod workshop;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use plan::plan;
pub use saved::{save, saved};

use crate::project::Project;
use crate::prove::Fault;
use crate::rules::{Finding, Location, Rule, TestResult, proved};
use crate::trace::Trace;
use crate::triage::{sites, subject};

pub const CAVEAT: &str = "Each expected value is what the code does today, which may not be what it should do. Read it before you commit it.";

pub struct Request<'a> {
    /// What to mend.
    pub findings: &'a [Finding],
    /// Findings of other tests, any of which could close the same gap.
    pub alternatives: &'a [Finding],
    /// The faults of a proof that changed a value in some test, and failed none.
    pub survivors: Vec<&'a Fault>,
    pub tests: &'a [TestResult],
    /// The tests that are known to fail already.
    pub failing: BTreeSet<String>,
    /// Each finding is to be mended in its own test.
    pub is_strict: bool,
    pub wants_trace: bool,
    /// The user named a build command, which may not be the one that made the project's classes.
    pub has_own_command: bool,
}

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

/// A finding, narrowed to one of its statements, or a survivor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub rule: String,
    pub test: String,
    /// The field or the mock's method; empty for a vacuous assertion.
    pub member: String,
    /// The statement that goes unchecked, or the vacuous assertion.
    pub path: String,
    pub line: u32,
    /// What a survivor does, as in "`<` becomes `<=`".
    pub fault: Option<String>,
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
        let Problem { rule, test, member, path, line, anchor, .. } = &self.problem;
        match finding.rule {
            _ if rule != finding.rule.name() => false,
            Rule::SurvivingFault => sites(finding).iter().any(|site| (&site.path, site.line) == (path, *line)),
            _ => (test, member.as_str(), *anchor) == (&finding.test, subject(finding), finding.location.span.start),
        }
    }
}

impl Problem {
    pub fn is_vacuous(&self) -> bool {
        self.rule == Rule::VacuousAssertion.name()
    }

    fn of(finding: &Finding, statement: &Location) -> Self {
        Self {
            rule: finding.rule.name().to_owned(),
            test: finding.test.clone(),
            member: subject(finding).to_owned(),
            path: statement.path.clone(),
            line: statement.line,
            fault: None,
            anchor: finding.location.span.start,
        }
    }

    fn of_fault(project: &Project, fault: &Fault) -> Self {
        let problem = Self::of(&proved::finding(project, fault), &proved::location(project, fault));
        let test = Some(problem.test.clone()).filter(|test| !test.is_empty()).or(fault.tests().first().cloned());
        Self { test: test.unwrap_or_default(), fault: Some(fault.description.clone()), ..problem }
    }

    fn left(&self, reason: &str) -> Unfixed {
        Unfixed { problem: self.clone(), reason: reason.to_owned() }
    }
}
