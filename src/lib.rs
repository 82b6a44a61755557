//! Finds what no test assertion would notice going wrong. The interface is the command line: see `README.md`.
//!
//! Data flows down this list of modules, and each imports only from those above it.

mod error;
mod parallel;

mod project;

mod syntax;

mod library;

mod resolve;

mod evidence;
mod ops;

mod domain;
mod effects;

mod interp;

mod models;

mod flow;

mod harness;

mod trace;

mod runner;

mod prove;

mod metrics;
mod rules;

mod triage;

mod fix;
mod reduce;
mod study;

mod report;

mod cli;

pub use cli::run;
