//! What a report shows beside its findings: the statements withheld for doubt, and a changed test's own lapses.

use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::lapse::Lapse;
use super::{Analysis, Case, Finding, Scope, set_up};

impl Analysis<'_> {
    /// What would be gaps, were it not for tests that could not be followed. A statement may come up in several.
    pub fn withheld(&self) -> Vec<Finding> {
        let is_withheld = |lapse: &&Lapse| self.is_unnoticed(lapse) && self.may_run_unseen(lapse.place);
        let of_case = |case: &Case| {
            let lapses: Vec<&Lapse> = case.facts.lapses.iter().filter(is_withheld).collect();
            let judge = Judge { program: self.program(), case };
            if lapses.is_empty() { Vec::new() } else { judge.findings(&lapses, Scope::Gaps) }
        };
        self.cases.iter().flat_map(of_case).collect()
    }

    /// What `--strict` says of these tests, except about calls that only set the scene.
    pub fn advice(&self, tests: &FxHashSet<&str>) -> Vec<Finding> {
        let of_case = |case: &Case| {
            let is_tested = |lapse: &&Lapse| !set_up::is_only_set_up(self.program(), case, lapse.call);
            let lapses: Vec<&Lapse> = case.facts.lapses.iter().filter(is_tested).collect();
            Judge { program: self.program(), case }.findings(&lapses, Scope::Strict)
        };
        let findings = self.cases.iter().filter(|case| tests.contains(case.test.id.as_str())).flat_map(of_case);
        findings.map(|finding| Finding { is_advice: true, ..finding }).collect()
    }
}
