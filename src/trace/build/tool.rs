//! The command that runs a project's tests, and how each build tool is given the agent.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use super::{Job, agent_jar, make_folder};
use crate::error::{Error, Result};
use crate::project::{self, Project, Role};

const GRADLE_FILES: [&str; 4] = ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"];

/// Instrumented methods grow past the size at which HotSpot would leave them to the interpreter.
const COMPILE_HUGE_METHODS: &str = "-XX:-DontCompileHugeMethods";

/// Maven plugins that would refuse the files in `.assertgap` for having no licence header.
const LICENCE_CHECKS: [&str; 2] = ["rat.skip", "license.skip"];

const STYLE_CHECKS: [&str; 11] = [
    "checkstyle.skip",
    "spotless.check.skip",
    "spring-javaformat.skip",
    "formatter.skip",
    "fmt.skip",
    "impsort.skip",
    "pmd.skip",
    "spotbugs.skip",
    "forbiddenapis.skip",
    "jacoco.skip",
    "maven.gitcommitid.skip",
];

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

/// The files through which one run talks to its agents.
pub struct Attachment {
    /// What follows `-javaagent:`.
    agent: String,
    pub journal: PathBuf,
    gradle_script: PathBuf,
    gradle_filter: PathBuf,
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
        Self::new(&project.root, if has(wrapper) { wrapper } else { installed }, &[goal.to_owned()])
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
            Tool::Gradle => &["--console=plain", "-Dorg.gradle.configuration-cache=false"],
            Tool::Other => &[],
        });
        command
    }

    pub fn attached(&self, job: &Job, attachment: &Attachment, in_every_jvm: bool) -> Command {
        let mut command = self.bare(job.root);
        command.args(&self.arguments);
        match self.tool {
            Tool::Maven => drop(command.args(maven_properties(job).iter().map(|property| format!("-D{property}")))),
            Tool::Gradle => attachment.add_to_gradle(&mut command),
            Tool::Other => {}
        }
        let options = attachment.jvm_options();
        if in_every_jvm || self.tool == Tool::Other {
            let theirs = env::var("JAVA_TOOL_OPTIONS").unwrap_or_default();
            command.env("JAVA_TOOL_OPTIONS", format!("{theirs} {options}").trim());
        } else if self.tool == Tool::Maven {
            // Unlike argLine, these add to whatever arguments the pom gives the test JVM.
            command.args(["surefire", "failsafe"].map(|plugin| format!("-Dmaven.{plugin}.debug={options}")));
        }
        command
    }
}

impl fmt::Display for BuildCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| write!(formatter, " {argument}"))
    }
}

impl Attachment {
    pub fn write(folder: &Path, agent_jar: &Path, job: &Job) -> Result<Self> {
        let configuration = folder.join("agent.conf");
        let attachment = Self {
            agent: format!("{}={}", agent_jar.display(), configuration.display()),
            journal: folder.join("journal"),
            gradle_script: folder.join("trace.gradle"),
            gradle_filter: folder.join("only"),
        };
        make_folder(&attachment.journal)?;
        project::write_whole(&configuration, job.configuration)?;
        project::write_whole(&attachment.gradle_script, agent_jar::embedded("packaging/trace.gradle"))?;
        project::write_whole(&attachment.gradle_filter, job.only.join("\n").replace('#', "."))?;
        Ok(attachment)
    }

    /// Surefire and JAVA_TOOL_OPTIONS both split at spaces outside quotes.
    fn jvm_options(&self) -> String {
        let journal = self.journal.display();
        format!("\"-javaagent:{}\" \"-Dassertgap.journal={journal}\" {COMPILE_HUGE_METHODS}", self.agent)
    }

    fn add_to_gradle(&self, command: &mut Command) {
        command.arg("--init-script").arg(&self.gradle_script).args([
            format!("-Dassertgap.agent={}", self.agent),
            format!("-Dassertgap.journal={}", self.journal.display()),
            format!("-Dassertgap.only={}", self.gradle_filter.display()),
        ]);
    }
}

/// `verify` does much besides testing, so it is the default only where Failsafe has tests to run.
fn maven_phase(project: &Project) -> &'static str {
    let is_integration_test = |path: &str| path.ends_with("IT.java") || path.ends_with("ITCase.java");
    let uses_failsafe = |module: &str| {
        let pom = project::read_text(&project.root.join(module).join("pom.xml"));
        pom.is_ok_and(|pom| pom.contains("maven-failsafe-plugin"))
    };
    let mut tests =
        project.sources.iter().filter(|source| source.role == Role::Test && is_integration_test(&source.path));
    if tests.any(|test| uses_failsafe("") || uses_failsafe(&test.module)) { "verify" } else { "test" }
}

fn maven_properties(job: &Job) -> Vec<String> {
    let skipped = LICENCE_CHECKS.iter().chain(STYLE_CHECKS.iter().filter(|_| job.is_draft));
    let mut properties: Vec<_> = skipped.map(|switch| format!("{switch}=true")).collect();
    // Otherwise the first module with a failing test is the last to run.
    properties.push("maven.test.failure.ignore=true".into());
    if !job.only.is_empty() {
        let only = job.only.join(",");
        properties.extend([format!("test={only}"), "skipITs=true".into()]);
        properties.extend(["surefire.failIfNoSpecifiedTests=false".into(), "failIfNoTests=false".into()]);
    }
    properties
}
