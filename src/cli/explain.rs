//! `assertgap explain`.

use std::path::PathBuf;

use super::check::Evidence;
use super::{Status, print};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::report::explain;
use crate::rules::{Analysis, Rule, Scope, TestResult};

const EXAMPLES: &str = "\
Examples:
  assertgap explain unchecked-state
  assertgap explain 'shop.CartTest#adds'
  assertgap explain 'CartTest#adds' --format dot | dot -Tsvg > adds.svg";

/// Teach a rule, or show why a test got its verdict
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule's name, or a test's id, whose package may be left out
    #[arg(value_name = "RULE | TEST-ID")]
    subject: String,
    /// The project that holds the test [default: .]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Terminal)]
    format: Format,
    #[command(flatten)]
    evidence: Evidence,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Terminal,
    /// The test's def-use graph, for Graphviz
    Dot,
}

pub fn run(args: &Args) -> Result<Status> {
    let text = match Rule::from_name(&args.subject) {
        Some(_) if args.format == Format::Dot => {
            return Err(Error::new("only a test has a graph").with_help("leave out `--format dot`"));
        }
        Some(rule) => rule.page().to_owned(),
        None if args.subject.contains('#') => explain_test(args)?,
        None => {
            let rules = Rule::ALL.map(Rule::name).join(", ");
            return Err(Error::new(format!("`{}` is neither a rule nor a test id", args.subject))
                .with_help(format!("the rules are {rules}; a test id looks like `shop.CartTest#adds`")));
        }
    };
    print(&text).map(|()| Status::Clean)
}

fn explain_test(args: &Args) -> Result<String> {
    let project = Project::open(args.path.as_slice())?;
    let trace = args.evidence.load(&project)?;
    let analysis = Analysis::new(&project, trace.as_ref().map(|loaded| &loaded.trace))?;
    let strict = analysis.report(Scope::Strict);
    let test = find(&strict.tests, &args.subject)?;
    let graph = analysis.test_graph(&test.id).unwrap_or_default();
    Ok(match args.format {
        Format::Dot => explain::dot(&graph),
        Format::Terminal => explain::text(
            test,
            analysis.obstacle(&test.id),
            &graph,
            &strict.findings,
            &analysis.report(Scope::Gaps).findings,
        ),
    })
}

fn find<'t>(tests: &'t [TestResult], wanted: &str) -> Result<&'t TestResult> {
    let ending = |suffix: &str| {
        let ends = |test: &&TestResult| {
            test.id.strip_suffix(suffix).is_some_and(|start| suffix.starts_with('#') || start.ends_with(['.', '$']))
        };
        tests.iter().filter(ends).collect::<Vec<_>>()
    };
    let some_of =
        |found: &[&TestResult]| found.iter().take(5).map(|test| test.id.as_str()).collect::<Vec<_>>().join(", ");
    match (tests.iter().find(|test| test.id == wanted), &ending(wanted)[..]) {
        (Some(test), _) | (None, &[test]) => Ok(test),
        (None, []) => {
            let namesakes = ending(&wanted[wanted.find('#').unwrap_or_default()..]);
            let help = if namesakes.is_empty() {
                "`assertgap check --format json` lists every test's id".to_owned()
            } else {
                format!("did you mean {}?", some_of(&namesakes))
            };
            Err(Error::new(format!("there is no test `{wanted}`")).with_help(help))
        }
        (None, several) => Err(Error::new(format!("{} tests fit `{wanted}`", several.len()))
            .with_help(format!("name one in full: {}", some_of(several)))),
    }
}
