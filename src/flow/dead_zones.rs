//! The parts of a method in which no oracle can fail the test.

use super::Fault;
use super::oracles::Scan;
use crate::library::{Kind, Role};
use crate::syntax::{Catch, Code, NodeId, Slot, Span, Try};

/// The starts of the names of a future's methods that catch what their lambda throws.
const STAGES: [&str; 4] = ["thenAccept", "thenApply", "thenRun", "whenComplete"];
const TASKS: [&str; 5] = ["submit", "runAsync", "supplyAsync", "schedule", "handle"];
const LAZY_STEPS: [&str; 4] = ["map", "peek", "filter", "flatMap"];

pub fn of(scan: &Scan<'_>) -> Vec<(Span, Fault)> {
    let mut zones: Vec<(NodeId, Fault)> = Vec::new();
    let is_lambda = |value: NodeId| matches!(scan.code(value), Code::Lambda { .. });
    for (id, node) in scan.decl.numbered_nodes() {
        match node.code {
            Code::Try(ref attempt) => {
                zones.extend(swallowed(scan, attempt).into_iter().map(|zone| (zone, Fault::Swallowed)))
            }
            Code::Declare { slot, value: Some(value) } if is_lambda(value) && is_unused(scan, slot) => {
                zones.push((value, Fault::NeverRun))
            }
            Code::Declare { slot, value: Some(value) } if gives_a_future(scan, value) && is_unused(scan, slot) => {
                zones.extend(tasks(scan, value))
            }
            Code::New { .. } if scan.resolved.ty(id).is("java.lang.Thread") => zones.extend(tasks(scan, id)),
            Code::Discard(call) if gives_a_future(scan, call) => zones.extend(tasks(scan, call)),
            Code::Discard(call) if is_lazy(scan, call) => {
                let steps = scan.chain(call).take_while(|&link| LAZY_STEPS.contains(&scan.name(link)));
                zones.extend(steps.flat_map(|step| scan.arguments(step)).map(|&code| (code, Fault::NeverRun)));
            }
            _ => {}
        }
    }
    zones.into_iter().map(|(node, fault)| (scan.span(node), fault)).collect()
}

pub fn is_unused(scan: &Scan<'_>, slot: Slot) -> bool {
    !scan.has_inner_class()
        && !scan.decl.nodes.iter().any(|node| matches!(node.code, Code::Local(used) if used == slot))
}

/// Whether a call keeps what its lambda throws in a future, or on a pool's thread.
fn gives_a_future(scan: &Scan<'_>, call: NodeId) -> bool {
    let (name, owner) = (scan.name(call), scan.owner(call));
    STAGES.iter().any(|stage| name.starts_with(stage)) && !scan.calls_production(call)
        || TASKS.contains(&name) && owner.starts_with("java.util.concurrent.")
        || name == "execute"
            && scan.target(call).is_some_and(|pool| scan.owner(scan.definition(pool)).ends_with(".Executors"))
        || name == "subscribe" && owner.starts_with("reactor.core.publisher.")
}

/// A stream does nothing until its last operation asks.
fn is_lazy(scan: &Scan<'_>, call: NodeId) -> bool {
    let source = scan.chain(call).find(|&link| !LAZY_STEPS.contains(&scan.name(link)));
    source.is_some_and(|source| source != call && scan.name(source) == "stream" && !scan.calls_production(source))
}

/// The lambdas that a call hands to another thread, or to a future.
fn tasks(scan: &Scan<'_>, call: NodeId) -> impl Iterator<Item = (NodeId, Fault)> {
    let task = |&argument: &NodeId| {
        let is_shared = matches!(*scan.code(argument), Code::Local(slot) if scan.uses(slot).count() > 1);
        let task = scan.definition(argument);
        let fault = || if may_be_heard(scan, task) { Fault::BeforeASignal } else { Fault::OtherThread };
        (matches!(scan.code(task), Code::Lambda { .. }) && !is_shared).then(|| (task, fault()))
    };
    scan.arguments(call).iter().filter_map(task)
}

/// Whether a handler may get the failure, or the test may miss what the task would have gone on to do.
fn may_be_heard(scan: &Scan<'_>, task: NodeId) -> bool {
    let oracles: Vec<Span> =
        scan.within(task).filter(|&node| scan.is_oracle(node)).map(|node| scan.span(node)).collect();
    let first = oracles.iter().map(|oracle| oracle.start).min().unwrap_or(u32::MAX);
    let signals = |node: NodeId| match scan.code(node) {
        Code::Try(_) | Code::Loop { .. } | Code::ForEach { .. } => true,
        Code::Call { .. } | Code::Assign { .. } | Code::Increment { .. } => {
            scan.span(node).end > first && !oracles.iter().any(|oracle| oracle.contains(scan.span(node)))
        }
        _ => false,
    };
    let catches = |node: NodeId| {
        scan.name(node).contains("UncaughtException")
            || scan.name(node) == "run"
            || scan.owner(node).contains("awaitility")
    };
    scan.within(task).any(signals) || scan.ids().any(catches)
}

/// The parts of a `try` whose failures its handlers drop.
fn swallowed(scan: &Scan<'_>, attempt: &Try) -> Vec<NodeId> {
    // The first handler that may catch a failure decides, and it drops it only if it surely catches it.
    let drops = |may_catch: &dyn Fn(&str) -> bool, sure: &[&str]| {
        let names = |catch: &Catch| {
            catch.types.iter().map(|ty| ty.name.as_str().trim_start_matches("java.lang.")).collect::<Vec<_>>()
        };
        let first = attempt
            .catches
            .iter()
            .find(|catch| names(catch).into_iter().any(|name| sure.contains(&name) || may_catch(name)));
        first.is_some_and(|catch| {
            names(catch).iter().any(|name| sure.contains(name))
                && (only_logs(scan, catch) || only_finds_it_there(scan, catch))
        })
    };
    let drops_errors = drops(
        &|name| name.contains("Assertion") || name.ends_with("ComparisonFailure"),
        &["Throwable", "Error", "AssertionError"],
    );
    let is_specific = |name: &str| {
        ["TimeoutException", "IllegalArgumentException", "IllegalStateException"].iter().any(|end| name.ends_with(end))
    };
    let drops_exceptions = drops(&is_specific, &["Throwable", "Exception", "RuntimeException"]);
    let fails_by_exception = |&id: &NodeId| {
        let owner = scan.resolved.callee(id).and_then(|callee| callee.owner);
        owner.is_some_and(|owner| scan.program.library.kind(&owner) == Some(Kind::FailsByException))
            && scan.is_oracle(id)
            && !scan.is_deferred(scan.decl.node(id).span, scan.decl.node(attempt.body).span)
    };
    let throwers: Vec<NodeId> = scan.decl.subtree(attempt.body).map(|(id, _)| id).filter(fails_by_exception).collect();
    // `try { check(); throw … } catch (AssertionError expected)` tests that the check fails.
    let leaves = scan.decl.subtree(attempt.body).any(|(_, node)| match node.code {
        Code::Return(_) | Code::Break(_) => true,
        Code::Throw(_) => !drops_exceptions,
        _ => false,
    });
    match () {
        () if leaves => Vec::new(),
        () if drops_errors && (drops_exceptions || throwers.is_empty()) => vec![attempt.body],
        () if drops_exceptions => throwers,
        () => Vec::new(),
    }
}

/// `assertNotNull(e)` holds of a caught failure too.
fn only_finds_it_there(scan: &Scan<'_>, handler: &Catch) -> bool {
    let is_exception = |&node: &NodeId| matches!(*scan.code(node), Code::Local(slot) if slot == handler.slot);
    let mut calls = scan.within(handler.body).filter(|&node| scan.resolved.callee(node).is_some());
    let only = calls.next().filter(|_| calls.next().is_none());
    matches!(scan.code(handler.body), Code::Block(statements) if statements.len() == 1)
        && only.is_some_and(|call| {
            scan.role(call) == Some(Role::AssertNotNull) && scan.arguments(call).iter().any(is_exception)
        })
}

pub fn only_logs(scan: &Scan<'_>, handler: &Catch) -> bool {
    scan.decl.subtree(handler.body).all(|(id, node)| match node.code {
        Code::Call { .. } => matches!(scan.role(id), Some(Role::Ignore | Role::Pure)),
        Code::Throw(_)
        | Code::Return(_)
        | Code::Assign { .. }
        | Code::Increment { .. }
        | Code::Assert(_)
        | Code::Break(_)
        | Code::Continue(_)
        | Code::New { .. } => false,
        _ => true,
    })
}
