//! The static fields of a class that its static blocks help to fill, and that so get their values together.

use rustc_hash::FxHashSet;

use crate::resolve::{ClassId, FieldId, MethodId, Program};
use crate::syntax::{Code, MethodKind};

#[derive(Default)]
pub struct StaticBlocks {
    /// Sorted.
    pub fields: Vec<FieldId>,
    /// The blocks and those fields' initializers, in order.
    pub code: Vec<MethodId>,
}

impl StaticBlocks {
    pub(super) fn of(program: &Program<'_>, class: ClassId) -> Self {
        let is_block = |&method: &MethodId| {
            let decl = &program[method].decl;
            decl.kind == MethodKind::Initializer
                && decl.modifiers.is_static
                && matches!(decl.nodes.last().map(|node| &node.code), Some(Code::Block(_)))
        };
        let mut code: Vec<MethodId> = program[class].methods.iter().copied().filter(is_block).collect();
        if code.is_empty() {
            return Self::default();
        }
        let sets_up_constants = code.iter().any(|&block| may_change_constants(program, block));
        let fields_in = |&block: &MethodId| {
            program[block].decl.numbered_nodes().filter_map(move |(node, _)| program.resolved(block).field(node))
        };
        let mentioned: FxHashSet<FieldId> = code.iter().flat_map(fields_in).collect();
        let is_filled = |field: &FieldId| {
            let decl = &program[*field].decl;
            match decl.is_enum_constant {
                true => sets_up_constants,
                false => decl.modifiers.is_static && (decl.initializer.is_none() || mentioned.contains(field)),
            }
        };
        let fields: Vec<FieldId> = program[class].fields.iter().copied().filter(is_filled).collect();
        code.extend(fields.iter().filter_map(|&field| program[field].initializer));
        code.sort_unstable();
        Self { fields, code }
    }
}

/// Whether a static block assigns an object's field, or calls a method of its class that returns nothing.
fn may_change_constants(program: &Program<'_>, block: MethodId) -> bool {
    let resolved = program.resolved(block);
    program[block].decl.numbered_nodes().any(|(id, node)| match node.code {
        Code::Assign { target, .. } => {
            resolved.field(target).is_some_and(|field| !program[field].decl.modifiers.is_static)
        }
        _ => resolved.callee(id).and_then(|callee| callee.method).is_some_and(|method| {
            program[method].class == program[block].class && program[method].decl.returns_nothing()
        }),
    })
}
