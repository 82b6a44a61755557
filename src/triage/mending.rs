//! Tells a baseline's entry that is mended from one that today's evidence merely cannot find.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mark::{Mark, Marker};
use super::tokens::{self, Token};
use crate::project::{Project, Role};
use crate::rules::{Analysis, Evidence, Rule, Scope, TestResult, Verdict, proved};
use crate::trace::{Loaded, Origin};

/// What one analysis knows for sure.
pub struct Mending<'a> {
    project: &'a Project,
    marker: Marker<'a>,
    tests: Vec<TestResult>,
    /// The gaps that it finds, before suppressions and rule levels hide any.
    gaps: FxHashSet<Mark>,
    /// By file and line, the names of the fields whose writes some test notices. A call has an empty name.
    noticed: FxHashMap<(String, u32), Vec<String>>,
    /// The statements whose faults a proof has all killed.
    killed: FxHashSet<Mark>,
    has_fresh_trace: bool,
    has_whole_trace: bool,
}

impl<'a> Mending<'a> {
    pub fn new(project: &'a Project, analysis: &Analysis, trace: Option<&Loaded>) -> Self {
        let (report, mut marker) = (analysis.report(Scope::Gaps), Marker::new(project));
        let gaps = report.findings.iter().flat_map(|finding| marker.marks(finding, Scope::Gaps)).collect();
        let mut noticed: FxHashMap<_, Vec<String>> = FxHashMap::default();
        analysis
            .guarded()
            .for_each(|(path, line, name)| noticed.entry((path.to_owned(), line)).or_default().push(name));
        let (mut killed, mut alive) = (FxHashSet::default(), FxHashSet::default());
        for fault in analysis.proof.iter().flat_map(|proof| &proof.faults) {
            let side = if fault.killers().is_empty() { &mut alive } else { &mut killed };
            side.insert(marker.fault_mark(&proved::location(project, fault)));
        }
        killed.retain(|mark| !alive.contains(mark));
        let fresh = trace.filter(|loaded| loaded.stale.is_empty() && loaded.trace.origin == Origin::Agent);
        let has_whole_trace = fresh.is_some() && report.tests.iter().all(|test| test.evidence == Evidence::Trace);
        Self {
            project,
            marker,
            tests: report.tests,
            gaps,
            noticed,
            killed,
            has_fresh_trace: fresh.is_some(),
            has_whole_trace,
        }
    }

    /// For an entry that no shown finding matches. One that only a trace found yields only to a trace.
    pub(super) fn shows(&mut self, mark: &Mark, found_by: Evidence) -> bool {
        let is_enough = |is_traced: bool| is_traced || found_by == Evidence::Static;
        if mark.rule == Rule::SurvivingFault {
            return self.killed.contains(mark) || self.places(mark).is_empty();
        }
        if self.has_whole_trace || self.gaps.contains(mark) {
            return true;
        }
        if mark.subject.is_empty() {
            return is_enough(self.has_fresh_trace);
        }
        let places = self.places(mark);
        if places.is_empty() {
            return true;
        }
        if mark.test.is_empty() {
            return is_enough(self.has_fresh_trace) && places.into_iter().any(|place| self.notices(mark, place));
        }
        let mut tests = self.tests.iter().filter(|test| test.id == mark.test);
        tests.all(|test| !matches!(test.verdict, Verdict::Unknown(_)) && is_enough(test.evidence == Evidence::Trace))
    }

    /// The files and lines at which the entry's statement still stands.
    fn places(&mut self, mark: &Mark) -> Vec<(String, u32)> {
        let mut places = Vec::new();
        let production = self.project.sources.iter().filter(|source| source.role != Role::Test);
        for source in production.filter(|source| source.text.contains(&mark.method)) {
            let code = self.marker.code_of(&source.path);
            let starts = (0..code.len()).filter(|&index| begins_with(&code[index..], &mark.code));
            let in_method = |token: &&Token| tokens::enclosing_method(code, token.start).unwrap_or("") == mark.method;
            places.extend(starts.map(|index| &code[index]).filter(in_method).map(|it| (source.path.clone(), it.line)));
        }
        places
    }

    /// Other classes may have the same statement in a method of the same name.
    fn notices(&self, mark: &Mark, place: (String, u32)) -> bool {
        let mut names = mark.subject.rsplit(['.', '$']);
        let (member, class) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        self.project.source(&place.0).is_some_and(|source| source.text.contains(class))
            && self.noticed.get(&place).is_some_and(|names| names.iter().any(|name| name.is_empty() || name == member))
    }
}

/// Whether the tokens begin with code that `tokens::normalise` spelled.
fn begins_with(code: &[Token], normalised: &str) -> bool {
    let mut rest = normalised;
    for piece in code.iter().flat_map(|token| token.text.lines()).map(str::trim) {
        match rest.trim_start_matches(' ').strip_prefix(piece) {
            Some("") => return true,
            Some(after) => rest = after,
            None => return false,
        }
    }
    false
}
