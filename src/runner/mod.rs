//! Runs single tests in JVMs that stay warm, started as the build started its own.

mod process;
mod protocol;
mod worker;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub use protocol::{Cost, End, Reply, Request, Shape, Site, Tally};
pub use worker::{Worker, World};

use crate::error::{Context, Result};
use crate::project::{self, Project};
use crate::trace::build::{Scratch, scratch_folder};
use crate::trace::launch::Launch;
use crate::trace::record;

/// A worker runs each test too few times to gain from C2, and its classes passed the verifier in the build.
const QUICK: [&str; 9] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-DontCompileHugeMethods",
    // Fresh class loaders fill these fast, and each time they grow there is a full collection.
    "-XX:MetaspaceSize=256m",
    "-XX:ReservedCodeCacheSize=240m",
    "-XX:-HeapDumpOnOutOfMemoryError",
    // Mockito would otherwise start another JVM, to attach its agent to this one.
    "-Djdk.attach.allowAttachSelf=true",
];

/// The JVM counts what these held among its options, and they may name the build's agent.
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"];

pub struct Runner {
    pub launches: Vec<Launch>,
    /// For each JVM, after its own.
    pub options: Vec<String>,
    agent: PathBuf,
    folder: Scratch,
}

impl Runner {
    /// `configuration` holds more lines for the agent, such as the faults to compile in.
    pub fn new(project: &Project, launches: Vec<Launch>, agent: &Path, configuration: &str) -> Result<Self> {
        let folder = scratch_folder()?;
        let text = format!("{}worker\n{configuration}", record::describe(project)?);
        project::write_whole(&folder.path().join("agent.conf"), text)?;
        for (index, launch) in launches.iter().enumerate() {
            let quoted = class_path(launch)?.replace('\\', "\\\\").replace('"', "\\\"");
            let file = folder.path().join(index.to_string());
            fs::write(&file, format!("-cp \"{quoted}\"")).context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(Self { launches, options: Vec::new(), agent: agent.to_owned(), folder })
    }

    pub fn launch_of(&self, test: &str) -> Option<usize> {
        self.launches.iter().position(|launch| launch.tests.contains(test))
    }

    /// Its JVM starts when it is first needed.
    pub fn worker(&self, launch: usize) -> Worker<'_> {
        Worker::new(self, launch)
    }

    fn command(&self, index: usize) -> Result<Command> {
        let launch = &self.launches[index];
        let mut command = Command::new(&launch.java);
        command.current_dir(&launch.folder).envs(launch.environment.iter().cloned());
        for variable in OPTION_VARIABLES {
            command.env_remove(variable);
        }
        command.args(launch.asserts.then_some("-ea")).args(&launch.options).args(QUICK);
        if !launch.options.iter().any(|option| option.starts_with("-XX:+Use") && option.ends_with("GC")) {
            command.arg("-XX:+UseSerialGC");
        }
        let configuration = self.folder.path().join("agent.conf");
        command.arg(format!("-javaagent:{}={}", self.agent.display(), configuration.display())).args(&self.options);
        // A class path can be too long for a command line, and Java 8 reads no argument files.
        if launch.version == "1.8" {
            command.env("CLASSPATH", class_path(launch)?);
        } else {
            command.arg(format!("@{}", self.folder.path().join(index.to_string()).display()));
        }
        command.arg("assertgap.agent.worker.Worker").args(&launch.frameworks);
        Ok(command)
    }
}

fn class_path(launch: &Launch) -> Result<String> {
    let joined = env::join_paths(&launch.class_path).context(|| "cannot name the tests' class path".into())?;
    Ok(joined.to_string_lossy().into_owned())
}
