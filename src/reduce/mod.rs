//! Picks a fast tier of tests from a trace: reducers over a matrix of tests and requirements.

pub mod criteria;
mod depth;
mod heuristics;
mod ilp;
mod matrix;
pub mod mutants;
mod presolve;
mod search;
mod stand_ins;
mod staying;
#[cfg(test)]
mod tests;
mod unmocked;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use roaring::RoaringBitmap;

pub use criteria::{Criterion, Facts};
pub use depth::Evidence;
pub use matrix::Matrix;
use mutants::Losses;
pub use search::{Algorithm, Proof, Search};

use crate::error::{Error, Result};
use crate::trace::Trace;

/// What one test costs when tests are counted. A lost kill can then cost a fraction of a test.
const TEST_COST: u64 = 1000;

#[derive(Debug, Clone)]
pub struct Options {
    pub algorithm: Algorithm,
    pub keep: Vec<Criterion>,
    pub goal: Goal,
    /// Patterns for the tests that must stay.
    pub always: Vec<String>,
    /// The traced files that have changed since.
    pub stale: BTreeSet<String>,
    /// For each test of the trace, the faults that a proof saw it kill.
    pub proved: Option<Matrix>,
    pub seed: u64,
    pub time_limit: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    Least(Cost),
    /// Black's model. The weight runs from 0, where only cost counts, to 1, where no kill may be lost.
    Balance(Cost, f64),
    /// The most requirements that fit in this time.
    Within(Duration),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Cost {
    Tests,
    Time,
}

#[derive(Debug, Clone)]
pub struct Reduction {
    pub algorithm: Algorithm,
    pub goal: Goal,
    /// Sorted by id, as is `removed`.
    pub kept: Vec<Kept>,
    pub removed: Vec<Removed>,
    /// Every criterion that the trace has the facts for, required or not.
    pub criteria: Vec<Tally>,
    pub optimal: bool,
    /// How good any suite can be, when the solver ran out of time.
    pub bound: Option<Bound>,
    pub losses: Option<Losses>,
}

#[derive(Debug, Clone)]
pub struct Kept {
    pub id: String,
    pub time: Duration,
    /// Why it stays whatever it covers.
    pub reason: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Removed {
    pub id: String,
    pub time: Duration,
    /// Indexes into [`Reduction::kept`].
    pub stand_ins: Vec<usize>,
    /// How many of its requirements no kept test meets. Only a budget leaves any.
    pub unmet: u64,
}

#[derive(Debug, Clone, Copy)]
pub struct Tally {
    pub criterion: Criterion,
    pub required: bool,
    pub before: u64,
    pub after: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bound {
    /// With a weight, this and `Seconds` include the price of the kills lost.
    Tests(f64),
    Seconds(f64),
    Requirements(u64),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Ilp,
            keep: Criterion::traced().to_vec(),
            goal: Goal::Least(Cost::Tests),
            always: Vec::new(),
            stale: BTreeSet::new(),
            proved: None,
            seed: 0,
            time_limit: Duration::from_secs(20),
        }
    }
}

impl Reduction {
    pub fn kept_time(&self) -> Duration {
        self.kept.iter().map(|test| test.time).sum()
    }

    pub fn removed_time(&self) -> Duration {
        self.removed.iter().map(|test| test.time).sum()
    }
}

/// `kills` has a row for each test of the trace. It judges the result, and steers it only under [`Goal::Balance`].
pub fn reduce(trace: &Trace, options: &Options, kills: Option<&Matrix>) -> Result<Reduction> {
    let facts = Facts { trace, proved: options.proved.as_ref() };
    criteria::require_recorded(facts, &options.keep)?;
    let reasons = staying::reasons(trace, options)?;
    // The reducers give ties to the earlier row, so this order is the papers' random choice.
    let mut order: Vec<usize> = (0..trace.tests.len()).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(options.seed));
    let required = criteria::matrix(facts, &order, &options.keep);
    let fixed: Vec<usize> = (0..order.len()).filter(|&row| reasons[order[row]].is_some()).collect();
    let found = choose(facts, options, &order, &required, &fixed, kills)?;

    let (mut kept, mut removed): (Vec<usize>, Vec<usize>) =
        (0..order.len()).partition(|row| found.tests.binary_search(row).is_ok());
    kept.sort_by_key(|&row| order[row]);
    removed.sort_by_key(|&row| order[row]);
    let kept_tests: Vec<usize> = kept.iter().map(|&row| order[row]).collect();
    let met = required.met_by(&kept);
    let time = |test: usize| Duration::from_nanos(trace.tests[test].nanos);
    let describe_kept =
        |&test: &usize| Kept { id: trace.tests[test].id.clone(), time: time(test), reason: reasons[test].clone() };
    let describe_removed = |(&row, stand_ins): (&usize, Vec<usize>)| Removed {
        id: trace.tests[order[row]].id.clone(),
        time: time(order[row]),
        stand_ins: stand_ins.iter().filter_map(|&other| kept_tests.binary_search(&order[other]).ok()).collect(),
        unmet: required.rows[row].difference_len(&met),
    };
    Ok(Reduction {
        algorithm: options.algorithm,
        goal: options.goal,
        kept: kept_tests.iter().map(describe_kept).collect(),
        removed: removed.iter().zip(stand_ins::stand_ins(&required, &kept, &removed)).map(describe_removed).collect(),
        criteria: tallies(facts, &options.keep, &kept_tests),
        optimal: found.proof == Proof::Optimal,
        bound: bound(found.proof, options.goal.cost()),
        losses: kills.map(|kills| Losses::of(kills, &order, &kept_tests)),
    })
}

/// The indexes of the tests that a quick reduction keeps.
pub fn likely_tier(trace: &Trace) -> Result<RoaringBitmap> {
    let tier = reduce(trace, &Options { algorithm: Algorithm::Hgs, ..Options::default() }, None)?;
    let is_kept = |id: &String| tier.kept.binary_search_by(|kept| kept.id.cmp(id)).is_ok();
    Ok((0..).zip(&trace.tests).filter(|(_, test)| is_kept(&test.id)).map(|(index, _)| index).collect())
}

fn choose(
    facts: Facts,
    options: &Options,
    order: &[usize],
    required: &Matrix,
    fixed: &[usize],
    kills: Option<&Matrix>,
) -> Result<search::Found> {
    let trace = facts.trace;
    let costs = costs(trace, order, options.goal.cost())?;
    let recorded = Criterion::recorded_in(facts);
    let is_more_known = options.algorithm == Algorithm::Ilp && options.keep != recorded;
    let known = is_more_known.then(|| criteria::matrix(facts, order, &recorded));
    let assertions: Vec<u64> = order.iter().map(|&test| trace.tests[test].assertions.into()).collect();
    let evidence = Some(Evidence { matrix: known.as_ref().unwrap_or(required), assertions: &assertions });
    let deadline = Instant::now() + options.time_limit;
    let search = Search { required, evidence, costs: &costs, fixed, deadline };
    match (options.goal, kills) {
        (Goal::Balance(_, weight), Some(kills)) if weight > 0.0 => {
            search.cover_or_pay(&kills.select(order), penalty(&costs, weight))
        }
        (Goal::Within(budget), _) => search.within(budget.as_micros() as u64),
        _ => search.cover(options.algorithm),
    }
}

impl Goal {
    pub fn cost(self) -> Cost {
        match self {
            Self::Least(cost) | Self::Balance(cost, _) => cost,
            Self::Within(_) => Cost::Time,
        }
    }
}

/// Time is in microseconds.
fn costs(trace: &Trace, order: &[usize], cost: Cost) -> Result<Vec<u64>> {
    if cost == Cost::Time && trace.tests.iter().all(|test| test.nanos == 0) {
        return Err(Error::new("the trace does not say how long any test took")
            .with_help("run `assertgap trace` to record times, or use `--minimize tests`"));
    }
    let of = |&test: &usize| match cost {
        Cost::Tests => TEST_COST,
        Cost::Time => trace.tests[test].nanos.div_ceil(1000).max(1),
    };
    Ok(order.iter().map(of).collect())
}

/// What a lost kill costs: as much as `weight / (1 - weight)` average tests, and never more than the dearest test
/// and a bit, at which it is always better to keep a killer.
fn penalty(costs: &[u64], weight: f64) -> u64 {
    let average = costs.iter().sum::<u64>() as f64 / costs.len() as f64;
    let enough = costs.iter().max().map_or(1, |dearest| dearest * 2);
    ((average * weight / (1.0 - weight)).round() as u64).clamp(1, enough)
}

fn bound(proof: Proof, cost: Cost) -> Option<Bound> {
    match (proof, cost) {
        (Proof::Optimal | Proof::None, _) => None,
        (Proof::CostsAtLeast(least), Cost::Tests) => Some(Bound::Tests(least as f64 / TEST_COST as f64)),
        (Proof::CostsAtLeast(least), Cost::Time) => Some(Bound::Seconds(least as f64 / 1e6)),
        (Proof::MeetsAtMost(most), _) => Some(Bound::Requirements(most)),
    }
}

fn tallies(facts: Facts, required: &[Criterion], kept: &[usize]) -> Vec<Tally> {
    let tally = |criterion: Criterion| {
        let (mut before, mut after) = (RoaringBitmap::new(), RoaringBitmap::new());
        for (index, row) in criterion.rows(facts).iter().enumerate() {
            let side = if kept.binary_search(&index).is_ok() { &mut after } else { &mut before };
            *side |= &**row;
        }
        Tally {
            criterion,
            required: required.contains(&criterion),
            before: before.union_len(&after),
            after: after.len(),
        }
    };
    Criterion::recorded_in(facts).into_iter().map(tally).collect()
}
