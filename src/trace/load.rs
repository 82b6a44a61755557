//! Finds, reads and merges the traces that a command is given, and tells what has changed since.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Origin, Trace, import, merge, some_of, store};
use crate::error::{Context, Error, Result};
use crate::project::{self, Project, Role, Source};

#[derive(Debug, Clone, Default)]
pub struct Loaded {
    pub trace: Trace,
    /// The traced files that have since changed or gone.
    pub stale: BTreeSet<String>,
    /// For stderr.
    pub notes: Vec<String>,
}

impl Loaded {
    /// Fails if a new trace could give another result for the chosen files. With no sources at hand, none can tell.
    pub fn require_fresh(&self, project: &Project) -> Result<()> {
        let is_new = |source: &&Source| {
            let is_traced = self.trace.files.binary_search_by(|file| file.path.cmp(&source.path)).is_ok();
            source.role == Role::Production && project.selects(&source.path) && !is_traced
        };
        let new = project.sources.iter().filter(is_new).map(|source| source.path.as_str());
        match some_of(&self.stale.iter().map(String::as_str).chain(new).collect::<Vec<_>>()) {
            Some(names) if !project.sources.is_empty() => {
                Err(Error::new(format!("the trace is stale: it does not know today's {names}"))
                    .with_help("run `assertgap trace` to renew it"))
            }
            _ => Ok(()),
        }
    }
}

/// With no `paths`, reads the project's own trace if it has one.
pub fn load(project: &Project, paths: &[PathBuf]) -> Result<Option<Loaded>> {
    let mut files = match paths {
        [] => project::files_below(&store::default_folder(project), store::EXTENSION),
        _ => paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>>>()?.concat(),
    };
    files.sort();
    files.dedup();
    let mut parts = files.iter().map(|file| read(project, file)).collect::<Result<Vec<_>>>()?;
    let trace = match &parts[..] {
        [] => return Ok(None),
        [only] if only.origin == Origin::Agent => parts.remove(0),
        _ => merge::merge(parts)?,
    };
    let stale = stale_files(project, &trace);
    let notes = stale_note(&stale).into_iter().chain(import::limits(&trace)).collect();
    Ok(Some(Loaded { trace, stale, notes }))
}

pub fn require(project: &Project, paths: &[PathBuf]) -> Result<Loaded> {
    load(project, paths)?.ok_or_else(|| {
        Error::new(format!("there is no trace in {}", store::default_folder(project).display()))
            .with_help("run `assertgap trace` first, or name a trace with --trace")
    })
}

/// A folder stands for all the traces below it, or failing those, for all the coverage reports.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut by_kind =
        [store::EXTENSION, ".json", ".info", ".lcov"].into_iter().map(|end| project::files_below(path, end));
    by_kind
        .find(|files| !files.is_empty())
        .ok_or_else(|| Error::new(format!("there is no trace in {}", path.display())))
}

fn read(project: &Project, path: &Path) -> Result<Trace> {
    let bytes = fs::read(path).context(|| format!("cannot read the trace {}", path.display()))?;
    if bytes.starts_with(store::FORMAT.magic().as_bytes()) || path.to_string_lossy().ends_with(store::EXTENSION) {
        return store::FORMAT.decode(path, &bytes);
    }
    let text = String::from_utf8_lossy(&bytes);
    import::read(project, text.trim_start_matches('\u{feff}')).context(|| format!("cannot read {}", path.display()))
}

fn stale_files(project: &Project, trace: &Trace) -> BTreeSet<String> {
    let current = |path: &str| project.source(path).map(Source::hash);
    let files = trace.files.iter().chain(&trace.test_files);
    let stale = files.filter(|file| file.hash.is_some() && file.hash != current(&file.path));
    stale.map(|file| file.path.clone()).collect()
}

fn stale_note(stale: &BTreeSet<String>) -> Option<String> {
    let subject = match stale.len() - usize::from(!stale.is_empty()) {
        0 => format!("{} has", stale.first()?),
        1 => format!("{} and 1 other file have", stale.first()?),
        others => format!("{} and {others} other files have", stale.first()?),
    };
    Some(format!("{subject} changed since the trace; `assertgap trace` renews it"))
}
