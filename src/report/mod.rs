//! One file for each output format.

pub mod check;
pub mod coverage;
pub mod explain;
pub mod fix;
mod hosts;
mod markup;
pub mod proof;
pub mod reduction;
pub mod study;
