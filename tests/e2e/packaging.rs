//! The tests of packages, plugins, hooks, CI files and report formats, with their real consumers. `docs/testing.md` lists the
//! other targets.

mod adopt {
    mod ci;
    mod formats;
    mod hook;
    mod html;
    mod packages;
    #[allow(dead_code)]
    pub mod shop;
}
#[cfg(target_os = "linux")]
mod plugins;
mod support;
