//! Temporary folders that only their user can enter, and that a later run removes if theirs was killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, io};

use tempfile::TempDir;

use crate::error::{Context, Result};

const PREFIX: &str = "assertgap-";
/// The system lifts the lock on this file however its process ends.
const LOCK: &str = "in-use.lock";

pub struct Scratch {
    inside: PathBuf,
    _lock: File,
    _folder: TempDir,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.inside
    }
}

/// Outside the project, where no licence check or file watcher of the build sees it.
pub fn scratch_folder() -> Result<Scratch> {
    static SWEEP: Once = Once::new();
    let scratch = make().context(|| "cannot make a temporary folder".into())?;
    SWEEP.call_once(remove_abandoned);
    Ok(scratch)
}

fn make() -> io::Result<Scratch> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix(PREFIX).tempdir()?;
    let (inside, unlocked) = (folder.path().join("work"), folder.path().join("new.lock"));
    fs::create_dir(&inside)?;
    let lock = File::create(&unlocked)?;
    // No other run may find it unlocked under its real name. Where there are no locks, it never gets that name.
    if lock.try_lock().is_ok() {
        fs::rename(unlocked, folder.path().join(LOCK))?;
    }
    Ok(Scratch { inside, _lock: lock, _folder: folder })
}

fn remove_abandoned() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        let lock = entry.path().join(LOCK);
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX) && lock.is_file();
        if is_ours && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Whatever stays, such as another user's folder, is no obstacle to this run.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
