//! `unverified-effect`: see `docs/rules/unverified-effect.md`.

use super::lapse::{Lapse, Subject};
use super::{Detail, EffectDetail, Finding, Judge, Rule};
use crate::evidence::MockCall;
use crate::library::Role;
use crate::resolve::Program;

pub fn judge(program: &Program<'_>, call: &MockCall) -> Option<Subject> {
    (!is_logger_or_metric(program, call)).then(|| Subject::Effect(call.clone()))
}

/// Whether a mock's method only logs or counts, be its type a library's or the project's own.
pub fn is_logger_or_metric(program: &Program<'_>, call: &MockCall) -> bool {
    let (owner, method) = call.method.rsplit_once('.').unwrap_or_default();
    let simple = owner.rsplit(['.', '$']).next().unwrap_or_default();
    program.library.method(owner, method).is_some_and(|facts| facts.role == Role::Ignore)
        || simple == "Log"
        || ["Logger", "Metric", "MeterRegistry", "Tracer", "Telemetry"].iter().any(|word| simple.contains(word))
}

pub fn check(judge: Judge<'_>, lapse: &Lapse) -> Option<Finding> {
    let Subject::Effect(call) = &lapse.subject else { return None };
    let (method, name) = (short_method(call), call.method.rsplit('.').next().unwrap_or_default());
    let texts = [
        format!("this call leads to `{method}`, and nothing would notice that missing"),
        format!("calls `{method}` on a mock"),
        format!("add `verify({}).{name}(…)`", mock_name(call)),
    ];
    let detail =
        EffectDetail { call: judge.location(lapse.place), method: call.method.clone(), mock: call.mock.clone() };
    Some(judge.finding(Rule::UnverifiedEffect, lapse.call, texts, Detail::Effect(detail)))
}

/// As in `Mailer.send`.
pub fn short_method(call: &MockCall) -> &str {
    call.method.rmatch_indices(['.', '$']).nth(1).map_or(&call.method, |(at, _)| &call.method[at + 1..])
}

pub fn mock_name(call: &MockCall) -> &str {
    call.mock.as_deref().unwrap_or("mock")
}
