//! Which modules each module depends on. In doubt it does: a missed dependency can give a false gap.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Declared, folders_up_from, gradle};
use crate::project::{file_name, is_within};

/// The modules of each name.
type Names<'m> = BTreeMap<String, Vec<&'m str>>;

impl Declared {
    /// Pairs of a module and one that it depends on, among `with_sources` and the modules that may link them.
    pub fn dependencies<'m>(&'m self, project: &Path, with_sources: &[&'m str]) -> Vec<(&'m str, &'m str)> {
        let described = self.description.modules().map(|(folder, _)| folder);
        let modules: BTreeSet<&str> =
            with_sources.iter().copied().chain(self.poms.folders()).chain(described).collect();
        let ids = index(&modules, |module| Some(self.description.module(module)?.id()?.to_owned()));
        let artifacts = index(&modules, |module| self.artifact_of(module));
        let projects = index(&modules, |module| Some(normal(file_name(module))).filter(|name| !name.is_empty()));
        let mut named_in_script: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut pairs = self.roots_outside_their_modules();
        for &module in &modules {
            let mut add = |used: &Vec<&'m str>| pairs.extend(used.iter().map(|&used| (module, used)));
            if let Some(described) = self.description.module(module) {
                described.uses().filter_map(|id| ids.get(id)).for_each(&mut add);
                if described.class_path().is_some() {
                    continue;
                }
            }
            self.artifacts_used_by(module).iter().flat_map(|name| matching(&artifacts, name)).for_each(&mut add);
            for folder in folders_up_from(module) {
                let named = named_in_script.entry(folder).or_insert_with(|| projects_in(&project.join(folder)));
                named.iter().filter_map(|name| projects.get(name)).for_each(&mut add);
            }
        }
        pairs
    }

    fn artifact_of(&self, module: &str) -> Option<String> {
        let lineage = self.poms.lineage(module);
        Some(lineage.interpolate(lineage.0.first()?.text_at(&["artifactId"])?))
    }

    fn artifacts_used_by(&self, module: &str) -> Vec<String> {
        let lineage = self.lineage(module);
        let dependencies = lineage.0.iter().flat_map(|pom| pom.below("dependency"));
        let names = dependencies.filter_map(|dependency| dependency.text_at(&["artifactId"]));
        names.map(|name| lineage.interpolate_for_all_profiles(name)).collect()
    }

    /// The files of such a root count as a module of their own, which is one with the module that compiles them.
    fn roots_outside_their_modules(&self) -> Vec<(&str, &str)> {
        let by_folder = self.roots.by_folder.iter().chain(&self.description.roots.by_folder);
        let roots =
            by_folder.flat_map(|(folder, roots)| roots.iter().map(|root| (folder.as_str(), root.module.as_str())));
        roots.filter(|(folder, module)| !is_within(folder, module)).flat_map(|(a, b)| [(a, b), (b, a)]).collect()
    }
}

fn index<'m>(modules: &BTreeSet<&'m str>, name_of: impl Fn(&str) -> Option<String>) -> Names<'m> {
    let mut names = Names::new();
    for (name, module) in modules.iter().filter_map(|&module| Some((name_of(module)?, module))) {
        names.entry(name).or_default().push(module);
    }
    names
}

/// A property of unknown value may stand for any text, on either side.
fn matching<'a, 'm>(artifacts: &'a Names<'m>, wanted: &'a str) -> impl Iterator<Item = &'a Vec<&'m str>> {
    fn known_ends(name: &str) -> Option<(&str, &str)> {
        Some((name.split_once("${")?.0, name.rsplit_once('}')?.1))
    }
    let wanted_ends = known_ends(wanted);
    let may_be_wanted = move |name: &str| match (wanted_ends, name.contains('$').then(|| known_ends(name)).flatten()) {
        (None, None) => name == wanted,
        (Some((start, end)), None) => name.starts_with(start) && name.ends_with(end),
        (None, Some((start, end))) => wanted.starts_with(start) && wanted.ends_with(end),
        (Some(a), Some(b)) => {
            (a.0.starts_with(b.0) || b.0.starts_with(a.0)) && (a.1.ends_with(b.1) || b.1.ends_with(a.1))
        }
    };
    artifacts.iter().filter(move |(name, _)| may_be_wanted(name)).map(|(_, modules)| modules)
}

/// The names in `project(':a:b')` and in `projects.a.b`.
fn projects_in(folder: &Path) -> Vec<String> {
    let script = gradle::script(folder);
    let calls = script.split("project(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let accessors = script.split("projects.").skip(1).filter_map(|rest| rest.split([')', '\n', ' ']).next());
    calls.chain(accessors).flat_map(|path| path.split([':', '.', ','])).map(normal).collect()
}

/// Gradle spells `order-api` as `orderApi` too.
fn normal(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
