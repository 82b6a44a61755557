//! Tries faults in production code, and stores which of them the tests notice.
#![allow(dead_code, unused_imports)]

mod model;

pub use model::*;

use crate::error::Result;
use crate::project::Project;
use crate::trace::Trace;

/// The stored results that still hold for today's sources. None if nothing is stored.
pub fn load(_project: &Project, _trace: Option<&Trace>) -> Result<Option<Proof>> {
    Ok(None)
}
