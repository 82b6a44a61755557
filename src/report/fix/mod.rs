//! The output formats of `fix`.

pub mod json;
pub mod patch;
pub mod terminal;
