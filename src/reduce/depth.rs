//! Among suites of equal cost, prefers the one that checks more, and checks it more often.
//!
//! A test that meets a requirement is taken to have an even chance of noticing a fault there. So the first such
//! test is worth 1/2, the second 1/4, and so on; a suite's depth is the sum over all requirements. Each
//! assertion counts as a requirement that only its own test meets, since it may check what no slice tells apart.

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::heuristics::{Ranking, value_for_cost};
use super::matrix::Matrix;

/// Nearly every swap is made in the first pass.
const MOST_PASSES: usize = 4;

/// What the first test to meet a requirement is worth.
const FIRST: u64 = 1 << 24;

/// All that is known of each test, required or not.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub matrix: &'a Matrix,
    pub assertions: &'a [u64],
}

/// Swaps tests of `suite` for others that cost no more and add depth over `evidence`. The suite goes on meeting
/// whatever it met of `required`. The `fixed` tests stay.
pub fn deepen(required: &Matrix, evidence: Evidence, costs: &[u64], fixed: &[usize], suite: &mut RoaringBitmap) {
    let members = || suite.iter().map(|test| test as usize);
    let (mut holders, mut depth) = (Holders::new(required, members()), Depth::new(evidence, members()));
    let fixed: RoaringBitmap = fixed.iter().map(|&test| test as u32).collect();
    for _ in 0..MOST_PASSES {
        let before = suite.clone();
        for newcomer in (0..costs.len()).filter(|&test| !before.contains(test as u32)) {
            let may_leave = |&test: &usize| costs[newcomer] <= costs[test] && !fixed.contains(test as u32);
            let swaps = holders.replaceable_by(newcomer).into_iter().filter(may_leave);
            let best = swaps.map(|leaver| (depth.change(leaver, newcomer), leaver)).max();
            if let Some((1.., leaver)) = best {
                holders.remove(leaver);
                holders.add(newcomer);
                depth.remove(leaver);
                depth.add(newcomer);
                suite.remove(leaver as u32);
                suite.insert(newcomer as u32);
            }
        }
        if *suite == before {
            break;
        }
    }
}

/// Spends what is left of a budget on the tests that add the most depth for their cost.
pub fn fill(evidence: Evidence, costs: &[u64], mut left: u64, suite: &mut RoaringBitmap) {
    let mut depth = Depth::new(evidence, suite.iter().map(|test| test as usize));
    let mut ranking = Ranking::of((0..costs.len()).filter(|&test| !suite.contains(test as u32)));
    while let Some(test) = ranking.pop(|test| {
        (costs[test] <= left).then(|| value_for_cost(depth.worth(test, &evidence.matrix.rows[test], 0), costs[test]))
    }) {
        depth.add(test);
        left -= costs[test];
        suite.insert(test as u32);
    }
}

struct Depth<'a> {
    matrix: &'a Matrix,
    assertions: &'a [u64],
    counts: Vec<u32>,
}

impl<'a> Depth<'a> {
    fn new(Evidence { matrix, assertions }: Evidence<'a>, suite: impl Iterator<Item = usize>) -> Self {
        Self { matrix, assertions, counts: matrix.counts(suite) }
    }

    /// What a test adds by its assertions and `requirements`, when it is already counted `counted` times.
    fn worth(&self, test: usize, requirements: &RoaringBitmap, counted: u32) -> u64 {
        let worth = |requirement: u32| FIRST.unbounded_shr(self.counts[requirement as usize] - counted);
        FIRST * self.assertions[test] + requirements.iter().map(worth).sum::<u64>()
    }

    fn change(&self, leaver: usize, newcomer: usize) -> i64 {
        let (old, new) = (&self.matrix.rows[leaver], &self.matrix.rows[newcomer]);
        self.worth(newcomer, &(new - old), 0) as i64 - self.worth(leaver, &(old - new), 1) as i64
    }

    fn add(&mut self, test: usize) {
        self.matrix.rows[test].iter().for_each(|requirement| self.counts[requirement as usize] += 1);
    }

    fn remove(&mut self, test: usize) {
        self.matrix.rows[test].iter().for_each(|requirement| self.counts[requirement as usize] -= 1);
    }
}

/// Knows the requirements that just one test of the suite meets.
struct Holders<'a> {
    matrix: &'a Matrix,
    /// For each requirement, how many tests meet it and the XOR of their indexes: with one test, its index.
    requirements: Vec<(u32, u32)>,
    /// For each test, how many requirements it alone meets.
    alone: Vec<u32>,
}

impl<'a> Holders<'a> {
    fn new(matrix: &'a Matrix, suite: impl Iterator<Item = usize>) -> Self {
        let mut holders =
            Self { matrix, requirements: vec![(0, 0); matrix.width()], alone: vec![0; matrix.rows.len()] };
        suite.for_each(|test| holders.add(test));
        holders
    }

    /// The tests whose own requirements `newcomer` meets, all of them.
    fn replaceable_by(&self, newcomer: usize) -> Vec<usize> {
        let mut shared: FxHashMap<usize, u32> = FxHashMap::default();
        self.matrix.rows[newcomer].iter().for_each(|requirement| {
            if let (1, holder) = self.requirements[requirement as usize] {
                *shared.entry(holder as usize).or_default() += 1;
            }
        });
        shared.into_iter().filter(|&(holder, count)| count == self.alone[holder]).map(|(holder, _)| holder).collect()
    }

    fn add(&mut self, test: usize) {
        self.update(test, 1);
    }

    fn remove(&mut self, test: usize) {
        self.update(test, -1);
    }

    fn update(&mut self, test: usize, step: i32) {
        self.matrix.rows[test].iter().for_each(|requirement| {
            let (count, holders) = &mut self.requirements[requirement as usize];
            if *count == 1 {
                self.alone[*holders as usize] -= 1;
            }
            *count = count.wrapping_add_signed(step);
            *holders ^= test as u32;
            if *count == 1 {
                self.alone[*holders as usize] += 1;
            }
        });
    }
}
