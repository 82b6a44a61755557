//! How each build tool is made to give its test JVMs the agent.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::tool::{BuildCommand, Tool};
use super::{Job, Purpose, agent_jar, make_folder};
use crate::error::Result;
use crate::project;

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

/// The optimising compiler spends more time on instrumented code than a test run wins back.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

/// Tells the build's own assertgap plugin neither to attach the agent again nor to judge the tests.
const PLUGINS_STAND_ASIDE: &str = "ASSERTGAP_STARTED_BUILD";

/// The files through which one run talks to its agents.
pub struct Attachment<'a> {
    folder: &'a Path,
    job: &'a Job<'a>,
    jvm_options: Vec<String>,
    pub journal: PathBuf,
}

impl<'a> Attachment<'a> {
    pub fn write(folder: &'a Path, agent_jar: &Path, job: &'a Job) -> Result<Self> {
        let (configuration, journal) = (folder.join("agent.conf"), folder.join("journal"));
        let jvm_options = jvm_options(agent_jar, &configuration, &journal);
        make_folder(&journal)?;
        project::write_whole(&configuration, job.configuration)?;
        project::write_whole(&folder.join("trace.gradle"), agent_jar::embedded("packaging/trace.gradle"))?;
        project::write_whole(&folder.join("options"), jvm_options.join("\n"))?;
        project::write_whole(&folder.join("only"), job.only.join("\n"))?;
        Ok(Self { folder, job, jvm_options, journal })
    }

    pub fn command(&self, build: &BuildCommand, in_every_jvm: bool) -> Command {
        let mut command = build.bare(self.job.root);
        command.args(&build.arguments).env(PLUGINS_STAND_ASIDE, "true");
        let options = self.jvm_options.iter().map(|option| quoted(option)).collect::<Vec<_>>().join(" ");
        if in_every_jvm || build.tool == Tool::Other {
            // Unlike JAVA_TOOL_OPTIONS this follows the command line, and so JaCoCo, which must see unchanged classes.
            append(&mut command, "_JAVA_OPTIONS", &options);
        } else if build.tool == Tool::Maven {
            // Unlike argLine, these add to whatever arguments the pom gives the test JVM.
            command.args(["surefire", "failsafe"].map(|plugin| format!("-Dmaven.{plugin}.debug={options}")));
        }
        match build.tool {
            Tool::Maven => self.set_up_maven(&mut command),
            Tool::Gradle => self.set_up_gradle(&mut command),
            Tool::Other => {}
        }
        command
    }

    fn set_up_maven(&self, command: &mut Command) {
        let is_copy = self.job.purpose != Purpose::Trace;
        let skipped = LICENCE_CHECKS.iter().chain(STYLE_CHECKS.iter().filter(|_| is_copy));
        command.args(skipped.map(|switch| format!("-D{switch}=true")));
        // Otherwise the first module with a failing test is the last to run.
        command.arg("-Dmaven.test.failure.ignore=true");
        if !self.job.only.is_empty() {
            // Maven 4's script would take `$Inner` for a variable.
            command.arg(format!("-Dtest={}", self.job.only.join(",").replace('$', "?")));
            command.args(["-DskipITs=true", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]);
        }
        if is_copy {
            append(command, "MAVEN_OPTS", QUICK_START);
        }
    }

    fn set_up_gradle(&self, command: &mut Command) {
        command.arg("--init-script").arg(self.folder.join("trace.gradle"));
        command.arg(format!("-Dassertgap.folder={}", self.folder.display()));
    }
}

pub fn jvm_options(agent_jar: &Path, configuration: &Path, journal: &Path) -> Vec<String> {
    vec![
        format!("-javaagent:{}={}", agent_jar.display(), configuration.display()),
        format!("-Dassertgap.journal={}", journal.display()),
        COMPILE_HUGE_METHODS.to_owned(),
        QUICK_START.to_owned(),
    ]
}

fn append(command: &mut Command, variable: &str, options: &str) {
    command.env(variable, format!("{} {options}", env::var(variable).unwrap_or_default()).trim());
}

/// Surefire and the JVM both split at spaces outside quotes. Maven 4's script eats double quotes.
fn quoted(option: &str) -> String {
    if option.contains('\'') { format!("\"{option}\"") } else { format!("'{option}'") }
}
