//! The methods that code which was not followed may run, by rapid type analysis. No gap is claimed inside them.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::edges::{bound_classes, callbacks, edges, entry_points};
use super::routes::Route;
use crate::evidence::Unseen;
use crate::library::Mark;
use crate::resolve::{ClassId, Memo, MethodId, Program, Reads, Renumbering};
use crate::syntax::{MethodKind, Name, Visibility};

/// A large project has a search for each of a thousand test classes, and growing their tables is much of the work.
const USUAL_SIZE: usize = 800;

pub struct Reach<'r> {
    program: &'r Program<'r>,
    routes: &'r [Route],
    edges: &'r Edges,
    /// What a container calls by itself, of each class that has any such thing.
    entry_points: OnceLock<Vec<(ClassId, Vec<Unseen>)>>,
}

/// What each method's own code may call.
pub struct Edges(Vec<Memo<Box<[Unseen]>>>);

#[derive(Serialize, Deserialize)]
pub struct KnownEdges(Vec<(MethodId, Box<[Unseen]>, Reads)>);

impl Edges {
    pub(super) fn new(program: &Program<'_>) -> Self {
        Self(program.method_ids().map(|_| Memo::default()).collect())
    }

    pub fn known(&self, program: &Program<'_>) -> KnownEdges {
        let known = program.method_ids().filter_map(|method| Some((method, self.0[method.index()].with_reads()?)));
        KnownEdges(known.map(|(method, (edges, reads))| (method, edges.clone(), reads.clone())).collect())
    }

    /// Takes over those of an earlier version that still hold.
    pub fn recall(&self, known: &KnownEdges, renumbering: &Renumbering) {
        known.0.par_iter().filter(|(.., reads)| renumbering.keeps(reads)).for_each(|(method, edges, reads)| {
            let memo = renumbering.method(*method).map(|method| &self.0[method.index()]);
            if let Some(memo) = memo.filter(|memo| memo.with_reads().is_none())
                && let Some(edges) = edges.iter().map(|edge| edge.renumbered(renumbering)).collect()
            {
                memo.set(edges, reads.clone());
            }
        });
    }
}

struct Search<'s> {
    reach: &'s Reach<'s>,
    program: &'s Program<'s>,
    /// Sorted.
    modules: &'s [&'s str],
    seen: FxHashSet<Unseen>,
    open: Vec<Unseen>,
    reached: FxHashSet<MethodId>,
    /// Those reached whose edges have not been followed yet.
    new: Vec<MethodId>,
    /// The classes with instances, under each of their ancestors.
    instances: FxHashMap<ClassId, Vec<ClassId>>,
    /// The methods that those instances have, by name.
    named: FxHashMap<Name, Vec<MethodId>>,
    /// The virtual calls so far, under the class that declares their method.
    calls: FxHashMap<ClassId, Vec<MethodId>>,
    reflection: Vec<Option<u32>>,
}

impl<'r> Reach<'r> {
    pub fn new(program: &'r Program<'r>, routes: &'r [Route], edges: &'r Edges) -> Self {
        Self { program, routes, edges, entry_points: OnceLock::new() }
    }

    /// What the roots lead to when only these modules are loaded. It stops early once `is_enough` says so.
    pub fn from(
        &self,
        roots: &[Unseen],
        modules: &[&str],
        is_enough: impl Fn(&FxHashSet<MethodId>) -> bool,
    ) -> FxHashSet<MethodId> {
        let mut search = Search {
            reach: self,
            program: self.program,
            modules,
            seen: FxHashSet::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher),
            open: Vec::new(),
            reached: FxHashSet::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher),
            new: Vec::new(),
            instances: FxHashMap::default(),
            named: FxHashMap::with_capacity_and_hasher(USUAL_SIZE, FxBuildHasher),
            calls: FxHashMap::default(),
            reflection: Vec::new(),
        };
        roots.iter().for_each(|&root| search.add(root));
        while !search.open.is_empty() {
            while let Some(root) = search.open.pop() {
                search.expand(root);
                if is_enough(&search.reached) {
                    return search.reached;
                }
            }
            let found: Vec<&[Unseen]> = std::mem::take(&mut search.new)
                .into_par_iter()
                .with_min_len(64)
                .map(|method| self.edges_of(method))
                .collect();
            found.into_iter().flatten().for_each(|&edge| search.add(edge));
        }
        search.reached
    }

    fn edges_of(&self, method: MethodId) -> &[Unseen] {
        self.edges.0[method.index()]
            .get_or_init(|| edges(self.program, method, self.program[method].decl.numbered_nodes()).into())
    }
}

impl Search<'_> {
    fn add(&mut self, root: Unseen) {
        if self.seen.insert(root) {
            self.open.push(root);
        }
    }

    fn run(&mut self, methods: impl IntoIterator<Item = MethodId>) {
        self.new.extend(methods.into_iter().filter(|&method| self.reached.insert(method)));
    }

    fn is_loaded(&self, class: ClassId) -> bool {
        self.modules.binary_search(&self.program[self.program[class].file].source.module.as_str()).is_ok()
    }

    fn expand(&mut self, root: Unseen) {
        let program = self.program;
        match root {
            Unseen::Method(method) => self.call(method),
            Unseen::Named(name) => self.run(self.named.get(&name).cloned().unwrap_or_default()),
            Unseen::Instance(class) => self.instantiate(class),
            Unseen::Lambda(method, node) => {
                edges(program, method, program[method].decl.subtree(node)).into_iter().for_each(|edge| self.add(edge));
                self.run((!program.is_test_code(method)).then_some(method));
            }
            Unseen::Callbacks(class) => {
                self.add(Unseen::Instance(class));
                self.run(callbacks(program, class));
            }
            Unseen::Class(class) => {
                self.add(Unseen::Instance(class));
                self.run(program.all_code(class));
            }
            Unseen::Bean(class) => {
                self.add(Unseen::Instance(class));
                let parts = program.instance_fields(class).filter_map(|field| {
                    Some(program.field_type(field).base.into()).and_then(crate::resolve::Type::class)
                });
                parts.for_each(|part| self.add(Unseen::Bean(part)));
                let is_open = |&method: &MethodId| {
                    let decl = &program[method].decl;
                    decl.modifiers.visibility != Visibility::Private || decl.kind != MethodKind::Method
                };
                self.run(program.all_code(class).filter(is_open));
            }
            Unseen::Reflection(arity) => {
                self.reflection.push(arity);
                let methods = self.named.values().flatten().copied();
                self.run(methods.filter(|&method| is_reflected(program, method, arity)).collect::<Vec<_>>());
            }
            Unseen::Application => {
                let all = || program.class_ids().map(|class| (class, entry_points(program, class)));
                let known = self.reach.entry_points.get_or_init(|| all().filter(|(_, it)| !it.is_empty()).collect());
                for (class, roots) in known {
                    if self.is_loaded(*class) {
                        roots.iter().for_each(|&root| self.add(root));
                    }
                }
            }
            Unseen::Requests(verb) => {
                self.add(Unseen::Application);
                for route in self.reach.routes.iter().filter(|route| verb.is_none_or(|verb| route.accepts(&verb))) {
                    if self.is_loaded(route.controller) {
                        bound_classes(program, route.handler).for_each(|root| self.add(root));
                        self.run([route.handler]);
                    }
                }
            }
        }
    }

    fn call(&mut self, method: MethodId) {
        let (program, class) = (self.program, self.program[method].class);
        let decl = &program[method].decl;
        self.run([method]);
        if decl.kind != MethodKind::Method || decl.modifiers.is_static {
            return;
        }
        // A container, and no `new`, makes the instances of a component.
        for &heir in program[class].descendants.iter().filter(|_| decl.body().is_none()) {
            if program.class_has_mark(heir, Mark::Component) && self.is_loaded(heir) {
                self.add(Unseen::Instance(heir));
            }
        }
        self.calls.entry(class).or_default().push(method);
        let receivers = self.instances.get(&class).into_iter().flatten();
        self.run(receivers.map(|&heir| program.dispatch(heir, method)).collect::<Vec<_>>());
    }

    fn instantiate(&mut self, class: ClassId) {
        let (program, mut found) = (self.program, Vec::new());
        for &ancestor in &program[class].ancestors {
            found.extend(self.calls.get(&ancestor).into_iter().flatten().map(|&call| program.dispatch(class, call)));
            let instances = self.instances.entry(ancestor).or_default();
            instances.push(class);
            if instances.len() > 1 {
                continue;
            }
            for &own in program[ancestor].methods.iter().filter(|&&own| program[own].decl.kind == MethodKind::Method) {
                let name = program[own].decl.name;
                self.named.entry(name).or_default().push(own);
                let is_called = self.seen.contains(&Unseen::Named(name))
                    || self.reflection.iter().any(|&arity| is_reflected(program, own, arity));
                found.extend(is_called.then_some(own));
            }
        }
        self.run(found);
    }
}

fn is_reflected(program: &Program<'_>, method: MethodId, arity: Option<u32>) -> bool {
    let decl = &program[method].decl;
    arity.is_none_or(|arity| arity == decl.arity)
        && !(program.is_test_code(method) && decl.returns_nothing() && decl.arity == 0)
}
