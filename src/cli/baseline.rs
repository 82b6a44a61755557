//! `assertgap baseline`.

use std::path::PathBuf;

use super::check::{Evidence, require_tests};
use super::proof::load_proof;
use super::{Status, note, print};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::report::check::count;
use crate::rules::{self, Analysis, Scope};
use crate::triage::{self, Baseline, Mending, Review};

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
    /// Only remove the entries that are mended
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
    let existing = if args.prune { Some(Baseline::read(&path)?) } else { Baseline::read(&path).ok() };
    let (mut baseline, mut mending) = current_findings(args, &project)?;
    let mut outcome = "Accepted".to_owned();
    match existing {
        Some(mut existing) if args.prune => {
            let before = existing.size();
            let undecided = existing.prune(&baseline, &mut mending);
            if undecided > 0 {
                let findings = count(undecided, "finding");
                note(&format!("Keeping {findings} that only a fresh trace of all the tests can show to be mended"));
            }
            (outcome, baseline) = (format!("Removed {} and kept", before - existing.size()), existing);
        }
        Some(existing) => baseline.inherit(existing, &mut mending),
        None => {}
    }
    baseline.write(&path)?;
    print(&format!("{outcome} {} in {}\n", count(baseline.size(), "finding"), path.display()))?;
    Ok(Status::Clean)
}

/// With a trace, also holds what source alone finds, since the hook and other machines run without that trace.
fn current_findings<'a>(args: &Args, project: &'a Project) -> Result<(Baseline, Mending<'a>)> {
    let loaded = args.evidence.load(project)?;
    let proof = load_proof(project, loaded.as_ref())?;
    let scopes: &[Scope] = if args.strict || args.prune { &[Scope::Gaps, Scope::Strict] } else { &[Scope::Gaps] };
    let mut baseline = Baseline::default();
    let mut accept = |analysis: &Analysis, found_by| {
        for &scope in scopes {
            baseline.accept(project, &Review::new(project, analysis, scope).findings, scope, found_by);
        }
    };
    let mut analysis = Analysis::new(project, None)?;
    let review = Review::new(project, &analysis, Scope::Gaps);
    require_tests(&review)?;
    warn_of_skipped(args, &review)?;
    accept(&analysis, rules::Evidence::Static);
    if let Some(loaded) = &loaded {
        analysis = Analysis::new(project, Some(&loaded.trace))?;
        accept(&analysis, rules::Evidence::Trace);
    }
    if let Some(proof) = &proof {
        let survivors: Vec<_> = proof.survivors().map(|fault| rules::proved::finding(project, fault)).collect();
        baseline.accept(project, &survivors, Scope::Gaps, rules::Evidence::Trace);
    }
    let analysis = analysis.with_proof(proof.as_ref());
    Ok((baseline, Mending::new(project, &analysis, loaded.as_ref())))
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
