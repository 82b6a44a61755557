//! Tries faults in production code, and stores which of them the tests notice.

mod basis;
mod bench;
mod faults;
mod model;
mod run;
mod scope;
mod store;
mod tracing;
mod trial;

pub use bench::Bench;
pub use model::*;
pub use run::{Job, load};
