//! Joins the traces of shards into the trace that one run would have given.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;

use super::{Branch, Line, Origin, TestTrace, Trace, TracedFile, TracedMethod};
use crate::error::{Error, Result};

/// The tables of the parts need not be sorted, and a test may appear more than once.
pub fn merge(parts: Vec<Trace>) -> Result<Trace> {
    let mut whole = Trace { origin: shared_origin(&parts)?, files: all_files(&parts)?, ..Trace::default() };
    let tables: Vec<Tables> = parts.iter().map(|part| Tables::of(part, &whole.files)).collect();
    whole.lines = union(tables.iter().map(|tables| &tables.lines));
    whole.methods = union(tables.iter().map(|tables| &tables.methods));
    whole.branches = union(tables.iter().map(|tables| &tables.branches));

    let mut tests: BTreeMap<String, TestTrace> = BTreeMap::new();
    for (part, tables) in parts.into_iter().zip(&tables) {
        let renumbering = Renumbering::new(tables, &whole);
        for test in part.tests.into_iter().map(|test| renumbering.test(test)) {
            match tests.get_mut(&test.id) {
                Some(earlier) => join(earlier, test),
                None => drop(tests.insert(test.id.clone(), test)),
            }
        }
    }
    whole.tests = tests.into_values().collect();
    Ok(whole)
}

/// A part's tables in its own order, but with the file numbers of the whole.
struct Tables {
    lines: Vec<Line>,
    methods: Vec<TracedMethod>,
    branches: Vec<Branch>,
}

/// For each index into a part's tables, the index into those of the whole.
struct Renumbering {
    lines: Vec<u32>,
    methods: Vec<u32>,
    branches: Vec<u32>,
}

impl Tables {
    fn of(part: &Trace, all_files: &[TracedFile]) -> Self {
        let number = |file: &TracedFile| all_files.partition_point(|other| other.path < file.path) as u32;
        let files: Vec<u32> = part.files.iter().map(number).collect();
        let moved = |line: Line| Line { file: files[line.file as usize], ..line };
        Self {
            lines: part.lines.iter().copied().map(moved).collect(),
            methods: part.methods.iter().map(|it| TracedMethod { line: moved(it.line), ..it.clone() }).collect(),
            branches: part.branches.iter().map(|it| Branch { line: moved(it.line), ..*it }).collect(),
        }
    }
}

impl Renumbering {
    fn new(part: &Tables, whole: &Trace) -> Self {
        Self {
            lines: positions(&part.lines, &whole.lines),
            methods: positions(&part.methods, &whole.methods),
            branches: positions(&part.branches, &whole.branches),
        }
    }

    fn test(&self, test: TestTrace) -> TestTrace {
        TestTrace {
            covered: renumber(&test.covered, &self.lines),
            checked: renumber(&test.checked, &self.lines),
            reached: renumber(&test.reached, &self.lines),
            noticed: renumber(&test.noticed, &self.lines),
            methods: renumber(&test.methods, &self.methods),
            branches: renumber(&test.branches, &self.branches),
            ..test
        }
    }
}

fn join(test: &mut TestTrace, other: TestTrace) {
    // Spelled out, so that a new field cannot be forgotten.
    let TestTrace { id: _, outcome, nanos, assertions, inexact, covered, checked, reached, noticed, methods, branches } =
        other;
    test.outcome = test.outcome.max(outcome);
    test.nanos = test.nanos.saturating_add(nanos);
    test.assertions = test.assertions.max(assertions);
    test.inexact = test.inexact.take().max(inexact);
    test.covered |= covered;
    test.checked |= checked;
    test.reached |= reached;
    test.noticed |= noticed;
    test.methods |= methods;
    test.branches |= branches;
}

fn shared_origin(parts: &[Trace]) -> Result<Origin> {
    let origin = parts.first().map(|part| part.origin).unwrap_or_default();
    if parts.iter().any(|part| (part.origin == Origin::Agent) != (origin == Origin::Agent)) {
        return Err(Error::new("cannot merge a trace with coverage from another tool, which knows no assertions"));
    }
    Ok(origin)
}

fn all_files(parts: &[Trace]) -> Result<Vec<TracedFile>> {
    let mut files: Vec<TracedFile> = parts.iter().flat_map(|part| part.files.iter().cloned()).collect();
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    files.dedup();
    match files.windows(2).find(|pair| pair[0].path == pair[1].path) {
        Some(pair) => Err(Error::new(format!("cannot merge traces of different versions of {}", pair[0].path))
            .with_help("trace every shard at the same commit")),
        None => Ok(files),
    }
}

fn union<'a, T: Ord + Clone + 'a>(tables: impl Iterator<Item = &'a Vec<T>>) -> Vec<T> {
    let mut all: Vec<T> = tables.flatten().cloned().collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn positions<T: Ord>(items: &[T], sorted: &[T]) -> Vec<u32> {
    items.iter().map(|item| sorted.partition_point(|other| other < item) as u32).collect()
}

fn renumber(set: &RoaringBitmap, positions: &[u32]) -> RoaringBitmap {
    let mut indexes: Vec<u32> = set.iter().map(|index| positions[index as usize]).collect();
    indexes.sort_unstable();
    indexes.into_iter().collect()
}
