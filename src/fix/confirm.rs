//! The last build: the whole suite, with the files exactly as they will be written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::change::{self, Change};
use super::workshop::{ROUNDS, Workshop};
use super::{Plan, Request, Rewrite, Unfixed};
use crate::error::Result;
use crate::project::Project;
use crate::trace::Outcome;
use crate::trace::build::{self, Job, Purpose, Run};
use crate::trace::{Trace, record};

/// A rewritten file, with the lines of each change in it, by that change's index.
struct Edited {
    rewrite: Rewrite,
    extents: Vec<(usize, RangeInclusive<u32>)>,
}

pub fn plan(
    workshop: &mut Workshop,
    mut changes: Vec<Change>,
    request: &Request,
    mut unfixed: Vec<Unfixed>,
) -> Result<Plan> {
    for round in 1..=ROUNDS {
        if changes.is_empty() {
            break;
        }
        workshop.announce(if round == 1 {
            "Running the whole suite with the fixes"
        } else {
            "Running it again without those that failed"
        });
        let files = edited_files(&changes);
        let (run, mut trace) = run_suite(workshop, &files, request.wants_trace)?;
        let mut refusals = compiler_refusals(&run, &files);
        if refusals.is_empty() {
            run.completed().and_then(|()| run.failed_only_by_tests())?;
            refusals = test_refusals(&run, &changes);
        }
        if refusals.is_empty()
            && let Some(test) = newly_failing(workshop, request, &files, &run, &mut trace)?
        {
            refusals = (0..changes.len()).map(|index| (index, format!("{test} fails only with the fixes"))).collect();
        }
        if refusals.is_empty() {
            let (fixes, rewrites) =
                (changes.iter().map(Change::fix).collect(), files.into_iter().map(|it| it.rewrite).collect());
            return Ok(Plan { fixes, unfixed, rewrites, trace });
        }
        unfixed.extend(refusals.iter().rev().map(|(&index, reason)| changes.remove(index).problem.left(reason)));
    }
    unfixed.extend(changes.iter().map(|change| change.problem.left("the suite failed differently in each run")));
    Ok(Plan { unfixed, ..Plan::default() })
}

fn edited_files(changes: &[Change]) -> Vec<Edited> {
    let mut by_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    changes
        .iter()
        .enumerate()
        .for_each(|(index, change)| by_file.entry(change.test.file.path).or_default().push(index));
    let edit = |indexes: Vec<usize>| {
        let file = changes[indexes[0]].test.file;
        let (edits, makers) = change::edits(file, &indexes.iter().map(|&index| &changes[index]).collect::<Vec<_>>());
        let (after, lines) = file.edited(&edits);
        let rewrite = Rewrite { path: file.path.to_owned(), before: file.bytes.clone(), after };
        Edited { rewrite, extents: makers.into_iter().map(|maker| indexes[maker]).zip(lines).collect() }
    };
    by_file.into_values().map(edit).collect()
}

fn run_suite(workshop: &mut Workshop, files: &[Edited], wants_trace: bool) -> Result<(Run, Option<Trace>)> {
    workshop.lay_out(files.iter().map(|file| (file.rewrite.path.clone(), file.rewrite.after.clone())))?;
    let (out, copy) = (build::scratch_folder()?, as_project(workshop, files));
    let configuration = match wants_trace {
        true => record::configuration(&copy, out.path())?,
        false => record::suppression(&copy, &[])?,
    };
    let run = workshop.build.run(&Job {
        root: &copy.root,
        configuration: &configuration,
        only: &[],
        purpose: Purpose::Rehearsal,
    })?;
    let is_whole = wants_trace && run.succeeded && run.completed().is_ok();
    Ok((run, is_whole.then(|| record::read(&copy, out.path())).transpose()?.map(|recording| recording.trace)))
}

fn as_project(workshop: &Workshop, files: &[Edited]) -> Project {
    let mut copy = Project { root: workshop.root.clone(), ..workshop.project.clone() };
    for source in &mut copy.sources {
        if let Some(file) = files.iter().find(|file| file.rewrite.path == source.path) {
            source.text = String::from_utf8_lossy(&file.rewrite.after).trim_start_matches('\u{feff}').to_owned();
        }
    }
    copy
}

/// An error on none of the new lines is put down to all the changes in its file.
fn compiler_refusals(run: &Run, files: &[Edited]) -> BTreeMap<usize, String> {
    let mut refusals = BTreeMap::new();
    for file in files {
        for (line, message) in run.compiler_errors(&file.rewrite.path) {
            let is_on_new_line = file.extents.iter().any(|(_, lines)| lines.contains(&line));
            let blamed = file.extents.iter().filter(|(_, lines)| !is_on_new_line || lines.contains(&line));
            refusals.extend(blamed.map(|(index, _)| (*index, format!("the edited test does not compile: {message}"))));
        }
    }
    refusals
}

fn test_refusals(run: &Run, changes: &[Change]) -> BTreeMap<usize, String> {
    let refusal = |change: &Change| match change.test.ids.iter().filter_map(|id| run.journal.outcomes.get(*id)).max() {
        Some(Outcome::Passed) => None,
        Some(Outcome::Failed) if change.problem.member.is_empty() => {
            Some("once finished the assertion fails, which may be a real fault")
        }
        Some(Outcome::Failed) => Some("the edited test fails when the whole suite runs"),
        _ => Some("the build does not run the test"),
    };
    changes.iter().enumerate().filter_map(|(index, change)| Some((index, refusal(change)?.to_owned()))).collect()
}

/// A test that no fix touched may be flaky, or failing anyway. The fixes are to blame only if it is neither.
fn newly_failing(
    workshop: &mut Workshop,
    request: &Request,
    files: &[Edited],
    run: &Run,
    trace: &mut Option<Trace>,
) -> Result<Option<String>> {
    let failures = |run: &Run| run.journal.failed().map(str::to_owned).collect::<BTreeSet<_>>();
    let mut suspects = &failures(run) - &request.failing;
    if !suspects.is_empty() {
        workshop.announce("Tests that no fix touched have failed; running the suite again, in case they are flaky");
        let (again, later_trace) = run_suite(workshop, files, request.wants_trace)?;
        (suspects, *trace) = (&suspects & &failures(&again), later_trace);
    }
    if !suspects.is_empty() {
        workshop.announce("Running it without the fixes, in case they fail anyway");
        suspects = &suspects - &failures(&run_suite(workshop, &[], false)?.0);
    }
    Ok(suspects.pop_first())
}
