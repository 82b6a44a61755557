//! Makes a trace: one run of the build, with the agent recording.

use std::collections::BTreeSet;
use std::path::Path;

use super::build::{self, Build, Classes, Job, Purpose, Run};
use super::launch::{self, Launch};
use super::record::{self, Recording};
use super::renewal::Renewal;
use super::{agreement, ties};
use crate::error::{Error, Result};
use crate::flow::Flow;
use crate::project::{self, Project};
use crate::resolve::Program;

/// What the agent recorded in one build.
pub struct Take {
    pub recording: Recording,
    pub launches: Vec<Launch>,
}

/// Keeps the build's output in the project's `.assertgap` folder.
pub fn run(project: &Project, build: &Build) -> Result<Recording> {
    let (run, take) = run_build(project, build, Classes::ALL)?;
    conclude(project, take, &run, Some(build.command_line()))
}

/// Spares some test classes, and takes them from the earlier trace. None if the rest did not run as they used to.
pub fn renew(project: &Project, build: &Build, renewal: Renewal) -> Result<Option<Recording>> {
    let (run, take) = run_build(project, build, Classes::AllBut(&renewal.spared))?;
    renewal.complete(take).map(|take| conclude(project, take, &run, Some(build.command_line()))).transpose()
}

fn run_build(project: &Project, build: &Build, classes: Classes) -> Result<(Run, Take)> {
    let out = build::scratch_folder()?;
    let whole = record::configuration(project, out.path())?;
    // While one module's tests run, the classes of a later module are still those of the last build.
    let has_modules = project.sources.iter().map(|source| &source.module).collect::<BTreeSet<_>>().len() > 1;
    let configuration = if has_modules { &record::configuration_of_tests(project, out.path())? } else { &whole };
    let run = build.run(&Job { root: &project.root, configuration, classes, purpose: Purpose::Trace })?;
    let log = project.own_folder()?.join("build.log");
    project::write_whole(&log, &run.log)?;
    run.completed().and_then(|()| run.failed_only_by_tests()).map_err(|error| point_to_log(error, &log))?;

    let launches = launch::read(out.path())?;
    if has_modules {
        build.describe_classes(launches.first().map_or("java".as_ref(), |launch| &launch.java), &whole)?;
    }
    let mut take = Take::read(project, out.path(), &run, launches)?;
    if !run.succeeded && build.goes_past_failures() {
        take.recording.notes.push(run.failure("the build stopped, so later modules may be missing").message);
    }
    Ok((run, take))
}

impl Take {
    /// The build's reports have the last word on what failed.
    pub fn read(project: &Project, out: &Path, run: &Run, launches: Vec<Launch>) -> Result<Self> {
        let mut recording = record::read(project, out)?;
        agreement::apply_reports(&mut recording.trace, &run.reports);
        Ok(Self { recording, launches })
    }
}

/// Holds what the agent recorded against the sources. Stores the launches.
pub fn conclude(project: &Project, take: Take, run: &Run, command: Option<String>) -> Result<Recording> {
    let Take { mut recording, launches } = take;
    launch::save(project, launches, command)?;
    let flow = Flow::new(Program::new(project)?);
    let classes = flow.test_classes();
    ties::add_ties(&mut recording.trace, &flow.program, &classes);
    let on_old_classes = agreement::disown_old_classes(&mut recording, project, &flow.program);
    recording.notes.extend(agreement::missing_tests(&recording.trace, run, &classes));
    recording.notes.extend(on_old_classes);
    build::stop_if_interrupted()?;
    Ok(recording)
}

fn point_to_log(error: Error, log: &Path) -> Error {
    let advice = error.help.as_ref().map(|help| format!("{help}; ")).unwrap_or_default();
    error.with_help(format!("{advice}the build's output is in {}, and no trace was replaced", log.display()))
}
