//! Finishes the vacuous assertions that have just one right ending.

use rustc_hash::FxHashSet;

use super::change::{Change, ChangeKind};
use super::file::TestFile;
use super::test::{Test, Tests};
use super::{Edit, Problem, Request, Unfixed};
use crate::rules::{Finding, Rule};
use crate::syntax::outline::{Call, OperandKind, Span, Statement, StatementKind};

const QUESTIONS: [&str; 10] =
    ["is", "has", "can", "contains", "equals", "startsWith", "endsWith", "matches", "exists", "anyMatch"];

pub fn changes<'a>(tests: &'a Tests, request: &Request<'a>, unfixed: &mut Vec<Unfixed>) -> Vec<Change<'a>> {
    let (mut changes, mut seen) = (Vec::new(), FxHashSet::default());
    let vacuous = request.findings.iter().filter(|finding| finding.rule == Rule::VacuousAssertion);
    for finding in vacuous.filter(|finding| seen.insert(&finding.location)) {
        let problem = Problem::of(finding, &finding.location);
        match tests.of_finding(finding).and_then(|test| Some((ending(test, finding)?, test))) {
            Some(((statement, kind), test)) => {
                changes.push(Change { problems: vec![problem], test, id: &finding.test, statement, kind })
            }
            None => unfixed.push(problem.left("only its author knows what it was meant to check")),
        }
    }
    changes
}

fn ending(test: &Test, finding: &Finding) -> Option<(Span, ChangeKind)> {
    let (block, index) = *test.method.body.path_to(finding.location.span.start).last()?;
    let statement = &block.statements[index];
    let amendment = || Some((statement.span.clone(), ChangeKind::Amend(amendment(test.file, statement)?)));
    collect_soft_assertions(test, statement).or_else(amendment)
}

/// `assertAll()` goes at the end of the block that declares the collector, or of the test if that is a field.
fn collect_soft_assertions(test: &Test, statement: &Statement) -> Option<(Span, ChangeKind)> {
    let (file, outline) = (test.file, &test.file.outline);
    let receiver = |call: &Call| call.receiver.as_ref().map(|receiver| file.slice(&receiver.span));
    let is_collector = |name: &&str| {
        let declarations =
            [format!("SoftAssertions {name}"), format!("SoftAssert {name}"), format!("{name} = new SoftAssert")];
        declarations.iter().any(|declaration| file.text.contains(declaration))
    };
    let receivers = outline.calls_in(&statement.span).iter().filter_map(receiver);
    let name = statement.defines.iter().map(String::as_str).chain(receivers).find(is_collector)?;
    let later = outline.calls_in(&(statement.span.end..test.method.span.end));
    if later.iter().any(|call| call.name == "assertAll" && receiver(call) == Some(name)) {
        return None;
    }
    let blocks = test.method.body.path_to(statement.span.start).into_iter().map(|(block, _)| block);
    let declaring =
        blocks.rev().find(|block| block.statements.iter().any(|it| it.defines.iter().any(|own| own == name)));
    let last = declaring.unwrap_or(&test.method.body).statements.last()?;
    Some((last.span.clone(), ChangeKind::Append { statements: vec![format!("{name}.assertAll();")], kept: None }))
}

fn amendment(file: &TestFile, statement: &Statement) -> Option<Vec<Edit>> {
    let calls = file.outline.calls_in(&statement.span);
    let whole = calls
        .first()
        .filter(|call| statement.kind == StatementKind::Expression && call.span.start == statement.span.start)?;
    let insert = |offset: usize, text: &str| Edit { span: offset..offset, text: text.to_owned() };
    let inner = whole.arguments.first().and_then(|argument| calls.iter().find(|call| call.span == argument.span));
    let text = file.slice(&statement.span);
    match (whole.name.as_str(), &whole.arguments[..]) {
        ("assertThat", [argument]) if argument.kind == OperandKind::Condition || inner.is_some_and(is_question) => {
            Some(vec![insert(whole.span.end, ".isTrue()")])
        }
        // The bracket of `verify(mock.call())` is in the wrong place.
        ("verify", [_]) => {
            let (call, mock) = (inner?, inner?.receiver.as_ref()?);
            Some(vec![insert(mock.span.end, ")"), Edit { span: call.span.end..whole.span.end, text: String::new() }])
        }
        ("new", _) if text.starts_with("new AssertionError") => Some(vec![insert(whole.span.start, "throw ")]),
        (name, _) if name != "verify" && text.starts_with("EqualsVerifier") => {
            Some(vec![insert(whole.span.end, ".verify()")])
        }
        _ => None,
    }
}

fn is_question(call: &Call) -> bool {
    let is_word = |rest: &str| rest.is_empty() || rest.starts_with(char::is_uppercase);
    QUESTIONS.iter().any(|verb| call.name.strip_prefix(verb).is_some_and(is_word))
}
