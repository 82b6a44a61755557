//! Seeded properties of the reducers, and the papers' definitions on small examples.

use std::time::{Duration, Instant};

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::ilp::total;
use super::stand_ins::stand_ins;
use super::{Algorithm, Evidence, Matrix, Proof, Search, heuristics};

#[derive(Debug)]
struct Case {
    matrix: Matrix,
    kills: Matrix,
    costs: Vec<u64>,
    fixed: Vec<usize>,
}

impl Case {
    fn search(&self) -> Search<'_> {
        let deadline = Instant::now() + Duration::from_secs(600);
        let evidence = Some(Evidence { matrix: &self.kills, assertions: &[0; 64] });
        Search { required: &self.matrix, evidence, costs: &self.costs, fixed: &self.fixed, deadline }
    }

    fn every_suite(&self) -> impl Iterator<Item = Vec<usize>> {
        let count = self.costs.len();
        (0..1u32 << count)
            .map(move |bits| (0..count).filter(|test| bits >> test & 1 == 1).collect::<Vec<_>>())
            .filter(|suite| self.fixed.iter().all(|test| suite.contains(test)))
    }

    fn every_cover(&self) -> impl Iterator<Item = Vec<usize>> {
        let all = self.matrix.requirements();
        self.every_suite().filter(move |suite| self.matrix.met_by(suite) == all)
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let test = (btree_set(0..9u32, 0..5), btree_set(0..8u32, 0..3), 1..6u64, prop::bool::weighted(0.05));
    (vec(test, 1..11), any::<bool>()).prop_map(|(tests, is_weighted)| Case {
        matrix: tests.iter().map(|test| test.0.iter().collect()).collect(),
        kills: tests.iter().map(|test| test.1.iter().collect()).collect(),
        costs: tests.iter().map(|test| if is_weighted { test.2 } else { 2 }).collect(),
        fixed: (0..tests.len()).filter(|&test| tests[test].3).collect(),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_reducer_keeps_every_requirement(case in cases()) {
        for algorithm in [Algorithm::Ilp, Algorithm::Hgs, Algorithm::Ge, Algorithm::Gre] {
            let kept = case.search().cover(algorithm).unwrap().tests;
            prop_assert_eq!(case.matrix.met_by(&kept), case.matrix.requirements());
            prop_assert!(case.fixed.iter().all(|test| kept.contains(test)));
        }
    }

    #[test]
    fn the_ilp_equals_brute_force(case in cases()) {
        let found = case.search().cover(Algorithm::Ilp).unwrap();
        let least = case.every_cover().map(|suite| total(&case.costs, &suite)).min();
        prop_assert_eq!((Some(total(&case.costs, &found.tests)), found.proof), (least, Proof::Optimal));
    }

    #[test]
    fn the_bi_criteria_ilp_equals_brute_force(case in cases(), penalty in 1..8u64) {
        let lost = |suite: &[usize]| case.kills.requirements().len() - case.kills.met_by(suite).len();
        let price = |suite: &[usize]| total(&case.costs, suite) + penalty * lost(suite);
        let found = case.search().cover_or_pay(&case.kills, penalty).unwrap();
        let least = case.every_cover().map(|suite| price(&suite)).min();
        prop_assert_eq!((Some(price(&found.tests)), found.proof), (least, Proof::Optimal));
    }

    #[test]
    fn a_budget_buys_as_much_as_brute_force(case in cases(), spare in 0..9u64) {
        let budget = total(&case.costs, &case.fixed) + spare;
        let affordable = case.every_suite().filter(|suite| total(&case.costs, suite) <= budget);
        let most = affordable.map(|suite| case.matrix.met_by(&suite).len()).max();
        let Ok(found) = case.search().within(budget) else {
            prop_assert_eq!(most, Some(0));
            return Ok(());
        };
        prop_assert!(total(&case.costs, &found.tests) <= budget);
        prop_assert_eq!((Some(case.matrix.met_by(&found.tests).len()), found.proof), (most, Proof::Optimal));
    }

    #[test]
    fn stand_ins_meet_all_that_the_removed_test_met(case in cases()) {
        let kept = case.search().cover(Algorithm::Ilp).unwrap().tests;
        let removed: Vec<usize> = (0..case.costs.len()).filter(|test| !kept.contains(test)).collect();
        for (&test, others) in removed.iter().zip(stand_ins(&case.matrix, &kept, &removed)) {
            prop_assert!(case.matrix.rows[test].is_subset(&case.matrix.met_by(&others)));
            prop_assert!(others.iter().all(|other| kept.contains(other)));
        }
    }
}

fn matrix(rows: &[&[u32]]) -> Matrix {
    rows.iter().map(|row| row.iter().collect()).collect()
}

fn sorted(mut tests: Vec<usize>) -> Vec<usize> {
    tests.sort_unstable();
    tests
}

#[test]
fn hgs_serves_rare_requirements_first_where_ge_takes_the_largest_test() {
    let matrix = matrix(&[&[2, 3, 4, 5], &[0, 2, 3], &[1, 4, 5], &[0, 2, 4], &[1, 3, 5]]);
    assert_eq!(heuristics::hgs(&matrix), [1, 2]);
    assert_eq!(heuristics::ge(&matrix), [0, 1, 2]);
}

#[test]
fn hgs_breaks_a_tie_by_the_next_rarest_requirements() {
    assert_eq!(heuristics::hgs(&matrix(&[&[0], &[0, 1], &[1], &[1]])), [1]);
}

#[test]
fn gre_finds_the_essential_tests_that_redundant_ones_hide() {
    let matrix = matrix(&[&[2, 3, 4, 5], &[0, 2, 3], &[1, 4, 5], &[0], &[1]]);
    assert_eq!(sorted(heuristics::ge(&matrix)), [0, 1, 2]);
    assert_eq!(sorted(heuristics::gre(&matrix)), [1, 2]);
}

#[test]
fn of_equal_covers_the_one_with_more_evidence_wins() {
    let kills = matrix(&[&[0], &[0, 1], &[]]);
    let case = Case { matrix: matrix(&[&[0], &[0], &[0]]), kills, costs: vec![1; 3], fixed: Vec::new() };
    assert_eq!(case.search().cover(Algorithm::Ilp).unwrap().tests, [1]);
    let evidence = Some(Evidence { matrix: &case.matrix, assertions: &[1, 1, 3] });
    assert_eq!(Search { evidence, ..case.search() }.cover(Algorithm::Ilp).unwrap().tests, [2]);
}

#[test]
fn with_no_time_the_answer_is_valid_and_its_bound_is_true() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let matrix: Matrix = (0..40).map(|_| (0..6).map(|_| random.random_range(0..30)).collect()).collect();
    let case = Case { kills: matrix.clone(), matrix, costs: vec![1; 40], fixed: Vec::new() };
    let hurried = Search { deadline: Instant::now(), ..case.search() }.cover(Algorithm::Ilp).unwrap();
    let best = case.search().cover(Algorithm::Ilp).unwrap();
    let Proof::CostsAtLeast(bound) = hurried.proof else { panic!("{:?}", hurried.proof) };
    assert_eq!(case.matrix.met_by(&hurried.tests), case.matrix.requirements());
    assert_eq!(best.proof, Proof::Optimal);
    assert!((1..=best.tests.len()).contains(&(bound as usize)) && best.tests.len() <= hurried.tests.len());
}
