//! Finds the assertions that never run, where their author expected them to.

use rustc_hash::FxHashMap;

use super::{Case, Judge};
use crate::evidence::Remark;
use crate::flow::{Expectation, Fault, Form, Scan, checks_its_exception};
use crate::resolve::{MethodId, Place, Program};
use crate::syntax::{Catch, Code, Literal, MethodDecl, NodeId, Operator, Span, Unary};
use crate::trace::TestTrace;

/// An inherited test may take another path in each class, so an assertion must have run in none of them.
pub fn add_traced(program: &Program<'_>, cases: &mut [Case], runs: &[Option<&TestTrace>]) {
    let mut idle: FxHashMap<MethodId, Vec<u32>> = FxHashMap::default();
    for (case, run) in cases.iter().zip(runs) {
        let lines = run.map_or(&[][..], |run| &run.idle_assertions);
        idle.entry(case.test.method).or_insert_with(|| lines.to_vec()).retain(|line| lines.contains(line));
    }
    for Case { test, assertions, .. } in cases.iter_mut().filter(|case| !idle[&case.test.method].is_empty()) {
        let (scan, lines) = (Scan::new(program, test.method), &idle[&test.method]);
        let (body, expectations) = (program.place_in(test.method, scan.decl.span), &assertions.expectations);
        let is_unreached = |place: &mut Place| {
            let is_own =
                place.file == body.file && scan.decl.body().is_some_and(|all| scan.span(all).contains(place.span));
            is_own && lines.contains(&program.line(*place)) && !is_optional(&scan, place.span)
        };
        // Those that follow the first nearly always share its cause.
        let first = assertions.sound.extract_if(.., is_unreached).min_by_key(|place| place.span.start);
        assertions.faulty.extend(first.map(|place| (place, cause(expectations, place.span))));
    }
}

/// The first assertion that a run of the source does not reach, or else one that can only come after a throw.
pub fn in_source(judge: Judge<'_>) -> Option<(Place, Fault)> {
    let (program, Case { test, assertions, facts, .. }) = (judge.program, judge.case);
    if assertions.faulty.iter().any(|(_, fault)| matches!(fault, Fault::NotReached | Fault::AfterThrow)) {
        return None;
    }
    let scan = Scan::new(program, test.method);
    let is_shared = program[program[test.method].class].descendants.len() > 1;
    let remarks = facts.evidence.remarks().iter().filter(|_| !facts.evidence.is_traced && !is_shared);
    let idle = remarks.filter_map(|remark| if let Remark::Idle(place) = *remark { Some(place) } else { None });
    let is_sound = |place: &Place| assertions.sound.contains(place) && !is_optional(&scan, place.span);
    let last = assertions
        .expectations
        .iter()
        .filter(|it| it.form == Form::Declared)
        .filter_map(|expectation| last_verification(&scan, expectation));
    let first = idle.chain(last.map(|span| program.place_in(test.method, span))).filter(is_sound).min()?;
    Some((first, cause(&assertions.expectations, first.span)))
}

/// Whether an assertion verifies a mock or calls the code again, where another only looks at what never came.
pub fn asks_anew(judge: Judge<'_>, assertion: Place) -> bool {
    let scan = Scan::new(judge.program, judge.case.test.method);
    let mut parts = scan.ids().filter(|&node| assertion.span.contains(scan.span(node)));
    parts.any(|node| scan.verifies(node) || scan.name(node).starts_with("verifyNo") || scan.calls_production(node))
}

fn cause(expectations: &[Expectation], assertion: Span) -> Fault {
    let is_around =
        |expectation: &Expectation| expectation.form == Form::Declared && expectation.code.contains(assertion);
    if expectations.iter().any(is_around) { Fault::AfterThrow } else { Fault::NotReached }
}

/// The first of the verifications that end the code which is to throw. Had it been reached, nothing would be left to do so.
fn last_verification(scan: &Scan<'_>, expectation: &Expectation) -> Option<Span> {
    let is_of_a_failure = !expectation.accepts.ends_with("Exception");
    let inside = |&node: &NodeId| expectation.code.contains(scan.span(node));
    let is_verification = |node: NodeId| scan.verifies(node) || scan.name(node).starts_with("verifyNo");
    let acts = |&node: &NodeId| {
        scan.resolved.callee(node).is_some() && !is_verification(node) && !scan.around(node).any(is_verification)
    };
    let last_act = scan.ids().filter(inside).rfind(acts).filter(|&call| scan.calls_production(call))?;
    let first = scan.after(last_act).filter(inside).find(|&node| is_verification(node))?;
    let is_handled = scan.around(first).filter(inside).any(|outer| matches!(scan.code(outer), Code::Try(_)));
    (!is_of_a_failure && !is_handled).then(|| scan.span(first))
}

/// The test provides for not reaching it: it can return earlier, has an `else` or other cases, expects an exception,
/// depends on its environment, or asserts only to report what has already gone wrong.
fn is_optional(scan: &Scan<'_>, assertion: Span) -> bool {
    let asks_environment = |node: NodeId| matches!(scan.name(node), "getenv" | "getProperty");
    scan.decl.nodes.iter().any(|node| match node.code {
        Code::Call { name, .. } if name.ends_with("AnyOf") || name == "assumingThat" => node.span.contains(assertion),
        Code::Return(None) => node.span.end <= assertion.start,
        Code::If { otherwise: Some(_), .. } | Code::Switch { .. } => node.span.contains(assertion),
        Code::If { condition, .. } => {
            node.span.contains(assertion) && (is_a_difference(scan, condition) || scan.ids().any(asks_environment))
        }
        Code::Try(ref attempt) => attempt.catches.iter().any(|catch| {
            scan.span(attempt.body).contains(assertion) && expects(scan.decl, catch)
                || scan.span(catch.body).contains(assertion) && !checks_its_exception(scan, catch)
        }),
        _ => false,
    })
}

/// Whether a condition holds when something is not as expected, as `!text.equals(expected)` does.
fn is_a_difference(scan: &Scan<'_>, condition: NodeId) -> bool {
    match *scan.code(scan.definition(condition)) {
        Code::Unary { operator: Unary::Not, operand } => !matches!(scan.name(operand), "isEmpty" | "isBlank"),
        Code::Binary { operator: Operator::NotEqual, left, right } => {
            [left, right].iter().all(|&side| scan.literal(side) != Some(Literal::Null))
        }
        Code::Binary { operator: Operator::Or | Operator::And, left, right } => {
            is_a_difference(scan, left) || is_a_difference(scan, right)
        }
        _ => false,
    }
}

/// A handler that notes or checks its exception, or names it `ignored`, where one that only logs it hides a failure.
fn expects(decl: &MethodDecl, handler: &Catch) -> bool {
    decl.locals[handler.slot as usize].name.starts_with("ignore")
        || decl.subtree(handler.body).any(|(_, node)| match node.code {
            Code::Call { name, .. } => name.starts_with("assert"),
            ref code => matches!(code, Code::Assign { .. } | Code::Increment { .. }),
        })
}
