//! The formats of `reduce`.

mod filters;
mod json;
mod terminal;

pub use filters::{gradle, gradle_extras, list, surefire};
pub use json::json;
pub use terminal::{headline, proof, terminal};
