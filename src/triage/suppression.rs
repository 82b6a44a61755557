//! Reads the comments and `@SuppressWarnings` annotations that silence findings.

use std::ops::Range;

use super::tokens::{Kind, Token, end_of_statement, tokens};
use crate::project::Source;
use crate::rules::{Location, Rule};

const COMMENT_PREFIX: &str = "assertgap:ignore";

/// Other tools' names for our rules. The rules on state have no counterpart there.
const OTHER_NAMES: [(&str, &[Rule]); 19] = [
    ("all", &Rule::ALL),
    ("PMD", SHARED_RULES),
    ("S2699", &[Rule::NoAssertion]),
    ("PMD.JUnitTestsShouldIncludeAssert", &[Rule::NoAssertion]),
    ("PMD.UnitTestShouldIncludeAssert", &[Rule::NoAssertion]),
    ("JUnitTestMethodWithNoAssertions", &[Rule::NoAssertion]),
    ("TestMethodWithoutAssertion", &[Rule::NoAssertion]),
    ("S2701", &[Rule::VacuousAssertion]),
    ("S2970", &[Rule::VacuousAssertion]),
    ("S5779", &[Rule::VacuousAssertion]),
    ("S5863", &[Rule::VacuousAssertion]),
    ("PMD.UnnecessaryBooleanAssertion", &[Rule::VacuousAssertion]),
    ("EqualsWithItself", &[Rule::VacuousAssertion]),
    ("S3577", &[Rule::TestNeverRuns]),
    ("S5790", &[Rule::TestNeverRuns]),
    ("S5810", &[Rule::TestNeverRuns]),
    ("JUnit4TestNotRun", &[Rule::TestNeverRuns]),
    ("JUnitMalformedDeclaration", &[Rule::TestNeverRuns]),
    ("PMD.UnitTestShouldUseTestAnnotation", &[Rule::TestNeverRuns]),
];
const SHARED_RULES: &[Rule] = &[Rule::NoAssertion, Rule::VacuousAssertion];

#[derive(Debug)]
pub struct Suppression {
    /// The comment, or the annotation's string.
    pub location: Location,
    pub covers: Range<usize>,
    pub target: Target,
}

#[derive(Debug)]
pub enum Target {
    /// A rule's name as written, which may be misspelt.
    Named(String),
    Everything,
    /// Written for another tool, so never called unused.
    Borrowed(&'static [Rule]),
}

impl Suppression {
    pub fn silences(&self, rule: Rule, offset: usize) -> bool {
        self.covers.contains(&offset)
            && match &self.target {
                Target::Named(name) => name == rule.name(),
                Target::Everything => true,
                Target::Borrowed(rules) => rules.contains(&rule),
            }
    }
}

pub fn read(source: &Source) -> Vec<Suppression> {
    let (comments, code): (Vec<Token>, Vec<Token>) = tokens(&source.text).partition(|t| t.kind == Kind::Comment);
    let locate = |token: &Token| Location { path: source.path.clone(), line: token.line, span: token.span() };
    let mut found = Vec::new();
    for comment in &comments {
        for target in comment_targets(comment.text) {
            found.push(Suppression { location: locate(comment), covers: comment_extent(&code, comment), target });
        }
    }
    for (index, _) in code.iter().enumerate().filter(|(_, token)| token.text == "SuppressWarnings") {
        for argument in code[index..].iter().take_while(|token| ![")", ";"].contains(&token.text)) {
            if let Some(target) = annotation_target(argument) {
                found.push(Suppression { location: locate(argument), covers: extent(&code, index, index), target });
            }
        }
    }
    found
}

fn comment_targets(comment: &str) -> Vec<Target> {
    let text = comment.trim_start_matches(['/', '*']).trim_end_matches("*/").trim();
    let Some(mut rest) = text.strip_prefix(COMMENT_PREFIX) else {
        let is_borrowed = text.starts_with("NOSONAR") || text.starts_with("NOPMD");
        return is_borrowed.then_some(Target::Borrowed(SHARED_RULES)).into_iter().collect();
    };
    let mut targets = Vec::new();
    loop {
        rest = rest.trim_start();
        let length = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '-').unwrap_or(rest.len());
        // Every rule's name has a hyphen inside, which tells it from the first word of a reason.
        if !rest[..length].trim_matches('-').contains('-') {
            return if targets.is_empty() { vec![Target::Everything] } else { targets };
        }
        targets.push(Target::Named(rest[..length].to_owned()));
        rest = rest[length..].trim_start().strip_prefix(',').unwrap_or_default();
    }
}

fn annotation_target(argument: &Token) -> Option<Target> {
    let name = argument.text.strip_prefix('"')?.strip_suffix('"')?;
    match name.split_once(':') {
        Some(("assertgap", rule)) => Some(Target::Named(rule.to_owned())),
        None if name == "assertgap" => Some(Target::Everything),
        Some(("java" | "squid", key)) => borrowed(key),
        _ => borrowed(name),
    }
}

fn borrowed(name: &str) -> Option<Target> {
    OTHER_NAMES.iter().find(|(other, _)| *other == name).map(|(_, rules)| Target::Borrowed(rules))
}

/// A comment after code covers the statement on its line. On a line of its own, it covers what follows.
fn comment_extent(code: &[Token], comment: &Token) -> Range<usize> {
    let next = code.partition_point(|token| token.start < comment.start);
    let first_on_line = code.partition_point(|token| token.line < comment.line);
    if first_on_line == next {
        return extent(code, next, next);
    }
    let boundary = code[..first_on_line].iter().rposition(|token| [";", "{", "}"].contains(&token.text));
    extent(code, boundary.map_or(0, |boundary| boundary + 1), next - 1)
}

/// The bytes of the statement or declaration that starts at `first`, and at least those up to `last`.
fn extent(code: &[Token], first: usize, last: usize) -> Range<usize> {
    match (code.get(first), code.get(end_of_statement(code, first).max(last))) {
        (Some(first), Some(last)) => first.start..last.span().end,
        _ => 0..0,
    }
}
