//! `unchanged-state`: see `docs/rules/unchanged-state.md`.

use super::lapse::{Lapse, Unchecked};
use super::{Finding, Judge, unchecked_state};
use crate::evidence::{Deed, Write};
use crate::flow::Flow;
use crate::resolve::ClassId;

/// It counts wherever a real change to the field would.
pub fn judge(flow: &Flow<'_>, viewer: ClassId, deed: &Deed, write: &Write) -> Option<Unchecked> {
    unchecked_state::judge(flow, viewer, deed, write)
}

pub fn check(judge: Judge<'_>, lapses: &[&Lapse]) -> Option<Finding> {
    judge.field_finding(lapses, |_, unchecked| {
        let field = judge.short_name(unchecked.field);
        [
            format!("`{field}` already had this value, so the test passes even if the call does nothing"),
            "stores what was already there".to_owned(),
            "set a value that differs from the one it starts with".to_owned(),
        ]
    })
}
