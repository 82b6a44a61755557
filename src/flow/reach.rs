//! The methods that code which was not followed may run, by rapid type analysis. No gap is claimed inside them.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Flow;
use super::edges::{bound_classes, callbacks, edges, entry_points};
use crate::library::Mark;
use crate::resolve::{ClassId, MethodId, Program};
use crate::syntax::{MethodKind, Name, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    /// A method, or its override in any class that has instances.
    Method(MethodId),
    Lambda(MethodId, NodeId),
    /// Any method of this name in a class that has instances.
    Named(Name),
    /// The class has instances.
    Instance(ClassId),
    /// Library code has an instance, and may call the methods that it knows of.
    Callbacks(ClassId),
    /// Any method of the class.
    Class(ClassId),
    /// Any method of a class that has instances, with this many parameters if that is known.
    Reflection(Option<u32>),
    /// What a container calls by itself: constructors, listeners, filters and the like.
    Application,
    /// The handlers of HTTP requests with this verb, or with any.
    Requests(Option<Name>),
}

pub struct Reach {
    edges: Vec<OnceLock<Box<[Root]>>>,
}

struct Search<'s> {
    flow: &'s Flow<'s>,
    seen: FxHashSet<Root>,
    open: Vec<Root>,
    reached: FixedBitSet,
    /// The classes with instances, under the name of each of their methods.
    instances: FxHashMap<Name, Vec<(ClassId, MethodId)>>,
    /// The calls so far, under their name. None takes any method of the name.
    calls: FxHashMap<Name, Vec<Option<MethodId>>>,
    reflection: Vec<Option<u32>>,
}

impl Reach {
    pub fn new(program: &Program<'_>) -> Self {
        Self { edges: program.method_ids().map(|_| OnceLock::new()).collect() }
    }

    /// A bit for each method.
    pub fn from(&self, flow: &Flow<'_>, roots: impl Iterator<Item = Root>) -> FixedBitSet {
        let program = &flow.program;
        let mut search = Search {
            flow,
            seen: FxHashSet::default(),
            open: Vec::new(),
            reached: FixedBitSet::with_capacity(self.edges.len()),
            instances: FxHashMap::default(),
            calls: FxHashMap::default(),
            reflection: Vec::new(),
        };
        roots.for_each(|root| search.add(root));
        while let Some(root) = search.open.pop() {
            for method in search.expand(root) {
                if !search.reached.put(method.index()) {
                    let edges = self.edges[method.index()]
                        .get_or_init(|| edges(program, method, program[method].decl.numbered_nodes()).into());
                    edges.iter().for_each(|&edge| search.add(edge));
                }
            }
        }
        search.reached
    }
}

impl Search<'_> {
    fn add(&mut self, root: Root) {
        if self.seen.insert(root) {
            self.open.push(root);
        }
    }

    /// The methods that run because of one more root.
    fn expand(&mut self, root: Root) -> Vec<MethodId> {
        let program = &self.flow.program;
        match root {
            Root::Method(method) => {
                std::iter::once(method).chain(self.call(program[method].decl.name, Some(method))).collect()
            }
            Root::Named(name) => self.call(name, None),
            Root::Instance(class) => self.instantiate(class),
            Root::Lambda(method, node) => {
                edges(program, method, program[method].decl.subtree(node)).into_iter().for_each(|edge| self.add(edge));
                if program.is_test_code(method) { Vec::new() } else { vec![method] }
            }
            Root::Callbacks(class) => {
                self.add(Root::Instance(class));
                callbacks(program, class).collect()
            }
            Root::Class(class) => {
                self.add(Root::Instance(class));
                program[class]
                    .ancestors
                    .iter()
                    .flat_map(|&ancestor| program[ancestor].methods.iter().copied())
                    .collect()
            }
            Root::Reflection(arity) => {
                self.reflection.push(arity);
                let methods = self.instances.values().flatten().map(|&(_, method)| method);
                methods.filter(|&method| is_reflected(program, method, arity)).collect()
            }
            Root::Application => {
                program.class_ids().flat_map(|class| entry_points(program, class)).for_each(|root| self.add(root));
                Vec::new()
            }
            Root::Requests(verb) => {
                self.add(Root::Application);
                let routes = self.flow.routes().iter().filter(|route| verb.is_none_or(|verb| route.accepts(&verb)));
                let handlers: Vec<MethodId> = routes.map(|route| route.handler).collect();
                handlers.iter().flat_map(|&handler| bound_classes(program, handler)).for_each(|root| self.add(root));
                handlers
            }
        }
    }

    fn call(&mut self, name: Name, method: Option<MethodId>) -> Vec<MethodId> {
        let program = &self.flow.program;
        if let Some(method) = method {
            let decl = &program[method].decl;
            if decl.kind != MethodKind::Method || decl.modifiers.is_static {
                return Vec::new();
            }
            // A container, and no `new`, makes the instances of a component.
            let heirs = program[program[method].class].descendants.iter().copied();
            heirs
                .filter(|_| decl.body().is_none())
                .filter(|&heir| program.class_has_mark(heir, Mark::Component))
                .for_each(|heir| self.add(Root::Instance(heir)));
        }
        self.calls.entry(name).or_default().push(method);
        let candidates = self.instances.get(&name).into_iter().flatten();
        candidates.filter(|&&(class, own)| answers(program, class, own, method)).map(|&(_, own)| own).collect()
    }

    fn instantiate(&mut self, class: ClassId) -> Vec<MethodId> {
        let program = &self.flow.program;
        let mut found = Vec::new();
        for own in program.all_methods(class) {
            let name = program[own].decl.name;
            self.instances.entry(name).or_default().push((class, own));
            let is_called = self.calls.get(&name).into_iter().flatten().any(|&call| answers(program, class, own, call));
            found.extend(
                (is_called || self.reflection.iter().any(|&arity| is_reflected(program, own, arity))).then_some(own),
            );
        }
        found
    }
}

fn answers(program: &Program<'_>, class: ClassId, own: MethodId, call: Option<MethodId>) -> bool {
    call.is_none_or(|call| program.inherits(class, program[call].class) && program.dispatch(class, call) == own)
}

fn is_reflected(program: &Program<'_>, method: MethodId, arity: Option<u32>) -> bool {
    let decl = &program[method].decl;
    arity.is_none_or(|arity| arity == decl.arity)
        && !(program.is_test_code(method) && decl.returns_nothing() && decl.arity == 0)
}
