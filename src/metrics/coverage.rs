//! Covered, checked and blind lines, and state coverage, summed by file, class and package.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use roaring::RoaringBitmap;

use crate::prove::{Cause, Proof};
use crate::trace::{Line, Origin, Outcome, TestTrace, Trace, Updates};

#[derive(Debug, Clone, Default)]
pub struct Coverage {
    pub origin: Origin,
    /// Sorted by path.
    pub files: Vec<FileCoverage>,
    /// Object-sensitive state coverage. A trace has it only for the whole project.
    pub updates: Updates,
}

#[derive(Debug, Clone, Default)]
pub struct FileCoverage {
    pub path: String,
    /// With dots.
    pub package: String,
    /// The executable lines, in order.
    pub lines: Vec<LineCoverage>,
    /// By binary name. An anonymous or local class counts towards the class around it.
    pub classes: BTreeMap<String, Counts>,
}

#[derive(Debug, Clone, Copy)]
pub struct LineCoverage {
    pub number: u32,
    pub covered: bool,
    pub checked: bool,
    pub blind: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub executable: u64,
    pub covered: u64,
    pub checked: u64,
    pub blind: u64,
    /// Statements that changed a field. With the next, object-insensitive state coverage.
    pub writes: u64,
    pub checked_writes: u64,
}

impl Coverage {
    pub fn of(trace: &Trace) -> Self {
        Self::proved(trace, None)
    }

    /// Where a proof has tried a line's faults, they say whether it is blind.
    pub fn proved(trace: &Trace, proof: Option<&Proof>) -> Self {
        let everything = || trace.tests.iter().chain([&trace.outside]);
        let proven = || everything().filter(|test| test.outcome == Outcome::Passed && trace.origin == Origin::Agent);
        let union =
            |set: fn(&TestTrace) -> &RoaringBitmap| proven().fold(RoaringBitmap::new(), |all, test| all | set(test));
        let covered = everything().fold(RoaringBitmap::new(), |all, test| all | &test.covered);
        let (checked, checked_sites) = (union(|test| &test.checked), union(|test| &test.checked_sites));
        let [killing, overlooking] = proof.map(|proof| proved_lines(trace, proof)).unwrap_or_default();
        let blind = (union(|test| &test.covered) - (union(|test| &test.noticed) - overlooking)) - killing - &checked;

        let mut files = Files::new(trace);
        for (index, &line) in (0..).zip(&trace.lines) {
            let [covered, checked, blind] = [&covered, &checked, &blind].map(|set| set.contains(index));
            files.add_line(line, LineCoverage { number: line.number, covered, checked, blind });
        }
        for index in union(|test| &test.sites) {
            let site = &trace.sites[index as usize];
            if site.kind.is_state() {
                let checked_writes = checked_sites.contains(index).into();
                *files.class_at(site.line) += Counts { writes: 1, checked_writes, ..Counts::default() };
            }
        }
        let updates = Updates {
            made: proven().map(|test| test.updates.made).sum(),
            checked: proven().map(|test| test.updates.checked).sum(),
        };
        Self { origin: trace.origin, files: files.finish(), updates }
    }

    /// Keeps only the chosen files.
    pub fn narrow(&mut self, is_chosen: impl Fn(&str) -> bool) {
        if !self.files.iter().all(|file| is_chosen(&file.path)) {
            self.files.retain(|file| is_chosen(&file.path));
            self.updates = Updates::default();
        }
    }

    pub fn total(&self) -> Counts {
        self.files.iter().map(FileCoverage::counts).sum()
    }

    pub fn packages(&self) -> BTreeMap<&str, Counts> {
        add_up(self.files.iter().map(|file| (file.package.as_str(), file.counts())))
    }

    pub fn classes(&self) -> BTreeMap<&str, Counts> {
        add_up(self.files.iter().flat_map(|file| &file.classes).map(|(name, counts)| (name.as_str(), *counts)))
    }
}

impl FileCoverage {
    pub fn counts(&self) -> Counts {
        self.classes.values().copied().sum()
    }

    pub fn numbers(&self, is_wanted: impl Fn(&LineCoverage) -> bool) -> Vec<u32> {
        self.lines.iter().filter(|line| is_wanted(line)).map(|line| line.number).collect()
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.executable += other.executable;
        self.covered += other.covered;
        self.checked += other.checked;
        self.blind += other.blind;
        self.writes += other.writes;
        self.checked_writes += other.checked_writes;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// Puts each line in its file, and in the class of the last method to begin at or above it.
struct Files<'a> {
    files: Vec<FileCoverage>,
    class_starts: BTreeMap<Line, &'a str>,
}

impl<'a> Files<'a> {
    fn new(trace: &'a Trace) -> Self {
        let files = trace.files.iter().map(|file| FileCoverage { path: file.path.clone(), ..FileCoverage::default() });
        let class_starts = trace.methods.iter().map(|method| (method.line, named_class(&method.class))).collect();
        Self { files: files.collect(), class_starts }
    }

    fn add_line(&mut self, at: Line, line: LineCoverage) {
        let [covered, checked, blind] = [line.covered, line.checked, line.blind].map(u64::from);
        *self.class_at(at) += Counts { executable: 1, covered, checked, blind, ..Counts::default() };
        self.files[at.file as usize].lines.push(line);
    }

    fn class_at(&mut self, line: Line) -> &mut Counts {
        let (above, below) = (self.class_starts.range(..=line).next_back(), self.class_starts.range(line..).next());
        let nearest = above.into_iter().chain(below).find(|(start, _)| start.file == line.file);
        let file = &mut self.files[line.file as usize];
        let name = nearest.map_or_else(|| class_by_path(&file.path), |(_, name)| (*name).to_owned());
        file.classes.entry(name).or_default()
    }

    fn finish(mut self) -> Vec<FileCoverage> {
        self.files.retain(|file| !file.lines.is_empty());
        for file in &mut self.files {
            let class = file.classes.keys().next().and_then(|class| class.rsplit_once('.'));
            file.package = class.map(|(package, _)| package.to_owned()).unwrap_or_default();
        }
        self.files
    }
}

/// The lines with a fault that was killed, and those with one that survived for want of an assertion.
fn proved_lines(trace: &Trace, proof: &Proof) -> [RoaringBitmap; 2] {
    let [mut killing, mut overlooking] = [RoaringBitmap::new(), RoaringBitmap::new()];
    for (file, source) in (0..).zip(&trace.files) {
        for fault in proof.faults_in(&source.path) {
            let Ok(line) = trace.lines.binary_search(&Line { file, number: fault.line }) else { continue };
            if !fault.killers().is_empty() {
                killing.insert(line as u32);
            } else if let Some(Cause::Assertion(_)) = fault.cause() {
                overlooking.insert(line as u32);
            }
        }
    }
    [killing, overlooking]
}

fn named_class(binary_name: &str) -> &str {
    let is_numbered = |&(at, _): &(usize, &str)| binary_name[at + 1..].starts_with(|next: char| next.is_ascii_digit());
    binary_name.match_indices('$').find(is_numbered).map_or(binary_name, |(at, _)| &binary_name[..at])
}

/// Imported coverage names no classes.
fn class_by_path(path: &str) -> String {
    let below_root = path.split_once("main/java/").map_or(path, |(_, rest)| rest);
    below_root.rsplit_once('.').map_or(below_root, |(stem, _)| stem).replace('/', ".")
}

fn add_up<'a>(parts: impl Iterator<Item = (&'a str, Counts)>) -> BTreeMap<&'a str, Counts> {
    let mut totals: BTreeMap<&str, Counts> = BTreeMap::new();
    parts.for_each(|(name, counts)| *totals.entry(name).or_default() += counts);
    totals
}
