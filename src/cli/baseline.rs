//! `assertgap baseline`.

use std::path::PathBuf;

use super::check::{Evidence, require_tests};
use super::{Status, note, print};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::report::check::count;
use crate::rules::{Analysis, Scope};
use crate::triage::{self, Baseline, Review};

const EXAMPLES: &str = "\
Examples:
  assertgap baseline            Accept every finding; commit assertgap-baseline.json
  assertgap baseline --prune    Drop what has been mended, so that it cannot come back unseen";

/// Accept today's findings, so that `check` reports only new ones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder of the project; the baseline always covers all of it [default: .]
    path: Option<PathBuf>,
    /// Also accept what `check --strict` reports
    #[arg(long)]
    strict: bool,
    /// Only remove the entries that no longer match a finding
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    evidence: Evidence,
    /// The file to write or prune [default: assertgap-baseline.json in the project's root]
    #[arg(long, value_name = "FILE", visible_alias = "output")]
    baseline: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let project = Project::open(args.path.as_slice())?;
    triage::check_rule_names(&project)?;
    let path = args.baseline.clone().unwrap_or_else(|| project.root.join(Baseline::FILE_NAME));
    let existing = args.prune.then(|| Baseline::read(&path)).transpose()?;
    let current = current_findings(args, &project)?;
    let (baseline, outcome) = match existing {
        None => (current, "Accepted".to_owned()),
        Some(mut existing) => {
            let removed = existing.prune(&current);
            (existing, format!("Removed {removed} and kept"))
        }
    };
    baseline.write(&path)?;
    print(&format!("{outcome} {} in {}\n", count(baseline.size(), "finding"), path.display()))?;
    Ok(Status::Clean)
}

/// With a trace, also holds what source alone finds, since the hook and other machines run without that trace.
fn current_findings(args: &Args, project: &Project) -> Result<Baseline> {
    let trace = args.evidence.load(project)?;
    let scopes: &[Scope] = if args.strict || args.prune { &[Scope::Gaps, Scope::Strict] } else { &[Scope::Gaps] };
    let mut baseline = Baseline::default();
    for trace in trace.iter().map(|loaded| Some(&loaded.trace)).chain([None]) {
        let analysis = Analysis::new(project, trace)?;
        for &scope in scopes {
            let review = Review::new(project, &analysis, scope);
            if trace.is_none() && scope == Scope::Gaps {
                require_tests(&review)?;
                warn_of_skipped(args, &review)?;
            }
            baseline.accept(project, &review.findings, scope);
        }
    }
    Ok(baseline)
}

/// A file that is being edited must not make its findings look mended.
fn warn_of_skipped(args: &Args, review: &Review) -> Result<()> {
    for skipped in &review.skipped {
        let message = format!("Skipped {}: {}", skipped.path, skipped.reason);
        if args.prune {
            return Err(Error::new(format!("cannot prune. {message}"))
                .with_help("mend the file, or add it to `exclude` in assertgap.toml"));
        }
        note(&message);
    }
    Ok(())
}
