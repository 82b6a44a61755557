//! Runs tests on one worker, and decides whether a failure is the fault's doing: only if the test then passes without
//! the fault, and fails with it again.

use rustc_hash::FxHashMap;

use super::suite::{Statics, Suite};
use crate::error::Result;
use crate::prove::{Death, Difference};
use crate::runner::{Cost, End, Reply, Request, Worker, World};

/// What a run may cost beyond a multiple of what the real code did. A first try is stopped early, since a second one,
/// with far more, decides.
const FIRST_TRY: (u64, Cost) = (4, Cost { nanos: 1_000_000_000, ticks: 200_000, bytes: 64 << 20 });
const LAST_TRY: (u64, Cost) = (20, Cost { nanos: 4_000_000_000, ticks: 10_000_000, bytes: 256 << 20 });

/// A test must pass this often in a row before its first kill, as far as the time allows.
const TRUST: (u64, u64) = (5, 20_000_000);
const TRUST_OF_A_SUSPECT: (u64, u64) = (8, 20_000_000_000);
/// How often a test that is not sure to fail is tried.
const TRIES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Testimony {
    Kills(Death),
    Passes,
    /// It fails only sometimes with the fault, or also without it.
    Wavers,
}

pub struct Witness<'a, 'w> {
    pub suite: &'a Suite<'a>,
    worker: &'a mut Worker<'w>,
    /// The generation of the worker in which each class last ran.
    warmed: FxHashMap<usize, usize>,
    /// The dearest that any class was, with every cache empty.
    cold_start: Cost,
}

impl<'a, 'w> Witness<'a, 'w> {
    pub fn new(suite: &'a Suite<'a>, worker: &'a mut Worker<'w>) -> Self {
        let surveyed = suite.tests.iter().filter(|test| suite.classes[test.class].overhead.is_some());
        let costs = surveyed.map(|test| test.cost).chain(suite.classes.iter().filter_map(|it| it.overhead));
        Self { suite, worker, warmed: FxHashMap::default(), cold_start: costs.fold(Cost::NONE, Cost::max) }
    }

    pub fn enter(&mut self, world: World) -> Result<()> {
        self.worker.enter(world)
    }

    /// In the world that was last entered. A failure here decides nothing.
    pub fn first_try(&mut self, tests: &[usize], fault: usize, world: World) -> Result<Reply> {
        let class = self.suite.tests[tests[0]].class;
        if world == World::Warm && self.warmed.get(&class) != Some(&self.worker.generation()) {
            // What a class builds once, such as a Spring context, must be built by the real code.
            self.run(&tests[..1], None, self.limit(tests, World::Loader, LAST_TRY))?;
            self.warmed.insert(class, self.worker.generation());
        }
        self.run(tests, Some(fault), self.limit(tests, world, FIRST_TRY))
    }

    /// Looks into a first try that failed. With `is_whole`, the test runs with the rest of its class.
    pub fn confirm(&mut self, test: usize, fault: usize, statics: Statics, is_whole: bool) -> Result<Testimony> {
        let (mut failures, mut passes) = (0, 0);
        loop {
            let standing = *self.suite.tests[test].standing();
            let Some((needs_class, world)) = standing.setting(statics) else { return self.try_flaky(test, fault) };
            let tests = if is_whole || needs_class { &self.suite.class_of(test).tests[..] } else { &[test] };
            if !self.passes_on_real_code(test, tests, world, statics)? {
                let (mut current, slot) = (self.suite.tests[test].standing(), statics as usize);
                (current.settings[slot], current.is_trusted[slot]) = (standing.settings[slot] + 1, false);
                failures = 0;
                continue;
            }
            self.enter(world)?;
            let death = death_of(self.run(tests, Some(fault), self.limit(tests, world, LAST_TRY))?.end);
            (failures, passes) = (failures + usize::from(death.is_some()), passes + usize::from(death.is_none()));
            let is_suspect = self.suite.tests[test].standing().is_suspect;
            match death {
                Some(_) if passes > 0 => return Ok(Testimony::Wavers),
                Some(death) if failures > usize::from(is_suspect) => return Ok(Testimony::Kills(death)),
                None if failures > 0 => return Ok(Testimony::Wavers),
                None if passes == TRIES - 1 => return Ok(Testimony::Passes),
                _ => {}
            }
        }
    }

    /// Its failures mean nothing, but if it ever passes it does not kill.
    pub fn try_flaky(&mut self, test: usize, fault: usize) -> Result<Testimony> {
        for _ in 0..TRIES {
            self.enter(World::Loader)?;
            if self.run(&[test], Some(fault), self.limit(&[test], World::Loader, FIRST_TRY))?.passed() {
                return Ok(Testimony::Passes);
            }
        }
        Ok(Testimony::Wavers)
    }

    /// Runs the legs in turn. None if all pass, and otherwise the test that failed.
    pub fn try_relay(&mut self, legs: &[Vec<usize>], fault: usize) -> Result<Option<(usize, Testimony)>> {
        let Some((test, death)) = self.first_failure(legs, Some(fault))? else { return Ok(None) };
        let is_suspect = self.suite.tests[test].standing().is_suspect;
        for _ in 0..if is_suspect { TRUST_OF_A_SUSPECT.0 } else { 1 } {
            if self.first_failure(legs, None)?.is_some()
                || self.first_failure(legs, Some(fault))? != Some((test, death))
            {
                return Ok(Some((test, Testimony::Wavers)));
            }
        }
        Ok(Some((test, Testimony::Kills(death))))
    }

    fn first_failure(&mut self, legs: &[Vec<usize>], fault: Option<usize>) -> Result<Option<(usize, Death)>> {
        for (index, leg) in legs.iter().enumerate() {
            if index == 0 {
                self.enter(World::Loader)?;
            }
            let reply = self.run(leg, fault, self.limit(leg, World::Loader, LAST_TRY))?;
            if let Some(death) = death_of(reply.end) {
                return Ok(Some((self.suite.first_failed(leg, &reply).unwrap_or(leg[0]), death)));
            }
        }
        Ok(None)
    }

    pub fn compare(&mut self, test: usize, fault: usize, class: &str, world: World) -> Result<Option<Difference>> {
        self.enter(world)?;
        let limit = self.limit(&[test], world, LAST_TRY);
        let _stage = self.suite.stage.read();
        self.worker.compare(&Request { tests: &[self.suite.tests[test].id], fault: Some(fault), limit, order: class })
    }

    /// If it does not, an earlier fault may have left dirt behind: then it gets clean statics, and then a clean JVM.
    fn passes_on_real_code(&mut self, test: usize, tests: &[usize], world: World, statics: Statics) -> Result<bool> {
        let (record, slot) = (&self.suite.tests[test], statics as usize);
        let standing = *record.standing();
        let mut trust = if standing.is_suspect { TRUST_OF_A_SUSPECT } else { TRUST };
        let mut is_trusted = standing.is_trusted[slot];
        if !self.passes(tests, world)? {
            (record.standing().is_suspect, trust, is_trusted) = (true, TRUST_OF_A_SUSPECT, false);
            self.worker.renew()?;
            if world != World::Warm || !self.passes(tests, world)? {
                self.worker.restart();
                if !self.passes(tests, world)? {
                    return Ok(false);
                }
            }
        }
        let nanos: u64 = tests.iter().map(|&test| self.suite.tests[test].nanos).sum();
        let is_cheap = world == World::Warm || trust == TRUST_OF_A_SUSPECT;
        for _ in 0..if is_cheap && !is_trusted { trust.0.min(trust.1 / nanos.max(1)) } else { 0 } {
            if !self.passes(tests, world)? {
                record.standing().is_suspect = true;
                return Ok(false);
            }
        }
        record.standing().is_trusted[slot] = true;
        Ok(true)
    }

    fn passes(&mut self, tests: &[usize], world: World) -> Result<bool> {
        self.enter(world)?;
        let reply = self.run(tests, None, self.limit(tests, World::Loader, LAST_TRY))?;
        Ok(reply.passed() && tests.iter().all(|&test| reply.has_passed(self.suite.tests[test].id)))
    }

    fn limit(&self, tests: &[usize], world: World, (factor, slack): (u64, Cost)) -> Cost {
        let start = if world == World::Warm { Cost::NONE } else { self.cold_start };
        // Only the time of a cold start varies much.
        self.suite.cost(tests).times(factor) + Cost { nanos: start.nanos * factor, ..start.times(2) } + slack
    }

    fn run(&mut self, tests: &[usize], fault: Option<usize>, limit: Cost) -> Result<Reply> {
        let is_alone = tests.iter().any(|&test| self.suite.tests[test].standing().is_suspect);
        let _stage = (is_alone.then(|| self.suite.stage.write()), (!is_alone).then(|| self.suite.stage.read()));
        self.worker.run(&Request { tests: &self.suite.ids(tests), fault, limit, order: "" })
    }
}

fn death_of(end: End) -> Option<Death> {
    match end {
        End::Passed => None,
        End::Failed => Some(Death::Failure),
        End::OutOfFuel | End::OutOfTime => Some(Death::Hang),
        End::OutOfMemory => Some(Death::Memory),
        End::Died => Some(Death::Exit),
    }
}
