//! `assertgap completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, print};
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  assertgap completions bash > ~/.local/share/bash-completion/completions/assertgap
  assertgap completions fish > ~/.config/fish/completions/assertgap.fish";

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "assertgap", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Clean)
}
