//! Tries one fault on the tests of one suite: the likeliest killers first, and all that could kill it before it survives.

use std::collections::BTreeSet;

use super::relay;
use super::suite::Statics;
use super::survey::Exposure;
use super::witness::{Testimony, Witness};
use crate::error::Result;
use crate::prove::basis::Basis;
use crate::prove::{Death, Difference, Fault};
use crate::runner::{End, World};

/// How many tests are searched for a value that went wrong.
const MOST_COMPARED: usize = 12;
/// No more are, once those so far take this long together.
const COMPARED_NANOS: u64 = 2_000_000_000;
const LARGEST_BATCH: usize = 256;

pub struct Attempt<'a> {
    pub id: usize,
    pub fault: &'a Fault,
    pub exposure: &'a Exposure,
    pub basis: &'a Basis<'a>,
    pub last_killer: Option<&'a str>,
    pub is_full: bool,
    pub wants_difference: bool,
}

/// Tests are indexes into the suite's.
#[derive(Debug, Default)]
pub struct Findings {
    /// Each with the settings under which it was believed.
    pub killers: Vec<(usize, Death, [usize; 3])>,
    pub wavering: Option<usize>,
    /// The tests that the fault may have changed something in, the best placed to kill it first.
    pub infected: Vec<usize>,
    pub difference: Option<Difference>,
}

impl Attempt<'_> {
    pub fn run(&self, witness: &mut Witness) -> Result<Findings> {
        let (suite, mut findings) = (witness.suite, Findings::default());
        let consumers = self.consumers(witness);
        let others = self.exposure.infected.difference(&consumers).copied().collect();
        self.try_on(witness, others, Statics::Warm, &mut findings)?;
        let has_acted = self.try_on(witness, consumers.iter().copied().collect(), Statics::Fresh, &mut findings)?;
        if self.exposure.is_cached && !has_acted && findings.killers.is_empty() {
            // A library keeps the value, and a fresh class loader does not make it forget.
            self.try_on(witness, consumers.iter().copied().collect(), Statics::Jvm, &mut findings)?;
        }
        if findings.killers.is_empty() {
            let legs = relay::legs(suite, self.basis.trace, self.basis.line(self.fault), self.exposure);
            if let Some((test, testimony)) = witness.try_relay(&legs, self.id)? {
                self.note(testimony, test, witness, &mut findings);
            }
        }
        if !findings.killers.is_empty() {
            return Ok(findings);
        }
        let meets = |test: &usize| self.exposure.covering.contains(test);
        findings.infected = self.exposure.infected.union(&consumers).copied().collect();
        let class = self.fault.class.rsplit('.').next().and_then(|name| name.split('$').next()).unwrap_or_default();
        findings.infected.sort_by_cached_key(|index| {
            let test = &suite.tests[*index];
            let size = self.basis.trace.tests[test.traced as usize].covered.len();
            (!meets(index), !test.id.contains(&format!(".{class}Test")), size)
        });
        let mut spent = 0;
        for test in spread(&findings.infected).filter(|_| self.wants_difference) {
            let statics = if consumers.contains(&test) { Statics::Fresh } else { Statics::Warm };
            let setting = suite.tests[test].standing().setting(statics);
            if let Some((_, world)) = setting.filter(|&(_, world)| world != World::Jvm) {
                findings.difference = witness.compare(test, self.id, &self.fault.class, world)?;
                spent += if world == World::Warm { suite.tests[test].nanos } else { suite.cost(&[test]).nanos };
                if findings.difference.is_some() || spent > COMPARED_NANOS {
                    break;
                }
            }
        }
        Ok(findings)
    }

    /// The tests that could get a value from the faulty code without running it. They need fresh statics.
    fn consumers(&self, witness: &Witness) -> BTreeSet<usize> {
        let Exposure { initialisers, is_cached, .. } = self.exposure;
        let consumes = |&index: &usize| {
            let test = &witness.suite.tests[index];
            (*is_cached || self.basis.reaches(test.traced, initialisers)) && !test.standing().is_unusable
        };
        (0..witness.suite.tests.len()).filter(|_| self.exposure.is_shared()).filter(consumes).collect()
    }

    /// Says whether the fault changed a value.
    fn try_on(
        &self,
        witness: &mut Witness,
        mut tests: Vec<usize>,
        statics: Statics,
        findings: &mut Findings,
    ) -> Result<bool> {
        let (suite, line) = (witness.suite, self.basis.line(self.fault));
        tests.sort_by_cached_key(|&index| {
            let (test, traced) = (&suite.tests[index], &self.basis.trace.tests[suite.tests[index].traced as usize]);
            let lacks = |lines: &roaring::RoaringBitmap| line.is_none_or(|line| !lines.contains(line));
            let odds = [&traced.reached, &traced.checked, &traced.noticed].map(lacks).iter().filter(|it| **it).count();
            let is_remote = !self.exposure.covering.contains(&index);
            (
                Some(test.id) != self.last_killer,
                is_remote,
                test.nanos << (2 * odds + 3 * usize::from(!test.is_favourite)),
            )
        });
        let joint: BTreeSet<usize> = tests.iter().map(|&test| suite.tests[test].class).collect();
        let (mut size, mut entered, mut was_infected) = (1, None, false);
        while !tests.is_empty() && (self.is_full || findings.killers.is_empty()) {
            let first = tests[0];
            let standing = *suite.tests[first].standing();
            let Some((is_whole, world)) = standing.setting(statics) else {
                self.note(witness.try_flaky(tests.remove(0), self.id)?, first, witness, findings);
                entered = None;
                continue;
            };
            let batch = self.next_batch(witness, &mut tests, if is_whole { usize::MAX } else { size }, statics);
            size = if self.is_full { 1 } else { LARGEST_BATCH.min(size * 2) };
            // Fresh statics serve all the tests of a fault, as they would in the build, unless a test needs its own.
            if entered != Some(world) || standing.is_suspect {
                witness.enter(world)?;
            }
            let run = if is_whole { &suite.class_of(first).tests } else { &batch };
            let reply = witness.first_try(run, self.id, world)?;
            (entered, was_infected) = (reply.passed().then_some(world), was_infected || reply.is_infected);
            if !reply.passed() {
                self.look_into(witness, &batch, suite.first_failed(&batch, &reply), reply.end, statics, findings)?;
            } else if world == World::Warm && !reply.is_infected {
                // Something that an earlier run left behind kept the fault from acting.
                self.try_on(witness, batch, Statics::Fresh, findings)?;
                entered = None;
            }
        }
        for class in joint.into_iter().map(|class| &suite.classes[class]).filter(|class| class.is_judged_whole) {
            let world = if statics == Statics::Warm { World::Warm } else { World::Loader };
            let named = class.tests.iter().copied().find(|test| self.exposure.infected.contains(test));
            if findings.killers.is_empty() {
                witness.enter(world)?;
                if !witness.first_try(&class.tests, self.id, world)?.passed() {
                    let test = named.unwrap_or(class.tests[0]);
                    self.note(witness.confirm(test, self.id, statics, true)?, test, witness, findings);
                }
            }
        }
        Ok(was_infected)
    }

    /// Takes the first test, and others of its class that are not much slower. One run of many costs less than many runs.
    fn next_batch(&self, witness: &Witness, tests: &mut Vec<usize>, size: usize, statics: Statics) -> Vec<usize> {
        let (suite, first) = (witness.suite, &witness.suite.tests[tests[0]]);
        let setting = first.standing().setting(statics);
        let fits = |&mut test: &mut usize| {
            let test = &suite.tests[test];
            let is_quick = test.nanos <= 4 * first.nanos || size == usize::MAX;
            test.class == first.class && is_quick && test.standing().setting(statics) == setting
        };
        let mut batch: Vec<usize> = tests.extract_if(.., fits).take(size).collect();
        // Another thread may just have changed its setting.
        if batch.is_empty() {
            batch.push(tests.remove(0));
        }
        batch
    }

    /// The fault was off after the first failure, so the rest of the batch is still to be tried.
    fn look_into(
        &self,
        witness: &mut Witness,
        batch: &[usize],
        failed: Option<usize>,
        end: End,
        statics: Statics,
        findings: &mut Findings,
    ) -> Result<()> {
        let suspect = failed.or(Some(batch[0]).filter(|_| batch.len() == 1));
        if let Some(test) = suspect {
            self.note(witness.confirm(test, self.id, statics, false)?, test, witness, findings);
        }
        for &test in batch.iter().filter(|&&test| Some(test) != suspect) {
            if self.is_full || findings.killers.is_empty() {
                self.try_on(witness, vec![test], statics, findings)?;
            }
        }
        // The fault may show only in what one test leaves to the next.
        if findings.killers.is_empty() && batch.len() > 1 && end == End::Failed {
            let test = suspect.unwrap_or(batch[0]);
            self.note(witness.confirm(test, self.id, statics, true)?, test, witness, findings);
        }
        Ok(())
    }

    fn note(&self, testimony: Testimony, test: usize, witness: &Witness, findings: &mut Findings) {
        match testimony {
            Testimony::Kills(death) => {
                findings.killers.push((test, death, witness.suite.tests[test].standing().settings));
            }
            Testimony::Wavers => findings.wavering = Some(test),
            Testimony::Passes => {}
        }
    }
}

/// The first few, and then some from all along the list.
fn spread(tests: &[usize]) -> impl Iterator<Item = usize> {
    let (first, rest) = tests.split_at(tests.len().min(MOST_COMPARED / 2));
    first.iter().chain(rest.iter().step_by(rest.len().div_ceil(MOST_COMPARED / 2).max(1))).copied()
}
