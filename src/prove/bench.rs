//! Lists the faults in a build's classes, and sets up a runner that has some of them compiled in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Fault;
use super::faults::{self, Planned};
use crate::error::{Error, Result};
use crate::project::{Project, Source};
use crate::runner::{Runner, Site};
use crate::trace::launch::Launch;

/// A finished build.
pub struct Bench<'a> {
    pub project: &'a Project,
    pub launches: Vec<Launch>,
    pub agent: &'a Path,
}

impl Bench<'_> {
    /// A runner in which each fault goes by its index. `configuration` holds more lines for the agent.
    pub fn runner(&self, faults: &[&Fault], configuration: &str) -> Result<Runner> {
        let paths: BTreeSet<&str> = faults.iter().map(|fault| fault.path.as_str()).collect();
        let sources: Vec<&Source> = paths.into_iter().filter_map(|path| self.project.source(path)).collect();
        let all: Vec<Planned> = self.faults_of(&sources)?.into_iter().flatten().flatten().collect();
        let planned = |fault: &&Fault| {
            let is_it = |Planned { fault: other, .. }: &&Planned| {
                (&other.path, &other.span, &other.replacement) == (&fault.path, &fault.span, &fault.replacement)
            };
            let gone = || Error::new(format!("{}:{} has changed since it was proved", fault.path, fault.line));
            all.iter().find(is_it).ok_or_else(|| gone().with_help("run `assertgap prove`"))
        };
        self.compile_in(&faults.iter().map(planned).collect::<Result<Vec<_>>>()?, configuration)
    }

    pub(super) fn compile_in(&self, faults: &[&Planned], configuration: &str) -> Result<Runner> {
        let places = faults.iter().enumerate().flat_map(|(id, it)| it.places.iter().map(move |place| (id, place)));
        let lines: String = places.map(|(id, place)| format!("fault\t{id}\t{place}\n")).collect();
        Runner::new(self.project, self.launches.clone(), self.agent, &(lines + configuration))
    }

    /// For each source its faults, or why it cannot be read.
    pub(super) fn faults_of(&self, sources: &[&Source]) -> Result<Vec<std::result::Result<Vec<Planned>, String>>> {
        let mut by_module: BTreeMap<&str, Vec<(String, &str)>> = BTreeMap::new();
        for source in sources {
            by_module.entry(&source.module).or_default().push((source.package_path(), &source.path));
        }
        let runner = self.compile_in(&[], "")?;
        let mut worker = runner.worker(0);
        let mut sites: BTreeMap<String, Vec<Site>> = BTreeMap::new();
        for (module, mut files) in by_module {
            for location in self.locations(module) {
                if !files.is_empty() {
                    for site in worker.sites(&location, &files)? {
                        sites.entry(site.path.clone()).or_default().push(site);
                    }
                    files.retain(|(_, path)| !sites.contains_key(*path));
                }
            }
        }
        let find = |source: &&Source| faults::find(source, sites.get(&source.path).cloned().unwrap_or_default());
        Ok(sources.par_iter().map(find).collect())
    }

    /// The likeliest first.
    fn locations(&self, module: &str) -> Vec<PathBuf> {
        let folder = self.project.root.join(module);
        let entries = || self.launches.iter().flat_map(|launch| &launch.class_path).cloned();
        let mut own: Vec<PathBuf> = entries().filter(|entry| entry.starts_with(&folder)).collect();
        // A module that no test depends on is on no class path.
        own.extend(self.project.class_folders().into_iter().filter(|it| it.starts_with(&folder) && it.is_dir()));
        own.sort_by_key(|entry| (!entry.is_dir(), entry.iter().count()));
        let elsewhere = entries().filter(|entry| entry.is_dir() && !entry.starts_with(&folder));
        let mut seen = BTreeSet::new();
        own.into_iter().chain(elsewhere).filter(|entry| seen.insert(entry.clone())).collect()
    }
}
