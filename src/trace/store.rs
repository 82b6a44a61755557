//! A trace on disk: a line that gives the version, then gzipped MessagePack.
//!
//! Fields are stored by name, so a release may add one, with a default, without raising the version.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::Trace;
use crate::error::{Context, Error, Result};
use crate::project::{self, Project};

pub const MAGIC: &str = "assertgap trace ";
pub const EXTENSION: &str = ".trace";
const VERSION: u32 = 1;

pub fn default_folder(project: &Project) -> PathBuf {
    project.root.join(".assertgap").join("trace")
}

/// Replaces the folder's trace in one step.
pub fn save(trace: &Trace, folder: &Path) -> Result<()> {
    project::write_whole(&folder.join(format!("tests{EXTENSION}")), encode(trace)?)
}

fn encode(trace: &Trace) -> Result<Vec<u8>> {
    let cannot_encode = || "cannot encode the trace".to_owned();
    let mut encoder = GzEncoder::new(format!("{MAGIC}{VERSION}\n").into_bytes(), Compression::default());
    encoder.write_all(&rmp_serde::to_vec_named(trace).context(cannot_encode)?).context(cannot_encode)?;
    encoder.finish().context(cannot_encode)
}

pub fn decode(path: &Path, bytes: &[u8]) -> Result<Trace> {
    let damaged = || {
        Error::new(format!("the trace {} is truncated or damaged", path.display()))
            .with_help("run `assertgap trace` to replace it")
    };
    let (header, body) = bytes.split_at(memchr::memchr(b'\n', bytes).ok_or_else(damaged)? + 1);
    let version = String::from_utf8_lossy(header).strip_prefix(MAGIC).and_then(|rest| rest.trim().parse::<u32>().ok());
    let version = version.ok_or_else(damaged)?;
    if version > VERSION {
        let message = format!("the trace {} has version {version}, newer than this release reads", path.display());
        return Err(Error::new(message).with_help("upgrade assertgap, or run `assertgap trace` to replace it"));
    }
    let mut packed = Vec::new();
    GzDecoder::new(body).read_to_end(&mut packed).map_err(|_| damaged())?;
    rmp_serde::from_slice(&packed).map_err(|_| damaged())
}
