//! Stored results: a line that gives their kind and version, then gzipped MessagePack.
//!
//! Fields are stored by name, so a release may add one, with a default, without raising the version.

use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::write_whole;
use crate::error::{Context, Error, Result};

pub struct Packed {
    /// As in "trace".
    pub kind: &'static str,
    pub version: u32,
    /// What to do about a file that cannot be read.
    pub remedy: &'static str,
}

impl Packed {
    /// Of the first line, before the version.
    pub fn magic(&self) -> String {
        format!("assertgap {} ", self.kind)
    }

    /// Replaces the file in one step.
    pub fn save(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        let cannot_encode = || format!("cannot encode the {}", self.kind);
        let header = format!("{}{}\n", self.magic(), self.version);
        let mut encoder = GzEncoder::new(header.into_bytes(), Compression::default());
        encoder.write_all(&rmp_serde::to_vec_named(value).context(cannot_encode)?).context(cannot_encode)?;
        write_whole(path, encoder.finish().context(cannot_encode)?)
    }

    pub fn decode<T: DeserializeOwned>(&self, path: &Path, bytes: &[u8]) -> Result<T> {
        let name = format!("the {} {}", self.kind, path.display());
        let damaged = || Error::new(format!("{name} is truncated or damaged")).with_help(self.remedy);
        let (header, body) = bytes.split_at(memchr::memchr(b'\n', bytes).ok_or_else(damaged)? + 1);
        let header = String::from_utf8_lossy(header);
        let version: u32 =
            header.strip_prefix(&self.magic()).and_then(|rest| rest.trim().parse().ok()).ok_or_else(damaged)?;
        if version > self.version {
            return Err(Error::new(format!("{name} has version {version}, newer than this release reads"))
                .with_help(format!("upgrade assertgap, or {}", self.remedy)));
        }
        let mut packed = Vec::new();
        GzDecoder::new(body).read_to_end(&mut packed).map_err(|_| damaged())?;
        rmp_serde::from_slice(&packed).map_err(|_| damaged())
    }
}
