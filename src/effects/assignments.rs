//! Which fields may change after their object or class has been set up. It goes by names, so it resolves nothing.

use rustc_hash::FxHashSet;

use crate::resolve::{ClassId, FieldId, Memo, Program};
use crate::syntax::{Code, MethodKind, Name, Visibility};

/// The names that the methods of each class assign, without the classes inside it.
pub struct Assignments(Vec<Memo<FxHashSet<Name>>>);

impl Assignments {
    pub fn new(program: &Program<'_>) -> Self {
        Self(program.class_ids().map(|_| Memo::default()).collect())
    }

    pub fn include(&self, program: &Program<'_>, field: FieldId) -> bool {
        let (decl, class) = (&program[field].decl, program[field].class);
        let in_file_of = |class: ClassId| {
            let own = |class: ClassId| self.0[class.index()].get_or_init(|| assigned(program, class));
            program[program[class].file].classes.iter().any(|&other| own(other).contains(&decl.name))
        };
        match decl.modifiers.visibility {
            _ if decl.modifiers.is_final => false,
            // A framework may fill in what carries its annotation.
            _ if decl.modifiers.annotations.iter().any(|annotation| annotation.name != "SuppressWarnings") => true,
            Visibility::Private => in_file_of(class),
            _ => {
                program.is_assigned_from_outside(decl.name)
                    || program[class].descendants.iter().any(|&heir| in_file_of(heir))
            }
        }
    }
}

fn assigned(program: &Program<'_>, class: ClassId) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    for decl in program[class].methods.iter().map(|&method| &program[method].decl) {
        let has_lambda = || decl.nodes.iter().any(|node| matches!(node.code, Code::Lambda { .. }));
        let sets_up = decl.kind != MethodKind::Method && !has_lambda();
        let is_own = |name| {
            let field = program.field(class, name);
            field.is_some_and(|field| program[field].decl.modifiers.is_static == decl.modifiers.is_static)
        };
        let later = decl.assigned_names().filter(|&(name, is_qualified)| is_qualified || !sets_up || !is_own(name));
        names.extend(later.map(|(name, _)| name));
    }
    names
}
