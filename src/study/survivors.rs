//! Zhi and Garousi's procedure: from each live mutant on a covered line, back to a test that lacks an assertion.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::Project;
use crate::reduce::mutants::{Mutant, Mutants};
use crate::rules::{Detail, Report, Rule, Verdict};

#[derive(Debug, Clone)]
pub struct Survivors {
    pub mutants: u64,
    /// Tests ran them, and all passed.
    pub live: u64,
    /// The live mutants that some IA test ran. The test's unchecked write may have nothing to do with them.
    pub run_by_ia_test: u64,
    /// Sorted by path and line.
    pub traced: Vec<Traced>,
}

/// A live mutant in a statement whose write is left unchecked by a test that ran the mutant.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Traced {
    pub path: String,
    pub line: u32,
    pub description: String,
    pub field: String,
    pub test: String,
}

struct Unchecked<'a> {
    path: &'a str,
    field: &'a str,
    test: &'a str,
}

impl Survivors {
    /// `report` holds the unchecked writes of every test, and not only the gaps.
    pub fn of(project: &Project, report: &Report, mutants: &Mutants) -> Self {
        let writes = unchecked_writes(project, report);
        let inadequate = report.tests.iter().filter(|test| test.verdict == Verdict::Inadequate);
        let inadequate: FxHashSet<&str> = inadequate.map(|test| test.id.as_str()).collect();
        let runners = |mutant: &Mutant| -> Vec<&str> {
            mutant.passers.iter().map(|test| mutants.tests[test as usize].as_str()).collect()
        };
        let trace_back = |mutant: &&Mutant| {
            let (runners, here) = (runners(mutant), writes.get(&(mutant.path(), mutant.line))?);
            let write = here.iter().find(|write| runners.contains(&write.test))?;
            let (path, field, test) = (write.path.to_owned(), write.field.to_owned(), write.test.to_owned());
            Some(Traced { path, line: mutant.line, description: mutant.description.clone(), field, test })
        };
        let live: Vec<&Mutant> = mutants.all.iter().filter(|mutant| mutant.survived).collect();
        let has_ia_runner = |mutant: &&&Mutant| runners(mutant).iter().any(|test| inadequate.contains(test));
        let mut traced: Vec<Traced> = live.iter().filter_map(trace_back).collect();
        traced.sort();
        let run_by_ia_test = live.iter().filter(has_ia_runner).count() as u64;
        Self { mutants: mutants.all.len() as u64, live: live.len() as u64, run_by_ia_test, traced }
    }
}

/// By the file's package and name, and each line of the write.
fn unchecked_writes<'a>(project: &Project, report: &'a Report) -> FxHashMap<(String, u32), Vec<Unchecked<'a>>> {
    let mut writes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for finding in report.findings.iter().filter(|finding| finding.rule == Rule::UncheckedState) {
        let Detail::Field(detail) = &finding.detail else { continue };
        for write in &detail.writes {
            let Some(source) = project.source(&write.path) else { continue };
            let breaks = source.text.get(write.span.clone()).map_or(0, |text| text.matches('\n').count() as u32);
            for line in write.line..=write.line + breaks {
                let unchecked = Unchecked { path: &write.path, field: &detail.field, test: &finding.test };
                writes.entry((source.package_path(), line)).or_default().push(unchecked);
            }
        }
    }
    writes
}
