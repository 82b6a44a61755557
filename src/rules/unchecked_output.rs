//! `unchecked-output`: see `docs/rules/unchecked-output.md`.

use super::lapse::{Lapse, Subject, Unchecked};
use super::unchecked_state::observer;
use super::unverified_effect::{is_logger_or_metric, mock_name, short_method};
use super::{Detail, FieldDetail, Finding, Judge};
use crate::evidence::{Deed, Output, Property, Recipient};
use crate::flow::{Flow, View};
use crate::resolve::{ClassId, Type};

/// A field of a data object that comes from the test's inputs, and that the test could read.
pub fn judge(flow: &Flow<'_>, viewer: ClassId, deed: &Deed, output: &Output) -> Option<Subject> {
    let (program, class) = (&flow.program, flow.effects.class(&flow.program, output.class));
    if program.is_test_class(output.class)
        || class.has_callbacks
        || class.is_builder
        || is_exempt(flow, deed, &output.recipient)
    {
        return None;
    }
    let (observer, _) = flow.accessor(View { class: output.class, declared: Type::default(), viewer }, output.field)?;
    let unchecked = Unchecked { field: output.field, receiver: output.variable.clone(), observers: vec![observer] };
    Some(Subject::Output { unchecked, recipient: output.recipient.clone() })
}

pub fn judge_property(flow: &Flow<'_>, deed: &Deed, property: &Property) -> Option<Subject> {
    (!is_exempt(flow, deed, &property.recipient)).then(|| Subject::Property(property.clone()))
}

fn is_exempt(flow: &Flow<'_>, deed: &Deed, recipient: &Recipient) -> bool {
    let (program, facts) = (&flow.program, deed.circumstances);
    let is_construction = deed.entry.is_some_and(|class| flow.effects.class(program, class).is_builder);
    let is_logged = matches!(recipient, Recipient::Mock(call) if is_logger_or_metric(program, call));
    is_construction || is_logged || facts.is_overwritten || facts.is_constant || facts.is_volatile
}

pub fn check(judge: Judge<'_>, lapses: &[&Lapse]) -> Option<Finding> {
    judge.field_finding(lapses, |lapse, unchecked| {
        let getter = unchecked.observers.first().map(String::as_str).unwrap_or_default();
        let name = judge.program[unchecked.field].decl.name;
        texts(lapse, &judge.short_name(unchecked.field), &name, unchecked.receiver.as_deref(), getter)
    })
}

pub fn check_property(judge: Judge<'_>, lapse: &Lapse) -> Option<Finding> {
    let Subject::Property(Property { owner, name, variable, .. }) = &lapse.subject else { return None };
    let (short_name, getter) = if owner.starts_with("java.") {
        (format!("Map[{name:?}]"), format!("get({name:?})"))
    } else {
        let mut capitalized = name.clone();
        capitalized.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        (format!("{}.{name}", owner.rsplit(['.', '$']).next().unwrap_or(owner)), format!("get{capitalized}()"))
    };
    let texts = texts(lapse, &short_name, name, variable.as_deref(), &getter);
    let detail = FieldDetail {
        field: format!("{}.{name}", if owner.starts_with("java.") { "java.util.Map" } else { owner }),
        writes: vec![judge.location(lapse.place)],
        observers: vec![getter],
        partial: judge.case.facts.evidence.noticed.contains(&lapse.sites(judge.program)[0]),
        receiver: variable.clone(),
    };
    Some(judge.finding(lapse.rule(), lapse.call, texts, Detail::Field(detail)))
}

fn texts(lapse: &Lapse, field: &str, name: &str, receiver: Option<&str>, getter: &str) -> [String; 3] {
    let (went, help) = match lapse.recipient() {
        Some(Recipient::Mock(call)) => {
            let method = call.method.rsplit('.').next().unwrap_or_default();
            let verify = format!("verify({}).{method}(captor.capture())", mock_name(call));
            (
                format!("passes `{field}` to `{}`", short_method(call)),
                format!("`{verify}` and assert on `captor.getValue().{getter}`, or match it with `argThat`"),
            )
        }
        Some(Recipient::Response) => (format!("responds with `{field}`"), format!("expect `jsonPath(\"$.{name}\")`")),
        Some(Recipient::Fake) => (
            format!("passes `{field}` to a fake"),
            format!("read the object back from the fake, and assert on `{getter}`"),
        ),
        Some(Recipient::Caller) | None => (
            format!("returns `{field}`"),
            format!("assert on {}, or that the result equals an expected object", observer(receiver, getter)),
        ),
    };
    [format!("this call {went}, and no assertion checks it"), format!("builds `{field}`"), help]
}
