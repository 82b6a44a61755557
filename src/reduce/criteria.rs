//! What a reduced suite can be asked to keep, and the matrix of those requirements.

use std::borrow::Cow;

use clap::ValueEnum;
use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::matrix::{Matrix, ascending};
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
}

impl Criterion {
    /// The default. Each is a way for a test to notice a fault that another test on the same lines would miss.
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Those of all criteria that `trace` has the facts for.
    pub fn recorded_in(trace: &Trace) -> Vec<Self> {
        match trace.origin {
            Origin::Agent => Self::all().to_vec(),
            Origin::Teamscale | Origin::Lcov => vec![Self::Lines],
        }
    }

    /// What `test` can be relied on for. One that did not pass notices nothing new, and so stands in for no other.
    pub fn met_by<'a>(self, trace: &Trace, test: &'a TestTrace) -> Cow<'a, RoaringBitmap> {
        let is_plain_coverage = matches!(self, Self::Lines | Self::Methods | Self::Branches);
        if test.outcome != Outcome::Passed || test.inexact.is_some() && !is_plain_coverage {
            return Cow::default();
        }
        match self {
            Self::Lines => Cow::Borrowed(&test.covered),
            Self::Methods => Cow::Borrowed(&test.methods),
            Self::Branches => Cow::Borrowed(&test.branches),
            Self::Checked => Cow::Borrowed(&test.checked),
            Self::Reached => Cow::Borrowed(&test.reached),
            Self::Noticed => Cow::Borrowed(&test.noticed),
            Self::Decisions => Cow::Owned(checked_branches(trace, test)),
            Self::Boundaries => Cow::Owned(&test.boundaries & &test.checked),
            Self::Returns => Cow::Owned(checked_returns(trace, test)),
            Self::Writes => Cow::Borrowed(&test.checked_sites),
            Self::Exceptions => Cow::Borrowed(&test.expected),
        }
    }

    fn width(self, trace: &Trace) -> u32 {
        (match self {
            Self::Methods => trace.methods.len(),
            Self::Branches | Self::Decisions => trace.branches.len(),
            Self::Writes => trace.sites.len(),
            Self::Returns => 2 * trace.lines.len(),
            Self::Lines | Self::Checked | Self::Reached | Self::Noticed | Self::Boundaries | Self::Exceptions => {
                trace.lines.len()
            }
        }) as u32
    }
}

/// Refuses criteria that the trace cannot judge: they would hold for any suite, even an empty one.
pub fn require_recorded(trace: &Trace, criteria: &[Criterion]) -> Result<()> {
    let recorded = Criterion::recorded_in(trace);
    if criteria.iter().any(|criterion| !recorded.contains(criterion)) {
        return Err(Error::new("imported coverage has no checked data: it says only which lines each test ran")
            .with_help("run `assertgap trace` to record more, or keep lines alone with `--keep lines`"));
    }
    if trace.tests.iter().all(|test| Criterion::Lines.met_by(trace, test).is_empty()) {
        return Err(Error::new("no test in the trace both passed and ran production code")
            .with_help("make the tests pass, then run `assertgap trace` again"));
    }
    let has_checked_data = trace.tests.iter().any(|test| !Criterion::Checked.met_by(trace, test).is_empty());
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
pub fn matrix(trace: &Trace, tests: &[usize], criteria: &[Criterion]) -> Matrix {
    let row = |&test: &usize| {
        let (mut requirements, mut offset) = (Vec::new(), 0);
        for criterion in criteria {
            criterion.met_by(trace, &trace.tests[test]).iter().for_each(|index| requirements.push(offset + index));
            offset += criterion.width(trace);
        }
        ascending(requirements)
    };
    Matrix { rows: tests.par_iter().map(row).collect() }
}

fn checked_branches(trace: &Trace, test: &TestTrace) -> RoaringBitmap {
    let is_checked = |&branch: &u32| {
        let line = trace.lines.binary_search(&trace.branches[branch as usize].line);
        line.is_ok_and(|line| test.checked.contains(line as u32))
    };
    ascending(test.branches.iter().filter(is_checked))
}

fn checked_returns(trace: &Trace, test: &TestTrace) -> RoaringBitmap {
    let others = (&test.returned_other & &test.checked).into_iter().map(|line| trace.lines.len() as u32 + line);
    ascending((&test.returned_zero & &test.checked).into_iter().chain(others))
}
