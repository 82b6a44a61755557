//! Compares the results after a change with those before it, and keeps what the change causes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mark::{Mark, Marker, sites};
use super::{Review, tokens};
use crate::project::{Change, Project};
use crate::rules::{Finding, Location, TestResult};

/// Keeps the new and edited tests, their findings, and any other finding that the change brought about.
/// Returns the findings about statements that the old side did not have.
///
/// No trace describes both sides of a change, so `before` is from source alone. When `after` used a trace,
/// `untraced` is the same code without it, lest everything that only the trace can find look new.
pub fn keep_new(after: &mut Review, untraced: Option<&Review>, before: &Review, change: &Change) -> Vec<Finding> {
    let (project, scope, renames) = (after.project, after.scope, Renames::of(change));
    let (mut old_marker, mut marker) = (Marker::new(before.project), Marker::new(project));
    let old_tests = before.tests.iter().map(|test| (test, body(test, &mut old_marker, change, &renames)));
    let tests = after.tests.iter().map(|test| (test, body(test, &mut marker, change, &Renames::default())));
    let Succession { successors, changed } = Succession::of(old_tests.collect(), tests.collect());

    let old_marks = before.findings.iter().flat_map(|finding| old_marker.marks(finding, scope));
    let old_marks: FxHashSet<Mark> = old_marks.map(|mark| portable(renames.apply_to(mark, &successors))).collect();
    let marks = untraced.unwrap_or(after).findings.iter().flat_map(|finding| marker.marks(finding, scope));
    let new_marks: FxHashSet<Mark> = marks.filter(|mark| !old_marks.contains(&portable(mark.clone()))).collect();

    after.tests = changed;
    let changed: FxHashSet<&String> = after.tests.iter().map(|test| &test.id).collect();
    let is_about_added_code = |finding: &Finding| sites(finding).iter().any(|site| is_added(project, change, site));
    after.findings.retain(|finding| {
        changed.contains(&finding.test)
            || marker.marks(finding, scope).iter().any(|mark| new_marks.contains(mark))
            || untraced.is_some() && is_about_added_code(finding)
    });
    after.withheld.retain(|finding| changed.contains(&finding.test) || is_about_added_code(finding));
    let is_opened = |finding: &&Finding| {
        !sites(finding).is_empty() && marker.marks(finding, scope).iter().any(|mark| new_marks.contains(mark))
    };
    after.findings.iter().filter(is_opened).cloned().collect()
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

type Version<'t> = (&'t TestResult, Option<String>);

#[derive(Default)]
struct Succession {
    /// The new id of each test that was only renamed or moved.
    successors: FxHashMap<String, String>,
    /// The new and edited tests.
    changed: Vec<TestResult>,
}

impl Succession {
    fn of(before: Vec<Version>, after: Vec<Version>) -> Self {
        // Modules may repeat a class name, so an id alone does not tell tests apart.
        let key = |test: &TestResult| (test.id.clone(), test.location.path.clone());
        let mut before: BTreeMap<_, _> = before.into_iter().map(|(test, body)| (key(test), body)).collect();
        let earlier: Vec<_> = after.iter().map(|(test, _)| before.remove(&key(test))).collect();
        let mut departures: FxHashMap<Option<String>, Vec<String>> = FxHashMap::default();
        before.into_iter().for_each(|((id, _), body)| departures.entry(body).or_default().push(id));

        let mut succession = Self::default();
        for ((test, body), earlier) in after.into_iter().zip(earlier) {
            let twins = departures.get_mut(&body).filter(|_| earlier.is_none());
            match twins.and_then(|twins| predecessor(twins, test, body.is_some())) {
                Some(old_id) => _ = succession.successors.insert(old_id, test.id.clone()),
                None if earlier == Some(body) => {}
                None => succession.changed.push(test.clone()),
            }
        }
        succession
    }
}

/// Takes one of the vanished tests that have this test's code, if possible one of the same name.
fn predecessor(twins: &mut Vec<String>, test: &TestResult, is_code_known: bool) -> Option<String> {
    let namesake = twins.iter().position(|id| id.rsplit('#').next() == test.id.rsplit('#').next());
    let index = namesake.or((is_code_known && !twins.is_empty()).then_some(0))?;
    Some(twins.remove(index))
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
