//! The one build that `fix` cannot do without: the whole suite, with the files exactly as they will be written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::change::{self, Change};
use super::vet::UNSTEADY;
use super::workshop::{Built, Workshop};
use super::{Request, Rewrite};
use crate::error::Result;
use crate::trace::build::Run;
use crate::trace::{Build, Outcome, Progress};

pub enum Verdict {
    Confirmed(Vec<Rewrite>, Box<Built>),
    /// Why, by the index of a change.
    Refused(BTreeMap<usize, String>),
    /// No one change can be blamed.
    Broken(String),
}

/// A rewritten file, with the lines of each change in it, by that change's index.
struct Edited {
    rewrite: Rewrite,
    extents: Vec<(usize, RangeInclusive<u32>)>,
}

pub fn verdict(workshop: &mut Workshop, build: &Build, changes: &[Change], request: &Request) -> Result<Verdict> {
    let files = edited_files(changes);
    let rewrites: Vec<&Rewrite> = files.iter().map(|file| &file.rewrite).collect();
    let mut built = workshop.build(&rewrites, &[], request.wants_trace)?;
    let mut refusals = compiler_refusals(&built.run, &files);
    if refusals.is_empty() {
        built.run.completed().and_then(|()| built.run.failed_only_by_tests())?;
        refusals = test_refusals(&built.run, changes, &files, request);
    }
    if !refusals.is_empty() {
        return Ok(Verdict::Refused(refusals));
    }
    // A test that no fix touched may be flaky, or failing anyway. The fixes are to blame only if it is neither.
    let failures = |built: &Built| built.run.journal.failed().map(str::to_owned).collect::<BTreeSet<_>>();
    let mut suspects = &failures(&built) - &request.failing;
    if !suspects.is_empty() {
        build.report(Progress::Stage(
            "Tests that no fix touched have failed; running the suite again, in case they are flaky",
        ));
        built = workshop.build(&rewrites, &[], request.wants_trace)?;
        suspects = &suspects & &failures(&built);
    }
    if !suspects.is_empty() {
        build.report(Progress::Stage("Running it without the fixes, in case they fail anyway"));
        suspects = &suspects - &failures(&workshop.another("unfixed")?.build(&[], &[], false)?);
    }
    Ok(match suspects.pop_first() {
        Some(test) => Verdict::Broken(format!("{test} fails only with the fixes")),
        None => Verdict::Confirmed(files.into_iter().map(|file| file.rewrite).collect(), Box::new(built)),
    })
}

fn edited_files(changes: &[Change]) -> Vec<Edited> {
    let mut by_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    changes
        .iter()
        .enumerate()
        .for_each(|(index, change)| by_file.entry(change.test.file.path).or_default().push(index));
    let edit = |indexes: Vec<usize>| {
        let file = changes[indexes[0]].test.file;
        let written = change::write(file, &indexes.iter().map(|&index| &changes[index]).collect::<Vec<_>>());
        let (after, lines) = file.edited(&written.edits);
        let rewrite = Rewrite { path: file.path.to_owned(), before: file.bytes.clone(), after };
        Edited { rewrite, extents: written.makers.into_iter().map(|maker| indexes[maker]).zip(lines).collect() }
    };
    by_file.into_values().map(edit).collect()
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

/// A failure is put down to the change whose line the build names, or else to all those in the test.
fn test_refusals(run: &Run, changes: &[Change], files: &[Edited], request: &Request) -> BTreeMap<usize, String> {
    let is_named = |file: &Edited, lines: &RangeInclusive<u32>| {
        let name = format!("{}:", file.rewrite.path.rsplit('/').next().unwrap_or_default());
        let number = |rest: &str| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
        run.log.split(&name).skip(1).filter_map(number).any(|line| lines.contains(&line))
    };
    let extents = files.iter().flat_map(|file| file.extents.iter().map(move |extent| (file, extent)));
    let named: BTreeSet<usize> = extents.filter(|(file, it)| is_named(file, &it.1)).map(|(_, it)| it.0).collect();
    let refusal = |(index, change): (usize, &Change)| {
        let ids = change.test.ids.iter().filter(|id| **id == change.id || !request.failing.contains(**id));
        let outcomes: Vec<_> = ids.filter_map(|id| run.journal.outcomes.get(*id)).collect();
        let has_culprit = named.iter().any(|&other| changes[other].test.number == change.test.number);
        let reason = match outcomes.contains(&&Outcome::Failed) {
            false if outcomes.contains(&&Outcome::Passed) => return None,
            false => "the build does not run the test",
            true if has_culprit && !named.contains(&index) => return None,
            true if change.problems[0].is_vacuous() => "once finished the assertion fails, which may be a real fault",
            true if has_culprit => UNSTEADY,
            true => "the edited test fails when the whole suite runs",
        };
        Some((index, reason.to_owned()))
    };
    changes.iter().enumerate().filter_map(refusal).collect()
}
