//! The ways in which an oracle cannot fail.

use super::observers::returned_field;
use super::oracles::Scan;
use crate::library::{Kind, Mark, Message, Role};
use crate::resolve::{MethodId, Resolved};
use crate::syntax::{Catch, Code, Literal, MethodDecl, NodeId, Span, Try};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Unfinished,
    OnlyLogs,
    Uncollected,
    Swallowed,
    NeverRun,
    OtherThread,
    EmptyLambda,
    Constant,
    SelfComparison,
    NeverNull,
    MatchesAnything,
    OwnStub,
    /// Only a trace can show this one.
    NotReached,
}

impl Fault {
    /// Beside a real assertion these are idioms or harmless, such as `assertTrue(true)` in an expected handler.
    pub fn matters_only_alone(self) -> bool {
        matches!(
            self,
            Self::OtherThread
                | Self::OnlyLogs
                | Self::Constant
                | Self::SelfComparison
                | Self::NeverNull
                | Self::MatchesAnything
                | Self::OwnStub
        )
    }
}

/// The spans in which no oracle can fail the test.
pub fn dead_zones(scan: &Scan<'_>) -> Vec<(Span, Fault)> {
    let mut zones: Vec<(NodeId, Fault)> = Vec::new();
    for (id, node) in scan.decl.numbered_nodes() {
        let is_lambda = |value: NodeId| matches!(scan.code(value), Code::Lambda { .. });
        match node.code {
            Code::Try(ref attempt) => {
                zones.extend(swallowed(scan, attempt).into_iter().map(|zone| (zone, Fault::Swallowed)))
            }
            Code::Declare { slot, value: Some(value) } if is_lambda(value) && is_unused(scan, slot) => {
                zones.push((value, Fault::NeverRun))
            }
            Code::New { ref arguments, .. } if scan.resolved.ty(id).is("java.lang.Thread") => {
                zones.extend(
                    arguments.iter().filter(|&&argument| is_lambda(argument)).map(|&task| (task, Fault::OtherThread)),
                );
            }
            Code::Discard(call) if drops_a_future(scan, call) => zones.push((call, Fault::OtherThread)),
            _ => {}
        }
    }
    zones.into_iter().map(|(node, fault)| (scan.decl.node(node).span, fault)).collect()
}

/// The fault of an expression whose value is dropped, if it begins an oracle and checks nothing.
pub fn of_dropped(scan: &Scan<'_>, value: NodeId) -> Option<Fault> {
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
    (calls().any(starts) && !calls().any(checks)).then_some(fault)
}

pub fn of_oracle(scan: &Scan<'_>, oracle: NodeId) -> Option<Fault> {
    if let Code::Assert(condition) = *scan.code(oracle) {
        return (literal(scan, condition) == Some(Literal::Bool(true))).then_some(Fault::Constant);
    }
    let role = scan.role(oracle)?;
    let is_primitive = |node| scan.resolved.ty(node).primitive().is_some();
    match (role, &operands(scan, oracle)?[..]) {
        (Role::AssertInside, _) if has_only_idle_lambdas(scan, oracle) => Some(Fault::EmptyLambda),
        (Role::AssertTrue, &[value]) if literal(scan, value) == Some(Literal::Bool(true)) => Some(Fault::Constant),
        (Role::AssertFalse, &[value]) if literal(scan, value) == Some(Literal::Bool(false)) => Some(Fault::Constant),
        (Role::AssertEqual, &[one, other])
            if literal(scan, one).is_some() && literal(scan, one) == literal(scan, other) =>
        {
            Some(Fault::Constant)
        }
        (Role::AssertNotNull, &[value])
            if is_primitive(value) || literal(scan, value).is_some_and(|known| known != Literal::Null) =>
        {
            Some(Fault::NeverNull)
        }
        (Role::AssertSame, &[one, other]) if is_same_variable(scan, one, other) => Some(Fault::SelfComparison),
        // On an object, `assertEquals(x, x)` runs `equals`, and is a fair test that it is reflexive.
        (Role::AssertEqual, &[one, other])
            if is_same_variable(scan, one, other) && has_fixed_equality(scan, oracle, one) =>
        {
            Some(Fault::SelfComparison)
        }
        (Role::AssertMatches, &[.., matcher]) if scan.role(matcher) == Some(Role::MatchAny) => {
            Some(Fault::MatchesAnything)
        }
        (Role::AssertEqual | Role::AssertTrue | Role::AssertFalse | Role::AssertSame, values)
            if values.iter().any(|&value| is_call_on_mock(scan, value))
                && values.iter().all(|&value| is_call_on_mock(scan, value) || literal(scan, value).is_some()) =>
        {
            Some(Fault::OwnStub)
        }
        _ => None,
    }
}

/// Whether the arguments of a call hold an oracle of their own, which is then counted in its place.
pub fn has_inline_oracle(scan: &Scan<'_>, call: NodeId) -> bool {
    matches!(scan.code(call), Code::Call { arguments, .. } if arguments.iter().any(|&argument| has_oracle(scan, argument)))
}

fn has_oracle(scan: &Scan<'_>, root: NodeId) -> bool {
    let is_oracle = |node| scan.role(node) != Some(Role::AssertInside) && scan.is_oracle(node);
    scan.decl.subtree(root).any(|(node, _)| is_oracle(node))
}

/// What an oracle compares: the subject of its chain, and its arguments without the message.
fn operands(scan: &Scan<'_>, oracle: NodeId) -> Option<Vec<NodeId>> {
    let Code::Call { arguments, .. } = scan.code(oracle) else { return None };
    let facts = scan.resolved.callee(oracle)?.facts?;
    let wanted = if matches!(facts.role, Role::AssertEqual | Role::AssertSame | Role::AssertMatches) { 2 } else { 1 };
    // A third argument may be a tolerance instead.
    let is_message = |node: NodeId| {
        wanted == 1 || scan.resolved.ty(node).is("java.lang.String") || matches!(scan.code(node), Code::Lambda { .. })
    };
    let mut links = scan.chain(oracle).skip(1).skip_while(|&link| scan.role(link) == Some(Role::Describe));
    Some(match (facts.message, links.next()) {
        (Message::First, _) if arguments.len() == wanted + 1 && is_message(arguments[0]) => arguments[1..].to_vec(),
        (Message::Last, _) if arguments.len() == wanted + 1 && is_message(arguments[wanted]) => {
            arguments[..wanted].to_vec()
        }
        (Message::None, Some(start)) if scan.role(start) == Some(Role::Begin) => {
            let Code::Call { arguments: subject, .. } = scan.code(start) else { return None };
            subject.iter().chain(arguments).copied().collect()
        }
        (Message::None, Some(_)) if facts.role != Role::AssertInside => return None,
        _ => arguments.to_vec(),
    })
}

fn literal(scan: &Scan<'_>, node: NodeId) -> Option<Literal> {
    if let Code::Literal(literal) = *scan.code(node) {
        Some(literal).filter(|&known| known != Literal::TextBlock)
    } else {
        None
    }
}

fn is_same_variable(scan: &Scan<'_>, one: NodeId, other: NodeId) -> bool {
    match (scan.code(one), scan.code(other)) {
        (Code::Local(one), Code::Local(other)) => one == other,
        (Code::Name(one), Code::Name(other)) => one == other,
        _ => false,
    }
}

fn has_fixed_equality(scan: &Scan<'_>, oracle: NodeId, value: NodeId) -> bool {
    let ty = scan.resolved.ty(value);
    let stops_at_identity =
        scan.resolved.callee(oracle).and_then(|callee| callee.owner).is_some_and(|owner| owner.contains(".truth."));
    ty.unboxed().is_some() || ty.is("java.lang.String") || stops_at_identity
}

fn is_call_on_mock(scan: &Scan<'_>, node: NodeId) -> bool {
    let Code::Call { target: Some(target), .. } = *scan.code(node) else { return false };
    // A mock that is given settings may run real code.
    let is_plain_mock = |made: NodeId, decl: &MethodDecl, resolved: &Resolved| {
        resolved.callee(made).and_then(|callee| callee.role()) == Some(Role::Mock)
            && matches!(&decl.node(made).code, Code::Call { arguments, .. } if arguments.len() <= 1)
    };
    let program = scan.program;
    let is_mock = match (scan.code(target), scan.resolved.field(target)) {
        (&Code::Local(slot), _) => scan.decl.nodes.iter().any(|node| {
            matches!(node.code, Code::Declare { slot: declared, value: Some(value) } if declared == slot && is_plain_mock(value, scan.decl, scan.resolved))
        }),
        (_, Some(field)) => {
            let marked = program.marked(program[field].class, &program[field].decl.modifiers, Mark::Mock);
            marked.iter().any(|(_, annotation)| annotation.arguments.is_empty())
                || program[field].initializer.is_some_and(|method| {
                    program[method].decl.numbered_nodes().any(|(made, _)| is_plain_mock(made, &program[method].decl, program.resolved(method)))
                })
        }
        _ => false,
    };
    let computes = |decl: &MethodDecl, resolved: &Resolved| {
        decl.numbered_nodes()
            .any(|(node, _)| resolved.callee(node).and_then(|callee| callee.role()) == Some(Role::AnswerComputed))
    };
    // A fixture or a helper may have stubbed a field.
    let sharers = scan.resolved.field(target).into_iter().flat_map(|field| &program[program[field].class].descendants);
    let mut others = sharers
        .flat_map(|&class| &program[class].methods)
        .filter(|&&method| !program.method_has_mark(method, Mark::Test));
    is_mock
        && !computes(scan.decl, scan.resolved)
        && !others.any(|&method| computes(&program[method].decl, program.resolved(method)))
}

/// Lambdas that only compute a value, which the assertion then ignores.
fn has_only_idle_lambdas(scan: &Scan<'_>, oracle: NodeId) -> bool {
    let Code::Call { arguments, .. } = scan.code(oracle) else { return false };
    let is_idle_call = |node: NodeId| match (scan.resolved.callee(node), scan.code(node)) {
        (Some(callee), Code::Call { name, .. }) => {
            let is_query = ["is", "has", "get", "contains", "equals", "startsWith", "endsWith", "matches"]
                .iter()
                .any(|verb| name.starts_with(verb));
            !scan.is_test_helper(callee)
                && (is_query || matches!(callee.role(), Some(Role::Pure | Role::Read | Role::Ignore)))
        }
        (callee, _) => callee.is_none(),
    };
    let is_idle = |&argument: &NodeId| {
        matches!(*scan.code(argument), Code::Lambda { body, .. } if !may_only_need_to_run(scan, body))
            && scan.decl.subtree(argument).all(|(node, _)| is_idle_call(node))
    };
    !arguments.is_empty() && arguments.iter().all(is_idle)
}

/// A call whose result is no truth value, and which can throw, was not mistaken for a check.
fn may_only_need_to_run(scan: &Scan<'_>, body: NodeId) -> bool {
    let is_plain = scan
        .resolved
        .callee(body)
        .and_then(|callee| callee.method)
        .is_some_and(|method| returned_field(scan.program, method).is_some());
    matches!(scan.code(body), Code::Call { name, .. } if name.starts_with("get")) && !is_plain
}

fn only_creates(scan: &Scan<'_>, method: MethodId) -> bool {
    let decl = &scan.program[method].decl;
    decl.modifiers.is_static && !decl.nodes.iter().any(|node| matches!(node.code, Code::Call { .. }))
}

pub fn is_unused(scan: &Scan<'_>, slot: u32) -> bool {
    let has_inner_class = scan.decl.nodes.iter().any(|node| matches!(node.code, Code::New { body: Some(_), .. }));
    !has_inner_class && !scan.decl.nodes.iter().any(|node| matches!(node.code, Code::Local(used) if used == slot))
}

fn drops_a_future(scan: &Scan<'_>, call: NodeId) -> bool {
    let is_concurrent = scan
        .resolved
        .callee(call)
        .and_then(|callee| callee.owner)
        .is_some_and(|owner| owner.starts_with("java.util.concurrent."));
    is_concurrent && matches!(scan.code(call), Code::Call { name, .. } if name == "submit" || name == "runAsync")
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
        first.is_some_and(|catch| names(catch).iter().any(|name| sure.contains(name)) && only_logs(scan, catch))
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
