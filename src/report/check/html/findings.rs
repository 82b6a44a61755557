//! A diagnostic as the page shows it, with the def-use graph of its fields.

use petgraph::visit::EdgeRef;
use serde::Serialize;

use super::TestIndex;
use super::files::FileIndex;
use crate::flow::{self, StepKind};
use crate::report::check::Results;
use crate::report::check::diagnostic::Diagnostic;
use crate::rules::{Evidence, Location};

#[derive(Serialize)]
pub struct Card<'a> {
    rule: &'static str,
    level: &'static str,
    evidence: &'static str,
    tests: Vec<usize>,
    messages: Vec<String>,
    helps: Vec<String>,
    place: Place,
    sites: Vec<Place>,
    graph: Graph,
    fixes: Vec<Fix<'a>>,
}

#[derive(Serialize)]
struct Fix<'a> {
    path: &'a str,
    line: u32,
    code: &'a [String],
}

#[derive(Serialize)]
struct Place {
    file: Option<usize>,
    line: u32,
    label: String,
}

#[derive(Serialize, Default)]
struct Graph {
    steps: Vec<Step>,
    links: Vec<Link>,
}

#[derive(Serialize, PartialEq)]
struct Step {
    kind: &'static str,
    label: String,
    path: Option<String>,
    line: Option<u32>,
}

#[derive(Serialize, PartialEq)]
struct Link {
    from: usize,
    to: usize,
    missing: bool,
}

pub fn card<'a>(results: &Results, diagnostic: &'a Diagnostic, files: &FileIndex, tests: &TestIndex) -> Card<'a> {
    let place = |at: &Location, label| Place { file: files.position(&at.path), line: at.line, label };
    Card {
        rule: diagnostic.rule.name(),
        level: diagnostic.level.name(),
        evidence: match diagnostic.findings[0].evidence {
            Evidence::Static => "source",
            Evidence::Trace => "the trace",
            Evidence::Proof => "the proof",
        },
        tests: diagnostic.tests.iter().map(|test| tests[test]).collect(),
        messages: diagnostic.messages(),
        helps: diagnostic.helps(),
        place: place(diagnostic.location, diagnostic.label()),
        sites: diagnostic.sites().into_iter().map(|site| place(site.location, site.label)).collect(),
        fixes: diagnostic.fixes.iter().map(|fix| Fix { path: &fix.path, line: fix.line, code: &fix.code }).collect(),
        graph: merge(diagnostic.findings.iter().map(|finding| results.analysis.graph(finding))),
    }
}

/// The fields of one call share that call, and often an observer.
fn merge(graphs: impl Iterator<Item = flow::DefUseGraph>) -> Graph {
    let mut merged = Graph::default();
    for graph in graphs {
        let positions: Vec<usize> = graph.node_weights().map(|node| intern(&mut merged.steps, step(node))).collect();
        for edge in graph.edge_references() {
            let (from, to) = (positions[edge.source().index()], positions[edge.target().index()]);
            intern(&mut merged.links, Link { from, to, missing: *edge.weight() == flow::Link::Missing });
        }
    }
    merged
}

fn step(step: &flow::Step) -> Step {
    let kind = match step.kind {
        StepKind::Call => "call",
        StepKind::Write => "write",
        StepKind::Observer => "observer",
        StepKind::Assertion => "assertion",
    };
    let (path, line) = step.place.clone().unzip();
    Step { kind, label: step.label.clone(), path, line }
}

fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
