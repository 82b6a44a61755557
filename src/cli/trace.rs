//! `assertgap trace`.

use std::fs;
use std::path::{Path, PathBuf};

use super::progress::Display;
use super::{Status, note, print};
use crate::error::{Context, Result};
use crate::project::Project;
use crate::trace::{self, Build, Outcome, Progress, Recording, Trace};

const FAILURES_SHOWN: usize = 10;

/// Run the tests once, recording what each assertion depends on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assertgap trace
  assertgap trace -- ./mvnw -Pintegration verify
  assertgap trace --out shards/1 -- ./gradlew :core:test")]
pub struct Args {
    /// The project [default: .]
    path: Option<PathBuf>,

    /// The folder to write the trace to [default: .assertgap/trace]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The command that runs the tests, from the project's root [default: Maven's or Gradle's]
    #[arg(last = true, value_name = "BUILD COMMAND")]
    command: Vec<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let project = Project::open(args.path.as_slice())?;
    let folder = args.out.clone().unwrap_or_else(|| trace::default_folder(&project));
    if args.out.is_some() {
        // Better now than after a long build.
        fs::create_dir_all(&folder).context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let Recording { trace, notes, .. } = record(&project, &args.command)?;
    trace::save(&trace, &folder)?;
    notes.iter().for_each(|text| note(&format!("note: {text}")));
    print(&summary(&trace, folder.strip_prefix(&project.root).unwrap_or(&folder)))?;
    Ok(if failures(&trace).is_empty() { Status::Clean } else { Status::Findings })
}

fn record(project: &Project, command: &[String]) -> Result<Recording> {
    let display = Display::new();
    let watcher = |progress: Progress| display.show(progress);
    let build = Build::prepare(project, command, &watcher)?;
    watcher(Progress::Stage(&format!("Running `{}` with the agent", build.command_line())));
    trace::run(project, &build)
}

fn failures(trace: &Trace) -> Vec<&str> {
    trace.tests.iter().filter(|test| test.outcome > Outcome::Passed).map(|test| test.id.as_str()).collect()
}

fn summary(trace: &Trace, folder: &Path) -> String {
    let count = |outcome| trace.tests.iter().filter(|test| test.outcome == outcome).count();
    let (passed, skipped, failures) = (count(Outcome::Passed), count(Outcome::Skipped), failures(trace));
    let failed = failures.len();
    let mut text = format!("Tests: {passed} passed, {failed} failed, {skipped} skipped. Trace: {}\n", folder.display());
    if failed > 0 {
        text += "These failed, so they prove nothing (the build's output is in .assertgap/build.log):\n";
        text.extend(failures.iter().take(FAILURES_SHOWN).map(|id| format!("  {id}\n")));
        text.extend((failed > FAILURES_SHOWN).then(|| format!("  and {} more\n", failed - FAILURES_SHOWN)));
    }
    text + "Next: `assertgap check` for missing assertions, `assertgap coverage` for blind lines.\n"
}
