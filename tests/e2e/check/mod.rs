//! Tests of what `check` finds from source, and of `explain`.

mod corpus;
mod described;
mod explain;
mod modules;
mod source_roots;
