//! Turns the records of one JVM into a trace, whose tables are in the order that the JVM met things.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use roaring::RoaringBitmap;

use super::format::{self, Record, Sink, Strength};
use super::{Recording, judge};
use crate::error::{Context, Error, Result};
use crate::trace::{Branch, Event, Line, Site, SiteKind, TestTrace, Trace, TracedFile, TracedMethod, Updates};

/// What a point stands for, as an index into a table of the trace.
#[derive(Debug, Clone, Copy, Default)]
enum Point {
    /// One that only the agent uses.
    #[default]
    Other,
    Line(u32),
    Boundary(u32),
    ReturnedZero(u32),
    ReturnedOther(u32),
    Threw(u32),
    Method(u32),
    Branch(u32),
    Site(u32),
}

#[derive(Default)]
struct Reader {
    recording: Recording,
    points: Vec<Point>,
    /// Lines on which nothing could go wrong, and conditions: no slice shows what their other side would do.
    never_blind: RoaringBitmap,
    tests: BTreeMap<String, TestTrace>,
    /// The lines on which each test met an exception.
    throws: BTreeMap<String, BTreeSet<Line>>,
    /// Why no test that ends from now on was followed whole: any may have run a class that is not instrumented.
    doubt: Option<String>,
}

pub fn read(journal: &Path, files: &[TracedFile]) -> Result<Recording> {
    let attempt = || format!("cannot read the agent's records in {}", journal.display());
    let mut reader = Reader::default();
    reader.recording.trace.files = files.to_vec();
    let mut input = BufReader::new(File::open(journal).context(attempt)?);
    let mut line = Vec::new();
    // A JVM that was killed may have left half a line.
    while input.read_until(b'\n', &mut line).context(attempt)? > 0 && line.ends_with(b"\n") {
        let record: Record = serde_json::from_slice(&line).context(attempt)?;
        if !record.is_plausible() {
            return Err(Error::new(format!("{}: a number is out of range", attempt())));
        }
        reader.add(record);
        line.clear();
    }
    Ok(reader.finish())
}

impl Reader {
    /// Adds what one record means for the others.
    fn finish(mut self) -> Recording {
        let Trace { tests, outside, sites, .. } = &mut self.recording.trace;
        *tests = self.tests.into_values().collect();
        // A class-level fixture, such as `@AfterAll`, may check what the tests left behind.
        let checked_later = (&outside.noticed_sites - &outside.sites) | &outside.checked_sites;
        for test in tests.iter_mut() {
            // So may an invocation of the same test that was not followed.
            test.events.retain(|event| test.inexact.is_none() && !checked_later.contains(event.site));
            // A statement that threw made no write, and yet the test would go another way without it.
            if let Some(lines) = self.throws.get(&test.id) {
                let on_lines = (0..).zip(&*sites).filter(|(_, site)| lines.contains(&site.line));
                test.noticed_sites.extend(on_lines.map(|(index, _): (u32, _)| index));
            }
        }
        if tests.iter().any(|test| test.inexact.is_some()) {
            // A test that was not followed may check whatever providers and class-level fixtures made.
            outside.noticed |= &outside.covered;
            outside.noticed_sites |= &outside.sites;
        }
        self.recording
    }

    fn add(&mut self, record: Record) {
        match record {
            Record::Class(class) => self.add_class(class),
            Record::Site(site) => self.add_site(site),
            Record::Test(test) => self.add_test(&test),
            Record::Uninstrumented { name, cause } => {
                self.recording.notes.push(format!("{name} is missing from the trace: {cause}"));
                self.doubt.get_or_insert(format!("{name} could not be instrumented"));
            }
            Record::Compiled { path, millis } => self.recording.compiled.push((path, millis)),
        }
    }

    fn add_class(&mut self, class: format::Class) {
        let Trace { files, lines, methods, branches, .. } = &mut self.recording.trace;
        let Ok(file) = files.binary_search_by(|file| file.path.cmp(&class.path)) else { return };
        let at = |number| Line { file: file as u32, number };
        let own_lines = append(lines, class.lines.iter().copied().map(at));
        let spared: RoaringBitmap = class.inert.iter().chain(&class.branches).collect();
        self.never_blind.extend(own_lines.clone().filter(|&index| spared.contains(lines[index as usize].number)));
        let method =
            |(name, descriptor, line)| TracedMethod { class: class.name.clone(), name, descriptor, line: at(line) };
        let mut outcomes: BTreeMap<u32, u32> = BTreeMap::new();
        let branch =
            |&line| Branch { line: at(line), outcome: *outcomes.entry(line).and_modify(|n| *n += 1).or_default() };
        let cases =
            |line| [Point::Boundary(line), Point::ReturnedZero(line), Point::ReturnedOther(line), Point::Threw(line)];
        let points = (own_lines.clone().flat_map(cases))
            .chain(append(methods, class.methods.into_iter().map(method)).map(Point::Method))
            .chain(append(branches, class.branches.iter().map(branch)).map(Point::Branch));
        for (offset, point) in points.enumerate() {
            self.define(class.rest + offset, point);
        }
        for (offset, line) in own_lines.enumerate() {
            self.define(class.first + offset, Point::Line(line));
        }
    }

    fn add_site(&mut self, site: format::Site) {
        let Point::Line(line) = self.point(site.line) else { return };
        let Trace { lines, sites, .. } = &mut self.recording.trace;
        let kind = match site.kind {
            format::SiteKind::Assignment => SiteKind::Assignment,
            format::SiteKind::Contents => SiteKind::Contents,
            format::SiteKind::MockCall => SiteKind::MockCall,
            format::SiteKind::Property => SiteKind::Property,
        };
        let index = append(sites, [Site { line: lines[line as usize], kind, member: site.member }]).start;
        self.define(site.point, Point::Site(index));
    }

    fn add_test(&mut self, record: &format::Test) {
        let mut test = TestTrace {
            id: record.id.clone().unwrap_or_default(),
            outcome: record.outcome,
            nanos: record.nanos,
            assertions: record.assertions,
            inexact: record.inexact.clone().or_else(|| self.doubt.clone()),
            libraries: record.library_classes.iter().map(|class| library_of(class)).collect(),
            derived_methods: record.derived_methods.iter().cloned().collect(),
            ..TestTrace::default()
        };
        for &point in &record.points {
            if let Point::Threw(line) = self.point(point) {
                self.throws.entry(test.id.clone()).or_default().insert(self.recording.trace.lines[line as usize]);
            }
        }
        self.add_coverage(&mut test, record);
        self.add_slices(&mut test, record);
        self.add_runner_checks(&mut test, record);
        if test.inexact.is_some() {
            // Its slices are only a lower bound, so nothing that it ran may be called blind or unchecked.
            test.noticed |= &test.covered;
            test.noticed_sites |= &test.sites;
        } else {
            test.updates = Updates { made: record.updates.into(), checked: record.checked_updates.into() };
            self.add_events(&mut test, record);
        }
        if record.id.is_none() {
            self.recording.trace.outside.absorb(test);
        } else if let Some(earlier) = self.tests.get_mut(&test.id) {
            earlier.absorb(test);
        } else {
            self.tests.insert(test.id.clone(), test);
        }
    }

    fn add_coverage(&self, test: &mut TestTrace, record: &format::Test) {
        for &point in &record.points {
            match self.point(point) {
                Point::Line(line) => test.covered.insert(line),
                Point::Boundary(line) => test.boundaries.insert(line),
                Point::ReturnedZero(line) => test.returned_zero.insert(line),
                Point::ReturnedOther(line) => test.returned_other.insert(line),
                Point::Method(method) => test.methods.insert(method),
                Point::Branch(branch) => test.branches.insert(branch),
                Point::Site(site) => test.sites.insert(site),
                Point::Threw(_) | Point::Other => false,
            };
        }
        test.noticed = &test.covered & &self.never_blind;
    }

    fn add_slices(&self, test: &mut TestTrace, record: &format::Test) {
        let add = |set: &mut RoaringBitmap, index, belongs: bool| belongs && set.insert(index);
        for (sink, [atoms]) in Sink::ALL.into_iter().zip(&record.sinks) {
            for (point, strength) in atoms.iter() {
                match self.point(point) {
                    Point::Line(line) => {
                        add(&mut test.checked, line, sink == Sink::Oracle);
                        add(&mut test.reached, line, sink == Sink::Oracle && strength == Strength::ByValue);
                        add(&mut test.expected, line, sink == Sink::Expected && strength > Strength::Weak);
                        add(&mut test.noticed, line, judge::notices_line(sink, strength));
                    }
                    Point::Site(site) => {
                        add(&mut test.checked_sites, site, sink == Sink::Oracle);
                        add(&mut test.noticed_sites, site, judge::notices_write(sink, strength));
                    }
                    _ => {}
                }
            }
        }
    }

    fn add_runner_checks(&self, test: &mut TestTrace, record: &format::Test) {
        let Some(under_filter) = &record.under_filter else { return };
        let left: BTreeMap<usize, Strength> = under_filter.iter().collect();
        let [oracle] = &record.sinks[Sink::Oracle as usize];
        for (point, _) in oracle.iter().filter(|(point, strength)| left.get(point) < Some(strength)) {
            match self.point(point) {
                Point::Line(line) => test.checked_by_runner.insert(line),
                Point::Site(site) => test.sites_checked_by_runner.insert(site),
                _ => false,
            };
        }
    }

    fn add_events(&self, test: &mut TestTrace, record: &format::Test) {
        let event = |write: &format::Write| {
            let (Point::Site(site), Point::Method(entry)) =
                (self.point(write.site), self.point(write.entry.try_into().ok()?))
            else {
                return None;
            };
            let kind = judge::event(write, self.recording.trace.sites[site as usize].kind)?;
            // A class compiled without the names of its variables gives a question mark.
            let variable = write.variable.clone().filter(|name| !name.is_empty() && name != "?");
            let path = write.path.split_whitespace().map(str::to_owned).collect();
            Some(Event { site, kind, line: write.line, entry, variable, class: write.class.clone(), path })
        };
        test.events = record.writes.iter().filter_map(event).collect();
        test.events.sort();
        test.events.dedup();
        let is_state = |write: &&format::Write| match self.point(write.site) {
            Point::Site(site) => self.recording.trace.sites[site as usize].kind.is_state(),
            _ => false,
        };
        test.is_inadequate_by_the_letter = record.writes.iter().filter(is_state).any(judge::breaks_the_letter);
        test.idle_assertions = record.idle.clone();
        test.idle_assertions.sort_unstable();
        test.idle_assertions.dedup();
    }

    fn point(&self, number: usize) -> Point {
        self.points.get(number).copied().unwrap_or_default()
    }

    fn define(&mut self, number: usize, point: Point) {
        if number >= self.points.len() {
            self.points.resize(number + 1, Point::Other);
        }
        self.points[number] = point;
    }
}

/// The first names of a class's package tell libraries apart, as in `org.springframework.jdbc`.
fn library_of(class: &str) -> String {
    let package = class.rsplit_once('/').map_or("", |(package, _)| package);
    package.split('/').take(3).collect::<Vec<_>>().join(".")
}

/// Returns the indexes of the new items.
fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> std::ops::Range<u32> {
    let start = table.len() as u32;
    table.extend(items);
    start..table.len() as u32
}
