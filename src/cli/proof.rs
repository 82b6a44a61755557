//! The stored proof, for the commands that use one if it is there.

use super::note;
use crate::error::Result;
use crate::project::Project;
use crate::prove::{self, Proof};
use crate::report::check::count;
use crate::trace::Loaded;

/// A proof rests on a trace, so a run that has none, or ignores it, has no proof either.
pub fn load_proof(project: &Project, loaded: Option<&Loaded>) -> Result<Option<Proof>> {
    let Some(loaded) = loaded else { return Ok(None) };
    let proof = prove::load(project, Some(&loaded.trace))?;
    if let Some(stale @ 1..) = proof.as_ref().map(|proof| proof.stale) {
        note(&format!("Edits have outdated the proof of {}; `assertgap prove` renews it", count(stale, "fault")));
    }
    Ok(proof.filter(|proof| !proof.faults.is_empty()))
}
