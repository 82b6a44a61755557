//! Each way to install assertgap gives an executable that checks and traces, with the checkout gone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::hook::{assert_blocks_until_mended, with_pre_commit};
use super::shop::*;
use crate::support::{Run, Scratch, repository};

/// A build folder that starts with the dependencies already compiled for the tests. One build uses it at a time.
struct Builds {
    folder: PathBuf,
    _turn: MutexGuard<'static, ()>,
}

impl Builds {
    fn take() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
        if !folder.exists() {
            let compiled = Path::new(env!("CARGO_BIN_EXE_assertgap")).parent().unwrap();
            fs::create_dir_all(folder.join("debug")).unwrap();
            let parts = ["deps", "build", ".fingerprint"].map(|part| compiled.join(part));
            succeed(Command::new("cp").arg("-pR").args(parts).arg(folder.join("debug")));
        }
        Self { folder, _turn }
    }

    fn prepare<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.env("CARGO_TARGET_DIR", &self.folder).env("MATURIN_PEP517_ARGS", "--profile dev")
    }

    /// Archives give every file the same old date, so cargo cannot tell that the last build was of other sources.
    fn cargo_install(&self, checkout: &Scratch, source: &[&str], root: &Scratch) {
        let cargo = |arguments: &[&str]| {
            succeed(self.prepare(Command::new(env!("CARGO")).args(arguments).current_dir(checkout.root())))
        };
        cargo(&["clean", "--package", "assertgap"]);
        cargo(&[&["install", "--debug", "--locked", "--root", root.root().to_str().unwrap()], source].concat());
    }
}

/// A repository of the files in this work tree, committed or not.
fn checkout() -> Scratch {
    let scratch = Scratch::empty();
    let listing = git(&repository(), &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).stdout;
    for path in listing.split_terminator('\0').filter(|path| repository().join(path).is_file()) {
        scratch.write(path, fs::read(repository().join(path)).unwrap());
    }
    committed(scratch)
}

fn assert_checks_and_traces(executable: &Path) {
    let (project, cache) = (Scratch::corpus("ledger"), Scratch::empty());
    let run = |command| {
        Run::of(Command::new(executable).arg(command).current_dir(project.root()).env("XDG_CACHE_HOME", cache.root()))
    };
    let (check, trace) = (run("check"), run("trace"));
    assert!(check.status == 1 && check.stdout.contains("unchecked-state"), "{check:#?}");
    assert!(trace.status == 0 && trace.stdout.contains("passed"), "{trace:#?}");
}

#[test]
fn cargo_installs_from_a_git_url() {
    let (checkout, root) = (checkout(), Scratch::empty());
    let url = format!("file://{}", checkout.root().display()).replace(' ', "%20");
    Builds::take().cargo_install(&checkout, &["--git", &url], &root);
    drop(checkout);
    assert_checks_and_traces(&root.root().join("bin/assertgap"));
}

#[test]
fn cargo_installs_from_the_crate_archive() {
    let (checkout, unpacked, root) = (checkout(), Scratch::empty(), Scratch::empty());
    let name = concat!("assertgap-", env!("CARGO_PKG_VERSION"));
    let package = ["package", "--no-verify", "--locked", "--target-dir", "target"];
    succeed(Command::new(env!("CARGO")).args(package).current_dir(checkout.root()));
    let archive = checkout.root().join(format!("target/package/{name}.crate"));
    succeed(Command::new("tar").arg("-xzf").arg(archive).current_dir(unpacked.root()));
    Builds::take().cargo_install(&checkout, &["--path", unpacked.root().join(name).to_str().unwrap()], &root);
    drop((checkout, unpacked));
    assert_checks_and_traces(&root.root().join("bin/assertgap"));
}

/// pre-commit installs the hook with pip, which has maturin build the wheel.
#[test]
fn the_wheel_serves_pre_commit_and_works_alone() {
    let (checkout, home) = (checkout(), Scratch::empty());
    let (project, builds) = (with_pre_commit(&checkout, "assertgap", &home), Builds::take());
    assert_blocks_until_mended(&project, TEST_PATH, |command| {
        builds.prepare(command).env("PRE_COMMIT_HOME", home.root());
    });
    drop((checkout, builds));
    let mut installed = walkdir::WalkDir::new(home.root()).into_iter().flatten();
    let executable = installed.find(|entry| entry.path().ends_with("bin/assertgap")).unwrap();
    assert_checks_and_traces(executable.path());
}
