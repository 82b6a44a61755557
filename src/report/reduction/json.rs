//! A reduction as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::reduce::mutants::Losses;
use crate::reduce::{Bound, Reduction, Tally};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    kept: Vec<&'a str>,
    removed: Vec<&'a str>,
    optimal: bool,
    bound: Option<Limit>,
    algorithm: String,
    seconds: Seconds,
    criteria: Vec<Criterion>,
    stays: BTreeMap<&'a str, &'a str>,
    stand_ins: BTreeMap<&'a str, Vec<&'a str>>,
    unmet: BTreeMap<&'a str, u64>,
    mutations: Option<Mutations>,
}

#[derive(Serialize)]
struct Limit {
    unit: &'static str,
    value: f64,
}

#[derive(Serialize)]
struct Seconds {
    kept: f64,
    removed: f64,
}

#[derive(Serialize)]
struct Criterion {
    name: String,
    required: bool,
    before: u64,
    after: u64,
}

#[derive(Serialize)]
struct Mutations {
    killed: u64,
    lost: u64,
    size_reduction: Option<f64>,
    loss: Option<f64>,
    density: Option<f64>,
}

pub fn json(reduction: &Reduction) -> String {
    let Reduction { kept, removed, .. } = reduction;
    let ids = |tests: &[usize]| tests.iter().map(|&test| kept[test].id.as_str()).collect();
    let document = Document {
        version: 1,
        kept: kept.iter().map(|test| test.id.as_str()).collect(),
        removed: removed.iter().map(|test| test.id.as_str()).collect(),
        optimal: reduction.optimal,
        bound: reduction.bound.map(limit),
        algorithm: reduction.algorithm.name().to_lowercase(),
        seconds: Seconds { kept: reduction.kept_time().as_secs_f64(), removed: reduction.removed_time().as_secs_f64() },
        criteria: reduction.criteria.iter().map(criterion).collect(),
        stays: kept.iter().filter_map(|test| Some((test.id.as_str(), test.reason.as_deref()?))).collect(),
        stand_ins: removed.iter().map(|test| (test.id.as_str(), ids(&test.stand_ins))).collect(),
        unmet: removed.iter().filter(|test| test.unmet > 0).map(|test| (test.id.as_str(), test.unmet)).collect(),
        mutations: reduction.losses.map(mutations),
    };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

fn limit(bound: Bound) -> Limit {
    match bound {
        Bound::Tests(value) => Limit { unit: "tests", value },
        Bound::Seconds(value) => Limit { unit: "seconds", value },
        Bound::Requirements(count) => Limit { unit: "requirements", value: count as f64 },
    }
}

fn criterion(&Tally { criterion, required, before, after }: &Tally) -> Criterion {
    Criterion { name: criterion.name(), required, before, after }
}

fn mutations(losses: Losses) -> Mutations {
    Mutations {
        killed: losses.killed,
        lost: losses.lost,
        size_reduction: losses.size_reduction(),
        loss: losses.loss(),
        density: losses.density(),
    }
}
