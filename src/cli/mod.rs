//! Arguments, progress and exit status. One file for each command.

mod baseline;
mod check;
mod completions;
mod coverage;
mod explain;
mod fix;
mod hook;
mod plugin;
mod pre_commit;
mod progress;
mod proof;
mod proof_output;
mod prove;
mod reduce;
mod study;
mod trace;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  assertgap check                       Find the gaps in this project, from source alone
  assertgap check --diff origin/main    Only those that this branch causes
  assertgap trace                       Run the tests under the agent, for the commands that need a trace
  assertgap prove                       Try faults in the code, and show those that no test notices
  assertgap explain unchecked-state     Learn a rule

Exit status: 0 when clean, 1 for findings or a missed threshold, 2 when the command could not do its job.";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Trace(trace::Args),
    Prove(prove::Args),
    Coverage(coverage::Args),
    Reduce(reduce::Args),
    Study(study::Args),
    Fix(fix::Args),
    Explain(explain::Args),
    Baseline(baseline::Args),
    Hook(hook::Args),
    Completions(completions::Args),
    Plugin(plugin::Args),
}

/// How a command that did its job ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Findings = 1,
}

/// Runs the command line of this process.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Prove(args) => prove::run(&args),
        Command::Coverage(args) => coverage::run(&args),
        Command::Reduce(args) => reduce::run(&args),
        Command::Study(args) => study::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Baseline(args) => baseline::run(&args),
        Command::Hook(args) => hook::run(&args),
        Command::Completions(args) => completions::run(&args),
        Command::Plugin(args) => plugin::run(&args),
    };
    match outcome {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            note(&format!("error: {error}"));
            if let Some(help) = error.help {
                note(&format!("help: {help}"));
            }
            ExitCode::from(2)
        }
    }
}

/// Writes a result to stdout. A reader that has stopped reading is no error.
fn print(text: &str) -> Result<()> {
    print_bytes(text.as_bytes())
}

fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!("cannot print: {cause}"))),
        _ => Ok(()),
    }
}

/// Writes a line to stderr, where a failure has nowhere to be reported.
fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
