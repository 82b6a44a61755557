//! What a method may write through all that it calls, by the strongly connected components of the call graph.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::library::Role;
use crate::resolve::{Callee, Meaning, Memo, MethodId, Program, Reads, Type};
use crate::syntax::{Code, MethodKind, Name, NodeId, Slot};

/// Writes to objects that the call makes itself are in none of the first three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Writes {
    /// Production state in its receiver, or in what that holds.
    pub receiver: bool,
    /// The same for its arguments.
    pub arguments: bool,
    pub statics: bool,
    /// It stores something somewhere, or calls a library that may.
    pub anything: bool,
}

/// Whose state an expression leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Owner {
    Fresh,
    Receiver,
    Static,
    Other,
}

/// What one body does by itself.
#[derive(Default)]
struct Direct {
    writes: Writes,
    calls: Vec<Call>,
}

struct Call {
    method: MethodId,
    on: Owner,
    passes_objects: bool,
}

type CallGraph = DiGraphMap<MethodId, (), FxBuildHasher>;

pub struct Summaries {
    direct: Vec<Memo<Direct>>,
    whole: Vec<Memo<Writes>>,
}

impl Writes {
    const ALL: Self = Self { receiver: true, arguments: true, statics: true, anything: true };

    pub fn with(self, other: Self) -> Self {
        let joined = Self {
            receiver: self.receiver | other.receiver,
            arguments: self.arguments | other.arguments,
            statics: self.statics | other.statics,
            anything: self.anything | other.anything,
        };
        // Whoever writes a static may reach any object through it. This also lets a search stop at the first one.
        if joined.statics { Self::ALL } else { joined }
    }

    pub fn has_state(self) -> bool {
        self.receiver || self.arguments || self.statics
    }

    fn to(owner: Owner) -> Self {
        let (receiver, arguments, statics) = (owner == Owner::Receiver, owner == Owner::Other, owner == Owner::Static);
        Self { receiver, arguments, statics, anything: true }
    }

    /// As the caller sees them.
    fn through(self, call: &Call) -> Self {
        let on_receiver = if self.receiver || self.arguments { Self::to(call.on) } else { Self::default() };
        // Whether a static object's method counts is not known until that method is, and the search must know at once.
        let on_receiver =
            Self { statics: false, arguments: on_receiver.arguments || on_receiver.statics, ..on_receiver };
        on_receiver.with(Self { receiver: false, arguments: self.arguments && call.passes_objects, ..self })
    }
}

impl Summaries {
    pub fn new(program: &Program<'_>) -> Self {
        Self {
            direct: program.method_ids().map(|_| Memo::default()).collect(),
            whole: program.method_ids().map(|_| Memo::default()).collect(),
        }
    }

    pub fn of(&self, program: &Program<'_>, root: MethodId) -> Writes {
        self.whole(root).unwrap_or_else(|| {
            // Each summary records what it depends on, which is less than the search reads.
            let (graph, _) = Reads::record(|| self.call_graph(program, root));
            if let Some(graph) = graph {
                // Callees come first.
                for component in kosaraju_scc(&graph) {
                    let (solved, reads) = Reads::record(|| self.solve(program, &graph, &component));
                    solved
                        .into_iter()
                        .for_each(|(method, writes)| self.whole[method.index()].set(writes, reads.clone()));
                }
            }
            self.whole(root).unwrap_or(Writes::ALL)
        })
    }

    /// None once a write of a static is found, which settles the summaries of all on the way to it.
    fn call_graph(&self, program: &Program<'_>, root: MethodId) -> Option<CallGraph> {
        let mut graph = CallGraph::default();
        let (mut open, mut callers) = (std::collections::VecDeque::from([graph.add_node(root)]), FxHashMap::default());
        while let Some(method) = open.pop_front() {
            let (known, direct) = (self.whole(method), self.direct(program, method));
            if known.unwrap_or(direct.writes).statics {
                let mut callee = None;
                for caller in std::iter::successors(Some(method), |callee| callers.get(callee).copied()) {
                    // It depends on that way alone, whatever else the search has read.
                    self.whole[caller.index()].get_or_init(|| {
                        self.direct(program, caller);
                        callee.and_then(|callee| self.whole(callee)).unwrap_or(Writes::ALL)
                    });
                    callee = Some(caller);
                }
                return None;
            }
            for call in direct.calls.iter().filter(|_| known.is_none()) {
                if !graph.contains_node(call.method) {
                    callers.insert(call.method, method);
                    open.push_back(call.method);
                }
                graph.add_edge(method, call.method, ());
            }
        }
        Some(graph)
    }

    /// The methods of a cycle are summarised again until none changes.
    fn solve(&self, program: &Program<'_>, graph: &CallGraph, component: &[MethodId]) -> FxHashMap<MethodId, Writes> {
        let (mut solved, mut has_changed) = (FxHashMap::default(), true);
        while std::mem::take(&mut has_changed) {
            for &method in component.iter().filter(|&&method| self.whole(method).is_none()) {
                let of = |callee| self.whole(callee).or(solved.get(&callee).copied()).unwrap_or_default();
                let direct = self.direct(program, method);
                let writes =
                    direct.calls.iter().fold(direct.writes, |all, call| all.with(of(call.method).through(call)));
                has_changed |= solved.insert(method, writes) != Some(writes)
                    && graph.neighbors(method).any(|callee| component.len() > 1 || callee == method);
            }
        }
        solved
    }

    fn whole(&self, method: MethodId) -> Option<Writes> {
        self.whole[method.index()].get().copied()
    }

    fn direct(&self, program: &Program<'_>, method: MethodId) -> &Direct {
        self.direct[method.index()].get_or_init(|| direct(program, method))
    }
}

fn direct(program: &Program<'_>, method: MethodId) -> Direct {
    let (decl, resolved, class) = (&program[method].decl, program.resolved(method), program[method].class);
    let mut found = Direct::default();
    let is_virtual = decl.kind == MethodKind::Method && !decl.modifiers.is_static;
    let heirs = program[class]
        .descendants
        .iter()
        .filter(|&&heir| is_virtual && heir != class && program[heir].role == program[class].role);
    let overrides =
        heirs.flat_map(|&heir| program[heir].declared(decl.name)).filter(|&&own| program.overrides(own, method));
    found.calls.extend(overrides.map(|&method| Call { method, on: Owner::Receiver, passes_objects: true }));
    let fresh = fresh_locals(program, method);
    let owner_of = |node: NodeId| owner(program, method, &fresh, node);
    let write = |found: &mut Direct, owner: Owner| {
        let sets_up_statics = decl.kind != MethodKind::Method && decl.modifiers.is_static;
        let is_state = !program.is_test_code(method) && !sets_up_statics;
        found.writes = found.writes.with(Writes::to(if is_state { owner } else { Owner::Fresh }));
    };
    for (id, node) in decl.numbered_nodes() {
        let (name, on, arguments): (Name, Owner, &[NodeId]) = match node.code {
            Code::Assign { target, .. } | Code::Increment { target, .. } => {
                if !matches!(decl.node(target).code, Code::Local(_)) {
                    write(&mut found, owner_of(target));
                }
                continue;
            }
            Code::Call { target, name, ref arguments } => (name, target.map_or(Owner::Receiver, owner_of), arguments),
            Code::MethodRef { target, name } => (name, owner_of(target), &[id]),
            Code::New { ref arguments, .. } => (Name::default(), Owner::Fresh, arguments),
            Code::Delegate { ref arguments, .. } => (Name::default(), Owner::Receiver, arguments),
            _ => continue,
        };
        let passes_objects =
            arguments.iter().any(|&argument| !is_plain(resolved.ty(argument)) && owner_of(argument) != Owner::Fresh);
        let callee = resolved.callee(id).cloned().unwrap_or_default();
        let targets = targets(program, &callee, name);
        found.calls.extend(targets.iter().map(|&method| Call { method, on, passes_objects }));
        match callee.role() {
            _ if !targets.is_empty() => {}
            Some(Role::Pure | Role::Read | Role::Ignore | Role::Volatile) => {}
            Some(Role::Write) => write(&mut found, on),
            // What does not resolve may do anything to its receiver.
            None if callee.owner.is_none() && callee.class.is_none() && !name.is_empty() => write(&mut found, on),
            _ => write(&mut found, Owner::Fresh),
        }
    }
    found
}

/// An empty name stands for a constructor.
fn targets(program: &Program<'_>, callee: &Callee, name: Name) -> smallvec::SmallVec<[MethodId; 4]> {
    match (callee.method, callee.class) {
        (Some(method), _) => [method].into_iter().collect(),
        (None, Some(class)) if name.is_empty() => program.constructors(class).into(),
        (None, class) => class.map(|class| program.methods_named(class, name)).unwrap_or_default(),
    }
}

fn is_plain(ty: Type) -> bool {
    ty.unboxed().is_some() || ty.is("java.lang.String")
}

fn owner(program: &Program<'_>, method: MethodId, fresh: &[Slot], mut node: NodeId) -> Owner {
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    loop {
        node = match (&decl.node(node).code, resolved.meaning(node)) {
            (_, Meaning::Field { is_static: true, .. }) => return Owner::Static,
            (_, Meaning::Type) | (Code::New { .. } | Code::NewArray { .. } | Code::Literal(_), _) => {
                return Owner::Fresh;
            }
            (Code::Local(slot), _) if fresh.contains(slot) => return Owner::Fresh,
            (Code::This(_) | Code::Super(_) | Code::Name(_) | Code::Call { target: None, .. }, _) => {
                return Owner::Receiver;
            }
            (
                &Code::Select { target: inner, .. }
                | &Code::Index { array: inner, .. }
                | &Code::Cast { value: inner, .. },
                _,
            ) => inner,
            (&Code::Call { target: Some(inner), .. }, _) if !matches!(resolved.meaning(inner), Meaning::Type) => inner,
            _ => return Owner::Other,
        };
    }
}

/// The locals that only ever hold an object which this method has made.
fn fresh_locals(program: &Program<'_>, method: MethodId) -> Vec<Slot> {
    let (decl, mut fresh) = (&program[method].decl, Vec::new());
    for node in &decl.nodes {
        match node.code {
            Code::Declare { slot, value: Some(value) }
                if matches!(decl.node(value).code, Code::New { .. } | Code::NewArray { .. }) =>
            {
                fresh.push(slot)
            }
            Code::Assign { target, .. } => {
                fresh.retain(|&slot| !matches!(decl.node(target).code, Code::Local(own) if own == slot))
            }
            _ => {}
        }
    }
    fresh
}
