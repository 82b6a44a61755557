//! The JSON of `prove`. Its fields are a promise: add to them, and never rename or remove one.

use serde::Serialize;
use serde_json::{Value, json};

use super::Results;
use super::survivor::Diff;
use super::tally::Tally;
use crate::project::Project;
use crate::prove::{self, Cause, Silence, Verdict};
use crate::report::check::text::pretty_json;
use crate::rules::proved::advice;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    summary: Value,
    faults: Vec<Fault<'a>>,
    left_out: Value,
}

#[derive(Serialize)]
struct Fault<'a> {
    path: &'a str,
    line: u32,
    kind: &'static str,
    status: &'static str,
    cause: Option<&'static str>,
    tests: &'a [String],
    description: &'a str,
    class: &'a str,
    method: &'a str,
    before: String,
    after: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    silenced: Option<&'static str>,
}

pub fn render(results: &Results) -> String {
    let (proof, tally) = (results.proof, Tally::of(&results.proof.faults));
    let [assertion, input, no_effect] = tally.survived;
    pretty_json(&Document {
        version: 1,
        summary: json!({
            "faults": tally.all,
            "killed": tally.killed,
            "survived": tally.survivors(),
            "survived_by_cause": {"assertion": assertion, "input": input, "no-effect": no_effect},
            "not_run": tally.not_run,
            "unknown": tally.unknown,
            "silenced": tally.silenced,
            "score": proof.score(),
        }),
        faults: proof.faults.iter().map(|each| fault(results.project, each)).collect(),
        left_out: proof.left_out.iter().map(|it| json!({"test": it.test, "reason": it.reason})).collect(),
    })
}

fn fault<'a>(project: &Project, fault: &'a prove::Fault) -> Fault<'a> {
    let diff = Diff::of(project, fault);
    let difference = match fault.cause() {
        Some(Cause::Assertion(it)) => Some(json!({
            "test": it.test, "path": it.path, "line": it.line,
            "value": it.value, "expected": it.expected, "actual": it.actual,
        })),
        _ => None,
    };
    Fault {
        path: &fault.path,
        line: fault.line,
        kind: fault.kind.name(),
        status: fault.verdict.name(),
        cause: fault.cause().map(Cause::name),
        tests: fault.tests(),
        description: &fault.description,
        class: &fault.class,
        method: &fault.method,
        before: diff.before(),
        after: diff.after(),
        help: advice(fault),
        difference,
        reason: if let Verdict::Unknown(reason) = &fault.verdict { Some(reason) } else { None },
        silenced: fault.silence.map(|silence| if silence == Silence::Comment { "comment" } else { "baseline" }),
    }
}
