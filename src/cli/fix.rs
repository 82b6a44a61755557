//! `assertgap fix`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::progress::Display;
use super::proof::load_proof;
use super::{Status, check, note, print, print_bytes};
use crate::error::Result;
use crate::fix::{self, Plan, Request};
use crate::project::{self, Level, Project};
use crate::prove::{Cause, Fault, Proof};
use crate::report::check::{self as findings, Results};
use crate::report::fix::{json, patch, terminal};
use crate::rules::{Analysis, Rule, Scope};
use crate::trace::{self, Build, Origin, Outcome, Progress, Trace};
use crate::triage::{self, Review};

/// Write the missing assertions, keeping only those proved to catch the fault
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assertgap prove; assertgap fix
  assertgap fix --dry-run > assertions.patch
  assertgap fix --strict src/test/java/shop/CartTest.java
  assertgap fix -- ./mvnw -Pfast test")]
pub struct Args {
    /// Tests to mend, or production code whose gaps to close [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Print a patch for `git apply`, and change no source
    #[arg(long)]
    dry_run: bool,

    /// Mend each test's unchecked writes, even those that another test checks
    #[arg(long)]
    strict: bool,

    #[arg(long, value_enum, default_value_t = Format::Terminal)]
    format: Format,

    /// The command that runs the tests, from the project's root [default: Maven's or Gradle's]
    #[arg(last = true, value_name = "BUILD COMMAND")]
    command: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// What was written, or with --dry-run the patch
    Terminal,
    Json,
    /// The report of `check`, with the fixes
    Sarif,
    /// The report of `check`, with the fixes
    Markdown,
    /// The report of `check`, with the fixes
    Html,
}

pub fn run(args: &Args) -> Result<Status> {
    let project = Project::open(&args.paths)?;
    triage::check_rule_names(&project)?;
    let loaded = trace::load(&project, &[])?;
    match &loaded {
        Some(loaded) => loaded.notes.iter().for_each(|text| note(text)),
        None => note("Working from source alone; after `assertgap prove` there are usually more gaps to close."),
    }
    let old_trace = loaded.as_ref().map(|loaded| &loaded.trace);
    let mut proof = load_proof(&project, loaded.as_ref())?;
    proof.iter_mut().for_each(|proof| triage::silence_survivors(&project, proof, None));
    let analysis = Analysis::new(&project, old_trace)?.with_proof(proof.as_ref());
    let mut review = Review::new(&project, &analysis, if args.strict { Scope::Strict } else { Scope::Gaps });
    check::require_tests(&review)?;
    let mut plan = args.plan(&mut review, &analysis, old_trace)?;

    if args.dry_run {
        fix::save(&project, &plan.fixes)?;
    } else {
        trace::build::stop_if_interrupted()?;
        plan.apply(&project);
        renew_trace(&project, old_trace, &plan)?;
    }
    args.emit(&plan, &Results { review: &review, analysis: &analysis, trace: loaded.as_ref(), fixes: &plan.fixes })?;
    let is_clean = plan.unfixed.is_empty() && (plan.fixes.is_empty() || !args.dry_run);
    Ok(if is_clean { Status::Clean } else { Status::Findings })
}

impl Args {
    fn plan(&self, review: &mut Review, analysis: &Analysis, trace: Option<&Trace>) -> Result<Plan> {
        let (project, tests) = (review.project, review.tests.clone());
        review.keep_selected();
        let mut alternatives = Vec::new();
        if !self.strict {
            let mut strict = Review::new(project, analysis, Scope::Strict);
            strict.keep_selected();
            alternatives = strict.findings;
        }
        let wants_trace = !self.dry_run && trace.is_some_and(|trace| trace.origin == Origin::Agent);
        let traced = trace.into_iter().flat_map(|trace| &trace.tests);
        let failing = traced.filter(|test| test.outcome == Outcome::Failed).map(|test| test.id.clone()).collect();
        let is_selected = |fault: &&Fault| {
            let witness = if let Some(Cause::Assertion(it)) = fault.cause() { &it.path } else { &fault.path };
            fault.cause() != Some(&Cause::Input) && (project.selects(&fault.path) || project.selects(witness))
        };
        let proof =
            analysis.proof.filter(|_| project.settings.levels.get(Rule::SurvivingFault.name()) != Some(&Level::Off));
        let request = Request {
            findings: &review.findings,
            alternatives: &alternatives,
            survivors: proof.into_iter().flat_map(Proof::survivors).filter(is_selected).collect(),
            tests: &tests,
            failing,
            is_strict: self.strict,
            wants_trace,
            has_own_command: !self.command.is_empty(),
        };
        let display = Display::new();
        let watcher = |progress: Progress| display.show(progress);
        fix::plan(project, &request, || Build::prepare(project, &self.command, &watcher))
    }

    fn emit(&self, plan: &Plan, results: &Results) -> Result<()> {
        let summary = terminal::render(plan, !self.dry_run);
        let output = match self.format {
            Format::Terminal if !self.dry_run => return print(&summary),
            Format::Json => return print(&json::render(plan, !self.dry_run)),
            Format::Terminal => patch::render(&plan.rewrites),
            Format::Sarif => results.render(findings::Format::Sarif, false).into_bytes(),
            Format::Markdown => results.render(findings::Format::Markdown, false).into_bytes(),
            Format::Html => results.render(findings::Format::Html, false).into_bytes(),
        };
        note(summary.trim_end());
        print_bytes(&output)
    }
}

/// The last build of `fix` traced the edited tests. That replaces the trace unless it ran fewer of them.
fn renew_trace(project: &Project, old: Option<&Trace>, plan: &Plan) -> Result<()> {
    let (Some(old), Some(new)) = (old, &plan.trace) else { return Ok(()) };
    let is_in_new = |id: &String| new.tests.binary_search_by(|test| test.id.cmp(id)).is_ok();
    let folder = trace::default_folder(project);
    let is_single = project::files_below(&folder, "").len() == 1;
    if is_single && old.tests.iter().all(|test| is_in_new(&test.id)) { trace::save(new, &folder) } else { Ok(()) }
}
