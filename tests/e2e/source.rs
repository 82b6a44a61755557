//! The tests of what is found from source, which need only git. `docs/testing.md` lists the other targets.

mod adopt {
    mod cache;
    mod changes;
    mod parts;
    mod projects;
    #[allow(dead_code)]
    mod shop;
    mod suppression;
}
mod check;
mod pages;
mod scale;
mod support;
