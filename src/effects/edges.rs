//! What a piece of code, a container or a library may call: the edges that a search for reachable methods follows.

use super::classes::has_callbacks;
use crate::evidence::Unseen;
use crate::library::{Mark, Role};
use crate::resolve::{ClassId, MethodId, Program, name};
use crate::syntax::{Code, Literal, MethodKind, Node, NodeId, Visibility};

/// What the JDK calls on any object, or on any serializable one.
const PROTOCOL: [&str; 7] =
    ["equals", "hashCode", "toString", "readObject", "writeObject", "readResolve", "writeReplace"];

const INERT_ANNOTATIONS: [&str; 5] = ["Override", "Transactional", "SuppressWarnings", "Deprecated", "Nullable"];

pub fn entry_points(program: &Program<'_>, class: ClassId) -> Vec<Unseen> {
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
    let mut roots: Vec<Unseen> = program[class].methods.iter().copied().filter(is_called).map(Unseen::Method).collect();
    roots.extend(
        is_component
            .then_some(Unseen::Instance(class))
            .into_iter()
            .chain(is_plugged_in.then_some(Unseen::Callbacks(class))),
    );
    if program.is_test_class(class) { Vec::new() } else { roots }
}

/// Binding a request calls the setters of what it fills.
pub fn bound_classes<'a>(program: &'a Program<'_>, handler: MethodId) -> impl Iterator<Item = Unseen> + 'a {
    program.signature(handler).parameters.iter().filter_map(|ty| ty.class()).map(Unseen::Bean)
}

/// The methods that the JDK, or a library that the class extends, may call on an instance.
pub fn callbacks<'a>(program: &'a Program<'_>, class: ClassId) -> impl Iterator<Item = MethodId> + 'a {
    let is_plugged_in = has_callbacks(program, class);
    // Source that never says `@Override` does not tell which of its methods the library knows.
    let overrides = move |method: MethodId| {
        program[method].decl.modifiers.annotations.iter().any(|annotation| annotation.name == "Override")
    };
    let says_which = move |method: MethodId| {
        program[program[method].class]
            .methods
            .iter()
            .any(|&other| overrides(other) && !PROTOCOL.contains(&program[other].decl.name.as_str()))
    };
    program.all_methods(class).filter(move |&method| {
        let decl = &program[method].decl;
        let may_override =
            || decl.modifiers.visibility >= Visibility::Protected && !decl.modifiers.is_static && !says_which(method);
        PROTOCOL.contains(&decl.name.as_str()) || is_plugged_in && (overrides(method) || may_override())
    })
}

pub fn edges<'n>(
    program: &Program<'_>,
    method: MethodId,
    nodes: impl Iterator<Item = (NodeId, &'n Node)>,
) -> Vec<Unseen> {
    let resolved = program.resolved(method);
    let mut found = Vec::new();
    let initializers = |class: ClassId, is_static: bool| {
        program.all_code(class).filter(move |&method| {
            let decl = &program[method].decl;
            decl.modifiers.is_static == is_static
                && (decl.kind == MethodKind::Initializer || decl.kind == MethodKind::Constructor && decl.arity == 0)
        })
    };
    for (id, node) in nodes {
        if let Some(field) = resolved.field(id).filter(|&field| program[field].decl.modifiers.is_static) {
            match program[field].initializer {
                Some(initializer) => found.push(Unseen::Method(initializer)),
                None => found.extend(initializers(program[field].class, true).map(Unseen::Method)),
            }
        }
        let callee = resolved.callee(id);
        found.extend(callee.and_then(|callee| callee.method).map(Unseen::Method));
        if let (Code::Call { arguments, .. }, Some(callee)) = (&node.code, callee)
            && callee.facts.is_none()
            && callee.owner.is_some_and(|owner| !owner.starts_with("java."))
        {
            let class_of = |&argument: &NodeId| match program[method].decl.node(argument).code {
                Code::ClassLiteral(ty) => program.written_type(program[method].class, Some(method), ty).class(),
                _ => resolved.ty(argument).class(),
            };
            found.extend(arguments.iter().filter_map(class_of).map(Unseen::Bean));
        }
        match (&node.code, callee) {
            (Code::ForEach { .. }, _) => {
                found.extend([name!("iterator"), name!("hasNext"), name!("next")].map(Unseen::Named))
            }
            (Code::Try(attempt), _) if !attempt.resources.is_empty() => found.push(Unseen::Named(name!("close"))),
            (&Code::ClassLiteral(ty), _) => found
                .extend(program.written_type(program[method].class, Some(method), ty).class().map(Unseen::Instance)),
            (Code::New { .. } | Code::Delegate { .. } | Code::MethodRef { .. }, Some(callee)) if !matches!(&node.code, Code::MethodRef { name, .. } if name != "new") => {
                for class in resolved.ty(id).class().into_iter().chain(callee.class) {
                    if !matches!(node.code, Code::Delegate { .. }) {
                        found.push(if has_callbacks(program, class) {
                            Unseen::Callbacks(class)
                        } else {
                            Unseen::Instance(class)
                        });
                    }
                    found.extend(initializers(class, false).map(Unseen::Method));
                    found.extend(
                        program
                            .constructors(class)
                            .iter()
                            .filter(|_| callee.method.is_none())
                            .map(|&constructor| Unseen::Method(constructor)),
                    );
                }
            }
            (&Code::Call { name, .. } | &Code::MethodRef { name, .. }, Some(callee)) if callee.method.is_none() => {
                found.extend(
                    callee.class.into_iter().flat_map(|class| program.methods_named(class, name)).map(Unseen::Method),
                );
                found.push(match callee.role() {
                    Some(Role::Reflect) => reflection(program, method, id).unwrap_or(Unseen::Named(name)),
                    // Production code that makes a request calls some other server.
                    Some(Role::Remote | Role::Perform) if program.is_test_code(method) => Unseen::Requests(None),
                    _ => Unseen::Named(name),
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
pub fn reflection(program: &Program<'_>, method: MethodId, call: NodeId) -> Option<Unseen> {
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    let (target, name, arguments) = match &decl.node(call).code {
        Code::Call { target, name, arguments } => (*target, name, &arguments[..]),
        Code::MethodRef { name, .. } => (None, name, &[][..]),
        _ => return None,
    };
    let is_null = |node: NodeId| {
        decl.subtree(node).all(|(_, part)| matches!(part.code, Code::Cast { .. } | Code::Literal(Literal::Null)))
    };
    // A proxy's handler passes on the call that it was given, which is already known by its name.
    let forwards = decl.name == "invoke"
        && decl.arity == 3
        && target.is_some_and(|target| matches!(decl.node(target).code, Code::Local(1)));
    match (name.as_str(), arguments) {
        _ if forwards => None,
        ("invoke", &[_]) => Some(Unseen::Reflection(Some(0))),
        ("invoke", &[_, only]) if is_null(only) && resolved.ty(only).dimensions > 0 => {
            Some(Unseen::Reflection(Some(0)))
        }
        (name, _) => name.starts_with("invoke").then_some(Unseen::Reflection(None)),
    }
}
