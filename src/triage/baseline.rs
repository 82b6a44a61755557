//! The baseline file: findings that a team has accepted for now.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::mark::{Mark, Marker};
use crate::error::{Error, Result};
use crate::project::{Project, read_text, write_whole};
use crate::rules::{Finding, Rule, Scope};

const VERSION: u32 = 1;

#[derive(Debug, Default)]
pub struct Baseline {
    marks: BTreeSet<Mark>,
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
}

impl Baseline {
    /// Where `check` looks for a baseline unasked, in the project's root.
    pub const FILE_NAME: &str = "assertgap-baseline.json";

    pub fn read(path: &Path) -> Result<Self> {
        let help = "restore it from version control, or write a new one with `assertgap baseline`";
        let damaged = |cause: String| Error::new(format!("{} is no baseline: {cause}", path.display())).with_help(help);
        let text = read_text(path).map_err(|error| error.with_help(help))?;
        let Versioned { version } = serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
        if version != VERSION {
            let message = format!("{} has version {version}, and this assertgap reads {VERSION}", path.display());
            return Err(Error::new(message).with_help("upgrade assertgap"));
        }
        let file: BaselineFile = serde_json::from_str(&text).map_err(|cause| damaged(cause.to_string()))?;
        let to_mark = |Entry { rule, test, subject, method, code }| match Rule::from_name(&rule) {
            Some(rule) => Ok(Mark { rule, test, subject, method, code }),
            None => Err(damaged(format!("there is no rule `{rule}`"))),
        };
        Ok(Self { marks: file.entries.into_iter().map(to_mark).collect::<Result<_>>()? })
    }

    /// One entry a line, sorted, so that the file diffs and merges well.
    pub fn write(&self, path: &Path) -> Result<()> {
        let to_line = |Mark { rule, test, subject, method, code }| {
            let entry = Entry { rule: rule.name().to_owned(), test, subject, method, code };
            format!("\n    {}", serde_json::to_string(&entry).expect("strings always serialise"))
        };
        let entries = self.marks.iter().cloned().map(to_line).collect::<Vec<_>>().join(",");
        write_whole(path, format!("{{\n  \"version\": {VERSION},\n  \"entries\": [{entries}\n  ]\n}}\n"))
    }

    pub fn size(&self) -> usize {
        self.marks.len()
    }

    pub fn accept(&mut self, project: &Project, findings: &[Finding], scope: Scope) {
        let mut marker = Marker::new(project);
        self.marks.extend(findings.iter().flat_map(|finding| marker.marks(finding, scope)));
    }

    /// Drops the entries that `current` lacks, and counts them.
    pub fn prune(&mut self, current: &Self) -> usize {
        let before = self.size();
        self.marks.retain(|mark| current.marks.contains(mark));
        before - self.size()
    }

    /// Removes the findings that it holds, and counts them.
    pub(super) fn hide(&self, project: &Project, findings: &mut Vec<Finding>, scope: Scope) -> usize {
        let (before, mut marker) = (findings.len(), Marker::new(project));
        findings.retain(|finding| !marker.marks(finding, scope).iter().all(|mark| self.marks.contains(mark)));
        before - findings.len()
    }
}
