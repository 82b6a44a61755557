//! Finds a test class, and by its name the class that it tests.

use rustc_hash::FxHashMap;

use crate::project::Role;
use crate::resolve::{ClassId, Program};

const SUFFIXES: [&str; 8] = ["Test", "Tests", "TestCase", "IT", "ITCase", "UnitTest", "IntegrationTest", "Spec"];

pub struct Pairing<'a> {
    program: &'a Program<'a>,
    /// The top-level classes, by simple name.
    by_name: FxHashMap<&'static str, Vec<ClassId>>,
}

impl<'a> Pairing<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for class in program.class_ids().filter(|&class| program[class].outer.is_none()) {
            by_name.entry(program[class].decl.name.as_str()).or_default().push(class);
        }
        Self { program, by_name }
    }

    pub fn test_class(&self, name: &str) -> Option<ClassId> {
        let simple = name.rsplit('.').next()?;
        self.named(simple, Role::Test).find(|&class| self.program.binary_name(class) == name)
    }

    /// Prefers the test's own package and module. A name that is still ambiguous pairs with nothing.
    pub fn class_under_test(&self, test: ClassId) -> Option<ClassId> {
        let name = self.program[test].decl.name.as_str();
        let stems = SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix)).chain(name.strip_prefix("Test"));
        let file = |class: ClassId| &self.program[self.program[class].file];
        let nearness = |class: ClassId| {
            (file(class).package == file(test).package, file(class).source.module == file(test).source.module)
        };
        let candidates: Vec<ClassId> = stems.flat_map(|stem| self.named(stem, Role::Production)).collect();
        let nearest = candidates.iter().map(|&class| nearness(class)).max()?;
        let mut best = candidates.into_iter().filter(|&class| nearness(class) == nearest);
        best.next().filter(|_| best.next().is_none())
    }

    fn named(&self, name: &str, role: Role) -> impl Iterator<Item = ClassId> + use<'_, 'a> {
        self.by_name.get(name).into_iter().flatten().copied().filter(move |&class| self.program[class].role == role)
    }
}
