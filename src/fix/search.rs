//! Finds claims that hold in a test as it is, and stop holding with a target's fault.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::candidate::Candidates;
use super::claim::Claim;
use super::lab::{Job, Lab, Outcome, Sheet, World};
use super::target::{Flaw, Site, Target};
use super::vocabulary::Vocabulary;
use crate::error::Result;
use crate::runner::End;

/// How many tests are tried for every survivor, before more are for those that none of them shows.
const FIRST_TESTS: usize = 4;

const NO_DIFFERENCE: &str = "no observer shows a difference in a value that is fit to write down";

pub struct Search<'a, 'l> {
    lab: &'l Lab<'l>,
    targets: &'a [Target<'a>],
    vocabulary: Vocabulary,
    /// What holds at each site, or why that is not known. The survivors that one test meets share a site.
    surveys: BTreeMap<SiteKey<'a>, std::result::Result<Vec<Survey<'a>>, &'static str>>,
    candidates: Candidates<'a>,
}

/// A test's id, and the address of the finding that says what to look at.
type SiteKey<'a> = (&'a str, Option<usize>);

/// The claims that held in one run, and are fit to be written.
struct Survey<'a> {
    site: Rc<Site<'a>>,
    /// Each with the index of its place, best first.
    claims: Vec<(usize, Claim)>,
    sheet: Sheet,
}

pub fn candidates<'a, 'l>(
    lab: &'l Lab<'l>,
    targets: &'a [Target<'a>],
    vocabulary: Vocabulary,
) -> Result<Candidates<'a>> {
    let mut search =
        Search { lab, targets, vocabulary, surveys: BTreeMap::new(), candidates: Candidates::new(targets) };
    let all = || {
        targets.iter().enumerate().flat_map(|(index, target)| (0..target.sites.len()).map(move |rank| (index, rank)))
    };
    let is_early = |&(_, rank): &(usize, usize)| rank < FIRST_TESTS;
    // One assertion may kill several faults, so each is also tried in the tests that others are tried in.
    let shared: BTreeSet<&str> = all().filter(|it| it.1 == 0).map(|(index, _)| targets[index].sites[0].id).collect();
    let (first, rest): (Vec<_>, Vec<_>) =
        all().partition(|it| is_early(it) || shared.contains(targets[it.0].sites[it.1].id));
    search.contrast(&first)?;
    let rest: Vec<_> = rest.into_iter().filter(|&(target, _)| !search.candidates.has_strong_one_for(target)).collect();
    search.contrast(&rest)?;
    Ok(search.candidates)
}

impl<'a> Search<'a, '_> {
    /// Each trial is a target's index, and that of one of its sites.
    fn contrast(&mut self, trials: &[(usize, usize)]) -> Result<()> {
        let targets = self.targets;
        let site = |&(target, rank): &(usize, usize)| &targets[target].sites[rank];
        let new = trials.iter().map(site).filter(|site| !self.surveys.contains_key(&key(site)));
        self.survey(new.map(|site| (key(site), site)).collect::<BTreeMap<_, _>>().into_values().collect())?;

        let (mut jobs, mut asked, noticed) = (Vec::new(), Vec::new(), self.noticed_already(trials)?);
        for trial @ &(target, rank) in trials {
            let surveys = match &self.surveys[&key(site(trial))] {
                Err(reason) => Err(*reason),
                Ok(_) if noticed.contains(trial) && site(trial).is_partial() => {
                    Err("the test checks another run of this statement, and a proof cannot skip just one")
                }
                Ok(_) if noticed.contains(trial) => Err("the test already fails without this statement"),
                Ok(surveys) => Ok(surveys),
            };
            self.candidates.excuse(target, surveys.err().unwrap_or(NO_DIFFERENCE));
            for survey in surveys.into_iter().flatten().filter(|survey| !survey.claims.is_empty()) {
                jobs.push(Job {
                    test: survey.site.id,
                    target: Some(target),
                    watch: Some((&survey.site, Some(&survey.sheet))),
                });
                asked.push((target, rank, survey));
            }
        }
        let unsteady = Self::unsteady(self.lab, asked.iter().map(|it| it.2))?;
        for ((target, rank, survey), outcome) in asked.into_iter().zip(self.lab.run(World::Real, &jobs)?) {
            let letters = survey.claims.iter().enumerate().zip(outcome.answer.bytes());
            for ((order, (place, claim)), _) in letters.filter(|&(_, letter)| letter == b'f' && has_ended(&outcome)) {
                if !unsteady.contains(&(&survey.sheet, order)) {
                    self.candidates.add(target, &survey.site, *place, claim, (rank, order));
                }
            }
        }
        Ok(())
    }

    /// Among all that a test holds, much differs from run to run, and would seem to show every fault.
    fn unsteady<'s>(lab: &Lab, surveys: impl Iterator<Item = &'s Survey<'s>>) -> Result<BTreeSet<(&'s Sheet, usize)>> {
        let surveys: BTreeMap<_, _> =
            surveys.filter(|it| it.site.finding.is_none()).map(|it| (&it.sheet, &*it.site)).collect();
        let job = |(&sheet, &site): (&&'s Sheet, &&'s Site)| Job {
            test: site.id,
            target: None,
            watch: Some((site, Some(sheet))),
        };
        let outcomes = lab.run(World::Real, &surveys.iter().map(job).collect::<Vec<_>>())?;
        let failed = |(sheet, outcome): (&'s Sheet, Outcome)| {
            outcome.answer.match_indices('f').map(|(index, _)| (sheet, index)).collect::<Vec<_>>()
        };
        Ok(surveys.into_keys().zip(outcomes).flat_map(failed).collect())
    }

    /// A survivor is known to pass its tests, and a finding's omission is not.
    fn noticed_already(&self, trials: &[(usize, usize)]) -> Result<BTreeSet<(usize, usize)>> {
        let omissions: Vec<_> =
            trials.iter().filter(|it| matches!(self.targets[it.0].flaw, Flaw::Omission(_))).collect();
        let job = |&&(target, rank): &&(usize, usize)| Job {
            test: self.targets[target].sites[rank].id,
            target: Some(target),
            watch: None,
        };
        let outcomes = self.lab.run(World::Real, &omissions.iter().map(job).collect::<Vec<_>>())?;
        Ok(omissions
            .into_iter()
            .zip(outcomes)
            .filter(|(_, outcome)| !outcome.passed)
            .map(|(trial, _)| *trial)
            .collect())
    }

    fn survey(&mut self, sites: Vec<&'a Site<'a>>) -> Result<()> {
        let plain: Vec<_> = sites.iter().map(|site| Job { test: site.id, target: None, watch: None }).collect();
        let mut runnable = Vec::new();
        for (site, outcome) in sites.into_iter().zip(self.lab.run(World::Real, &plain)?) {
            let reason = match outcome.end {
                None => "the build does not run the test",
                _ if outcome.passed => {
                    runnable.push(site.clone());
                    continue;
                }
                _ => "the test fails when it runs apart from the others",
            };
            self.surveys.insert(key(site), Err(reason));
        }
        // An observer such as `pop()` changes what the test goes on to do. What holds up to there is still true.
        let mut singles = Vec::new();
        for (site, outcome) in runnable.iter().zip(self.look(&runnable)?) {
            if outcome.end == Some(End::Failed) && site.spots.len() > 1 {
                singles.extend(site.spots.iter().map(|spot| Site { spots: vec![spot.clone()], ..site.clone() }));
            } else {
                self.note(site, &outcome)?;
            }
        }
        singles.iter().zip(self.look(&singles)?).try_for_each(|(site, outcome)| self.note(site, &outcome))
    }

    fn look(&self, sites: &[Site]) -> Result<Vec<Outcome>> {
        let jobs: Vec<_> =
            sites.iter().map(|site| Job { test: site.id, target: None, watch: Some((site, None)) }).collect();
        self.lab.run(World::Real, &jobs)
    }

    fn note<'o>(&mut self, site: &Site<'a>, outcome: &'o Outcome) -> Result<()> {
        let (visited, claims) = outcome.answer.split_once('\t').unwrap_or((&outcome.answer, ""));
        let obstacle = match visited {
            _ if !has_ended(outcome) => Some("an observer hangs, or ends the JVM"),
            "0" => Some("the test ends at the call, so no assertion can follow it"),
            _ if claims.is_empty() => Some("the test has no name for the object, or cannot call its observers"),
            _ => None,
        };
        if let Some(reason) = obstacle {
            self.surveys.entry(key(site)).or_insert(Err(reason));
            return Ok(());
        }
        // Most claims recur at every place.
        let mut spelled = FxHashMap::default();
        let fit = |line: &'o str| {
            let (place, encoded) = line.split_once('\u{1f}')?;
            let (place, claim) = (place.rsplit('.').next()?.parse().ok()?, Claim::decode(encoded)?);
            let is_spelled = *spelled.entry(encoded).or_insert_with(|| self.vocabulary.spells(&claim, site.test.file));
            let is_fit = is_spelled && claim.fits(site.test.places.get(place)?);
            is_fit.then(|| (line.to_owned(), (place, claim)))
        };
        let (lines, claims): (Vec<String>, Vec<_>) = claims.split('\t').filter_map(fit).unzip();
        let survey =
            Survey { site: Rc::new(site.clone()), claims, sheet: self.lab.sheet(lines.iter().map(String::as_str))? };
        let mut surveys = self.surveys.remove(&key(site)).and_then(|known| known.ok()).unwrap_or_default();
        surveys.push(survey);
        self.surveys.insert(key(site), Ok(surveys));
        Ok(())
    }
}

fn key<'a>(site: &Site<'a>) -> SiteKey<'a> {
    (site.id, site.finding.map(|finding| std::ptr::from_ref(finding).addr()))
}

fn has_ended(outcome: &Outcome) -> bool {
    matches!(outcome.end, Some(End::Passed | End::Failed))
}
