//! NFF and WMPC of classes, as Zhi and Garousi count them. A class includes the classes inside it.

use crate::resolve::{ClassId, Program};
use crate::syntax::{Code, MethodDecl, MethodKind, Operator};

/// NFF: the fields that the class declares and that can be assigned again.
pub fn non_final_fields(program: &Program, class: ClassId) -> u64 {
    let fields = with_nested(program, class).filter(|&class| !program[class].is_interface());
    let fields = fields.flat_map(|class| &program[class].fields).map(|&field| &program[field].decl);
    fields.filter(|field| !field.modifiers.is_final && !field.is_enum_constant).count() as u64
}

/// WMPC: the sum of McCabe's complexity over the methods and constructors that are written with a body.
pub fn weighted_methods(program: &Program, class: ClassId) -> u64 {
    let methods = with_nested(program, class).flat_map(|class| &program[class].methods);
    let is_written = |method: &&MethodDecl| !method.is_generated && method.body().is_some();
    methods.map(|&method| &program[method].decl).filter(is_written).map(complexity).sum()
}

fn with_nested(program: &Program, class: ClassId) -> impl Iterator<Item = ClassId> {
    let in_file = program[program[class].file].classes.iter().copied();
    in_file.filter(move |&inner| program.enclosing(inner).any(|outer| outer == class))
}

/// An initializer is no method, and adds only its decisions.
fn complexity(method: &MethodDecl) -> u64 {
    let decisions: usize = method.nodes.iter().map(|node| decisions(&node.code)).sum();
    decisions as u64 + u64::from(method.kind != MethodKind::Initializer)
}

fn decisions(code: &Code) -> usize {
    match code {
        Code::If { .. } | Code::Loop { .. } | Code::ForEach { .. } => 1,
        Code::Binary { operator: Operator::And | Operator::Or, .. } => 1,
        Code::Switch { cases, .. } => cases
            .iter()
            .map(|case| case.constants.len() + case.patterns.len() + usize::from(case.guard.is_some()))
            .sum(),
        Code::Try(attempt) => attempt.catches.len(),
        _ => 0,
    }
}
