//! Why a test got its verdict: as text, and as a graph for Graphviz.

use petgraph::dot::{Config, Dot};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::check::text::{count, printable};
use crate::flow::{DefUseGraph, Link, Step, StepKind};
use crate::rules::{Detail, Evidence, Finding, TestResult, Verdict};

/// `strict` and `gaps` are the findings of the whole project in each scope.
pub fn text(
    test: &TestResult,
    obstacle: Option<Step>,
    graph: &DefUseGraph,
    strict: &[Finding],
    gaps: &[Finding],
) -> String {
    let own = || strict.iter().filter(|finding| finding.test == test.id);
    let verdict = match test.verdict {
        Verdict::Adequate if own().next().is_some() => {
            "adequate as to state, which is all that the IA rate counts, and has other findings".to_owned()
        }
        Verdict::Adequate => "adequate: it checks each write that counts".to_owned(),
        Verdict::Inadequate => "inadequate: a call in its body leaves a write unchecked".to_owned(),
        Verdict::Unknown(reason) => format!("unknown: {reason}"),
    };
    let evidence = if test.evidence == Evidence::Trace { "a trace" } else { "source" };
    let mut lines = vec![
        format!("{} is {verdict}", test.id),
        format!(
            "{}:{}, {}, judged from {evidence}",
            test.location.path,
            test.location.line,
            count(test.assertions as usize, "assertion")
        ),
    ];
    let obstacle = obstacle.filter(|_| matches!(test.verdict, Verdict::Unknown(_)));
    lines.extend(obstacle.map(|step| format!("It is unknown because of {}  {}", step.label, place(&step))));
    if test.evidence == Evidence::Trace {
        lines.push("The trace decided what is unchecked. The checked paths below are drawn from source.".to_owned());
    }
    for call in graph.node_indices().filter(|&node| graph[node].kind == StepKind::Call) {
        lines.push(String::new());
        outline(graph, call, 0, &mut lines);
    }
    for finding in own() {
        let is_gap = gaps.iter().any(|gap| is_about_the_same(gap, finding));
        let standing = if is_gap { "" } else { " (only with --strict)" };
        lines.extend([String::new(), format!("{} on line {}{standing}", finding.rule.name(), finding.location.line)]);
        lines.extend([format!("  {}", finding.message), format!("  help: {}", finding.help)]);
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

pub fn dot(graph: &DefUseGraph) -> String {
    let edge = |_, edge: petgraph::graph::EdgeReference<'_, Link>| {
        if *edge.weight() == Link::Missing { "style = dashed, color = red" } else { "" }.to_owned()
    };
    let node = |_, (_, step): (NodeIndex, &usize)| {
        let step = &graph[NodeIndex::new(*step)];
        // A JSON string is a DOT string too.
        format!(
            "label = {}, shape = box",
            serde_json::Value::from(format!("{}\n{}", printable(&describe(step)), place(step)))
        )
    };
    let numbered = graph.map(|index, _| index.index(), |_, &link| link);
    format!("{:?}", Dot::with_attr_getters(&numbered, &[Config::NodeNoLabel, Config::EdgeNoLabel], &edge, &node))
}

fn outline(graph: &DefUseGraph, node: NodeIndex, depth: usize, lines: &mut Vec<String>) {
    let arrow = if depth == 0 { "" } else { "→ " };
    lines.push(
        format!("{}{arrow}{}  {}", "  ".repeat(depth), describe(&graph[node]), place(&graph[node]))
            .trim_end()
            .to_owned(),
    );
    let mut next: Vec<NodeIndex> = graph.edges(node).map(|edge| edge.target()).collect();
    next.sort();
    next.into_iter().for_each(|next| outline(graph, next, depth + 1, lines));
}

fn describe(step: &Step) -> String {
    let kind = match (step.kind, &step.place) {
        (StepKind::Call, _) => "call",
        (StepKind::Write, _) => "write",
        (StepKind::Observer, Some(_)) => "read by",
        (StepKind::Observer, None) => "could be read by",
        (StepKind::Assertion, Some(_)) => "checked:",
        (StepKind::Assertion, None) => "UNCHECKED:",
    };
    format!("{kind} {}", step.label)
}

fn place(step: &Step) -> String {
    step.place
        .as_ref()
        .map(|(path, line)| format!("({}:{line})", path.rsplit('/').next().unwrap_or(path)))
        .unwrap_or_default()
}

/// A gap stands at one test, and other tests may leave the same statement unchecked.
fn is_about_the_same(gap: &Finding, finding: &Finding) -> bool {
    gap.rule == finding.rule
        && match (&gap.detail, &finding.detail) {
            (Detail::Field(one), Detail::Field(other)) => {
                one.field == other.field && one.writes.iter().any(|write| other.writes.contains(write))
            }
            (Detail::Effect(one), Detail::Effect(other)) => one.call == other.call,
            _ => gap.location == finding.location,
        }
}
