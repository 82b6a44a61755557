//! Runs the tests of a class as its framework would, and draws the evidence of each.

mod conclusion;
mod naming;
mod outputs;
mod remarks;
mod rows;
mod runner;
mod unfollowed;

use std::panic::{AssertUnwindSafe, catch_unwind};

use bumpalo::Bump;

use crate::effects::Effects;
use crate::evidence::{Doubt, Evidence, Reason};
use crate::flow::{Test, TestClass};
use crate::resolve::Program;
use runner::Runner;

/// The evidence of each test, in order. The fixtures are interpreted once.
pub fn run(program: &Program<'_>, effects: &Effects, class: &TestClass) -> Vec<Evidence> {
    let (arena, Some(first)) = (Bump::new(), class.tests.first()) else { return Vec::new() };
    let mut prepared = contained(|| Runner::prepare(program, effects, &arena, class, first));
    let evidence = |test: &Test| {
        if test.is_disabled {
            return Evidence { unknown: Some(Doubt { reason: Reason::Skipped, place: None }), ..Evidence::default() };
        }
        let ended = prepared.as_mut().map_err(|doubt| *doubt).and_then(|runner| contained(|| runner.run(test)));
        ended.unwrap_or_else(|doubt| unfollowed::evidence(program, class, test, doubt))
    };
    class.tests.iter().map(evidence).collect()
}

/// A fault of ours in one test must not cost a commit hook the verdicts of all the others.
fn contained<T>(run: impl FnOnce() -> Result<T, Doubt>) -> Result<T, Doubt> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or(Err(Doubt { reason: Reason::InternalError, place: None }))
}
