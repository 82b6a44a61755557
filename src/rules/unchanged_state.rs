//! `unchanged-state`: see `docs/rules/unchanged-state.md`.

use super::{Finding, Judge};
use crate::flow::Lapse;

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
