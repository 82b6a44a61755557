//! `vacuous-assertion`: see `docs/rules/vacuous-assertion.md`.

use super::{Detail, Finding, Judge, Rule, Scope, no_assertion, unreached};
use crate::evidence::{Content, Glance, Reading, Remark};
use crate::flow::{Fault, Intent, Scan};
use crate::library::Role;
use crate::resolve::Place;

pub fn check(judge: Judge<'_>, scope: Scope) -> impl Iterator<Item = Finding> {
    let (assertions, test) = (&judge.case.assertions, &judge.case.test);
    let mut faults = assertions.faulty.clone();
    faults.extend(unreached::in_source(judge));
    let is_explained = faults.iter().any(|&(_, fault)| fault == Fault::NotReached);
    faults.extend(judge.case.facts.evidence.remarks().iter().filter_map(|remark| match *remark {
        Remark::Mismatch(place) if is_denied(judge, place) => Some((place, Fault::OtherType)),
        Remark::Aliased(place) if assertions.sound.len() == 1 => Some((place, Fault::SelfComparison)),
        Remark::OnlyMocks(place) if !assertions.sound.is_empty() => Some((place, Fault::OnlyMocks)),
        Remark::Glance(Glance { call, reading: Reading::Every, content: Content::Items { count: 0, .. }, .. }) => {
            (!is_explained).then_some((call, Fault::NoItems))
        }
        _ => None,
    }));
    let is_alone = assertions.sound.is_empty() && !test.has_declared_oracle;
    let is_shown = move |&(place, fault): &(Place, Fault)| match fault {
        // A helper may wait for one test's sake, and leave the checking to it.
        _ if fault.is_no_oracle() => !no_assertion::applies(assertions) && judge.is_in_body(place),
        // `assertTrue(true)` ends many a test that only has to run, to quiet other linters.
        Fault::Constant => is_alone && (scope == Scope::Strict || assertions.intent != Intent::Run),
        Fault::BeforeASignal | Fault::OnlyLogs | Fault::MatchesAnything | Fault::OwnStub => is_alone,
        // Beside a real assertion these are mostly harmless.
        Fault::SelfComparison | Fault::NeverNull | Fault::AlwaysHolds | Fault::Identity | Fault::OtherType => {
            is_alone || scope == Scope::Strict && judge.is_in_body(place)
        }
        Fault::AfterThrow => scope == Scope::Strict || unreached::asks_anew(judge, place),
        _ => true,
    };
    let finding = move |(place, fault)| {
        judge.finding(Rule::VacuousAssertion, place, texts(fault).map(str::to_owned), Detail::None)
    };
    faults.into_iter().filter(is_shown).map(finding)
}

/// Whether the test asserts that a comparison does not hold.
fn is_denied(judge: Judge<'_>, place: Place) -> bool {
    let Some((scan, node)) = Scan::at(judge.program, place).filter(|_| judge.is_in_body(place)) else { return false };
    let is_denial = |node| match scan.role(node) {
        Some(Role::Begin) => scan.links(node).any(|link| scan.role(link) == Some(Role::AssertFalse)),
        role => role == Some(Role::AssertFalse) || scan.name(node) == "assertNull",
    };
    scan.role(node) == Some(Role::AssertUnequal) || scan.parent(node).is_some_and(is_denial)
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
        Fault::OtherThread | Fault::BeforeASignal => [
            "this assertion fails on another thread or in a future, where the test never hears of it",
            "its failure is lost",
            "keep the future and call `get()` or `join()`, or assert after the work is done",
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
        Fault::AlwaysHolds => [
            "this assertion holds whatever the code does",
            "always true",
            "assert something that a wrong result would break",
        ],
        Fault::Identity => [
            "this assertion tells values apart by identity, so equal ones pass too",
            "compares objects, not what they hold",
            "use `assertNotEquals`, or for arrays `assertFalse(Arrays.equals(…))`",
        ],
        Fault::OtherType => [
            "this assertion compares values of types that are never equal",
            "always different",
            "compare with a value of the same type",
        ],
        Fault::MatcherNotApplied => [
            "this matcher is in no assertion",
            "its answer is dropped",
            "pass it to `assertThat`, with the value to check",
        ],
        Fault::AnswerDropped => ["this comparison is in no assertion", "its answer is dropped", "assert on the answer"],
        Fault::WaitIgnored => {
            ["the test passes even if this wait runs out of time", "its answer is dropped", "wrap it in `assertTrue`"]
        }
        Fault::OnlyMocks => [
            "the test calls its own mock, and no production code does any work",
            "a mock answers this",
            "call the code under test, and mock only what that calls",
        ],
        Fault::NoItems => [
            "this result is empty, so the check on each of its items cannot fail",
            "has no items",
            "use inputs that give items, and assert that there are some",
        ],
        Fault::NotReached => {
            ["this assertion never runs", "not reached with the test's inputs", "make its loop, branch or callback run"]
        }
        Fault::AfterThrow => [
            "this assertion comes after the expected exception, and never runs",
            "not reached",
            "expect the exception of one call, with `assertThrows`, and assert after that",
        ],
    }
}
