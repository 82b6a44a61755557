//! Says what to do about a fault that survived.

use crate::prove::{Cause, Difference, Fault, Kind, Skipped};

/// Whole sentences, with code in backticks. None unless the fault survived.
pub fn advice(fault: &Fault) -> Option<String> {
    Some(match fault.cause()? {
        Cause::Assertion(Difference { test, path, line, value, expected, actual, .. }) => {
            let (test, file) = (short(test), path.rsplit('/').next().unwrap_or_default());
            let (actual, expected) = (quoted(actual), quoted(expected));
            format!("In `{test}`, `{value}` is then {actual}, not {expected}. Assert on it after {file}:{line}.")
        }
        Cause::Input => {
            let model = fault.tests().first().map(|test| format!("; start from `{}`", short(test)));
            format!("Add a test in which {}{}.", wanted_input(fault), model.unwrap_or_default())
        }
        Cause::NoEffect => "Nothing that a test holds comes to differ. Test the case that needs this code, remove it, \
                            or mark it `// assertgap:ignore`."
            .to_owned(),
    })
}

/// A backtick in the value would end the quotation.
pub fn quoted(value: &str) -> String {
    format!("`{}`", value.replace('`', "'"))
}

fn wanted_input(fault: &Fault) -> &'static str {
    match (fault.kind, &fault.skipped) {
        (Kind::Skip, Some(Skipped::Write(_))) => "this stores a value that is not there already",
        (Kind::Skip, _) => "this call changes something",
        (Kind::Condition, _) => "this condition goes the other way",
        (Kind::Boundary, _) => "the two sides are equal",
        (Kind::Return, _) => "this returns another value",
        (Kind::Arithmetic, _) => "the two operations give different results",
    }
}

/// Without its package.
fn short(test: &str) -> &str {
    test.rsplit('.').next().unwrap_or(test)
}
