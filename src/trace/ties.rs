//! Finds in the sources the tests that cannot be left out alone, since others need them or would go with them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Origin, Trace, outermost_class};
use crate::flow::{Test, TestClass};
use crate::library::Mark;
use crate::resolve::{ClassId, Program};
use crate::syntax::Annotation;

const ORDERED: &str = "its class runs its tests in a declared order";
const NEEDED: &str = "a test of another class may depend on it";
const SHARED_NAME: &str = "a filter cannot tell it from the same test in another class or module";
const NO_SOURCE: &str = "it has no Java source, so its assertions were not traced";

/// Adds to the ties that the trace already has.
pub fn add_ties(trace: &mut Trace, program: &Program<'_>, classes: &[TestClass]) {
    let needs = Needs::of(program);
    let mut ties: FxHashMap<&str, Option<&str>> = FxHashMap::default();
    for class in classes {
        for test in &class.tests {
            let tie = tie(program, &needs, class, test);
            ties.entry(&test.id).and_modify(|known| *known = known.or(tie)).or_insert(tie);
        }
    }
    let mut files_by_class: FxHashMap<String, usize> = FxHashMap::default();
    for class in program.class_ids().filter(|&class| program.is_test_class(class) && program[class].outer.is_none()) {
        *files_by_class.entry(program.binary_name(class)).or_default() += 1;
    }
    let has_sources = trace.origin == Origin::Agent && !files_by_class.is_empty();
    for test in trace.tests.iter_mut().filter(|test| test.tie.is_none()) {
        let by_files = match files_by_class.get(outermost_class(&test.id)) {
            None => has_sources.then_some(NO_SOURCE),
            Some(files) => (*files > 1).then_some(SHARED_NAME),
        };
        test.tie = ties.get(test.id.as_str()).copied().flatten().or(by_files).map(str::to_owned);
    }
}

fn tie(program: &Program<'_>, needs: &Needs, class: &TestClass, test: &Test) -> Option<&'static str> {
    let of_class = |id: &ClassId| &program[*id].decl.modifiers.annotations;
    let inherited = class.instances.iter().flat_map(|&instance| &program[instance].ancestors).flat_map(of_class);
    let annotations: Vec<&Annotation> = inherited.chain(&program[test.method].decl.modifiers.annotations).collect();
    // An inherited nested class has one name in every class that inherits it, written or still to come.
    let is_inherited = |outer: ClassId| !program[outer].is_concrete() || program[outer].descendants.len() > 1;
    // Surefire knows a TestNG test by the class that declares it.
    let is_testng =
        program.method_has_mark(test.method, Mark::TestClass) || program.class_has_mark(class.class, Mark::TestClass);
    if class.is_ordered || annotations.iter().any(|annotation| annotation.name.rsplit('.').next() == Some("Order")) {
        Some(ORDERED)
    } else if needs.methods.contains(program[test.method].decl.name.as_str())
        || needs.groups && annotations.iter().any(|annotation| annotation.values("groups").next().is_some())
    {
        Some(NEEDED)
    } else if class.instances.len() > 1 && program.enclosing(class.class).skip(1).any(is_inherited)
        || is_testng && is_inherited(program[test.method].class)
    {
        Some(SHARED_NAME)
    } else {
        None
    }
}

/// What TestNG's annotations ask for across classes.
struct Needs {
    /// Their names may be constants or patterns, so any group may be meant.
    groups: bool,
    /// The bare names of those that are named with their class.
    methods: FxHashSet<&'static str>,
}

impl Needs {
    fn of(program: &Program<'_>) -> Self {
        let classes = program.class_ids().filter(|&class| program.is_test_class(class)).map(|class| &program[class]);
        let modifiers = classes.flat_map(|class| {
            class.methods.iter().map(|&method| &program[method].decl.modifiers).chain([&class.decl.modifiers])
        });
        let annotations: Vec<&Annotation> = modifiers.flat_map(|modifiers| &modifiers.annotations).collect();
        let values = |key| annotations.iter().flat_map(move |annotation| annotation.values(key));
        let method = |name: &'static str| Some(name.trim_matches('"').rsplit_once('.')?.1);
        Self {
            groups: values("dependsOnGroups").next().is_some(),
            methods: values("dependsOnMethods").filter_map(method).collect(),
        }
    }
}
