//! Reviews a change from the test classes that it makes a difference to.

use std::mem::ManuallyDrop;

use rustc_hash::FxHashSet;

use super::Review;
use crate::error::Result;
use crate::project::{Change, Project, Role};
use crate::rules::{Analysis, Rule, Scope};

/// Hands `conclude` what the change causes, as a review of the whole project from source would have it.
pub fn review_change<T>(
    project: &Project,
    change: &Change,
    scope: Scope,
    conclude: impl FnOnce(Review, &Analysis) -> Result<T>,
) -> Result<T> {
    // The process is about to end, and freeing a large project piece by piece takes long.
    let old_project = ManuallyDrop::new(project.before(change));
    let mut sides = ManuallyDrop::new(Analysis::of_change(project, &old_project, change, scope)?);
    let review = caused(&sides, change, scope);
    if !needs_every_test(&review) {
        return conclude(review, &sides[0]);
    }
    drop(review);
    sides.iter_mut().for_each(Analysis::add_every_test);
    conclude(caused(&sides, change, scope), &sides[0])
}

impl<'a> Review<'a> {
    /// Keeps what a change causes, in a review that used a trace.
    pub fn keep_caused_with_trace(&mut self, change: &'a Change) -> Result<()> {
        let (project, scope, old_project) = (self.project, self.scope, self.project.before(change));
        let mut sides = Analysis::of_change(project, &old_project, change, scope)?;
        if needs_every_test(&caused(&sides, change, scope)) {
            sides.iter_mut().for_each(Analysis::add_every_test);
        }
        let [untraced, before] = sides.each_ref().map(|side| Review::new(side.program().project, side, scope));
        let compared: FxHashSet<_> = untraced.tests.iter().map(|test| (&test.id, &test.location.path)).collect();
        self.tests.retain(|test| compared.contains(&(&test.id, &test.location.path)));
        self.keep_caused_by(change, &before, Some(&untraced));
        Ok(())
    }
}

fn caused<'a>(sides: &'a [Analysis<'a>; 2], change: &'a Change, scope: Scope) -> Review<'a> {
    let [mut review, before] = sides.each_ref().map(|side| Review::new(side.program().project, side, scope));
    review.keep_caused_by(change, &before, None);
    review
}

/// A suppression in production code is unused only if no test anywhere needs it, or lacks a verdict.
fn needs_every_test(review: &Review) -> bool {
    let in_production = |path: &str| review.project.source(path).is_some_and(|source| source.role != Role::Test);
    review
        .findings
        .iter()
        .any(|finding| finding.rule == Rule::UnusedSuppression && in_production(&finding.location.path))
}
