//! The production code in which no gap can be claimed, because some test notices it or may run it unseen.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::effects::{Modules, Reach};
use crate::evidence::{Site, Unseen};
use crate::flow::Flow;
use crate::library::Mark;
use crate::project::{Project, Role, Source};
use crate::resolve::{ClassId, MethodId, Program};
use crate::syntax::Name;

/// Test classes that may run more methods than this unseen are searched together, module by module. That is less
/// precise, and takes time in proportion to the code rather than to its square.
const MAX_METHODS_ALONE: usize = 600;

pub struct Guards {
    pub noticed: FxHashSet<Site>,
    /// The part of `noticed` that comes from a trace.
    pub traced: FxHashSet<Site>,
    pub unseen: FxHashSet<MethodId>,
}

/// A test, or all the tests of a class.
pub struct Witness<'w> {
    pub class: ClassId,
    pub noticed: &'w [Site],
    pub unseen: &'w [Unseen],
    pub is_traced: bool,
}

impl Guards {
    /// `traced` is what a trace shows to be noticed outside these tests.
    pub fn of(flow: &Flow<'_>, witnesses: &[Witness], traced: &[Site]) -> Self {
        let noticed = |wanted: fn(&&Witness) -> bool| {
            witnesses.iter().filter(wanted).flat_map(|witness| witness.noticed).chain(traced).copied().collect()
        };
        let ((noticed, traced), unseen) =
            rayon::join(|| (noticed(|_| true), noticed(|witness| witness.is_traced)), || unseen(flow, witnesses));
        Self { noticed, traced, unseen }
    }
}

fn unseen<'p>(flow: &Flow<'p>, witnesses: &[Witness]) -> FxHashSet<MethodId> {
    let (program, project) = (&flow.program, flow.program.project);
    let mut groups: BTreeMap<(&str, Option<ClassId>), Vec<Unseen>> = BTreeMap::new();
    for &Witness { class, unseen, .. } in witnesses.iter().filter(|witness| !witness.unseen.is_empty()) {
        groups.entry((module_of(program, class), Some(class))).or_default().extend(unseen);
    }
    foreign_tests(project, program).into_iter().for_each(|(module, roots)| _ = groups.insert((module, None), roots));
    let (modules, reach) =
        (Modules::new(project, program), Reach::new(program, flow.effects.routes(program), &flow.effects.edges));
    let search = |module: &'p str, roots: &[Unseen], most: usize| {
        reach.from(roots, &modules.within_reach(module), |reached| reached.len() > most)
    };
    let alone: Vec<FxHashSet<MethodId>> =
        groups.par_iter().map(|(&(module, _), roots)| search(module, roots, MAX_METHODS_ALONE)).collect();
    let mut together: BTreeMap<&str, Vec<Unseen>> = BTreeMap::new();
    for (((module, _), roots), _) in
        groups.into_iter().zip(&alone).filter(|(_, reached)| reached.len() > MAX_METHODS_ALONE)
    {
        together.entry(module).or_default().extend(roots);
    }
    let together: Vec<FxHashSet<MethodId>> =
        together.par_iter().map(|(module, roots)| search(module, roots, usize::MAX)).collect();
    together.into_iter().chain(alone).flatten().collect()
}

fn module_of<'p>(program: &Program<'p>, class: ClassId) -> &'p str {
    &program[program[class].file].source.module
}

/// What each module's tests that are not Java, and its files that do not parse, may run: the classes that they name,
/// and step definitions.
fn foreign_tests<'p>(project: &'p Project, program: &Program<'p>) -> BTreeMap<&'p str, Vec<Unseen>> {
    let unparsed = program.skipped.iter().filter_map(|skipped| project.source(&skipped.path));
    let mut sources: BTreeMap<&str, Vec<&Source>> = BTreeMap::new();
    project
        .foreign_tests
        .iter()
        .chain(unparsed)
        .for_each(|source| sources.entry(&source.module).or_default().push(source));
    let mut roots: BTreeMap<&str, Vec<Unseen>> =
        sources.into_iter().map(|(module, sources)| (module, named_by(program, &sources))).collect();
    let is_step =
        |&method: &MethodId| program[method].decl.returns_nothing() && program.method_has_mark(method, Mark::Callback);
    for class in program
        .class_ids()
        .filter(|&class| program[class].role == Role::Test && program[class].methods.iter().any(is_step))
    {
        roots.entry(module_of(program, class)).or_default().push(Unseen::Class(class));
    }
    roots
}

fn named_by(program: &Program<'_>, sources: &[&Source]) -> Vec<Unseen> {
    const STARTS_A_SERVER: [&str; 5] = ["SpringBootTest", "MockMvc", "WebMvcTest", "QuarkusTest", "Scenario"];
    let words: FxHashSet<&str> = sources
        .iter()
        .flat_map(|source| source.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .filter(|word| !word.is_empty())
        .collect();
    let classes =
        program.class_ids().filter(|&class| words.contains(program[class].decl.name.as_str())).map(Unseen::Class);
    // Any method may be called on what those classes return.
    let methods = words.iter().filter_map(|word| Name::from_existing(word)).map(Unseen::Named);
    classes
        .chain(methods)
        .chain(STARTS_A_SERVER.iter().any(|word| words.contains(word)).then_some(Unseen::Requests(None)))
        .collect()
}
