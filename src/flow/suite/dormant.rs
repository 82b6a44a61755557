//! The methods that are written as tests, and that no build runs.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::junit3::extends_test_case;
use crate::flow::claims::asserts;
use crate::library::Mark;
use crate::project::{Role, Selection, Source};
use crate::resolve::{ClassId, MethodId, Program};
use crate::syntax::{Annotation, MethodKind, Name, TypeName, Visibility};

/// Why a test never runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dormancy {
    /// Holds the inner class that lacks `@Nested`.
    NotNested(ClassId),
    /// Holds the class with `@Nested` that is private.
    PrivateClass(ClassId),
    StaticNested,
    NotPublic,
    NoHeir,
    ClassName,
    NoVintage,
    NoTestNgEngine,
    NoPlatform,
    Private,
    Static,
    ReturnsValue,
    LostAnnotation,
    NoAnnotation,
    InTestCase,
}

/// Words by which a suite or a launcher finds classes without naming them.
const SCANNERS: [&str; 5] =
    ["SelectPackages", "selectPackage", "ClasspathSuite", "WildcardPatternSuite", "DirectorySuiteBuilder"];

/// What a class is named for without being run.
const OWN_USES: [&str; 4] = ["getLog", "getResource", "getClassLoader", "DisplayName"];

/// What a project's builds and suites choose to run.
pub struct Runners<'r> {
    program: &'r Program<'r>,
    selections: FxHashMap<&'r str, OnceLock<Selection>>,
    has_scanner: OnceLock<bool>,
}

impl<'r> Runners<'r> {
    pub fn new(program: &'r Program<'r>) -> Self {
        let selections = test_sources(program).map(|source| (source.module.as_str(), OnceLock::new())).collect();
        Self { program, selections, has_scanner: OnceLock::new() }
    }

    /// Why the build never gets to each of these tests. `instances` are made for them, outermost first.
    pub fn obstacles(&self, instances: &[ClassId], tests: &[MethodId]) -> Vec<Option<Dormancy>> {
        let (program, top) = (self.program, instances[0]);
        let is_private = |&&class: &&ClassId| program[class].decl.modifiers.visibility == Visibility::Private;
        let hidden = instances[1..].iter().find(is_private).map(|&class| Dormancy::PrivateClass(class));
        let obstacles: Vec<_> = tests.iter().map(|&test| hidden.or_else(|| self.obstacle(top, test))).collect();
        if obstacles.iter().any(Option::is_some) && self.is_chosen(top) { vec![None; tests.len()] } else { obstacles }
    }

    fn obstacle(&self, top: ClassId, method: MethodId) -> Option<Dormancy> {
        let (program, selection) = (self.program, self.selection(top)?);
        let is_jupiter = is_from(program, method, "org.junit.jupiter.");
        let by_engine = match () {
            _ if is_jupiter => selection.lacks_platform.then_some(Dormancy::NoPlatform),
            _ if is_from(program, method, "org.testng.") => selection.lacks_testng.then_some(Dormancy::NoTestNgEngine),
            _ if program.method_has_mark(method, Mark::InheritedTest) || extends_test_case(program, top) => {
                let is_hidden = selection.has_vintage && program[top].decl.modifiers.visibility != Visibility::Public;
                let is_hidden = is_hidden && program[top].outer.is_none() && program[top].descendants.len() == 1;
                selection.lacks_vintage.then_some(Dormancy::NoVintage).or(is_hidden.then_some(Dormancy::NotPublic))
            }
            _ => None,
        };
        let has_runner = || program.enclosing(top).any(|class| has_runner(program, class));
        let by_name = || match program[top].outer {
            Some(_) => (selection.skips_nested_classes && !has_runner()).then_some(Dormancy::StaticNested),
            None => {
                let path = program.binary_name(top).replace('.', "/");
                selection.overlooks(&path, &program[method].decl.name).then_some(Dormancy::ClassName)
            }
        };
        // A class with heirs lends them its tests.
        by_engine
            .filter(|_| !(is_jupiter && has_runner()))
            .or_else(|| by_name().filter(|_| program[top].descendants.len() == 1))
    }

    /// The inner class that keeps Jupiter from this one's tests.
    pub fn unmarked_inner(&self, class: ClassId, method: MethodId) -> Option<Dormancy> {
        let program = self.program;
        let mut inner = program.enclosing(class).take_while(|&class| program[class].is_inner());
        let unmarked = inner.find(|&class| !program.class_has_mark(class, Mark::Nested))?;
        // An annotation from a library may stand for `@Nested`.
        let is_plain = program[unmarked].decl.modifiers.annotations.iter().all(|annotation| {
            let is_known = |name: Name| name.starts_with("org.junit.") || name.starts_with("java.");
            full_name(program, unmarked, annotation).is_none_or(is_known)
        });
        let is_junit =
            is_from(program, method, "org.junit.") && !program.enclosing(class).any(|class| has_runner(program, class));
        (is_plain && is_junit && program[unmarked].descendants.len() == 1 && !self.is_chosen(unmarked))
            .then_some(Dormancy::NotNested(unmarked))
    }

    /// The tests that an abstract class declares, if no class that can be made inherits them.
    pub fn without_heir(&self, class: ClassId) -> Vec<MethodId> {
        let (program, name) = (self.program, self.program[class].decl.name);
        if program[class].descendants.iter().any(|&heir| program[heir].is_concrete()) || self.selection(class).is_none()
        {
            return Vec::new();
        }
        let is_test = |&method: &MethodId| {
            [Mark::Test, Mark::InheritedTest].into_iter().any(|mark| program.method_has_mark(method, mark))
                && program[method].decl.body().is_some()
        };
        let tests: Vec<MethodId> = program[class].methods.iter().copied().filter(is_test).collect();
        // A file that is not Java, or does not parse, may hold an heir.
        let is_named_elsewhere = || sources_with(program, &name).any(|source| program.file(&source.path).is_none());
        if tests.is_empty() || is_named_elsewhere() { Vec::new() } else { tests }
    }

    /// The methods of a class that look like tests, and that its framework passes over. `running` are those it takes.
    pub fn passed_over(&self, class: ClassId, running: &[MethodId]) -> Vec<(MethodId, Dormancy)> {
        let program = self.program;
        let others = program.effective_methods(class).filter(|method| !running.contains(method));
        let found: Vec<_> =
            others.filter_map(|method| Some((method, slip(program, class, method, running)?))).collect();
        if found.is_empty() || self.is_chosen(class) && program[class].outer.is_some() { Vec::new() } else { found }
    }

    /// None for tests that a task or an execution of their own may run.
    fn selection(&self, class: ClassId) -> Option<&Selection> {
        let (project, source) = (self.program.project, self.program[self.program[class].file].source);
        let selection = self.selections.get(source.module.as_str())?;
        let is_usual = source.path[source.module.len()..].trim_start_matches('/').starts_with("src/test/java/");
        is_usual.then(|| selection.get_or_init(|| project.layout.declared.selection(&project.root, &source.module)))
    }

    /// Whether test code may run the class by itself, as a suite or a launcher does.
    fn is_chosen(&self, class: ClassId) -> bool {
        let (program, name) = (self.program, self.program[class].decl.name);
        let has_scanner = || SCANNERS.iter().any(|word| sources_with(program, word).next().is_some());
        let hands_it_over = |line: &str| {
            let mut rests = line.match_indices(name.as_str()).map(|(at, _)| &line[at + name.len()..]);
            let is_use = |rest: &str| [".class", ".suite", "\"", "("].iter().any(|start| rest.starts_with(start));
            rests.any(is_use)
                && !OWN_USES.iter().any(|word| line.contains(word))
                && !line.trim_start().starts_with("public ")
        };
        *self.has_scanner.get_or_init(has_scanner)
            || sources_with(program, &name).any(|source| source.text.lines().any(hands_it_over))
    }
}

fn slip(program: &Program<'_>, class: ClassId, method: MethodId, running: &[MethodId]) -> Option<Dormancy> {
    let decl = &program[method].decl;
    if decl.kind != MethodKind::Method || decl.is_generated {
        return None;
    }
    if program.method_has_mark(method, Mark::Test) {
        let is_jupiter = is_from(program, method, "org.junit.jupiter.");
        let slips = [
            (decl.modifiers.visibility == Visibility::Private, Dormancy::Private),
            (decl.modifiers.is_static && is_jupiter, Dormancy::Static),
            (!decl.returns_nothing(), Dormancy::ReturnsValue),
        ];
        let cause = slips.into_iter().find(|&(holds, _)| holds).map(|(_, cause)| cause);
        return cause.filter(|_| is_jupiter || is_from(program, method, "org.testng."));
    }
    if program.method_has_mark(method, Mark::InheritedTest) {
        return extends_test_case(program, class).then_some(Dormancy::InTestCase);
    }
    let is_bare = decl
        .modifiers
        .annotations
        .iter()
        .all(|it| ["Override", "SuppressWarnings", "DisplayName"].contains(&&*it.name));
    if !is_bare || !decl.returns_nothing() || decl.modifiers.is_static {
        return None;
    }
    let owner = program[method].class;
    let inherited = program[owner].ancestors[1..].iter().flat_map(|&ancestor| program[ancestor].declared(decl.name));
    let overridden: Vec<MethodId> = inherited.copied().filter(|&base| program.overrides(method, base)).collect();
    let cause = if overridden.iter().any(|&base| program.method_has_mark(base, Mark::Test)) {
        Dormancy::LostAnnotation
    } else {
        let is_like_the_others =
            |&test: &MethodId| program[test].decl.modifiers.visibility <= decl.modifiers.visibility;
        let may_be_a_hook = !overridden.is_empty()
            || decl.modifiers.visibility == Visibility::Protected
            || decl.modifiers.annotations.iter().any(|it| it.name == "Override")
            || program[class]
                .library_supertypes
                .iter()
                .any(|base| !base.starts_with("java.") && !program.library.knows(base));
        let is_fixture = ["setUp", "tearDown"].contains(&decl.name.as_str());
        (decl.arity == 0 && !may_be_a_hook && !is_fixture && running.iter().any(is_like_the_others))
            .then_some(Dormancy::NoAnnotation)?
    };
    let is_called = || cause == Dormancy::NoAnnotation && is_mentioned(program, method);
    (!is_called() && asserts(program, method)).then_some(cause)
}

/// Whether test code names the method anywhere but in its declaration.
fn is_mentioned(program: &Program<'_>, method: MethodId) -> bool {
    let (name, own) = (program[method].decl.name, program[program[program[method].class].file].source);
    let mentions = |source: &Source| {
        let is_in_a_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        memchr::memmem::find_iter(source.text.as_bytes(), name.as_bytes()).any(|start| {
            let (before, after) = (&source.text[..start], &source.text[start + name.len()..]);
            !before.ends_with(is_in_a_word) && !after.starts_with(is_in_a_word) && !before.trim_end().ends_with("void")
        })
    };
    mentions(own) || sources_with(program, &name).any(mentions)
}

fn sources_with<'p>(program: &Program<'p>, word: &str) -> impl Iterator<Item = &'p Source> {
    let finder = memchr::memmem::Finder::new(word);
    test_sources(program).filter(move |source| finder.find(source.text.as_bytes()).is_some())
}

fn test_sources<'p>(program: &Program<'p>) -> impl Iterator<Item = &'p Source> + use<'p> {
    let sources = program.project.sources.iter().filter(|source| source.role == Role::Test);
    sources.chain(&program.project.foreign_tests)
}

/// Whether the annotation that makes this method a test belongs to a package.
fn is_from(program: &Program<'_>, method: MethodId, package: &str) -> bool {
    let (class, modifiers) = (program[method].class, &program[method].decl.modifiers);
    let marks = [Mark::Test, Mark::InheritedTest, Mark::TestFactory];
    let mut annotations = marks.into_iter().flat_map(|mark| program.marked(class, modifiers, mark));
    annotations
        .any(|(scope, annotation)| full_name(program, scope, annotation).is_some_and(|name| name.starts_with(package)))
}

/// A JUnit 4 runner may run anything, nested classes and Jupiter's tests included.
fn has_runner(program: &Program<'_>, class: ClassId) -> bool {
    program.class_marked(class, Mark::Extension).any(|(_, annotation)| annotation.name.ends_with("RunWith"))
}

/// None for an annotation that the project declares.
fn full_name(program: &Program<'_>, scope: ClassId, annotation: &Annotation) -> Option<Name> {
    program.written_type(scope, None, TypeName::plain(annotation.name)).library_name()
}
