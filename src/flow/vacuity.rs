//! The oracles that cannot fail, whatever the code under test does.

use super::Fault;
use super::observers::returned_field;
use super::oracles::Scan;
use super::tautology::{is_same_value, truth};
use crate::library::{Mark, Message, Role};
use crate::resolve::{Primitive, Resolved};
use crate::syntax::{Code, Literal, MethodDecl, NodeId};

pub fn of_oracle(scan: &Scan<'_>, oracle: NodeId) -> Option<Fault> {
    if let Code::Assert(condition) = *scan.code(oracle) {
        return of_condition(scan, condition, true);
    }
    if let Some(start) = scan.target(oracle).filter(|_| scan.verifies(oracle)) {
        let is_no_limit = |&mode: &NodeId| {
            scan.name(mode) == "atLeast" && matches!(scan.arguments(mode), &[least] if scan.number(least) == Some(0.0))
        };
        let captures = scan.within(oracle).any(|node| scan.role(node) == Some(Role::Capture));
        let is_idle = scan.arguments(start).iter().any(is_no_limit) && !captures;
        return (is_idle && !scan.ids().any(|node| scan.name(node).contains("NoMore"))).then_some(Fault::AlwaysHolds);
    }
    let (role, name) = (scan.role(oracle)?, scan.name(oracle));
    let ty = |node| scan.resolved.ty(node);
    let is_literal = |node| scan.literal(node).is_some();
    match (role, &operands(scan, oracle)?[..]) {
        (Role::AssertInside, _) if has_only_idle_lambdas(scan, oracle) => Some(Fault::EmptyLambda),
        (Role::AssertEqual, &[one, other]) if is_literal(one) && scan.literal(one) == scan.literal(other) => {
            Some(Fault::Constant)
        }
        (Role::AssertNotNull, &[value])
            if ty(value).primitive().is_some() || scan.literal(value).is_some_and(|known| known != Literal::Null) =>
        {
            Some(Fault::NeverNull)
        }
        (Role::AssertSame, &[one, other]) if is_same_variable(scan, one, other) => Some(Fault::SelfComparison),
        // On an object, `assertEquals(x, x)` runs `equals`, and is a fair test that it is reflexive.
        (Role::AssertEqual, &[one, other])
            if (has_fixed_equality(scan, oracle, one) || name == "assertArrayEquals")
                && is_same_value(scan, one, other) =>
        {
            Some(Fault::SelfComparison)
        }
        (Role::AssertUnequal, &[one, other])
            if scan.owner(oracle).contains("junit") && ty(one).dimensions > 0 && ty(other).dimensions > 0 =>
        {
            Some(Fault::Identity)
        }
        (Role::AssertShallow, &[one, other]) if name.contains("NotSame") && are_values(scan, one, other) => {
            Some(Fault::Identity)
        }
        (Role::AssertMatches, &[.., matcher]) if scan.role(matcher) == Some(Role::MatchAny) => {
            Some(Fault::MatchesAnything)
        }
        (Role::AssertMatches, &[subject, matcher]) => {
            holds_of_all(scan, subject, matcher).then_some(Fault::AlwaysHolds)
        }
        (Role::Assert | Role::AssertShallow, &[subject, ..]) if holds_of_all(scan, subject, oracle) => {
            Some(Fault::AlwaysHolds)
        }
        (Role::AssertEqual | Role::AssertTrue | Role::AssertFalse | Role::AssertSame, values)
            if values.iter().any(|&value| is_call_on_mock(scan, value))
                && values.iter().all(|&value| is_call_on_mock(scan, value) || is_literal(value)) =>
        {
            Some(Fault::OwnStub)
        }
        (Role::AssertTrue | Role::AssertFalse, &[value]) => of_condition(scan, value, role == Role::AssertTrue),
        _ => None,
    }
}

fn of_condition(scan: &Scan<'_>, condition: NodeId, expected: bool) -> Option<Fault> {
    let fault = if scan.literal(condition).is_some() { Fault::Constant } else { Fault::AlwaysHolds };
    (truth(scan, condition) == Some(expected)).then_some(fault)
}

/// Whether a check or a matcher accepts any text, or any size.
fn holds_of_all(scan: &Scan<'_>, subject: NodeId, check: NodeId) -> bool {
    let is_size = || scan.is_size(scan.definition(subject));
    match (scan.name(check), scan.arguments(check)) {
        ("hasSizeGreaterThanOrEqualTo", &[least]) => scan.number(least) == Some(0.0),
        ("isGreaterThanOrEqualTo" | "isAtLeast" | "greaterThanOrEqualTo", &[least]) => {
            scan.number(least) == Some(0.0) && is_size()
        }
        ("isNotNegative", []) => is_size(),
        ("contains" | "containsString" | "startsWith" | "endsWith", &[part]) => {
            scan.resolved.ty(subject).is("java.lang.String")
                && matches!(scan.literal(part), Some(Literal::Text(text)) if text.is_empty())
        }
        _ => false,
    }
}

/// Two texts or numbers are seldom one object, however equal. The JVM shares only truth values and small integers.
fn are_values(scan: &Scan<'_>, one: NodeId, other: NodeId) -> bool {
    let is_value = |node| {
        let ty = scan.resolved.ty(node);
        ty.is("java.lang.String") || ty.unboxed().is_some_and(|primitive| primitive >= Primitive::Int)
    };
    let is_shared = |node| scan.number(node).is_some_and(|number| number.abs() < 128.0);
    // A test of copying says that the two are equal as well.
    let is_also_equal = |node| {
        let is_one = |&operand: &NodeId| is_same_variable(scan, operand, one) || is_same_variable(scan, operand, other);
        scan.role(node) == Some(Role::AssertEqual) && operands(scan, node).is_some_and(|all| all.iter().all(is_one))
    };
    [one, other].into_iter().all(|side| is_value(side) && !is_shared(side)) && !scan.ids().any(is_also_equal)
}

fn is_same_variable(scan: &Scan<'_>, one: NodeId, other: NodeId) -> bool {
    match (scan.code(one), scan.code(other)) {
        (Code::Local(one), Code::Local(other)) => one == other,
        (Code::Name(one), Code::Name(other)) => one == other,
        _ => false,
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
pub fn operands(scan: &Scan<'_>, oracle: NodeId) -> Option<Vec<NodeId>> {
    let Code::Call { arguments, .. } = scan.code(oracle) else { return None };
    let facts = scan.resolved.callee(oracle)?.facts?;
    let compares =
        matches!(facts.role, Role::AssertEqual | Role::AssertUnequal | Role::AssertSame | Role::AssertMatches);
    let wanted = if compares || scan.name(oracle) == "assertNotSame" { 2 } else { 1 };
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
