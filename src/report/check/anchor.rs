//! Chooses where a code host shows a finding. In a pull request it shows only what lies in the diff.

use std::collections::BTreeMap;
use std::ops::Range;

use super::diagnostic::Diagnostic;
use super::text::line_around;
use crate::project::{Change, Role, Source};
use crate::rules::{Detail, Location};
use crate::triage::{Review, subject};

/// The hunks of each file under review.
pub struct Anchors<'a> {
    review: &'a Review<'a>,
    hunks: BTreeMap<&'a str, Vec<Hunk<'a>>>,
}

struct Hunk<'a> {
    added: Range<u32>,
    removed: Vec<&'a str>,
}

impl<'a> Anchors<'a> {
    pub fn new(review: &'a Review<'a>) -> Self {
        let of_change = |change: &'a Change| {
            let sources = change.paths().filter_map(|path| review.project.source(path));
            let hunks = |source| change.hunks(source).into_iter().map(|(added, removed)| Hunk { added, removed });
            sources.map(|source| (source.path.as_str(), hunks(source).collect())).collect()
        };
        Self { review, hunks: review.change.map(of_change).unwrap_or_default() }
    }

    /// The changed line that caused a finding, unless the finding is on one already.
    pub fn of(&self, diagnostic: &Diagnostic) -> Option<Location> {
        if self.hunks.is_empty() || self.added_line(diagnostic.location) == Some(diagnostic.location.line) {
            return None;
        }
        let sites = diagnostic.sites();
        let in_statement = sites.iter().find_map(|site| match self.added_line(site.location)? {
            line if line == site.location.line => Some(site.location.clone()),
            line => self.line(&site.location.path, line),
        });
        in_statement.or_else(|| {
            let (path, hunk) = self.in_test(diagnostic).or_else(|| self.elsewhere(diagnostic))?;
            self.line(path, hunk.added.start)
        })
    }

    /// The first line of a piece of code that the change adds or edits.
    fn added_line(&self, location: &Location) -> Option<u32> {
        let text = self.review.project.source(&location.path)?.text.get(location.span.clone())?;
        let hunks = self.hunks.get(location.path.as_str())?;
        (location.line..).take(text.lines().count()).find(|line| hunks.iter().any(|hunk| hunk.added.contains(line)))
    }

    /// A lost assertion if there is one, and else an edit after the call.
    fn in_test(&self, diagnostic: &Diagnostic) -> Option<(&str, &Hunk<'a>)> {
        let (path, hunks) = self.hunks.get_key_value(diagnostic.location.path.as_str())?;
        let test = self
            .review
            .tests
            .iter()
            .find(|test| test.location.path == *path && diagnostic.tests.contains(&&*test.id))?;
        let inside = hunks.iter().filter(|hunk| test.lines.contains(&hunk.added.start));
        let hunk = inside
            .min_by_key(|hunk| (!drops_a_check(hunk, diagnostic), hunk.added.start < diagnostic.location.line))?;
        Some((path, hunk))
    }

    /// A check that another test lost, or else an edit of the code that is now unchecked, or of any test.
    fn elsewhere(&self, diagnostic: &Diagnostic) -> Option<(&str, &Hunk<'a>)> {
        let sites = diagnostic.sites();
        let is_test = |path: &str| self.review.project.source(path).is_some_and(|source| source.role == Role::Test);
        let all = self.hunks.iter().flat_map(|(&path, hunks)| hunks.iter().map(move |hunk| (path, hunk)));
        all.min_by_key(|&(path, hunk)| {
            let beside =
                sites.iter().map(|site| site.location).chain([diagnostic.location]).filter(|at| at.path == path);
            let distance = beside.map(|at| at.line.abs_diff(hunk.added.start)).min();
            (!(is_test(path) && drops_a_check(hunk, diagnostic)), distance.unwrap_or(u32::MAX), !is_test(path))
        })
    }

    /// Without its indentation. What was deleted at the end of a file is shown on its last line.
    fn line(&self, path: &str, line: u32) -> Option<Location> {
        let Source { text, .. } = self.review.project.source(path)?;
        let starts = text.split_inclusive('\n').scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())));
        let (line, start) = (1..=line).zip(starts).last()?;
        let whole = line_around(text, start);
        let start = whole.end - text[whole.clone()].trim_start().len();
        Some(Location { path: path.to_owned(), line, span: start..whole.end })
    }
}

/// Whether the removed lines name the unchecked member, or an observer of it.
fn drops_a_check(hunk: &Hunk, diagnostic: &Diagnostic) -> bool {
    let names = diagnostic.findings.iter().flat_map(|finding| {
        let observers = if let Detail::Field(detail) = &finding.detail { &detail.observers[..] } else { &[] };
        let observers = observers.iter().filter_map(|observer| observer.split('(').next());
        observers.chain(subject(finding).rsplit('.').next())
    });
    names.filter(|name| !name.is_empty()).any(|name| hunk.removed.iter().any(|line| line.contains(name)))
}
