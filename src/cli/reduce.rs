//! `assertgap reduce`.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::proof::load_proof;
use super::{Status, note, print};
use crate::error::{Error, Result};
use crate::flow::Flow;
use crate::project::Project;
use crate::reduce::mutants::Mutants;
use crate::reduce::{self, Algorithm, Cost, Criterion, Goal, Matrix, Options, Reduction};
use crate::report::reduction;
use crate::resolve::Program;
use crate::trace::{self, Origin, Trace};

/// Pick a fast tier of tests that still checks everything. No test is deleted
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assertgap reduce
  assertgap reduce --format surefire > fast.txt && mvn test -Dsurefire.includesFile=fast.txt
  assertgap reduce --format gradle > fast.gradle && gradle -I fast.gradle test
  assertgap reduce --budget 60 --always '*SmokeTest'
  assertgap reduce --trace testwise-coverage.json --keep lines")]
pub struct Args {
    /// The project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A trace, or per-test coverage from Teamscale or LCOV; repeat it to merge shards [default: .assertgap/trace]
    #[arg(long, value_name = "PATH")]
    trace: Vec<PathBuf>,
    /// How to choose the tests
    #[arg(long, value_enum, default_value = "ilp", ignore_case = true)]
    algorithm: Algorithm,
    /// What the kept tests must still meet [default: all of these; kills if there is a proof]
    #[arg(long, value_enum, value_name = "CRITERION", value_delimiter = ',')]
    keep: Vec<Criterion>,
    /// What to have least of
    #[arg(long, value_enum, default_value = "tests")]
    minimize: Cost,
    /// Keep as much as fits in this time, such as 60, 1.5m or 200ms
    #[arg(long, value_name = "SECONDS", value_parser = duration, conflicts_with_all = ["minimize", "weight"])]
    budget: Option<Duration>,
    /// A test or class that must stay; `*` stands for any text. May repeat
    #[arg(long, value_name = "TEST")]
    always: Vec<String>,
    /// PIT's mutations.xml, with the full matrix: report the kills that the reduction loses
    #[arg(long, value_name = "FILE")]
    mutations: Option<PathBuf>,
    /// Trade size against kills: from 0, where only size counts, to 1, where no kill is lost
    #[arg(long, value_parser = weight, requires = "mutations")]
    weight: Option<f64>,
    /// Stop the solver after this time, and print the best suite so far
    #[arg(long, value_name = "SECONDS", value_parser = duration, default_value = "20")]
    time_limit: Duration,
    /// Seeds the choice between tests that tie
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How to print the result
    #[arg(long, value_enum, default_value = "terminal")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Terminal,
    Json,
    /// The id of each kept test
    List,
    /// What to leave out, for Maven's -Dsurefire.includesFile
    Surefire,
    /// What to leave out, as an init script for gradle -I
    Gradle,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut options = options(args)?;
    let project = Project::open(&[&args.path])?;
    let mut loaded = trace::require(&project, &args.trace)?;
    let proof = load_proof(&project, Some(&loaded).filter(|loaded| loaded.trace.origin == Origin::Agent))?;
    options.proved = proof.map(|proof| Mutants::of(&proof).kills_unchecked(&loaded.trace));
    if args.keep.is_empty() && options.proved.is_some() {
        options.keep.push(Criterion::Kills);
    }
    // Tests may have been written since the trace, and imported coverage knows no ties.
    let flow = Flow::new(Program::new(&project)?);
    trace::add_ties(&mut loaded.trace, &flow.program, &flow.test_classes());
    // A trace that is read away from its sources lacks them all, and none of them was edited.
    let stale = loaded.stale.into_iter().filter(|path| project.source(path).is_some()).collect();
    loaded.notes.iter().for_each(|text| note(text));
    let mutants = args.mutations.as_deref().map(Mutants::read).transpose()?;
    let kills = mutants.map(|mutants| kills(&mutants, &loaded.trace)).transpose()?;
    let result = reduce::reduce(&loaded.trace, &Options { stale, ..options }, kills.as_ref())?;
    print(&match args.format {
        Format::Terminal => reduction::terminal(&result),
        Format::Json => reduction::json(&result),
        Format::List => reduction::list(&result),
        Format::Surefire => surefire(&result, &project, &loaded.trace),
        Format::Gradle => reduction::gradle(&result),
    })?;
    if !matches!(args.format, Format::Terminal | Format::Json) {
        note(&format!("{}\n{}", reduction::headline(&result), reduction::proof(&result)));
    }
    if let (Format::Gradle, extras @ 1..) = (args.format, reduction::gradle_extras(&result)) {
        note(&format!(
            "Gradle's filters cannot single out {extras} of the removed tests, such as nested ones; they run"
        ));
    }
    Ok(Status::Clean)
}

fn surefire(result: &Reduction, project: &Project, trace: &Trace) -> String {
    let outsiders = trace::outsiders(project, trace);
    let classes: Vec<&str> = outsiders.classes.iter().map(String::as_str).collect();
    if let Some(names) = trace::some_of(&classes).filter(|_| !result.removed.is_empty()) {
        note(&format!("The tier also leaves out classes that Surefire's default includes do not take: {names}"));
    }
    reduction::surefire(result, &outsiders)
}

/// The kills of each traced test. Says so when the report has kills that no such test can make.
pub fn kills(mutants: &Mutants, trace: &Trace) -> Result<Matrix> {
    let kills = mutants.kills(trace)?;
    if let unknown @ [example, ..] = &mutants.unknown_tests(trace.tests.iter().map(|test| test.id.as_str()))[..] {
        let count = unknown.len();
        note(&format!(
            "The trace lacks {count} of the PIT report's tests, such as {example}; their kills are left out"
        ));
    }
    Ok(kills)
}

fn options(args: &Args) -> Result<Options> {
    let goal = match (args.budget, args.weight) {
        (Some(budget), _) => Goal::Within(budget),
        (None, Some(weight)) => Goal::Balance(args.minimize, weight),
        (None, None) => Goal::Least(args.minimize),
    };
    if args.algorithm != Algorithm::Ilp && goal != Goal::Least(Cost::Tests) {
        let message = format!("{} only counts tests: it knows no times, budgets or weights", args.algorithm.name());
        return Err(Error::new(message).with_help("use `--algorithm ilp`"));
    }
    let mut keep = if args.keep.is_empty() { Criterion::traced() } else { &args.keep }.to_vec();
    keep.sort_unstable();
    keep.dedup();
    let Args { algorithm, seed, time_limit, .. } = *args;
    Ok(Options { algorithm, keep, goal, always: args.always.clone(), seed, time_limit, ..Options::default() })
}

fn duration(text: &str) -> std::result::Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
    let with_unit = units.iter().find_map(|&(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)));
    let (number, unit) = with_unit.unwrap_or((text, 1.0));
    let seconds = number.trim().parse().map(|number: f64| number * unit).ok();
    let seconds = seconds.filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a time of at most a year, such as 60, 1.5m or 200ms")
}

fn weight(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|weight| (0.0..=1.0).contains(weight)).ok_or("expected a number from 0 to 1")
}
