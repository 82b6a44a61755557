//! Turns what each test writes and checks into findings. One file for each rule.

mod advice;
mod analysis;
mod case;
mod comparison;
mod deeds;
mod finding;
mod footprint;
mod gaps;
mod graph;
mod guards;
mod judge;
mod lapse;
mod list;
mod memory;
mod no_assertion;
pub mod proved;
mod set_up;
mod test_never_runs;
mod traced;
mod unchanged_state;
mod unchecked_output;
mod unchecked_state;
mod unreached;
mod unverified_effect;
mod vacuous_assertion;
mod weak_assertion;
mod weakened_test;
mod wrong_exception;

pub use analysis::Analysis;
use case::{Case, Facts};
pub use finding::*;
use judge::Judge;
pub use list::Rule;
pub use weakened_test::check as weakened_tests;

/// Which unchecked writes, outputs and effects a report holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Those that no test would notice, each once.
    Gaps,
    /// Those of every test.
    Strict,
}
