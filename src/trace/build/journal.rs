//! Follows the lines that each test JVM writes as its tests start and end: see `Journal.java`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::{Progress, Watcher};
use crate::error::{Context, Error, Result};
use crate::trace::Outcome;

#[derive(Debug, Default)]
pub struct Journal {
    /// The worst outcome of each test that ended.
    pub outcomes: BTreeMap<String, Outcome>,
    jvms: Vec<Jvm>,
    latest: Option<String>,
}

#[derive(Debug, Default)]
struct Jvm {
    bytes_read: u64,
    running: Vec<String>,
    latest: Option<String>,
    exit_caller: Option<String>,
    shut_down: bool,
}

impl Journal {
    /// Reads what has been written since the last call.
    pub(super) fn follow(&mut self, folder: &Path, watcher: Watcher) -> Result<()> {
        while folder.join(self.jvms.len().to_string()).exists() {
            self.jvms.push(Jvm::default());
        }
        for (number, jvm) in self.jvms.iter_mut().enumerate().filter(|(_, jvm)| !jvm.shut_down) {
            let path = folder.join(number.to_string());
            for line in jvm.new_lines(&path).context(|| format!("cannot read {}", path.display()))?.lines() {
                jvm.apply(line, &mut self.outcomes);
                self.latest = jvm.latest.clone().or(self.latest.take());
            }
        }
        // Even with no news, so that a log comes to name the test that is taking long.
        if let Some(latest) = &self.latest {
            watcher(Progress::Tests { finished: self.outcomes.len(), failed: self.failed().count(), latest });
        }
        Ok(())
    }

    pub fn agent_loaded(&self) -> bool {
        !self.jvms.is_empty()
    }

    /// Whether a test of a top-level class, or of a class nested in it, has ended.
    pub(super) fn saw(&self, class: &str) -> bool {
        self.outcomes.range(format!("{class}#")..format!("{class}%")).next().is_some()
    }

    pub fn failed(&self) -> impl Iterator<Item = &str> {
        self.outcomes.iter().filter(|(_, outcome)| **outcome == Outcome::Failed).map(|(id, _)| id.as_str())
    }

    /// Fails if a JVM ended before its tests did.
    pub(super) fn unbroken(&self) -> Result<()> {
        self.jvms.iter().try_for_each(Jvm::unbroken)
    }
}

impl Jvm {
    fn new_lines(&mut self, path: &Path) -> io::Result<String> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(self.bytes_read))?;
        file.read_to_end(&mut bytes)?;
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
        self.bytes_read += bytes.len() as u64;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn apply(&mut self, line: &str, outcomes: &mut BTreeMap<String, Outcome>) {
        let (event, detail) = line.split_once(' ').unwrap_or((line, ""));
        let mut finish = |outcome: Outcome| {
            if let Some(index) = self.running.iter().position(|id| id == detail) {
                let worst = outcomes.entry(self.running.remove(index)).or_insert(outcome);
                *worst = outcome.max(*worst);
            }
        };
        match event {
            "SKIPPED" => finish(Outcome::Skipped),
            "PASSED" => finish(Outcome::Passed),
            "FAILED" => finish(Outcome::Failed),
            "STARTED" => {
                self.running.push(detail.to_owned());
                self.latest = Some(detail.to_owned());
            }
            "EXITED" => self.exit_caller = Some(detail.to_owned()),
            _ => self.shut_down = true,
        }
    }

    fn unbroken(&self) -> Result<()> {
        let moment = match (self.running.first(), &self.latest) {
            (Some(test), _) => format!(" during {test}"),
            (None, Some(test)) => format!(" after {test}"),
            (None, None) => String::new(),
        };
        if let Some(caller) = &self.exit_caller {
            return Err(Error::new(format!("{caller} called System.exit{moment}, so the remaining tests never ran"))
                .with_help("mend that test, or leave it out with a build command after `--`"));
        }
        if !self.running.is_empty() || self.latest.is_some() && !self.shut_down {
            return Err(Error::new(format!("a test JVM was killed or crashed{moment}"))
                .with_help("look for a time limit, a lack of memory or a call of Runtime.halt"));
        }
        Ok(())
    }
}
