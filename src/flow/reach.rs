//! The methods that code which was not followed may run, by rapid type analysis. No gap is claimed inside them.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::routes;
use crate::library::{Kind, Mark, Role};
use crate::resolve::{ClassId, MethodId, Program};
use crate::syntax::{Code, MethodKind, Name, Node, NodeId};

/// What library code calls on the objects that it is given, in source that may predate `@Override`.
const PROTOCOL: [&str; 12] = [
    "iterator",
    "hasNext",
    "next",
    "compareTo",
    "compare",
    "run",
    "call",
    "invoke",
    "close",
    "readObject",
    "writeObject",
    "readResolve",
];

const INERT_ANNOTATIONS: [&str; 5] = ["Override", "Transactional", "SuppressWarnings", "Deprecated", "Nullable"];

#[derive(Debug, Default, Clone)]
pub struct Unfollowed {
    pub roots: Vec<Root>,
}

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
    program: &'s Program<'s>,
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
    pub fn from(&self, program: &Program<'_>, roots: impl Iterator<Item = Root>) -> FixedBitSet {
        let mut search = Search {
            program,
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
        let program = self.program;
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
                let routes =
                    routes::all(program).into_iter().filter(|route| verb.is_none_or(|verb| route.accepts(&verb)));
                let handlers: Vec<MethodId> = routes.map(|route| route.handler).collect();
                handlers.iter().flat_map(|&handler| bound_classes(program, handler)).for_each(|root| self.add(root));
                handlers
            }
        }
    }

    fn call(&mut self, name: Name, method: Option<MethodId>) -> Vec<MethodId> {
        let program = self.program;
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
        let program = self.program;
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

fn entry_points(program: &Program<'_>, class: ClassId) -> Vec<Root> {
    let is_component = program.class_has_mark(class, Mark::Component);
    let is_called = |&method: &MethodId| {
        let decl = &program[method].decl;
        // On a component, an annotation of a framework that the data does not describe may well be a callback.
        let is_annotated =
            decl.modifiers.annotations.iter().any(|annotation| !INERT_ANNOTATIONS.contains(&annotation.name.as_str()));
        is_component && decl.kind != MethodKind::Method
            || is_annotated
                && !program.method_has_mark(method, Mark::Route)
                && (is_component || program.method_has_mark(method, Mark::Callback))
    };
    let is_plugged_in = is_component && has_callbacks(program, class)
        || program[class].library_supertypes.iter().any(|name| !name.starts_with("java."));
    let mut roots: Vec<Root> = program[class].methods.iter().copied().filter(is_called).map(Root::Method).collect();
    roots.extend(
        is_component
            .then_some(Root::Instance(class))
            .into_iter()
            .chain(is_plugged_in.then_some(Root::Callbacks(class))),
    );
    if program[class].role == crate::project::Role::Test { Vec::new() } else { roots }
}

/// Binding a request calls the setters of what it fills.
pub fn bound_classes<'a>(program: &'a Program<'_>, handler: MethodId) -> impl Iterator<Item = Root> + 'a {
    program.signature(handler).parameters.iter().filter_map(|ty| ty.class()).map(Root::Class)
}

/// Whether library code knows methods of the class beyond those of `Object`.
pub fn has_callbacks(program: &Program<'_>, class: ClassId) -> bool {
    let is_inert = |name: &Name| {
        name.ends_with("Exception") || matches!(program.library.kind(name), Some(Kind::Marker | Kind::TestCase))
    };
    !program[class].library_supertypes.iter().all(is_inert)
}

fn callbacks<'a>(program: &'a Program<'_>, class: ClassId) -> impl Iterator<Item = MethodId> + 'a {
    let is_anonymous = program[class].decl.name.is_empty();
    program.all_methods(class).filter(move |&method| {
        let decl = &program[method].decl;
        is_anonymous
            || PROTOCOL.contains(&decl.name.as_str())
            || decl.modifiers.annotations.iter().any(|annotation| annotation.name == "Override")
    })
}

fn edges<'n>(program: &Program<'_>, method: MethodId, nodes: impl Iterator<Item = (NodeId, &'n Node)>) -> Vec<Root> {
    let resolved = program.resolved(method);
    let mut found = Vec::new();
    let initializers = |class: ClassId, is_static: bool| {
        let methods = program[class].ancestors.iter().flat_map(|&ancestor| program[ancestor].methods.iter().copied());
        methods.filter(move |&method| {
            let decl = &program[method].decl;
            decl.modifiers.is_static == is_static
                && (decl.kind == MethodKind::Initializer || decl.kind == MethodKind::Constructor && decl.arity == 0)
        })
    };
    for (id, node) in nodes {
        if let Some(field) = resolved.field(id).filter(|&field| program[field].decl.modifiers.is_static) {
            match program[field].initializer {
                Some(initializer) => found.push(Root::Method(initializer)),
                None => found.extend(initializers(program[field].class, true).map(Root::Method)),
            }
        }
        let callee = resolved.callee(id);
        found.extend(callee.and_then(|callee| callee.method).map(Root::Method));
        match (&node.code, callee) {
            (Code::ForEach { .. }, _) => found.extend(PROTOCOL[..3].iter().map(|&name| Root::Named(name.into()))),
            (Code::Try(attempt), _) if !attempt.resources.is_empty() => found.push(Root::Named("close".into())),
            (&Code::ClassLiteral(ty), _) => {
                found.extend(program.written_type(program[method].class, Some(method), ty).class().map(Root::Instance))
            }
            (Code::New { .. } | Code::Delegate { .. } | Code::MethodRef { .. }, Some(callee)) if !matches!(&node.code, Code::MethodRef { name, .. } if name != "new") => {
                for class in resolved.ty(id).class().into_iter().chain(callee.class) {
                    if !matches!(node.code, Code::Delegate { .. }) {
                        found.push(if has_callbacks(program, class) {
                            Root::Callbacks(class)
                        } else {
                            Root::Instance(class)
                        });
                    }
                    found.extend(initializers(class, false).map(Root::Method));
                    found.extend(
                        program
                            .constructors(class)
                            .iter()
                            .filter(|_| callee.method.is_none())
                            .map(|&constructor| Root::Method(constructor)),
                    );
                }
            }
            (&Code::Call { name, .. } | &Code::MethodRef { name, .. }, Some(callee)) if callee.method.is_none() => {
                found.extend(
                    callee.class.into_iter().flat_map(|class| program.methods_named(class, name)).map(Root::Method),
                );
                found.push(match callee.role() {
                    Some(Role::Reflect) => reflection(program, method, id).unwrap_or(Root::Named(name)),
                    Some(Role::Remote | Role::Perform) => Root::Requests(None),
                    _ => Root::Named(name),
                });
            }
            _ => {}
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// What a reflective call may run. Most only find or read a member.
pub fn reflection(program: &Program<'_>, method: MethodId, call: NodeId) -> Option<Root> {
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    let (target, name, arguments) = match &decl.node(call).code {
        Code::Call { target, name, arguments } => (*target, name, &arguments[..]),
        Code::MethodRef { name, .. } => (None, name, &[][..]),
        _ => return None,
    };
    let is_null = |node: NodeId| {
        decl.subtree(node)
            .all(|(_, part)| matches!(part.code, Code::Cast { .. } | Code::Literal(crate::syntax::Literal::Null)))
    };
    // A proxy's handler passes on the call that it was given, which is already known by its name.
    let forwards = decl.name == "invoke"
        && decl.arity == 3
        && target.is_some_and(|target| matches!(decl.node(target).code, Code::Local(1)));
    match (name.as_str(), arguments) {
        _ if forwards => None,
        ("invoke", &[_]) => Some(Root::Reflection(Some(0))),
        ("invoke", &[_, only]) if is_null(only) && resolved.ty(only).dimensions > 0 => Some(Root::Reflection(Some(0))),
        (name, _) => name.starts_with("invoke").then_some(Root::Reflection(None)),
    }
}
