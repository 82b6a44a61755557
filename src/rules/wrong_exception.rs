//! `wrong-exception`: see `docs/rules/wrong-exception.md`.

use rustc_hash::FxHashSet;

use super::{Detail, Finding, Judge, Rule, Scope};
use crate::evidence::{Remark, Throw};
use crate::flow::{Expectation, Form, Scan, has_a_throw};
use crate::resolve::{Base, Place, Program, Type};
use crate::syntax::{Code, NodeId};

const WIDE: [&str; 3] = ["Exception", "Throwable", "RuntimeException"];

/// Whether it is reported by default, where it stands, and its message, label and help.
type Flaw = (bool, Place, [String; 3]);

pub fn check(judge: Judge<'_>, scope: Scope) -> Vec<Finding> {
    let (case, scan) = (judge.case, Scan::new(judge.program, judge.case.test.method));
    let flaw = |expectation: &Expectation| {
        let throw = case.facts.evidence.throws().filter(|throw| is_inside(judge, throw.call, expectation)).last();
        match expectation.form {
            Form::AssertedWithoutFail => Some(missing_fail(judge, expectation, true)),
            // With no other assertion, `no-assertion` says so.
            Form::IgnoredWithoutFail => {
                throw.filter(|_| !case.assertions.sound.is_empty()).map(|_| missing_fail(judge, expectation, false))
            }
            _ if expectation.reads_it => None,
            _ => message_as_text(judge, expectation).or_else(|| {
                let throw = throw?;
                earlier_call(judge, &scan, expectation, throw)
                    .or_else(|| earlier_guard(judge, expectation, throw))
                    .or_else(|| wide_type(judge, expectation, throw))
            }),
        }
    };
    let flaws = case.assertions.expectations.iter().filter_map(flaw);
    let shown = flaws.filter(|(is_sure, ..)| *is_sure || scope == Scope::Strict);
    shown.map(|(_, place, texts)| judge.finding(Rule::WrongException, place, texts, Detail::None)).collect()
}

fn is_inside(judge: Judge<'_>, place: Place, expectation: &Expectation) -> bool {
    place.file == judge.name().file && expectation.code.contains(place.span)
}

fn place_of(judge: Judge<'_>, expectation: &Expectation) -> Place {
    Place { span: expectation.at, ..judge.name() }
}

fn missing_fail(judge: Judge<'_>, expectation: &Expectation, is_sure: bool) -> Flaw {
    let texts = [
        "the test expects this call to throw, and also passes if it does not",
        "no `fail()` follows",
        "use `assertThrows`, or end the `try` with `fail()`",
    ];
    (is_sure, place_of(judge, expectation), texts.map(str::to_owned))
}

fn message_as_text(judge: Judge<'_>, expectation: &Expectation) -> Option<Flaw> {
    let place = place_of(judge, expectation);
    let texts = [
        "this text is the assertion's own failure message, and is not compared with the exception's",
        "passes whatever the exception says",
        "keep the exception that it returns, and assert on `getMessage()`",
    ];
    judge
        .case
        .facts
        .evidence
        .remarks()
        .contains(&Remark::MessageAsText(place))
        .then(|| (false, place, texts.map(str::to_owned)))
}

/// Another `throw` that would pass the test if this one were gone.
fn second_throw<'c>(judge: Judge<'c>, expectation: &Expectation, first: &Throw) -> Option<&'c Throw> {
    let is_accepted = |second: &Throw| second.ty == first.ty || WIDE.contains(&expectation.accepts);
    judge.case.facts.evidence.remarks().iter().find_map(|remark| match remark {
        Remark::SecondThrow(second) if is_inside(judge, second.call, expectation) && is_accepted(second) => {
            Some(second)
        }
        _ => None,
    })
}

/// The last call of the code is the one under test, if it is given something and can refuse it.
fn earlier_call(judge: Judge<'_>, scan: &Scan<'_>, expectation: &Expectation, throw: &Throw) -> Option<Flaw> {
    let inside = || scan.ids().filter(|&node| expectation.code.contains(scan.span(node)));
    let is_in_oracle = |node: NodeId| {
        scan.around(node).any(|outer| scan.is_oracle(outer) && expectation.code.contains(scan.span(outer)))
    };
    let last = inside().rfind(|&node| scan.calls_production(node) && !is_in_oracle(node))?;
    let thrower = inside().find(|&node| scan.span(node) == throw.call.span && scan.resolved.callee(node).is_some())?;
    let has_handler =
        inside().any(|node| matches!(scan.code(node), Code::Try(_) | Code::Loop { .. } | Code::ForEach { .. }));
    if last <= thrower || has_handler || scan.arguments(last).is_empty() || scan.method(last) == scan.method(thrower) {
        return None;
    }
    let is_sure = second_throw(judge, expectation, throw).is_some_and(|second| second.call.span == scan.span(last));
    let is_apart = !scan.span(last).contains(throw.call.span);
    let can_refuse = scan.method(last).is_some_and(|method| has_a_throw(judge.program, method, 1));
    let skipped = Some(scan.name(last))
        .filter(|name| !name.is_empty())
        .map_or("the constructor".to_owned(), |name| format!("`{name}`"));
    let texts = [
        format!("this call throws the expected exception, so {skipped} never runs"),
        format!("throws at {}", judge.spot(throw.origin)),
        "leave only the call under test where the exception is expected".to_owned(),
    ];
    (is_sure || is_apart && can_refuse).then_some((is_sure, throw.call, texts))
}

/// The inputs break two rules of one method, so the test holds neither to account.
fn earlier_guard(judge: Judge<'_>, expectation: &Expectation, throw: &Throw) -> Option<Flaw> {
    let second = second_throw(judge, expectation, throw).filter(|second| second.call == throw.call)?;
    let ((method, first_subjects), (other, second_subjects)) =
        (guard_of(judge.program, throw.origin)?, guard_of(judge.program, second.origin)?);
    let texts = [
        "the inputs of this call break two guards, so the test passes without either one".to_owned(),
        format!("throws at {}, and would at {}", judge.spot(throw.origin), judge.spot(second.origin)),
        "break one guard only, or assert on the exception's message".to_owned(),
    ];
    (method == other && first_subjects.is_disjoint(&second_subjects)).then_some((false, throw.call, texts))
}

/// The method of a `throw` statement, and the variables, fields and getters that its conditions ask about.
fn guard_of<'p>(program: &'p Program<'p>, throw: Place) -> Option<(Place, FxHashSet<&'p str>)> {
    let (scan, statement) = Scan::at(program, throw)?;
    let condition =
        |outer: NodeId| if let Code::If { condition, .. } = *scan.code(outer) { Some(condition) } else { None };
    let is_getter = |node: NodeId| scan.calls_production(node) && scan.arguments(node).is_empty();
    let is_subject = |&node: &NodeId| {
        let is_value =
            is_getter(node) || matches!(scan.code(node), Code::Local(_)) || scan.resolved.field(node).is_some();
        is_value && !scan.links(node).next().is_some_and(is_getter)
    };
    let parts = scan.around(statement).filter_map(condition).flat_map(|condition| scan.within(condition));
    let parts = parts.flat_map(|part| std::iter::once(part).chain(scan.within(scan.definition(part))));
    let subjects: FxHashSet<&str> =
        parts.filter(is_subject).map(|node| program.text(Place { span: scan.span(node), ..throw })).collect();
    (!subjects.is_empty()).then_some((Place { span: scan.decl.span, ..throw }, subjects))
}

fn wide_type(judge: Judge<'_>, expectation: &Expectation, throw: &Throw) -> Option<Flaw> {
    let (thrown, accepts) = (simple_name(judge.program, throw.ty)?, expectation.accepts);
    let is_a_crash = thrown == "NullPointerException" && !judge.program.text(throw.origin).contains("Null");
    let texts = [
        format!("the test accepts any `{accepts}`, where the code throws `{thrown}`"),
        format!("{} at {}", if is_a_crash { "passes on a crash" } else { "thrown" }, judge.spot(throw.origin)),
        if is_a_crash {
            "see whether the test reaches the code that it is about".to_owned()
        } else {
            format!("expect `{thrown}`")
        },
    ];
    (WIDE.contains(&accepts) && !WIDE.contains(&thrown)).then(|| (is_a_crash, place_of(judge, expectation), texts))
}

fn simple_name(program: &Program<'_>, ty: Type) -> Option<&'static str> {
    match ty.base {
        Base::Class(class) => Some(program[class].decl.name.as_str()).filter(|name| !name.is_empty()),
        Base::Library(name) => name.as_str().rsplit('.').next(),
        _ => None,
    }
}
