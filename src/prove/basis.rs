//! What a verdict rests on, as a hash of content. While that is the same, so is the verdict.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use roaring::{MultiOps, RoaringBitmap};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{Fault, Verdict};
use crate::project::{Project, Role, Source, lexer};
use crate::trace::{self, Line, Outcome, TestTrace, Trace, TracedFile, outermost_class, simple_name};

/// These build objects once for many tests, out of classes that no test names.
const CONTAINERS: [&str; 3] = ["springframework", "quarkus", "micronaut"];

/// Tests are indexes into the trace's, and files into the project's sources.
pub struct Basis<'a> {
    project: &'a Project,
    pub trace: &'a Trace,
    surroundings: u64,
    names: Vec<Names>,
    /// For each test, the files that it could depend on, and a hash of them.
    reach: Vec<(RoaringBitmap, u64)>,
    /// For each line of the trace, the tests that run it, or that look at what it left behind in another.
    runners: Vec<RoaringBitmap>,
}

/// The other files that a file names.
#[derive(Default)]
struct Names {
    anywhere: RoaringBitmap,
    /// In its supertypes and constants, which matter even to a test that runs none of its code.
    in_declarations: RoaringBitmap,
    has_container: bool,
}

impl<'a> Basis<'a> {
    pub fn new(project: &'a Project, trace: &'a Trace) -> Self {
        let mut by_name: FxHashMap<&str, RoaringBitmap> = FxHashMap::default();
        for (index, source) in (0..).zip(&project.sources) {
            by_name.entry(simple_name(source)).or_default().insert(index);
        }
        let names = project.sources.par_iter().map(|source| Names::of(source, &by_name)).collect();
        let mut runners = vec![RoaringBitmap::new(); trace.lines.len()];
        for (index, test) in (0..).zip(&trace.tests) {
            for line in &(&test.covered | &test.checked) {
                runners[line as usize].insert(index);
            }
        }
        let surroundings = trace::launch::surroundings_hash(project);
        let mut basis = Self { project, trace, surroundings, names, reach: Vec::new(), runners };
        let hashes: Vec<u64> = project.sources.par_iter().map(Source::hash).collect();
        let shared = basis.files_of(&trace.outside.covered);
        let reach = |test: &TestTrace| {
            let files = match by_name.get(class_of(test)) {
                Some(own) => basis.closure(basis.files_of(&test.covered) | own, &shared),
                None => basis.all_files(),
            };
            let mut hasher = Xxh3::new();
            hasher.update(format!("{} {:?}", test.id, test.outcome).as_bytes());
            files.iter().for_each(|file| hasher.update(&hashes[file as usize].to_le_bytes()));
            (files, hasher.digest())
        };
        basis.reach = trace.tests.par_iter().map(reach).collect();
        basis
    }

    /// `is_shared` says that what the fault changes may outlive the test that runs it.
    pub fn of(&self, fault: &Fault, is_shared: bool) -> u64 {
        let tests = match &fault.verdict {
            Verdict::Killed { killers, is_full: false, .. } => killers.iter().filter_map(|id| self.test(id)).collect(),
            _ if is_shared => self.all_tests(),
            _ => self.tests_that_may_run(fault),
        };
        let mut hasher = Xxh3::with_seed(self.surroundings);
        hasher.update(&self.project.source(&fault.path).map_or(0, Source::hash).to_le_bytes());
        tests.iter().for_each(|test| hasher.update(&self.reach[test as usize].1.to_le_bytes()));
        hasher.digest()
    }

    pub fn of_test(&self, id: &str) -> u64 {
        self.test(id).map_or(0, |test| self.reach[test as usize].1 ^ self.surroundings)
    }

    pub fn test(&self, id: &str) -> Option<u32> {
        self.trace.tests.binary_search_by(|test| test.id.as_str().cmp(id)).ok().map(|index| index as u32)
    }

    /// The fault's line among those of the trace.
    pub fn line(&self, fault: &Fault) -> Option<u32> {
        let file = self.trace.files.binary_search_by(|file| file.path.cmp(&fault.path)).ok()? as u32;
        self.trace.lines.binary_search(&Line { file, number: fault.line }).ok().map(|index| index as u32)
    }

    /// Where the trace cannot tell which do, all of them.
    pub fn tests_that_may_run(&self, fault: &Fault) -> RoaringBitmap {
        match self.line(fault).filter(|&line| !self.trace.outside.covered.contains(line)) {
            Some(line) => self.runners[line as usize].clone(),
            None => self.all_tests(),
        }
    }

    /// Whether a test could depend on any of these files.
    pub fn reaches(&self, test: u32, paths: &BTreeSet<String>) -> bool {
        paths.iter().filter_map(|path| self.file(path)).any(|file| self.reach[test as usize].0.contains(file))
    }

    /// The files that tests which are new or edited since the trace could run.
    pub fn open_to_untraced_tests(&self) -> BTreeSet<&'a str> {
        let is_test = |file: &u32| self.project.sources[*file as usize].role == Role::Test;
        let files = self.closure(self.untraced_files().iter().filter(is_test).collect(), &self.all_files());
        files.iter().map(|file| self.project.sources[file as usize].path.as_str()).collect()
    }

    /// The tests that may do something else than they did when they were traced. `stale` is [`trace::Loaded::stale`].
    pub fn outdated_tests(&self, stale: &BTreeSet<String>) -> RoaringBitmap {
        let (trace, untraced) = (self.trace, self.untraced_files());
        let is_stale = |file: &TracedFile| stale.contains(&file.path);
        let stale_files: Vec<bool> = trace.files.iter().map(is_stale).collect();
        let stale_lines = trace.lines.iter().zip(&self.runners).filter(|(line, _)| stale_files[line.file as usize]);
        let stale_tests = trace.test_files.iter().filter(|file| is_stale(file));
        let stale_classes: BTreeSet<&str> =
            stale_tests.filter_map(|file| Path::new(&file.path).file_stem()?.to_str()).collect();
        let is_outdated = |&test: &u32| {
            !self.reach[test as usize].0.is_disjoint(&untraced)
                || stale_classes.contains(class_of(&trace.tests[test as usize]))
        };
        let outdated: RoaringBitmap = (0..trace.tests.len() as u32).filter(is_outdated).collect();
        outdated | stale_lines.map(|(_, runners)| runners).union()
    }

    /// Those that are new or edited since the trace.
    fn untraced_files(&self) -> RoaringBitmap {
        let is_traced = |source: &Source| {
            let files = if source.role == Role::Test { &self.trace.test_files } else { &self.trace.files };
            let found = files.binary_search_by(|file| file.path.cmp(&source.path));
            source.role == Role::Generated || found.is_ok_and(|index| files[index].hash == Some(source.hash()))
        };
        (0..).zip(&self.project.sources).filter(|(_, source)| !is_traced(source)).map(|(index, _)| index).collect()
    }

    fn all_tests(&self) -> RoaringBitmap {
        (0..).zip(&self.trace.tests).filter(|(_, it)| it.outcome != Outcome::Skipped).map(|(index, _)| index).collect()
    }

    fn all_files(&self) -> RoaringBitmap {
        (0..self.names.len() as u32).collect()
    }

    fn file(&self, path: &str) -> Option<u32> {
        self.project.sources.binary_search_by(|source| source.path.as_str().cmp(path)).ok().map(|index| index as u32)
    }

    fn files_of(&self, lines: &RoaringBitmap) -> RoaringBitmap {
        let traced: RoaringBitmap = lines.iter().map(|line| self.trace.lines[line as usize].file).collect();
        traced.iter().filter_map(|file| self.file(&self.trace.files[file as usize].path)).collect()
    }

    /// Adds what the files that ran name. `shared` are those that ran outside any test, and so for any that names them.
    fn closure(&self, ran: RoaringBitmap, shared: &RoaringBitmap) -> RoaringBitmap {
        let (mut found, mut open) = (ran.clone(), ran.iter().collect::<Vec<_>>());
        while let Some(file) = open.pop() {
            let (names, role) = (&self.names[file as usize], self.project.sources[file as usize].role);
            if names.has_container && role == Role::Test {
                return self.all_files();
            }
            let has_run = ran.contains(file) || shared.contains(file) || role != Role::Production;
            let new = if has_run { &names.anywhere } else { &names.in_declarations } - &found;
            open.extend(&new);
            found |= new;
        }
        found
    }
}

/// The simple name of its top-level class.
fn class_of(test: &TestTrace) -> &str {
    outermost_class(&test.id).rsplit('.').next().unwrap_or_default()
}

impl Names {
    fn of(source: &Source, by_name: &FxHashMap<&str, RoaringBitmap>) -> Self {
        let (mut names, mut depth, mut is_in_value) = (Self::default(), 0, false);
        for token in lexer::code(&source.text) {
            match token.text {
                "{" => (depth, is_in_value) = (depth + 1, false),
                "}" => depth -= 1,
                "class" | "interface" | "static" => is_in_value = true,
                "=" => is_in_value |= depth == 1,
                ";" => is_in_value = false,
                word => {
                    names.has_container |= CONTAINERS.contains(&word);
                    if let Some(files) = by_name.get(word) {
                        names.anywhere |= files;
                        names.in_declarations.extend(files.iter().filter(|_| is_in_value));
                    }
                }
            }
        }
        names
    }
}
