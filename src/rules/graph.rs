//! Draws what a test writes and checks as a def-use graph.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::judge::Judge;
use super::lapse::{Lapse, Subject};
use super::{Detail, Finding};
use crate::evidence::Check;
use crate::flow::{DefUseGraph, Link, Step, StepKind};
use crate::resolve::Place;

const LONGEST_LABEL: usize = 64;

struct Drawing<'c> {
    judge: Judge<'c>,
    graph: DefUseGraph,
    nodes: FxHashMap<Step, NodeIndex>,
}

pub fn of_test(judge: Judge<'_>) -> DefUseGraph {
    let mut drawing = Drawing::new(judge);
    judge.case.facts.evidence.checks.iter().for_each(|check| drawing.check(check));
    judge.case.facts.lapses.iter().for_each(|lapse| drawing.lapse(lapse));
    for &assertion in &judge.case.assertions.sound {
        drawing.source(StepKind::Assertion, assertion);
    }
    drawing.graph
}

/// The finding's lapses, beside what the test does check of the same call.
pub fn of_finding(judge: Judge<'_>, finding: &Finding) -> DefUseGraph {
    let is_meant = |lapse: &&Lapse| {
        let place = judge.location(lapse.place);
        lapse.rule() == finding.rule
            && match (&finding.detail, lapse.unchecked()) {
                (Detail::Field(detail), Some(unchecked)) => {
                    detail.writes.contains(&place) && detail.field == judge.program.field_name(unchecked.field)
                }
                (Detail::Field(detail), None) => detail.writes.contains(&place),
                (Detail::Effect(detail), _) => detail.call == place,
                _ => false,
            }
    };
    let mut drawing = Drawing::new(judge);
    for lapse in judge.case.facts.lapses.iter().filter(is_meant) {
        drawing.lapse(lapse);
        judge
            .case
            .facts
            .evidence
            .checks
            .iter()
            .filter(|check| check.call == lapse.call && check.is_asserted)
            .take(3)
            .for_each(|check| drawing.check(check));
    }
    drawing.graph
}

/// A piece of source, on one line.
pub fn step(judge: Judge<'_>, kind: StepKind, place: Place) -> Step {
    let (text, location) =
        (judge.program.text(place).split_whitespace().collect::<Vec<_>>().join(" "), judge.location(place));
    let label =
        text.char_indices().nth(LONGEST_LABEL).map_or_else(|| text.clone(), |(cut, _)| format!("{}…", &text[..cut]));
    Step { kind, label, place: Some((location.path, location.line)) }
}

impl<'c> Drawing<'c> {
    fn new(judge: Judge<'c>) -> Self {
        Self { judge, graph: DefUseGraph::default(), nodes: FxHashMap::default() }
    }

    fn check(&mut self, check: &Check) {
        let mut path = vec![self.source(StepKind::Call, check.call), self.source(StepKind::Write, check.write)];
        path.extend(check.observer.map(|observer| self.source(StepKind::Observer, observer)));
        let user = step(self.judge, StepKind::Assertion, check.user);
        path.push(self.node(if check.is_asserted {
            user
        } else {
            Step { label: format!("steers {}", user.label), ..user }
        }));
        self.link(&path, Link::Present);
    }

    fn lapse(&mut self, lapse: &Lapse) {
        let present = [self.source(StepKind::Call, lapse.call), self.source(StepKind::Write, lapse.place)];
        self.link(&present, Link::Present);
        let mut missing = vec![present[1]];
        if let Some((unchecked, observer)) =
            lapse.unchecked().and_then(|unchecked| Some((unchecked, unchecked.observers.first()?)))
        {
            let label = unchecked
                .receiver
                .as_ref()
                .map_or_else(|| observer.clone(), |receiver| format!("{receiver}.{observer}"));
            missing.push(self.node(Step { kind: StepKind::Observer, label, place: None }));
        }
        let label = if matches!(lapse.subject, Subject::Effect(_)) { "no verification" } else { "no assertion" };
        missing.push(self.node(Step { kind: StepKind::Assertion, label: label.to_owned(), place: None }));
        self.link(&missing, Link::Missing);
    }

    fn source(&mut self, kind: StepKind, place: Place) -> NodeIndex {
        self.node(step(self.judge, kind, place))
    }

    fn node(&mut self, step: Step) -> NodeIndex {
        *self.nodes.entry(step).or_insert_with_key(|step| self.graph.add_node(step.clone()))
    }

    fn link(&mut self, path: &[NodeIndex], link: Link) {
        for pair in path.windows(2) {
            self.graph.update_edge(pair[0], pair[1], link);
        }
    }
}
