//! Runs single tests on warm workers, with a target's fault or without, and asks `Probe.java` what holds in them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::place::{Focus, Place};
use super::target::{Flaw, Site, Target};
use super::test::Test;
use crate::error::Result;
use crate::project;
use crate::prove::{Bench, Fault};
use crate::runner::{self, Cost, End, Reply, Runner, Worker};
use crate::trace::build::{self, Scratch};
use crate::triage::subject;

/// A run with probes may use this many times what the plain test did, and this much more. Fuel ends a loop, so the
/// clock can allow for a cold JVM on a busy machine.
const ALLOWANCE: (u64, Cost) = (20, Cost { nanos: 120_000_000_000, ticks: 200_000_000, bytes: 1 << 33 });

/// HotSpot otherwise hands out much the same identity hashes in every run.
const OTHER_HASHES: [&str; 2] = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=0"];

/// Only the first displaced world has it, since a test may rely on this platform's.
const OTHER_LINE_END: &str = if cfg!(windows) { "-Dline.separator=\n" } else { "-Dline.separator=\r\n" };

/// All but the first are another day and another machine. They are named after what becomes of environment variables
/// and system properties there, as `Displacement.java` reads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum World {
    Real,
    Hidden,
    Altered,
    Kept,
}

/// A runner for each world, made when it is first needed.
pub struct Runners<'a> {
    bench: &'a Bench<'a>,
    targets: &'a [Target<'a>],
    configuration: String,
    made: [OnceLock<Runner>; 4],
}

pub struct Lab<'a> {
    runners: &'a Runners<'a>,
    idle: Mutex<Vec<(World, usize, Worker<'a>)>>,
    /// What each test cost when it first passed.
    costs: Mutex<BTreeMap<String, Cost>>,
    scratch: Scratch,
    files: Mutex<usize>,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub test: &'a str,
    /// The index of the target whose fault is on.
    pub target: Option<usize>,
    /// What to look at, and the claims to try there. Without claims, the answer lists all that hold.
    pub watch: Option<(&'a Site<'a>, Option<&'a Sheet>)>,
}

/// A file of claims, each after the id of its place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Sheet(PathBuf);

pub struct Outcome {
    /// None if the build showed no way to run the test.
    pub end: Option<End>,
    pub passed: bool,
    pub answer: String,
}

impl<'a> Runners<'a> {
    /// With `has_probes`, the tests' sources must be those that the targets were found in.
    pub fn new(bench: &'a Bench<'a>, targets: &'a [Target<'a>], has_probes: bool) -> Self {
        let omissions = targets.iter().enumerate().filter_map(|(id, target)| match &target.flaw {
            Flaw::Omission(omission) => Some(omission.configuration(id)),
            Flaw::Fault(_) => None,
        });
        let sites = targets.iter().flat_map(|target| &target.sites).filter(|_| has_probes);
        let tests: BTreeMap<usize, &Test> = sites.map(|site| (site.test.number, site.test)).collect();
        let places = tests.into_values().flat_map(|test| (0..test.places.len()).map(|index| place_line(test, index)));
        Self { bench, targets, configuration: omissions.chain(places).collect(), made: Default::default() }
    }

    fn of(&self, world: World) -> Result<&Runner> {
        let cell = &self.made[world as usize];
        if let Some(runner) = cell.get() {
            return Ok(runner);
        }
        let displacement = if world == World::Real { String::new() } else { format!("probe\tdisplace\t{world:?}\n") };
        let mut runner = self.bench.runner(&faults(self.targets), &format!("{}{displacement}", self.configuration))?;
        runner.options.extend(OTHER_HASHES.iter().filter(|_| world != World::Real).map(|it| it.to_string()));
        runner.options.extend((world == World::Hidden).then(|| OTHER_LINE_END.to_owned()));
        Ok(cell.get_or_init(|| runner))
    }
}

impl<'a> Lab<'a> {
    pub fn new(runners: &'a Runners<'a>) -> Result<Self> {
        let scratch = build::scratch_folder()?;
        Ok(Self { runners, idle: Mutex::default(), costs: Mutex::default(), scratch, files: Mutex::default() })
    }

    pub fn sheet<'c>(&self, claims: impl Iterator<Item = &'c str>) -> Result<Sheet> {
        let mut number = self.files.lock().expect("no thread has panicked");
        *number += 1;
        let path = self.scratch.path().join(number.to_string());
        project::write_whole(&path, claims.flat_map(|claim| [claim, "\n"]).collect::<String>())?;
        Ok(Sheet(path))
    }

    pub fn run(&self, world: World, jobs: &[Job]) -> Result<Vec<Outcome>> {
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        let runner = self.runners.of(world)?;
        jobs.par_iter().map(|job| self.run_one(world, runner, job)).collect()
    }

    fn run_one(&self, world: World, runner: &'a Runner, job: &Job) -> Result<Outcome> {
        build::stop_if_interrupted()?;
        let Some(launch) = runner.launch_of(job.test) else {
            return Ok(Outcome { end: None, passed: false, answer: String::new() });
        };
        let mut worker = self.take_worker(world, launch).unwrap_or_else(|| runner.worker(launch));
        let reply = self.ask(&mut worker, job)?;
        self.idle.lock().expect("no thread has panicked").push((world, launch, worker));
        Ok(Outcome { end: Some(reply.end), passed: reply.passed() && reply.has_passed(job.test), answer: reply.answer })
    }

    /// Ends the worker that has waited longest, rather than keep a JVM for each module and world.
    fn take_worker(&self, world: World, launch: usize) -> Option<Worker<'a>> {
        let mut idle = self.idle.lock().expect("no thread has panicked");
        match idle.iter().position(|it| (it.0, it.1) == (world, launch)) {
            Some(index) => return Some(idle.remove(index).2),
            None if idle.len() >= rayon::current_num_threads() => drop(idle.remove(0)),
            None => {}
        }
        None
    }

    fn ask(&self, worker: &mut Worker, job: &Job) -> Result<Reply> {
        let targets = self.runners.targets;
        let is_fault = |target: &usize| matches!(targets[*target].flaw, Flaw::Fault(_));
        let fault = job.target.filter(is_fault).map(|target| faults(&targets[..target]).len());
        let known = self.costs.lock().expect("no thread has panicked").get(job.test).copied();
        let limit = known.map_or_else(Cost::default, |cost| cost.times(ALLOWANCE.0) + ALLOWANCE.1);
        let order = order(job.target.filter(|target| !is_fault(target)), job);
        let request = runner::Request { tests: &[job.test], fault, limit, order: &order };
        let mut reply = worker.run(&request)?;
        if fault.is_some() && reply.passed() && !reply.is_infected {
            // The faulty code may run only while a class is initialised, or until a static holds its value.
            worker.enter(runner::World::Loader)?;
            reply = worker.run(&request)?;
            worker.enter(runner::World::Warm)?;
        }
        if known.is_none() && reply.passed() {
            let cost = reply.tests.iter().fold(Cost::NONE, |sum, tally| sum + tally.cost);
            self.costs.lock().expect("no thread has panicked").insert(job.test.to_owned(), cost);
        }
        Ok(reply)
    }
}

/// How a claim's place is named to the agent, and in its answers.
pub fn place_id(test: &Test, index: usize) -> String {
    format!("{}.{index}", test.number)
}

fn faults<'a>(targets: &[Target<'a>]) -> Vec<&'a Fault> {
    targets.iter().filter_map(|target| if let Flaw::Fault(fault) = target.flaw { Some(fault) } else { None }).collect()
}

fn place_line(test: &Test, index: usize) -> String {
    let Place { anchor: (kind, lines), results, .. } = &test.places[index];
    let results: Vec<_> = results.iter().map(|it| format!("{} {} {}", it.name, it.ordinal.0, it.ordinal.1)).collect();
    let (id, path, method) = (place_id(test, index), test.file.path, test.file.slice(&test.method.name));
    format!("probe\tplace\t{id}\t{path}\t{method}\t{kind}\t{}\t{}\t{}\n", lines.start(), lines.end(), list(&results))
}

/// As `Survey.java` reads it.
fn order(omission: Option<usize>, job: &Job) -> String {
    let omission = omission.map(|id| id.to_string()).unwrap_or_default();
    let Some((site, sheet)) = job.watch else { return format!("{omission}\t\t\t") };
    let spot = |(index, Focus { lines, subjects, inputs, outputs }): &(usize, Focus)| {
        let cells = [
            place_id(site.test, *index),
            lines.start().to_string(),
            lines.end().to_string(),
            list(subjects),
            list(inputs),
        ];
        cells.into_iter().chain(outputs.as_deref().map(list)).collect::<Vec<_>>().join("\u{1f}")
    };
    let (sheet, member) = (sheet.map(|it| it.0.display().to_string()), site.finding.map(subject));
    let head = [omission, sheet.unwrap_or_default(), member.unwrap_or_default().to_owned(), list(site.observers())];
    head.into_iter().chain(site.spots.iter().map(spot)).collect::<Vec<_>>().join("\t")
}

fn list(items: &[String]) -> String {
    items.join("\u{1e}")
}
