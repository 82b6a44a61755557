//! Tells the call that a test is about from those that prepare for it.

use super::Case;
use crate::library::Role;
use crate::resolve::{Place, Program};
use crate::syntax::{Code, NodeId, Span};

/// A call is set-up when the test acts on production code again before it asserts anything.
pub fn is_only_set_up(program: &Program<'_>, case: &Case, call: Place) -> bool {
    let method = case.test.method;
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    if call.file != program[program[method].class].file || !decl.span.contains(call.span) {
        return false;
    }
    let role = |node: NodeId| resolved.callee(node).and_then(|callee| callee.role());
    let later = || decl.numbered_nodes().filter(|(_, node)| node.span.start >= call.span.end);
    let is_check =
        |node| role(node).is_some_and(|role| role.is_oracle() || role.is_unfinished() && role != Role::Configure);
    let checks = later().filter(|&(node, _)| is_check(node) && !expects_failure(role(node)));
    let next_check = checks.map(|(_, node)| node.span).min_by_key(|span| span.start);
    let stubs: Vec<Span> =
        later().filter(|&(node, _)| role(node) == Some(Role::Stub)).map(|(_, node)| node.span).collect();
    let is_action = |node: NodeId, code: &Code| match (code, resolved.callee(node)) {
        (Code::Call { arguments, .. }, Some(callee)) => {
            let is_void = callee.method.is_some_and(|method| program[method].decl.returns_nothing());
            let is_production = callee.class.is_some_and(|class| !program.is_test_class(class));
            is_production && (is_void || !arguments.is_empty())
                || matches!(callee.role(), Some(Role::Perform | Role::Remote))
        }
        _ => false,
    };
    // A request is performed inside the chain that checks its response.
    let comes_first = |node: NodeId, span: Span| {
        next_check.is_none_or(|check| {
            span.end <= check.start || role(node) == Some(Role::Perform) && check.start == span.start
        })
    };
    later().any(|(id, node)| {
        comes_first(id, node.span) && is_action(id, &node.code) && !stubs.iter().any(|stub| stub.contains(node.span))
    })
}

/// The call inside such an assertion is an action, and no observation.
fn expects_failure(role: Option<Role>) -> bool {
    role == Some(Role::AssertThrows)
}
