//! Runs of tests in a build that assertgap did not start. A plugin gives each Maven module or Gradle task a folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::attachment::jvm_options;
use super::reports::Listing;
use super::{Journal, Reported, agent_jar, make_folder};
use crate::error::{Context, Error, Result};
use crate::project::{self, Project};

/// A file whose text differs from run to run.
const ID: &str = "id";

pub struct HostedRun {
    folder: PathBuf,
}

impl HostedRun {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Where the agent records.
    pub fn out(&self) -> PathBuf {
        self.folder.join("out")
    }

    /// Forgets the last run, and returns the options for the JVMs of the next.
    pub fn prepare(&self, project: &Project, configuration: &str) -> Result<Vec<String>> {
        for folder in [self.out(), self.journal_folder(), self.private_folder()] {
            if folder.exists() {
                fs::remove_dir_all(&folder).context(|| format!("cannot empty {}", folder.display()))?;
            }
            make_folder(&folder)?;
        }
        let id = format!("{:?} {}", SystemTime::now(), std::process::id());
        [self.out(), self.private_folder()]
            .iter()
            .try_for_each(|folder| project::write_whole(&folder.join(ID), &id))?;
        project::write_whole(&self.folder.join("inherited"), env::vars_os().map(mark).collect::<String>())?;
        project::write_whole(&self.configuration_file(), configuration)?;
        let agent = agent_jar::prebuilt(project)?.ok_or_else(|| Error::new("the build names no agent"))?;
        Ok(jvm_options(&agent, &self.configuration_file(), &self.journal_folder()))
    }

    /// Starts and ends a JVM that runs nothing, so that the agent records only the lines of the project's classes.
    pub fn run_empty(&self, project: &Project, configuration: &str) -> Result<()> {
        let java = project.layout.declared.description.java.as_deref().unwrap_or("java".as_ref());
        super::run_empty(java, self.prepare(project, configuration)?)
    }

    /// Notes which sources the records are about.
    pub fn stamp(&self, sources: u64) -> Result<()> {
        project::write_whole(&self.stamp_file(), self.stamp_of(sources))
    }

    /// When the tests started, or when Gradle saw that they need not.
    pub fn stamped(&self) -> Option<SystemTime> {
        fs::metadata(self.stamp_file()).and_then(|file| file.modified()).ok()
    }

    pub fn is_about(&self, sources: u64) -> bool {
        project::read_text(&self.stamp_file()).is_ok_and(|stamp| stamp == self.stamp_of(sources))
    }

    /// Fails if a JVM ended before its tests did.
    pub fn check_whole(&self) -> Result<()> {
        let mut journal = Journal::default();
        journal.follow(&self.journal_folder(), &|_| {})?;
        journal.unbroken()
    }

    /// What the reports in a folder say, but for those that an earlier run left there.
    pub fn reports_in(&self, folder: &Path) -> Vec<Reported> {
        let start = fs::metadata(self.configuration_file()).and_then(|file| file.modified());
        Listing::of(folder).written_since(start.unwrap_or(SystemTime::UNIX_EPOCH))
    }

    /// Takes in the files of other runs, as if their JVMs had been its own, and returns the journal of them all.
    pub fn absorb(&self, others: &[&Self]) -> Result<Journal> {
        let own = project::files_below(&self.journal_folder(), "").len();
        let journals = others.iter().flat_map(|other| project::files_below(&other.journal_folder(), ""));
        for (journal, number) in journals.zip(own..) {
            link(&journal, &self.journal_folder().join(number.to_string()))?;
        }
        for (index, other) in others.iter().enumerate() {
            let private = other.ran_here().then(|| other.private_folder());
            let files =
                private.iter().chain([&other.out()]).flat_map(|it| project::files_below(it, "")).collect::<Vec<_>>();
            for file in files.into_iter().filter(|file| !file.ends_with(ID)) {
                link(&file, &self.out().join(format!("{index}-{}", file.file_name().unwrap_or_default().display())))?;
            }
        }
        let mut journal = Journal::default();
        journal.follow(&self.journal_folder(), &|_| {})?;
        Ok(journal)
    }

    /// One file for each JVM, named at random.
    pub fn records(&self) -> Vec<PathBuf> {
        project::files_below(&self.out(), ".records")
    }

    /// False if Gradle took the records from its build cache, so that the private files are of another run.
    fn ran_here(&self) -> bool {
        let [shared, private] = [self.out(), self.private_folder()].map(|it| project::read_text(&it.join(ID)).ok());
        shared == private
    }

    /// Gradle shares `out` and the journal through its build cache, so its plugin moves all else that is in `out` here.
    fn private_folder(&self) -> PathBuf {
        self.folder.join("private")
    }

    /// It names the run, since Gradle may put the records of another in their place.
    fn stamp_of(&self, sources: u64) -> String {
        format!("{sources} {}", project::read_text(&self.out().join(ID)).unwrap_or_default())
    }

    fn stamp_file(&self) -> PathBuf {
        self.folder.join("sources")
    }

    fn journal_folder(&self) -> PathBuf {
        self.folder.join("journal")
    }

    fn configuration_file(&self) -> PathBuf {
        self.folder.join("agent.conf")
    }
}

/// Enough for `Launch.java` to tell that the build left a variable alone, and too little to give a secret away.
fn mark((name, value): (OsString, OsString)) -> String {
    let mut sum = flate2::Crc::new();
    sum.update(value.as_encoded_bytes());
    format!("{}={}\n", name.display(), sum.sum() as u16)
}

fn link(from: &Path, to: &Path) -> Result<()> {
    fs::hard_link(from, to)
        .or_else(|_| fs::copy(from, to).map(drop))
        .context(|| format!("cannot copy {}", from.display()))
}
