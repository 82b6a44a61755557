//! Makes a trace: one run of the build, with the agent recording.

use std::path::Path;

use super::build::{self, Build, Job, Purpose, Run};
use super::record::{self, Recording};
use super::{agreement, launch, ties};
use crate::error::{Error, Result};
use crate::flow::Flow;
use crate::project::{self, Project};
use crate::resolve::Program;

/// Keeps the build's output in the project's `.assertgap` folder.
pub fn run(project: &Project, build: &Build) -> Result<Recording> {
    let out = build::scratch_folder()?;
    let configuration = record::configuration(project, out.path())?;
    let run =
        build.run(&Job { root: &project.root, configuration: &configuration, only: &[], purpose: Purpose::Trace })?;
    let log = project.own_folder()?.join("build.log");
    project::write_whole(&log, &run.log)?;
    run.completed().and_then(|()| run.failed_only_by_tests()).map_err(|error| point_to_log(error, &log))?;

    let mut recording = conclude(project, out.path(), &run, Some(build.command_line()))?;
    if !run.succeeded && build.goes_past_failures() {
        recording.notes.push(run.failure("the build stopped, so later modules may be missing").message);
    }
    Ok(recording)
}

/// Reads what the agent recorded, and holds it against the build's reports and the sources. Stores the launches.
pub fn conclude(project: &Project, out: &Path, run: &Run, command: Option<String>) -> Result<Recording> {
    launch::save(project, launch::read(out)?, command)?;
    let mut recording = record::read(project, out)?;
    agreement::apply_reports(&mut recording.trace, &run.reports);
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
