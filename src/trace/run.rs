//! Makes a trace: one run of the build, with the agent recording.

use std::path::Path;

use super::build::{self, Build, Job, Purpose};
use super::record::{self, Recording};
use super::store;
use crate::error::{Error, Result};
use crate::project::{self, Project};

/// Keeps the build's output in the project's `.assertgap` folder.
pub fn run(project: &Project, build: &Build) -> Result<Recording> {
    let out = build::scratch_folder()?;
    let configuration = record::configuration(project, out.path())?;
    let run =
        build.run(&Job { root: &project.root, configuration: &configuration, only: &[], purpose: Purpose::Trace })?;
    let log = store::own_folder(project)?.join("build.log");
    project::write_whole(&log, &run.log)?;
    run.completed().and_then(|()| run.failed_only_by_tests()).map_err(|error| point_to_log(error, &log))?;

    let mut recording = record::read(project, out.path())?;
    if !run.succeeded && build.goes_past_failures() {
        recording.notes.push(run.failure("the build stopped, so later modules may be missing").message);
    }
    build::stop_if_interrupted()?;
    Ok(recording)
}

fn point_to_log(error: Error, log: &Path) -> Error {
    let advice = error.help.as_ref().map(|help| format!("{help}; ")).unwrap_or_default();
    error.with_help(format!("{advice}the build's output is in {}, and no trace was replaced", log.display()))
}
