//! What running the code of a class needs to know of it.

use crate::library::Kind;
use crate::ops::outer_reads;
use crate::resolve::{ClassId, FieldId, MethodId, Program, name};
use crate::syntax::{MethodKind, Name};

pub struct ClassFacts {
    pub has_callbacks: bool,
    pub is_builder: bool,
    /// A library cannot read an instance without using it up, or without running code that changes other things.
    pub is_active: bool,
    pub instance_fields: usize,
    /// Of its instances, in order.
    pub initializers: Box<[MethodId]>,
    /// The fields of its outer instance that it reads, if it has no other use for that instance.
    pub outer_reads: Option<Box<[FieldId]>>,
    /// The methods of `Object` that the project overrides for it.
    pub equals: Option<MethodId>,
    pub hash_code: Option<MethodId>,
}

impl ClassFacts {
    pub(super) fn of(program: &Program<'_>, class: ClassId) -> Self {
        let is_consumed = |name: &Name| {
            name.ends_with("Iterator")
                || name.ends_with("Enumeration")
                || name.starts_with("java.io.") && program.library.kind(name).is_none() && !name.ends_with("Exception")
        };
        let is_initializer = |&method: &MethodId| {
            program[method].decl.kind == MethodKind::Initializer && !program[method].decl.modifiers.is_static
        };
        let overridden = |name: Name, arity: u32| {
            let mut declared =
                program[class].ancestors.iter().flat_map(|&ancestor| program[ancestor].declared(name).iter().copied());
            declared.find(|&method| {
                let decl = &program[method].decl;
                decl.arity == arity
                    && decl.body().is_some()
                    && decl.parameters().iter().all(|local| local.ty.name.ends_with("Object"))
            })
        };
        let has_callbacks = has_callbacks(program, class);
        Self {
            has_callbacks,
            is_builder: is_builder(program, class),
            is_active: has_callbacks
                && (program[class].decl.within.is_some() || program[class].library_supertypes.iter().any(is_consumed)),
            instance_fields: program.instance_fields(class).count(),
            initializers: program[class].methods.iter().copied().filter(is_initializer).collect(),
            outer_reads: program[class].is_inner().then(|| outer_reads(program, class)).flatten(),
            equals: overridden(name!("equals"), 1),
            hash_code: overridden(name!("hashCode"), 0),
        }
    }
}

/// Whether library code knows methods of the class beyond those of `Object`.
pub fn has_callbacks(program: &Program<'_>, class: ClassId) -> bool {
    let is_inert = |name: &Name| {
        name.ends_with("Exception") || matches!(program.library.kind(name), Some(Kind::Marker | Kind::TestCase))
    };
    !program[class].library_supertypes.iter().all(is_inert)
}

/// A class whose job is to make an object of another class of the project.
pub fn is_builder(program: &Program<'_>, class: ClassId) -> bool {
    let is_named_so = program[class].decl.name.ends_with("Builder");
    program.all_methods(class).any(|method| {
        let decl = &program[method].decl;
        (decl.name.starts_with("build") && !decl.name.starts_with("builder")
            || is_named_so && matches!(decl.name.as_str(), "create" | "get" | "make"))
            && !decl.modifiers.is_static
            && decl.body().is_some()
            && program.signature(method).result.class().is_some_and(|made| made != class)
    })
}
