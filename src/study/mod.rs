//! Repeats the measurements of both papers on any project.

pub mod reductions;
pub mod statistics;
