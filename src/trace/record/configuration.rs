//! Writes the agent's configuration: lines of tab-separated cells, which `Configuration.java` reads.

use std::ops::RangeInclusive;
use std::path::Path;

use super::roles;
use crate::error::Result;
use crate::project::{Project, Role};

/// A statement to skip while one test runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suppression {
    /// The part of a test id after the `#`.
    pub test_method: String,
    pub path: String,
    pub lines: RangeInclusive<u32>,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// As in `shop.Cart.total`: the assignment, or the change to the array or container that it holds.
    Field(String),
    /// The bare name of a method. The skipped call yields zero or null.
    Call(String),
}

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

/// For a run that records nothing, and skips the given statements.
pub fn suppression(project: &Project, suppressions: &[Suppression]) -> Result<String> {
    let mut text = describe(project)?;
    for Suppression { test_method, path, lines, target } in suppressions {
        let (kind, member) = match target {
            Target::Field(field) => ("field", field.rsplit('.').next().unwrap_or(field)),
            Target::Call(method) => ("call", method.as_str()),
        };
        let (first, last) = (lines.start().to_string(), lines.end().to_string());
        add_line(&mut text, ["suppress", test_method, path, &first, &last, kind, member]);
    }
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

/// Leaves out a line that a tab or a line break in a name would garble.
fn add_line<'a>(text: &mut String, cells: impl IntoIterator<Item = &'a str>) {
    let cells: Vec<&str> = cells.into_iter().collect();
    if !cells.iter().any(|cell| cell.contains(['\t', '\n', '\r'])) {
        text.push_str(&cells.join("\t"));
        text.push('\n');
    }
}
