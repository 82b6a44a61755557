//! Tells from the files that pre-commit passes whether it is guarding a commit, or was asked about other files.

use std::env;
use std::path::PathBuf;

use crate::error::Result;
use crate::project::Project;

pub enum Occasion {
    Commit,
    /// `--from-ref`.
    Since(String),
    /// `--all-files` or `--files`, with paths relative to the project's root.
    Files(Vec<String>),
}

/// The hook's own arguments name the project, and pre-commit's name Java files.
pub fn open(paths: &[PathBuf]) -> Result<(Project, Occasion)> {
    let (files, folders): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.extension() == Some("java".as_ref()));
    let project = Project::open(&folders)?;
    if let Some(reference) = env::var("PRE_COMMIT_FROM_REF").ok().filter(|reference| !reference.is_empty()) {
        return Ok((project, Occasion::Since(reference)));
    }
    let in_project = |file: &PathBuf| {
        let file = dunce::canonicalize(file).ok()?;
        let path = file.strip_prefix(&project.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        (project.source(&path).is_some() && project.selects(&path)).then_some(path)
    };
    let files: Vec<String> = files.into_iter().filter_map(in_project).collect();
    let occasion = if project.is_committing(&files)? { Occasion::Commit } else { Occasion::Files(files) };
    Ok((project, occasion))
}
