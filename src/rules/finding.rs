//! What `check` concludes: a verdict for each test, and findings.

use std::cmp::Ordering;
use std::ops::Range;

use super::Rule;
use crate::project::Skipped;

#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Sorted by id.
    pub tests: Vec<TestResult>,
    /// Sorted by path, line, test and field. An inherited test has findings for each class that runs it.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    /// For stderr: what the run relied on, such as how much of a trace was fresh.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct TestResult {
    pub id: String,
    /// The method's name, where it is declared.
    pub location: Location,
    /// From the first annotation to the closing brace.
    pub lines: Range<u32>,
    pub assertions: u32,
    pub verdict: Verdict,
    /// The verdict by the letter of Definition 4, which exempts no write that a call in the body makes.
    pub by_the_letter: Verdict,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Adequate,
    Inadequate,
    /// Holds the reason: a short phrase, the same for every test that shares it.
    Unknown(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Static,
    Trace,
    /// Only a finding has this.
    Proof,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: String,
    pub line: u32,
    /// Bytes of the source's text.
    pub span: Range<usize>,
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.path, self.span.start, self.span.end).cmp(&(&other.path, other.span.start, other.span.end))
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub test: String,
    /// In test code: the call that makes the write, the vacuous assertion, or the test's name.
    pub location: Location,
    pub message: String,
    /// A few words to print under `location`.
    pub label: String,
    /// What to write to mend it.
    pub help: String,
    pub evidence: Evidence,
    pub detail: Detail,
    /// It is a warning, whatever the level of its rule.
    pub is_advice: bool,
}

#[derive(Debug, Clone)]
pub enum Detail {
    None,
    /// For `unchecked-state`, `unchecked-output` and `unchanged-state`: one finding for each field.
    /// For `surviving-fault`, the field is the value that went wrong, and the writes are the faults.
    Field(FieldDetail),
    Effect(EffectDetail),
}

#[derive(Debug, Clone)]
pub struct FieldDetail {
    /// Named by its declaring class, as in `shop.Cart.total`.
    pub field: String,
    pub writes: Vec<Location>,
    /// Best first, as in `getTotal()`, or a bare field name.
    pub observers: Vec<String>,
    /// The same test checks another execution of the same statement.
    pub partial: bool,
    /// How the test can name the written object after the call, as in `cart` or `order.getLines()`.
    pub receiver: Option<String>,
}

#[derive(Debug, Clone)]
pub struct EffectDetail {
    /// The call on the mock, in production code.
    pub call: Location,
    /// As in `shop.Mailer.send`.
    pub method: String,
    /// The test's name for the mock.
    pub mock: Option<String>,
}
