//! The first build: finds claims that hold in a test as it is, and stop holding when the gap's statement is skipped.

use super::Unfixed;
use super::claim::Claim;
use super::draft::{COPY, Experiment, OPTIONAL, java_string};
use super::gap::{self, Gap, Site};
use super::place::{Place, Role, Term};
use super::vocabulary::Vocabulary;
use super::workshop::{Observed, Trial, Workshop};
use crate::error::Result;
use crate::rules::Detail;
use crate::trace::Outcome;

/// How many claims for one gap go on to the proof, in case the best does not compile or is not steady.
const CLAIMS_TRIED: usize = 4;

pub struct Candidate<'a> {
    pub gap: &'a Gap<'a>,
    pub site: &'a Site<'a>,
    pub place: &'a Place,
    pub claim: Claim,
}

/// Those of one gap stand together, best first.
pub fn candidates<'a>(
    workshop: &mut Workshop,
    gaps: &'a [Gap<'a>],
    unfixed: &mut Vec<Unfixed>,
) -> Result<Vec<Candidate<'a>>> {
    let mut trials = observe(workshop, gaps)?.into_iter();
    let (mut candidates, vocabulary) = (Vec::new(), Vocabulary::of(workshop.project));
    for gap in gaps {
        let found: Vec<_> =
            gap.sites.iter().zip(&mut trials).map(|(site, trial)| differences(gap, site, trial, &vocabulary)).collect();
        match &found[..] {
            [Err(reason), ..] if found.iter().all(|it| it.is_err()) => unfixed.push(gap.problem.left(reason)),
            _ => candidates.extend(shortlist(found.into_iter().flatten().flatten().collect())),
        }
    }
    Ok(candidates)
}

/// One trial for each site of each gap.
fn observe(workshop: &mut Workshop, gaps: &[Gap]) -> Result<Vec<Trial>> {
    let experiments: Vec<_> =
        gaps.iter().flat_map(|gap| gap.sites.iter().map(move |site| experiment(gap, site, observers(site)))).collect();
    if !experiments.is_empty() {
        workshop.announce("Observing the tests, with and without each unchecked statement");
    }
    let mut trials = workshop.try_out(&experiments, None)?;

    // An observer such as `pop()` changes what the test goes on to check. Those rank last.
    let may_be_upset = |&index: &usize| {
        observers(experiments[index].site).len() > 1
            && matches!(&trials[index], Ok([intact, _]) if intact.outcome == Some(Outcome::Failed))
    };
    let upset: Vec<usize> = (0..trials.len()).filter(may_be_upset).collect();
    let gently = |Experiment { gap, site, .. }| experiment(gap, site, &observers(site)[..1]);
    let chosen = experiments.into_iter().enumerate().filter(|(index, _)| upset.contains(index));
    let gentler: Vec<_> = chosen.map(|(_, experiment)| gently(experiment)).collect();
    if !gentler.is_empty() {
        workshop.announce("Observing those that failed again, through their best observer alone");
    }
    for (index, trial) in upset.into_iter().zip(workshop.try_out(&gentler, None)?) {
        trials[index] = trial;
    }
    Ok(trials)
}

fn observers<'a>(site: &Site<'a>) -> &'a [String] {
    match &site.finding.detail {
        Detail::Field(detail) => &detail.observers,
        _ => &[],
    }
}

fn experiment<'a>(gap: &'a Gap<'a>, site: &'a Site<'a>, observers: &[String]) -> Experiment<'a> {
    let arguments: String = observers.iter().map(|observer| format!(", {}", java_string(observer))).collect();
    let member = java_string(gap::member(site.finding));
    let insertion = |(index, place): (usize, &Place)| {
        let mut lines = vec!["{ AssertgapProbe probe$ = new AssertgapProbe();".to_owned()];
        lines.extend(place.terms.iter().map(declaration));
        lines.push(format!("probe$.look(\"{COPY}/{index}\", {member}{arguments}); }}"));
        (place.after.clone(), lines)
    };
    Experiment { gap, site, insertions: site.places.iter().enumerate().map(insertion).collect() }
}

fn declaration(term: &Term) -> String {
    let (source, name) = (&term.source, java_string(&term.source));
    let value = format!("{source}, AssertgapProbe.primitive({source}), AssertgapProbe.type({source})");
    let (role, value) = match term.role {
        Role::Subject => ("subject", value),
        Role::Input => ("input", value),
        Role::Other => ("other", value),
        Role::Type => ("type", format!("{source}.class, false, null")),
    };
    let addition = format!("probe$.add({name}, \"{role}\", {value}, {});", term.predates_output);
    format!("{OPTIONAL} try {{ {addition} }} catch (RuntimeException absent$) {{ }}")
}

fn differences<'a>(
    gap: &'a Gap<'a>,
    site: &'a Site<'a>,
    trial: Trial,
    vocabulary: &Vocabulary,
) -> std::result::Result<Vec<Candidate<'a>>, String> {
    let [intact, faulty] = trial?;
    if let Some(obstacle) = obstacle(site, &intact, &faulty) {
        return Err(obstacle.to_owned());
    }
    let mut candidates = Vec::new();
    for (place, (with, without)) in site.places.iter().zip(intact.visits.iter().zip(&faulty.visits)) {
        let always_holds = |claim: &String, visits: &[Vec<String>]| visits.iter().all(|visit| visit.contains(claim));
        let telling =
            with.first().into_iter().flatten().filter(|it| always_holds(it, with) && !always_holds(it, without));
        let fit = telling.filter_map(|it| Claim::decode(it)).filter(|claim| vocabulary.spells(claim, site.test.file));
        candidates.extend(fit.map(|claim| Candidate { gap, site, place, claim }));
    }
    match intact.visits.iter().flatten().flatten().next() {
        None => Err("the test has no name for the object, or cannot call its observers".to_owned()),
        Some(_) if candidates.is_empty() => {
            Err("no observer shows a difference in a value that is fit to write down".to_owned())
        }
        Some(_) => Ok(candidates),
    }
}

fn obstacle(site: &Site, intact: &Observed, faulty: &Observed) -> Option<&'static str> {
    let is_partial = matches!(&site.finding.detail, Detail::Field(detail) if detail.partial);
    match (intact.outcome, faulty.outcome) {
        (None | Some(Outcome::Skipped), _) => Some("the build does not run the test"),
        (Some(Outcome::Failed), _) => {
            Some("the test fails when it runs apart from the others, or its observer is called")
        }
        (_, Some(Outcome::Failed)) if is_partial => {
            Some("the test checks another run of this statement, and a proof cannot skip just one")
        }
        (_, Some(Outcome::Failed)) => Some("the test already fails without this statement"),
        _ if intact.visits.iter().all(Vec::is_empty) => {
            Some("the test ends at the call, so no assertion can follow it")
        }
        _ => None,
    }
}

/// Spread over different expressions, since what spoils one claim about a value tends to spoil the others.
fn shortlist(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by_key(|candidate| candidate.claim.weakness());
    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        let alike = chosen.iter().filter(|other| other.claim.actual == candidate.claim.actual);
        let is_repeat = |other: &&Candidate| other.claim == candidate.claim && std::ptr::eq(other.site, candidate.site);
        if chosen.len() < CLAIMS_TRIED && alike.clone().count() < 2 && !alike.clone().any(|other| is_repeat(&other)) {
            chosen.push(candidate);
        }
    }
    chosen
}
