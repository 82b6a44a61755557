//! The baseline file: findings that a team has accepted for now.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::mark::{Mark, Marker};
use super::mending::Mending;
use crate::error::{Error, Result};
use crate::project::{Project, read_text, write_whole};
use crate::rules::{Evidence, Finding, Rule, Scope};

/// Version 2 adds `traced`. A file that has no use for it is written as version 1, which earlier releases read too.
const VERSION: u32 = 2;

#[derive(Debug, Default)]
pub struct Baseline {
    /// With the least evidence that finds each.
    marks: BTreeMap<Mark, Evidence>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct BaselineFile {
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    test: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    subject: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    method: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    code: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    traced: bool,
}

impl Baseline {
    /// Where `check` looks for a baseline unasked, in the project's root.
    pub const FILE_NAME: &str = "assertgap-baseline.json";

    pub fn read(path: &Path) -> Result<Self> {
        let help = "restore it from version control, or write a new one with `assertgap baseline`";
        let damaged = |cause: String| Error::new(format!("{} is no baseline: {cause}", path.display())).with_help(help);
        let text = read_text(path).map_err(|error| error.with_help(help))?;
        let Versioned { version } = serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
        if !(1..=VERSION).contains(&version) {
            let message = format!("{} has version {version}, and this assertgap reads 1 to {VERSION}", path.display());
            return Err(Error::new(message).with_help("upgrade assertgap"));
        }
        let file: BaselineFile = serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
        let to_mark = |Entry { rule, test, subject, method, code, traced }| match Rule::from_name(&rule) {
            Some(rule) => Ok((
                Mark { rule, test, subject, method, code },
                if traced { Evidence::Trace } else { Evidence::Static },
            )),
            None => Err(damaged(format!("there is no rule `{rule}`"))),
        };
        Ok(Self { marks: file.entries.into_iter().map(to_mark).collect::<Result<_>>()? })
    }

    /// One entry a line, sorted, so that the file diffs and merges well.
    pub fn write(&self, path: &Path) -> Result<()> {
        let to_line = |(Mark { rule, test, subject, method, code }, found_by)| {
            let traced = found_by == Evidence::Trace;
            let entry = Entry { rule: rule.name().to_owned(), test, subject, method, code, traced };
            format!("\n    {}", serde_json::to_string(&entry).expect("strings always serialise"))
        };
        let entries = self.marks.clone().into_iter().map(to_line).collect::<Vec<_>>().join(",");
        let version = if self.marks.values().any(|&found_by| found_by == Evidence::Trace) { VERSION } else { 1 };
        write_whole(path, format!("{{\n  \"version\": {version},\n  \"entries\": [{entries}\n  ]\n}}\n"))
    }

    pub fn size(&self) -> usize {
        self.marks.len()
    }

    /// What an earlier call accepted keeps its evidence.
    pub fn accept(&mut self, project: &Project, findings: &[Finding], scope: Scope, found_by: Evidence) {
        let mut marker = Marker::new(project);
        for mark in findings.iter().flat_map(|finding| marker.marks(finding, scope)) {
            self.marks.entry(mark).or_insert(found_by);
        }
    }

    /// Drops the entries that are mended. Counts the others that `current` lacks.
    pub fn prune(&mut self, current: &Self, mending: &mut Mending) -> usize {
        self.marks.retain(|mark, found_by| {
            *found_by = current.marks.get(mark).copied().unwrap_or(*found_by);
            current.marks.contains_key(mark) || !mending.shows(mark, *found_by)
        });
        self.marks.keys().filter(|mark| !current.marks.contains_key(mark)).count()
    }

    /// Takes over what only a trace found, unless it is mended.
    pub fn inherit(&mut self, earlier: Self, mending: &mut Mending) {
        for (mark, found_by) in earlier.marks {
            if found_by == Evidence::Trace && !self.marks.contains_key(&mark) && !mending.shows(&mark, found_by) {
                self.marks.insert(mark, found_by);
            }
        }
    }

    pub(super) fn holds(&self, marks: &[Mark]) -> bool {
        marks.iter().all(|mark| self.marks.contains_key(mark))
    }

    /// Removes the findings that it holds, and counts them.
    pub(super) fn hide(&self, project: &Project, findings: &mut Vec<Finding>, scope: Scope) -> usize {
        let (before, mut marker) = (findings.len(), Marker::new(project));
        findings.retain(|finding| !self.holds(&marker.marks(finding, scope)));
        before - findings.len()
    }
}
