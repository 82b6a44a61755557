//! The agent's two ends in Rust: the configuration that it reads, and the files that it writes.

mod configuration;
mod format;
mod judge;
mod jvm;
mod roles;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::{Trace, TracedFile, merge};
use crate::error::Result;
use crate::project::{self, Project, Role};
pub use configuration::{configuration, configuration_of_tests, describe, fingerprint};

/// All that the JVMs of one build recorded.
#[derive(Debug, Default)]
pub struct Recording {
    pub trace: Trace,
    /// For stderr: code that could not be instrumented, tests that got only plain coverage.
    pub notes: Vec<String>,
    /// Paths of production files, each with the time of a class of it, in milliseconds since 1970.
    pub compiled: Vec<(String, u64)>,
}

pub fn read(project: &Project, out_folder: &Path) -> Result<Recording> {
    let files = files_of(project, Role::Production);
    let journals = project::files_below(out_folder, ".records");
    let jvms = journals.par_iter().map(|journal| jvm::read(journal, &files)).collect::<Result<Vec<_>>>()?;
    let compiled = jvms.iter().flat_map(|jvm| jvm.compiled.clone()).collect();
    let (parts, notes): (Vec<Trace>, Vec<Vec<String>>) = jvms.into_iter().map(|jvm| (jvm.trace, jvm.notes)).unzip();
    let trace = Trace { test_files: files_of(project, Role::Test), ..merge::merge(parts)? };
    let notes: BTreeSet<String> = notes.into_iter().flatten().collect();
    let notes = notes.into_iter().chain(inexact_note(&trace)).collect();
    Ok(Recording { trace, notes, compiled })
}

fn files_of(project: &Project, role: Role) -> Vec<TracedFile> {
    let sources = project.sources.iter().filter(|source| source.role == role);
    sources.map(|source| TracedFile { path: source.path.clone(), hash: Some(source.hash()) }).collect()
}

fn inexact_note(trace: &Trace) -> Option<String> {
    let mut inexact = trace.tests.iter().filter_map(|test| Some((&test.id, test.inexact.as_ref()?)));
    let (id, reason) = inexact.next()?;
    let others = match inexact.count() {
        0 => String::new(),
        1 => "; so has 1 other test".to_owned(),
        count => format!("; so have {count} other tests"),
    };
    Some(format!("{id} has only plain coverage, since {reason}{others}"))
}
