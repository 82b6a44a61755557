//! End-to-end tests of the executable. They share one binary so that it is linked once.

mod adopt;
mod agent;
mod check;
mod differential;
mod fix;
mod jars;
mod libraries;
mod reduce;
mod scale;
mod support;
mod trace;
