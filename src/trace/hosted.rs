//! Makes a trace of a build that one of the plugins runs in.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::build::{self, HostedRun, Run};
use super::record::{self, Recording};
use super::{class_name, run, store, test_files};
use crate::error::Result;
use crate::project::{self, Project, Role};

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
    of_this_build.iter().try_for_each(|folder| HostedRun::at(folder).stamp(sources))?;
    let described = project.layout.declared.description.modules().flat_map(|(_, module)| module.runs());
    let mut runs: Vec<_> = described.map(|(folder, reports)| (HostedRun::at(folder), reports)).collect();
    runs.retain(|(run, _)| run.is_about(sources));

    let files: Vec<_> = runs.iter().flat_map(|(run, _)| run.records()).collect();
    let (receipt, state) = (store::own_folder(project)?.join("collected"), digest((sources, &files)).to_string());
    let has_trace = !project::files_below(&store::default_folder(project), store::EXTENSION).is_empty();
    if has_trace && !files.is_empty() && project::read_text(&receipt).is_ok_and(|last| last == state) {
        return Ok(Collected::default());
    }
    let collected = join(project, &runs)?;
    if let Some(recording) = &collected.recording {
        store::save(&recording.trace, &store::default_folder(project))?;
        project::write_whole(&receipt, state)?;
    }
    Ok(collected)
}

fn join(project: &Project, runs: &[(HostedRun, &Path)]) -> Result<Collected> {
    let (mut whole, mut reports, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for (run, folder) in runs {
        let (reported, is_empty) = (run.reports_in(folder), run.records().is_empty());
        match run.check_whole() {
            Err(cause) => warnings.push(format!("the trace lacks the tests of {}: {cause}", folder.display())),
            Ok(()) if is_empty => warnings.extend((!reported.is_empty()).then(|| ran_without_agent(folder))),
            Ok(()) => {
                whole.push(run);
                reports.extend(reported);
            }
        }
    }
    if whole.is_empty() {
        return Ok(Collected { recording: None, warnings });
    }
    let work = build::scratch_folder()?;
    let all = HostedRun::at(work.path());
    all.run_empty(project, &record::configuration(project, &all.out())?)?;
    let test_classes: BTreeSet<String> = test_files(project).map(class_name).collect();
    let run = Run::of(true, String::new(), all.absorb(&whole)?, reports, &test_classes);
    let recording =
        (!run.journal.outcomes.is_empty()).then(|| run::conclude(project, &all.out(), &run, None)).transpose()?;
    Ok(Collected { recording, warnings })
}

fn ran_without_agent(reports: &Path) -> String {
    format!(
        "the trace lacks the tests of {}, which ran without the agent. It needs a forked JVM, so `forkCount` must not \
         be 0, and neither the pom nor the command line may set `debugForkedProcess`",
        reports.display()
    )
}

/// Changes with what the agent is told, other than the list of sources: the classes under test stand for that.
pub fn fingerprint_of_records(project: &Project) -> Result<u64> {
    let modules: BTreeSet<&str> = project.sources.iter().map(|source| source.module.as_str()).collect();
    let bare = Project { settings: project.settings.clone(), ..Project::default() };
    let rules = record::configuration_of_tests(&bare, Path::new(""))?;
    Ok(digest((env!("CARGO_PKG_VERSION"), modules, rules, &project.settings.roots)))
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

/// Generated sources are left out, as they appear while the build goes on.
fn written_sources(project: &Project) -> u64 {
    let written = project.sources.iter().chain(&project.foreign_tests).filter(|source| source.role != Role::Generated);
    digest(written.map(|source| (&source.path, source.hash())).collect::<Vec<_>>())
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}
