//! The default reduction of the traced suite, as the page shows it.

use std::time::Duration;

use serde::Serialize;

use crate::reduce::{self, Kept, Options, Removed};
use crate::report::reduction::{headline, proof};
use crate::trace::Loaded;

/// A report should not wait for a proof. `assertgap reduce` gives the solver longer.
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Serialize)]
pub struct Section {
    headline: String,
    proof: String,
    criteria: Vec<Criterion>,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Criterion {
    name: String,
    required: bool,
    before: u64,
    after: u64,
}

#[derive(Serialize)]
struct Test {
    id: String,
    outcome: &'static str,
    reason: Option<String>,
    stand_ins: Vec<String>,
}

/// None when the trace lacks what a reduction needs.
pub fn section(loaded: &Loaded) -> Option<Section> {
    let options = Options { stale: loaded.stale.clone(), time_limit: TIME_LIMIT, ..Options::default() };
    let reduction = reduce::reduce(&loaded.trace, &options, None).ok()?;
    let kept =
        |test: &Kept| Test { id: test.id.clone(), outcome: "kept", reason: test.reason.clone(), stand_ins: Vec::new() };
    let removed = |test: &Removed| {
        let stand_ins = test.stand_ins.iter().map(|&index| reduction.kept[index].id.clone()).collect();
        Test { id: test.id.clone(), outcome: "removed", reason: None, stand_ins }
    };
    let criteria = reduction.criteria.iter().map(|tally| Criterion {
        name: tally.criterion.name().to_string(),
        required: tally.required,
        before: tally.before,
        after: tally.after,
    });
    Some(Section {
        headline: headline(&reduction),
        proof: proof(&reduction),
        criteria: criteria.collect(),
        tests: reduction.removed.iter().map(removed).chain(reduction.kept.iter().map(kept)).collect(),
    })
}
