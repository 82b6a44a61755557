//! Compares the results after a change with those before it, and keeps what the change causes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mark::{Mark, Marker, sites};
use super::{Review, tokens};
use crate::project::{Change, Project};
use crate::rules::{Location, TestResult};

/// Keeps the new and edited tests, their findings, and any other finding that the change brought about.
///
/// No trace describes both sides of a change, so `before` is from source alone. When `after` used a trace,
/// `untraced` is the same code without it, lest everything that only the trace can find look new.
pub fn keep_new(after: &mut Review, untraced: Option<&Review>, before: &Review, change: &Change) {
    let (project, scope, renames) = (after.project, after.scope, Renames::of(change));
    let (mut old_marker, mut marker) = (Marker::new(before.project), Marker::new(project));
    let old_tests = before.tests.iter().map(|test| (test.id.as_str(), body(test, &mut old_marker, change, &renames)));
    let tests = after.tests.iter().map(|test| (test.id.as_str(), body(test, &mut marker, change, &Renames::default())));
    let successors = unchanged_tests(old_tests.collect(), tests.collect());
    let unchanged: FxHashSet<&String> = successors.values().collect();

    let old_marks = before.findings.iter().flat_map(|finding| old_marker.marks(finding, scope));
    let old_marks: FxHashSet<Mark> = old_marks.map(|mark| portable(renames.apply_to(mark, &successors))).collect();
    let marks = untraced.unwrap_or(after).findings.iter().flat_map(|finding| marker.marks(finding, scope));
    let new_marks: FxHashSet<Mark> = marks.filter(|mark| !old_marks.contains(&portable(mark.clone()))).collect();

    after.tests.retain(|test| !unchanged.contains(&test.id));
    let changed: FxHashSet<&String> = after.tests.iter().map(|test| &test.id).collect();
    after.findings.retain(|finding| {
        changed.contains(&finding.test)
            || marker.marks(finding, scope).iter().any(|mark| new_marks.contains(mark))
            || untraced.is_some() && sites(finding).iter().any(|site| is_added(project, change, site))
    });
}

/// Whether a statement is on a changed line, and is not old code that was moved or reformatted.
fn is_added(project: &Project, change: &Change, site: &Location) -> bool {
    let Some(source) = project.source(&site.path).filter(|source| change.touches(&source.path)) else { return false };
    let normal = |text| tokens::normalise(tokens::code(text).map(|token| token.text));
    let code = normal(source.text.get(site.span.clone()).unwrap_or_default());
    let copies = |text| normal(text).matches(&code).count();
    copies(&source.text) > change.old_text(&site.path).map_or(0, copies) && change.lines(source).contains(&site.line)
}

/// The code of a test without its name, or nothing where the change did not touch the file.
fn body(test: &TestResult, marker: &mut Marker, change: &Change, renames: &Renames) -> Option<String> {
    let code = change.touches(&test.location.path).then(|| marker.code_of(&test.location.path))?;
    let name = code.partition_point(|token| token.start < test.location.span.start);
    let boundary = |token: &tokens::Token| token.line < test.lines.start;
    let own = code.get(code.partition_point(boundary)..=tokens::end_of_statement(code, name))?;
    let unnamed = own.iter().filter(|token| token.start != test.location.span.start);
    Some(tokens::normalise(unnamed.map(|token| renames.apply(token.text))))
}

/// Maps the old id of each test whose code is the same to its new id, which differs after a rename or a move.
fn unchanged_tests(
    before: Vec<(&str, Option<String>)>,
    after: Vec<(&str, Option<String>)>,
) -> FxHashMap<String, String> {
    let mut before: FxHashMap<&str, Option<String>> = before.into_iter().collect();
    let mut successors = FxHashMap::default();
    let mut arrivals = Vec::new();
    for (id, body) in after {
        match before.remove(id) {
            Some(old_body) if old_body == body => _ = successors.insert(id.to_owned(), id.to_owned()),
            Some(_) => {}
            None => arrivals.push((id, body)),
        }
    }
    let mut departures: Vec<_> = before.into_iter().collect();
    departures.sort_unstable();
    let method = |id: &str| id.rsplit('#').next().map(str::to_owned);
    for (id, body) in arrivals {
        let same_name = departures.iter().position(|(old, old_body)| *old_body == body && method(old) == method(id));
        let renamed = || departures.iter().position(|(_, old_body)| body.is_some() && *old_body == body);
        if let Some(index) = same_name.or_else(renamed) {
            successors.insert(departures.remove(index).0.to_owned(), id.to_owned());
        }
    }
    successors
}

/// Drops the package from the subject, which changes when a class moves.
fn portable(mark: Mark) -> Mark {
    let start = mark.subject.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot + 1);
    Mark { subject: mark.subject[start..].to_owned(), ..mark }
}

/// The new name of each class whose file was renamed.
#[derive(Default)]
struct Renames<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Renames<'a> {
    fn of(change: &'a Change) -> Self {
        let class = |path: &'a str| path.rsplit('/').next().unwrap_or(path).trim_end_matches(".java");
        Self(change.renames.iter().map(|(old, new)| (class(old), class(new))).collect())
    }

    fn apply<'b>(&'b self, word: &'b str) -> &'b str {
        self.0.get(word).copied().unwrap_or(word)
    }

    fn apply_to(&self, mark: Mark, successors: &FxHashMap<String, String>) -> Mark {
        let rename = |text: &str| tokens::normalise(tokens::tokens(text).map(|token| self.apply(token.text)));
        let subject = mark.subject.split('$').map(rename).collect::<Vec<_>>().join("$");
        let test = successors.get(&mark.test).cloned().unwrap_or(mark.test);
        Mark { rule: mark.rule, test, subject, method: rename(&mark.method), code: rename(&mark.code) }
    }
}
