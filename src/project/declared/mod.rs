//! The source roots that build files name. The files are read and never run, so a root that they compute is missed.

mod gradle;
mod maven;

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Role, is_within};

#[derive(Debug, Clone, Default)]
pub struct SourceRoots {
    by_folder: FxHashMap<String, Vec<SourceRoot>>,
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

/// A root that holds a file.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub folder: &'a str,
    pub module: &'a str,
    pub role: Role,
}

impl SourceRoots {
    /// Those that the build files in these folders name.
    pub fn read(project: &Path, modules: &[String]) -> Self {
        let (maven, gradle) = rayon::join(|| maven::roots(project, modules), || gradle::roots(project, modules));
        let mut roots = Self::default();
        for root in maven.into_iter().chain(gradle) {
            if root.is_for_subprojects {
                roots.for_subprojects.extend(join("", &root.folder).map(|folder| SourceRoot { folder, ..root }));
            } else if let Some(folder) = join(&root.module, &root.folder) {
                roots.by_folder.entry(folder).or_default().push(root);
            }
        }
        roots
    }

    pub fn any_within(&self, folder: &str) -> bool {
        self.by_folder.keys().any(|root| is_within(root, folder))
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
