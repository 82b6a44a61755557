//! Finds the root of the project that holds the path arguments.

use std::path::{Path, PathBuf};

use super::declared::{Declared, Description};
use super::layout::BUILD_FILES;
use super::relative;
use super::settings::FILE_NAME;
use crate::error::{Context, Error, Result};

/// The root, and the paths relative to it. Naming the root itself selects nothing in particular.
pub fn locate(paths: &[impl AsRef<Path>]) -> Result<(PathBuf, Vec<String>)> {
    let current = resolve(Path::new("."))?;
    let paths: Vec<PathBuf> = paths.iter().map(|path| resolve(path.as_ref())).collect::<Result<_>>()?;
    let mut root = root_of(paths.first().unwrap_or(&current), &current);
    for path in &paths {
        if !path.starts_with(&root) {
            root = shared_root(&root, path, &current)?;
        }
    }
    let paths = if paths.is_empty() { vec![current] } else { paths };
    let selected = if paths.contains(&root) { Vec::new() } else { paths.iter().map(|p| relative(&root, p)).collect() };
    Ok((root, selected))
}

pub fn has_build_file(folder: &Path) -> bool {
    BUILD_FILES.iter().any(|name| folder.join(name).is_file())
}

pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

fn resolve(path: &Path) -> Result<PathBuf> {
    let resolved = dunce::canonicalize(path).context(|| format!("cannot open {}", path.display()));
    resolved.map_err(|error| error.with_help("name a Java project's folder, or files and folders inside one"))
}

fn root_of(path: &Path, current: &Path) -> PathBuf {
    let start = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let repository = repository_of(start);
    let folders: Vec<&Path> =
        start.ancestors().take_while(|folder| repository.is_none_or(|top| folder.starts_with(top))).collect();
    let configured = folders.iter().copied().find(|folder| folder.join(FILE_NAME).is_file());
    let root = configured.or_else(|| build_root(&folders)).or_else(|| plain_root(&folders));
    root.unwrap_or(if start.starts_with(current) && current.parent().is_some() { current } else { start }).to_owned()
}

/// From the nearest build file, climbs to each build that includes the one below.
fn build_root<'a>(folders: &[&'a Path]) -> Option<&'a Path> {
    // A folder with sources of its own and no build file is a project, unless a Gradle build above claims it.
    let nearest = folders.iter().position(|folder| has_build_file(folder) || folder.join("src/main").is_dir())?;
    let climb = |inner: &'a Path, &outer: &&'a Path| if includes(outer, inner) { outer } else { inner };
    Some(folders[nearest + 1..].iter().fold(folders[nearest], climb))
}

fn includes(outer: &Path, inner: &Path) -> bool {
    let has_gradle_settings =
        |folder: &Path| folder.join("settings.gradle").is_file() || folder.join("settings.gradle.kts").is_file();
    has_gradle_settings(outer) && !has_gradle_settings(inner) && !inner.join("pom.xml").is_file()
        || Declared::read(outer, &[String::new()], Description::default()).includes(&relative(outer, inner))
}

/// With no build file, the folder that has `src` and `test` side by side, or `src/test`.
fn plain_root<'a>(folders: &[&'a Path]) -> Option<&'a Path> {
    let has_tests = |folder: &Path| ["test", "tests", "src/test"].iter().any(|name| folder.join(name).is_dir());
    let is_inside =
        |folder: &Path| ["src", "test", "tests"].iter().any(|name| folders[0].starts_with(folder.join(name)));
    folders
        .iter()
        .copied()
        .find(|&folder| folder.join("src").is_dir() && has_tests(folder) && (folder == folders[0] || is_inside(folder)))
}

/// Projects side by side are read as one, when the current folder or one repository holds them all.
fn shared_root(root: &Path, path: &Path, current: &Path) -> Result<PathBuf> {
    let shared = root.ancestors().find(|folder| path.starts_with(folder));
    let shared = shared.filter(|folder| folder.starts_with(current) || repository_of(folder).is_some());
    shared.map(Path::to_owned).ok_or_else(|| {
        Error::new(format!("{} is outside the project at {}", path.display(), root.display()))
            .with_help("run the command once for each project")
    })
}
