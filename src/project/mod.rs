//! Finds modules, source roots, settings and changed files. The only code that walks folders or calls git.

mod cache;
mod change;
mod copy;
mod declared;
mod files;
mod git;
mod header;
mod heirs;
pub mod hook;
mod layout;
pub mod lexer;
mod packed;
mod root;
mod settings;
mod walk;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

pub use cache::digest;
pub use change::Change;
pub use copy::copy_tree;
pub use declared::Selection;
pub use files::{files_below, read_text, with_line_feeds, write_whole};
pub use git::prefix_in_repository;
pub use header::Header;
pub use packed::Packed;
#[cfg(test)]
pub use settings::LibraryFile;
pub use settings::{Level, Settings};

use crate::error::Result;
use declared::{Declared, Description};
use layout::{Kind, Layout};

#[derive(Debug, Clone, Default)]
pub struct Project {
    /// Absolute, with symbolic links resolved.
    pub root: PathBuf,
    pub settings: Settings,
    /// Every readable Java file, sorted by path.
    pub sources: Vec<Source>,
    pub skipped: Vec<Skipped>,
    /// Tests that are not Java: Kotlin, Groovy, Scala and feature files.
    pub foreign_tests: Vec<Source>,
    /// The files and folders to report on, relative to the root. With none, all of the project.
    pub selected: Vec<String>,
    pub layout: Layout,
}

#[derive(Debug, Clone)]
pub struct Source {
    /// Relative to the project root, with forward slashes.
    pub path: String,
    /// The folder of the module that holds the file; empty for the root module.
    pub module: String,
    pub role: Role,
    /// Decoded as UTF-8, lossily, without a BOM, and with LF for each CR that stands alone. Every span is a byte range
    /// of this text.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Production,
    /// Production code that a tool wrote: values pass through it, and it gets no finding.
    Generated,
    /// Tests, fixtures and their helpers.
    Test,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

/// A path relative to the root, with its text or the reason why it has none.
type Content = (String, std::result::Result<String, String>);

impl Project {
    /// Reads the whole project that holds `paths`, or the current folder when there are none.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let (root, selected) = root::locate(paths)?;
        let settings = Settings::read(&root)?;
        let mut description = Description::from_environment(&root)?;
        let listing = walk::list(&root, &settings, &mut description);
        let read = |path: String| {
            let text = files::read_source(&root.join(&path));
            (path, text)
        };
        let contents = listing.files.into_par_iter().map(read).collect();
        let layout = Layout::new(Declared::read(&root, &listing.modules, description), listing.modules);
        let mut project = Self { root, settings, selected, layout, skipped: listing.skipped, ..Self::default() };
        project.add(contents);
        Ok(project)
    }

    pub fn source(&self, path: &str) -> Option<&Source> {
        let index = self.sources.binary_search_by(|source| source.path.as_str().cmp(path)).ok()?;
        Some(&self.sources[index])
    }

    /// Whether the path arguments ask for a report on this file.
    pub fn selects(&self, path: &str) -> bool {
        self.selected.is_empty() || self.selected.iter().any(|selected| is_within(path, selected))
    }

    fn add(&mut self, contents: Vec<Content>) {
        let classify = |(path, text): Content| match text {
            Ok(text) => Ok(self.layout.classify(&self.settings, path, text)),
            Err(reason) => Err(Skipped { path, reason }),
        };
        for outcome in contents.into_par_iter().map(classify).collect::<Vec<_>>() {
            match outcome {
                Ok(Some((Kind::Java, source))) => self.sources.push(source),
                Ok(Some((Kind::ForeignTest, source))) => self.foreign_tests.push(source),
                Ok(None) => {}
                Err(skipped) => self.skipped.push(skipped),
            }
        }
        self.drop_generated_copies();
        heirs::mark_heirs_of_test_bases(&mut self.sources);
        self.sources.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        self.foreign_tests.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        self.skipped.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    }

    /// Delombok and source filters put a second copy of a written class into the build's output.
    fn drop_generated_copies(&mut self) {
        if self.sources.iter().any(|source| source.role == Role::Generated) {
            let written = self.sources.iter().filter(|source| source.role != Role::Generated);
            let written: FxHashSet<String> = written.map(Source::package_path).collect();
            self.sources.retain(|source| source.role != Role::Generated || !written.contains(&source.package_path()));
        }
    }
}

impl Source {
    /// Identifies the content, whichever line ends it was saved with. Traces store it, so it must never change.
    pub fn hash(&self) -> u64 {
        match memchr::memchr(b'\r', self.text.as_bytes()) {
            None => xxh3_64(self.text.as_bytes()),
            Some(_) => xxh3_64(self.text.replace("\r\n", "\n").as_bytes()),
        }
    }

    /// The file's name below its package, as in `shop/Cart.java`, which is how class files and coverage name it.
    pub fn package_path(&self) -> String {
        match Header::of(&self.text).package {
            "" => file_name(&self.path).to_owned(),
            package => format!("{}/{}", package.replace('.', "/"), file_name(&self.path)),
        }
    }
}

/// Whether `path` is `folder` or lies below it. The empty folder is the root.
fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Spells a path below `root` with forward slashes.
fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
