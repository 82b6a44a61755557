//! Decides which findings are shown: rule levels, suppressions, a change, the path arguments and the baseline.

mod additions;
mod baseline;
mod change;
mod mark;
mod mending;
mod novelty;
mod silence;
mod suppression;
mod suppressions;
pub mod tokens;

use rustc_hash::FxHashSet;

pub use baseline::Baseline;
pub use change::review_change;
pub use mark::{Marker, sites, subject};
pub use mending::Mending;
pub use silence::silence_survivors;

use crate::error::{Error, Result};
use crate::project::{Change, Level, Project, Skipped};
use crate::rules::{Analysis, Finding, Rule, Scope, TestResult};
use suppressions::Suppressions;

/// What a run of `check` has to say.
pub struct Review<'a> {
    pub project: &'a Project,
    analysis: &'a Analysis<'a>,
    pub scope: Scope,
    /// The change under review. With one, `tests` holds only the new and edited tests.
    pub change: Option<&'a Change>,
    pub tests: Vec<TestResult>,
    pub findings: Vec<Finding>,
    /// What would be gaps, were it not for tests that could not be followed.
    pub withheld: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
    pub suppressed: usize,
    pub baselined: usize,
}

/// What the review of a change kept, in a form that outlives it.
pub struct Novelties {
    marks: FxHashSet<mark::Mark>,
    tests: FxHashSet<String>,
}

impl<'a> Review<'a> {
    /// All the findings that the project's settings and suppressions let through.
    pub fn new(project: &'a Project, analysis: &'a Analysis<'a>, scope: Scope) -> Self {
        let report = analysis.report(scope);
        let suppressions = Suppressions::read(project, &report.findings);
        let unused = match scope {
            _ if !suppressions.has_own() => Vec::new(),
            Scope::Strict => suppressions.unused(&report),
            Scope::Gaps => suppressions.unused(&analysis.report(Scope::Strict)),
        };
        let mut findings = report.findings;
        findings.extend(unused);
        findings.retain(|finding| level(project, finding.rule) != Level::Off);
        findings.sort_by(|a, b| (&a.location.path, a.location.line).cmp(&(&b.location.path, b.location.line)));
        let suppressed = suppressions.hide(&mut findings);
        let (tests, skipped, notes) = (report.tests, report.skipped, report.notes);
        let (withheld, _) = admitted(project, if scope == Scope::Gaps { analysis.withheld() } else { Vec::new() });
        Self {
            project,
            analysis,
            scope,
            change: None,
            tests,
            findings,
            withheld,
            skipped,
            notes,
            suppressed,
            baselined: 0,
        }
    }

    fn keep_caused_by(&mut self, change: &'a Change, before: &Review, untraced: Option<&Review>) {
        let opened = novelty::keep_new(self, untraced, before, change);
        self.skipped.retain(|skipped| change.touches(&skipped.path));
        self.suppressed = untraced.unwrap_or(self).suppressed.saturating_sub(before.suppressed);
        self.change = Some(change);
        additions::add(self, before, change, &opened);
    }

    /// A merge causes only what is new to each of its parents. `other` compares the same code with another parent.
    pub fn keep_shared(&mut self, other: &Novelties) {
        let (mut marker, scope) = (Marker::new(self.project), self.scope);
        self.findings.retain(|finding| marker.marks(finding, scope).iter().any(|mark| other.marks.contains(mark)));
        self.tests.retain(|test| other.tests.contains(&test.id));
        self.withheld.retain(|finding| other.tests.contains(&finding.test));
    }

    pub fn novelties(&self) -> Novelties {
        let mut marker = Marker::new(self.project);
        let marks = self.findings.iter().flat_map(|finding| marker.marks(finding, self.scope)).collect();
        Novelties { marks, tests: self.tests.iter().map(|test| test.id.clone()).collect() }
    }

    /// A production path selects the findings about its statements, wherever their tests are.
    pub fn keep_selected(&mut self) {
        let project = self.project;
        let is_selected = |finding: &Finding| {
            project.selects(&finding.location.path) || sites(finding).iter().any(|site| project.selects(&site.path))
        };
        self.findings.retain(is_selected);
        self.withheld.retain(is_selected);
        let named: FxHashSet<&str> = self.findings.iter().map(|finding| finding.test.as_str()).collect();
        self.tests.retain(|test| project.selects(&test.location.path) || named.contains(test.id.as_str()));
    }

    pub fn hide(&mut self, baseline: &Baseline) {
        self.baselined = baseline.hide(self.project, &mut self.findings, self.scope);
        baseline.hide(self.project, &mut self.withheld, self.scope);
    }

    /// Whether the path arguments and the change, if any, both take in this file.
    pub fn covers(&self, path: &str) -> bool {
        self.project.selects(path) && self.change.is_none_or(|change| change.touches(path))
    }

    pub fn level(&self, finding: &Finding) -> Level {
        if finding.is_advice { Level::Warning } else { level(self.project, finding.rule) }
    }

    pub fn fails(&self) -> bool {
        self.findings.iter().any(|finding| self.level(finding) == Level::Error)
    }
}

/// Refuses settings that give a level to a rule that does not exist.
pub fn check_rule_names(project: &Project) -> Result<()> {
    match project.settings.levels.keys().find(|name| Rule::from_name(name).is_none()) {
        Some(name) => Err(Error::new(format!("assertgap.toml: there is no rule `{name}`"))
            .with_help(format!("the rules are {}", Rule::ALL.map(Rule::name).join(", ")))),
        None => Ok(()),
    }
}

/// The findings that the settings and suppressions let through, and the number that are suppressed.
fn admitted(project: &Project, mut findings: Vec<Finding>) -> (Vec<Finding>, usize) {
    findings.retain(|finding| level(project, finding.rule) != Level::Off);
    let suppressed = Suppressions::around(project, &findings).hide(&mut findings);
    (findings, suppressed)
}

fn level(project: &Project, rule: Rule) -> Level {
    project.settings.levels.get(rule.name()).copied().unwrap_or_default()
}
