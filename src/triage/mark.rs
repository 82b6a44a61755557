//! Names what a finding is about, in terms that survive moved lines and reformatting.

use rustc_hash::FxHashMap;

use super::tokens::{self, Token};
use crate::project::Project;
use crate::rules::{Detail, Finding, Location, Rule, Scope};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mark {
    pub rule: Rule,
    /// Empty for a gap, which stays the same gap whichever test is best placed to close it.
    pub test: String,
    /// The field that is written, or the method that is called on a mock.
    pub subject: String,
    /// The production method that holds `code`.
    pub method: String,
    pub code: String,
}

pub struct Marker<'a> {
    project: &'a Project,
    code: FxHashMap<&'a str, Vec<Token<'a>>>,
}

impl<'a> Marker<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, code: FxHashMap::default() }
    }

    /// One mark for each production statement that the finding names, or one for the place in the test.
    pub fn marks(&mut self, finding: &Finding, scope: Scope) -> Vec<Mark> {
        if finding.rule == Rule::SurvivingFault {
            return sites(finding).iter().map(|site| self.fault_mark(site)).collect();
        }
        let is_gap = matches!(scope, Scope::Gaps) && has_gaps(finding.rule);
        let test = if is_gap { String::new() } else { finding.test.clone() };
        let subject = subject(finding).to_owned();
        let blank = Mark { rule: finding.rule, test, subject, method: String::new(), code: String::new() };
        match sites(finding) {
            [] if finding.rule == Rule::NoAssertion => vec![blank],
            [] => vec![Mark { code: self.code_at(&finding.location), ..blank }],
            sites => sites
                .iter()
                .map(|site| Mark { code: self.code_at(site), method: self.method_at(site), ..blank.clone() })
                .collect(),
        }
    }

    /// Its subject is its file's name, since the test and the value that show a fault change with the suite.
    pub fn fault_mark(&mut self, site: &Location) -> Mark {
        let subject = site.path.rsplit('/').next().unwrap_or_default().to_owned();
        let (method, code) = (self.method_at(site), self.statement_at(site));
        Mark { rule: Rule::SurvivingFault, test: String::new(), subject, method, code }
    }

    /// A fault may be one operator, which alone would match all its like in the method.
    fn statement_at(&mut self, site: &Location) -> String {
        let code = self.code_of(&site.path);
        let is_inside = |token: &&Token| ![";", "{", "}"].contains(&token.text);
        let (before, after) = code.split_at(code.partition_point(|token| token.start < site.span.start));
        let first = before.len() - before.iter().rev().take_while(is_inside).count();
        tokens::normalise(before[first..].iter().chain(after.iter().take_while(is_inside)).map(|token| token.text))
    }

    pub fn code_of(&mut self, path: &str) -> &[Token<'a>] {
        match self.project.source(path) {
            Some(source) => self.code.entry(&source.path).or_insert_with(|| tokens::code(&source.text).collect()),
            None => &[],
        }
    }

    fn code_at(&mut self, location: &Location) -> String {
        let code = self.code_of(&location.path);
        let code = &code[code.partition_point(|token| token.start < location.span.start)..];
        let inside = code.iter().take_while(|token| token.start < location.span.end);
        tokens::normalise(inside.map(|token| token.text)).trim_end_matches(';').to_owned()
    }

    fn method_at(&mut self, location: &Location) -> String {
        tokens::enclosing_method(self.code_of(&location.path), location.span.start).unwrap_or_default().to_owned()
    }
}

/// The production statements that a finding is about.
pub fn sites(finding: &Finding) -> &[Location] {
    match &finding.detail {
        Detail::None => &[],
        Detail::Field(detail) => &detail.writes,
        Detail::Effect(detail) => std::slice::from_ref(&detail.call),
    }
}

pub fn subject(finding: &Finding) -> &str {
    match &finding.detail {
        Detail::None => "",
        Detail::Field(detail) => &detail.field,
        Detail::Effect(detail) => &detail.method,
    }
}

fn has_gaps(rule: Rule) -> bool {
    matches!(rule, Rule::UncheckedState | Rule::UncheckedOutput | Rule::UnverifiedEffect)
}
