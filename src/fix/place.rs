//! Where in a test an assertion about a call could go, and what the test can name there.

use super::gap::{self, Test};
use crate::rules::{Detail, Finding, Rule};
use crate::syntax::outline::{Block, OperandKind, Span, Statement, StatementKind};

pub struct Place {
    /// The statement to follow.
    pub after: Span,
    /// Most relevant first.
    pub terms: Vec<Term>,
}

pub struct Term {
    pub source: String,
    pub role: Role,
    /// It had its value before the call built the output, so it is at best a look-alike, such as a stub's answer.
    pub predates_output: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What the call was made on, or gave back.
    Subject,
    Input,
    /// A class whose static observers may show the write.
    Type,
    Other,
}

/// A statement that holds the call, as its block and its index there.
type Step<'a> = (&'a Block, usize);

/// Best first: among the assertions that follow the call, outside loops if possible; and last, straight after it.
pub fn places(test: &Test, finding: &Finding) -> Vec<Place> {
    let path = test.method.body.path_to(finding.location.span.start);
    let in_loop =
        |depth: usize| path[..depth].iter().any(|&(block, index)| block.statements[index].kind == StatementKind::Loop);
    let mut depths: Vec<usize> = (0..path.len()).rev().collect();
    depths.sort_by_key(|&depth| in_loop(depth));

    let mut spots: Vec<(usize, usize)> =
        depths.iter().map(|&depth| (depth, last_assertion(test, path[depth]))).collect();
    spots.extend(path.last().map(|&(_, index)| (path.len() - 1, index)).filter(|spot| !spots.contains(spot)));
    spots.retain(|&(depth, index)| path[depth].0.statements[index].kind != StatementKind::Jump);
    let place = |(depth, index): (usize, usize)| Place {
        after: path[depth].0.statements[index].span.clone(),
        terms: terms(test, finding, &path, &locals(test, &path[..depth], &path[depth].0.statements[..=index])),
    };
    spots.into_iter().map(place).collect()
}

fn last_assertion(test: &Test, (block, index): Step) -> usize {
    let is_assertion = |statement: &&Statement| {
        let mut calls = test.file.outline.calls_in(&statement.span).iter();
        statement.kind == StatementKind::Expression
            && calls.any(|call| call.name.starts_with("assert") || ["verify", "should"].contains(&call.name.as_str()))
    };
    index + block.statements[index + 1..].iter().take_while(is_assertion).count()
}

/// The local variables that have a value after `before`, inside the statements of `path`. Latest first.
fn locals<'a>(test: &Test<'a>, path: &[Step<'a>], before: &'a [Statement]) -> Vec<&'a str> {
    let mut names: Vec<&String> = test.method.parameters.iter().collect();
    for &(block, index) in path {
        names.extend(block.statements[..index].iter().flat_map(|statement| &statement.defines));
        names.extend(&block.statements[index].binds);
    }
    names.extend(before.iter().flat_map(|statement| &statement.defines));
    names.into_iter().rev().map(String::as_str).collect()
}

fn terms(test: &Test, finding: &Finding, path: &[Step], locals: &[&str]) -> Vec<Term> {
    let statement = path.last().map(|&(block, index)| &block.statements[index]).expect("a place follows a statement");
    let has_lambda = test.file.slice(&statement.span).contains("->");
    let is_in_scope = |source: &str| {
        let root = source.split(['.', '[']).next().unwrap_or_default();
        let is_local_elsewhere =
            declares(&test.method.body, root) || has_lambda && root.starts_with(char::is_lowercase);
        let is_literal =
            root.starts_with(|first: char| !first.is_alphabetic()) || ["true", "false", "this"].contains(&root);
        is_literal
            || locals.contains(&root)
            || test.method.fields.iter().any(|field| field == root)
            || !is_local_elsewhere
    };
    let predates_output = |source: &str| {
        let is_assigned = |&(block, index): &Step| block.statements[index].defines.iter().any(|name| name == source);
        finding.rule == Rule::UncheckedOutput && !path.iter().any(is_assigned)
    };
    let inputs = test.method.parameters.iter().map(|name| (name.as_str(), Role::Input));
    let others =
        locals.iter().copied().chain(test.method.fields.iter().map(String::as_str)).map(|name| (name, Role::Other));

    let mut terms: Vec<Term> = Vec::new();
    for (source, role) in mentioned(test, finding, statement).into_iter().chain(inputs).chain(others) {
        let is_writable = !source.contains(|letter: char| letter.is_control() || "«»\u{fffd}".contains(letter));
        if is_writable && is_in_scope(source) && terms.iter().all(|term| term.source != source) {
            let names_type = role == Role::Subject && is_type_name(source) && !locals.contains(&source);
            let role = if names_type { Role::Type } else { role };
            terms.push(Term { source: source.to_owned(), role, predates_output: predates_output(source) });
        }
    }
    let owners: Vec<&str> = gap::member(finding).split(['.', '$']).collect();
    terms.retain(|term| term.role != Role::Type || owners.contains(&last_name(&term.source)));
    terms
}

fn mentioned<'a>(test: &Test<'a>, finding: &'a Finding, statement: &'a Statement) -> Vec<(&'a str, Role)> {
    let named = match &finding.detail {
        Detail::Field(detail) => detail.receiver.as_deref(),
        Detail::Effect(detail) => detail.mock.as_deref(),
        Detail::None => None,
    };
    let calls = test.file.outline.calls_in(&statement.span);
    let receivers = calls.iter().filter_map(|call| call.receiver.as_ref()).filter(|it| it.kind == OperandKind::Name);
    let subjects = named.into_iter().chain(statement.defines.iter().map(String::as_str));
    let subjects = subjects.chain(receivers.map(|receiver| test.file.slice(&receiver.span)));
    let arguments = calls.iter().flat_map(|call| &call.arguments);
    let inputs = arguments.filter(|argument| matches!(argument.kind, OperandKind::Name | OperandKind::Literal));
    let inputs = inputs.map(|argument| (test.file.slice(&argument.span), Role::Input));
    subjects.map(|source| (source, Role::Subject)).chain(inputs).collect()
}

fn declares(block: &Block, name: &str) -> bool {
    block.statements.iter().any(|statement| {
        let own = if statement.kind == StatementKind::Declaration { &statement.defines } else { &statement.binds };
        own.iter().any(|variable| variable == name) || statement.blocks.iter().any(|inner| declares(inner, name))
    })
}

/// By Java's conventions: `Cart` and `URLs` are types, `CART` and `cart` are not.
fn is_type_name(source: &str) -> bool {
    let name = last_name(source);
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && name.chars().all(char::is_alphanumeric)
}

fn last_name(source: &str) -> &str {
    source.rsplit('.').next().unwrap_or_default()
}
