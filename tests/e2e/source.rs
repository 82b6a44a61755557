//! The tests of what is found from source, which need only git. `docs/testing.md` lists the other targets.

mod adopt {
    mod cache;
    mod changes;
    mod never_runs;
    mod parts;
    mod projects;
    #[allow(dead_code)]
    mod shop;
    mod suppression;
    mod warnings;
    mod weakened;
}
mod check;
mod pages;
mod scale;
mod support;
