//! Repeats the measurements of both papers on any project.

pub mod adequacy;
mod pairing;
pub mod reductions;
pub mod statistics;
pub mod survivors;

/// All that was measured of one project.
#[derive(Debug, Clone)]
pub struct Subject {
    pub name: String,
    pub classes: Vec<adequacy::TestClass>,
    /// Needs mutants.
    pub survivors: Option<survivors::Survivors>,
    /// Needs a trace.
    pub reductions: Option<reductions::Reductions>,
}
