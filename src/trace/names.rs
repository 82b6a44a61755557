//! The names of test classes, as files and test ids give them.

use std::path::Path;

use crate::project::{Project, Role, Source};

/// In any language.
pub fn test_files(project: &Project) -> impl Iterator<Item = &Source> {
    project.sources.iter().filter(|source| source.role == Role::Test).chain(&project.foreign_tests)
}

/// Of the class that a file is named after.
pub fn simple_name(source: &Source) -> &str {
    Path::new(&source.path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The binary name of the class that a file is named after.
pub fn class_name(source: &Source) -> String {
    let path = source.package_path();
    path.rsplit_once('.').map_or(&*path, |(name, _)| name).replace('/', ".")
}

/// The top-level class in a test's id, or in the binary name of a class.
pub fn outermost_class(id: &str) -> &str {
    id.split(['$', '#']).next().unwrap_or(id)
}
