//! Tries faults, launch by launch, until each has its verdict.

mod attempt;
mod crew;
mod relay;
mod suite;
mod survey;
mod witness;

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

use attempt::{Attempt, Findings};
use suite::{Statics, Suite};
use survey::{Exposure, Survey};
use witness::Witness;

use super::basis::Basis;
use super::faults::{Nature, Planned};
use super::{Cause, Death, Difference, Verdict};
use crate::error::Result;
use crate::runner::{Runner, Worker};
use crate::trace::Outcome;
use crate::trace::build::{Progress, Watcher};

pub struct Trial<'a> {
    /// With `cases` compiled in, in their order.
    pub runner: &'a Runner,
    pub basis: &'a Basis<'a>,
    pub cases: Vec<Case<'a>>,
    /// Indexes of the trace's tests.
    pub favourites: RoaringBitmap,
    pub is_full: bool,
    pub jobs: usize,
    pub watcher: Watcher<'a>,
}

pub struct Case<'a> {
    pub planned: &'a Planned,
    pub last_killer: Option<&'a str>,
}

/// The end of a case.
pub struct Ruling {
    pub verdict: Verdict,
    pub covering: u32,
    pub is_shared: bool,
}

/// What the launches so far have shown of a fault.
#[derive(Default, Clone)]
struct Evidence {
    /// The tests of the trace that may run it, in launches still to come.
    untried: RoaringBitmap,
    covering: Vec<String>,
    infected: Vec<String>,
    killers: Vec<(String, Death)>,
    doubt: Option<String>,
    difference: Option<Difference>,
    is_shared: bool,
}

impl Trial<'_> {
    /// `rule` hears of each case as it ends, and may hear of it again. Returns why each test that was left out was.
    pub fn run(&self, mut rule: impl FnMut(usize, Ruling) -> Result<()>) -> Result<BTreeMap<String, String>> {
        let tests = &self.basis.trace.tests;
        let passed: RoaringBitmap =
            (0..).zip(tests).filter(|(_, it)| it.outcome == Outcome::Passed).map(|it| it.0).collect();
        let start = |case: &Case| Evidence {
            untried: self.basis.tests_that_may_run(&case.planned.fault) & &passed,
            ..Evidence::default()
        };
        let mut evidence: Vec<Evidence> = self.cases.iter().map(start).collect();
        let mut left_out = BTreeMap::new();
        // A module's own tests are the likeliest to kill its faults, and its users' have longer class paths.
        let mut launches: Vec<usize> = (0..self.runner.launches.len()).collect();
        launches.sort_by_key(|&launch| self.runner.launches[launch].class_path.len());
        let mut ruled = RoaringBitmap::new();
        let mut rule = |case: usize, evidence: &Evidence, total: usize| {
            ruled.insert(case as u32);
            (self.watcher)(Progress::Faults { finished: ruled.len() as usize, total });
            rule(case, evidence.ruling(self.cases[case].planned.nature, self.is_full))
        };
        for launch in launches {
            self.run_launch(launch, &mut evidence, &mut left_out, &mut |case, it| rule(case, it, self.cases.len()))?;
        }
        for (case, evidence) in evidence.iter_mut().enumerate() {
            if let Some(test) = evidence.untried.min() {
                let id = &tests[test as usize].id;
                evidence.doubt = Some(format!("the build did not show how to run {id}"));
            }
            rule(case, evidence, self.cases.len())?;
        }
        Ok(left_out)
    }

    fn run_launch(
        &self,
        launch: usize,
        evidence: &mut [Evidence],
        left_out: &mut BTreeMap<String, String>,
        rule: &mut dyn FnMut(usize, &Evidence) -> Result<()>,
    ) -> Result<()> {
        let mut suite = Suite::new(self.basis.trace, &self.runner.launches[launch], &self.favourites);
        let here: RoaringBitmap = suite.tests.iter().map(|test| test.traced).collect();
        let is_open = |&case: &usize| self.is_full || evidence[case].killers.is_empty();
        let open: Vec<usize> = (0..evidence.len()).filter(is_open).collect();
        let wanted = open.iter().fold(RoaringBitmap::new(), |all, &case| all | &evidence[case].untried);
        let mut workers: Vec<Worker> = (0..self.jobs).map(|_| self.runner.worker(launch)).collect();
        let exposures = self.survey(&mut suite, &wanted, &mut workers, left_out)?;

        let mut findings: BTreeMap<usize, Findings> = BTreeMap::new();
        let sum = |case: usize, found: &Findings| evidence[case].plus(&suite, &here, &exposures[case], found);
        let (mut queue, Self { cases, basis, is_full, .. }) = (open, self);
        while !queue.is_empty() {
            let attempt = |witness: &mut Witness, &id: &usize| {
                let (Case { planned: Planned { fault, nature, .. }, last_killer }, exposure) =
                    (&cases[id], &exposures[id]);
                let (basis, is_full) = (*basis, *is_full);
                let wants_difference = evidence[id].difference.is_none() && *nature != Nature::Guard;
                Attempt { id, fault, exposure, basis, last_killer: *last_killer, is_full, wants_difference }
                    .run(witness)
            };
            let report = |&case: &usize, found: Findings| {
                let sum = sum(case, &found);
                findings.insert(case, found);
                if sum.untried.is_empty() || !self.is_full && !sum.killers.is_empty() {
                    rule(case, &sum)
                } else {
                    Ok(())
                }
            };
            crew::share(&mut workers, &queue, |worker| Witness::new(&suite, worker), attempt, report)?;
            // A test that has since failed on the real code was believed too soon.
            let is_shaken =
                |&(test, _, settings): &(usize, Death, _)| suite.tests[test].standing().settings != settings;
            queue = findings.iter().filter(|(_, it)| it.killers.iter().any(is_shaken)).map(|(&case, _)| case).collect();
        }
        let sums: Vec<(usize, Evidence)> = findings.iter().map(|(&case, found)| (case, sum(case, found))).collect();
        sums.into_iter().for_each(|(case, sum)| evidence[case] = sum);
        for test in suite.tests.iter().filter(|test| test.standing().setting(Statics::Warm).is_none()) {
            left_out.insert(test.id.to_owned(), "it is flaky".to_owned());
        }
        Ok(())
    }

    fn survey(
        &self,
        suite: &mut Suite,
        wanted: &RoaringBitmap,
        workers: &mut [Worker],
        left_out: &mut BTreeMap<String, String>,
    ) -> Result<Vec<Exposure>> {
        let is_wanted =
            |&class: &usize| suite.classes[class].tests.iter().any(|&it| wanted.contains(suite.tests[it].traced));
        let classes: Vec<usize> = (0..suite.classes.len()).filter(is_wanted).collect();
        let mut surveys = Vec::new();
        let report = |_: &usize, survey| {
            surveys.push(survey);
            (self.watcher)(Progress::Survey { finished: surveys.len(), total: classes.len() });
            Ok(())
        };
        crew::share(workers, &classes, |worker| worker, |worker, &class| Survey::of(suite, class, worker), report)?;
        let mut exposures = vec![Exposure::default(); self.cases.len()];
        for survey in &surveys {
            for test in survey.apply(suite, &mut exposures) {
                let cause = survey.trouble().map(|trouble| format!(" ({trouble})")).unwrap_or_default();
                left_out
                    .insert(test.to_owned(), format!("it passes in the build, and not with its class alone{cause}"));
            }
        }
        let untouched: BTreeSet<&String> = surveys.iter().flat_map(Survey::untouched).collect();
        for (exposure, Case { planned: Planned { fault, .. }, .. }) in exposures.iter_mut().zip(&self.cases) {
            let method = format!("{}.{}", fault.class, fault.method);
            exposure.is_untouched = untouched.contains(&fault.class) || untouched.contains(&method);
        }
        Ok(exposures)
    }
}

impl Evidence {
    fn plus(&self, suite: &Suite, here: &RoaringBitmap, exposure: &Exposure, found: &Findings) -> Self {
        let (mut sum, id) = (self.clone(), |&test: &usize| suite.tests[test].id.to_owned());
        let unusable =
            suite.tests.iter().find(|test| self.untried.contains(test.traced) && test.standing().is_unusable);
        let doubts = [
            unusable.map(|test| format!("{} runs it, and fails outside the build", test.id)),
            found.wavering.map(|test| format!("{} runs it, and fails only sometimes", id(&test))),
            exposure.is_untouched.then(|| "its method cannot be instrumented".to_owned()),
        ];
        sum.doubt = sum.doubt.or(doubts.into_iter().flatten().next());
        sum.untried -= here;
        sum.covering.extend(exposure.covering.iter().map(id));
        sum.infected.extend(found.infected.iter().map(id));
        sum.killers.extend(found.killers.iter().map(|(test, death, _)| (id(test), *death)));
        sum.difference = sum.difference.or(found.difference.clone());
        sum.is_shared |= exposure.is_shared();
        sum
    }

    fn ruling(&self, nature: Nature, is_full: bool) -> Ruling {
        let verdict = match (self.killers.first(), &self.doubt) {
            (Some(&(_, death)), _) => {
                Verdict::Killed { killers: self.killers.iter().map(|(id, _)| id.clone()).collect(), death, is_full }
            }
            (None, Some(doubt)) => Verdict::Unknown(doubt.clone()),
            _ if self.covering.is_empty() && self.infected.is_empty() => Verdict::NotRun,
            _ if self.infected.is_empty() => {
                let cause = if nature == Nature::Needless { Cause::NoEffect } else { Cause::Input };
                Verdict::Survived { cause, tests: self.covering.clone() }
            }
            _ => {
                let mut tests = self.infected.clone();
                tests.sort_by_key(|test| self.difference.as_ref().is_none_or(|it| it.test != *test));
                tests.extend(self.covering.iter().filter(|test| is_full && !self.infected.contains(test)).cloned());
                let unseen = if nature == Nature::Guard { Cause::Input } else { Cause::NoEffect };
                Verdict::Survived { cause: self.difference.clone().map_or(unseen, Cause::Assertion), tests }
            }
        };
        Ruling { verdict, covering: self.covering.len() as u32, is_shared: self.is_shared }
    }
}
