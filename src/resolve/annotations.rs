//! What annotations mean, through any that the project composes from others.

use super::{Base, ClassId, MethodId, Program};
use crate::library::Mark;
use crate::syntax::{Annotation, Modifiers, TypeName};

/// Composed annotations may form a cycle.
const MAX_COMPOSITION: usize = 4;

impl Program<'_> {
    /// The library annotations among these modifiers that have the mark, each with the class where it is written.
    pub fn marked<'a>(
        &'a self,
        scope: ClassId,
        modifiers: &'a Modifiers,
        mark: Mark,
    ) -> Vec<(ClassId, &'a Annotation)> {
        let mut found = Vec::new();
        self.visit_marks(scope, modifiers, MAX_COMPOSITION, &mut |scope, annotation, marks| {
            found.extend(marks.contains(&mark).then_some((scope, annotation)))
        });
        found
    }

    pub fn has_mark(&self, scope: ClassId, modifiers: &Modifiers, mark: Mark) -> bool {
        !self.marked(scope, modifiers, mark).is_empty()
    }

    pub fn method_has_mark(&self, method: MethodId, mark: Mark) -> bool {
        self.has_mark(self[method].class, &self[method].decl.modifiers, mark)
    }

    /// The marked annotations of a class and of its ancestors.
    pub fn class_marked(&self, class: ClassId, mark: Mark) -> impl Iterator<Item = (ClassId, &Annotation)> {
        self[class]
            .ancestors
            .iter()
            .flat_map(move |&ancestor| self.marked(ancestor, &self[ancestor].decl.modifiers, mark))
    }

    pub fn class_has_mark(&self, class: ClassId, mark: Mark) -> bool {
        self[class].ancestors.iter().any(|&ancestor| self.own_marks(ancestor).contains(&mark))
    }

    fn own_marks(&self, class: ClassId) -> &[Mark] {
        self[class].marks.get_or_init(|| {
            let mut all = Vec::new();
            self.visit_marks(class, &self[class].decl.modifiers, MAX_COMPOSITION, &mut |_, _, marks| all.extend(marks));
            all
        })
    }

    /// The type that an annotation's value names, as in `Runner.class`.
    pub fn class_literal(&self, scope: ClassId, value: &str) -> Option<Base> {
        Some(self.written_type(scope, None, TypeName::plain(value.strip_suffix(".class")?)).base)
    }

    fn visit_marks<'a>(
        &'a self,
        scope: ClassId,
        modifiers: &'a Modifiers,
        depth: usize,
        visit: &mut impl FnMut(ClassId, &'a Annotation, &[Mark]),
    ) {
        for annotation in modifiers.annotations.iter().filter(|annotation| annotation.name != "Override") {
            match self.type_in(Some(scope), self[scope].file, annotation.name) {
                Base::Library(name) => visit(scope, annotation, self.library.marks(&name)),
                Base::Class(own) if depth > 0 => self.visit_marks(own, &self[own].decl.modifiers, depth - 1, visit),
                _ => {}
            }
        }
    }
}
