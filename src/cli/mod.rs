//! Arguments, progress and exit status. One file for each command.

mod check;
mod coverage;
mod explain;
mod fix;
mod progress;
mod reduce;
mod study;
mod trace;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{Error, Result};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Trace(trace::Args),
    Coverage(coverage::Args),
    Reduce(reduce::Args),
    Study(study::Args),
    Fix(fix::Args),
    Explain(explain::Args),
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
        Command::Coverage(args) => coverage::run(&args),
        Command::Reduce(args) => reduce::run(&args),
        Command::Study(args) => study::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Explain(args) => explain::run(&args),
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
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!("cannot print: {cause}"))),
        _ => Ok(()),
    }
}

/// Writes a line to stderr, where a failure has nowhere to be reported.
fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
