//! The classes that `mvn test` does not run.
//!
//! Any file of includes replaces Surefire's default ones, so a tier must leave these out itself. Restating the defaults
//! would not do: they would then filter the members of suites, and what a pom includes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::maven::Plugin;
use super::{Trace, class_name, outermost_class, simple_name, test_files};
use crate::project::{Project, Source};

pub struct Outsiders {
    /// Any class that has one of Failsafe's default names and none of Surefire's, written or still to come.
    pub by_failsafe_name: bool,
    /// Binary names.
    pub classes: BTreeSet<String>,
}

/// In doubt a class is no outsider, and so runs.
pub fn outsiders(project: &Project, trace: &Trace) -> Outsiders {
    let tests = || test_files(project);
    let mut has_own_includes: FxHashMap<&str, bool> = FxHashMap::default();
    for module in tests().map(|source| source.module.as_str()) {
        has_own_includes.entry(module).or_insert_with(|| Plugin::Surefire.has_own_includes(project, module));
    }
    let is_odd = |name: &str| !Plugin::Surefire.runs_by_default(name);
    let is_abstract = |source: &Source| source.text.contains(&format!("abstract class {}", simple_name(source)));
    let odd: Vec<&Source> = tests().filter(|source| is_odd(simple_name(source)) && !is_abstract(source)).collect();
    let used = used_elsewhere(&odd, tests());
    let ran = |class: &str| trace.tests[trace.tests_of(class)].iter().any(|test| !test.is_integration);
    let is_explained = |source: &Source| has_own_includes[source.module.as_str()] || used.contains(simple_name(source));
    // Only includes from a parent outside the project can have made Surefire run such a class.
    let has_unseen_includes = odd.iter().any(|source| !is_explained(source) && ran(&class_name(source)));
    let named = odd.iter().map(|source| (source, class_name(source)));
    let (insiders, outsiders): (Vec<_>, Vec<_>) =
        named.partition(|(source, _)| has_unseen_includes || is_explained(source));

    let is_for_failsafe = |class: &str| {
        let name = class.rsplit('.').next().unwrap_or(class);
        is_odd(name) && Plugin::Failsafe.runs_by_default(name)
    };
    let by_surefire = trace.tests.iter().filter(|test| !test.is_integration).map(|test| outermost_class(&test.id));
    let by_failsafe_name = !has_unseen_includes
        && !has_own_includes.values().any(|&has| has)
        && !by_surefire.chain(insiders.iter().map(|(_, class)| class.as_str())).any(is_for_failsafe);
    let classes = outsiders.into_iter().map(|(_, class)| class);
    Outsiders {
        by_failsafe_name,
        classes: classes.filter(|class| !(by_failsafe_name && is_for_failsafe(class))).collect(),
    }
}

/// The names of those of `files` that another test file may run, as a member of a suite or as its base class.
fn used_elsewhere<'a>(files: &[&'a Source], tests: impl Iterator<Item = &'a Source>) -> BTreeSet<&'a str> {
    let names: BTreeSet<&str> = files.iter().map(|source| simple_name(source)).collect();
    let mut used = BTreeSet::new();
    for test in tests {
        let words = test.text.split(|it: char| !it.is_alphanumeric() && it != '_');
        used.extend(words.filter(|word| *word != simple_name(test) && names.contains(word)));
    }
    used
}
