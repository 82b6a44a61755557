//! The source roots that build files name. The files are read and never run, so a root that they compute is missed.

mod gradle;
mod maven;

use std::path::Path;

use super::{Role, is_within};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceRoot {
    /// The folder of the module that compiles the root.
    pub module: String,
    /// Relative to the module.
    pub folder: String,
    pub role: Role,
    /// It holds for each folder below the module too, as in Gradle's `subprojects`.
    pub is_for_subprojects: bool,
}

/// The roots that the build files in these folders name.
pub fn source_roots(project: &Path, modules: &[String]) -> Vec<SourceRoot> {
    let (maven, gradle) = rayon::join(|| maven::roots(project, modules), || gradle::roots(project, modules));
    [maven, gradle].concat()
}

impl SourceRoot {
    /// The folder of the root and that of its module, if the root holds the file.
    pub fn holding<'a>(&self, path: &'a str) -> Option<(&'a str, &'a str)> {
        let module = if self.is_for_subprojects && is_within(path, &self.module) {
            let mut folders = path.match_indices('/').map(|(end, _)| end).filter(|&end| end > self.module.len());
            &path[..folders.find(|&end| is_within(&path[end + 1..], &self.folder))?]
        } else {
            &self.module
        };
        let folder = join(module, &self.folder).filter(|folder| is_within(path, folder))?;
        // A root may lie outside its module.
        Some((&path[..folder.len()], &path[..if is_within(path, module) { module.len() } else { folder.len() }]))
    }
}

/// None for a path that leaves the project, or that still holds a variable.
pub fn join(base: &str, path: &str) -> Option<String> {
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
