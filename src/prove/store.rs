//! Verdicts on disk: a line that gives the version, then gzipped MessagePack. All the files of the folder are one proof.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::basis::Basis;
use super::{Fault, LeftOut};
use crate::error::{Context, Error, Result};
use crate::project::{self, Project};

const MAGIC: &str = "assertgap proof ";
const EXTENSION: &str = ".proof";
const VERSION: u32 = 1;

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
            let part = decode(&path)?;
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

    /// Replaces the file of this name in one step.
    pub fn save(&self, project: &Project, name: &str) -> Result<()> {
        let cannot_encode = || "cannot encode the proof".to_owned();
        let mut encoder = GzEncoder::new(format!("{MAGIC}{VERSION}\n").into_bytes(), Compression::fast());
        encoder.write_all(&rmp_serde::to_vec_named(self).context(cannot_encode)?).context(cannot_encode)?;
        let path = project.own_folder()?.join("proof").join(format!("{name}{EXTENSION}"));
        project::write_whole(&path, encoder.finish().context(cannot_encode)?)
    }
}

pub fn files(project: &Project) -> Vec<PathBuf> {
    project::files_below(&project.root.join(".assertgap").join("proof"), EXTENSION)
}

fn decode(path: &Path) -> Result<Store> {
    let help = "delete it, and `assertgap prove` will try its faults again";
    let damaged = || Error::new(format!("the proof {} is truncated or damaged", path.display())).with_help(help);
    let bytes = fs::read(path).context(|| format!("cannot read the proof {}", path.display()))?;
    let (header, body) = bytes.split_at(memchr::memchr(b'\n', &bytes).ok_or_else(damaged)? + 1);
    let version = String::from_utf8_lossy(header).strip_prefix(MAGIC).and_then(|rest| rest.trim().parse::<u32>().ok());
    let version = version.ok_or_else(damaged)?;
    if version > VERSION {
        let message = format!("the proof {} has version {version}, newer than this release reads", path.display());
        return Err(Error::new(message).with_help(format!("upgrade assertgap, or {help}")));
    }
    let mut packed = Vec::new();
    GzDecoder::new(body).read_to_end(&mut packed).map_err(|_| damaged())?;
    rmp_serde::from_slice(&packed).map_err(|_| damaged())
}
