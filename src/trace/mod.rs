//! Runs a build under the agent; reads, merges and imports traces.

pub mod build;
mod import;
mod load;
mod merge;
mod model;
pub mod record;
mod run;
mod store;

pub use build::{Build, Progress};
pub use load::{Loaded, load, require};
pub use model::*;
pub use record::Recording;
pub use run::run;
pub use store::{default_folder, own_folder, save};
