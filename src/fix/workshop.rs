//! A copy of the project in which drafts are built and run. Nothing here touches the project itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use crate::trace::build::Scratch;

use super::draft::{self, COPY_MARK, Draft, Experiment, OPTIONAL};
use super::records::Records;
use crate::error::{Context, Result};
use crate::project::{self, Project};
use crate::trace::build::{self, Job, Purpose, Run};
use crate::trace::record::{self, Suppression};
use crate::trace::{Build, Outcome, Progress};

/// A build is repeated without whatever broke it, up to this many times in each stage.
pub const ROUNDS: usize = 8;

const PROBE_SOURCE: &str = include_str!("AssertgapProbe.java");

pub struct Workshop<'a> {
    pub project: &'a Project,
    pub build: &'a Build<'a>,
    scratch: Scratch,
    pub root: PathBuf,
    /// The files that differ from the project's, with their own bytes if the project has them.
    altered: BTreeMap<String, Option<Vec<u8>>>,
}

/// What a displaced run does to environment variables and system properties, as `Displacement.java` reads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variables {
    Hidden,
    Altered,
    Kept,
}

/// What one copy of a test did.
pub struct Observed {
    /// The worst in all the classes that run it; none if it never ran.
    pub outcome: Option<Outcome>,
    /// For each insertion, what was recorded at each visit.
    pub visits: Vec<Vec<Vec<String>>>,
}

/// The intact copy and the faulty one, or why they could not run.
pub type Trial = std::result::Result<[Observed; 2], String>;

/// What is known to break the build.
#[derive(Default)]
struct Obstacles {
    experiments: BTreeMap<usize, String>,
    /// Optional lines, by file.
    lines: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Workshop<'a> {
    pub fn open(project: &'a Project, build: &'a Build<'a>) -> Result<Self> {
        let scratch = build::scratch_folder()?;
        let root = project::copy_tree(&project.root, &scratch.path().join("first"))?;
        Ok(Self { project, build, scratch, root, altered: BTreeMap::new() })
    }

    pub fn announce(&self, stage: &str) {
        self.build.report(Progress::Stage(stage));
    }

    /// Moves the copy, so that a value which holds its path changes.
    pub fn relocate(&mut self) -> Result<()> {
        let (from, to) = (self.scratch.path().join("first"), self.scratch.path().join("and-then-elsewhere"));
        fs::rename(&from, &to).context(|| "cannot move the copy of the project".into())?;
        self.root = to.join(self.root.strip_prefix(&from).unwrap_or(&self.root));
        Ok(())
    }

    /// Makes the copy equal to the project but for these files.
    pub fn lay_out(&mut self, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<()> {
        for (path, original) in std::mem::take(&mut self.altered) {
            match original {
                Some(bytes) => project::write_whole(&self.root.join(path), bytes)?,
                None => fs::remove_file(self.root.join(&path)).context(|| format!("cannot remove the draft {path}"))?,
            }
        }
        for (path, bytes) in files {
            let place = self.root.join(&path);
            self.altered.entry(path).or_insert_with(|| fs::read(&place).ok());
            project::write_whole(&place, bytes)?;
        }
        Ok(())
    }

    /// Runs all the experiments in one build. A displaced one is on another date, in another zone.
    pub fn try_out(&mut self, experiments: &[Experiment], displaced: Option<Variables>) -> Result<Vec<Trial>> {
        let mut obstacles = Obstacles::default();
        for round in 1.. {
            let live: Vec<_> =
                experiments.iter().enumerate().filter(|it| !obstacles.experiments.contains_key(&it.0)).collect();
            if live.is_empty() {
                break;
            }
            let drafts = drafts(&live, &obstacles);
            let (run, mut records) = self.run(&live, &drafts, displaced)?;
            if round < ROUNDS && obstacles.learn(&run, &live, &drafts) {
                continue;
            }
            run.completed()?;
            let trial = |(number, experiment)| match obstacles.experiments.remove(&number) {
                Some(reason) => Err(reason),
                None => Ok(observe(&run, &mut records, number, experiment)),
            };
            return Ok(experiments.iter().enumerate().map(trial).collect());
        }
        Ok(obstacles.experiments.into_values().map(Err).collect())
    }

    fn run(
        &mut self,
        live: &[(usize, &Experiment)],
        drafts: &BTreeMap<&str, Draft>,
        displaced: Option<Variables>,
    ) -> Result<(Run, Records)> {
        let out = build::scratch_folder()?;
        let records = out.path().join("records");
        project::write_whole(&records, "")?;
        let source = PROBE_SOURCE.replace("\"RECORDS_FILE\"", &draft::java_string(&records.to_string_lossy()));
        let probes: BTreeMap<_, _> = live.iter().map(|(_, experiment)| probe_file(experiment, &source)).collect();
        self.lay_out(drafts.iter().map(|(path, draft)| (path.to_string(), draft.bytes.clone())).chain(probes))?;

        let ids = live.iter().flat_map(|(_, experiment)| &experiment.site.test.ids);
        let classes: BTreeSet<&str> = ids.filter_map(|id| Some(id.split_once('#')?.0)).collect();
        let only: Vec<String> = classes.iter().map(|class| format!("{class}#*{COPY_MARK}*")).collect();
        let suppressions: Vec<_> =
            live.iter().flat_map(|&(number, experiment)| suppressions(number, experiment)).collect();
        let mut configuration = record::suppression(self.project, &suppressions)?;
        configuration.extend(live.iter().filter_map(|&(number, experiment)| confinement(number, experiment)));
        configuration.extend(displaced.map(|variables| format!("displace\t{variables:?}\n")));
        let purpose = if displaced.is_some() { Purpose::DisplacedTrial } else { Purpose::Trial };
        let run = self.build.run(&Job { root: &self.root, configuration: &configuration, only: &only, purpose })?;
        Ok((run, Records::parse(&project::read_text(&records)?)))
    }
}

impl Obstacles {
    /// Whether the run showed anything new to leave out.
    fn learn(&mut self, run: &Run, live: &[(usize, &Experiment)], drafts: &BTreeMap<&str, Draft>) -> bool {
        let size = |known: &Self| known.experiments.len() + known.lines.values().map(BTreeSet::len).sum::<usize>();
        let before = size(self);
        for (&path, draft) in drafts {
            let text = String::from_utf8_lossy(&draft.bytes);
            for (line, message) in run.compiler_errors(path) {
                let code = text.lines().nth(line as usize - 1).unwrap_or_default();
                if code.starts_with(OPTIONAL) {
                    self.lines.entry(path.to_owned()).or_default().insert(code.to_owned());
                    continue;
                }
                let is_import = code.starts_with("import ");
                for (number, _) in draft.extents.iter().filter(|(_, lines)| is_import || lines.contains(&line)) {
                    self.experiments
                        .entry(*number)
                        .or_insert_with(|| format!("the assertion does not compile: {message}"));
                }
            }
        }
        for name in run.journal.unfinished().filter_map(|id| Some(id.split_once('#')?.1)) {
            let owner = live
                .iter()
                .find(|(number, it)| draft::copy_names(&it.site.test, *number).iter().any(|copy| copy == name));
            self.experiments.extend(owner.map(|(number, _)| (*number, "the test hung, or ended its JVM".to_owned())));
        }
        size(self) > before
    }
}

fn drafts<'a>(live: &[(usize, &'a Experiment)], obstacles: &Obstacles) -> BTreeMap<&'a str, Draft> {
    let mut by_file: BTreeMap<&str, Vec<(usize, &Experiment)>> = BTreeMap::new();
    live.iter().for_each(|&entry| by_file.entry(entry.1.site.test.file.path).or_default().push(entry));
    let none = BTreeSet::new();
    let draft = |path: &str, own: &[(usize, &Experiment)]| {
        draft::draft(own[0].1.site.test.file, own, obstacles.lines.get(path).unwrap_or(&none))
    };
    by_file.into_iter().map(|(path, own)| (path, draft(path, &own))).collect()
}

/// Each package gets its own, which needs no import and crosses no module's boundary.
fn probe_file(experiment: &Experiment, source: &str) -> (String, Vec<u8>) {
    let file = experiment.site.test.file;
    let folder = &file.path[..file.path.rfind('/').map_or(0, |slash| slash + 1)];
    let header =
        if file.outline.package.is_empty() { String::new() } else { format!("package {};\n", file.outline.package) };
    (format!("{folder}AssertgapProbe.java"), (header + source).into_bytes())
}

fn suppressions(number: usize, experiment: &Experiment) -> Vec<Suppression> {
    let ([_, test_method], fault) = (draft::copy_names(&experiment.site.test, number), &experiment.gap.fault);
    let statements = fault.statements.iter().cloned();
    statements
        .map(|(path, lines)| Suppression {
            test_method: test_method.clone(),
            path,
            lines,
            target: fault.target.clone(),
        })
        .collect()
}

/// A line for the agent's configuration.
fn confinement(number: usize, experiment: &Experiment) -> Option<String> {
    let ([_, test_method], (file, lines)) =
        (draft::copy_names(&experiment.site.test, number), experiment.gap.fault.beneath.as_ref()?);
    Some(format!("beneath\t{test_method}\t{file}\t{}\t{}\n", lines.start(), lines.end()))
}

fn observe(run: &Run, records: &mut Records, number: usize, experiment: &Experiment) -> [Observed; 2] {
    let test = &experiment.site.test;
    draft::copy_names(test, number).map(|name| {
        let ids = test.ids.iter().filter_map(|id| Some(format!("{}#{name}", id.split_once('#')?.0)));
        let outcome = ids.filter_map(|id| run.journal.outcomes.get(&id).copied()).max();
        Observed { outcome, visits: records.take(&name, experiment.insertions.len()) }
    })
}
