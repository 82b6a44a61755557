//! Finds modules, source roots, settings and changed files. The only code that walks folders or calls git.

use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Project {
    pub root: PathBuf,
    pub settings: Settings,
    /// Every readable Java file, sorted by path.
    pub sources: Vec<Source>,
    pub skipped: Vec<Skipped>,
    /// Tests that are not Java: Kotlin, Groovy, Scala and feature files.
    pub foreign_tests: Vec<Source>,
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// A team's own assertion methods, as `pkg.Type#method`; `*` stands for any text.
    pub assertions: Vec<String>,
    /// A team's own library files, already read.
    pub libraries: Vec<LibraryFile>,
}

#[derive(Debug, Clone)]
pub struct LibraryFile {
    pub path: String,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Source {
    /// Relative to the project root, with forward slashes.
    pub path: String,
    /// The folder of the module that holds the file; empty for the root module.
    pub module: String,
    pub role: Role,
    /// Decoded as UTF-8, lossily, without a BOM. Every span is a byte range of this text.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

impl Project {
    pub fn source(&self, path: &str) -> Option<&Source> {
        let index = self.sources.binary_search_by(|source| source.path.as_str().cmp(path)).ok()?;
        Some(&self.sources[index])
    }
}
