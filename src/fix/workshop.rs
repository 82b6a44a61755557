//! A copy of the project that can be edited and built. Nothing here touches the project itself.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Rewrite;
use crate::error::Result;
use crate::project::{self, Project};
use crate::trace::build::{self, Classes, Job, Purpose, Run, Scratch};
use crate::trace::launch::{self, Launch};
use crate::trace::{Build, Trace, record};

pub struct Workshop<'a> {
    project: &'a Project,
    build: &'a Build<'a>,
    _scratch: Scratch,
    root: PathBuf,
    /// The files that differ from the project's, with the project's bytes.
    altered: BTreeMap<String, Vec<u8>>,
}

/// One run of the build in the copy.
pub struct Built {
    /// With the copy's root and sources.
    pub project: Project,
    pub run: Run,
    pub launches: Vec<Launch>,
    /// If one was asked for, and the build succeeded.
    pub trace: Option<Trace>,
}

impl<'a> Workshop<'a> {
    /// Copies in folders of different names have paths that differ in length too.
    pub fn open(project: &'a Project, build: &'a Build<'a>, folder: &str) -> Result<Self> {
        let scratch = build::scratch_folder()?;
        let root = project::copy_tree(&project.root, &scratch.path().join(folder))?;
        Ok(Self { project, build, _scratch: scratch, root, altered: BTreeMap::new() })
    }

    pub fn another(&self, folder: &str) -> Result<Self> {
        Self::open(self.project, self.build, folder)
    }

    /// Builds the project with these files rewritten, and runs these test classes, or with none all.
    pub fn build(&mut self, rewrites: &[&Rewrite], only: &[String], wants_trace: bool) -> Result<Built> {
        for (path, original) in std::mem::take(&mut self.altered) {
            project::write_whole(&self.root.join(path), original)?;
        }
        let mut project = Project { root: self.root.clone(), ..self.project.clone() };
        for Rewrite { path, before, after } in rewrites {
            self.altered.insert(path.clone(), before.clone());
            project::write_whole(&self.root.join(path), after)?;
            if let Some(source) = project.sources.iter_mut().find(|source| source.path == *path) {
                source.text = String::from_utf8_lossy(after).trim_start_matches('\u{feff}').to_owned();
            }
        }
        let out = build::scratch_folder()?;
        let configuration = match wants_trace {
            true => record::configuration(&project, out.path())?,
            false => format!("{}launches\t{}\n", record::describe(&project)?, out.path().display()),
        };
        let run = self.build.run(&Job {
            root: &self.root,
            configuration: &configuration,
            classes: if only.is_empty() { Classes::ALL } else { Classes::Only(only) },
            purpose: Purpose::Rehearsal,
        })?;
        let launches = launch::read(out.path())?;
        let is_whole = wants_trace && run.succeeded && run.completed().is_ok();
        let trace = is_whole.then(|| record::read(&project, out.path())).transpose()?.map(|recording| recording.trace);
        Ok(Built { project, run, launches, trace })
    }
}
