//! A fault may show only in what one test leaves to a later one, which never runs the faulty code itself.

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

use super::suite::Suite;
use super::survey::Exposure;
use crate::trace::{EventKind, TestTrace, Trace};

/// The runs, each of one class, that give those later tests their chance in one fresh class loader. Mostly there are none.
pub fn legs(suite: &Suite, trace: &Trace, line: Option<u32>, exposure: &Exposure) -> Vec<Vec<usize>> {
    let traced = |test: usize| &trace.tests[suite.tests[test].traced as usize];
    // A slice alone says too little: it also takes in all that ever touched a shared object of a library.
    let events = exposure.infected.iter().flat_map(|&test| &traced(test).events);
    let statics: RoaringBitmap = events
        .filter(|event| event.kind == EventKind::UncheckedWrite && event.class.is_empty())
        .map(|event| event.site)
        .collect();
    let follows = |test: &TestTrace| {
        line.is_some_and(|line| test.checked.contains(line)) && !statics.is_disjoint(&test.checked_sites)
    };
    // Each test that passes alone has already been tried on what a cache holds.
    let is_tried = |test: usize| exposure.is_shared() && !suite.tests[test].standing().is_suspect;
    let others = (0..suite.tests.len()).filter(|&test| !is_tried(test) && !exposure.covering.contains(&test));
    let mut followers = by_class(suite, &others.filter(|&test| follows(traced(test))).collect());
    let leaders = by_class(suite, &exposure.infected);
    let crosses_classes = !leaders.is_empty() && followers.keys().any(|class| !leaders.contains_key(class));
    let mut legs = Vec::new();
    for (class, infected) in leaders {
        let tests = &suite.classes[class].tests;
        if followers.remove(&class).is_some() || tests.iter().any(|&test| traced(test).is_ordered()) {
            legs.push(tests.clone());
        } else if crosses_classes {
            legs.push(infected);
        }
    }
    legs.extend(followers.into_values().filter(|_| crosses_classes));
    legs
}

fn by_class(suite: &Suite, tests: &BTreeSet<usize>) -> BTreeMap<usize, Vec<usize>> {
    let mut classes: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    tests.iter().for_each(|&test| classes.entry(suite.tests[test].class).or_default().push(test));
    classes
}
