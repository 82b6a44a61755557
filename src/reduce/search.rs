//! Chooses a suite from matrices: runs the algorithm asked for, breaks ties, and verifies the answer.

use std::time::Instant;

use clap::ValueEnum;
use roaring::RoaringBitmap;

use super::depth::{self, Evidence};
use super::heuristics;
use super::ilp::{self, Solved, total};
use super::matrix::Matrix;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Algorithm {
    /// Integer linear programming: the least cost, with proof
    Ilp,
    /// Harrold, Gupta and Soffa: the rarest requirements first
    Hgs,
    /// Essential tests, then greedy
    Ge,
    /// Drop one-to-one redundant tests, then essential tests, then greedy
    Gre,
}

impl Algorithm {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ilp => "ILP",
            Self::Hgs => "HGS",
            Self::Ge => "GE",
            Self::Gre => "GRE",
        }
    }
}

pub struct Search<'a> {
    pub required: &'a Matrix,
    /// What decides between equal suites of the ILP. Without it, the order of the tests does.
    pub evidence: Option<Evidence<'a>>,
    /// Above zero.
    pub costs: &'a [u64],
    /// Tests that must stay.
    pub fixed: &'a [usize],
    pub deadline: Instant,
}

pub struct Found {
    /// Ascending.
    pub tests: Vec<usize>,
    pub proof: Proof,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Optimal,
    /// A heuristic proves nothing.
    None,
    CostsAtLeast(u64),
    /// Of the requirements, within the budget.
    MeetsAtMost(u64),
}

impl Search<'_> {
    /// Meets every requirement.
    pub fn cover(&self, algorithm: Algorithm) -> Result<Found> {
        let heuristic = match algorithm {
            Algorithm::Ilp => return self.cover_or_pay(&Matrix::default(), 0),
            Algorithm::Hgs => heuristics::hgs,
            Algorithm::Ge => heuristics::ge,
            Algorithm::Gre => heuristics::gre,
        };
        let tests = members(&self.with_fixed(&heuristic(&self.left_by_fixed(self.required))));
        self.verified(Found { tests, proof: Proof::None }, &self.required.requirements())
    }

    /// Meets every requirement, and pays `penalty` for each of `kills` that it loses: Black's bi-criteria model.
    ///
    /// Losing a mutant is modelled as one more test, which costs the penalty and meets that mutant alone. The model
    /// is then a plain cover, and has the same presolve.
    pub fn cover_or_pay(&self, kills: &Matrix, penalty: u64) -> Result<Found> {
        let (kills, weights) = kills.merged();
        let offset = self.required.width() as u32;
        let with_kills = |(row, kills): (&RoaringBitmap, &RoaringBitmap)| {
            row.iter().chain(kills.iter().map(|group| offset + group)).collect()
        };
        let joined: Matrix = self.required.rows.iter().zip(&kills.rows).map(with_kills).collect();
        let wanted = if weights.is_empty() { self.required } else { &joined };

        let (mut model, mut costs) = (self.left_by_fixed(wanted), self.costs.to_vec());
        for group in kills.requirements() - self.met_by_fixed(&kills) {
            model.rows.push(RoaringBitmap::from([offset + group]));
            costs.push(penalty * weights[group as usize]);
        }
        let Solved { mut tests, bound } = ilp::cheapest_cover(&model, &costs, self.deadline);
        drop(model);
        let proof = match total(&costs, &tests) == bound {
            true => Proof::Optimal,
            false => Proof::CostsAtLeast(bound + total(self.costs, self.fixed)),
        };
        tests.retain(|&test| test < self.costs.len());
        let mut suite = self.with_fixed(&tests);
        if let Some(evidence) = self.evidence {
            depth::deepen(wanted, evidence, self.costs, self.fixed, &mut suite);
        }
        self.verified(Found { tests: members(&suite), proof }, &self.required.requirements())
    }

    /// Meets as many requirements as `budget` allows, and spends the rest on depth. Costs are microseconds.
    pub fn within(&self, budget: u64) -> Result<Found> {
        self.require_enough(budget)?;
        let (model, left) = (self.left_by_fixed(self.required), budget - total(self.costs, self.fixed));
        let halfway = Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / 2;
        let cover = ilp::cheapest_cover(&model, self.costs, halfway);
        let solved = match total(self.costs, &cover.tests) <= left {
            true => Solved { tests: cover.tests, bound: model.requirements().len() },
            false => ilp::most_within(&model, self.costs, left, self.deadline),
        };
        let useful: Vec<usize> = solved.tests.into_iter().filter(|&test| !model.rows[test].is_empty()).collect();
        let mut suite = self.with_fixed(&useful);
        let promised = self.required.met_by(&members(&suite));
        let spare = left - total(self.costs, &useful);
        if let Some(evidence) = self.evidence {
            depth::fill(evidence, self.costs, spare, &mut suite);
        }

        let tests = members(&suite);
        let bound = solved.bound + self.met_by_fixed(self.required).len();
        let proof =
            if self.required.met_by(&tests).len() >= bound { Proof::Optimal } else { Proof::MeetsAtMost(bound) };
        if total(self.costs, &tests) > budget {
            return Err(unverified());
        }
        self.verified(Found { tests, proof }, &promised)
    }

    /// A build takes an empty filter to mean every test, so an empty suite is no answer.
    fn require_enough(&self, budget: u64) -> Result<()> {
        let useful = self.costs.iter().zip(&self.required.rows).filter(|(_, row)| !row.is_empty());
        let (needed, problem) = match self.fixed.len() {
            0 => (useful.map(|(&cost, _)| cost).min().unwrap_or(0), "no test that meets a requirement fits".into()),
            count => (total(self.costs, self.fixed), format!("the tests that must stay ({count}) do not fit")),
        };
        if needed > budget {
            let help = format!("pass `--budget {}` or more", needed.div_ceil(1000) as f64 / 1e3);
            return Err(Error::new(format!("{problem} in the budget")).with_help(help));
        }
        Ok(())
    }

    fn met_by_fixed(&self, matrix: &Matrix) -> RoaringBitmap {
        if matrix.rows.is_empty() { RoaringBitmap::new() } else { matrix.met_by(self.fixed) }
    }

    fn left_by_fixed(&self, matrix: &Matrix) -> Matrix {
        matrix.without(&self.met_by_fixed(matrix))
    }

    fn with_fixed(&self, tests: &[usize]) -> RoaringBitmap {
        tests.iter().chain(self.fixed).map(|&test| test as u32).collect()
    }

    /// Checks the answer against the matrix as it was given, trusting neither presolve nor the solver.
    fn verified(&self, found: Found, promised: &RoaringBitmap) -> Result<Found> {
        let has_fixed = self.fixed.iter().all(|test| found.tests.binary_search(test).is_ok());
        let is_valid = has_fixed && promised.is_subset(&self.required.met_by(&found.tests));
        if is_valid { Ok(found) } else { Err(unverified()) }
    }
}

fn members(suite: &RoaringBitmap) -> Vec<usize> {
    suite.iter().map(|test| test as usize).collect()
}

fn unverified() -> Error {
    Error::new("the reduced suite failed its verification, which is a bug in assertgap")
        .with_help("please report it; `--algorithm hgs` does not use the solver")
}
