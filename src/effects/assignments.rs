//! Which fields may change after their object or class has been set up. It goes by names, so it resolves nothing.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::resolve::{ClassId, FieldId, Program};
use crate::syntax::{Code, MethodKind, Name, Visibility};

pub struct Assignments {
    /// The names that the methods of each class assign, without the classes inside it.
    by_class: Vec<OnceLock<FxHashSet<Name>>>,
    /// The names that are assigned after a dot, or through a static import.
    qualified: OnceLock<FxHashSet<Name>>,
}

impl Assignments {
    pub fn new(program: &Program<'_>) -> Self {
        Self { by_class: program.class_ids().map(|_| OnceLock::new()).collect(), qualified: OnceLock::new() }
    }

    pub fn include(&self, program: &Program<'_>, field: FieldId) -> bool {
        let (decl, class) = (&program[field].decl, program[field].class);
        let in_file_of = |class: ClassId| {
            let own = |class: ClassId| {
                self.by_class[class.index()].get_or_init(|| assigned(program, class).map(|(name, _)| name).collect())
            };
            program[program[class].file].classes.iter().any(|&other| own(other).contains(&decl.name))
        };
        let qualified = || self.qualified.get_or_init(|| qualified(program)).contains(&decl.name);
        match decl.modifiers.visibility {
            _ if decl.modifiers.is_final => false,
            // A framework may fill in what carries its annotation.
            _ if decl.modifiers.annotations.iter().any(|annotation| annotation.name != "SuppressWarnings") => true,
            Visibility::Private => in_file_of(class),
            _ => program[class].descendants.iter().any(|&heir| in_file_of(heir)) || qualified(),
        }
    }
}

fn qualified(program: &Program<'_>) -> FxHashSet<Name> {
    let of = |class: ClassId| {
        let imports = &program[program[class].file].imports;
        let is_imported = move |name: Name| imports.iter().any(|import| import.is_static && import.name == Some(name));
        assigned(program, class)
            .filter(move |&(name, is_qualified)| is_qualified || is_imported(name))
            .map(|(name, _)| name)
    };
    program.class_ids().flat_map(of).collect()
}

/// Each name, and whether it follows something other than `this`.
fn assigned<'a>(program: &'a Program<'_>, class: ClassId) -> impl Iterator<Item = (Name, bool)> + 'a {
    program[class].methods.iter().map(|&method| &program[method].decl).flat_map(move |decl| {
        let has_lambda = || decl.nodes.iter().any(|node| matches!(node.code, Code::Lambda { .. }));
        let sets_up = decl.kind != MethodKind::Method && !has_lambda();
        decl.nodes.iter().filter_map(move |node| {
            let (Code::Assign { target, .. } | Code::Increment { target, .. }) = node.code else { return None };
            let (name, is_qualified) = match decl.node(target).code {
                Code::Name(name) => (name, false),
                Code::Select { target, name } => (name, !matches!(decl.node(target).code, Code::This(None))),
                _ => return None,
            };
            let is_own = || {
                program
                    .field(class, name)
                    .is_some_and(|field| program[field].decl.modifiers.is_static == decl.modifiers.is_static)
            };
            (is_qualified || !sets_up || !is_own()).then_some((name, is_qualified))
        })
    })
}
