//! Joins the traces of shards, or of an earlier run and a later one, into the trace that one run would have given.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;

use super::{Branch, Event, Line, Origin, Site, TestTrace, Trace, TracedFile, TracedMethod, outermost_class};
use crate::error::{Error, Result};

/// The tables of the parts need not be sorted, and a test may appear more than once.
pub fn merge(parts: Vec<Trace>) -> Result<Trace> {
    let files = all_files(parts.iter().flat_map(|part| &part.files))?;
    let test_files = all_files(parts.iter().flat_map(|part| &part.test_files))?;
    Ok(join(Trace { origin: shared_origin(&parts)?, files, test_files, ..Trace::default() }, parts))
}

/// Adds the tests of an earlier run, but for those of a class that ran again. What that run saw of a file which has
/// changed since is dropped.
pub fn add_earlier(later: Trace, mut earlier: Trace) -> Trace {
    earlier.tests.retain(|test| later.tests_of(outermost_class(&test.id)).is_empty());
    let whole = Trace { files: later.files.clone(), test_files: later.test_files.clone(), ..Trace::default() };
    join(whole, vec![earlier, later])
}

/// `whole` has only its files yet.
fn join(mut whole: Trace, parts: Vec<Trace>) -> Trace {
    let tables: Vec<Tables> = parts.iter().map(|part| Tables::of(part, &whole.files)).collect();
    whole.lines = union(tables.iter().map(|tables| &tables.lines));
    whole.methods = union(tables.iter().map(|tables| &tables.methods));
    whole.branches = union(tables.iter().map(|tables| &tables.branches));
    whole.sites = union(tables.iter().map(|tables| &tables.sites));

    let mut tests: BTreeMap<String, TestTrace> = BTreeMap::new();
    for (part, tables) in parts.into_iter().zip(&tables) {
        let renumbering = Renumbering::new(tables, &whole);
        whole.outside.absorb(renumbering.test(part.outside));
        for test in part.tests.into_iter().map(|test| renumbering.test(test)) {
            match tests.get_mut(&test.id) {
                Some(earlier) => earlier.absorb(test),
                None => drop(tests.insert(test.id.clone(), test)),
            }
        }
    }
    whole.tests = tests.into_values().collect();
    whole
}

/// A part's tables in its own order, but with the file numbers of the whole. None for what lies in no file of the whole.
struct Tables {
    lines: Vec<Option<Line>>,
    methods: Vec<Option<TracedMethod>>,
    branches: Vec<Option<Branch>>,
    sites: Vec<Option<Site>>,
}

/// For each index into a part's tables, the index into those of the whole.
struct Renumbering {
    lines: Vec<Option<u32>>,
    methods: Vec<Option<u32>>,
    branches: Vec<Option<u32>>,
    sites: Vec<Option<u32>>,
}

impl Tables {
    fn of(part: &Trace, all_files: &[TracedFile]) -> Self {
        let number = |file: &TracedFile| {
            let index = all_files.partition_point(|other| other.path < file.path);
            (all_files.get(index) == Some(file)).then_some(index as u32)
        };
        let files: Vec<Option<u32>> = part.files.iter().map(number).collect();
        let moved = |line: Line| Some(Line { file: files[line.file as usize]?, ..line });
        Self {
            lines: part.lines.iter().copied().map(moved).collect(),
            methods: part.methods.iter().map(|it| Some(TracedMethod { line: moved(it.line)?, ..it.clone() })).collect(),
            branches: part.branches.iter().map(|it| Some(Branch { line: moved(it.line)?, ..*it })).collect(),
            sites: part.sites.iter().map(|it| Some(Site { line: moved(it.line)?, ..it.clone() })).collect(),
        }
    }
}

impl Renumbering {
    fn new(part: &Tables, whole: &Trace) -> Self {
        Self {
            lines: positions(&part.lines, &whole.lines),
            methods: positions(&part.methods, &whole.methods),
            branches: positions(&part.branches, &whole.branches),
            sites: positions(&part.sites, &whole.sites),
        }
    }

    fn test(&self, test: TestTrace) -> TestTrace {
        let moved = |event: Event| {
            Some(Event { site: self.sites[event.site as usize]?, entry: self.methods[event.entry as usize]?, ..event })
        };
        let mut events: Vec<Event> = test.events.into_iter().filter_map(moved).collect();
        events.sort();
        // Every field is named, so that a new one cannot be forgotten.
        TestTrace {
            id: test.id,
            outcome: test.outcome,
            nanos: test.nanos,
            assertions: test.assertions,
            inexact: test.inexact,
            covered: renumber(&test.covered, &self.lines),
            checked: renumber(&test.checked, &self.lines),
            reached: renumber(&test.reached, &self.lines),
            noticed: renumber(&test.noticed, &self.lines),
            expected: renumber(&test.expected, &self.lines),
            boundaries: renumber(&test.boundaries, &self.lines),
            returned_zero: renumber(&test.returned_zero, &self.lines),
            returned_other: renumber(&test.returned_other, &self.lines),
            methods: renumber(&test.methods, &self.methods),
            branches: renumber(&test.branches, &self.branches),
            sites: renumber(&test.sites, &self.sites),
            checked_sites: renumber(&test.checked_sites, &self.sites),
            noticed_sites: renumber(&test.noticed_sites, &self.sites),
            updates: test.updates,
            events,
            is_inadequate_by_the_letter: test.is_inadequate_by_the_letter,
            idle_assertions: test.idle_assertions,
            checked_by_runner: renumber(&test.checked_by_runner, &self.lines),
            sites_checked_by_runner: renumber(&test.sites_checked_by_runner, &self.sites),
            libraries: test.libraries,
            derived_methods: test.derived_methods,
            is_integration: test.is_integration,
            tie: test.tie,
        }
    }
}

fn shared_origin(parts: &[Trace]) -> Result<Origin> {
    let origin = parts.first().map(|part| part.origin).unwrap_or_default();
    if parts.iter().any(|part| (part.origin == Origin::Agent) != (origin == Origin::Agent)) {
        return Err(Error::new("cannot merge a trace with coverage from another tool, which knows no assertions"));
    }
    Ok(origin)
}

fn all_files<'a>(files: impl Iterator<Item = &'a TracedFile>) -> Result<Vec<TracedFile>> {
    let mut files: Vec<TracedFile> = files.cloned().collect();
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    files.dedup();
    match files.windows(2).find(|pair| pair[0].path == pair[1].path) {
        Some(pair) => Err(Error::new(format!("cannot merge traces of different versions of {}", pair[0].path))
            .with_help("trace every shard at the same commit")),
        None => Ok(files),
    }
}

fn union<'a, T: Ord + Clone + 'a>(tables: impl Iterator<Item = &'a Vec<Option<T>>>) -> Vec<T> {
    let mut all: Vec<T> = tables.flatten().flatten().cloned().collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn positions<T: Ord>(items: &[Option<T>], sorted: &[T]) -> Vec<Option<u32>> {
    items.iter().map(|item| item.as_ref().map(|item| sorted.partition_point(|other| other < item) as u32)).collect()
}

fn renumber(set: &RoaringBitmap, positions: &[Option<u32>]) -> RoaringBitmap {
    let mut indexes: Vec<u32> = set.iter().filter_map(|index| positions[index as usize]).collect();
    indexes.sort_unstable();
    indexes.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// A test, a file and a line that it ran.
    type Fact = (u8, u8, u32);

    fn shard(facts: &[Fact]) -> Trace {
        let mut trace = Trace::default();
        for (index, &(test, file, number)) in (0..).zip(facts) {
            trace.files.push(TracedFile { path: file.to_string(), hash: Some(file.into()) });
            trace.lines.push(Line { file: index, number });
            trace.tests.push(TestTrace { id: test.to_string(), covered: [index].into(), ..TestTrace::default() });
        }
        trace
    }

    fn facts(trace: &Trace) -> Vec<Fact> {
        let fact = |test: &TestTrace, Line { file, number }| {
            (test.id.parse().unwrap(), trace.files[file as usize].path.parse().unwrap(), number)
        };
        trace
            .tests
            .iter()
            .flat_map(|test| test.covered.iter().map(move |at| fact(test, trace.lines[at as usize])))
            .collect()
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn any_split_keeps_every_fact(mut all in prop::collection::vec((0..5u8, 0..4u8, 1..9u32), 1..40), size in 1..9usize) {
            let merged = merge(all.chunks(size).rev().map(shard).collect()).unwrap();
            prop_assert_eq!(&merged, &merge(vec![shard(&all)]).unwrap());
            all.sort_unstable();
            all.dedup();
            prop_assert_eq!(facts(&merged), all);
        }
    }

    #[test]
    fn shards_of_different_commits_are_refused() {
        let mut later = shard(&[(0, 0, 1)]);
        later.files[0].hash = Some(7);
        assert!(merge(vec![shard(&[(0, 0, 1)]), later]).unwrap_err().message.contains("different versions"));
    }
}
