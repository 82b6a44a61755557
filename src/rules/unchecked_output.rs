//! `unchecked-output`: see `docs/rules/unchecked-output.md`.

use super::unchecked_state::observer;
use super::unverified_effect::{mock_name, short_method};
use super::{Finding, Judge};
use crate::flow::{Lapse, Recipient, Subject};

pub fn check(judge: Judge<'_>, lapses: &[&Lapse]) -> Option<Finding> {
    judge.field_finding(lapses, |lapse, unchecked| {
        let (field, name) = (judge.short_name(unchecked.field), judge.program[unchecked.field].decl.name);
        let getter = unchecked.observers.first().map(String::as_str).unwrap_or_default();
        let (went, help) = match &lapse.subject {
            Subject::Output { recipient: Recipient::Mock(call), .. } => {
                let verify = format!(
                    "verify({}).{}(captor.capture())",
                    mock_name(call),
                    call.method.rsplit('.').next().unwrap_or_default()
                );
                (
                    format!("passes `{field}` to `{}`", short_method(call)),
                    format!("`{verify}` and assert on `captor.getValue().{getter}`, or match it with `argThat`"),
                )
            }
            Subject::Output { recipient: Recipient::Response, .. } => {
                (format!("responds with `{field}`"), format!("expect `jsonPath(\"$.{name}\")`"))
            }
            Subject::Output { recipient: Recipient::Fake, .. } => (
                format!("passes `{field}` to a fake"),
                format!("read the object back from the fake, and assert on `{getter}`"),
            ),
            _ => (
                format!("returns `{field}`"),
                format!("assert on {}, or that the result equals an expected object", observer(unchecked)),
            ),
        };
        [format!("this call {went}, and no assertion checks it"), format!("builds `{field}`"), help]
    })
}
