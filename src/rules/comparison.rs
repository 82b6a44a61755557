//! Analyses both sides of a change, and keeps only the test classes that the change makes a difference to.
//!
//! The others still count, through their footprints, in deciding which statements are gaps.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Class;
use super::memory::Memory;
use super::{Analysis, Scope};
use crate::error::Result;
use crate::project::{Change, Project, Role};
use crate::syntax::Units;

/// What a report would say of a class.
#[derive(PartialEq)]
struct Outcome<'p> {
    digest: u64,
    /// For each lapse, the file of its statement if it would be shown.
    shown: Vec<Option<&'p str>>,
}

impl<'p> Analysis<'p> {
    /// After the change, and before it.
    pub fn of_change(after: &'p Project, before: &'p Project, change: &Change, scope: Scope) -> Result<[Self; 2]> {
        let (units, stored) = rayon::join(|| Arc::new(Units::open(after)), || Memory::read(after));
        units.fill(after);
        let start = |project| -> Result<Self> {
            let mut analysis = Self::start(project, units.clone())?;
            stored.iter().for_each(|stored| analysis.recall(stored));
            Ok(analysis)
        };
        let (new, old) = rayon::join(|| start(after), || start(before));
        let (mut new, mut old) = (new?, old?);
        let (outcomes, old_outcomes) = if old.classes.iter().all(|class| class.footprint.is_some()) {
            rayon::join(|| new.outcomes(scope), || old.outcomes(scope))
        } else {
            let outcomes = new.outcomes(scope);
            old.recall(&new.memory());
            (outcomes, old.outcomes(scope))
        };
        new.save_cache();
        let focus = focus([(&new, &outcomes), (&old, &old_outcomes)], change, scope);
        rayon::join(|| new.keep_only(&focus), || old.keep_only(&focus));
        Ok([new.for_a_change(), old.for_a_change()])
    }

    /// By the key of each class. Those without a footprint have to run.
    fn outcomes(&mut self, scope: Scope) -> FxHashMap<u64, Outcome<'p>> {
        self.run(|class| class.footprint.is_none(), false);
        if scope == Scope::Gaps {
            self.guards();
        }
        let (program, analysis) = (self.program(), &*self);
        let outcome = |class: &Class| {
            let footprint = class.footprint.as_ref()?;
            let shown = footprint.statements.iter().map(|statement| {
                let source = program[statement.place.file].source;
                (scope == Scope::Strict || analysis.is_gap_at(statement)).then_some(source.path.as_str())
            });
            Some((class.key, Outcome { digest: footprint.digest, shown: shown.collect() }))
        };
        self.classes.par_iter().filter_map(outcome).collect()
    }

    fn keep_only(&mut self, keys: &FxHashSet<u64>) {
        self.run(|class| keys.contains(&class.key), false);
        self.classes.iter_mut().for_each(|class| class.has_cases &= keys.contains(&class.key));
        let kept: FxHashSet<_> = self.classes.iter().filter(|class| class.has_cases).map(Class::id).collect();
        self.cases.retain(|case| kept.contains(&case.class));
    }
}

/// The keys of the classes whose code or outcome changes, and of those that could close the same gaps.
fn focus(sides: [(&Analysis<'_>, &FxHashMap<u64, Outcome<'_>>); 2], change: &Change, scope: Scope) -> FxHashSet<u64> {
    let [(_, new), (_, old)] = sides;
    let mut keys = FxHashSet::default();
    for (analysis, outcomes) in sides {
        let is_test =
            |path: &&str| analysis.program().project.source(path).is_some_and(|source| source.role == Role::Test);
        let changed_tests: Vec<&str> = change.paths().filter(is_test).collect();
        let is_changed = |class: &&Class| {
            let reads = |path: &&str| class.footprint.as_ref().is_none_or(|footprint| footprint.reads.has_file(path));
            new.get(&class.key) != old.get(&class.key)
                || changed_tests.iter().any(reads)
                || outcomes[&class.key].shown.iter().flatten().any(|path| change.touches(path))
        };
        keys.extend(analysis.classes.iter().filter(is_changed).map(|class| class.key));
    }
    let gaps = || new.iter().chain(old).flat_map(|(&key, it)| it.shown.iter().flatten().map(move |&path| (key, path)));
    let files: FxHashSet<&str> = gaps().filter(|(key, _)| keys.contains(key)).map(|(_, path)| path).collect();
    keys.extend(gaps().filter(|(_, path)| scope == Scope::Gaps && files.contains(path)).map(|(key, _)| key));
    keys
}
