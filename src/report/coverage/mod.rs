//! The output formats of `coverage`.

pub mod jacoco;
pub mod json;
pub mod lcov;
pub mod terminal;
