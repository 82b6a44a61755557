//! Runs a build under the agent; reads, merges and imports traces.

mod agreement;
pub mod build;
pub mod hosted;
mod import;
pub mod launch;
mod load;
mod maven;
mod merge;
mod model;
mod names;
mod outsiders;
pub mod record;
mod renewal;
mod run;
mod store;
mod ties;

pub use agreement::some_of;
pub use build::{Build, Progress};
pub use load::{Loaded, load, require};
pub use model::*;
pub use names::{class_name, outermost_class, simple_name, test_files};
pub use outsiders::{Outsiders, outsiders};
pub use record::Recording;
pub use renewal::Renewal;
pub use run::{renew, run};
pub use store::{default_folder, save};
pub use ties::add_ties;
