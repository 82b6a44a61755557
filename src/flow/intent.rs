//! What a test without a real assertion is for. In mature projects most of them only mean "this must not throw",
//! and their authors know, so a default report needs a sign that a check was meant.

use super::Flow;
use super::dead_zones::{is_unused, only_logs};
use super::oracles::Scan;
use super::suite::TestClass;
use crate::effects::is_builder;
use crate::library::{Mark, Role};
use crate::project::lexer::{Kind, tokens};
use crate::resolve::{Callee, ClassId, MethodId, Program};
use crate::syntax::{Code, MethodKind, NodeId, TypeName};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Intent {
    /// Running to the end is the point.
    Run,
    /// It ends with a call that can refuse by throwing, so getting past that may be the point. Or it is a known to-do.
    Pass,
    #[default]
    Unclear,
    Check,
}

/// In a name, without case or underscores. They state the oracle as plainly as `assertDoesNotThrow` would.
const NOT_THROWING: &str =
    "notthrow doesntthrow noexception withoutexception withoutthrowing notraise notnpe nonpe notcrash";

const REMARKS: &str = "not throw|n't throw|no exception|without exception|without throwing|was throwing|not fail|\
    n't fail|not error|blow up|dummy|not crash|no error|without error|no-op|noop|do nothing|nothing to|should pass|should succeed|\
    must complete|not raise|infinite loop|smoke test|issue ";

/// The starts of words in the name of a test, or of its class, that is there for its time or its load.
const EXERCISES: &str = "bench performance speed stress concurren smoke dummy";

/// Likewise, for a test that repeats a crash of the past.
const CRASHES: &str = "bug issue jira regression infinite deadlock";

/// Likewise, for a test that is about an input being accepted.
const ACCEPTANCES: &str = "succe pass allow accept support handle cope tolerat safe construct instantia nothing leak";

/// How many calls deep a guard's `throw` is looked for.
const GUARD_DEPTH: u32 = 1;

pub fn says_that_nothing_is_thrown(name: &str) -> bool {
    let name = name.to_lowercase().replace('_', "");
    NOT_THROWING.split(' ').any(|phrase| name.contains(phrase))
}

pub fn of(flow: &Flow<'_>, class: &TestClass, test: MethodId) -> Intent {
    let program = &flow.program;
    let scan = Scan::new(program, test);
    let (own, of_class) = (words(&scan.decl.name), words(&program[class.class].decl.name));
    let is_example = of_class.last().is_some_and(|word| word.starts_with("example"));
    let (stubs, is_guarded) = (stubs_an_answer(&scan), ends_with_a_guard(&scan));
    if has_word(&own, EXERCISES)
        || has_word(&of_class, EXERCISES)
        || has_word(&own, CRASHES)
        || is_example
        || is_specimen(program, class.class)
        || has_remark(program, test)
        || opens_a_private_constructor(&scan)
    {
        Intent::Run
    } else if scan.decl.nodes.len() == 1 && program.text(program.place_in(test, scan.decl.span)).contains("TODO") {
        Intent::Pass
    } else if scan.decl.nodes.len() == 1 || scan.decl.numbered_nodes().any(|(node, _)| prepares_a_check(&scan, node)) {
        Intent::Check
    } else if has_word(&own, ACCEPTANCES)
        || has_word(&of_class, CRASHES)
        || has_issue_number(&own)
        || has_issue_number(&of_class)
        || own.last().is_some_and(|word| word == "ok")
        || has_word(&own, "null empty") && !stubs
    {
        Intent::Run
    } else if stubs && !is_guarded
        || drops_its_result(flow, &scan, class)
        || uses_only_libraries(&scan)
        || scan.decl.nodes.iter().any(|node| is_forgotten(&scan, &node.code))
    {
        Intent::Check
    } else if is_guarded {
        Intent::Pass
    } else {
        Intent::Unclear
    }
}

/// In lower case. A run of digits is a word.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let goes_on = |last: &char, next: &char| {
        last.is_ascii_digit() == next.is_ascii_digit() && *last != '_' && !(last.is_lowercase() && next.is_uppercase())
    };
    letters.chunk_by(goes_on).map(|word| word.iter().collect::<String>().to_lowercase().replace('_', "")).collect()
}

fn has_word(words: &[String], starts: &str) -> bool {
    words.iter().any(|word| word != "password" && starts.split(' ').any(|start| word.starts_with(start)))
}

/// As in `testLang1292`.
fn has_issue_number(words: &[String]) -> bool {
    words.len() <= 4 && words.iter().any(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A nested class that the tests around it use as their input, as the tests of a JUnit extension do.
fn is_specimen(program: &Program<'_>, class: ClassId) -> bool {
    let Some(outer) = program[class].outer else { return false };
    let name = program[class].decl.name;
    let mut nodes = program[outer].methods.iter().flat_map(|&method| &program[method].decl.nodes);
    nodes.any(
        |node| matches!(node.code, Code::New { ty, .. } | Code::ClassLiteral(TypeName { name: ty, .. }) if ty == name),
    )
}

/// Whether a comment in the test, or the one before it, says that it only has to run. So does admitting to an unused
/// variable, which a test of what compiles must have.
fn has_remark(program: &Program<'_>, test: MethodId) -> bool {
    let (text, span) = (&program[program[program[test].class].file].source.text, program[test].decl.span.range());
    let before = text[..span.start].trim_end();
    let start = before.rfind("/*").filter(|_| before.ends_with("*/")).unwrap_or(span.start);
    text[span.clone()].contains("\"unused\"")
        || tokens(&text[start..span.end]).filter(|token| token.kind == Kind::Comment).any(|comment| {
            let comment =
                comment.text.to_lowercase().replace('*', " ").split_whitespace().collect::<Vec<_>>().join(" ");
            REMARKS.split('|').any(|phrase| comment.contains(phrase))
        })
}

fn uses_only_libraries(scan: &Scan<'_>) -> bool {
    scan.decl.numbered_nodes().all(|(node, _)| {
        let is_library = |callee: &Callee| callee.owner.is_some() && callee.class.is_none();
        scan.resolved.ty(node).class().is_none()
            && scan.resolved.field(node).is_none()
            && scan.resolved.callee(node).is_none_or(is_library)
    })
}

/// A stub that throws is there to be survived.
fn stubs_an_answer(scan: &Scan<'_>) -> bool {
    let has = |role: Role| scan.decl.numbered_nodes().any(|(node, _)| scan.role(node) == Some(role));
    has(Role::Stub) && !has(Role::AnswerThrow)
}

/// That is done to please a coverage tool, and there is nothing to assert.
fn opens_a_private_constructor(scan: &Scan<'_>) -> bool {
    scan.decl
        .nodes
        .iter()
        .any(|node| matches!(node.code, Code::Call { name, .. } if name.starts_with("getDeclaredConstructor")))
}

/// Whether the last call has no result and may refuse by throwing, so that getting past it is a result.
fn ends_with_a_guard(scan: &Scan<'_>) -> bool {
    last_production_call(scan).is_some_and(|(_, method)| {
        scan.program[method].decl.returns_nothing() && has_a_throw(scan.program, method, GUARD_DEPTH)
    })
}

pub fn has_a_throw(program: &Program<'_>, method: MethodId, depth: u32) -> bool {
    program[method].decl.numbered_nodes().any(|(id, node)| {
        let callee = program.resolved(method).callee(id).and_then(|callee| callee.method).filter(|_| depth > 0);
        matches!(node.code, Code::Throw(_)) || callee.is_some_and(|callee| has_a_throw(program, callee, depth - 1))
    })
}

/// A variable that nothing reads, though its name does not admit that.
fn is_forgotten(scan: &Scan<'_>, code: &Code) -> bool {
    let &Code::Declare { slot, .. } = code else { return false };
    let name = scan.decl.locals[slot as usize].name;
    is_unused(scan, slot) && !["unused", "ignore", "_"].iter().any(|start| name.starts_with(start))
}

/// Whether the test states an expectation, hides a failure, or keeps or prints a result that it then ignores.
fn prepares_a_check(scan: &Scan<'_>, node: NodeId) -> bool {
    let has_result = |root: NodeId| scan.decl.subtree(root).any(|(part, _)| production_method(scan, part).is_some());
    match scan.code(node) {
        Code::Try(attempt) => attempt.catches.iter().any(|catch| only_logs(scan, catch)),
        &Code::Local(slot) => scan.decl.locals[slot as usize].name.starts_with("expected"),
        code @ &Code::Declare { value: Some(value), .. } => {
            !matches!(scan.code(value), Code::New { .. }) && is_forgotten(scan, code)
        }
        Code::Call { name, arguments, .. } => {
            let is_result = |&part: &NodeId| has_result(part) || matches!(scan.code(part), Code::Local(_));
            name.starts_with("expect")
                || name.starts_with("print") && scan.role(node) == Some(Role::Ignore) && arguments.iter().any(is_result)
        }
        _ => false,
    }
}

/// Whether the test's last call into production code computes a value, and that is dropped.
fn drops_its_result(flow: &Flow<'_>, scan: &Scan<'_>, class: &TestClass) -> bool {
    let program = scan.program;
    let Some((call, method)) = last_production_call(scan) else { return false };
    let (decl, owner, result) = (&program[method].decl, program[method].class, program.signature(method).result);
    let is_plain = result.unboxed().is_some() || result.is("java.lang.String");
    let builds = result.class().is_some_and(|made| program.inherits(owner, made)) || is_builder(program, owner);
    scan.decl.nodes.iter().any(|node| matches!(node.code, Code::Discard(value) if value == call))
        && !decl.returns_nothing()
        && !matches!(decl.name.as_str(), "toString" | "hashCode")
        && !class.instances.iter().any(|&instance| program.class_has_mark(instance, Mark::Application))
        && (is_plain || !builds && !flow.effects.writes(program, method).has_state())
}

fn last_production_call(scan: &Scan<'_>) -> Option<(NodeId, MethodId)> {
    scan.decl.numbered_nodes().rev().find_map(|(node, _)| Some((node, production_method(scan, node)?)))
}

fn production_method(scan: &Scan<'_>, node: NodeId) -> Option<MethodId> {
    let method = scan.resolved.callee(node)?.method?;
    (!scan.program.is_test_code(method) && scan.program[method].decl.kind == MethodKind::Method).then_some(method)
}
