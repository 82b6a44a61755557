//! Which of a module's tests its build leaves out. Whatever the build files do not settle counts as run.

mod gradle;
mod surefire;

use std::path::Path;

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::Declared;
use super::description::Module;

const OTHER_ENGINES: [&str; 2] = ["junit-vintage-engine", "testng-engine"];

/// Such a class is kept from the unit tests on purpose, whether or not anything is there to run it.
const INTEGRATION_NAMES: [&str; 3] = ["**/IT*", "**/*IT", "**/*ITCase"];

#[derive(Debug, Default)]
pub struct Selection {
    /// The build runs the JUnit Platform with no engine for JUnit 3 and 4.
    pub lacks_vintage: bool,
    /// The build runs JUnit 3 and 4 through the JUnit Platform.
    pub has_vintage: bool,
    /// The build runs the JUnit Platform with no engine for TestNG.
    pub lacks_testng: bool,
    /// The build runs JUnit 4, and not the JUnit Platform.
    pub lacks_platform: bool,
    /// The build looks for tests in top-level classes only.
    pub skips_nested_classes: bool,
    /// The paths of the classes that the build runs or turns down on purpose, if it goes by names.
    names: Option<GlobSet>,
    /// A test also runs if its class's path, a slash and its method fit those.
    names_methods: bool,
}

impl Selection {
    /// For a top-level class, named by its path below the source root without a suffix.
    pub fn overlooks(&self, class: &str, method: &str) -> bool {
        let fits = |names: &GlobSet| {
            names.is_match(class) || self.names_methods && names.is_match(format!("{class}/{method}"))
        };
        self.names.as_ref().is_some_and(|names| !fits(names))
    }
}

/// None if a pattern is in a syntax that is not read here.
fn globs<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Option<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.into_iter().chain(INTEGRATION_NAMES) {
        if pattern.contains(['%', '{', '!', '#', '\\']) {
            return None;
        }
        let path = format!("**/{}", stem(pattern).replace('.', "/"));
        set.add(Glob::new(&if path.ends_with('/') { path + "**" } else { path }).ok()?);
    }
    set.build().ok()
}

fn stem(pattern: &str) -> &str {
    [".java", ".class", ".*"]
        .iter()
        .fold(pattern, |path, suffix| path.trim_end_matches(suffix))
        .trim_start_matches("**/")
}

/// None unless the build has told what is on the tests' class path.
fn has_only_jupiter(module: &Module) -> Option<bool> {
    let class_path: Vec<&str> = module.class_path()?.collect();
    let has = |artifact: &str| class_path.iter().any(|entry| entry.rsplit(':').next() == Some(artifact));
    Some(has("junit-jupiter-engine") && !OTHER_ENGINES.into_iter().any(has))
}

impl Declared {
    /// For the tests in the module's `src/test`.
    pub fn selection(&self, project: &Path, module: &str) -> Selection {
        let lineage = self.lineage(module);
        let described = self.description.module(module);
        match (lineage.0.is_empty(), gradle::scripts(project, module)) {
            (true, scripts) => described.map_or_else(|| gradle::selection(project, &scripts), gradle::as_described),
            (false, scripts) if scripts.is_empty() => {
                surefire::selection(&self.poms, &lineage, described).unwrap_or_default()
            }
            (false, _) => Selection::default(),
        }
    }
}
