//! Finds the tests of a project, the oracles of each, and the observers of a field.

mod assertions;
mod claims;
mod dead_zones;
mod dropped;
mod expectations;
mod fault;
mod graph;
mod intent;
mod observers;
mod oracles;
mod readings;
mod slack;
mod suite;
mod summary;
mod tautology;
mod tree;
mod vacuity;

use crate::effects::Effects;
use crate::resolve::Program;
pub use assertions::Assertions;
pub use claims::{Claim, Strength, of_method as claims};
pub use expectations::{Expectation, Form, checks_its_exception, expectations};
pub use fault::{Fault, Slack};
pub use graph::{DefUseGraph, Link, Step, StepKind};
pub use intent::{Intent, has_a_throw};
pub use observers::View;
pub use oracles::Scan;
pub use readings::glances;
pub use suite::{Dormancy, Test, TestClass};

/// A program, and what has been worked out about its methods so far.
pub struct Flow<'p> {
    pub program: Program<'p>,
    pub effects: Effects,
    oracles: assertions::OracleIndex,
    summaries: summary::Summaries,
}

impl<'p> Flow<'p> {
    pub fn new(program: Program<'p>) -> Self {
        Self {
            effects: Effects::new(&program),
            oracles: assertions::OracleIndex::new(&program),
            summaries: summary::Summaries::new(&program),
            program,
        }
    }

    /// The production packages whose classes may assert, which bears on any test.
    pub fn test_kits(&self) -> &[crate::syntax::Name] {
        &self.oracles.test_kits
    }

    pub fn test_classes(&self) -> Vec<TestClass> {
        suite::find(&self.program)
    }

    /// For each test of the class, in order.
    pub fn assertions(&self, class: &TestClass) -> Vec<Assertions> {
        let around = self.oracles.surroundings(&self.program, class);
        class.tests.iter().map(|test| self.oracles.of_test(self, class, &around, test)).collect()
    }
}
