//! Copies a project, so that drafts can be built without touching it. Nothing in the copy leads back to the original.

use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;
use walkdir::WalkDir;

use super::git::Git;
use super::root::{has_build_file, repository_of};
use crate::error::{Context, Result};

const CACHES: [&str; 2] = [".assertgap", ".gradle"];
const OUTPUTS: [&str; 2] = ["target", "build"];

/// Returns the root of the copy, which is inside `folder`.
pub fn copy_tree(root: &Path, folder: &Path) -> Result<PathBuf> {
    let copy = folder.join(root.file_name().unwrap_or("project".as_ref()));
    let is_wanted = |path: &Path| path == root || !is_output(path) && !folder.starts_with(path);
    let mut walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| is_wanted(entry.path()));
    while let Some(entry) = walk.next() {
        // A dangling link or an unreadable folder is of no use to the build either.
        let Ok(entry) = entry else { continue };
        let to = copy.join(entry.path().strip_prefix(root).unwrap_or(entry.path()));
        let is_relinked = entry.path_is_symlink()
            && keep_link(entry.path(), &to, root).context(|| format!("cannot copy {}", entry.path().display()))?;
        if !is_relinked {
            copy_entry(entry.path(), &to)?;
        }
        if entry.file_type().is_dir() && (is_relinked || entry.file_name() == ".git") {
            walk.skip_current_dir();
        }
    }
    copy_neighbours(root, folder)?;
    Ok(copy)
}

fn is_output(path: &Path) -> bool {
    let is_named = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
    let is_built = || path.parent().is_some_and(has_build_file) && !has_build_file(path);
    let holds_build_output = || ["classes", "tmp"].iter().any(|name| path.join(name).is_dir());
    is_named(&CACHES) || is_named(&OUTPUTS) && is_built() && holds_build_output()
}

fn copy_entry(from: &Path, to: &Path) -> Result<()> {
    let copied = match from.parent().zip(to.parent()) {
        Some((original, copy)) if from.ends_with(".git") => {
            // If git cannot read this repository, neither can the build.
            let _ = Git::open(original).and_then(|git| git.replicate(copy));
            Ok(())
        }
        _ if from.is_dir() => fs::create_dir_all(to),
        _ if from.is_file() => fs::copy(from, to).map(drop),
        _ => Ok(()),
    };
    copied.context(|| format!("cannot copy {}", from.display()))
}

/// A project inside a larger one may reach for `../pom.xml` or `../config`.
fn copy_neighbours(root: &Path, folder: &Path) -> Result<()> {
    let Some(parent) = root.parent().filter(|it| has_build_file(it) || repository_of(it).is_some()) else {
        return Ok(());
    };
    for neighbour in neighbours(root, parent, folder) {
        let scratch = folder.to_owned();
        let is_wanted = move |path: &Path| {
            !is_output(path) && !scratch.starts_with(path) && !path.parent().is_some_and(|it| it.ends_with(".git"))
        };
        // What git ignores in them, such as another language's packages, is large and not this build's.
        let mut walker = WalkBuilder::new(&neighbour);
        walker.hidden(false).require_git(false).follow_links(true).filter_entry(move |entry| is_wanted(entry.path()));
        for entry in walker.build().flatten() {
            copy_entry(entry.path(), &folder.join(entry.path().strip_prefix(parent).unwrap_or(entry.path())))?;
        }
    }
    Ok(())
}

/// Without a build above, only what the repository holds: its work tree may be a whole home folder.
fn neighbours(root: &Path, parent: &Path, folder: &Path) -> Vec<PathBuf> {
    let tracked = Git::open(parent).and_then(|git| git.tracked()).unwrap_or_default();
    let holds_project = tracked.iter().any(|path| parent.join(path).starts_with(root));
    let is_kept = |path: &PathBuf| {
        let name = path.strip_prefix(parent).unwrap_or(path);
        has_build_file(parent)
            || name == ".git"
            || holds_project && path.is_file()
            || tracked.iter().any(|tracked| Path::new(tracked).starts_with(name))
    };
    let all = fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path());
    all.filter(|path| path != root && !is_output(path) && !folder.starts_with(path)).filter(is_kept).collect()
}

/// A relative link that stays inside `root` is made again, as those of `node_modules/.bin` must be. Others are followed.
#[cfg(unix)]
fn keep_link(from: &Path, to: &Path, root: &Path) -> io::Result<bool> {
    let Some((target, folder)) = fs::read_link(from).ok().zip(from.parent()) else { return Ok(false) };
    let depth = folder.strip_prefix(root).map(|below| below.components().count());
    let climbs = target.components().filter(|part| *part == std::path::Component::ParentDir).count();
    let stays = target.is_relative() && depth.is_ok_and(|depth| climbs <= depth) && fs::canonicalize(folder)? == folder;
    if stays { std::os::unix::fs::symlink(target, to).map(|()| true) } else { Ok(false) }
}

/// Making a link needs a privilege here.
#[cfg(not(unix))]
fn keep_link(_from: &Path, _to: &Path, _root: &Path) -> io::Result<bool> {
    Ok(false)
}
