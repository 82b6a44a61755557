//! What a lambda or an inner class takes from the code around it.

use crate::resolve::{ClassId, FieldId, Meaning, MethodId, Program};
use crate::syntax::{Code, NodeId, Slot};

/// The locals of the method that a lambda uses, itself or through the classes that it makes.
pub fn of_lambda(program: &Program<'_>, method: MethodId, lambda: NodeId, first_own: Slot) -> Box<[Slot]> {
    let mut slots = Vec::new();
    for (id, node) in program[method].decl.subtree(lambda) {
        match (&node.code, program.resolved(method).ty(id).class()) {
            (&Code::Local(slot), _) => slots.push(slot),
            (Code::New { .. }, Some(class)) => slots.extend(of_class(program, method, class)),
            _ => {}
        }
    }
    slots.retain(|&slot| slot < first_own);
    distinct(slots)
}

/// The locals of the method that a class inside it uses.
pub fn of_class(program: &Program<'_>, method: MethodId, class: ClassId) -> Box<[Slot]> {
    let is_local = |class: &ClassId| program[*class].decl.within.is_some();
    let (mut slots, mut open) = (Vec::new(), Vec::from_iter(program[class].ancestors.iter().copied().filter(is_local)));
    while let Some(class) = open.pop() {
        open.extend(&program[class].nested);
        for node in program[class].methods.iter().flat_map(|&own| &program[own].decl.nodes) {
            if let Code::Captured { method: index, slot } = node.code
                && program.method_at(program[class].file, index) == method
            {
                slots.push(slot);
            }
        }
    }
    distinct(slots)
}

/// The fields of `this` that a lambda reads, if it has no other use for `this`.
pub fn this_reads(program: &Program<'_>, method: MethodId, lambda: NodeId) -> Option<Box<[FieldId]>> {
    reads(program, method, program[method].decl.subtree(lambda).map(|(id, _)| id), None).map(distinct)
}

/// The fields of its outer instance that an inner class reads, if it has no other use for that instance.
pub fn outer_reads(program: &Program<'_>, class: ClassId) -> Option<Box<[FieldId]>> {
    let is_alone =
        program[class].nested.is_empty() && !program[class].ancestors[1..].iter().any(|&base| program[base].is_inner());
    let of = |&method: &MethodId| {
        reads(program, method, program[method].decl.numbered_nodes().map(|(id, _)| id), Some(class))
    };
    let all: Option<Vec<Vec<FieldId>>> = is_alone.then(|| program[class].methods.iter().map(of).collect())?;
    Some(distinct(all?.concat()))
}

/// With `inner`, the object in question is that class's outer instance, and not `this`.
fn reads(
    program: &Program<'_>,
    method: MethodId,
    nodes: impl Iterator<Item = NodeId>,
    inner: Option<ClassId>,
) -> Option<Vec<FieldId>> {
    let (decl, resolved) = (&program[method].decl, program.resolved(method));
    let owner = inner.map_or(Some(program[method].class), |inner| program[inner].outer);
    let mut fields = Vec::new();
    for id in nodes {
        let uses_it_whole = match (&decl.node(id).code, resolved.meaning(id)) {
            (&Code::Assign { target, .. } | &Code::Increment { target, .. }, _) => {
                matches!(resolved.meaning(target), &Meaning::Field { through: through @ Some(_), is_static: false, .. } if through != inner)
            }
            (_, &Meaning::Field { field, through: through @ Some(_), is_static: false }) if through != inner => {
                fields.push(field);
                through != owner
            }
            (Code::Call { target: None, .. }, Meaning::Call(callee)) => {
                let is_static = callee.method.is_some_and(|own| program[own].decl.modifiers.is_static);
                callee.owner.is_none() && !is_static && callee.class != inner
            }
            (Code::New { .. }, _) => resolved.ty(id).class().is_some_and(|made| program[made].is_inner()),
            (&Code::Captured { method: index, .. }, _) => {
                inner.is_none_or(|inner| program[inner].decl.within != Some(index))
            }
            (Code::This(class) | Code::Super(class), _) => class.is_some() || inner.is_none(),
            _ => false,
        };
        if uses_it_whole {
            return None;
        }
    }
    Some(fields)
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Box<[T]> {
    items.sort_unstable();
    items.dedup();
    items.into()
}
