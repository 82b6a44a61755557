//! `assertgap hook`.

use std::path::PathBuf;

use super::{Status, print};
use crate::error::Result;
use crate::project::{Project, hook};

const EXAMPLES: &str = "\
Examples:
  assertgap hook install
  assertgap hook install --strict backend
  assertgap hook uninstall";

/// Run `check --staged` before each git commit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add the hook; one that is already there is kept, and runs first
    Install {
        /// A folder of the project [default: .]
        path: Option<PathBuf>,
        /// Make the hook check with --strict
        #[arg(long)]
        strict: bool,
    },
    /// Remove the hook, and put back the one that it kept
    Uninstall {
        /// A folder of the project [default: .]
        path: Option<PathBuf>,
    },
}

pub fn run(args: &Args) -> Result<Status> {
    let outcome = match &args.action {
        Action::Install { path, strict } => {
            hook::install(&Project::open(path.as_slice())?.root, if *strict { &["--strict"] } else { &[] })?
        }
        Action::Uninstall { path } => hook::uninstall(&Project::open(path.as_slice())?.root)?,
    };
    print(&format!("{outcome}\n"))?;
    Ok(Status::Clean)
}
