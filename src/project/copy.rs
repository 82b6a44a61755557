//! Copies a project, so that drafts can be built without touching it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::root::{has_build_file, repository_of};
use crate::error::{Context, Result};

/// Large, and needed by some builds, but never edited: linked instead of copied.
const LINKED: [&str; 2] = [".git", "node_modules"];
const CACHES: [&str; 2] = [".assertgap", ".gradle"];
const OUTPUTS: [&str; 2] = ["target", "build"];

/// Returns the root of the copy, which is inside `folder`. Links are followed, so no source leads back to the project.
pub fn copy_tree(root: &Path, folder: &Path) -> Result<PathBuf> {
    let copy = folder.join(root.file_name().unwrap_or("project".as_ref()));
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_output(entry) && !folder.starts_with(entry.path());
    let mut walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted);
    while let Some(entry) = walk.next() {
        // A dangling link or an unreadable folder is of no use to the build either.
        let Ok(entry) = entry else { continue };
        let to = copy.join(entry.path().strip_prefix(root).unwrap_or(entry.path()));
        let copied = if entry.file_type().is_dir() && LINKED.iter().any(|name| entry.file_name() == *name) {
            walk.skip_current_dir();
            link(entry.path(), &to)
        } else {
            copy_entry(&entry, &to)
        };
        copied.context(|| format!("cannot copy {}", entry.path().display()))?;
    }
    link_neighbours(root, folder).context(|| format!("cannot link the folders beside {}", root.display()))?;
    Ok(copy)
}

fn is_output(entry: &DirEntry) -> bool {
    let is_named = |names: &[&str]| names.iter().any(|name| entry.file_name() == *name);
    let is_built = || entry.path().parent().is_some_and(has_build_file) && !has_build_file(entry.path());
    let holds_build_output = || ["classes", "tmp"].iter().any(|name| entry.path().join(name).is_dir());
    is_named(&CACHES) || is_named(&OUTPUTS) && is_built() && holds_build_output()
}

fn copy_entry(entry: &DirEntry, to: &Path) -> io::Result<()> {
    match entry.file_type() {
        kind if kind.is_dir() => fs::create_dir_all(to),
        kind if kind.is_file() => fs::copy(entry.path(), to).map(drop),
        _ => Ok(()),
    }
}

/// A project inside a larger one may reach for `../pom.xml` or `../config`.
fn link_neighbours(root: &Path, folder: &Path) -> io::Result<()> {
    let Some(parent) = root.parent().filter(|it| has_build_file(it) || repository_of(it).is_some()) else {
        return Ok(());
    };
    let mut neighbours = fs::read_dir(parent)?.flatten().filter(|neighbour| neighbour.path() != root);
    neighbours.try_for_each(|neighbour| link(&neighbour.path(), &folder.join(neighbour.file_name())))
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Making a link needs a privilege here, and most builds do without.
#[cfg(not(unix))]
fn link(_original: &Path, _link: &Path) -> io::Result<()> {
    Ok(())
}
