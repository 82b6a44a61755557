//! The places where a test expects an exception, in each spelling.

use super::dead_zones::only_logs;
use super::oracles::Scan;
use super::vacuity::operands;
use crate::library::Role;
use crate::syntax::{Catch, Code, Literal, NodeId, Span, Try};

/// The starts of the names of checks and matchers that only say what an exception is not.
const DENIALS: [&str; 4] = ["isNot", "doesNot", "hasMessageNot", "not"];

#[derive(Debug, Clone, Copy)]
pub struct Expectation {
    /// The oracle, the test's name, or the handler.
    pub at: Span,
    /// The code that is to throw.
    pub code: Span,
    /// The simple name of the type that it accepts with all its subtypes, or nothing.
    pub accepts: &'static str,
    /// The test looks at more of the exception than its type.
    pub reads_it: bool,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The exception ends the code, and the test fails if there is none.
    Declared,
    /// A `try` that ends with `fail()`.
    Handled,
    /// A `try` that passes if nothing is thrown, though its handler asserts on the exception.
    AssertedWithoutFail,
    /// The same with a handler that does nothing, and with no check after it.
    IgnoredWithoutFail,
}

pub fn expectations(scan: &Scan<'_>) -> Vec<Expectation> {
    let of_node = |node: NodeId| match (scan.code(node), scan.role(node)) {
        (Code::Try(attempt), _) => of_try(scan, node, attempt),
        (_, Some(Role::AssertThrows)) => of_oracle(scan, node),
        (_, Some(Role::ExpectException)) => of_rule(scan, node),
        _ => None,
    };
    scan.ids().filter_map(of_node).chain(of_annotation(scan)).collect()
}

fn simple(name: &'static str) -> &'static str {
    name.trim_end_matches(".class").rsplit('.').next().unwrap_or_default()
}

fn class_given_to(scan: &Scan<'_>, call: NodeId) -> Option<&'static str> {
    let class =
        |&argument: &NodeId| if let Code::ClassLiteral(ty) = scan.code(argument) { Some(ty.name) } else { None };
    scan.arguments(call).iter().find_map(class).map(|name| simple(name.as_str()))
}

fn of_annotation(scan: &Scan<'_>) -> Option<Expectation> {
    let arguments = || scan.decl.modifiers.annotations.iter().flat_map(|annotation| &annotation.arguments);
    let (_, class) = arguments().find(|(key, _)| matches!(key.as_str(), "expected" | "expectedExceptions"))?;
    let (accepts, reads_it) = (simple(class.as_str()), arguments().any(|(key, _)| key.contains("Message")));
    let code = scan.span(scan.decl.body()?);
    (accepts != "None").then_some(Expectation {
        at: scan.decl.name_span,
        code,
        accepts,
        reads_it,
        form: Form::Declared,
    })
}

fn of_rule(scan: &Scan<'_>, call: NodeId) -> Option<Expectation> {
    let (at, accepts) = (scan.span(call), class_given_to(scan, call)?);
    let reads_it = scan.ids().any(|other| other != call && scan.role(other) == Some(Role::ExpectException));
    // Under a condition, what follows may be meant for the other case.
    let block = scan.around(call).find(|&outer| matches!(scan.code(outer), Code::Block(_) | Code::If { .. }))?;
    let code = Span { start: at.end, end: scan.span(block).end };
    Some(Expectation { at, code, accepts, reads_it, form: Form::Declared })
}

fn of_oracle(scan: &Scan<'_>, oracle: NodeId) -> Option<Expectation> {
    let mut arguments = scan.arguments(oracle).iter().map(|&argument| scan.definition(argument));
    let code =
        arguments.find(|&argument| matches!(scan.code(argument), Code::Lambda { .. } | Code::MethodRef { .. }))?;
    let names_a_type = |link: NodeId| scan.name(link) == "isInstanceOf" || scan.role(link) == Some(Role::Describe);
    let is_exact = scan.name(oracle).ends_with("Exactly");
    let accepts = scan.links(oracle).chain(scan.chain(oracle)).find_map(|link| class_given_to(scan, link));
    Some(Expectation {
        at: scan.span(oracle),
        code: scan.span(code),
        accepts: accepts.filter(|_| !is_exact).unwrap_or_default(),
        reads_it: !scan.is_dropped(oracle) || !scan.links(oracle).all(names_a_type),
        form: Form::Declared,
    })
}

fn of_try(scan: &Scan<'_>, node: NodeId, attempt: &Try) -> Option<Expectation> {
    let [handler] = &attempt.catches[..] else { return None };
    let code = scan.span(attempt.body);
    let last_call = scan.within(attempt.body).find(|&part| scan.calls_production(part))?;
    let leaves_a_sign = |part: NodeId| {
        scan.may_check(part)
            || matches!(
                scan.code(part),
                Code::Return(_) | Code::Break(_) | Code::Assign { .. } | Code::Increment { .. }
            )
    };
    let rest = || scan.after(last_call).take_while(|&part| part < attempt.body);
    let goes_on = || scan.after(node).any(|part| scan.may_check(part) || scan.calls_production(part));
    let form = match () {
        () if rest().any(|part| scan.role(part) == Some(Role::Fail)) => Form::Handled,
        () if rest().any(leaves_a_sign) || scan.around(node).any(|outer| is_repeated_or_deferred(scan, outer)) => {
            return None;
        }
        () if checks_its_exception(scan, handler) => Form::AssertedWithoutFail,
        () if only_logs(scan, handler) && attempt.finally.is_none() && !goes_on() => Form::IgnoredWithoutFail,
        () => return None,
    };
    Some(Expectation {
        at: if form == Form::Handled { code } else { scan.span(last_call) },
        code,
        accepts: if let [only] = handler.types[..] { simple(only.name.as_str()) } else { "" },
        reads_it: scan.uses(handler.slot).next().is_some(),
        form,
    })
}

fn is_repeated_or_deferred(scan: &Scan<'_>, node: NodeId) -> bool {
    matches!(scan.code(node), Code::Loop { .. } | Code::Lambda { .. })
}

/// Whether a handler says what its exception should be, and does nothing else. `assertNull(e)` is a way to fail.
pub fn checks_its_exception(scan: &Scan<'_>, handler: &Catch) -> bool {
    let is_exception = |part: NodeId| matches!(*scan.code(part), Code::Local(slot) if slot == handler.slot);
    let affirms = |oracle: NodeId| {
        let is_about_it = |operand: NodeId| scan.within(operand).any(is_exception);
        let is_denial = |&operand: &NodeId| {
            matches!(scan.literal(operand), Some(Literal::Null | Literal::Bool(_)))
                || matches!(scan.code(operand), Code::Unary { .. })
        };
        let operands = operands(scan, oracle).unwrap_or_else(|| vec![oracle]);
        !matches!(scan.role(oracle), None | Some(Role::Fail | Role::AssertFalse | Role::AssertUnequal))
            && !matches!(scan.name(oracle), "assertNull" | "isNull")
            && !scan.within(oracle).any(|part| DENIALS.iter().any(|start| scan.name(part).starts_with(start)))
            && !operands.iter().any(is_denial)
            && operands.into_iter().any(is_about_it)
    };
    let acts = |part: NodeId| match scan.code(part) {
        Code::Call { name, .. } => {
            scan.role(part) == Some(Role::Fail) || matches!(name.as_str(), "set" | "add" | "countDown")
        }
        Code::Throw(_) | Code::Return(_) | Code::Break(_) | Code::Continue(_) | Code::If { .. } => true,
        code => matches!(code, Code::Assign { .. } | Code::Increment { .. }),
    };
    scan.within(handler.body).any(|part| scan.is_oracle(part) && affirms(part)) && !scan.within(handler.body).any(acts)
}
