//! Tries each chosen claim by itself: it must hold, and must fail with each of its faults.
//!
//! That happens as if on another day and another machine, so that a value which depends on either fails.

use super::candidate::{Candidates, Choice};
use super::lab::{Job, Lab, Sheet, World, place_id};
use super::vocabulary;
use crate::error::Result;

pub const UNSTEADY: &str = "the value depends on the run, the date or the machine";
pub const HARMLESS: &str = "the test would pass even with the assertion and the fault";

/// The best choice among the claims that stand up.
pub fn choice(lab: &Lab, candidates: &mut Candidates) -> Result<Vec<Choice>> {
    loop {
        let choices = candidates.choose();
        let mut open: Vec<usize> = choices.iter().map(|it| it.0).filter(|&it| !candidates.all[it].is_vetted).collect();
        if open.is_empty() {
            return Ok(choices);
        }
        // A test that cannot run in one of these worlds is tried in the next.
        for world in [World::Hidden, World::Altered, World::Kept] {
            open = match try_in(world, lab, candidates, &open) {
                Ok(still_open) => still_open,
                Err(error) if world == World::Kept => return Err(error),
                // Without its variables a JVM may not even start.
                Err(_) => crate::trace::build::stop_if_interrupted().map(|()| open)?,
            };
        }
        for index in open {
            candidates
                .refuse(index, "the test fails on another date or in another zone, or once its observer is called");
        }
    }
}

/// Returns the candidates whose tests fail here, though not at the claim.
fn try_in(world: World, lab: &Lab, candidates: &mut Candidates, indexes: &[usize]) -> Result<Vec<usize>> {
    let sheet = |&index: &usize| {
        let candidate = &candidates.all[index];
        let line = format!("{}\u{1f}{}", place_id(candidate.site.test, candidate.place), candidate.claim.encoded());
        lab.sheet([line.as_str()].into_iter())
    };
    let sheets: Vec<Sheet> = indexes.iter().map(sheet).collect::<Result<_>>()?;
    let mut jobs: Vec<Job> = Vec::new();
    for (candidate, sheet) in indexes.iter().map(|&index| &candidates.all[index]).zip(&sheets) {
        let watch = Some((&*candidate.site, Some(sheet)));
        jobs.extend(candidate.site.test.ids.iter().map(|test| Job { test, target: None, watch }));
        let faulty = candidate.kills.iter().map(|(&target, site)| Job {
            test: site.id,
            target: Some(target),
            watch: Some((site, Some(sheet))),
        });
        jobs.extend(faulty);
    }
    let (mut outcomes, mut open) = (lab.run(world, &jobs)?.into_iter(), Vec::new());
    for &index in indexes {
        let candidate = &candidates.all[index];
        let intact: Vec<_> = candidate.site.test.ids.iter().zip(&mut outcomes).collect();
        let faulty: Vec<_> = candidate.kills.keys().copied().zip(&mut outcomes).collect();
        // A class that inherits the test may skip it, or fail it for a reason of its own. The build will tell.
        let holds =
            intact.iter().any(|(id, outcome)| **id == candidate.site.id && outcome.passed && outcome.answer == "h");
        if world == World::Kept
            && holds
            && !vocabulary::quotes_only_the_test(&candidate.claim, candidate.site.test.file)
        {
            candidates.refuse(index, "the value may come from a variable that the test cannot run without");
        } else if intact.iter().any(|(id, outcome)| **id == candidate.site.id && outcome.answer == "f") {
            candidates.refuse(index, UNSTEADY);
        } else if intact.iter().any(|(_, outcome)| outcome.answer == "f") {
            candidates.refuse(index, "the value differs between the classes that inherit the test");
        } else if !holds {
            open.push(index);
        } else {
            candidates.all[index].is_vetted = true;
            let unharmed = faulty.iter().filter(|(_, outcome)| outcome.answer != "f");
            unharmed.for_each(|&(target, _)| candidates.refuse_for(index, target, HARMLESS));
        }
    }
    Ok(open)
}
