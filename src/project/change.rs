//! What a branch or the index changes, and the project as it was before.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, DiffTag};

use super::git::{Entry, Git};
use super::{Content, Project, Role, Source, parent, walk};
use crate::error::Result;

/// The source files that differ between two states of a project.
#[derive(Debug, Default)]
pub struct Change {
    /// The old and the new path of each renamed file.
    pub renames: Vec<(String, String)>,
    /// Each path that the change touches, with what was there before, if anything.
    before: Versions,
}

type Versions = BTreeMap<String, Option<std::result::Result<String, String>>>;

impl Change {
    pub fn touches(&self, path: &str) -> bool {
        self.before.contains_key(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.before.keys().map(String::as_str)
    }

    /// What a file that is there now held before the change, under whichever name.
    pub fn old_text(&self, path: &str) -> Option<&str> {
        let old_path = self.renames.iter().find(|(_, new)| new == path).map_or(path, |(old, _)| old);
        self.before.get(old_path)?.as_ref()?.as_deref().ok()
    }

    /// The numbers of the lines that the change adds to a file or edits, indentation aside.
    pub fn lines(&self, source: &Source) -> Vec<u32> {
        self.hunks(source).into_iter().flat_map(|(added, _)| added).collect()
    }

    /// For each run of changed lines, the numbers of the new ones and the text of the old ones. Where lines were only
    /// removed, the range is empty and starts at the line that follows them.
    pub fn hunks<'a>(&'a self, source: &'a Source) -> Vec<(Range<u32>, Vec<&'a str>)> {
        if !self.touches(&source.path) {
            return Vec::new();
        }
        let [old, new] = [self.old_text(&source.path).unwrap_or_default(), &source.text]
            .map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        let edits = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
        let edits = edits.iter().filter(|edit| edit.tag() != DiffTag::Equal);
        let hunk = |edit: &DiffOp| {
            let Range { start, end } = edit.new_range();
            (start as u32 + 1..end as u32 + 1, old[edit.old_range()].to_vec())
        };
        edits.map(hunk).collect()
    }
}

impl Project {
    /// Compares the work tree with the point where the branch left `reference`. Untracked files are new.
    pub fn change_since(&self, reference: &str) -> Result<Change> {
        let git = Git::open(&self.root)?;
        let mut change = self.change_of(&git, git.diff(&[&git.merge_base(reference)?])?)?;
        for path in self.untracked(&git.tracked()?) {
            change.before.entry(path).or_insert(None);
        }
        Ok(change)
    }

    /// Takes on the content of the index, and compares that with HEAD, or with where the branch left `reference`.
    pub fn stage(&mut self, reference: Option<&str>) -> Result<Change> {
        let git = Git::open(&self.root)?;
        let base = reference.map(|reference| git.merge_base(reference)).transpose()?;
        let staged = || git.diff(&["--cached"].into_iter().chain(base.as_deref()).collect::<Vec<_>>());
        let (unstaged, (staged, tracked)) = rayon::join(|| git.diff(&["--no-renames"]), || (staged(), git.tracked()));
        let mut index = self.change_of(&git, unstaged?)?.before;
        index.extend(self.untracked(&tracked?).into_iter().map(|path| (path, None)));
        self.replace(index);
        self.change_of(&git, staged?)
    }

    /// How the index differs from each commit that an unfinished merge or cherry-pick brings in.
    pub fn changes_from_incoming(&self) -> Result<Vec<Change>> {
        let git = Git::open(&self.root)?;
        git.incoming().iter().map(|commit| self.change_of(&git, git.diff(&["--cached", commit])?)).collect()
    }

    /// Whether these files could be those of the commit that is being made.
    pub fn is_committing(&self, paths: &[String]) -> Result<bool> {
        let git = Git::open(&self.root)?;
        let staged: FxHashSet<String> = git.diff(&["--cached"])?.into_iter().map(|entry| entry.path).collect();
        Ok(paths.iter().all(|path| staged.contains(path)) || !git.incoming().is_empty())
    }

    /// Undoes a change.
    pub fn before(&self, change: &Change) -> Self {
        let mut project = self.clone();
        project.replace(change.before.clone());
        project
    }

    fn change_of(&self, git: &Git, mut entries: Vec<Entry>) -> Result<Change> {
        let is_source = |path: &str| !walk::passes_over(&self.root, &self.settings, path);
        entries.retain(|entry| is_source(&entry.path) || is_source(&entry.old_path));
        let old_blobs = entries.iter().filter_map(|entry| Some((&entry.old_path, entry.old_blob.as_deref()?)));
        let (old_paths, blobs): (Vec<&String>, Vec<&str>) = old_blobs.filter(|(path, _)| is_source(path)).unzip();
        let mut before: Versions = entries.iter().map(|entry| (entry.path.clone(), None)).collect();
        before.extend(old_paths.into_iter().cloned().zip(git.texts(&blobs)?.into_iter().map(Some)));
        let renamed = entries.into_iter().filter(|entry| entry.old_path != entry.path);
        Ok(Change { renames: renamed.map(|entry| (entry.old_path, entry.path)).collect(), before })
    }

    /// Generated files, and those inside a submodule or behind a link, are taken as they are.
    fn untracked(&self, tracked: &[String]) -> Vec<String> {
        let tracked: FxHashSet<&str> = tracked.iter().map(String::as_str).collect();
        let is_tracked = |path: &str| {
            let mut holders = std::iter::successors(Some(path), |path| Some(parent(path)).filter(|p| !p.is_empty()));
            holders.any(|holder| tracked.contains(holder))
        };
        let written = self.sources.iter().chain(&self.foreign_tests).filter(|source| source.role != Role::Generated);
        let skipped = self.skipped.iter().map(|skipped| &skipped.path).filter(|p| Path::new(p).extension().is_some());
        written.map(|source| &source.path).chain(skipped).filter(|path| !is_tracked(path)).cloned().collect()
    }

    fn replace(&mut self, versions: Versions) {
        if versions.is_empty() {
            return;
        }
        self.sources.retain(|source| !versions.contains_key(&source.path));
        self.foreign_tests.retain(|source| !versions.contains_key(&source.path));
        self.skipped.retain(|skipped| !versions.contains_key(&skipped.path));
        let contents: Vec<Content> = versions.into_iter().filter_map(|(path, text)| Some((path, text?))).collect();
        self.add(contents);
    }
}
