//! Runs operations over abstract objects: exactly while branches are decided, and otherwise in doubt, to a fixpoint.
//!
//! What it has no model of is *unseen*, and all that unseen code can reach counts as noticed.

pub mod arrays;
mod call;
mod calls;
mod closures;
pub mod containers;
pub mod control;
pub mod fields;
mod frames;
mod host;
mod interpreter;
mod log;
mod notes;
mod objects;
pub mod operators;
mod state;
mod statics;
mod steps;
pub mod targets;
pub mod unseen;

pub use call::{Arguments, Call, Jump, Outcome};
pub use frames::run_test;
pub use host::{Host, Model, Reply, apply, send};
pub use interpreter::Interpreter;
pub use log::{Change, Destination, Entry, HandedOut, KeyedMap, Phase, Property, Write};
pub use state::{Activation, Fuel, State};
pub use steps::data_of;
