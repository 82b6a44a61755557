//! Reviews a change from the part of the project that can matter to it, since parsing the rest is most of a run.
//!
//! The first part holds the tests that the change can affect, and all that they need. That settles their verdicts.
//! Whether a statement is a gap depends on every test that runs it, so where the change may have opened one, a second
//! part adds the tests that can reach that file.

mod links;
mod mentions;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Review, sites};
use crate::error::Result;
use crate::library::{Library, Mark, Role as Call};
use crate::project::{Change, Header, Project, Role, Source};
use crate::rules::{Analysis, Rule, Scope};
use links::{Links, Paths};

/// Hands `conclude` what the change causes, as a review of the whole project from source would have it.
pub fn review_change<T>(
    project: &Project,
    change: &Change,
    scope: Scope,
    conclude: impl FnOnce(Review, &Analysis) -> Result<T>,
) -> Result<T> {
    let old_versions = project.part(|_| false).before(change);
    let map = Map::of(project, &old_versions, change)?;
    let (mut paths, mut is_final) = (map.first_part(change), scope == Scope::Strict);
    loop {
        let part = paths.as_ref().map(|paths| project.part(|path| paths.contains(path)));
        let (after, before) = (part.as_ref().unwrap_or(project), part.as_ref().unwrap_or(project).before(change));
        let (analysis, old_analysis) = rayon::join(|| Analysis::new(after, None), || Analysis::new(&before, None));
        let (analysis, old_analysis) = (analysis?.for_a_change(), old_analysis?.for_a_change());
        let mut review = Review::new(after, &analysis, scope);
        review.keep_caused_by(change, &Review::new(&before, &old_analysis, scope), None);
        let wider = match &paths {
            None => None,
            Some(_) if needs_every_test(&review) => None,
            Some(_) if is_final => paths.clone(),
            Some(paths) => map.second_part(paths, &at_stake(&review, &analysis, &old_analysis)),
        };
        if wider == paths {
            return conclude(review, &analysis);
        }
        (paths, is_final) = (wider, true);
    }
}

/// The production files with a new finding, or with a statement that the part's tests no longer guard.
fn at_stake(review: &Review, after: &Analysis, before: &Analysis) -> FxHashSet<String> {
    let guarded: FxHashSet<_> = after.guarded().collect();
    let unguarded = before.guarded().filter(|place| !guarded.contains(place)).map(|(path, ..)| path);
    let reported = review.findings.iter().flat_map(sites).map(|site| site.path.as_str());
    unguarded.chain(reported).map(str::to_owned).collect()
}

/// A suppression in production code is unused only if no test anywhere lacks a verdict.
fn needs_every_test(review: &Review) -> bool {
    let in_production = |path: &str| review.project.source(path).is_some_and(|source| source.role != Role::Test);
    review
        .findings
        .iter()
        .any(|finding| finding.rule == Rule::UnusedSuppression && in_production(&finding.location.path))
}

/// Its parts are sets of paths, and `None` is the whole project.
struct Map<'a> {
    links: Links<'a>,
    /// The files that reach code without naming it: through a container, a server, or another language.
    gateways: Paths<'a>,
    changes_production: bool,
}

impl<'a> Map<'a> {
    fn of(project: &'a Project, old_versions: &'a Project, change: &Change) -> Result<Self> {
        let is_needed = change.paths().next().is_some();
        let sources: Vec<&Source> = project.sources.iter().chain(&old_versions.sources).filter(|_| is_needed).collect();
        let (links, gateways) = rayon::join(|| Links::of(&sources), || gateways(project, &sources));
        let mut gateways = gateways?;
        gateways.extend(project.foreign_tests.iter().chain(&old_versions.foreign_tests).map(|test| test.path.as_str()));
        let changes_production = sources.iter().any(|source| source.role != Role::Test && change.touches(&source.path));
        Ok(Self { links, gateways, changes_production })
    }

    fn first_part(&self, change: &'a Change) -> Option<Paths<'a>> {
        let paths = self.links.needed_by(&self.links.needing(&change.paths().collect()));
        let is_closed =
            if self.changes_production { self.gateways.is_empty() } else { self.gateways.is_disjoint(&paths) };
        is_closed.then_some(paths)
    }

    fn second_part(&self, first: &Paths<'a>, at_stake: &FxHashSet<String>) -> Option<Paths<'a>> {
        let at_stake: Paths = first.iter().copied().filter(|&path| at_stake.contains(path)).collect();
        let wider = self.links.needed_by(&(first | &self.links.needing(&at_stake)));
        (at_stake.is_empty() || self.gateways.is_empty()).then_some(wider)
    }
}

fn gateways<'a>(project: &Project, sources: &[&'a Source]) -> Result<Paths<'a>> {
    let library = Library::new(&project.settings)?;
    let clients = library.rows().filter(|row| matches!(row.role, Call::Remote | Call::Perform));
    let prefixes: FxHashSet<&str> = clients.map(|row| telling_prefix(row.owner)).collect();
    let is_gateway = |import: &&str| {
        let package = import.strip_suffix('*');
        prefixes.iter().any(|prefix| import.starts_with(prefix) || package.is_some_and(|all| prefix.starts_with(all)))
            || library.marks(import).contains(&Mark::Application)
    };
    let gateways = sources.par_iter().filter(|source| Header::of(&source.text).imports.iter().any(is_gateway));
    Ok(gateways.map(|source| source.path.as_str()).collect())
}

/// A library's client is often reached through its neighbours, so its package counts. The JDK's serve other ends too.
fn telling_prefix(client: &str) -> &str {
    let name_start = client.find(|letter: char| letter.is_uppercase() || letter == '*');
    name_start.filter(|_| !client.starts_with("java.")).map_or(client, |start| &client[..start])
}
