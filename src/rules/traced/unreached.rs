//! Finds the assertions that never ran, where their author expected them to.

use rustc_hash::FxHashMap;

use crate::flow::Fault;
use crate::resolve::{MethodId, Place, Program};
use crate::rules::Case;
use crate::syntax::{Catch, Code, MethodDecl, Span};
use crate::trace::TestTrace;

/// An inherited test may take another path in each class, so an assertion must have run in none of them.
pub(super) fn add(program: &Program<'_>, cases: &mut [Case], runs: &[Option<&TestTrace>]) {
    let mut idle: FxHashMap<MethodId, Vec<u32>> = FxHashMap::default();
    for (case, run) in cases.iter().zip(runs) {
        let lines = run.map_or(&[][..], |run| &run.idle_assertions);
        idle.entry(case.test.method).or_insert_with(|| lines.to_vec()).retain(|line| lines.contains(line));
    }
    // The exception is such a test's oracle, and what follows the throw is only dead code.
    for Case { test, assertions, .. } in cases.iter_mut().filter(|case| !case.test.expects_exception) {
        let (decl, lines) = (&program[test.method].decl, &idle[&test.method]);
        let body = program.place_in(test.method, decl.span);
        let is_unreached = |place: &mut Place| {
            let is_own = place.file == body.file && body.span.contains(place.span);
            is_own && lines.contains(&program.line(*place)) && !is_optional(decl, place.span)
        };
        // Those that follow the first nearly always share its cause.
        let first = assertions.sound.extract_if(.., is_unreached).min_by_key(|place| place.span.start);
        assertions.faulty.extend(first.map(|place| (place, Fault::NotReached)));
    }
}

/// The test provides for not reaching it: it can return earlier, has an `else` or other cases, expects an exception,
/// or depends on its environment.
fn is_optional(decl: &MethodDecl, assertion: Span) -> bool {
    let asks_environment =
        |code: &Code| matches!(code, Code::Call { name, .. } if *name == "getenv" || *name == "getProperty");
    decl.nodes.iter().any(|node| match node.code {
        Code::Call { name, .. } if name.ends_with("AnyOf") || name == "assumingThat" => node.span.contains(assertion),
        Code::Return(None) => node.span.end <= assertion.start,
        Code::If { otherwise: Some(_), .. } | Code::Switch { .. } => node.span.contains(assertion),
        Code::If { .. } => node.span.contains(assertion) && decl.nodes.iter().any(|node| asks_environment(&node.code)),
        Code::Try(ref attempt) => {
            decl.node(attempt.body).span.contains(assertion) && attempt.catches.iter().any(|catch| expects(decl, catch))
        }
        _ => false,
    })
}

/// A handler that notes or checks its exception, or names it `ignored`, where one that only logs it hides a failure.
fn expects(decl: &MethodDecl, handler: &Catch) -> bool {
    decl.locals[handler.slot as usize].name.starts_with("ignore")
        || decl.subtree(handler.body).any(|(_, node)| match node.code {
            Code::Call { name, .. } => name.starts_with("assert"),
            ref code => matches!(code, Code::Assign { .. } | Code::Increment { .. }),
        })
}
