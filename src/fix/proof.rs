//! The second build: each assertion, as it will be written, must pass, and must fail without the gap's statement.
//!
//! It runs in another folder, time zone and scheme of identity hashes, so that a value which depends on them fails.

use super::Unfixed;
use super::change::{self, CAPTOR, Change, ChangeKind};
use super::draft::{COPY, Experiment};
use super::search::Candidate;
use super::workshop::{Observed, Trial, Workshop};
use crate::error::Result;
use crate::trace::Outcome;
use crate::trace::build::Purpose;

pub fn changes<'a>(
    workshop: &mut Workshop,
    candidates: &[Candidate<'a>],
    unfixed: &mut Vec<Unfixed>,
) -> Result<Vec<Change<'a>>> {
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    workshop.announce("Proving that each assertion passes, and fails without its statement");
    workshop.relocate()?;
    let experiments: Vec<_> = candidates.iter().map(experiment).collect();
    let trials = workshop.try_out(&experiments, Purpose::DisplacedTrial)?;
    let verdicts: Vec<_> = candidates.iter().zip(trials.into_iter().map(verdict)).collect();
    let mut changes = Vec::new();
    for rivals in verdicts.chunk_by(|a, b| std::ptr::eq(a.0.gap, b.0.gap)) {
        match rivals.iter().find(|(_, verdict)| verdict.is_ok()).unwrap_or(&rivals[0]) {
            (candidate, Ok(())) => changes.push(Change {
                problem: candidate.gap.problem.clone(),
                test: candidate.site.test.clone(),
                statement: candidate.place.after.clone(),
                kind: ChangeKind::Append(candidate.claim.statements(&candidate.site.test)),
            }),
            (candidate, Err(reason)) => unfixed.push(candidate.gap.problem.left(reason)),
        }
    }
    Ok(changes)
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

fn verdict(trial: Trial) -> std::result::Result<(), String> {
    let [intact, faulty] = trial?;
    let noted = |copy: &Observed, word: &str| copy.visits[0].iter().flatten().any(|note| note == word);
    if noted(&intact, "failed") {
        Err("the value differs from run to run".to_owned())
    } else if intact.outcome != Some(Outcome::Passed) || !noted(&intact, "held") {
        Err("the test does not pass with the assertion in a second JVM".to_owned())
    } else if faulty.outcome != Some(Outcome::Failed) || !noted(&faulty, "failed") {
        Err("the test would pass even with the assertion and without the statement".to_owned())
    } else {
        Ok(())
    }
}
