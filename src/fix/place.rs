//! Where in a test an assertion could go, and which statement it would be about.

use std::ops::RangeInclusive;

use super::file::TestFile;
use super::test::Test;
use crate::rules::{Detail, Finding, Rule};
use crate::syntax::outline::{Block, Call, Method, OperandKind, Span, Statement, StatementKind};

const VERIFICATIONS: [&str; 2] = ["verify", "should"];
const STUBBINGS: [&str; 4] = ["when", "given", "expect", "on"];
/// With any of these, a call might not be the first thing that its statement does, or might not run at all.
const ORDERING: [&str; 7] = ["->", "&&", "||", "?", "++", "--", "{"];
const RESULTS_TRIED: usize = 3;

pub struct Place {
    /// The statement to follow.
    pub after: Span,
    /// How the agent finds it, as `Place.java` names that, and by which lines.
    pub anchor: (&'static str, RangeInclusive<u32>),
    /// The statement's calls whose results the test could keep.
    pub results: Vec<Kept>,
    /// Zero after the last of a run of assertions, outside any block.
    pub awkwardness: u32,
    /// The last statement that did something, and the assertions since.
    pub focus: Focus,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kept {
    pub call: Span,
    /// `new` for a constructor.
    pub name: String,
    /// Which of the statement's calls of that name it is, in the order in which they run, and how many there are.
    pub ordinal: (usize, usize),
    /// The statement is this call, and drops its result.
    pub is_dropped: bool,
}

#[derive(Clone)]
pub struct Focus {
    pub lines: RangeInclusive<u32>,
    /// What its calls are made on, or give back.
    pub subjects: Vec<String>,
    /// The names among its arguments.
    pub inputs: Vec<String>,
    /// For an output, the variables that may hold it. Others are at best look-alikes, such as a stub's answer.
    pub outputs: Option<Vec<String>>,
}

pub fn all(file: &TestFile, method: &Method) -> Vec<Place> {
    let mut places = Vec::new();
    add_places(file, method, &method.body, 0, &mut places);
    places
}

/// For a finding, best first: among the assertions that follow the call, outside loops if possible; and last, straight
/// after it.
pub fn after_call(test: &Test, finding: &Finding) -> Vec<(usize, Focus)> {
    let path = test.method.body.path_to(finding.location.span.start);
    let Some(&(block, index)) = path.last() else { return Vec::new() };
    let mut focus = focus(test.file, &block.statements[index..=index]);
    let named = match &finding.detail {
        Detail::Field(detail) => detail.receiver.clone(),
        Detail::Effect(detail) => detail.mock.clone(),
        _ => None,
    };
    focus.subjects.splice(..0, named.filter(|name| is_writable(name)));
    let defined = path.iter().flat_map(|&(block, index)| block.statements[index].defines.clone());
    focus.outputs = (finding.rule == Rule::UncheckedOutput).then(|| defined.collect());

    let in_loop =
        |depth: usize| path[..depth].iter().any(|&(block, index)| block.statements[index].kind == StatementKind::Loop);
    let mut depths: Vec<usize> = (0..path.len()).rev().collect();
    depths.sort_by_key(|&depth| in_loop(depth));
    let last_assertion = |depth: usize| {
        let (block, index) = path[depth];
        let following = block.statements[index + 1..].iter().take_while(|it| is_assertion(test.file, it));
        following.last().unwrap_or(&block.statements[index])
    };
    let mut spots: Vec<(usize, Focus)> = Vec::new();
    for statement in depths.into_iter().map(last_assertion).chain([&block.statements[index]]) {
        let place = test.places.iter().position(|place| place.after == statement.span);
        let place = place.filter(|place| spots.iter().all(|spot| spot.0 != *place));
        spots.extend(place.map(|place| (place, focus.clone())));
    }
    spots
}

fn add_places(file: &TestFile, method: &Method, block: &Block, depth: u32, places: &mut Vec<Place>) {
    for (index, statement) in block.statements.iter().enumerate() {
        let deeper = depth + if statement.kind == StatementKind::Loop { 3 } else { 1 };
        statement.blocks.iter().for_each(|inner| add_places(file, method, inner, deeper, places));
        let next = block.statements.get(index + 1);
        let anchor = match next {
            _ if statement.kind == StatementKind::Jump => continue,
            _ if is_simple(statement) && file.ends_line(statement.span.end) => ("AFTER", lines(file, &statement.span)),
            Some(next) if is_simple(next) && file.ends_line(statement.span.end) => ("BEFORE", lines(file, &next.span)),
            None if depth == 0 => ("END", lines(file, &(method.span.end..method.span.end))),
            _ => continue,
        };
        let action = block.statements[..=index].iter().rposition(|it| !is_assertion(file, it)).unwrap_or(0);
        places.push(Place {
            after: statement.span.clone(),
            results: if anchor.0 == "AFTER" { results(file, statement) } else { Vec::new() },
            anchor,
            awkwardness: depth + u32::from(next.is_some_and(|next| is_assertion(file, next))),
            focus: focus(file, &block.statements[action..=index]),
        });
    }
}

fn results(file: &TestFile, statement: &Statement) -> Vec<Kept> {
    let (calls, text) = (file.outline.calls_in(&statement.span), file.slice(&statement.span));
    if calls.iter().any(|call| VERIFICATIONS.iter().chain(&STUBBINGS).any(|word| call.name == *word)) {
        return Vec::new();
    }
    let is_dropped = |call: &Call| call.span.start == statement.span.start && call.span.end + 1 == statement.span.end;
    let is_movable = |call: &Call| {
        let is_operand = |outer: &Call| outer.receiver.iter().chain(&outer.arguments).any(|it| it.span == call.span);
        let is_first = calls.iter().all(|other| other.span.end > call.span.start);
        let is_plain = !ORDERING.iter().any(|sign| text.contains(sign)) && is_writable(file.slice(&call.span));
        is_first && is_plain && (calls.iter().any(is_operand) || is_assertion(file, statement))
    };
    let kept = |call: &Call| {
        let namesakes = || calls.iter().filter(|other| other.name == call.name);
        let ordinal = (namesakes().filter(|other| other.span.end < call.span.end).count(), namesakes().count());
        Kept { call: call.span.clone(), name: call.name.clone(), ordinal, is_dropped: is_dropped(call) }
    };
    let keepable =
        calls.iter().filter(|call| !call.name.starts_with("assert") && (is_dropped(call) || is_movable(call)));
    keepable.take(RESULTS_TRIED).map(kept).collect()
}

/// The statements are neighbours, and there is at least one.
fn focus(file: &TestFile, statements: &[Statement]) -> Focus {
    let span = statements[0].span.start..statements[statements.len() - 1].span.end;
    let calls = file.outline.calls_in(&span);
    let receivers = calls.iter().filter_map(|call| call.receiver.as_ref());
    let arguments = calls.iter().flat_map(|call| &call.arguments);
    let name = |operand: &crate::syntax::outline::Operand| {
        Some(file.slice(&operand.span))
            .filter(|it| operand.kind == OperandKind::Name && is_writable(it))
            .map(str::to_owned)
    };
    let defined = statements.iter().flat_map(|statement| statement.defines.clone());
    Focus {
        lines: lines(file, &span),
        subjects: defined.chain(receivers.filter_map(name)).collect(),
        inputs: arguments.filter_map(name).collect(),
        outputs: None,
    }
}

fn is_assertion(file: &TestFile, statement: &Statement) -> bool {
    let mut names = file.outline.calls_in(&statement.span).iter().map(|call| call.name.as_str());
    statement.kind == StatementKind::Expression
        && names.any(|name| name.starts_with("assert") || VERIFICATIONS.contains(&name))
}

fn is_simple(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Expression | StatementKind::Declaration)
}

/// Whether it is one line that can be copied as it is.
fn is_writable(code: &str) -> bool {
    !code.contains(|letter: char| letter.is_control() || "«»\u{fffd}".contains(letter))
}

fn lines(file: &TestFile, span: &Span) -> RangeInclusive<u32> {
    file.line_at(span.start)..=file.line_at(span.end)
}
