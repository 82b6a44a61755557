//! The tests of packages, hooks, CI files and report formats, with their real consumers. `docs/testing.md` lists the
//! other targets.

mod adopt {
    mod ci;
    mod formats;
    mod hook;
    mod html;
    mod packages;
    #[allow(dead_code)]
    mod shop;
}
mod support;
