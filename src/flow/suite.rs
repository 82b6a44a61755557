//! Finds the tests of a project, as its frameworks would, with the fixtures around them.

mod dormant;
mod junit3;

use rayon::prelude::*;

use crate::library::{Kind, Mark};
use crate::project::Role;
use crate::resolve::{Base, ClassId, FieldId, MethodId, Program};
use crate::syntax::{Annotation, ClassKind, Code, Visibility};
pub use dormant::Dormancy;
use dormant::Runners;
use junit3::{Listed, is_test_case};

/// A concrete class that runs tests.
pub struct TestClass {
    pub class: ClassId,
    /// The classes that are instantiated for a test, outermost first. It ends with `class`.
    pub instances: Vec<ClassId>,
    /// In the order in which they run, each with the class of the instance that runs it.
    pub before: Vec<(ClassId, MethodId)>,
    pub after: Vec<(ClassId, MethodId)>,
    /// An unused stub fails a test.
    pub has_strict_stubs: bool,
    /// A later test may check what an earlier one wrote.
    pub is_ordered: bool,
    pub tests: Vec<Test>,
}

#[derive(Clone)]
pub struct Test {
    pub id: String,
    pub method: MethodId,
    /// It is switched off, or never runs.
    pub is_disabled: bool,
    /// Why it never runs, though nothing switches it off.
    pub never_runs: Option<Dormancy>,
    pub expects_exception: bool,
    /// An annotation is an oracle: an expected exception, a time limit or a data set.
    pub has_declared_oracle: bool,
}

/// A method that is written as a test, and why it never runs, if it does not.
type Candidate = (MethodId, Option<Dormancy>);

pub fn find(program: &Program<'_>) -> Vec<TestClass> {
    let may_run_tests = |&class: &ClassId| {
        let decl = &program[class].decl;
        program[class].role == Role::Test && decl.within.is_none() && decl.kind != ClassKind::Enum
    };
    let classes: Vec<ClassId> = program.class_ids().filter(may_run_tests).collect();
    let (listed, runners) = (junit3::listed(program), Runners::new(program));
    classes.into_par_iter().flat_map_iter(|class| test_classes(program, class, &listed, &runners)).collect()
}

/// An inner class runs once inside each concrete class that inherits it.
fn test_classes(program: &Program<'_>, class: ClassId, listed: &Listed, runners: &Runners) -> Vec<TestClass> {
    let unreached = |methods: Vec<Candidate>| {
        (!methods.is_empty()).then(|| test_class(program, class, vec![class], &methods)).into_iter().collect()
    };
    if !program[class].is_concrete() {
        return unreached(runners.without_heir(class).into_iter().map(|it| (it, Some(Dormancy::NoHeir))).collect());
    }
    let running = test_methods(program, class, listed);
    let passed_over = runners.passed_over(class, &running).into_iter().map(|(method, cause)| (method, Some(cause)));
    let methods: Vec<Candidate> = running.iter().map(|&method| (method, None)).chain(passed_over).collect();
    let chains = if methods.is_empty() { return Vec::new() } else { instance_chains(program, class) };
    if chains.is_empty() {
        let with_cause = |&method: &MethodId| Some((method, Some(runners.unmarked_inner(class, method)?)));
        return unreached(running.iter().filter_map(with_cause).collect());
    }
    let of_chain = |instances: Vec<ClassId>| {
        let obstacles = runners.obstacles(&instances, &running);
        let with_obstacle =
            |(index, &(method, cause)): (usize, &Candidate)| (method, cause.or_else(|| obstacles[index]));
        test_class(program, class, instances, &methods.iter().enumerate().map(with_obstacle).collect::<Vec<_>>())
    };
    chains.into_iter().map(of_chain).collect()
}

fn instance_chains(program: &Program<'_>, class: ClassId) -> Vec<Vec<ClassId>> {
    let Some(outer) = program[class].outer.filter(|_| program[class].is_inner()) else { return vec![vec![class]] };
    if !program.class_has_mark(class, Mark::Nested) {
        return Vec::new();
    }
    // An heir that is nested itself could lead back here.
    let is_host = |&&host: &&ClassId| program[host].is_concrete() && (host == outer || !program[host].is_inner());
    let mut chains: Vec<Vec<ClassId>> =
        program[outer].descendants.iter().filter(is_host).flat_map(|&host| instance_chains(program, host)).collect();
    chains.iter_mut().for_each(|chain| chain.push(class));
    chains
}

fn test_class(program: &Program<'_>, class: ClassId, instances: Vec<ClassId>, methods: &[Candidate]) -> TestClass {
    let is_marked = |mark| instances.iter().any(|&instance| program.class_has_mark(instance, mark));
    let fixtures = |marks: [Mark; 2], junit3: &'static str| -> Vec<(ClassId, MethodId)> {
        let of = |mark| {
            instances.iter().flat_map(move |&instance| {
                fixtures(program, instance, mark, junit3).into_iter().map(move |method| (instance, method))
            })
        };
        marks.into_iter().flat_map(of).collect()
    };
    let name = program.binary_name(class);
    let is_disabled =
        instances.iter().any(|&instance| program.has_mark(instance, &program[instance].decl.modifiers, Mark::Disabled));
    let has_oracle = is_marked(Mark::Oracle);
    let under_the_class = |&(method, cause): &Candidate| {
        let test = test(program, &name, method);
        let is_off = test.is_disabled || is_disabled;
        Test {
            is_disabled: is_off || cause.is_some(),
            never_runs: cause.filter(|_| !is_off),
            has_declared_oracle: test.has_declared_oracle || has_oracle,
            ..test
        }
    };
    let mut after = fixtures([Mark::AfterAll, Mark::AfterEach], "tearDown");
    after.reverse();
    TestClass {
        class,
        before: fixtures([Mark::BeforeAll, Mark::BeforeEach], "setUp"),
        after,
        has_strict_stubs: instances.iter().any(|&instance| has_strict_stubs(program, instance)),
        is_ordered: is_marked(Mark::Ordered)
            || methods.iter().any(|&(method, _)| {
                has_argument(program, method, &["dependsOnMethods", "dependsOnGroups", "priority"])
            }),
        tests: methods.iter().map(under_the_class).collect(),
        instances,
    }
}

fn test(program: &Program<'_>, class_name: &str, method: MethodId) -> Test {
    let annotations = settings(program, method);
    let is_switched_off =
        annotations.iter().any(|annotation| annotation.values("enabled").any(|value| value == "false"));
    let mut expected = annotations
        .iter()
        .flat_map(|annotation| annotation.values("expected").chain(annotation.values("expectedExceptions")));
    let expects_exception = expected.any(|exception| !exception.ends_with("None.class"));
    Test {
        id: format!("{class_name}#{}", program[method].decl.name),
        method,
        is_disabled: is_switched_off || is_blanked(program, method) || program.method_has_mark(method, Mark::Disabled),
        never_runs: None,
        expects_exception,
        has_declared_oracle: expects_exception
            || has_argument(program, method, &["timeout", "timeOut"])
            || program.method_has_mark(method, Mark::Oracle)
            || program.method_has_mark(method, Mark::Property) && !program[method].decl.returns_nothing(),
    }
}

/// An empty override is how a subclass opts out of an inherited test.
fn is_blanked(program: &Program<'_>, method: MethodId) -> bool {
    let inherited = program[program[method].class].ancestors[1..]
        .iter()
        .flat_map(|&ancestor| program[ancestor].declared(program[method].decl.name));
    program[method].decl.nodes.len() == 1 && inherited.into_iter().any(|&base| program.overrides(method, base))
}

/// The annotations whose arguments hold for a test. TestNG reads those of the class for a method without its own.
fn settings<'a>(program: &'a Program<'_>, method: MethodId) -> Vec<&'a Annotation> {
    let of_class = program.class_marked(program[method].class, Mark::TestClass).take(1);
    let inherited = of_class.filter(|_| !program.method_has_mark(method, Mark::TestClass));
    program[method].decl.modifiers.annotations.iter().chain(inherited.map(|(_, annotation)| annotation)).collect()
}

fn has_argument(program: &Program<'_>, method: MethodId, keys: &[&str]) -> bool {
    let mut arguments = settings(program, method).into_iter().flat_map(|annotation| &annotation.arguments);
    arguments.any(|(key, _)| keys.contains(&key.as_str()))
}

fn test_methods(program: &Program<'_>, class: ClassId, listed: &Listed) -> Vec<MethodId> {
    let is_junit3 = is_test_case(program, class);
    let runs_annotated = !is_junit3 || program.class_has_mark(class, Mark::Extension);
    let mut found: Vec<MethodId> = Vec::new();
    for method in program.all_methods(class) {
        let decl = &program[method].decl;
        if decl.modifiers.visibility == Visibility::Private {
            continue;
        }
        let is_plain = decl.returns_nothing() && decl.modifiers.visibility == Visibility::Public;
        let is_chosen = || is_plain && decl.name.starts_with("test") || listed.contains(&(class, decl.name));
        let is_named = is_junit3 && decl.arity == 0 && is_chosen();
        if is_named
            || runs_annotated
                && program.method_has_mark(method, Mark::InheritedTest)
                && !program[program[method].class].is_interface()
        {
            found.push(program.dispatch(class, method));
        } else if (is_annotated_test(program, method) || is_plain && is_test_by_class(program, method))
            && program.dispatch(class, method) == method
        {
            found.push(method);
        }
    }
    found.retain(|&method| program[method].decl.body().is_some());
    found.sort_by_key(|&method| (program[method].decl.name, method));
    found.dedup();
    found
}

fn is_annotated_test(program: &Program<'_>, method: MethodId) -> bool {
    let (decl, has) = (&program[method].decl, |mark| program.method_has_mark(method, mark));
    !decl.modifiers.annotations.is_empty()
        && (!decl.modifiers.is_static || has(Mark::TestClass))
        && if decl.returns_nothing() { has(Mark::Test) } else { has(Mark::TestFactory) || has(Mark::Property) }
}

fn is_test_by_class(program: &Program<'_>, method: MethodId) -> bool {
    let others = [Mark::BeforeEach, Mark::AfterEach, Mark::BeforeAll, Mark::AfterAll, Mark::Callback];
    program.class_has_mark(program[method].class, Mark::TestClass)
        && !others.into_iter().any(|mark| program.method_has_mark(method, mark))
}

/// Superclasses first.
fn fixtures(program: &Program<'_>, class: ClassId, mark: Mark, junit3: &str) -> Vec<MethodId> {
    let is_each = matches!(mark, Mark::BeforeEach | Mark::AfterEach) && is_test_case(program, class);
    let is_fixture = |&method: &MethodId| {
        let decl = &program[method].decl;
        is_each && decl.name == junit3 && decl.arity == 0 || program.method_has_mark(method, mark)
    };
    let mut found: Vec<MethodId> = Vec::new();
    for &ancestor in program[class].ancestors.iter().rev() {
        for method in
            program[ancestor].methods.iter().copied().filter(is_fixture).map(|method| program.dispatch(class, method))
        {
            if !found.contains(&method) {
                found.push(method);
            }
        }
    }
    found
}

fn has_strict_stubs(program: &Program<'_>, class: ClassId) -> bool {
    let is_strict =
        |base: Base| matches!(base, Base::Library(name) if program.library.kind(&name) == Some(Kind::StrictStubs));
    if let Some((_, settings)) = program.class_marked(class, Mark::Strictness).next() {
        return !settings.values("strictness").any(|value| value.ends_with("LENIENT") || value.ends_with("WARN"));
    }
    extensions(program, class).any(is_strict)
        || program.all_fields(class).any(|field| is_strict(program.field_type(field).base))
        || has_a_strict_rule(program, class)
}

/// Mockito's rules only warn of an unused stub, unless they are given a strictness.
fn has_a_strict_rule(program: &Program<'_>, class: ClassId) -> bool {
    let has_rule = |field: FieldId| program.has_mark(program[field].class, &program[field].decl.modifiers, Mark::Rule);
    let mut code = program.all_code(class).flat_map(|method| &program[method].decl.nodes).map(|node| &node.code);
    program.all_fields(class).any(has_rule)
        && code.any(|code| matches!(code, Code::Name(name) | Code::Select { name, .. } if name == "STRICT_STUBS"))
}

/// The runners and extensions that a class names.
pub fn extensions<'a>(program: &'a Program<'_>, class: ClassId) -> impl Iterator<Item = Base> + 'a {
    let annotations = program.class_marked(class, Mark::Extension);
    annotations.flat_map(move |(scope, annotation)| {
        annotation.values("value").filter_map(move |value| program.class_literal(scope, value))
    })
}
