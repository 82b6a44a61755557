//! A scratch project, and the executable run inside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Scratch {
    folder: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn empty() -> Self {
        Self { folder: tempfile::Builder::new().prefix("my project ").tempdir().unwrap() }
    }

    /// A copy of a project in `corpus/`.
    pub fn corpus(name: &str) -> Self {
        let (scratch, original) = (Self::empty(), repository().join("corpus").join(name));
        let is_source = |entry: &walkdir::DirEntry| {
            !["target", "build", ".gradle", ".assertgap"].iter().any(|output| entry.file_name() == *output)
        };
        for entry in walkdir::WalkDir::new(&original).into_iter().filter_entry(is_source).map(Result::unwrap) {
            if entry.file_type().is_file() {
                scratch.write(entry.path().strip_prefix(&original).unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        scratch
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_assertgap"));
        command.args(arguments).current_dir(self.root()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        let run = self.run(&[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON: {run:#?}"))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

pub fn repository() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
}
