//! The two integer programs: the cheapest cover, and the most requirements within a budget.
//! The only code that knows the solver.

use std::time::Instant;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, SolveOptions, Variable};
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::heuristics::{Ranking, cheap_cover, value_for_cost};
use super::matrix::Matrix;
use super::presolve::{Part, presolve};

/// Past this many entries the solver would spend its time and memory setting up, so the greedy answer stands.
const MOST_ENTRIES: u64 = 2_000_000;

#[derive(Debug, Default)]
pub struct Solved {
    pub tests: Vec<usize>,
    /// No answer is better than this. It is the answer's own value when that is proved optimal.
    pub bound: u64,
}

/// Meets every requirement at the least cost. Costs are above zero.
pub fn cheapest_cover(matrix: &Matrix, costs: &[u64], deadline: Instant) -> Solved {
    let presolved = presolve(matrix, costs);
    let parts: Vec<Solved> = presolved.parts.iter().par_bridge().map(|part| cover(part, costs, deadline)).collect();
    let mut whole = Solved { bound: total(costs, &presolved.forced), tests: presolved.forced };
    for part in parts {
        whole.tests.extend(part.tests);
        whole.bound += part.bound;
    }
    whole.tests.sort_unstable();
    whole
}

/// Meets the most requirements at a cost of at most `budget`.
pub fn most_within(matrix: &Matrix, costs: &[u64], budget: u64, deadline: Instant) -> Solved {
    let dominated = matrix.merged().0.dominated_tests(|test| costs[test]);
    let is_useful = |&test: &usize| costs[test] <= budget && !dominated.contains(test as u32);
    let useful: Vec<usize> = (0..costs.len()).filter(is_useful).collect();
    let costs: Vec<u64> = useful.iter().map(|&test| costs[test]).collect();
    let solved = pack(&matrix.select(&useful), &costs, budget, deadline);
    Solved { tests: solved.tests.into_iter().map(|row| useful[row]).collect(), ..solved }
}

fn pack(matrix: &Matrix, costs: &[u64], budget: u64, deadline: Instant) -> Solved {
    let (matrix, weights) = matrix.merged();
    let value = |tests: &[usize]| matrix.met_by(tests).iter().map(|group| weights[group as usize]).sum::<u64>();
    let start = best_value_first(&matrix, &weights, costs, budget);
    let mut solved = Solved { tests: start, bound: weights.iter().sum() };
    if value(&solved.tests) == solved.bound || is_too_large(&matrix) {
        return solved;
    }
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let kept: Vec<Variable> = costs.iter().map(|_| problem.add_binary_var(0.0)).collect();
    for (tests, &weight) in matrix.transposed().rows.iter().zip(&weights) {
        let met = problem.add_binary_var(weight as f64);
        let terms = tests.iter().map(|test| (kept[test as usize], 1.0));
        problem.add_constraint(terms.chain([(met, -1.0)]), ComparisonOp::Ge, 0.0);
    }
    let terms = kept.iter().zip(costs).map(|(&test, &cost)| (test, cost as f64));
    problem.add_constraint(terms, ComparisonOp::Le, budget as f64);
    let (found, bound) = solve(&problem, &kept, &solved.tests, deadline);
    if let Some(tests) = found.filter(|tests| total(costs, tests) <= budget && value(tests) > value(&solved.tests)) {
        solved.tests = tests;
    }
    solved.bound = solved.bound.min(bound.unwrap_or(u64::MAX));
    solved
}

pub fn total(costs: &[u64], tests: &[usize]) -> u64 {
    tests.iter().map(|&test| costs[test]).sum()
}

fn cover(part: &Part, costs: &[u64], deadline: Instant) -> Solved {
    let costs: Vec<u64> = part.tests.iter().map(|&test| costs[test]).collect();
    let columns = part.matrix.transposed();
    let (mut best, mut bound) = (cheap_cover(&part.matrix, &costs), priced_bound(&columns, &costs));
    if bound < total(&costs, &best) && !is_too_large(&part.matrix) {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let kept: Vec<Variable> = costs.iter().map(|&cost| problem.add_binary_var(cost as f64)).collect();
        for tests in &columns.rows {
            problem.add_constraint(tests.iter().map(|test| (kept[test as usize], 1.0)), ComparisonOp::Ge, 1.0);
        }
        let (found, proved) = solve(&problem, &kept, &best, deadline);
        best = found.filter(|tests| total(&costs, tests) < total(&costs, &best)).unwrap_or(best);
        bound = bound.max(proved.unwrap_or(0)).min(total(&costs, &best));
    }
    Solved { tests: best.into_iter().map(|row| part.tests[row]).collect(), bound }
}

/// The tests of the best answer found, and the bound proved. A solver that fails has found and proved nothing.
fn solve(
    problem: &Problem,
    kept: &[Variable],
    start: &[usize],
    deadline: Instant,
) -> (Option<Vec<usize>>, Option<u64>) {
    let Some(time_left) = deadline.checked_duration_since(Instant::now()) else { return (None, None) };
    let mut warm_start: Vec<(Variable, f64)> = kept.iter().map(|&test| (test, 0.0)).collect();
    start.iter().for_each(|&test| warm_start[test].1 = 1.0);
    let mut options = SolveOptions::default();
    options.time_limit = Some(time_left);
    options.warm_start = Some(warm_start);
    let Ok(outcome) = problem.solve_with(options) else { return (None, None) };
    let solution = outcome.solution();
    let bound = if outcome.is_optimal() { solution.map(Solution::objective) } else { outcome.stats().best_bound };
    let tests = solution.map(|found| (0..kept.len()).filter(|&test| found.var_value(kept[test]) > 0.5).collect());
    // Every answer's value is whole, so the nearest whole number is still a bound.
    (tests, bound.map(|bound| bound.round() as u64))
}

fn is_too_large(matrix: &Matrix) -> bool {
    matrix.rows.iter().map(|row| row.len()).sum::<u64>() > MOST_ENTRIES
}

/// A bound that needs no solver. Each requirement takes a price from all its tests, and no test pays more than it
/// costs, so every cover costs at least the sum of the prices.
fn priced_bound(columns: &Matrix, costs: &[u64]) -> u64 {
    let mut rarest_first: Vec<_> = columns.rows.iter().collect();
    rarest_first.sort_by_key(|tests| tests.len());
    let (mut left, mut bound) = (costs.to_vec(), 0);
    for tests in rarest_first {
        let price = tests.iter().map(|test| left[test as usize]).min().unwrap_or(0);
        tests.iter().for_each(|test| left[test as usize] -= price);
        bound += price;
    }
    bound
}

fn best_value_first(matrix: &Matrix, weights: &[u64], costs: &[u64], mut budget: u64) -> Vec<usize> {
    let (mut chosen, mut weights) = (Vec::new(), weights.to_vec());
    let mut ranking = Ranking::of(0..costs.len());
    while let Some(test) = ranking.pop(|test| {
        let gain: u64 = matrix.rows[test].iter().map(|group| weights[group as usize]).sum();
        (gain > 0 && costs[test] <= budget).then(|| value_for_cost(gain, costs[test]))
    }) {
        matrix.rows[test].iter().for_each(|group| weights[group as usize] = 0);
        budget -= costs[test];
        chosen.push(test);
    }
    chosen
}
