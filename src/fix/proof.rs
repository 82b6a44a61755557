//! The second build: each assertion, as it will be written, must pass, and must fail without the gap's statement.
//!
//! It runs as if on another day and another machine, so that a value which depends on either fails.

use super::change::{self, CAPTOR, Change, ChangeKind};
use super::draft::{COPY, Experiment};
use super::search::Candidate;
use super::workshop::{Observed, Trial, Variables, Workshop};
use super::{Unfixed, vocabulary};
use crate::error::Result;
use crate::trace::Outcome;

/// A test that cannot run in one of these worlds is tried in the next.
const WORLDS: [(Variables, &str); 3] = [
    (Variables::Hidden, "Proving that each assertion passes, and fails without its statement"),
    (Variables::Altered, "Proving those whose tests need environment variables, with other values in them"),
    (Variables::Kept, "Proving those whose tests need the real values"),
];

#[derive(Clone)]
enum Verdict {
    Proved,
    Refused(String),
    /// The test fails, and not at the new assertion.
    Open,
}

pub fn changes<'a>(
    workshop: &mut Workshop,
    candidates: &[Candidate<'a>],
    unfixed: &mut Vec<Unfixed>,
) -> Result<Vec<Change<'a>>> {
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    workshop.relocate()?;
    let mut verdicts: Vec<_> = candidates.iter().map(|candidate| (candidate, Verdict::Open)).collect();
    let mut gaps: Vec<_> = verdicts.chunk_by_mut(|a, b| std::ptr::eq(a.0.gap, b.0.gap)).collect();
    for (variables, stage) in WORLDS {
        let unproved = gaps.iter_mut().filter(|rivals| !rivals.iter().any(|it| matches!(it.1, Verdict::Proved)));
        let open = unproved.flat_map(|rivals| rivals.iter_mut()).filter(|it| matches!(it.1, Verdict::Open));
        judge(workshop, open.collect(), variables, stage)?;
    }
    let mut changes = Vec::new();
    for rivals in gaps {
        match rivals.iter().find(|it| matches!(it.1, Verdict::Proved)).unwrap_or(&rivals[0]) {
            (candidate, Verdict::Proved) => changes.push(Change {
                problem: candidate.gap.problem.clone(),
                test: candidate.site.test.clone(),
                statement: candidate.place.after.clone(),
                kind: ChangeKind::Append(candidate.claim.statements(&candidate.site.test)),
            }),
            (candidate, Verdict::Refused(reason)) => unfixed.push(candidate.gap.problem.left(reason)),
            (candidate, Verdict::Open) => {
                unfixed.push(candidate.gap.problem.left("the test fails on another date, or in another zone or folder"))
            }
        }
    }
    Ok(changes)
}

fn judge(
    workshop: &mut Workshop,
    mut open: Vec<&mut (&Candidate, Verdict)>,
    variables: Variables,
    stage: &str,
) -> Result<()> {
    let is_last = variables == Variables::Kept;
    let may_leak = |it: &Candidate| is_last && !vocabulary::quotes_only_the_test(&it.claim, it.site.test.file);
    for (_, verdict) in open.extract_if(.., |it| may_leak(it.0)) {
        *verdict = Verdict::Refused("the value may come from a variable that the test cannot run without".to_owned());
    }
    if open.is_empty() {
        return Ok(());
    }
    workshop.announce(stage);
    let experiments: Vec<_> = open.iter().map(|it| experiment(it.0)).collect();
    match workshop.try_out(&experiments, Some(variables)) {
        Ok(trials) => open.into_iter().zip(trials).for_each(|(it, trial)| it.1 = verdict(trial)),
        Err(error) if is_last => return Err(error),
        // Without its variables a suite may not even start.
        Err(_) => crate::trace::build::stop_if_interrupted()?,
    }
    Ok(())
}

/// The wrapping tells a failure of the new assertion from any other failure of the test.
fn experiment<'a>(candidate: &Candidate<'a>) -> Experiment<'a> {
    let statements = candidate.claim.statements(&candidate.site.test);
    let captor = change::captor_name(candidate.site.test.file, &statements, &[]);
    let mut lines = vec!["{ boolean held$ = false; try {".to_owned()];
    lines.extend(statements.iter().map(|statement| statement.replace(CAPTOR, &captor)));
    lines.push(format!("held$ = true; }} finally {{ AssertgapProbe.note(\"{COPY}/0\", held$); }} }}"));
    Experiment { gap: candidate.gap, site: candidate.site, insertions: vec![(candidate.place.after.clone(), lines)] }
}

fn verdict(trial: Trial) -> Verdict {
    let noted = |copy: &Observed, word: &str| copy.visits[0].iter().flatten().any(|note| note == word);
    match trial {
        Err(reason) => Verdict::Refused(reason),
        Ok([intact, _]) if noted(&intact, "failed") => {
            Verdict::Refused("the value depends on the run, the date or the machine".to_owned())
        }
        Ok([intact, _]) if intact.outcome != Some(Outcome::Passed) || !noted(&intact, "held") => Verdict::Open,
        Ok([_, faulty]) if faulty.outcome != Some(Outcome::Failed) || !noted(&faulty, "failed") => {
            Verdict::Refused("the test would pass even with the assertion and without the statement".to_owned())
        }
        Ok(_) => Verdict::Proved,
    }
}
