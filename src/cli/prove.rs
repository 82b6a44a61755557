//! `assertgap prove`.

use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::Status;
use super::progress::Display;
use super::proof_output::OutputArgs;
use crate::error::{Context, Result};
use crate::project::{self, Project, Role};
use crate::prove::Job;
use crate::reduce;
use crate::trace::Progress;
use crate::trace::build::scratch_folder;

/// Put small faults into the code, and show those that no test notices, each with its cause
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assertgap prove
  assertgap prove src/main/java/shop/Cart.java
  assertgap prove --diff origin/main --report markdown=comment.md
  assertgap prove --fail-under 80 -- ./mvnw -Pintegration verify")]
pub struct Args {
    /// The files or folders whose faults to try [default: .]
    paths: Vec<PathBuf>,
    /// Only the faults that the changes since the branch left REF touch
    #[arg(long, value_name = "REF")]
    diff: Option<String>,
    /// Only the faults that the staged changes touch, in the code as it is staged
    #[arg(long)]
    staged: bool,
    /// Find every test that kills each fault, as `study` needs
    #[arg(long)]
    full: bool,
    /// Try only one share of the faults, as in 2/4
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// How many JVMs run tests at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    output: OutputArgs,
    /// The command that runs the tests, from the project's root [default: Maven's or Gradle's]
    #[arg(last = true, value_name = "BUILD COMMAND")]
    command: Vec<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let on_disk = Project::open(&args.paths)?;
    let baseline = args.output.baseline(&on_disk)?;
    let mut project = on_disk.clone();
    let change = match (args.staged, args.diff.as_deref()) {
        (true, reference) => Some(project.stage(reference)?),
        (false, reference) => reference.map(|reference| project.change_since(reference)).transpose()?,
    };
    let (display, scratch) = (Display::new(), scratch_folder()?);
    let copy = if args.staged { copy_if_unstaged(&on_disk, &project, scratch.path(), &display)? } else { None };
    let job = Job {
        project: copy.as_ref().unwrap_or(&project),
        command: &args.command,
        change: change.as_ref(),
        is_full: args.full,
        shard: args.shard,
        workers: args.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get),
        favourites: reduce::likely_tier,
        watcher: &|progress| display.show(progress),
    };
    let proof = job.run()?;
    drop(display);
    args.output.finish(&project, proof, baseline.as_ref(), change.is_some())
}

/// A build reads the disk, so it needs a copy that holds what is staged.
fn copy_if_unstaged(on_disk: &Project, staged: &Project, folder: &Path, display: &Display) -> Result<Option<Project>> {
    let written = |project: &Project| {
        let sources = project.sources.iter().filter(|source| source.role != Role::Generated);
        sources.map(|source| (source.path.clone(), source.hash())).collect::<BTreeSet<_>>()
    };
    let (there, wanted) = (written(on_disk), written(staged));
    if there == wanted {
        return Ok(None);
    }
    display.show(Progress::Stage("Some edits are not staged, so this builds a copy without them"));
    let root = project::copy_tree(&on_disk.root, folder)?;
    for (path, _) in there.difference(&wanted) {
        fs::remove_file(root.join(path)).context(|| format!("cannot prepare the copy of {path}"))?;
    }
    for source in wanted.difference(&there).filter_map(|(path, _)| staged.source(path)) {
        project::write_whole(&root.join(&source.path), &source.text)?;
    }
    Ok(Some(Project { root, ..staged.clone() }))
}

fn parse_shard(text: &str) -> std::result::Result<(usize, usize), String> {
    let numbers = text.split_once('/').and_then(|(share, shares)| share.parse().ok().zip(shares.parse().ok()));
    numbers
        .filter(|&(share, shares)| (1..=shares).contains(&share))
        .ok_or("expected K/N, with K from 1 to N".to_owned())
}
