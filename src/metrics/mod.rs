//! Figures about a suite and its classes.

pub mod classes;
pub mod coverage;
