//! Keeps the fixes of a dry run in the cache, for `check` to show while the sources stay as they are.

use std::path::PathBuf;

use xxhash_rust::xxh3::Xxh3;

use super::Fix;
use crate::error::{Context, Result};
use crate::project::{self, Project, Role};

pub fn save(project: &Project, fixes: &[Fix]) -> Result<()> {
    project.own_folder()?;
    let json = serde_json::to_vec(&(fingerprint(project), fixes)).context(|| "cannot encode the fixes".into())?;
    project::write_whole(&path(project), json)
}

/// Empty unless the cache is whole and fresh.
pub fn saved(project: &Project) -> Vec<Fix> {
    let text = project::read_text(&path(project)).unwrap_or_default();
    let stored = serde_json::from_str::<(u64, Vec<Fix>)>(&text).ok();
    stored.filter(|(proved_on, _)| *proved_on == fingerprint(project)).map(|(_, fixes)| fixes).unwrap_or_default()
}

fn path(project: &Project) -> PathBuf {
    project.root.join(".assertgap/cache/fixes.json")
}

/// Line ends count, since edits hold offsets.
fn fingerprint(project: &Project) -> u64 {
    let mut hasher = Xxh3::new();
    for source in project.sources.iter().filter(|source| source.role != Role::Generated) {
        hasher.update(source.path.as_bytes());
        hasher.update(source.text.as_bytes());
    }
    hasher.digest()
}
