//! Follows each test from its calls, through writes and observers, to its assertions. See `docs/analysis.md`.

mod assertions;
mod edges;
mod facts;
mod graph;
mod intent;
mod machine;
mod observers;
mod oracles;
mod reach;
mod routes;
mod suite;
mod summary;
mod vacuity;

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use crate::resolve::Program;
pub use assertions::Assertions;
pub use edges::has_callbacks;
pub use facts::{Check, Lapse, MockCall, Recipient, Site, Subject, TestFacts, Unchecked};
pub use graph::{DefUseGraph, Link, Step, StepKind};
pub use intent::Intent;
pub use machine::is_logger_or_metric;
pub use observers::{View, is_builder};
pub use reach::Root;
pub use suite::{Test, TestClass};
pub use vacuity::Fault;

/// A program, and what has been worked out about its methods so far.
pub struct Flow<'p> {
    pub program: Program<'p>,
    oracles: assertions::OracleIndex,
    summaries: summary::Summaries,
    reach: reach::Reach,
    routes: OnceLock<Vec<routes::Route>>,
}

impl<'p> Flow<'p> {
    pub fn new(program: Program<'p>) -> Self {
        Self {
            oracles: assertions::OracleIndex::new(&program),
            summaries: summary::Summaries::new(&program),
            reach: reach::Reach::new(&program),
            routes: OnceLock::new(),
            program,
        }
    }

    pub fn test_classes(&self) -> Vec<TestClass> {
        suite::find(&self.program)
    }

    /// For each test of the class, in order.
    pub fn assertions(&self, class: &TestClass) -> Vec<Assertions> {
        let around = self.oracles.surroundings(&self.program, class);
        class.tests.iter().map(|test| self.oracles.of_test(self, class, &around, test)).collect()
    }

    /// For each test of the class, in order.
    pub fn facts(&self, class: &TestClass) -> Vec<TestFacts> {
        machine::run(self, class)
    }

    /// A bit for each method that the roots may lead to.
    pub fn reachable(&self, roots: impl Iterator<Item = Root>) -> FixedBitSet {
        self.reach.from(self, roots)
    }

    fn routes(&self) -> &[routes::Route] {
        self.routes.get_or_init(|| routes::all(&self.program))
    }
}
