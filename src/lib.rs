//! Finds what no test assertion would notice going wrong. The interface is the command line: see `README.md`.
//!
//! Data flows down this list of modules, and each imports only from those above it.

mod error;
mod parallel;

mod project;

mod syntax;

mod library;

mod resolve;

mod flow;

mod trace;

mod metrics;
mod rules;

mod triage;

mod fix;
mod reduce;
mod study;

mod report;

mod cli;

pub use cli::run;
