//! `vacuous-assertion`: see `docs/rules/vacuous-assertion.md`.

use super::{Detail, Finding, Judge, Rule, Scope};
use crate::flow::{Fault, Intent};

pub fn check(judge: Judge<'_>, scope: Scope) -> impl Iterator<Item = Finding> {
    let (assertions, test) = (&judge.case.assertions, &judge.case.test);
    let is_alone = assertions.sound.is_empty() && !test.has_declared_oracle;
    // `assertTrue(true)` ends many a test that only has to run, to quiet other linters.
    let only_runs = scope == Scope::Gaps && assertions.intent == Intent::Run;
    let faults = assertions.faulty.iter().filter(move |&&(_, fault)| {
        (is_alone || !fault.matters_only_alone()) && !(only_runs && fault == Fault::Constant)
    });
    faults.map(move |&(place, fault)| {
        judge.finding(Rule::VacuousAssertion, place, texts(fault).map(str::to_owned), Detail::None)
    })
}

/// The message, the label and the help.
fn texts(fault: Fault) -> [&'static str; 3] {
    match fault {
        Fault::Unfinished => [
            "this assertion is begun but never finished",
            "checks nothing yet",
            "end the chain with a check, such as `.isEqualTo(…)`, `.verify()` or the mock's method",
        ],
        Fault::OnlyLogs => [
            "this chain logs its subject, and checks nothing",
            "only logs",
            "go on with a check, such as `.statusCode(200)`",
        ],
        Fault::Uncollected => [
            "these soft assertions are never collected",
            "a failure here is only noted",
            "call `assertAll()` at the end of the test",
        ],
        Fault::Swallowed => [
            "a `catch` swallows the failure of this assertion",
            "its failure is caught and dropped",
            "catch only the exception that you expect, or use `assertThrows`",
        ],
        Fault::NeverRun => [
            "this assertion is in a lambda that nothing runs",
            "never runs",
            "call the lambda, or move the assertion out of it",
        ],
        Fault::OtherThread => [
            "this assertion fails on another thread, where the test never hears of it",
            "its failure is lost",
            "keep the `Future` and call `get()`, or assert after the thread ends",
        ],
        Fault::EmptyLambda => [
            "this assertion's lambda asserts nothing",
            "the lambda's result is ignored",
            "assert inside the lambda, or use `matches` for a predicate",
        ],
        Fault::Constant => [
            "this assertion is always true",
            "compares constants",
            "assert on something that the code under test produced",
        ],
        Fault::SelfComparison => {
            ["this assertion compares a value with itself", "always equal", "compare it with the value that you expect"]
        }
        Fault::NeverNull => [
            "this assertion checks for null a value that cannot be",
            "never null",
            "compare it with the value that you expect",
        ],
        Fault::MatchesAnything => [
            "this assertion's matcher accepts anything",
            "always matches",
            "use a matcher for the value that you expect",
        ],
        Fault::OwnStub => [
            "this assertion checks a mock's own answer",
            "no production code is involved",
            "call the code under test, and assert on what it returns",
        ],
        Fault::NotReached => [
            "this assertion never ran",
            "not reached in the traced run",
            "make its loop, branch or callback run; if it follows a call that is expected to throw, remove it",
        ],
    }
}
