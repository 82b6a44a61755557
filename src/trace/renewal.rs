//! Renews a trace from a run of only the test classes that an edit could affect.

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

use super::launch::Launch;
use super::run::Take;
use super::{Outcome, TestTrace, Trace, merge, outermost_class};

pub struct Renewal {
    /// The top-level test classes that need not run.
    pub spared: Vec<String>,
    earlier: Trace,
    launches: Vec<Launch>,
}

impl Renewal {
    /// `affected` holds indexes of the earlier trace's tests. None if no class can be spared.
    pub fn plan(earlier: Trace, launches: Vec<Launch>, affected: &RoaringBitmap) -> Option<Self> {
        let mut nanos: BTreeMap<&str, u64> = BTreeMap::new();
        earlier.tests.iter().for_each(|test| *nanos.entry(outermost_class(&test.id)).or_default() += test.nanos);
        // A failure may not repeat.
        let failed = earlier.tests.iter().filter(|test| test.outcome > Outcome::Passed);
        let tests = affected.iter().map(|test| &earlier.tests[test as usize]).chain(failed);
        let mut running: BTreeSet<&str> = tests.map(|test| outermost_class(&test.id)).collect();
        // Only a JVM that runs shows how it starts today, and a build may fail for running no test.
        for launch in &launches {
            let has_passed = |id: &&String| earlier.test(id).is_some_and(|test| test.outcome == Outcome::Passed);
            let classes = launch.tests.iter().filter(has_passed).map(|id| outermost_class(id));
            running.extend(classes.min_by_key(|class| (!running.contains(class), nanos[class])));
        }
        let spared: Vec<String> = nanos.keys().filter(|it| !running.contains(*it)).map(|it| (*it).to_owned()).collect();
        (!spared.is_empty()).then_some(Self { spared, earlier, launches })
    }

    /// Adds the spared classes. None if leaving them out may have changed which other tests ran, or passed.
    pub(super) fn complete(self, mut take: Take) -> Option<Take> {
        let Self { spared, mut earlier, launches } = self;
        let later = &take.recording.trace;
        let is_spared = |id: &str| spared.binary_search_by(|class| class.as_str().cmp(outermost_class(id))).is_ok();
        let has_failed = |test: &TestTrace| test.outcome > Outcome::Passed;
        let is_news = |test: &TestTrace| has_failed(test) && !earlier.test(&test.id).is_some_and(has_failed);
        let is_edited = |class: &str| {
            let name = format!("/{}.java", class.rsplit('.').next().unwrap_or(class));
            let files =
                |trace: &Trace| Vec::from_iter(trace.test_files.iter().filter(|it| it.path.ends_with(&name)).cloned());
            files(&earlier) != files(later)
        };
        // Our list of classes takes the place of one that a pom's property names.
        let is_intruder = |test: &TestTrace| {
            let class = outermost_class(&test.id);
            earlier.tests_of(class).is_empty() && !is_edited(class)
        };
        // Leaving classes out makes Surefire leave out nested ones too, which a pom may have it run.
        let is_missed = |TestTrace { id, .. }: &TestTrace| {
            !is_spared(id) && later.test(id).is_none() && (id.contains('$') || !is_edited(outermost_class(id)))
        };
        if later.tests.iter().any(|test| is_news(test) || is_intruder(test)) || earlier.tests.iter().any(is_missed) {
            return None;
        }
        for mut old in launches {
            let is_same = |new: &&mut Launch| new.folder == old.folder && !new.tests.is_disjoint(&old.tests);
            let new = take.launches.iter_mut().find(is_same);
            old.tests.retain(|id| is_spared(id));
            if !old.tests.is_empty() {
                new?.absorb(old);
            }
        }
        earlier.tests.retain(|test| is_spared(&test.id));
        take.recording.trace = merge::add_earlier(take.recording.trace, earlier);
        Some(take)
    }
}
