//! The ways in which a test can see a field (Zhi and Garousi, Definition 2), best first.

use super::Flow;

use crate::library::Role;
use crate::resolve::{ClassId, FieldId, MethodId, Program, Type};
use crate::syntax::{Code, MethodKind, Visibility};

const CURSORS: [&str; 6] = ["Iterator", "Enumeration", "Spliterator", "Stream", "Reader", "Writer"];

/// An object as a test holds it.
#[derive(Debug, Clone, Copy)]
pub struct View {
    pub class: ClassId,
    /// The type of the expression that names it. Unknown allows every method of `class`.
    pub declared: Type,
    /// The class of the test.
    pub viewer: ClassId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Getter,
    PublicField,
    Derived,
    NeedsArguments,
    /// An iterator, a stream or an array copy, which takes more code to assert on.
    Cursor,
    /// Visible to the test, but no part of the class's interface.
    Internal,
    HasEffects,
    Text,
}

impl Flow<'_> {
    /// The observers of the last field of a path that starts at the object: `getTotal()`, `get(int)` or `total`.
    pub fn observers(&self, view: View, path: &[FieldId]) -> Vec<String> {
        let program = &self.program;
        let Some(&field) = path.last() else { return Vec::new() };
        let mut found: Vec<(Rank, usize, String)> = Vec::new();
        let interface = program[view.class].decl.modifiers.visibility;
        for (method, summary) in self.summaries.of_class(program, view.class) {
            let decl = &program[*method].decl;
            if summary.writes.contains(&field)
                || !path.iter().all(|step| summary.shows.contains(step))
                || !self.can_call(view, *method)
                || !is_informative(program, *method)
                || !suits(program, *method, path[0], field)
            {
                continue;
            }
            let rank = match () {
                () if decl.modifiers.visibility < interface => Rank::Internal,
                () if returned_field(program, *method) == Some(field) => Rank::Getter,
                () if decl.name == "toString" => Rank::Text,
                () if !summary.writes.is_empty() => Rank::HasEffects,
                () if decl.result.dimensions > 0 || CURSORS.iter().any(|cursor| decl.result.name.ends_with(cursor)) => {
                    Rank::Cursor
                }
                () if decl.arity > 0 => Rank::NeedsArguments,
                () => Rank::Derived,
            };
            let parameters: Vec<String> = decl
                .parameters()
                .iter()
                .map(|local| format!("{}{}", local.ty.name, "[]".repeat(local.ty.dimensions.into())))
                .collect();
            // A number says more than a yes or no, and a value of few fields says more about this one.
            let vagueness = summary.shows.len() * 2 + usize::from(decl.result.name == "boolean");
            found.push((rank, vagueness, format!("{}({})", decl.name, parameters.join(", "))));
        }
        if path.len() == 1 && self.can_read(view, field) {
            let is_public = program[field].decl.modifiers.visibility == Visibility::Public;
            found.push((
                if is_public { Rank::PublicField } else { Rank::Internal },
                4,
                program[field].decl.name.to_string(),
            ));
        }
        found.sort();
        found.into_iter().map(|(.., name)| name).collect()
    }

    /// The getter or visible field that gives exactly this field's value, with the type of that expression.
    pub fn accessor(&self, view: View, field: FieldId) -> Option<(String, Type)> {
        let program = &self.program;
        let mut getters =
            program.effective_methods(view.class).filter(|&method| returned_field(program, method) == Some(field));
        match getters.find(|&method| self.can_call(view, method)) {
            Some(getter) => Some((format!("{}()", program[getter].decl.name), program.signature(getter).result)),
            None => {
                self.can_read(view, field).then(|| (program[field].decl.name.to_string(), program.field_type(field)))
            }
        }
    }

    fn can_read(&self, view: View, field: FieldId) -> bool {
        let (program, owner) = (&self.program, self.program[field].class);
        program.is_visible(view.viewer, owner, program[field].decl.modifiers.visibility)
            && (view.declared.is_unknown() && self.can_name(view, owner)
                || view.declared.class().is_some_and(|declared| program.inherits(declared, owner)))
    }

    /// Whether the test could declare a variable of the class.
    fn can_name(&self, view: View, class: ClassId) -> bool {
        let decl = &self.program[class].decl;
        decl.within.is_none() && self.program.is_visible(view.viewer, class, decl.modifiers.visibility)
    }

    fn can_call(&self, view: View, method: MethodId) -> bool {
        let (program, decl) = (&self.program, &self.program[method].decl);
        let library_reads =
            |owner: &str| program.library.method(owner, &decl.name).is_some_and(|facts| facts.role == Role::Read);
        let is_declared = match (view.declared.class(), view.declared.library_name()) {
            (Some(class), _) => {
                program.methods_named(class, decl.name).iter().any(|&declared| program.overrides(method, declared))
                    || program[class].library_supertypes.iter().any(|owner| library_reads(owner))
            }
            (_, Some(owner)) => {
                library_reads(&owner)
                    && decl.modifiers.annotations.iter().any(|annotation| annotation.name == "Override")
            }
            _ => {
                let declares = |class: ClassId| {
                    program[class].declared(decl.name).iter().any(|&base| program.overrides(method, base))
                };
                self.can_name(view, view.class)
                    || program[view.class].ancestors.iter().any(|&class| self.can_name(view, class) && declares(class))
                    || program[view.class].library_supertypes.iter().any(|owner| library_reads(owner))
            }
        };
        (is_declared || decl.name == "toString" && decl.arity == 0)
            && program.is_visible(view.viewer, program[method].class, decl.modifiers.visibility)
    }
}

/// A path from a static field has no object to call on. An iterator copies a count of changes, and does not show it.
fn suits(program: &Program<'_>, method: MethodId, first: FieldId, last: FieldId) -> bool {
    let decl = &program[method].decl;
    (decl.modifiers.is_static || !program[first].decl.modifiers.is_static)
        && !(decl.result.name.ends_with("Iterator") && program.field_type(last).primitive().is_some())
}

/// Not a hash, a comparison or a copy, and no fluent method that returns its object.
fn is_informative(program: &Program<'_>, method: MethodId) -> bool {
    let decl = &program[method].decl;
    let returns_this = decl
        .nodes
        .iter()
        .any(|node| matches!(node.code, Code::Return(Some(value)) if matches!(decl.node(value).code, Code::This(_))));
    let returns_own_type = program.signature(method).result.class() == Some(program[method].class)
        && returned_field(program, method).is_none();
    !returns_this && !returns_own_type && !matches!(decl.name.as_str(), "hashCode" | "equals" | "compareTo" | "clone")
}

/// The field that a plain getter returns, perhaps behind a library's copy or read-only view.
pub fn returned_field(program: &Program<'_>, method: MethodId) -> Option<FieldId> {
    let decl = &program[method].decl;
    if decl.arity > 0 || decl.nodes.len() > 8 || decl.kind != MethodKind::Method {
        return None;
    }
    let mut returns =
        decl.nodes.iter().filter_map(|node| if let Code::Return(value) = node.code { value } else { None });
    let (value, resolved) = (returns.next()?, program.resolved(method));
    match &decl.node(value).code {
        Code::Call { arguments, .. } | Code::New { arguments, .. } if arguments.len() == 1 => {
            let is_library = resolved
                .callee(value)
                .is_some_and(|callee| callee.owner.is_some_and(|owner| owner.starts_with("java.util.")));
            resolved.field(arguments[0]).filter(|_| is_library)
        }
        _ => resolved.field(value),
    }
}
