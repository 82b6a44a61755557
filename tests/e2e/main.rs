//! The tests that need a JDK, Maven or Gradle. `docs/testing.md` lists the other targets.

mod adopt {
    mod baseline;
    #[allow(dead_code)]
    pub mod shop;
}
mod agent;
mod differential;
mod fix;
mod jars;
mod libraries;
mod pages;
mod prove;
mod reduce;
mod support;
mod trace;
