//! Runs a class on the real code, to learn where each fault would change a value. A test in which it never would
//! cannot kill it.

use std::collections::{BTreeMap, BTreeSet};

use super::suite::{FIRST_FRESH, Suite, steady_nanos};
use crate::error::Result;
use crate::runner::{Cost, Reply, Request, Tally, Worker};

/// Beyond ten times what the class took in the build.
const PATIENCE: Cost = Cost { nanos: 120_000_000_000, ticks: 1 << 50, bytes: 1 << 50 };

/// The runs of one class: the first finds every cache empty, and the others do not.
pub struct Survey {
    class: usize,
    runs: Vec<Reply>,
}

/// Which tests of a suite a fault meets.
#[derive(Debug, Default, Clone)]
pub struct Exposure {
    pub covering: BTreeSet<usize>,
    pub infected: BTreeSet<usize>,
    /// The files whose static initialisers it changes a value in.
    pub initialisers: BTreeSet<String>,
    /// It changes a value that is computed once, and then kept somewhere.
    pub is_cached: bool,
    /// Its method could not be instrumented.
    pub is_untouched: bool,
}

impl Survey {
    pub fn of(suite: &Suite, class: usize, worker: &mut Worker) -> Result<Self> {
        let tests = &suite.classes[class].tests;
        let ids = suite.ids(tests);
        let request = Request { tests: &ids, limit: suite.cost(tests).times(10) + PATIENCE, ..Request::default() };
        let shared = suite.stage.read();
        let mut runs = vec![worker.survey(&request)?];
        drop(shared);
        let mut alone = None;
        if !ids.iter().all(|id| runs[0].has_passed(id)) {
            // Another class may have left dirt behind, or be running now.
            alone = Some(suite.stage.write());
            worker.restart();
            let failed = std::mem::replace(&mut runs[0], worker.survey(&request)?);
            runs[0].initialisers.extend(failed.initialisers);
        }
        let _shared = alone.is_none().then(|| suite.stage.read());
        if ids.iter().any(|id| runs[0].has_passed(id)) {
            runs.push(worker.survey(&request)?);
            if totals(&runs[0]) != totals(&runs[1]) {
                runs.push(worker.survey(&request)?);
            }
        }
        Ok(Self { class, runs })
    }

    pub fn untouched(&self) -> impl Iterator<Item = &String> {
        self.runs.iter().flat_map(|run| &run.untouched)
    }

    /// What the framework threw, if it did.
    pub fn trouble(&self) -> Option<&str> {
        self.runs[0].trouble.as_deref()
    }

    /// Returns the tests that did not pass.
    pub fn apply<'a>(&self, suite: &mut Suite<'a>, exposures: &mut [Exposure]) -> Vec<&'a str> {
        let most = |id| self.runs.iter().filter_map(|run| run.tally(id)).fold(Cost::NONE, |most, it| most.max(it.cost));
        let class = &mut suite.classes[self.class];
        (class.overhead, class.is_judged_whole) = (Some(most("")), self.runs[0].is_judged_whole);
        for &index in &class.tests {
            let test = &mut suite.tests[index];
            let tallies = || self.runs.iter().filter_map(|run| run.tally(test.id));
            (test.cost, test.nanos) = (most(test.id), tallies().map(steady_nanos).min().unwrap_or(test.nanos));
            let mut standing = test.standing();
            standing.is_unusable = !self.runs[0].has_passed(test.id);
            if !self.runs.iter().all(|run| run.has_passed(test.id)) {
                (standing.settings[0], standing.is_suspect) = (FIRST_FRESH, true);
            }
            // What a provider or a fixture of the class computes, any of its tests may use.
            let around = self.runs.iter().filter_map(|run| run.tally(""));
            for (fault, count) in tallies().chain(around).flat_map(Tally::infections).filter(|_| !standing.is_unusable)
            {
                exposures[fault].covering.insert(index);
                exposures[fault].infected.extend((count > 0).then_some(index));
            }
        }
        let unusable: Vec<usize> =
            class.tests.extract_if(.., |test| suite.tests[*test].standing().is_unusable).collect();
        for (fault, path) in self.runs.iter().flat_map(|run| &run.initialisers) {
            exposures[*fault].initialisers.insert(path.clone());
        }
        if let [first, second, third] = &self.runs[..] {
            let [first, second, third] = [first, second, third].map(totals);
            // With random inputs a count may fall by chance, so then only one that falls to nothing tells.
            let is_steady = second == third;
            for (fault, count) in first {
                let later = second.get(&fault).max(third.get(&fault));
                exposures[fault].is_cached |= later.is_none_or(|&later| is_steady && later < count);
            }
        }
        suite.ids(&unusable)
    }
}

/// How often each fault would have changed a value, outside static initialisers.
fn totals(run: &Reply) -> BTreeMap<usize, u64> {
    let mut totals = BTreeMap::new();
    for (fault, count) in run.tests.iter().flat_map(Tally::infections).filter(|&(_, count)| count > 0) {
        *totals.entry(fault).or_default() += count;
    }
    totals
}

impl Exposure {
    /// What it changes may outlive the test that runs it.
    pub fn is_shared(&self) -> bool {
        self.is_cached || !self.initialisers.is_empty()
    }
}
