//! Coverage as JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::metrics::coverage::{Counts, Coverage, FileCoverage};
use crate::trace::Origin;

pub fn render(coverage: &Coverage, stale: &BTreeSet<String>) -> String {
    let source = match coverage.origin {
        Origin::Agent => "trace",
        Origin::Teamscale => "teamscale",
        Origin::Lcov => "lcov",
    };
    let report = json!({
        "version": 1,
        "source": source,
        "total": counts(coverage.total()),
        "object_writes": {"made": coverage.updates.made, "checked": coverage.updates.checked},
        "packages": named(coverage.packages()),
        "classes": named(coverage.classes()),
        "files": coverage.files.iter().map(|it| file(it, stale)).collect::<Value>(),
    });
    format!("{report}\n")
}

fn file(file: &FileCoverage, stale: &BTreeSet<String>) -> Value {
    json!({
        "path": file.path,
        "stale": stale.contains(&file.path),
        "executable": file.numbers(|_| true),
        "covered": file.numbers(|line| line.covered),
        "checked": file.numbers(|line| line.checked),
        "blind": file.numbers(|line| line.blind),
        "total": counts(file.counts()),
    })
}

fn named(totals: BTreeMap<&str, Counts>) -> Value {
    totals.into_iter().map(|(name, total)| json!({"name": name, "total": counts(total)})).collect()
}

fn counts(counts: Counts) -> Value {
    json!({
        "executable": counts.executable,
        "covered": counts.covered,
        "checked": counts.checked,
        "blind": counts.blind,
        "writes": counts.writes,
        "checked_writes": counts.checked_writes,
    })
}
