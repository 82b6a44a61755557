//! Runs a build under the agent; reads, merges and imports traces.

mod model;
mod record;

pub use model::*;
