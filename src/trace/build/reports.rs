//! Reads the JUnit XML reports that a build wrote: its own word on which tests ran, and how they ended.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use walkdir::{DirEntry, WalkDir};

use crate::trace::Outcome;

/// One invocation of a test, or a fixture that failed.
#[derive(Debug, PartialEq, Eq)]
pub struct Reported {
    pub class: String,
    /// The start of the reported name. It names the method, unless the build reports display names.
    pub method: String,
    pub outcome: Outcome,
    /// Failsafe ran it, or a Gradle task other than `test`.
    pub is_integration: bool,
}

/// The reports below a folder, each with the time of its last change.
pub struct Listing(BTreeSet<(PathBuf, SystemTime)>);

impl Listing {
    pub fn of(root: &Path) -> Self {
        let may_hold_reports = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && !["src", "node_modules"].contains(&&*name)
        };
        let report = |entry: DirEntry| {
            entry.file_name().to_str().filter(|name| name.starts_with("TEST-") && name.ends_with(".xml"))?;
            let changed = entry.metadata().ok().filter(|it| it.is_file())?.modified().ok()?;
            Some((entry.into_path(), changed))
        };
        Self(WalkDir::new(root).into_iter().filter_entry(may_hold_reports).flatten().filter_map(report).collect())
    }

    pub fn written_since(mut self, start: SystemTime) -> Vec<Reported> {
        self.0.retain(|(_, changed)| *changed >= start);
        self.since(&Self(BTreeSet::new()))
    }

    /// What the reports that are new or changed say.
    pub fn since(&self, earlier: &Self) -> Vec<Reported> {
        let written = self.0.difference(&earlier.0).map(|(path, _)| path);
        written.filter(|path| !is_copy(path)).flat_map(|path| read(path).unwrap_or_default()).collect()
    }
}

/// Builds copy resources beside their classes, and a test of a report parser has reports among those.
fn is_copy(path: &Path) -> bool {
    let mut folders = path.iter().rev().take_while(|folder| *folder != "target" && *folder != "build");
    folders.any(|folder| ["classes", "test-classes", "resources"].iter().any(|name| folder == *name))
}

/// A report that cannot be read says nothing: the build is not ours to judge by it.
fn read(path: &Path) -> Option<Vec<Reported>> {
    let mut reader = Reader::from_reader(BufReader::new(File::open(path).ok()?));
    let (mut buffer, mut cases) = (Vec::new(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "testcase" => cases.push(case(&tag, path)?),
                "failure" | "error" => cases.last_mut()?.outcome = Outcome::Failed,
                "skipped" => cases.last_mut()?.outcome = Outcome::Skipped,
                _ => {}
            },
            Event::Eof => return Some(cases),
            _ => {}
        }
    }
}

fn case(tag: &BytesStart, path: &Path) -> Option<Reported> {
    let attribute = |name| Some(unescape(&tag.try_get_attribute(name).ok()??.value).ok()?.into_owned());
    let class_of_file = || Some(path.file_stem()?.to_str()?.strip_prefix("TEST-")?.to_owned());
    let folder = path.parent()?;
    let is_other_task = folder.parent()?.ends_with("test-results") && !folder.ends_with("test");
    Some(Reported {
        // A build may put a display name there, and still name the file after the class.
        class: attribute("classname").filter(|name| !name.contains(' ')).or_else(class_of_file)?,
        method: attribute("name")?.split(['(', '[', '{']).next()?.trim().to_owned(),
        outcome: Outcome::Passed,
        is_integration: is_other_task || folder.ends_with("failsafe-reports"),
    })
}
