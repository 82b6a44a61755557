//! The formats of `study`.

mod scatter;
pub mod table;
