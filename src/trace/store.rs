//! Where a trace is stored.

use std::path::{Path, PathBuf};

use super::Trace;
use crate::error::Result;
use crate::project::{Packed, Project};

pub const EXTENSION: &str = ".trace";
pub const FORMAT: Packed = Packed { kind: "trace", version: 1, remedy: "run `assertgap trace` to replace it" };

pub fn default_folder(project: &Project) -> PathBuf {
    project.root.join(".assertgap").join("trace")
}

pub fn save(trace: &Trace, folder: &Path) -> Result<()> {
    FORMAT.save(&folder.join(format!("tests{EXTENSION}")), trace)
}
