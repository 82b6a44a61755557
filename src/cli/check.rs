//! `assertgap check`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::pre_commit::{self, Occasion};
use super::proof::load_proof;
use super::{Status, note, print};
use crate::error::{Error, Result};
use crate::fix;
use crate::project::{Change, Project, Role, write_whole};
use crate::prove::Proof;
use crate::report::check::{Format, Results, count};
use crate::rules::{Analysis, Scope};
use crate::trace::{self, Loaded};
use crate::triage::{self, Baseline, Review};

const EXAMPLES: &str = "\
Examples:
  assertgap check
  assertgap check --strict src/test/java/shop/CartTest.java
  assertgap check --diff origin/main --report sarif=assertgap.sarif --report markdown=comment.md
  assertgap check --format html --output assertgap.html";

/// Find state changes that no assertion checks, and tests that cannot fail
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files or folders to report on; the whole project is always read [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Report each test's unchecked writes, even those that another test checks
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    evidence: Evidence,
    /// Report only what has changed since this branch left REF
    #[arg(long, value_name = "REF", help_heading = "Only what is new")]
    diff: Option<String>,
    /// Check what git's index holds, and report only what it changes
    #[arg(long, help_heading = "Only what is new")]
    staged: bool,
    /// For pre-commit, whose files follow: --staged if they are staged, else a check of them in full
    #[arg(long, hide = true)]
    pre_commit: bool,
    /// Hide the findings in this file [default: assertgap-baseline.json, if the project has one]
    #[arg(long, value_name = "FILE", help_heading = "Only what is new")]
    baseline: Option<PathBuf>,
    /// Show the findings in the baseline too
    #[arg(long, conflicts_with = "baseline", help_heading = "Only what is new")]
    no_baseline: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
    /// Write the results to this file instead of printing them
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Also write a report in another format; may repeat
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = parse_report::<Format>, help_heading = "Output")]
    reports: Vec<(Format, PathBuf)>,
}

/// The options that choose between source alone and a trace.
#[derive(clap::Args)]
pub struct Evidence {
    /// Use source alone, and ignore any trace or proof
    #[arg(long = "static", conflicts_with = "traces")]
    source_only: bool,
    /// A trace to use where it is still fresh; may repeat [default: .assertgap/trace, if there is one]
    #[arg(long = "trace", value_name = "PATH")]
    traces: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let (project, change, incoming) = args.open()?;
    triage::check_rule_names(&project)?;
    let baseline = args.baseline(&project)?;
    let trace = args.evidence.load(&project)?;
    let proof = load_proof(&project, trace.as_ref())?;
    let (scope, fixes) = (if args.strict { Scope::Strict } else { Scope::Gaps }, fix::saved(&project));
    let new_to = |change| {
        review(&project, Some(change), trace.as_ref(), proof.as_ref(), scope, |review, _| Ok(review.novelties()))
    };
    let new_to_incoming = incoming.iter().map(new_to).collect::<Result<Vec<_>>>()?;
    review(&project, change.as_ref(), trace.as_ref(), proof.as_ref(), scope, |mut review, analysis| {
        new_to_incoming.iter().for_each(|novelties| review.keep_shared(novelties));
        review.keep_selected();
        baseline.iter().for_each(|baseline| review.hide(baseline));
        review.notes.iter().for_each(|text| note(text));
        args.emit(&Results { review: &review, analysis, trace: trace.as_ref(), fixes: &fixes })?;
        Ok(if review.fails() { Status::Findings } else { Status::Clean })
    })
}

/// Hands `conclude` all the findings, or those that a change causes.
fn review<T>(
    project: &Project,
    change: Option<&Change>,
    trace: Option<&Loaded>,
    proof: Option<&Proof>,
    scope: Scope,
    conclude: impl FnOnce(Review, &Analysis) -> Result<T>,
) -> Result<T> {
    if let (Some(change), None) = (change, trace) {
        return triage::review_change(project, change, scope, conclude);
    }
    let analysis = Analysis::new(project, trace.map(|loaded| &loaded.trace))?.with_proof(proof);
    let analysis = if change.is_some() { analysis.for_a_change() } else { analysis };
    let mut review = Review::new(project, &analysis, scope);
    match change {
        Some(change) => review.keep_caused_with_trace(change)?,
        None => require_tests(&review)?,
    }
    let conclusion = conclude(review, &analysis);
    if change.is_none() {
        analysis.save_cache();
    }
    // The process is about to end, and freeing a large project piece by piece takes long.
    std::mem::forget(analysis);
    conclusion
}

/// A clean result on no tests would hide a wrong folder or setting for ever.
pub fn require_tests(review: &Review) -> Result<()> {
    let project = review.project;
    if !review.tests.is_empty() {
        let mut paths = project.sources.iter().map(|source| &source.path).chain(review.skipped.iter().map(|s| &s.path));
        return match paths.any(|path| project.selects(path)) {
            true => Ok(()),
            false => Err(Error::new(format!("no Java sources in {}", project.selected.join(", ")))
                .with_help("name a Java file or a folder of them that is not ignored or excluded")),
        };
    }
    review.skipped.iter().for_each(|skipped| note(&format!("Skipped {}: {}", skipped.path, skipped.reason)));
    let help = if !review.skipped.is_empty() {
        "mend the skipped files"
    } else if !project.foreign_tests.is_empty() {
        "only tests written in Java are checked, and this project's are not"
    } else if project.sources.is_empty() {
        "run this in a Java project, or name its folder"
    } else if project.sources.iter().any(|source| source.role == Role::Test) {
        "the test folders hold no test that JUnit or TestNG would run"
    } else {
        "if the tests are in an unusual place, list it in assertgap.toml: [sources] tests = [\"folder\"]"
    };
    let read = count(project.sources.len(), "Java file");
    Err(Error::new(format!("no tests found in {} ({read} read)", project.root.display())).with_help(help))
}

impl Evidence {
    pub fn load(&self, project: &Project) -> Result<Option<Loaded>> {
        let loaded = if self.source_only { None } else { trace::load(project, &self.traces)? };
        loaded.iter().flat_map(|loaded| &loaded.notes).for_each(|text| note(text));
        Ok(loaded)
    }
}

impl Args {
    fn baseline(&self, project: &Project) -> Result<Option<Baseline>> {
        let usual = || usual_baseline(project).filter(|_| !self.no_baseline);
        self.baseline.clone().or_else(usual).map(|path| Baseline::read(&path)).transpose()
    }

    /// The project, the change under review, and how that looks from the other parents of an unfinished merge.
    fn open(&self) -> Result<(Project, Option<Change>, Vec<Change>)> {
        let (mut project, occasion) = match self.pre_commit {
            true => pre_commit::open(&self.paths).map(|(project, occasion)| (project, Some(occasion)))?,
            false => (Project::open(&self.paths)?, None),
        };
        let (mut is_staged, mut reference) = (self.staged, self.diff.clone());
        match occasion {
            Some(Occasion::Commit) => is_staged = true,
            Some(Occasion::Since(start)) => reference = Some(start),
            Some(Occasion::Files(files)) => project.selected = files,
            None => {}
        }
        let change = match (is_staged, reference.as_deref()) {
            (true, reference) => Some(project.stage(reference)?),
            (false, Some(reference)) => Some(project.change_since(reference)?),
            (false, None) => None,
        };
        let incoming = if is_staged && reference.is_none() { project.changes_from_incoming()? } else { Vec::new() };
        Ok((project, change, incoming))
    }

    fn emit(&self, results: &Results) -> Result<()> {
        for (format, path) in &self.reports {
            write_whole(path, results.render(*format, false))?;
        }
        match &self.output {
            Some(path) => write_whole(path, results.render(self.format, false)),
            None => print(&results.render(self.format, wants_colour())),
        }
    }
}

pub fn usual_baseline(project: &Project) -> Option<PathBuf> {
    Some(project.root.join(Baseline::FILE_NAME)).filter(|path| path.exists())
}

pub fn wants_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

pub fn parse_report<F: ValueEnum>(text: &str) -> std::result::Result<(F, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let (name, path) = parts.ok_or("write it as FORMAT=FILE, as in sarif=assertgap.sarif")?;
    let format = F::from_str(name, false).map_err(|_| {
        let names = F::value_variants().iter().filter_map(F::to_possible_value);
        format!("the formats are {}", names.map(|name| name.get_name().to_owned()).collect::<Vec<_>>().join(", "))
    })?;
    Ok((format, path.into()))
}
