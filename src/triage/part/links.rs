//! Which files the analysis of each file may need, told from names alone. Too many links cost only time.

use std::collections::BTreeSet;

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, IntoNeighbors, Reversed, Visitable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mentions::Mentions;
use crate::project::{Header, Role, Source};

pub type Paths<'a> = BTreeSet<&'a str>;

pub struct Links<'a> {
    /// An edge leads from a file to one that it needs.
    graph: DiGraphMap<&'a str, (), rustc_hash::FxBuildHasher>,
}

struct File<'a> {
    source: &'a Source,
    header: Header<'a>,
    mentions: Mentions<'a>,
}

/// The files that declare a top-level type of each simple name.
type Declarations<'f, 'a> = FxHashMap<&'a str, Vec<&'f File<'a>>>;

impl<'a> Links<'a> {
    /// Several versions of a file may be given, and it gets the links of them all.
    pub fn of(sources: &[&'a Source]) -> Self {
        let is_odd = |name: &str| name.as_bytes().first().is_some_and(u8::is_ascii_lowercase);
        let odd_names: Vec<&str> = sources.iter().map(|source| stem(source)).filter(|name| is_odd(name)).collect();
        let scan = |&source: &&'a Source| {
            let mentions = Mentions::of(&source.text, |name| !is_odd(name) || odd_names.contains(&name));
            File { source, header: Header::of(&source.text), mentions }
        };
        let files: Vec<File> = sources.par_iter().map(scan).collect();
        let mut declarations = Declarations::default();
        for file in &files {
            for name in file.mentions.top_level.iter().copied().chain([stem(file.source)]).collect::<BTreeSet<_>>() {
                declarations.entry(name).or_default().push(file);
            }
        }
        let edges = files.par_iter().flat_map_iter(|file| {
            let path = file.source.path.as_str();
            let named = named_files(file, &declarations).into_iter().map(|other| (other, file.may_stand_in_for(other)));
            named.flat_map(move |(other, is_heir)| {
                let other = other.source.path.as_str();
                [(path, other)].into_iter().chain(is_heir.then_some((other, path)))
            })
        });
        Self { graph: edges.collect::<Vec<_>>().into_iter().collect() }
    }

    /// These files and all that they need, directly or not.
    pub fn needed_by(&self, paths: &Paths<'a>) -> Paths<'a> {
        reachable(&self.graph, paths)
    }

    /// These files and all that need one of them, directly or not.
    pub fn needing(&self, paths: &Paths<'a>) -> Paths<'a> {
        reachable(Reversed(&self.graph), paths)
    }
}

impl File<'_> {
    /// A call on a type may run a subtype that the caller never names. A test class is never such a subtype.
    fn may_stand_in_for(&self, other: &Self) -> bool {
        let (name, is_test) = (stem(self.source), self.source.role == Role::Test);
        let is_test_class = is_test && (name.contains("Test") || name.ends_with("IT"));
        is_test == (other.source.role == Role::Test)
            && !is_test_class
            && self.mentions.supertypes.iter().any(|supertype| other.mentions.declared.contains(supertype))
    }
}

fn named_files<'f, 'a>(file: &File<'a>, declarations: &Declarations<'f, 'a>) -> Vec<&'f File<'a>> {
    let wildcards = file.header.imports.iter().filter_map(|import| import.strip_suffix(".*"));
    let visible: Vec<&str> = wildcards.chain([file.header.package]).collect();
    let mut named: Vec<&File> = Vec::new();
    for &(qualifier, name) in &file.mentions.names {
        let Some(candidates) = declarations.get(name) else { continue };
        let is_meant = |other: &&&File| match qualifier {
            "" => visible.contains(&other.header.package),
            _ => qualifier.bytes().filter(|byte| !byte.is_ascii_whitespace()).eq(other.header.package.bytes()),
        };
        named.extend(candidates.iter().filter(is_meant));
    }
    named.sort_unstable_by_key(|&other| std::ptr::from_ref(other));
    named.dedup_by_key(|other| std::ptr::from_ref(*other));
    named
}

fn reachable<'a>(graph: impl Visitable<NodeId = &'a str> + IntoNeighbors, from: &Paths<'a>) -> Paths<'a> {
    let mut search = Dfs::empty(graph);
    search.stack.extend(from);
    std::iter::from_fn(|| search.next(graph)).collect()
}

fn stem(source: &Source) -> &str {
    source.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".java")
}
