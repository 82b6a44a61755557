//! Tests of what `check` finds from source, and of `explain`.

mod corpus;
mod explain;
pub mod pages;
mod source_roots;
