//! How each build tool is made to give its test JVMs the agent.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::tool::{BuildCommand, Tool};
use super::{Classes, Job, Purpose, agent_jar, make_folder};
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

/// The optimising compiler spends more time, on instrumented code and on Maven itself, than one build wins back.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

/// Tells the build's own assertgap plugin neither to attach the agent again nor to judge the tests.
const PLUGINS_STAND_ASIDE: &str = "ASSERTGAP_STARTED_BUILD";

const SPARED: &str = "spared";
const EXCLUDES: &str = "excludes";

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
        let (only, spared) = match job.classes {
            Classes::Only(classes) => (classes, &[][..]),
            Classes::AllBut(classes) => (&[][..], classes),
        };
        project::write_whole(&folder.join("only"), only.join("\n"))?;
        let files: String = spared.iter().map(|class| format!("{}.class\n", class.replace('.', "/"))).collect();
        project::write_whole(&folder.join(SPARED), &files)?;
        // Surefire leaves out nested classes only while it has no other excludes.
        project::write_whole(&folder.join(EXCLUDES), files + "**/*$*\n")?;
        Ok(Self { folder, job, jvm_options, journal })
    }

    pub fn command(&self, build: &BuildCommand, in_every_jvm: bool) -> Command {
        let mut command = build.bare(self.job.root);
        command.args(&build.arguments).env(PLUGINS_STAND_ASIDE, "true");
        let options = self.jvm_options.iter().map(|option| quoted(option)).collect::<Vec<_>>().join(" ");
        if in_every_jvm || build.tool == Tool::Other {
            // Unlike JAVA_TOOL_OPTIONS this follows the command line, and so JaCoCo, which must see unchanged classes.
            let given = env::var("_JAVA_OPTIONS").unwrap_or_default();
            command.env("_JAVA_OPTIONS", format!("{given} {options}").trim());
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
        match self.job.classes {
            Classes::Only(classes) => {
                // Maven 4's script would take `$Inner` for a variable.
                command.arg(format!("-Dtest={}", classes.join(",").replace('$', "?")));
                command.args(["-DskipITs=true", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]);
            }
            Classes::AllBut([]) => {}
            Classes::AllBut(_) if command.get_args().any(|it| it.to_string_lossy().contains("excludesFile")) => {}
            Classes::AllBut(_) => {
                let file = self.folder.join(EXCLUDES);
                command.args(["surefire", "failsafe"].map(|it| format!("-D{it}.excludesFile={}", file.display())));
            }
        }
        // The user's own options come later, and so win.
        command.env("MAVEN_OPTS", format!("{QUICK_START} {}", env::var("MAVEN_OPTS").unwrap_or_default()));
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

/// Surefire and the JVM both split at spaces outside quotes. Maven 4's script eats double quotes.
fn quoted(option: &str) -> String {
    if option.contains('\'') { format!("\"{option}\"") } else { format!("'{option}'") }
}
