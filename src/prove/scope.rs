//! Which faults a run is about: those of the chosen files or, under review, those that a change touches.

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

use super::basis::Basis;
use super::faults::Lines;
use super::store::{Entry, Store};
use super::{Cause, Verdict};
use crate::project::{Change, Project, Role, Source, lexer};
use crate::syntax;
use crate::trace::{Outcome, simple_name};

pub struct Scope<'a> {
    project: &'a Project,
    basis: &'a Basis<'a>,
    review: Option<Review<'a>>,
}

/// What a change does.
#[derive(Default)]
struct Review<'a> {
    /// The new and edited lines of each production file.
    lines: BTreeMap<&'a str, (Lines, Vec<u32>)>,
    /// The files of tests and their helpers that it touches.
    test_files: BTreeSet<String>,
    /// The lines of the trace that are run by tests which lost code.
    exposed: RoaringBitmap,
    /// The words of the test code that is gone, and of the files that held it.
    lost_words: BTreeSet<&'a str>,
    lost_context: BTreeSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(project: &'a Project, basis: &'a Basis<'a>, change: Option<&'a Change>) -> Self {
        Self { project, basis, review: change.map(|change| Review::of(project, basis, change)) }
    }

    /// The files that may hold such a fault.
    pub fn sources(&self, store: &Store) -> Vec<&'a Source> {
        let trace = self.basis.trace;
        let may_hold = |review: &Review, source: &Source| {
            let is_exposed = |line: u32| trace.files[trace.lines[line as usize].file as usize].path == source.path;
            let mut entries = store.files.get(&source.path).into_iter().flat_map(|file| &file.entries);
            review.lines.contains_key(source.path.as_str())
                || review.lost_context.contains(simple_name(source))
                || review.exposed.iter().any(is_exposed)
                || entries.any(|entry| review.touches_killer(entry, self.basis))
        };
        let chosen =
            self.project.sources.iter().filter(|it| it.role == Role::Production && self.project.selects(&it.path));
        chosen.filter(|source| self.review.as_ref().is_none_or(|review| may_hold(review, source))).collect()
    }

    pub fn tries(&self, entry: &Entry) -> bool {
        self.review.as_ref().is_none_or(|review| {
            let is_exposed = self.basis.line(&entry.fault).is_some_and(|line| review.exposed.contains(line));
            is_exposed || review.surely_touches(entry, self.basis) || review.lost_a_call_of(entry)
        })
    }

    /// A lost assertion can only have killed a fault that puts a wrong value in a test's hands, or that no test runs now.
    pub fn shows(&self, entry: &Entry) -> bool {
        let may_be_new = |review: &Review| match &entry.fault.verdict {
            Verdict::Survived { cause, .. } => matches!(cause, Cause::Assertion(_)),
            Verdict::NotRun => review.lost_a_call_of(entry),
            Verdict::Killed { .. } | Verdict::Unknown(_) => true,
        };
        let is_shown = |review: &Review| review.surely_touches(entry, self.basis) || may_be_new(review);
        self.tries(entry) && self.review.as_ref().is_none_or(is_shown)
    }
}

impl<'a> Review<'a> {
    fn of(project: &'a Project, basis: &Basis, change: &'a Change) -> Self {
        let mut review = Self::default();
        for path in change.paths() {
            let old_text = change.old_text(path).unwrap_or_default();
            match project.source(path) {
                Some(source) if source.role == Role::Test => {
                    review.test_files.insert(source.path.clone());
                    for (added, removed) in change.hunks(source) {
                        let code = removed.iter().filter(|line| !line.starts_with("import ") && !line.starts_with('*'));
                        let words: Vec<&str> = code.flat_map(|line| words_of(line)).collect();
                        if !words.is_empty() {
                            review.expose(basis, source, added.start);
                            review.lost_words.extend(words);
                            review.lost_context.extend(words_of(old_text));
                        }
                    }
                }
                Some(source) => {
                    drop(review.lines.insert(&source.path, (Lines::of(&source.text), change.lines(source))))
                }
                None if !change.renames.iter().any(|(old, _)| old == path) => {
                    review.lost_words.extend(words_of(old_text));
                    review.lost_context.extend(words_of(old_text));
                }
                None => {}
            }
        }
        review
    }

    /// Code was lost at this line: from a test, or else from something that any test of the file may use.
    fn expose(&mut self, basis: &Basis, source: &Source, line: u32) {
        let (lines, unit) = (Lines::of(&source.text), syntax::lower(&source.text).unwrap_or_default());
        let holders =
            unit.methods.iter().filter(|it| (lines.at(it.span.start) + 1..=lines.at(it.span.end)).contains(&line));
        let names: Vec<String> = holders.map(|method| format!("#{}", method.name)).collect();
        let file = BTreeSet::from([source.path.clone()]);
        let users = || (0..).zip(&basis.trace.tests).filter(|(index, _)| basis.reaches(*index, &file)).map(|it| it.1);
        let is_edited = |id: &str| names.iter().any(|name| id.ends_with(name));
        let is_test = users().any(|test| is_edited(&test.id));
        users().filter(|test| !is_test || is_edited(&test.id)).for_each(|test| self.exposed |= &test.covered);
    }

    fn surely_touches(&self, entry: &Entry, basis: &Basis) -> bool {
        let is_edited = |(lines, edited): &(Lines, Vec<u32>)| {
            let span = lines.at(entry.fault.span.start as u32)..=lines.at(entry.fault.span.end as u32);
            edited.iter().any(|line| span.contains(line) || *line == entry.fault.line)
        };
        self.lines.get(entry.fault.path.as_str()).is_some_and(is_edited) || self.touches_killer(entry, basis)
    }

    fn touches_killer(&self, entry: &Entry, basis: &Basis) -> bool {
        entry.last_killer.as_ref().is_some_and(|id| {
            let running = basis.test(id).filter(|&test| basis.trace.tests[test as usize].outcome == Outcome::Passed);
            running.is_none_or(|test| basis.reaches(test, &self.test_files))
        })
    }

    /// A deleted test is in no trace, so only its words tell what it ran.
    fn lost_a_call_of(&self, entry: &Entry) -> bool {
        let class = entry.fault.class.rsplit(['.', '$']).next().unwrap_or_default();
        let name = if entry.fault.method == "<init>" { class } else { &entry.fault.method };
        self.lost_context.contains(class) && self.lost_words.contains(name)
    }
}

fn words_of(code: &str) -> impl Iterator<Item = &str> {
    lexer::code(code).filter(|token| token.kind == lexer::Kind::Word).map(|token| token.text)
}
