//! The files of `.assertgap/cache`. One that is missing, damaged or written by another build of ours is just empty.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::{Project, write_whole};
use crate::error::Result;

impl Project {
    /// Makes the project's `.assertgap` folder, which ignores itself in git.
    pub fn own_folder(&self) -> Result<PathBuf> {
        let folder = self.root.join(".assertgap");
        if folder.join(".gitignore").symlink_metadata().is_err() {
            write_whole(&folder.join(".gitignore"), "*\n")?;
        }
        Ok(folder)
    }

    /// The file stays in memory until the process ends, so that the result can borrow from it.
    pub fn read_cache<T: Deserialize<'static>>(&self, name: &str) -> Option<T> {
        let (content, sum) = fs::read(self.cache_file(name)?).ok()?.leak().split_last_chunk()?;
        (checksum(content)? == *sum).then(|| postcard::from_bytes(content).ok())?
    }

    /// A project that cannot be written to is only slower.
    pub fn write_cache(&self, name: &str, value: &impl Serialize) {
        let write = || {
            // It can be as large as the sources, and growing it would leave as much again behind.
            let size = postcard::experimental::serialized_size(value).ok()? + size_of::<u64>();
            let mut content = postcard::to_extend(value, Vec::with_capacity(size)).ok()?;
            content.extend(checksum(&content)?);
            let file = self.cache_file(name)?;
            self.own_folder().and_then(|_| write_whole(&file, content)).ok()
        };
        write();
    }

    /// None behind a link, which anybody's pull request can add, and which may lead to any file of the user's.
    fn cache_file(&self, name: &str) -> Option<PathBuf> {
        let file = self.root.join(".assertgap").join("cache").join(name);
        let is_linked = file.ancestors().take(3).any(|path| path.is_symlink());
        (!is_linked).then_some(file)
    }
}

/// Seeded with the executable's size and date, since any other may lower or judge code differently.
fn checksum(content: &[u8]) -> Option<[u8; 8]> {
    let executable = fs::metadata(std::env::current_exe().ok()?).ok()?;
    Some(xxh3_64_with_seed(content, digest((executable.len(), executable.modified().ok()?))).to_le_bytes())
}

/// A hash that is the same in every run, and long enough to stand for its value.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}
