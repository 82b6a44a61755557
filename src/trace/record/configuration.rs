//! Writes the agent's configuration: lines of tab-separated cells, which `Configuration.java` reads.

use std::collections::BTreeSet;
use std::path::Path;

use super::roles;
use crate::error::Result;
use crate::project::{Project, Role, digest};

/// For a run that records into `out_folder`.
pub fn configuration(project: &Project, out_folder: &Path) -> Result<String> {
    let mut text = configuration_of_tests(project, out_folder)?;
    project.class_folders().iter().for_each(|folder| add_line(&mut text, ["classes", &folder.to_string_lossy()]));
    Ok(text)
}

/// The same, for a run that is not to look for the classes that no test loads.
pub fn configuration_of_tests(project: &Project, out_folder: &Path) -> Result<String> {
    let mut text = describe(project)?;
    add_line(&mut text, ["out", &out_folder.to_string_lossy()]);
    Ok(text)
}

/// The sources and the library facts, which every configuration starts with.
pub fn describe(project: &Project) -> Result<String> {
    let mut text = String::new();
    for source in &project.sources {
        let kind = match source.role {
            Role::Production => "PRODUCTION",
            Role::Generated => "GENERATED",
            Role::Test => "TEST",
        };
        let module = project.root.join(&source.module).to_string_lossy().replace('\\', "/");
        add_line(&mut text, ["source", kind, &source.package_path(), &source.path, module.trim_end_matches('/')]);
    }
    for row in roles::rows(&project.settings)? {
        let kind = if row.is_shared { "shared-roles" } else { "roles" };
        add_line(&mut text, [kind, &row.roles, &row.owner].into_iter().chain(row.methods.iter().map(String::as_str)));
    }
    Ok(text)
}

/// Changes with what the agent is told, other than the list of sources: the classes under test stand for that.
pub fn fingerprint(project: &Project) -> Result<u64> {
    let modules: BTreeSet<&str> = project.sources.iter().map(|source| source.module.as_str()).collect();
    let rules = describe(&Project { settings: project.settings.clone(), ..Project::default() })?;
    Ok(digest((env!("CARGO_PKG_VERSION"), modules, rules, &project.settings.roots)))
}

/// Leaves out a line that a tab or a line break in a name would garble.
fn add_line<'a>(text: &mut String, cells: impl IntoIterator<Item = &'a str>) {
    let cells: Vec<&str> = cells.into_iter().collect();
    if !cells.iter().any(|cell| cell.contains(['\t', '\n', '\r'])) {
        text.push_str(&cells.join("\t"));
        text.push('\n');
    }
}
