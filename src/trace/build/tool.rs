//! The command that runs a project's tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use crate::error::{Error, Result};
use crate::project::Project;
use crate::trace::maven::Plugin;
use crate::trace::{simple_name, test_files};

const GRADLE_FILES: [&str; 4] = ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
    Other,
}

pub struct BuildCommand {
    pub tool: Tool,
    program: PathBuf,
    pub arguments: Vec<String>,
}

impl BuildCommand {
    pub fn choose(project: &Project, given: &[String]) -> Result<Self> {
        let words = if given.is_empty() { &project.settings.build_command } else { given };
        if let Some((program, arguments)) = words.split_first() {
            return Self::new(&project.root, program, arguments);
        }
        let has = |name: &str| project.root.join(name).is_file();
        let (wrapper, installed, goal) = if has("pom.xml") {
            (if cfg!(windows) { "./mvnw.cmd" } else { "./mvnw" }, "mvn", maven_phase(project))
        } else if GRADLE_FILES.into_iter().any(has) {
            (if cfg!(windows) { "./gradlew.bat" } else { "./gradlew" }, "gradle", "test")
        } else {
            return Err(Error::new(format!("{} has no pom.xml or Gradle build file", project.root.display()))
                .with_help("put the command that runs its tests after `--`, as in `-- ant test`"));
        };
        match project.layout.declared.description.launcher.split_first() {
            Some((program, options)) => Self::new(&project.root, program, &[options, &[goal.to_owned()]].concat()),
            None => Self::new(&project.root, if has(wrapper) { wrapper } else { installed }, &[goal.to_owned()]),
        }
    }

    pub fn new(root: &Path, program: &str, arguments: &[String]) -> Result<Self> {
        let tool = match Path::new(program).file_stem().and_then(|stem| stem.to_str()) {
            Some("mvn" | "mvnw" | "mvnd") => Tool::Maven,
            Some("gradle" | "gradlew") => Tool::Gradle,
            _ => Tool::Other,
        };
        if which::which_in(program, env::var_os("PATH"), root).is_ok() {
            return Ok(Self { tool, program: program.into(), arguments: arguments.to_vec() });
        }
        Err(match root.join(program).is_file() {
            true => Error::new(format!("`{program}` is not executable")).with_help(format!("run `chmod +x {program}`")),
            false => Error::new(format!("cannot find `{program}`"))
                .with_help("install it, or put the command that runs the tests after `--`"),
        })
    }

    /// The program alone, in batch mode. A script of the project's is taken from `root`, which may be a copy.
    pub fn bare(&self, root: &Path) -> Command {
        let found = which::which_in(&self.program, env::var_os("PATH"), root);
        let mut command = Command::new(found.unwrap_or_else(|_| self.program.clone()));
        command.current_dir(root).args(match self.tool {
            Tool::Maven => &["-B", "-Dstyle.color=never"][..],
            Tool::Gradle => &["--console=plain"],
            Tool::Other => &[],
        });
        command
    }
}

impl fmt::Display for BuildCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| write!(formatter, " {argument}"))
    }
}

/// `verify` does much besides testing, so it is the default only where Failsafe has tests to run.
fn maven_phase(project: &Project) -> &'static str {
    let mut has_usual_names: BTreeMap<&str, bool> = BTreeMap::new();
    for test in test_files(project) {
        *has_usual_names.entry(&test.module).or_default() |= Plugin::Failsafe.runs_by_default(simple_name(test));
    }
    let has_work = |(module, has_usual_names)| match has_usual_names {
        true => Plugin::Failsafe.is_declared(project, module),
        false => Plugin::Failsafe.has_own_includes(project, module),
    };
    if has_usual_names.into_iter().any(has_work) { "verify" } else { "test" }
}
