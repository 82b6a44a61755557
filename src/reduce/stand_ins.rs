//! For each removed test, a few kept tests that together meet what it met.

use rayon::prelude::*;
use roaring::RoaringBitmap;

use super::matrix::Matrix;

/// How many of a requirement's kept tests are compared. It bounds the work where thousands meet the same one.
const MOST_CANDIDATES: usize = 16;

/// One list for each of `removed`, in order of choice.
pub fn stand_ins(matrix: &Matrix, kept: &[usize], removed: &[usize]) -> Vec<Vec<usize>> {
    let counts = matrix.counts(kept.iter().copied());
    let mut candidates = vec![Vec::new(); counts.len()];
    for &test in kept {
        matrix.rows[test].iter().for_each(|requirement| {
            let known = &mut candidates[requirement as usize];
            if known.len() < MOST_CANDIDATES {
                known.push(test as u32);
            }
        });
    }
    removed.par_iter().map(|&test| replace(matrix, &matrix.rows[test], &counts, &candidates)).collect()
}

/// Starts from the rarest requirement, whose tests are the most like this one.
fn replace(matrix: &Matrix, row: &RoaringBitmap, counts: &[u32], candidates: &[Vec<u32>]) -> Vec<usize> {
    let (mut unmet, mut chosen) = (row.clone(), Vec::new());
    let count = |&requirement: &u32| counts[requirement as usize];
    while let Some(rarest) = unmet.iter().filter(|requirement| count(requirement) > 0).min_by_key(count) {
        let tests = candidates[rarest as usize].iter().map(|&test| test as usize);
        let Some(best) = tests.max_by_key(|&test| matrix.rows[test].intersection_len(&unmet)) else { break };
        unmet -= &matrix.rows[best];
        chosen.push(best);
    }
    chosen
}
