//! Which fields a method writes and which its result shows, through everything that it calls. Observers rest on this.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::library::Role;
use crate::resolve::{ClassId, FieldId, Memo, MethodId, Program};
use crate::syntax::{Code, MethodDecl, MethodKind, NodeId, Span};

/// A call with more possible targets than this says nothing about the object in hand.
const MAX_TARGETS: usize = 4;
/// How many methods one summary may visit.
const MAX_METHODS: usize = 2_000;

#[derive(Debug, Default, Clone)]
pub struct Summary {
    pub writes: FxHashSet<FieldId>,
    /// The fields that the result depends on.
    pub shows: FxHashSet<FieldId>,
}

/// What one body does by itself.
#[derive(Default)]
struct Direct {
    summary: Summary,
    calls: Vec<Call>,
}

struct Call {
    method: MethodId,
    on: Receiver,
    is_shown: bool,
}

#[derive(PartialEq)]
enum Receiver {
    This,
    Super,
    Other,
}

pub struct Summaries {
    direct: Vec<Memo<Direct>>,
    by_class: Vec<Memo<Vec<(MethodId, Summary)>>>,
}

impl Summaries {
    pub fn new(program: &Program<'_>) -> Self {
        Self {
            direct: program.method_ids().map(|_| Memo::default()).collect(),
            by_class: program.class_ids().map(|_| Memo::default()).collect(),
        }
    }

    /// The summary of each method of a class that has a result, as it runs on an instance of exactly that class.
    pub fn of_class(&self, program: &Program<'_>, class: ClassId) -> &[(MethodId, Summary)] {
        self.by_class[class.index()].get_or_init(|| {
            let roots: Vec<MethodId> =
                program.effective_methods(class).filter(|&method| !program[method].decl.returns_nothing()).collect();
            let graph = self.call_graph(program, class, &roots);
            let mut done: FxHashMap<MethodId, Summary> = FxHashMap::default();
            // Callees come first. The methods of a cycle share one summary.
            for component in kosaraju_scc(&graph) {
                let mut summary = Summary::default();
                for &method in &component {
                    summary.include(&self.direct(program, method).summary, true);
                    for (_, callee, &is_shown) in graph.edges(method) {
                        done.get(&callee).into_iter().for_each(|inner| summary.include(inner, is_shown));
                    }
                }
                done.extend(component.into_iter().map(|method| (method, summary.clone())));
            }
            roots.into_iter().filter_map(|method| Some((method, done.remove(&method)?))).collect()
        })
    }

    fn call_graph(
        &self,
        program: &Program<'_>,
        class: ClassId,
        roots: &[MethodId],
    ) -> DiGraphMap<MethodId, bool, FxBuildHasher> {
        let mut graph = DiGraphMap::default();
        let mut open: Vec<MethodId> = roots.iter().map(|&root| graph.add_node(root)).collect();
        while let Some(caller) = open.pop().filter(|_| graph.node_count() < MAX_METHODS) {
            for call in &self.direct(program, caller).calls {
                let targets = match call.on {
                    Receiver::Super => vec![call.method],
                    Receiver::This if program.inherits(class, program[call.method].class) => {
                        vec![program.dispatch(class, call.method)]
                    }
                    _ => Some(implementations(program, call.method))
                        .filter(|all| all.len() <= MAX_TARGETS)
                        .unwrap_or(vec![call.method]),
                };
                for callee in targets {
                    open.extend((!graph.contains_node(callee)).then_some(callee));
                    let was_shown = graph.edge_weight(caller, callee) == Some(&true);
                    graph.add_edge(caller, callee, call.is_shown || was_shown);
                }
            }
        }
        graph
    }

    fn direct(&self, program: &Program<'_>, method: MethodId) -> &Direct {
        self.direct[method.index()].get_or_init(|| direct(program, method))
    }
}

impl Summary {
    fn include(&mut self, other: &Summary, is_shown: bool) {
        self.writes.extend(&other.writes);
        if is_shown {
            self.shows.extend(&other.shows);
        }
    }
}

fn implementations(program: &Program<'_>, method: MethodId) -> Vec<MethodId> {
    let heirs = program[program[method].class]
        .descendants
        .iter()
        .filter(|&&heir| program[heir].role == program[program[method].class].role);
    let mut found: Vec<MethodId> = heirs.map(|&heir| program.dispatch(heir, method)).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn direct(program: &Program<'_>, method: MethodId) -> Direct {
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    let hidden = unshown_spans(program, method);
    let mut direct = Direct::default();
    let holder = |node: NodeId| {
        let mut path = std::iter::successors(Some(node), |&part| match decl.node(part).code {
            Code::Index { array, .. } => Some(array),
            Code::Call { target, .. } => target,
            _ => None,
        });
        path.find_map(|part| resolved.field(part))
    };
    for (id, node) in decl.numbered_nodes() {
        let is_shown = !hidden.iter().any(|span| span.contains(node.span)) || decl.is_generated;
        let callee = resolved.callee(id);
        direct.summary.shows.extend(resolved.field(id).filter(|_| is_shown));
        match node.code {
            Code::Assign { target, .. } | Code::Increment { target, .. } if decl.kind == MethodKind::Method => {
                direct.summary.writes.extend(holder(target))
            }
            Code::Call { target: Some(target), .. } if callee.and_then(|callee| callee.role()) == Some(Role::Write) => {
                direct.summary.writes.extend(holder(target))
            }
            _ => {}
        }
        if let Some(method) = callee.and_then(|callee| callee.method) {
            let on = match node.code {
                Code::Call { target: None, .. } => Receiver::This,
                Code::Call { target: Some(target), .. } => match decl.node(target).code {
                    Code::This(_) => Receiver::This,
                    Code::Super(_) => Receiver::Super,
                    _ => Receiver::Other,
                },
                _ => Receiver::Other,
            };
            direct.calls.push(Call { method, on, is_shown });
        }
    }
    direct
}

/// The statements that cannot change a result: guards that only throw, logging, and calls that are given no local to fill.
fn unshown_spans(program: &Program<'_>, method: MethodId) -> Vec<Span> {
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    let is_unshown = |code: &Code| {
        match *code {
        Code::Throw(_) | Code::Assert(_) => true,
        Code::If { then, otherwise: None, .. } => only_throws(decl, then),
        Code::Discard(value) => {
            resolved.callee(value).and_then(|callee| callee.role()) == Some(Role::Ignore)
                || !decl.subtree(value).any(|(_, node)| matches!(node.code, Code::Local(slot) if slot >= decl.arity || resolved.locals[slot as usize].primitive().is_none()))
        }
        _ => false,
    }
    };
    decl.nodes.iter().filter(|node| is_unshown(&node.code)).map(|node| node.span).collect()
}

fn only_throws(decl: &MethodDecl, statement: NodeId) -> bool {
    match &decl.node(statement).code {
        Code::Block(statements) => statements.last().is_some_and(|&last| only_throws(decl, last)),
        code => matches!(code, Code::Throw(_)),
    }
}
