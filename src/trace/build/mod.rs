//! Runs a project's own build with the agent in its test JVMs.

mod agent_jar;
mod attachment;
mod hosted;
mod journal;
mod log;
mod process;
mod reports;
mod scratch;
mod tool;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use agent_jar::agent;
pub use hosted::HostedRun;
pub use journal::Journal;
pub use process::{catch_interrupts, in_own_group, stop_if_interrupted};
pub use reports::Reported;
pub use scratch::{Scratch, scratch_folder};

use crate::error::{Context, Error, Result};
use crate::project::{self, Project};
use crate::trace::{Outcome, class_name, outermost_class, test_files};
use attachment::Attachment;
use reports::Listing;
use tool::{BuildCommand, Tool};

/// What a long job is doing.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Stage(&'a str),
    Tests {
        finished: usize,
        failed: usize,
        latest: &'a str,
    },
    /// Test classes, run on the real code.
    Survey {
        finished: usize,
        total: usize,
    },
    Faults {
        finished: usize,
        total: usize,
    },
}

pub type Watcher<'a> = &'a dyn Fn(Progress<'_>);

pub struct Build<'a> {
    command: BuildCommand,
    agent: PathBuf,
    /// The binary name of the class that each test file is named after.
    test_classes: BTreeSet<String>,
    /// Set once the build has shown that it ignores its tool's usual way of adding an agent.
    attaches_everywhere: Cell<bool>,
    watcher: Watcher<'a>,
}

/// One run of the build.
pub struct Job<'a> {
    /// The project's root, or that of a copy.
    pub root: &'a Path,
    /// The text that the agent reads.
    pub configuration: &'a str,
    pub classes: Classes<'a>,
    pub purpose: Purpose,
}

/// Which top-level test classes to run. A build may run more: only Maven and Gradle can choose, and not in every setup.
#[derive(Debug, Clone, Copy)]
pub enum Classes<'a> {
    Only(&'a [String]),
    /// Leaves the build's own choice of tests in force.
    AllBut(&'a [String]),
}

impl Classes<'_> {
    pub const ALL: Self = Self::AllBut(&[]);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The project's build as it is.
    Trace,
    /// That of a copy, without the build's style checks.
    Rehearsal,
}

pub struct Run {
    pub succeeded: bool,
    /// All that the build printed.
    pub log: String,
    pub journal: Journal,
    pub reports: Vec<Reported>,
    /// The project's classes that passed tests by the reports, though the agent saw none of them.
    pub unseen_classes: BTreeSet<String>,
}

impl<'a> Build<'a> {
    /// With no `command`, takes the one in the settings, or else the usual one of the project's build tool.
    pub fn prepare(project: &Project, command: &[String], watcher: Watcher<'a>) -> Result<Self> {
        catch_interrupts();
        let command = BuildCommand::choose(project, command)?;
        let agent = agent_jar::find_or_build(project, &command, watcher)?;
        let test_classes = test_files(project).map(class_name).collect();
        Ok(Self { command, agent, test_classes, attaches_everywhere: Cell::new(false), watcher })
    }

    pub fn command_line(&self) -> String {
        self.command.to_string()
    }

    pub fn agent(&self) -> &Path {
        &self.agent
    }

    /// Maven and Gradle are told to succeed although tests fail.
    pub fn goes_past_failures(&self) -> bool {
        self.command.tool != Tool::Other
    }

    pub fn report(&self, progress: Progress) {
        (self.watcher)(progress);
    }

    pub fn run(&self, job: &Job) -> Result<Run> {
        let run = self.run_once(job)?;
        let ignored_agent = !run.unseen_classes.is_empty() || !run.journal.agent_loaded() && log::shows_tests(&run.log);
        if run.succeeded && ignored_agent && self.command.tool == Tool::Maven && !self.attaches_everywhere.replace(true)
        {
            self.report(Progress::Stage("Surefire did not take the agent; running again with it in every JVM"));
            return self.run_once(job);
        }
        Ok(run)
    }

    /// Has the agent record the lines of the classes that `configuration` names, in a JVM that runs nothing.
    pub fn describe_classes(&self, java: &Path, configuration: &str) -> Result<()> {
        let work = scratch_folder()?;
        let file = work.path().join("agent.conf");
        project::write_whole(&file, configuration)?;
        run_empty(java, attachment::jvm_options(&self.agent, &file, work.path()))
    }

    fn run_once(&self, job: &Job) -> Result<Run> {
        let work = scratch_folder()?;
        let attachment = Attachment::write(work.path(), &self.agent, job)?;
        let command = attachment.command(&self.command, self.attaches_everywhere.get());
        let (mut journal, earlier_reports) = (Journal::default(), Listing::of(job.root));
        let finished = process::run_while(command, || journal.follow(&attachment.journal, self.watcher))?;
        let reports = Listing::of(job.root).since(&earlier_reports);
        Ok(Run::of(finished.succeeded, finished.log, journal, reports, &self.test_classes))
    }
}

impl Run {
    pub fn of(
        succeeded: bool,
        log: String,
        journal: Journal,
        reports: Vec<Reported>,
        test_classes: &BTreeSet<String>,
    ) -> Self {
        let passed = reports.iter().filter(|case| case.outcome == Outcome::Passed);
        let classes = passed.map(|case| outermost_class(&case.class));
        let unseen = classes.filter(|class| test_classes.contains(*class) && !journal.saw(class));
        let unseen_classes = unseen.map(str::to_owned).collect();
        Self { succeeded, log, journal, reports, unseen_classes }
    }

    /// Succeeds if tests ran, and each to its end, whether or not they passed.
    pub fn completed(&self) -> Result<()> {
        self.journal.unbroken()?;
        if log::fails_to_compile(&self.log) && !self.succeeded {
            return Err(self.failure("the project does not compile"));
        }
        if self.journal.outcomes.is_empty() && !self.succeeded {
            return Err(self.failure("the build failed before any test ran"));
        }
        if !self.journal.agent_loaded() {
            return Err(Error::new(
                "the agent never loaded: the build started no test JVM, or kept the agent out of it",
            )
            .with_help("check that the build does not skip tests, or run them in a container or a daemon"));
        }
        if self.journal.outcomes.is_empty() {
            return Err(Error::new("the agent loaded, but no test ran").with_help("tests must use JUnit or TestNG"));
        }
        Ok(())
    }

    /// A build that stops for another reason may have left tests out.
    pub fn failed_only_by_tests(&self) -> Result<()> {
        let has_failed = |case: &Reported| case.outcome == Outcome::Failed;
        match self.succeeded || self.journal.failed().next().is_some() || self.reports.iter().any(has_failed) {
            true => Ok(()),
            false => Err(self.failure("the build failed, though no test did")),
        }
    }

    /// The line and the message of each error in a file, which is named from the project's root.
    pub fn compiler_errors(&self, path: &str) -> Vec<(u32, &str)> {
        if self.succeeded { Vec::new() } else { log::compiler_errors(&self.log, path) }
    }

    pub fn failure(&self, cause: &str) -> Error {
        Error::new(format!("{cause}:\n{}", log::excerpt(&self.log)))
    }
}

fn run_empty(java: &Path, options: Vec<String>) -> Result<()> {
    let mut command = Command::new(java);
    command.args(options).arg("-version");
    let finished = process::run(command)?;
    match finished.succeeded {
        true => Ok(()),
        false => Err(Error::new(format!("the agent cannot read the project's classes:\n{}", finished.log))),
    }
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).context(|| format!("cannot make {}", path.display()))
}
