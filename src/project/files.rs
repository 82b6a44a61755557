//! Reads text as editors save it, and writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};

const MAX_SOURCE_MIB: u64 = 4;
const MAX_SOURCE_BYTES: u64 = MAX_SOURCE_MIB << 20;

/// Reads a text file as UTF-8, lossily, without its BOM.
pub fn read_text(path: &Path) -> Result<String> {
    let text = fs::read(path).map_err(|cause| cause.to_string()).and_then(decode);
    text.context(|| format!("cannot read {}", path.display()))
}

/// Replaces a file in one step, so that a reader or a crash never meets half of it. Creates its folder.
pub fn write_whole(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref()).context(|| format!("cannot write {}", path.display()))
}

/// Every file below a folder whose name ends in `suffix`, sorted, whatever git ignores.
pub fn files_below(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file() && entry.file_name().to_string_lossy().ends_with(suffix))
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// The text of a source file, or the reason to skip it.
pub(super) fn read_source(path: &Path) -> std::result::Result<String, String> {
    let unreadable = |cause: io::Error| format!("cannot be read: {cause}");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_SOURCE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    decode(bytes)
}

pub(super) fn check_size(bytes: u64) -> std::result::Result<(), String> {
    if bytes > MAX_SOURCE_BYTES { Err(format!("larger than the limit of {MAX_SOURCE_MIB} MiB")) } else { Ok(()) }
}

pub(super) fn decode(bytes: Vec<u8>) -> std::result::Result<String, String> {
    if bytes.starts_with(&[0xFF, 0xFE]) || bytes.starts_with(&[0xFE, 0xFF]) {
        return Err("saved as UTF-16: save it as UTF-8".to_owned());
    }
    let mut text = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(with_line_feeds(text))
}

/// A CR alone ends a line in Java too. An LF takes its place, so offsets hold and all else counts only LFs.
pub fn with_line_feeds(mut text: String) -> String {
    let alone = |&at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    for at in memchr::memchr_iter(b'\r', text.as_bytes()).filter(alone).collect::<Vec<_>>() {
        text.replace_range(at..=at, "\n");
    }
    text
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a device must stay what it is.
        return fs::write(path, content);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Unlike tempfile's default, `create_new` gives the permissions of an ordinary file.
    let mut draft = tempfile::Builder::new().prefix(".assertgap-").make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        #[cfg(unix)]
        keep_owner(draft.as_file(), &existing);
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(content)?;
    draft.persist(&path)?;
    Ok(())
}

/// As far as the system allows: only root may give a file away, and others may give it to a group of their own.
#[cfg(unix)]
fn keep_owner(draft: &File, existing: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(draft, None, Some(existing.gid()));
    let _ = fchown(draft, Some(existing.uid()), None);
}
