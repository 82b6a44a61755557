//! The greedy reducers. Every tie goes to the earlier test, so shuffling the tests makes ties random.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use roaring::RoaringBitmap;

use super::matrix::Matrix;

/// Harrold, Gupta and Soffa: serve the requirements that the fewest tests meet first.
///
/// The paper takes the test that meets the most of the rarest unmet requirements, and breaks ties by the next
/// rarest. That is the greatest list of counts, compared from the rarest up.
pub fn hgs(matrix: &Matrix) -> Vec<usize> {
    let counts = matrix.counts(0..matrix.rows.len());
    greedy(matrix, Vec::new(), |_, unmet| {
        let mut rarities: Vec<u32> = unmet.iter().map(|requirement| counts[requirement as usize]).collect();
        rarities.sort_unstable();
        rarities.chunk_by(u32::eq).map(|group| (Reverse(group[0]), group.len())).collect::<Vec<_>>()
    })
}

/// Chen and Lau: the essential tests, then always the test that meets the most unmet requirements.
pub fn ge(matrix: &Matrix) -> Vec<usize> {
    greedy(matrix, matrix.essential(), |_, unmet| unmet.len())
}

/// Chen and Lau: drop each test that one other test makes redundant, then [`ge`].
pub fn gre(matrix: &Matrix) -> Vec<usize> {
    let redundant = matrix.dominated_tests(|_| 1);
    let rest: Vec<usize> = (0..matrix.rows.len()).filter(|&test| !redundant.contains(test as u32)).collect();
    ge(&matrix.select(&rest)).into_iter().map(|test| rest[test]).collect()
}

/// A cheap cover to start the solver from: the best value for its cost first, and then no test that is not needed.
pub fn cheap_cover(matrix: &Matrix, costs: &[u64]) -> Vec<usize> {
    let mut chosen = greedy(matrix, Vec::new(), |test, unmet| value_for_cost(unmet.len(), costs[test]));
    let mut counts = matrix.counts(chosen.iter().copied());
    chosen.sort_by_key(|&test| Reverse(costs[test]));
    chosen.retain(|&test| {
        let is_needed = matrix.rows[test].iter().any(|requirement| counts[requirement as usize] == 1);
        if !is_needed {
            matrix.rows[test].iter().for_each(|requirement| counts[requirement as usize] -= 1);
        }
        is_needed
    });
    chosen
}

/// A ratio that can be ordered: the bits of a float that is not negative sort as it does.
pub fn value_for_cost(value: u64, cost: u64) -> u64 {
    (value as f64 / cost as f64).to_bits()
}

/// Adds the test whose unmet requirements score best, until none is unmet.
fn greedy<S: Ord>(matrix: &Matrix, mut chosen: Vec<usize>, score: impl Fn(usize, &RoaringBitmap) -> S) -> Vec<usize> {
    let mut unmet = matrix.requirements() - matrix.met_by(&chosen);
    let mut ranking = Ranking::of(0..matrix.rows.len());
    while let Some(test) = ranking.pop(|test| {
        let gained = &matrix.rows[test] & &unmet;
        (!gained.is_empty()).then(|| score(test, &gained))
    }) {
        unmet -= &matrix.rows[test];
        chosen.push(test);
    }
    chosen
}

/// Tests by a score that only ever falls, so only the leader's needs to be brought up to date.
pub struct Ranking<S> {
    unscored: Vec<usize>,
    heap: BinaryHeap<(S, Reverse<usize>)>,
}

impl<S: Ord> Ranking<S> {
    pub fn of(tests: impl IntoIterator<Item = usize>) -> Self {
        Self { unscored: tests.into_iter().collect(), heap: BinaryHeap::new() }
    }

    /// Takes out the best test. One with no score leaves for good.
    pub fn pop(&mut self, score: impl Fn(usize) -> Option<S>) -> Option<usize> {
        self.heap.extend(self.unscored.drain(..).filter_map(|test| Some((score(test)?, Reverse(test)))));
        while let Some((_, Reverse(test))) = self.heap.pop() {
            let Some(fresh) = score(test).map(|score| (score, Reverse(test))) else { continue };
            if self.heap.peek().is_none_or(|next| fresh >= *next) {
                return Some(test);
            }
            self.heap.push(fresh);
        }
        None
    }
}
