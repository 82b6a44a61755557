//! Gets the trace and the launches that faults are tried on, with as little of a build as will do.

use super::basis::Basis;
use crate::error::{Error, Result};
use crate::project::{Project, Role};
use crate::trace::launch::{self, Launch, Launches};
use crate::trace::{self, Build, Loaded, Origin, Progress, Recording, Renewal, Trace};

/// Whether the trace is of exactly today's sources.
pub fn is_current(project: &Project, loaded: &Loaded) -> bool {
    let Loaded { trace, stale, .. } = loaded;
    let written = project.sources.iter().filter(|source| source.role != Role::Generated);
    trace.origin == Origin::Agent && stale.is_empty() && written.count() == trace.files.len() + trace.test_files.len()
}

/// Unless the user `chose` the command, a current trace of another one serves too.
pub fn ensure(project: &Project, build: &Build, stored: Option<Loaded>, chose: bool) -> Result<(Trace, Vec<Launch>)> {
    let is_alike = |launches: &Launches| launches.command == Some(build.command_line());
    let renewal = match stored.zip(launch::load(project)).filter(|(loaded, launches)| launches.serve(&loaded.trace)) {
        Some((loaded, launches))
            if is_current(project, &loaded) && launches.is_fresh(project) && (!chose || is_alike(&launches)) =>
        {
            if let Some(other) = launches.command.as_ref().filter(|_| !is_alike(&launches)) {
                build.report(Progress::Stage(&format!("note: only the tests of `{other}` are traced, and tried")));
            }
            return Ok((loaded.trace, launches.all));
        }
        Some((Loaded { trace, stale, .. }, launches)) if is_alike(&launches) && trace.origin == Origin::Agent => {
            let outdated = Basis::new(project, &trace).outdated_tests(&stale);
            Renewal::plan(trace, launches.all, &outdated)
        }
        _ => None,
    };
    let recording = record(project, build, renewal)?;
    trace::save(&recording.trace, &trace::default_folder(project))?;
    recording.notes.iter().for_each(|text| build.report(Progress::Stage(&format!("note: {text}"))));
    let loaded = trace::require(project, &[])?;
    if let Some(path) = loaded.stale.first() {
        return Err(Error::new(format!("the build did not compile today's {path}"))
            .with_help("clean the build's output, and keep only tests.trace in .assertgap/trace"));
    }
    let launches = launch::load(project).filter(|launches| launches.is_fresh(project) && !launches.all.is_empty());
    let launches = launches.ok_or_else(|| {
        Error::new("the agent could not record how the build starts its tests, or the project changed meanwhile")
            .with_help("if the setting `trace.agent-jar` names an agent, it must be this release's")
    })?;
    Ok((loaded.trace, launches.all))
}

fn record(project: &Project, build: &Build, renewal: Option<Renewal>) -> Result<Recording> {
    let running = format!("Running `{}` with the agent", build.command_line());
    if let Some(renewal) = renewal {
        let spared = renewal.spared.len();
        build.report(Progress::Stage(&format!(
            "{running}. Test classes that no edit affects, and are spared: {spared}"
        )));
        if let Some(recording) = trace::renew(project, build, renewal)? {
            return Ok(recording);
        }
        build.report(Progress::Stage("Other tests ran or failed than before, perhaps because of the spared classes"));
    }
    build.report(Progress::Stage(&running));
    trace::run(project, build)
}
