//! Tells which tests would still run as they did when they were traced.

use roaring::RoaringBitmap;
use rustc_hash::FxHashSet;

use crate::project::Role;
use crate::resolve::{FileId, Program};
use crate::rules::Case;
use crate::trace::{TestTrace, Trace, TracedFile};

pub struct Freshness {
    /// The lines of the production files that have changed or gone.
    stale_lines: RoaringBitmap,
    fresh_test_files: FxHashSet<FileId>,
    /// A helper has changed, and the trace does not say which tests use it.
    is_all_stale: bool,
}

impl Freshness {
    pub(super) fn new(program: &Program<'_>, trace: &Trace, cases: &[Case]) -> Self {
        let is_stale: Vec<bool> = trace.files.iter().map(|file| unchanged(program, file).is_none()).collect();
        let stale_lines =
            (0..).zip(&trace.lines).filter(|(_, line)| is_stale[line.file as usize]).map(|(index, _)| index);
        let fresh_test_files: FxHashSet<FileId> =
            trace.test_files.iter().filter_map(|file| unchanged(program, file)).collect();
        let with_tests: FxHashSet<FileId> = cases.iter().flat_map(|case| files_of(program, case)).collect();
        let mut traced = trace.test_files.iter().filter_map(|file| program.file(&file.path));
        let is_all_stale = traced.any(|file| !fresh_test_files.contains(&file) && !with_tests.contains(&file));
        Self { stale_lines: stale_lines.collect(), fresh_test_files, is_all_stale }
    }

    pub(super) fn holds(&self, program: &Program<'_>, case: &Case, run: &TestTrace) -> bool {
        // A static initialiser is in the slices of a test that did not run it.
        !self.is_all_stale
            && [&run.covered, &run.checked].iter().all(|lines| lines.is_disjoint(&self.stale_lines))
            && files_of(program, case).all(|file| self.fresh_test_files.contains(&file))
    }
}

pub fn unchanged(program: &Program<'_>, file: &TracedFile) -> Option<FileId> {
    program.file(&file.path).filter(|&id| Some(program[id].source.hash()) == file.hash)
}

/// The files of test code that declare the test's class, those around it, and their ancestors.
fn files_of(program: &Program<'_>, case: &Case) -> impl Iterator<Item = FileId> {
    let classes = program
        .enclosing(case.class)
        .flat_map(|instance| program[instance].ancestors.iter().copied().chain([instance]));
    classes.filter(|&class| program[class].role == Role::Test).map(|class| program[class].file)
}
