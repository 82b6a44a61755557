//! Oracles that can fail, but are written so that they let much through.

use super::Slack;
use super::oracles::Scan;
use crate::library::{Message, Role};
use crate::syntax::{Code, NodeId, Span};

pub fn of_oracle(scan: &Scan<'_>, oracle: NodeId) -> Option<Slack> {
    let facts = scan.resolved.callee(oracle)?.facts?;
    let is_described_late = || {
        let last = scan.links(oracle).last();
        last.is_some_and(|last| scan.role(last) == Some(Role::Describe)) && scan.is_dropped(oracle)
    };
    match (facts.role, scan.arguments(oracle)) {
        (Role::AssertMatches, &[.., matcher]) => negates_a_whole(scan, matcher).then_some(Slack::NegatedWhole),
        (Role::AssertEqual, &[.., expected, _, tolerance]) if facts.message != Message::None => {
            let is_real = scan.resolved.ty(tolerance).primitive().is_some() && scan.owner(oracle).contains("junit");
            let (expected, tolerance) = (scan.number(expected)?, scan.number(tolerance)?);
            (is_real && expected != 0.0 && tolerance >= expected.abs()).then_some(Slack::WideTolerance)
        }
        _ => (facts.returns.is_some() && is_described_late()).then_some(Slack::LateMessage),
    }
}

/// The first oracle, if all are in lambdas that production code is given and need not call.
pub fn only_callback(scan: &Scan<'_>) -> Option<Span> {
    let is_callback = |node: NodeId| {
        let takes_it = |call: NodeId| scan.calls_production(call) && scan.is_dropped(call) && !scan.may_check(call);
        matches!(scan.code(node), Code::Lambda { .. }) && scan.parent(node).is_some_and(takes_it)
    };
    let mut checks = scan.ids().filter(|&node| scan.may_check(node));
    let is_in_callback = |&check: &NodeId| scan.around(check).any(is_callback);
    let first = checks
        .next()
        .filter(|first| is_in_callback(first) && scan.role(*first).is_some_and(|role| role != Role::Fail))?;
    // The test may wait for the callback, and never end without it.
    let waits = scan.ids().any(|node| {
        matches!(scan.name(node), "await" | "join" | "take" | "acquire") || scan.owner(node).contains("Future")
    });
    (checks.all(|check| is_in_callback(&check)) && !waits).then(|| scan.span(first))
}

/// Hamcrest's `contains(x)` means a list of just `x`, and `hasItems` all of its items, so their negations nearly always hold.
fn negates_a_whole(scan: &Scan<'_>, matcher: NodeId) -> bool {
    match (scan.name(matcher), scan.arguments(matcher)) {
        ("is", &[inner]) => negates_a_whole(scan, inner),
        ("not", &[inner]) if scan.owner(inner).starts_with("org.hamcrest.") => {
            matches!((scan.name(inner), scan.arguments(inner).len()), ("contains", 1) | ("hasItems", 2..))
        }
        _ => false,
    }
}
