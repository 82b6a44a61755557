//! What a project's build says of its modules. Build files are read and never run, so what they compute is known only
//! when a plugin hands over a description.

mod dependencies;
mod description;
mod gradle;
mod maven;
mod pom;
mod selection;
mod xml;

use std::path::Path;

use rustc_hash::FxHashMap;

pub use description::Description;
use pom::{Lineage, Poms};
pub use selection::Selection;

use super::{Role, is_within};

#[derive(Debug, Default)]
pub struct Declared {
    pub roots: SourceRoots,
    pub description: Description,
    poms: Poms,
}

#[derive(Debug, Default)]
pub struct SourceRoots {
    by_folder: FxHashMap<String, Vec<Owner>>,
    for_subprojects: Vec<SourceRoot>,
}

#[derive(Debug, Clone)]
struct SourceRoot {
    /// The folder of the module that compiles the root.
    module: String,
    /// Relative to the module.
    folder: String,
    role: Role,
    /// It holds for the projects below the module, as in Gradle's `subprojects`.
    is_for_subprojects: bool,
}

/// A module that compiles a root, and what for.
#[derive(Debug)]
struct Owner {
    module: String,
    role: Role,
}

/// A root that holds a file.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub folder: &'a str,
    pub module: &'a str,
    pub role: Role,
}

impl Declared {
    /// Reads the build files in these folders.
    pub fn read(project: &Path, modules: &[String], description: Description) -> Self {
        let (poms, gradle) = rayon::join(|| Poms::read(project, modules), || gradle::roots(project, modules));
        let roots = SourceRoots::of(maven::roots(&poms, modules).into_iter().chain(gradle));
        Self { roots, description, poms }
    }

    /// Whether the build in the project's root has a module or a source root in this folder.
    pub fn includes(&self, folder: &str) -> bool {
        maven::listed_modules(&self.poms, "").iter().any(|module| module == folder)
            || self.roots.by_folder.keys().any(|root| is_within(root, folder))
    }

    pub fn has_maven_plugin(&self, module: &str, artifact: &str) -> bool {
        !self.lineage(module).plugins(artifact).is_empty()
    }

    /// Whether Surefire or Failsafe is given other includes than its default ones.
    pub fn has_own_includes(&self, module: &str, artifact: &str) -> bool {
        let plugins = self.lineage(module).plugins(artifact);
        plugins.iter().any(|plugin| ["include", "suiteXmlFile"].iter().any(|name| !plugin.below(name).is_empty()))
    }

    /// That of the nearest pom. The pom that Maven made of them comes first, if the build was described.
    fn lineage(&self, module: &str) -> Lineage<'_> {
        let mut lineages = folders_up_from(module).map(|folder| {
            let effective = self.description.module(folder).and_then(|module| module.effective_pom());
            Lineage(effective.into_iter().chain(self.poms.lineage(folder).0).collect())
        });
        lineages.find(|lineage| !lineage.0.is_empty()).unwrap_or(Lineage(Vec::new()))
    }
}

impl SourceRoots {
    fn of(declared: impl Iterator<Item = SourceRoot>) -> Self {
        let mut roots = Self::default();
        for root in declared {
            if root.is_for_subprojects {
                roots.for_subprojects.extend(join("", &root.folder).map(|folder| SourceRoot { folder, ..root }));
            } else if let Some(folder) = join(&root.module, &root.folder) {
                roots.by_folder.entry(folder).or_default().push(Owner { module: root.module, role: root.role });
            }
        }
        roots
    }

    pub fn holding<'a>(&self, path: &'a str) -> Vec<Holder<'a>> {
        let folders = || path.match_indices('/').map(|(end, _)| &path[..end]);
        // A subproject needs no build file. The first folder that could be one is, as those below it may be packages.
        let subprojects = folders().take_while(|folder| !folder.split('/').any(|name| name == "src"));
        let mut candidates = subprojects.map(|module| self.of_subproject(module, path));
        let mut holders = candidates.find(|holders| !holders.is_empty()).unwrap_or_default();
        for folder in folders().chain([""]) {
            holders.extend(self.by_folder.get(folder).into_iter().flatten().map(|root| {
                // A root may lie outside the module that compiles it.
                let module = if is_within(path, &root.module) { &path[..root.module.len()] } else { folder };
                Holder { folder, module, role: root.role }
            }));
        }
        holders
    }

    fn of_subproject<'a>(&self, module: &'a str, path: &'a str) -> Vec<Holder<'a>> {
        let inside = &path[module.len() + 1..];
        let holds = |root: &&SourceRoot| {
            module != root.module && is_within(module, &root.module) && is_within(inside, &root.folder)
        };
        let holder = |root: &SourceRoot| Holder {
            folder: &path[..module.len() + 1 + root.folder.len()],
            module,
            role: root.role,
        };
        self.for_subprojects.iter().filter(holds).map(holder).collect()
    }
}

/// The folder itself, and each above it up to the root.
fn folders_up_from(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| super::parent(folder)))
}

/// None for a path that leaves the project, or that still holds a variable.
fn join(base: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in base.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!path.contains('$') && !path.starts_with('/')).then(|| parts.join("/"))
}
