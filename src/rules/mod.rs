//! Turns what each test writes and checks into findings. One file for each rule.

mod finding;
mod traced;

pub use finding::*;
