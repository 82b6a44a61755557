//! `assertgap plugin`: what the Maven and Gradle plugins ask, in `Assertgap.java`. No part of the user's interface.

use std::env;
use std::path::PathBuf;

use super::progress::Display;
use super::{Status, note, print};
use crate::error::Result;
use crate::project::Project;
use crate::trace::{self, Outcome, Progress, Recording, hosted, record};
use crate::triage::Baseline;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Ready a folder for one run of tests, and print the options for its JVMs
    Attach { run: PathBuf },
    /// Make the trace, and print a summary if it is new
    Collect { runs_of_this_build: Vec<PathBuf> },
    /// Print a number that changes with all that the subject depends on
    Fingerprint { subject: Subject },
    /// Print the project's root
    Root,
    /// Build the agent, and print the path of its jar
    Agent,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    Records,
    Findings,
}

pub fn run(args: &Args) -> Result<Status> {
    let project = Project::open(&["."])?;
    let answer = match &args.question {
        Question::Attach { run } => hosted::attach(&project, run)?,
        Question::Collect { runs_of_this_build } => collect(&project, runs_of_this_build)?,
        Question::Fingerprint { subject: Subject::Records } => {
            vec![record::fingerprint(&project)?.to_string()]
        }
        Question::Fingerprint { subject: Subject::Findings } => {
            let files = [project.root.join(Baseline::FILE_NAME), env::current_exe().unwrap_or_default()];
            vec![hosted::fingerprint_of_findings(&project, &files).to_string()]
        }
        Question::Root => vec![project.root.display().to_string()],
        Question::Agent => {
            let display = Display::new();
            vec![trace::build::agent(&project, &|progress: Progress| display.show(progress))?.display().to_string()]
        }
    };
    print(&answer.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    Ok(Status::Clean)
}

fn collect(project: &Project, runs: &[PathBuf]) -> Result<Vec<String>> {
    let collected = hosted::collect(project, runs)?;
    collected.warnings.iter().for_each(|text| note(&format!("warning: {text}")));
    let Some(Recording { trace, notes, .. }) = collected.recording else { return Ok(Vec::new()) };
    notes.iter().for_each(|text| note(&format!("note: {text}")));
    let count = |outcome| trace.tests.iter().filter(|test| test.outcome == outcome).count();
    let [passed, failed, skipped] = [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(count);
    Ok(vec![format!("Traced tests: {passed} passed, {failed} failed, {skipped} skipped")])
}
