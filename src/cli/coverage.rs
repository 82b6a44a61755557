//! `assertgap coverage`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::proof::load_proof;
use super::{Status, note, print};
use crate::error::{Error, Result};
use crate::metrics::coverage::Coverage;
use crate::project::Project;
use crate::report::coverage::{jacoco, json, lcov, terminal};
use crate::trace::{self, Origin, Outcome, Trace};

/// Show which lines the tests run, which they check, and which are blind
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assertgap coverage
  assertgap coverage src/main/java/shop --all
  assertgap coverage --trace shards --fail-under 70
  assertgap coverage --format lcov > checked.info")]
pub struct Args {
    /// The project, or files and folders in it [default: .]
    paths: Vec<PathBuf>,

    /// A trace, a folder of traces, or Teamscale or LCOV coverage; repeat it to merge [default: .assertgap/trace]
    #[arg(long, value_name = "PATH")]
    trace: Vec<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Terminal)]
    format: Format,

    /// Exit with 1 if a smaller share of the executable lines is checked. A stale trace is refused
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_under: Option<f64>,

    /// List every package, class, file and blind line, not only the worst
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Terminal,
    Json,
    /// LCOV in which a hit is a checked line
    Lcov,
    /// JaCoCo XML in which a covered line is a checked line
    #[value(alias = "jacoco-xml")]
    Jacoco,
}

pub fn run(args: &Args) -> Result<Status> {
    let project = Project::open(&args.paths)?;
    let loaded = trace::require(&project, &args.trace)?;
    loaded.notes.iter().cloned().chain(trace_notes(&loaded.trace)).for_each(|text| note(&format!("note: {text}")));
    let mut coverage = Coverage::proved(&loaded.trace, load_proof(&project, Some(&loaded))?.as_ref());
    coverage.narrow(|path| project.selects(path));
    if coverage.files.is_empty() {
        return Err(Error::new("the trace has no production code in these paths"));
    }
    let needs_checked_lines = args.fail_under.is_some() || matches!(args.format, Format::Lcov | Format::Jacoco);
    if needs_checked_lines && coverage.origin != Origin::Agent {
        return Err(Error::new(
            "--fail-under, LCOV and JaCoCo XML are about checked lines, which imported coverage lacks",
        ));
    }
    if args.fail_under.is_some() {
        loaded.require_fresh(&project)?;
    }
    let limit = if args.all { usize::MAX } else { terminal::BRIEF };
    print(&match args.format {
        Format::Terminal => terminal::render(&project, &coverage, &loaded.stale, limit),
        Format::Json => json::render(&coverage, &loaded.stale),
        Format::Lcov => lcov::render(&coverage),
        Format::Jacoco => jacoco::render(&coverage),
    })?;
    Ok(args.fail_under.map_or(Status::Clean, |threshold| hold_against(&coverage, threshold)))
}

fn trace_notes(trace: &Trace) -> impl Iterator<Item = String> {
    let failed = trace.tests.iter().filter(|test| test.outcome > Outcome::Passed).count();
    let inexact = trace.tests.iter().filter(|test| test.inexact.is_some()).count();
    let notes = [(failed, "failed, which check nothing"), (inexact, "were only partly followed")];
    notes.into_iter().filter(|&(count, _)| count > 0).map(|(count, fate)| format!("tests that {fate}: {count}"))
}

fn hold_against(coverage: &Coverage, threshold: f64) -> Status {
    let total = coverage.total();
    if (total.checked * 100) as f64 / total.executable as f64 >= threshold {
        return Status::Clean;
    }
    note(&format!("checked coverage is {}, under {threshold}%", terminal::percent(total.checked, total.executable)));
    Status::Findings
}

pub fn parse_percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
