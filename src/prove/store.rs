//! Verdicts on disk. All the files of the folder are one proof.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::basis::Basis;
use super::{Fault, LeftOut};
use crate::error::{Context, Result};
use crate::project::{self, Packed, Project};

const EXTENSION: &str = ".proof";
const FORMAT: Packed =
    Packed { kind: "proof", version: 1, remedy: "delete it, and `assertgap prove` will try its faults again" };

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Store {
    /// By path.
    pub files: BTreeMap<String, File>,
    /// Each with the basis of its test.
    pub left_out: Vec<(LeftOut, u64)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct File {
    /// Of the source that the entries are about.
    pub hash: u64,
    /// All its faults, tried or not.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub fault: Fault,
    /// None until it is tried.
    pub basis: Option<u64>,
    /// What it changes may outlive the test that runs it.
    pub is_shared: bool,
    /// The test that last killed it, even if it has survived since.
    pub last_killer: Option<String>,
}

impl Entry {
    pub fn holds(&self, basis: &Basis) -> bool {
        self.basis == Some(basis.of(&self.fault, self.is_shared))
    }
}

impl Store {
    /// Of two shards' entries for a fault, one that still holds wins.
    pub fn load(project: &Project, basis: &Basis) -> Result<Self> {
        let mut whole = Self::default();
        for path in files(project) {
            let bytes = fs::read(&path).context(|| format!("cannot read the proof {}", path.display()))?;
            let part: Self = FORMAT.decode(&path, &bytes)?;
            whole.left_out.extend(part.left_out);
            for (path, file) in part.files {
                let Some(source) = project.source(&path) else { continue };
                match whole.files.get_mut(&path) {
                    Some(known) if known.hash == file.hash && known.entries.len() == file.entries.len() => {
                        let pairs = known.entries.iter_mut().zip(file.entries);
                        pairs
                            .filter(|(old, new)| !old.holds(basis) && new.holds(basis))
                            .for_each(|(old, new)| *old = new);
                    }
                    Some(known) if known.hash == source.hash() => {}
                    _ => drop(whole.files.insert(path, file)),
                }
            }
        }
        whole.left_out.sort();
        whole.left_out.dedup();
        Ok(whole)
    }

    pub fn save(&self, project: &Project, name: &str) -> Result<()> {
        FORMAT.save(&project.own_folder()?.join("proof").join(format!("{name}{EXTENSION}")), self)
    }
}

pub fn files(project: &Project) -> Vec<PathBuf> {
    project::files_below(&project.root.join(".assertgap").join("proof"), EXTENSION)
}
