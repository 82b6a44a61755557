//! The tests of one launch, and what is known of each.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, RwLock};

use roaring::RoaringBitmap;

use crate::runner::{Cost, Reply, Tally, World};
use crate::trace::launch::Launch;
use crate::trace::{Outcome, Trace};

/// The ways to run a test, cheapest first: whether with the rest of its class, and in which world. A test that fails
/// on the real code moves on to the next, and after the last it counts as flaky.
pub const SETTINGS: [(bool, World); 5] =
    [(false, World::Warm), (true, World::Warm), (false, World::Loader), (true, World::Loader), (true, World::Jvm)];
pub const FIRST_FRESH: usize = 2;

/// Enough for a class that starts an application.
const UNKNOWN_OVERHEAD: Cost = Cost { nanos: 5_000_000_000, ticks: 10_000_000, bytes: 512 << 20 };
const SLOW_NANOS: u64 = 1 << 26;
const NANOS_PER_INVOCATION: u64 = 1_000_000;
const NANOS_PER_TICK: u64 = 50;

/// What a fault needs to be new, if it is to act wherever it would in the build.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Statics {
    Warm,
    Fresh,
    Jvm,
}

pub struct Suite<'a> {
    /// Those that passed in the build.
    pub tests: Vec<Test<'a>>,
    pub classes: Vec<Class>,
    /// A run that must meet no other, over a file or a port, takes this for writing.
    pub stage: RwLock<()>,
}

pub struct Test<'a> {
    pub id: &'a str,
    /// Its index in the trace.
    pub traced: u32,
    pub class: usize,
    pub is_favourite: bool,
    /// The most that it was seen to cost.
    pub cost: Cost,
    /// In a warm JVM, and rough: see [`steady_nanos`].
    pub nanos: u64,
    standing: Mutex<Standing>,
}

#[derive(Default)]
pub struct Class {
    pub tests: Vec<usize>,
    /// Of what runs around its tests. None until it is surveyed.
    pub overhead: Option<Cost>,
    pub is_judged_whole: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Standing {
    /// Indexes into [`SETTINGS`], one for each kind of [`Statics`].
    pub settings: [usize; 3],
    /// For each of those, whether it has passed often enough in a row for its failure to mean something.
    pub is_trusted: [bool; 3],
    /// It has once done what it should not have.
    pub is_suspect: bool,
    /// It never passed in a worker.
    pub is_unusable: bool,
}

impl<'a> Suite<'a> {
    pub fn new(trace: &'a Trace, launch: &Launch, favourites: &RoaringBitmap) -> Self {
        let (mut tests, mut classes, mut by_name) = (Vec::new(), Vec::<Class>::new(), BTreeMap::new());
        let passed =
            (0..).zip(&trace.tests).filter(|(_, it)| it.outcome == Outcome::Passed && launch.tests.contains(&it.id));
        for (traced, test) in passed {
            let class = *by_name.entry(test.id.split('#').next()).or_insert(classes.len());
            classes.resize_with(classes.len().max(class + 1), Class::default);
            classes[class].tests.push(tests.len());
            let standing = Standing {
                settings: [0, FIRST_FRESH, SETTINGS.len() - 1],
                is_trusted: [false; 3],
                is_suspect: false,
                is_unusable: false,
            };
            // Unless a survey measures it, these bound what it can do in its traced time.
            let cost = Cost { nanos: test.nanos, ticks: test.nanos, bytes: 8 * test.nanos };
            let (is_favourite, standing) = (favourites.contains(traced), Mutex::new(standing));
            tests.push(Test {
                id: &test.id,
                traced,
                class,
                is_favourite,
                cost,
                nanos: SLOW_NANOS.max(test.nanos.next_power_of_two()),
                standing,
            });
        }
        Self { tests, classes, stage: RwLock::new(()) }
    }

    pub fn ids(&self, tests: &[usize]) -> Vec<&'a str> {
        tests.iter().map(|&test| self.tests[test].id).collect()
    }

    pub fn first_failed(&self, tests: &[usize], reply: &Reply) -> Option<usize> {
        tests.iter().copied().find(|&test| reply.first_failed.as_deref() == Some(self.tests[test].id))
    }

    pub fn class_of(&self, test: usize) -> &Class {
        &self.classes[self.tests[test].class]
    }

    /// Of some tests of one class, on the real code.
    pub fn cost(&self, tests: &[usize]) -> Cost {
        let overhead = self.class_of(tests[0]).overhead.unwrap_or(UNKNOWN_OVERHEAD);
        tests.iter().fold(overhead, |sum, &test| sum + self.tests[test].cost)
    }
}

/// A quick test's time is reckoned from counts, so that tests are tried in the same order, and the same one kills, in every run.
pub fn steady_nanos(run: &Tally) -> u64 {
    match run.cost.nanos {
        ..SLOW_NANOS => SLOW_NANOS.min(run.invocations * NANOS_PER_INVOCATION + run.cost.ticks * NANOS_PER_TICK),
        nanos => nanos.next_power_of_two(),
    }
}

impl Test<'_> {
    pub fn standing(&self) -> MutexGuard<'_, Standing> {
        self.standing.lock().expect("no thread panics")
    }
}

impl Standing {
    /// None for a flaky test.
    pub fn setting(&self, statics: Statics) -> Option<(bool, World)> {
        SETTINGS.get(self.settings[statics as usize]).copied()
    }
}
