//! Makes a trace of a build that one of the plugins runs in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::build::{self, HostedRun, Run};
use super::record::{self, Recording};
use super::{class_name, launch, run, store, test_files};
use crate::error::Result;
use crate::project::{self, Project, Role, Source, digest};

const RAN_WITHOUT_AGENT: &str =
    "they ran without the agent, as they do when Surefire's `forkCount` is 0 or its `debugForkedProcess` is set";

/// What became of the runs.
#[derive(Default)]
pub struct Collected {
    /// None if the stored trace stands.
    pub recording: Option<Recording>,
    pub warnings: Vec<String>,
}

/// Readies a folder for one run of tests, and returns the options for its JVMs.
pub fn attach(project: &Project, folder: &Path) -> Result<Vec<String>> {
    let run = HostedRun::at(folder);
    // Other modules may be half compiled yet, so their classes are read when the runs are collected.
    let options = run.prepare(project, &record::configuration_of_tests(project, &run.out())?)?;
    run.stamp(written_sources(project))?;
    Ok(options)
}

/// Stores the trace of the runs that this build made or found up to date, and of others since the last edit.
pub fn collect(project: &Project, of_this_build: &[PathBuf]) -> Result<Collected> {
    let sources = written_sources(project);
    let (mut runs, mut collected) = (Vec::new(), Collected::default());
    for (module, described) in project.layout.declared.description.modules() {
        for (folder, reports) in described.runs() {
            let run = HostedRun::at(folder);
            if !run.is_about(sources) && of_this_build.iter().any(|it| it == folder) {
                match run.stamped().and_then(|start| edited_since(project, module, start)) {
                    Some(source) => collected.lacks(reports, &format!("{} was edited during the build", source.path)),
                    None => run.stamp(sources)?,
                }
            }
            runs.extend(run.is_about(sources).then_some((run, reports)));
        }
    }

    let files: Vec<_> = runs.iter().flat_map(|(run, _)| run.records()).collect();
    let (receipt, state) = (project.own_folder()?.join("collected"), digest((sources, &files)).to_string());
    let has_trace = !project::files_below(&store::default_folder(project), store::EXTENSION).is_empty();
    if has_trace && !files.is_empty() && project::read_text(&receipt).is_ok_and(|last| last == state) {
        return Ok(collected);
    }
    collected.join(project, &runs)?;
    if let Some(recording) = &collected.recording {
        store::save(&recording.trace, &store::default_folder(project))?;
        project::write_whole(&receipt, state)?;
    }
    Ok(collected)
}

impl Collected {
    fn join(&mut self, project: &Project, runs: &[(HostedRun, &Path)]) -> Result<()> {
        let (mut whole, mut reports) = (Vec::new(), Vec::new());
        for (run, folder) in runs {
            let reported = run.reports_in(folder);
            match run.check_whole() {
                Err(cause) => self.lacks(folder, &cause.message),
                Ok(()) if !run.records().is_empty() => {
                    whole.push(run);
                    reports.extend(reported);
                }
                Ok(()) if !reported.is_empty() => self.lacks(folder, RAN_WITHOUT_AGENT),
                Ok(()) => {}
            }
        }
        if whole.is_empty() {
            return Ok(());
        }
        let work = build::scratch_folder()?;
        let all = HostedRun::at(work.path());
        all.run_empty(project, &record::configuration(project, &all.out())?)?;
        let test_classes: BTreeSet<String> = test_files(project).map(class_name).collect();
        let run = Run::of(true, String::new(), all.absorb(&whole)?, reports, &test_classes);
        if !run.journal.outcomes.is_empty() {
            let take = run::Take::read(project, &all.out(), &run, launch::read(&all.out())?)?;
            self.recording = Some(run::conclude(project, take, &run, None)?);
        }
        Ok(())
    }

    fn lacks(&mut self, reports: &Path, cause: &str) {
        self.warnings.push(format!("the trace lacks the tests of {}: {cause}", reports.display()));
    }
}

/// Changes with the sources, the settings, the build's description and the stored results.
pub fn fingerprint_of_findings(project: &Project, further_files: &[PathBuf]) -> u64 {
    let sources = project.sources.iter().chain(&project.foreign_tests);
    let sources: Vec<_> = sources.map(|source| (&source.path, &source.module, source.role, source.hash())).collect();
    let skipped: Vec<_> = project.skipped.iter().map(|skipped| (&skipped.path, &skipped.reason)).collect();
    let libraries: Vec<_> = project.settings.libraries.iter().map(|library| &library.text).collect();
    let stored = ["trace", "proof", "cache/fixes.json"].map(|name| project.root.join(".assertgap").join(name));
    let stored = stored.iter().flat_map(|path| project::files_below(path, ""));
    let files = stored.chain(further_files.iter().cloned()).chain([project.root.join("assertgap.toml")]);
    let version = |file: PathBuf| (fs::metadata(&file).ok().map(|it| (it.len(), it.modified().ok())), file);
    let modules: Vec<_> = project.layout.declared.description.modules().collect();
    digest((sources, skipped, libraries, modules, files.map(version).collect::<Vec<_>>()))
}

fn written_sources(project: &Project) -> u64 {
    digest(written(project).map(|source| (&source.path, source.hash())).collect::<Vec<_>>())
}

/// Generated sources are left out, as they appear while the build goes on.
fn written(project: &Project) -> impl Iterator<Item = &Source> {
    project.sources.iter().chain(&project.foreign_tests).filter(|source| source.role != Role::Generated)
}

/// Only among the code that the module's tests can load: a formatter may rewrite that of a later module.
fn edited_since<'p>(project: &'p Project, module: &str, start: SystemTime) -> Option<&'p Source> {
    let (loaded, since) = (project.layout.declared.description.loaded_by(module), start..SystemTime::now());
    let edited = |source: &Source| fs::metadata(project.root.join(&source.path)).and_then(|file| file.modified());
    written(project)
        .filter(|it| loaded.contains(&it.module.as_str()))
        .find(|it| edited(it).is_ok_and(|at| since.contains(&at)))
}
