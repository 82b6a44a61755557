//! What the agent leaves out, to show that an assertion notices a finding's statement: see `Omission.java`.

use std::ops::RangeInclusive;

use crate::project::{Project, Role, Source};
use crate::rules::{Finding, Location, Rule};
use crate::triage::subject;
use crate::triage::tokens::{self, Token};

pub struct Omission {
    /// `field` for a store or a change to what the field holds, or `call`.
    kind: &'static str,
    member: String,
    statements: Vec<(String, RangeInclusive<u32>)>,
    /// Where `statements` holds more than the gap's own: its file's package path and its lines, which must be running.
    beneath: Option<(String, RangeInclusive<u32>)>,
}

impl Omission {
    /// Lines for the agent's configuration.
    pub fn configuration(&self, id: usize) -> String {
        let cells =
            |(path, lines): &(String, RangeInclusive<u32>)| format!("{id}\t{path}\t{}\t{}", lines.start(), lines.end());
        let omitted =
            self.statements.iter().map(|it| format!("probe\tomit\t{}\t{}\t{}\n", cells(it), self.kind, self.member));
        omitted.chain(self.beneath.iter().map(|it| format!("probe\tbeneath\t{}\n", cells(it)))).collect()
    }
}

pub fn of(project: &Project, finding: &Finding, statement: &Location) -> Omission {
    let text = project.source(&statement.path).and_then(|source| source.text.get(statement.span.clone()));
    let last_line = statement.line + text.map_or(0, |text| text.matches('\n').count() as u32);
    let mut statements = vec![(statement.path.clone(), statement.line..=last_line)];
    let (owner, name) = subject(finding).rsplit_once('.').unwrap_or_default();
    if finding.rule == Rule::UnverifiedEffect {
        return Omission { kind: "call", member: name.to_owned(), statements, beneath: None };
    }
    let mut beneath = None;
    if finding.rule == Rule::UncheckedOutput {
        // The statement may only pass the value to a constructor, a builder or a setter that no source spells out.
        statements.extend(declaring_file(project, owner).into_iter().flat_map(|file| possible_stores(file, name)));
        beneath = project.source(&statement.path).map(|file| (file.package_path(), whole_statement(file, statement)));
    }
    Omission { kind: "field", member: name.to_owned(), statements, beneath }
}

/// A write may be one argument of a call, which the compiler puts on another of the statement's lines.
fn whole_statement(file: &Source, part: &Location) -> RangeInclusive<u32> {
    let code: Vec<Token> = tokens::code(&file.text).collect();
    let is_inside = |token: &&Token| ![";", "{", "}"].contains(&token.text);
    let [start, end] = [part.span.start, part.span.end].map(|offset| code.partition_point(|it| it.start < offset));
    let first = code[..start].iter().rev().take_while(is_inside).last();
    let last = code[end.saturating_sub(1)..].iter().take_while(is_inside).last().or(code[..end].last());
    first.map_or(part.line, |token| token.line)..=last.map_or(part.line, |token| token.line)
}

fn declaring_file<'a>(project: &'a Project, class: &str) -> Option<&'a Source> {
    let class = format!("{}/", class.replace(['.', '$'], "/"));
    let mut production = project.sources.iter().filter(|source| source.role != Role::Test);
    production.find(|source| class.starts_with(&source.package_path().replace(".java", "/")))
}

/// The lines that name a field, and those to which records and Lombok attribute the code that they generate.
fn possible_stores(file: &Source, field: &str) -> Vec<(String, RangeInclusive<u32>)> {
    let is_candidate =
        |line: &str| line.contains(field) || line.contains("record ") || line.trim_start().starts_with('@');
    let lines = (1..).zip(file.text.lines()).filter(|(_, line)| is_candidate(line));
    lines.map(|(number, _)| (file.path.clone(), number..=number)).collect()
}
