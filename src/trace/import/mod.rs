//! Per-test coverage from other tools, as a trace that has covered lines alone.

mod lcov;
mod teamscale;

use std::iter;

use rustc_hash::FxHashMap;

use super::{Line, Origin, Trace, TracedFile};
use crate::error::{Error, Result};
use crate::project::{Project, Role};

/// No Java class file can number a line beyond this.
const LAST_LINE: u32 = 65_535;

/// The result's tables are in no order until it is merged.
pub fn read(project: &Project, text: &str) -> Result<Trace> {
    let tables = Tables::new(project);
    let trace = if text.trim_start().starts_with('{') {
        teamscale::read(tables, text)?
    } else if text.lines().any(|line| line.starts_with("SF:")) {
        lcov::read(tables, text)?
    } else {
        return Err(Error::new("it is not an assertgap trace, Teamscale testwise coverage or LCOV"));
    };
    if trace.lines.is_empty() { Err(Error::new("it covers no line")) } else { Ok(trace) }
}

/// What imported coverage cannot tell.
pub fn limits(trace: &Trace) -> Option<String> {
    let (format, lacks) = match trace.origin {
        Origin::Agent => return None,
        Origin::Teamscale => ("Teamscale coverage", "which lines never ran"),
        Origin::Lcov => ("LCOV", "which tests failed"),
    };
    Some(format!(
        "{format} tells which lines each test ran, but not {lacks} or what assertions checked; `assertgap trace` records both"
    ))
}

/// Numbers files and lines as they are first met.
struct Tables<'a> {
    project: &'a Project,
    /// None where two modules hold the same class.
    by_package_path: FxHashMap<String, Option<&'a str>>,
    files: FxHashMap<String, u32>,
    lines: FxHashMap<Line, u32>,
    trace: Trace,
}

impl<'a> Tables<'a> {
    fn new(project: &'a Project) -> Self {
        let mut by_package_path = FxHashMap::default();
        for source in project.sources.iter().filter(|source| source.role != Role::Test) {
            by_package_path.entry(source.package_path()).and_modify(|path| *path = None).or_insert(Some(&*source.path));
        }
        let (files, lines, trace) = Default::default();
        Self { project, by_package_path, files, lines, trace }
    }

    fn file(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.files.get(name) {
            return number;
        }
        let number = self.trace.files.len() as u32;
        self.trace.files.push(TracedFile { path: self.project_path(&name.replace('\\', "/")), hash: None });
        self.files.insert(name.to_owned(), number);
        number
    }

    fn line(&mut self, file: u32, number: u32) -> u32 {
        let line = Line { file, number };
        *self.lines.entry(line).or_insert_with(|| {
            self.trace.lines.push(line);
            self.trace.lines.len() as u32 - 1
        })
    }

    /// Reports name a file from its package, or from the root of the machine that ran the tests.
    fn project_path(&self, name: &str) -> String {
        let tails = || iter::once(name).chain(name.match_indices('/').map(|(slash, _)| &name[slash + 1..]));
        let exact = tails().find(|tail| self.project.source(tail).is_some());
        exact.or_else(|| tails().find_map(|tail| *self.by_package_path.get(tail)?)).unwrap_or(name).to_owned()
    }
}

fn line_number(text: &str) -> Result<u32> {
    let number = text.trim().parse().ok().filter(|number| (1..=LAST_LINE).contains(number));
    number.ok_or_else(|| Error::new(format!("`{text}` is not a line number from 1 to {LAST_LINE}")))
}
