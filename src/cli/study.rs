//! `assertgap study`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::check::require_tests;
use super::proof::load_proof;
use super::{Status, note, print, reduce};
use crate::error::{Error, Result};
use crate::project::{Project, write_whole};
use crate::prove::Proof;
use crate::reduce::Criterion;
use crate::reduce::criteria::require_recorded;
use crate::reduce::mutants::Mutants;
use crate::report::check::count;
use crate::report::study as report;
use crate::rules::{Analysis, Scope};
use crate::study::Subject;
use crate::study::adequacy::{Counts, test_classes};
use crate::study::reductions::{Reductions, Sampling};
use crate::study::survivors::Survivors;
use crate::trace::{self, Loaded, Trace};
use crate::triage::Review;

/// Repeat two papers' measurements: inadequate assertions, and what assertions mean for reduction
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assertgap study
  assertgap prove --full; assertgap study --out study
  assertgap study --mutations target/pit-reports/mutations.xml --out study
  assertgap study ../shop ../bank --mutations shop.xml --mutations bank.xml --format json")]
pub struct Args {
    /// The projects, each measured by itself
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// PIT's mutations.xml, with the full matrix; give one for each project, in the same order [default: the proof of
    /// `assertgap prove --full`, if there is one]
    #[arg(long, value_name = "FILE")]
    mutations: Vec<PathBuf>,
    /// A trace of the one project; repeat it to merge shards [default: .assertgap/trace, if there is one]
    #[arg(long, value_name = "PATH")]
    trace: Vec<PathBuf>,
    /// Use source alone, and ignore any trace
    #[arg(long = "static", conflicts_with = "trace")]
    source_only: bool,
    /// How many random suites to reduce
    #[arg(long, value_name = "COUNT", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    suites: u32,
    /// Seeds the random suites, and the choice between tests that tie
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How to print the tables
    #[arg(long, value_enum, default_value = "terminal")]
    format: Format,
    /// Also write each table as CSV, and the scatter plots as SVG, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Terminal,
    Json,
    /// All the tables in one, with a record for each value
    Csv,
}

pub fn run(args: &Args) -> Result<Status> {
    args.validate()?;
    let mut subjects: Vec<Subject> = Vec::new();
    for (index, path) in args.paths.iter().enumerate() {
        let mut subject = measure(args, path, args.mutations.get(index))?;
        if subjects.iter().any(|earlier| earlier.name == subject.name) {
            subject.name = path.display().to_string();
        }
        subjects.push(subject);
    }
    print(&match args.format {
        Format::Terminal => report::terminal(&subjects),
        Format::Json => report::json(&subjects),
        Format::Csv => report::csv(&subjects),
    })?;
    if let Some(folder) = &args.out {
        let files = report::files(&subjects);
        files.iter().try_for_each(|(name, content)| write_whole(&folder.join(name), content))?;
        note(&format!("Wrote {} to {}", count(files.len(), "file"), folder.display()));
    }
    Ok(Status::Clean)
}

impl Args {
    fn validate(&self) -> Result<()> {
        let (projects, reports) = (self.paths.len(), self.mutations.len());
        if reports != 0 && reports != projects {
            return Err(Error::new(format!("{} for {}", count(reports, "PIT report"), count(projects, "project")))
                .with_help("give `--mutations` once for each project, in the same order"));
        }
        if projects > 1 && !self.trace.is_empty() {
            return Err(Error::new("`--trace` names the trace of one project, and there are several")
                .with_help("leave it out, and run `assertgap trace` in each project"));
        }
        Ok(())
    }
}

fn measure(args: &Args, path: &Path, mutations: Option<&PathBuf>) -> Result<Subject> {
    let project = Project::open(&[path])?;
    let name = project.root.file_name().unwrap_or(project.root.as_os_str()).to_string_lossy().into_owned();
    let say = |text: &str| note(&format!("{name}: {text}"));
    let from_pit = mutations.map(|file| Mutants::read(file)).transpose()?;
    let loaded = if args.source_only { None } else { trace::load(&project, &args.trace)? };
    loaded.iter().flat_map(|loaded| &loaded.notes).for_each(|text| say(text));
    let trace = loaded.as_ref().map(|loaded| &loaded.trace);
    let mutants = match from_pit {
        None => from_proof(&project, loaded.as_ref(), &say)?,
        given => given,
    };

    let analysis = Analysis::new(&project, trace)?;
    require_tests(&Review::new(&project, &analysis, Scope::Gaps))?;
    let mut report = analysis.report(Scope::Strict);
    report.skipped.iter().for_each(|skipped| say(&format!("skipped {}: {}", skipped.path, skipped.reason)));
    if let Some(mutants) = &mutants {
        mutants.require_tests(report.tests.iter().map(|test| test.id.as_str()))?;
    }
    let survivors = mutants.as_ref().map(|mutants| Survivors::of(&project, &report, mutants));
    report.tests.retain(|test| project.selects(&test.location.path));
    let classes = test_classes(analysis.program(), &report.tests);
    if trace.is_none() {
        let unknown = count(Counts::total(&classes).unknown as usize, "test");
        say(&format!(
            "from source alone, which leaves {unknown} unknown. `assertgap trace` would sharpen the IA rates, and \
             add assertion coverage and the study of reduction"
        ));
    }
    let sampling = Sampling { suites: args.suites, seed: args.seed };
    let reductions = trace.map(|trace| reductions(trace, mutants.as_ref(), sampling, &say)).transpose()?.flatten();
    Ok(Subject { name, classes, survivors, reductions })
}

/// With one killer for each fault, a reduced suite would seem to lose kills that it keeps.
fn from_proof(project: &Project, loaded: Option<&Loaded>, say: &dyn Fn(&str)) -> Result<Option<Mutants>> {
    let proof = load_proof(project, loaded)?;
    if proof.as_ref().is_some_and(|proof| !proof.is_full()) {
        say("the proof is left out, as it names only the first killer of some faults");
    }
    Ok(proof.filter(Proof::is_full).map(|proof| Mutants::of(&proof)).filter(|mutants| !mutants.tests.is_empty()))
}

/// None when the trace has no checked data, which the other study can do without.
fn reductions(
    trace: &Trace,
    mutants: Option<&Mutants>,
    sampling: Sampling,
    say: &dyn Fn(&str),
) -> Result<Option<Reductions>> {
    if let Err(lack) = require_recorded(trace.into(), &[Criterion::Checked]) {
        say(&format!("{lack}. The study of reduction is left out until `assertgap trace` records checked lines"));
        return Ok(None);
    }
    let kills = mutants.map(|mutants| reduce::kills(mutants, trace)).transpose()?;
    say(&format!("reducing {}", count(sampling.suites as usize, "random suite")));
    let reductions = Reductions::of(trace, kills.as_ref(), sampling)?;
    if reductions.unproved > 0 {
        say(&format!(
            "{} reached the solver's time limit, and may not be the smallest",
            count(reductions.unproved, "suite")
        ));
    }
    if mutants.is_none() {
        say("`assertgap prove --full` would add the faults lost, and the live mutants that trace back to an IA test");
    }
    Ok(Some(reductions))
}
