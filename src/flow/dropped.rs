//! Statements that drop a value which was meant to be checked, or to check.

use super::Fault;
use super::oracles::Scan;
use crate::library::Role;
use crate::resolve::MethodId;
use crate::syntax::{Code, Literal, NodeId};

/// They only compute a truth value, on any type.
const QUESTIONS: [&str; 5] = ["equals", "equalsIgnoreCase", "allMatch", "anyMatch", "noneMatch"];
const QUESTIONS_OF_TEXT: [&str; 5] = ["contains", "startsWith", "endsWith", "matches", "isEmpty"];

pub fn fault(scan: &Scan<'_>, value: NodeId) -> Option<Fault> {
    let is_matcher = |link: NodeId| scan.owner(link).starts_with("org.hamcrest.") && !scan.is_oracle(link);
    let name = scan.name(value);
    match name {
        "" => unfinished(scan, value),
        "await" | "tryAcquire" => is_last_wait(scan, value).then_some(Fault::WaitIgnored),
        "matches" | "equals" if scan.target(value).is_some_and(is_matcher) && !may_throw_on_purpose(scan, value) => {
            Some(Fault::MatcherNotApplied)
        }
        _ if scan.target(value).is_none() && scan.role(value).is_some() && is_matcher(value) => {
            Some(Fault::MatcherNotApplied)
        }
        _ if QUESTIONS.contains(&name)
            || QUESTIONS_OF_TEXT.contains(&name) && scan.owner(value) == "java.lang.String" =>
        {
            let is_plain = |link| matches!(scan.role(link), None | Some(Role::Pure | Role::Read));
            let is_dropped =
                scan.chain(value).all(is_plain) && !scan.may_check(value) && !may_throw_on_purpose(scan, value);
            is_dropped.then_some(Fault::AnswerDropped)
        }
        _ => unfinished(scan, value),
    }
}

/// A call may be made only to see whether it throws.
fn may_throw_on_purpose(scan: &Scan<'_>, value: NodeId) -> bool {
    let is_null = |&argument: &NodeId| scan.literal(argument) == Some(Literal::Null);
    let mut annotations = scan.decl.modifiers.annotations.iter();
    scan.arguments(value).iter().any(is_null)
        || annotations.any(|annotation| annotation.arguments.iter().any(|(key, _)| key.starts_with("expected")))
        || scan
            .around(value)
            .any(|outer| matches!(scan.code(outer), Code::Try(_)) || scan.name(outer).contains("Throw"))
        || scan.ids().any(|node| scan.role(node) == Some(Role::ExpectException))
}

/// A wait with a time limit, after which the test neither checks nor does anything.
fn is_last_wait(scan: &Scan<'_>, wait: NodeId) -> bool {
    let is_timed = scan.arguments(wait).len() == 2
        && matches!(scan.owner(wait).rsplit('.').next(), Some("CountDownLatch" | "Semaphore"));
    let goes_on = |node: NodeId| match scan.code(node) {
        Code::Lambda { .. } | Code::Loop { .. } | Code::ForEach { .. } => true,
        _ => scan.may_check(node) || scan.calls_production(node),
    };
    is_timed && !scan.after(wait).any(goes_on)
}

/// The fault of an expression that begins an oracle, or narrows one, and then checks nothing.
fn unfinished(scan: &Scan<'_>, value: NodeId) -> Option<Fault> {
    let is_custom_entry = |node| {
        let method = scan.resolved.callee(node).and_then(|callee| callee.method);
        let made = scan.resolved.ty(node).class().into_iter().flat_map(|class| &scan.program[class].library_supertypes);
        let mut roles = made.filter_map(|base| scan.program.library.method(base, "isEqualTo")).map(|facts| facts.role);
        method.is_some_and(|method| only_creates(scan, method)) && roles.any(|role| role == Role::AssertEqual)
    };
    let calls = || scan.chain(value).filter(|&node| scan.resolved.callee(node).is_some());
    let starts = |node| matches!(scan.role(node), Some(Role::Begin | Role::Verify)) || is_custom_entry(node);
    // A chain that is kept in a variable may be finished by a later statement, and some checks change it in place.
    let checks = |node| scan.is_oracle(node) || scan.role(node) == Some(Role::AssertInside);
    let fault = match scan.role(value) {
        Some(Role::Ignore) => Fault::OnlyLogs,
        role if role.is_some_and(Role::is_unfinished) || is_custom_entry(value) => Fault::Unfinished,
        _ => return None,
    };
    let narrows_in_vain = scan.role(value) == Some(Role::Extract) && !may_throw_on_purpose(scan, value);
    (calls().any(starts) && (narrows_in_vain || !calls().any(checks))).then_some(fault)
}

fn only_creates(scan: &Scan<'_>, method: MethodId) -> bool {
    let decl = &scan.program[method].decl;
    decl.modifiers.is_static && !decl.nodes.iter().any(|node| matches!(node.code, Code::Call { .. }))
}
