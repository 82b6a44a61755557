//! What code may do without being run: what it may write, and which methods it may lead to.

mod assignments;
mod classes;
mod edges;
mod modules;
mod reach;
pub mod routes;
mod static_blocks;
mod summaries;

pub use classes::{ClassFacts, is_builder};
pub use edges::{bound_classes, reflection};
pub use modules::Modules;
pub use reach::{Edges, KnownEdges, Reach};
use static_blocks::StaticBlocks;
pub use summaries::Writes;

use crate::ops::{Bodies, Code};
use crate::resolve::{ClassId, FieldId, Memo, MethodId, Program};

/// What has been worked out about a program's code so far.
pub struct Effects {
    pub edges: Edges,
    bodies: Bodies,
    classes: Vec<Memo<ClassFacts>>,
    static_blocks: Vec<Memo<StaticBlocks>>,
    assignments: assignments::Assignments,
    summaries: summaries::Summaries,
    routes: Memo<Vec<routes::Route>>,
}

impl Effects {
    pub fn new(program: &Program<'_>) -> Self {
        Self {
            edges: Edges::new(program),
            bodies: Bodies::new(program),
            classes: program.class_ids().map(|_| Memo::default()).collect(),
            static_blocks: program.class_ids().map(|_| Memo::default()).collect(),
            assignments: assignments::Assignments::new(program),
            summaries: summaries::Summaries::new(program),
            routes: Memo::default(),
        }
    }

    #[inline]
    pub fn code(&self, program: &Program<'_>, method: MethodId) -> &Code {
        self.bodies.of(program, method)
    }

    #[inline]
    pub fn class(&self, program: &Program<'_>, class: ClassId) -> &ClassFacts {
        self.classes[class.index()].get_or_init(|| ClassFacts::of(program, class))
    }

    pub fn statics(&self, program: &Program<'_>, class: ClassId) -> &StaticBlocks {
        self.static_blocks[class.index()].get_or_init(|| StaticBlocks::of(program, class))
    }

    /// Whether any code may assign the field after its object or class has been set up.
    pub fn is_reassigned(&self, program: &Program<'_>, field: FieldId) -> bool {
        self.assignments.include(program, field)
    }

    /// The most that a call of the method, or of an override, may change.
    pub fn writes(&self, program: &Program<'_>, method: MethodId) -> Writes {
        self.summaries.of(program, method)
    }

    pub fn routes(&self, program: &Program<'_>) -> &[routes::Route] {
        self.routes.get_or_init(|| routes::all(program))
    }
}
