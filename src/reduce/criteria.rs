//! What a reduced suite can be asked to keep, and the matrix of those requirements.

use std::borrow::Cow;

use clap::ValueEnum;
use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::matrix::{Matrix, ascending};
use super::unmocked::Unmocked;
use crate::error::{Error, Result};
use crate::trace::{Origin, Outcome, TestTrace, Trace};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Criterion {
    /// Every line that a test ran
    Lines,
    /// Every method that a test ran
    Methods,
    /// Every branch outcome that a test took
    Branches,
    /// Every line that an assertion depended on
    Checked,
    /// Every line whose value reached an assertion, and did not only steer it
    Reached,
    /// Every line where a fault would fail a test, by an assertion or a crash
    Noticed,
    /// Every branch outcome on a checked line
    Decisions,
    /// Every checked line that compared equal values with <, <=, > or >=
    Boundaries,
    /// Every checked return, once with zero, false or null and once with another value
    Returns,
    /// Every write, and every call on a mock, that an assertion depended on
    Writes,
    /// Every line that led to an exception which a test expected
    Exceptions,
    /// Every method that ran with a real library, such as a database, mapper or validator, and not a mock of it
    Unmocked,
    /// Every fault that `assertgap prove` saw killed
    Kills,
}

/// What is known of the tests.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub trace: &'a Trace,
    /// For each test of the trace, the faults that a proof saw it kill.
    pub proved: Option<&'a Matrix>,
}

impl<'a> From<&'a Trace> for Facts<'a> {
    fn from(trace: &'a Trace) -> Self {
        Self { trace, proved: None }
    }
}

impl Criterion {
    /// All that need no proof. Each is a way for a test to notice a fault that another test on the same lines would miss.
    pub fn traced() -> &'static [Self] {
        &Self::value_variants()[..Self::Kills as usize]
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Those of all criteria that there are facts for.
    pub fn recorded_in(facts: Facts) -> Vec<Self> {
        match facts.trace.origin {
            Origin::Agent if facts.proved.is_some() => Self::value_variants().to_vec(),
            Origin::Agent => Self::traced().to_vec(),
            Origin::Teamscale | Origin::Lcov => vec![Self::Lines],
        }
    }

    /// For each test of the trace, what a tier can rely on it for.
    pub fn rows(self, facts: Facts<'_>) -> Vec<Cow<'_, RoaringBitmap>> {
        let trace = facts.trace;
        let needs_no_slice =
            matches!(self, Self::Lines | Self::Methods | Self::Branches | Self::Unmocked | Self::Kills);
        let has_unit_tests = trace.tests.iter().any(|test| !test.is_integration);
        let unmocked = if self == Self::Unmocked { Unmocked::of(trace) } else { Unmocked::default() };
        let row = |(index, test)| {
            let TestTrace { outcome, inexact, is_integration, .. } = test as &TestTrace;
            // One that did not pass notices nothing new, and the command that runs a tier runs no integration test.
            let stands_in = *outcome == Outcome::Passed && !(*is_integration && has_unit_tests);
            match stands_in && (inexact.is_none() || needs_no_slice) {
                true => self.met_by(facts, &unmocked, index),
                false => Cow::default(),
            }
        };
        trace.tests.par_iter().enumerate().map(row).collect()
    }

    /// Any filter turns off the check for unused stubs in Mockito's runner, so what rests on that does not count.
    fn met_by<'a>(self, facts: Facts<'a>, unmocked: &Unmocked, index: usize) -> Cow<'a, RoaringBitmap> {
        let (trace, test) = (facts.trace, &facts.trace.tests[index]);
        let checked = || without(&test.checked, &test.checked_by_runner);
        match self {
            Self::Lines => Cow::Borrowed(&test.covered),
            Self::Methods => Cow::Borrowed(&test.methods),
            Self::Branches => Cow::Borrowed(&test.branches),
            Self::Checked => checked(),
            Self::Reached => without(&test.reached, &test.checked_by_runner),
            Self::Noticed => without(&test.noticed, &test.checked_by_runner),
            Self::Decisions => Cow::Owned(checked_branches(trace, test, &checked())),
            Self::Boundaries => Cow::Owned(&test.boundaries & &*checked()),
            Self::Returns => Cow::Owned(checked_returns(trace, test, &checked())),
            Self::Writes => without(&test.checked_sites, &test.sites_checked_by_runner),
            Self::Exceptions => Cow::Borrowed(&test.expected),
            Self::Unmocked => Cow::Owned(unmocked.met_by(test)),
            Self::Kills => facts.proved.map(|kills| Cow::Borrowed(&kills.rows[index])).unwrap_or_default(),
        }
    }
}

/// Refuses criteria that the trace cannot judge: they would hold for any suite, even an empty one.
pub fn require_recorded(facts: Facts, criteria: &[Criterion]) -> Result<()> {
    if criteria.contains(&Criterion::Kills) && facts.proved.is_none() {
        return Err(
            Error::new("there is no proof of these sources, so no kills to keep").with_help("run `assertgap prove`")
        );
    }
    let recorded = Criterion::recorded_in(facts);
    if criteria.iter().any(|criterion| !recorded.contains(criterion)) {
        return Err(Error::new("imported coverage has no checked data: it says only which lines each test ran")
            .with_help("run `assertgap trace` to record more, or keep lines alone with `--keep lines`"));
    }
    if Criterion::Lines.rows(facts).iter().all(|row| row.is_empty()) {
        return Err(Error::new("no test in the trace both passed and ran production code")
            .with_help("make the tests pass, then run `assertgap trace` again"));
    }
    let has_checked_data = Criterion::Checked.rows(facts).iter().any(|row| !row.is_empty());
    if criteria.contains(&Criterion::Checked) && !has_checked_data {
        return Err(Error::new("the trace has no checked data: no assertion that it knows depended on any line")
            .with_help(
                "name your own assertion methods in the `assertions` setting and run `assertgap trace` again, \
                 or keep lines alone with `--keep lines`",
            ));
    }
    Ok(())
}

/// Has a row for each of `tests`, in that order, and a range of requirements for each criterion.
pub fn matrix(facts: Facts, tests: &[usize], criteria: &[Criterion]) -> Matrix {
    let parts: Vec<_> = criteria.iter().map(|criterion| criterion.rows(facts)).collect();
    let width = |rows: &Vec<Cow<RoaringBitmap>>| rows.iter().filter_map(|row| row.as_ref().max()).max();
    let widths: Vec<u32> = parts.iter().map(|rows| width(rows).map_or(0, |greatest| greatest + 1)).collect();
    let row = |&test: &usize| {
        let (mut requirements, mut offset) = (Vec::new(), 0);
        for (rows, width) in parts.iter().zip(&widths) {
            rows[test].iter().for_each(|index| requirements.push(offset + index));
            offset += width;
        }
        ascending(requirements)
    };
    Matrix { rows: tests.par_iter().map(row).collect() }
}

fn without<'a>(set: &'a RoaringBitmap, others: &RoaringBitmap) -> Cow<'a, RoaringBitmap> {
    if others.is_empty() { Cow::Borrowed(set) } else { Cow::Owned(set - others) }
}

fn checked_branches(trace: &Trace, test: &TestTrace, checked: &RoaringBitmap) -> RoaringBitmap {
    let is_checked = |&branch: &u32| {
        let line = trace.lines.binary_search(&trace.branches[branch as usize].line);
        line.is_ok_and(|line| checked.contains(line as u32))
    };
    ascending(test.branches.iter().filter(is_checked))
}

fn checked_returns(trace: &Trace, test: &TestTrace, checked: &RoaringBitmap) -> RoaringBitmap {
    let others = (&test.returned_other & checked).into_iter().map(|line| trace.lines.len() as u32 + line);
    ascending((&test.returned_zero & checked).into_iter().chain(others))
}
