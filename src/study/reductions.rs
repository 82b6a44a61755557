//! Chen et al.'s experiment: how assertions relate to what coverage-based reduction saves and loses.

use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::statistics::{Correlation, spearman};
use crate::error::Result;
use crate::reduce::criteria::matrix;
use crate::reduce::mutants::{Losses, ratio};
use crate::reduce::{Algorithm, Criterion, Evidence, Matrix, Proof, Search};
use crate::trace::{Outcome, Trace};

pub const TECHNIQUES: [Algorithm; 4] = [Algorithm::Hgs, Algorithm::Ge, Algorithm::Gre, Algorithm::Ilp];
const CRITERIA: [Criterion; 2] = [Criterion::Lines, Criterion::Methods];

/// For each of the thousands of programs that one study solves.
const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy)]
pub struct Sampling {
    pub suites: u32,
    pub seed: u64,
}

#[derive(Debug, Clone)]
pub struct Reductions {
    /// The tests that passed and were traced in full. The paper, too, leaves out those that it could not slice.
    pub tests: u64,
    pub assertions: u64,
    pub assertion_coverage: Option<f64>,
    pub has_mutants: bool,
    /// One for each technique and criterion.
    pub experiments: Vec<Experiment>,
    /// Table IV: the whole suite, reduced by each variant of the ILP.
    pub comparison: Vec<(&'static str, Losses)>,
    /// How many of the programs reached their time limit.
    pub unproved: usize,
}

#[derive(Debug, Clone)]
pub struct Experiment {
    pub technique: Algorithm,
    pub criterion: Criterion,
    /// One for each random suite.
    pub samples: Vec<Sample>,
}

/// One reduction of one suite. Each ratio is the part that the reduction took away.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub losses: Losses,
    pub assertion_coverage: Option<f64>,
    pub assertion_count: Option<f64>,
    is_unproved: bool,
}

/// A measure of a sample, with its name.
pub type Measure = (&'static str, fn(&Sample) -> Option<f64>);

pub const ASSERTION_MEASURES: [Measure; 2] =
    [("assertion coverage", |sample| sample.assertion_coverage), ("assertion count", |sample| sample.assertion_count)];
pub const SIZE_REDUCTION: Measure = ("size reduction", |sample| sample.losses.size_reduction());
pub const LOSS: Measure = ("loss", |sample| sample.losses.loss());

impl Experiment {
    pub fn points(&self, x: Measure, y: Measure) -> Vec<(f64, f64)> {
        self.samples.iter().filter_map(|sample| x.1(sample).zip(y.1(sample))).collect()
    }

    pub fn correlation(&self, x: Measure, y: Measure) -> Option<Correlation> {
        spearman(&self.points(x, y))
    }
}

impl Reductions {
    pub fn experiment(&self, technique: Algorithm, criterion: Criterion) -> Option<&Experiment> {
        self.experiments.iter().find(|one| one.technique == technique && one.criterion == criterion)
    }

    /// The trace has checked data, and `kills` has a row for each of its tests.
    pub fn of(trace: &Trace, kills: Option<&Matrix>, sampling: Sampling) -> Result<Self> {
        let pool = Pool::new(trace, kills, sampling.seed);
        let suite = |index: u32| pool.random_suite(sampling.seed, index);
        let mut experiments = Vec::new();
        for criterion in CRITERIA {
            let required = matrix(trace.into(), &pool.tests, &[criterion]);
            for technique in TECHNIQUES {
                let sample = |index: u32| pool.reduce(&suite(index), &required, None, technique);
                let samples = (0..sampling.suites).into_par_iter().map(sample).collect::<Result<_>>()?;
                experiments.push(Experiment { technique, criterion, samples });
            }
        }
        let comparison = pool.compare(trace)?;
        let samples = experiments.iter().flat_map(|experiment| &experiment.samples);
        Ok(Self {
            tests: pool.tests.len() as u64,
            assertions: pool.assertions.iter().sum(),
            assertion_coverage: ratio(pool.checked.requirements().len(), trace.lines.len() as u64),
            has_mutants: kills.is_some(),
            unproved: samples.chain(comparison.iter().map(|row| &row.1)).filter(|sample| sample.is_unproved).count(),
            comparison: comparison.into_iter().map(|(name, sample)| (name, sample.losses)).collect(),
            experiments,
        })
    }
}

/// The tests that suites are drawn from. A suite holds indexes into `tests`, as the other fields have rows.
struct Pool {
    /// Indexes into the trace, shuffled, since the reducers give ties to the earlier test.
    tests: Vec<usize>,
    checked: Matrix,
    kills: Matrix,
    assertions: Vec<u64>,
}

impl Pool {
    fn new(trace: &Trace, kills: Option<&Matrix>, seed: u64) -> Self {
        let is_judged =
            |&test: &usize| trace.tests[test].outcome == Outcome::Passed && trace.tests[test].inexact.is_none();
        let mut tests: Vec<usize> = (0..trace.tests.len()).filter(is_judged).collect();
        tests.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Self {
            checked: matrix(trace.into(), &tests, &[Criterion::Checked]),
            kills: kills.map_or_else(|| matrix(trace.into(), &tests, &[]), |kills| kills.select(&tests)),
            assertions: tests.iter().map(|&test| trace.tests[test].assertions.into()).collect(),
            tests,
        }
    }

    /// Each suite has a random stream of its own, so no result depends on the order of the work.
    fn random_suite(&self, seed: u64, index: u32) -> Vec<usize> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(u64::from(index) + 1);
        let mut suite: Vec<usize> = (0..self.tests.len()).collect();
        suite.shuffle(&mut random);
        suite.truncate(random.random_range(1..=self.tests.len()));
        suite
    }

    fn compare(&self, trace: &Trace) -> Result<Vec<(&'static str, Sample)>> {
        let whole: Vec<usize> = (0..self.tests.len()).collect();
        let evidence =
            Evidence { matrix: &matrix(trace.into(), &self.tests, Criterion::traced()), assertions: &self.assertions };
        let variants = [
            ("lines", &[Criterion::Lines][..], None),
            ("lines,checked", &[Criterion::Lines, Criterion::Checked], None),
            ("default", Criterion::traced(), Some(evidence)),
        ];
        let reduce = |(name, criteria, evidence)| {
            Ok((name, self.reduce(&whole, &matrix(trace.into(), &self.tests, criteria), evidence, Algorithm::Ilp)?))
        };
        variants.into_iter().map(reduce).collect()
    }

    /// `evidence` has a row for each test of the suite.
    fn reduce(&self, suite: &[usize], required: &Matrix, evidence: Option<Evidence>, by: Algorithm) -> Result<Sample> {
        let (required, costs) = (&required.select(suite), &vec![1; suite.len()]);
        let found =
            Search { required, evidence, costs, fixed: &[], deadline: Instant::now() + TIME_LIMIT }.cover(by)?;
        let kept: Vec<usize> = found.tests.iter().map(|&row| suite[row]).collect();
        let reduction = |measure: &dyn Fn(&[usize]) -> u64| {
            let before = measure(suite);
            ratio(before - measure(&kept), before)
        };
        Ok(Sample {
            losses: Losses::of(&self.kills, suite, &kept),
            assertion_coverage: reduction(&|tests| self.checked.met_by(tests).len()),
            assertion_count: reduction(&|tests| tests.iter().map(|&test| self.assertions[test]).sum()),
            is_unproved: matches!(found.proof, Proof::CostsAtLeast(_)),
        })
    }
}
