//! `unchecked-output`: see `docs/rules/unchecked-output.md`.

use super::lapse::{Lapse, Subject, Unchecked};
use super::unchecked_state::observer;
use super::unverified_effect::{is_logger_or_metric, mock_name, short_method};
use super::{Finding, Judge};
use crate::evidence::{Deed, Output, Recipient};
use crate::flow::{Flow, View};
use crate::project::Role;
use crate::resolve::{ClassId, Type};

/// A field of a data object that comes from the test's inputs, and that the test could read.
pub fn judge(flow: &Flow<'_>, viewer: ClassId, deed: &Deed, output: &Output) -> Option<Subject> {
    let (program, facts) = (&flow.program, deed.circumstances);
    let of = |class: ClassId| flow.effects.class(program, class);
    let is_data = program[output.class].role == Role::Production
        && !of(output.class).has_callbacks
        && !of(output.class).is_builder;
    let is_construction = deed.entry.is_some_and(|class| of(class).is_builder);
    let is_logged = matches!(&output.recipient, Recipient::Mock(call) if is_logger_or_metric(program, call));
    if !is_data || is_construction || is_logged || facts.is_overwritten || facts.is_constant || facts.is_volatile {
        return None;
    }
    let (observer, _) = flow.accessor(View { class: output.class, declared: Type::default(), viewer }, output.field)?;
    let unchecked = Unchecked { field: output.field, receiver: output.variable.clone(), observers: vec![observer] };
    Some(Subject::Output { unchecked, recipient: output.recipient.clone() })
}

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
