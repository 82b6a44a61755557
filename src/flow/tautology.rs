//! Conditions whose truth, and values whose sameness, follow from how they are written.

use super::observers::returned_field;
use super::oracles::Scan;
use crate::library::Role;
use crate::resolve::{MethodId, Primitive};
use crate::syntax::{Code, Literal, NodeId, Operator, Unary};

/// The value that a condition has whatever the code under test does.
pub fn truth(scan: &Scan<'_>, condition: NodeId) -> Option<bool> {
    let condition = scan.definition(condition);
    match *scan.code(condition) {
        Code::Literal(Literal::Bool(truth)) => Some(truth),
        Code::Assign { operator: None, value, .. } => truth(scan, value),
        Code::Unary { operator: Unary::Not, operand } => truth(scan, operand).map(|truth| !truth),
        Code::Binary { operator: operator @ (Operator::Or | Operator::And), left, right } => {
            let decisive = operator == Operator::Or;
            let is_decided = [left, right].into_iter().any(|side| truth(scan, side) == Some(decisive))
                || one_must_be(scan, decisive, left, right);
            is_decided.then_some(decisive)
        }
        Code::Binary { operator, left, right }
            if is_never_negative(scan, scan.definition(left)) && scan.number(right) == Some(0.0) =>
        {
            match operator {
                Operator::GreaterOrEqual => Some(true),
                Operator::Less => Some(false),
                _ => None,
            }
        }
        // Only a real can differ from itself.
        Code::Binary { operator: Operator::Equal, left, right } if !may_be_real(scan, left) => {
            is_same_value(scan, left, right).then_some(true)
        }
        Code::Call { target: Some(text), .. } if scan.owner(condition) == "java.lang.String" => {
            match (scan.name(condition), scan.arguments(condition)) {
                ("contains" | "startsWith" | "endsWith", &[part]) => {
                    matches!(scan.literal(part), Some(Literal::Text(part)) if part.is_empty()).then_some(true)
                }
                ("matches", &[pattern]) => {
                    matches!(scan.literal(pattern), Some(Literal::Text(pattern)) if pattern == "(?s).*" || pattern == ".*").then_some(true)
                }
                ("equals", &[other]) => is_same_value(scan, text, other).then_some(true),
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_never_negative(scan: &Scan<'_>, value: NodeId) -> bool {
    scan.is_size(value) || scan.name(value) == "abs" && scan.owner(value) == "java.lang.Math"
}

fn may_be_real(scan: &Scan<'_>, value: NodeId) -> bool {
    let ty = scan.resolved.ty(value);
    ty.is_unknown() || ty.unboxed().is_some_and(|primitive| primitive > Primitive::Long)
}

/// Whether one of two conditions surely has this truth, as in `x != 1 || x != 2` or `p || !p`.
fn one_must_be(scan: &Scan<'_>, truth: bool, left: NodeId, right: NodeId) -> bool {
    match (equation(scan, left), equation(scan, right)) {
        ((one, Some(first), holds), (other, Some(second), also_holds)) if is_alike(scan, one, other) => {
            let literals = scan.literal(first).zip(scan.literal(second));
            let differ =
                literals.is_some_and(|(a, b)| a != b && std::mem::discriminant(&a) == std::mem::discriminant(&b));
            if holds == also_holds { differ && holds != truth } else { is_alike(scan, first, second) }
        }
        ((one, None, holds), (other, None, also_holds)) => holds != also_holds && is_alike(scan, one, other),
        _ => false,
    }
}

/// A condition as a subject, what that is compared with if anything, and whether it says so or denies it.
fn equation(scan: &Scan<'_>, condition: NodeId) -> (NodeId, Option<NodeId>, bool) {
    let ordered = |one, other| if scan.literal(one).is_some() { (other, Some(one)) } else { (one, Some(other)) };
    let ((subject, rival), holds) = match *scan.code(condition) {
        Code::Unary { operator: Unary::Not, operand } => {
            let (subject, rival, holds) = equation(scan, operand);
            ((subject, rival), !holds)
        }
        Code::Binary { operator: operator @ (Operator::Equal | Operator::NotEqual), left, right } => {
            (ordered(left, right), operator == Operator::Equal)
        }
        Code::Call { target: Some(target), name, ref arguments }
            if name == "equals" && arguments.len() == 1 && scan.owner(condition) == "java.lang.String" =>
        {
            (ordered(target, arguments[0]), true)
        }
        _ => ((condition, None), true),
    };
    (subject, rival, holds)
}

/// Whether both are computed in the same way from the same things, with nothing in between that could change those.
pub fn is_same_value(scan: &Scan<'_>, one: NodeId, other: NodeId) -> bool {
    let (first, second) = (scan.definition(one), scan.definition(other));
    let (earlier, later) = (first.min(second), first.max(second));
    let disturbs = |node: NodeId| match scan.code(node) {
        Code::Call { .. } | Code::New { .. } => !is_fixed(scan, node) && scan.role(node) != Some(Role::Begin),
        code => matches!(code, Code::Assign { .. } | Code::Increment { .. }),
    };
    let runs_later = |outer: NodeId| {
        matches!(scan.code(outer), Code::Lambda { .. } | Code::Loop { .. } | Code::ForEach { .. })
            && !scan.span(outer).contains(scan.span(earlier))
    };
    first == second
        || is_alike(scan, first, second)
            && !scan.after(earlier).take_while(|&node| node < later).any(disturbs)
            && !scan.around(later).any(runs_later)
}

fn is_alike(scan: &Scan<'_>, one: NodeId, other: NodeId) -> bool {
    let have_alike_arguments = || {
        let (own, others) = (scan.arguments(one), scan.arguments(other));
        own.len() == others.len() && own.iter().zip(others).all(|(&one, &other)| is_alike(scan, one, other))
    };
    match (scan.code(one), scan.code(other)) {
        (Code::Literal(one), Code::Literal(other)) => one == other && *one != Literal::TextBlock,
        (Code::Local(one), Code::Local(other)) => one == other,
        (Code::Name(one), Code::Name(other)) => one == other,
        (&Code::Select { target, name }, &Code::Select { target: other, name: other_name })
        | (&Code::Call { target: Some(target), name, .. }, &Code::Call { target: Some(other), name: other_name, .. }) => {
            name == other_name && is_fixed(scan, one) && is_alike(scan, target, other) && have_alike_arguments()
        }
        (Code::New { .. }, Code::New { .. }) => is_fixed(scan, one) && is_fixed(scan, other) && have_alike_arguments(),
        _ => false,
    }
}

/// Whether it gives the same value each time, and runs nothing of the project's but a plain getter.
fn is_fixed(scan: &Scan<'_>, node: NodeId) -> bool {
    let is_getter = |method: MethodId| {
        let decl = &scan.program[method].decl;
        decl.nodes.len() <= 4 && decl.name != "hashCode" && returned_field(scan.program, method).is_some()
    };
    let is_plain =
        |&operand: &NodeId| scan.resolved.ty(operand).class().is_none() && !scan.resolved.ty(operand).is_unknown();
    let is_of_text = scan.owner(node) == "java.lang.String"
        && (scan.arguments(node).iter().all(is_plain) || matches!(scan.code(node), Code::New { .. }));
    scan.resolved.callee(node).is_none() || is_of_text || scan.method(node).is_some_and(is_getter)
}
