//! Finds the tests that cannot be left out alone, since others need them or would go with them.

use roaring::MultiOps;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Origin, TestTrace, Trace, outermost_class};
use crate::flow::{Test, TestClass};
use crate::library::Mark;
use crate::resolve::{Base, ClassId, FieldId, Program};
use crate::syntax::Annotation;

const ORDERED: &str = "its class runs its tests in a declared order";
const NEEDED: &str = "a test of another class may depend on it";
const FOLLOWED: &str = "another test of its class checks what it may have left behind";
const SHARED_NAME: &str = "a filter cannot tell it from the same test in another class or module";
const NO_SOURCE: &str = "it has no Java source, so its assertions were not traced";

impl TestTrace {
    pub fn is_ordered(&self) -> bool {
        self.tie.as_deref() == Some(ORDERED)
    }
}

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
    let sharing = classes.iter().filter(|class| shares_state(program, class)).flat_map(|class| class.tests.first());
    for test in forerunners(trace, &sharing.map(|test| outermost_class(&test.id)).collect()) {
        trace.tests[test].tie.get_or_insert_with(|| FOLLOWED.to_owned());
    }
}

/// A test that checks a line which neither it nor a shared fixture ran follows some test that did run it. Caches and
/// shared constants carry such lines too. So it takes a class that is `sharing` state, or a line that one test alone runs.
fn forerunners(trace: &Trace, sharing: &FxHashSet<&str>) -> Vec<usize> {
    let (mut found, mut first) = (Vec::new(), 0);
    for class in trace.tests.chunk_by(|one, next| outermost_class(&one.id) == outermost_class(&next.id)) {
        let is_sharing = sharing.contains(outermost_class(&class[0].id));
        for line in class.iter().map(|test| &test.checked - &test.covered).union() - &trace.outside.covered {
            let runners = || (first..).zip(class).filter(|(_, test)| test.covered.contains(line)).map(|it| it.0);
            if is_sharing || runners().count() == 1 {
                found.extend(runners());
            }
        }
        first += class.len();
    }
    found
}

/// Whether a field that outlives a test can be assigned, or holds an object of the project's.
fn shares_state(program: &Program<'_>, class: &TestClass) -> bool {
    let mut annotations = annotations_of(program, class);
    let keeps_instance = class.tests.iter().any(|test| is_testng(program, class, test))
        || annotations.any(|annotation| annotation.values("value").any(|value| value.ends_with("PER_CLASS")));
    let holds_state = |field: FieldId| {
        let modifiers = &program[field].decl.modifiers;
        (modifiers.is_static || keeps_instance)
            && (!modifiers.is_final || matches!(program.field_type(field).base, Base::Class(_)))
    };
    class.instances.iter().any(|&instance| program.all_fields(instance).any(holds_state))
}

fn is_testng(program: &Program<'_>, class: &TestClass, test: &Test) -> bool {
    program.method_has_mark(test.method, Mark::TestClass) || program.class_has_mark(class.class, Mark::TestClass)
}

/// With those of its ancestors, and of the classes around it.
fn annotations_of<'a>(program: &'a Program<'_>, class: &'a TestClass) -> impl Iterator<Item = &'a Annotation> {
    let classes = class.instances.iter().flat_map(|&instance| &program[instance].ancestors);
    classes.flat_map(|&id| &program[id].decl.modifiers.annotations)
}

fn tie(program: &Program<'_>, needs: &Needs, class: &TestClass, test: &Test) -> Option<&'static str> {
    let own = &program[test.method].decl.modifiers.annotations;
    let annotations: Vec<&Annotation> = annotations_of(program, class).chain(own).collect();
    // An inherited nested class has one name in every class that inherits it, written or still to come.
    let is_inherited = |outer: ClassId| !program[outer].is_concrete() || program[outer].descendants.len() > 1;
    if class.is_ordered || annotations.iter().any(|annotation| annotation.name.rsplit('.').next() == Some("Order")) {
        Some(ORDERED)
    } else if needs.methods.contains(program[test.method].decl.name.as_str())
        || needs.groups && annotations.iter().any(|annotation| annotation.values("groups").next().is_some())
    {
        Some(NEEDED)
    } else if class.instances.len() > 1 && program.enclosing(class.class).skip(1).any(is_inherited)
        // Surefire knows a TestNG test by the class that declares it.
        || is_testng(program, class, test) && is_inherited(program[test.method].class)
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
