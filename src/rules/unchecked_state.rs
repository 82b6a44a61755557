//! `unchecked-state`: see `docs/rules/unchecked-state.md`.

use super::{Finding, Judge};
use crate::flow::{Lapse, Unchecked};

pub fn check(judge: Judge<'_>, lapses: &[&Lapse]) -> Option<Finding> {
    judge.field_finding(lapses, |_, unchecked| {
        let field = judge.short_name(unchecked.field);
        [
            format!("this call changes `{field}`, and no assertion checks it"),
            format!("changes `{field}`"),
            format!("assert on {}", observer(unchecked)),
        ]
    })
}

/// The best way to read the field, as code.
pub fn observer(unchecked: &Unchecked) -> String {
    let observer = unchecked.observers.first().map(String::as_str).unwrap_or_default();
    unchecked
        .receiver
        .as_ref()
        .map_or_else(|| format!("the object's `{observer}`"), |receiver| format!("`{receiver}.{observer}`"))
}
