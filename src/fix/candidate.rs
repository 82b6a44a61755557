//! The assertions that could be written, and the choice of the fewest that kill the most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Unfixed;
use super::change::{Change, ChangeKind};
use super::claim::Claim;
use super::place::Place;
use super::target::{Flaw, Site, Target};

/// After this many of its assertions have been refused, a target is left.
const ATTEMPTS: usize = 6;
/// What spoils one claim about a value tends to spoil the others.
const ATTEMPTS_ON_A_VALUE: usize = 2;
/// An assertion that is this much more awkward must kill twice as much to be preferred.
const PLAINNESS: u32 = 4;

pub struct Candidates<'a> {
    targets: &'a [Target<'a>],
    pub all: Vec<Candidate<'a>>,
    /// By test, place and claim.
    index: FxHashMap<(usize, usize, Claim), usize>,
    strong: BTreeSet<usize>,
    /// For each target, why it is left if nothing kills it, and how often an assertion for it was refused.
    excuses: BTreeMap<usize, (String, usize)>,
    /// By test and expression.
    refusals: FxHashMap<(usize, String), usize>,
}

pub struct Candidate<'a> {
    pub place: usize,
    pub claim: Claim,
    /// By target, the site in which the claim failed with its fault. Empty once the candidate is refused.
    pub kills: BTreeMap<usize, Rc<Site<'a>>>,
    pub is_vetted: bool,
    /// The one that it was first found in.
    pub site: Rc<Site<'a>>,
    awkwardness: u32,
    /// Among equals: whether it fails to name the field that went wrong, the rank of its test, and its own in the survey.
    order: (bool, usize, usize),
}

/// A candidate's index, and the targets that no earlier choice kills.
pub type Choice = (usize, Vec<usize>);

impl<'a> Candidates<'a> {
    pub fn new(targets: &'a [Target<'a>]) -> Self {
        let (index, refusals) = Default::default();
        Self { targets, all: Vec::new(), index, strong: BTreeSet::new(), excuses: BTreeMap::new(), refusals }
    }

    pub fn add(&mut self, target: usize, site: &Rc<Site<'a>>, place: usize, claim: &Claim, order: (usize, usize)) {
        let Target { flaw, problem, .. } = &self.targets[target];
        if let Flaw::Fault(fault) = flaw
            && claim.is_on_to_string()
        {
            let is_about_text =
                fault.method == "toString" && site.test.file.mentions_in(&site.test.method.span, "toString");
            if !is_about_text {
                return;
            }
        }
        let field = problem.member.rsplit('.').next().unwrap_or_default().to_lowercase();
        let order = (site.finding.is_none() && !claim.actual.to_lowercase().contains(&field), order.0, order.1);
        let index = *self.index.entry((site.test.number, place, claim.clone())).or_insert_with(|| {
            // `check` has ranked a finding's observers and places already.
            let awkwardness = if site.finding.is_some() { 0 } else { claim.awkwardness(&site.test.places[place]) };
            let (claim, site) = (claim.clone(), site.clone());
            self.all.push(Candidate {
                place,
                claim,
                kills: BTreeMap::new(),
                is_vetted: false,
                site,
                awkwardness,
                order,
            });
            self.all.len() - 1
        });
        for &killed in self.targets[target].twins.iter().chain([&target]) {
            self.all[index].kills.entry(killed).or_insert_with(|| site.clone());
            self.strong.extend((claim.weakness() == 0).then_some(killed));
        }
        self.all[index].order = self.all[index].order.min(order);
    }

    pub fn has_strong_one_for(&self, target: usize) -> bool {
        self.strong.contains(&target)
    }

    /// The first excuse stands until an assertion is refused.
    pub fn excuse(&mut self, target: usize, reason: &str) {
        self.excuses.entry(target).or_insert_with(|| (reason.to_owned(), 0));
    }

    pub fn refuse(&mut self, index: usize, reason: &str) {
        let candidate = &self.all[index];
        *self.refusals.entry((candidate.site.test.number, candidate.claim.actual.clone())).or_default() += 1;
        for target in Vec::from_iter(candidate.kills.keys().copied()) {
            self.refuse_for(index, target, reason);
        }
    }

    pub fn refuse_for(&mut self, index: usize, target: usize, reason: &str) {
        self.all[index].kills.remove(&target);
        let (excuse, attempts) = self.excuses.entry(target).or_default();
        if *attempts == 0 {
            *excuse = reason.to_owned();
        }
        *attempts += 1;
    }

    /// A greedy cover. A weaker kind of claim is taken only for what no stronger one kills.
    pub fn choose(&self) -> Vec<Choice> {
        let is_open = |target: &usize| self.excuses.get(target).is_none_or(|excuse| excuse.1 < ATTEMPTS);
        let mut open: BTreeSet<usize> = (0..self.targets.len()).filter(is_open).collect();
        let worth = |index: usize, open: &BTreeSet<usize>| {
            let candidate = &self.all[index];
            let kills = candidate.kills.keys().filter(|target| open.contains(target)).count() as u32;
            let gain = 1000 * kills / (PLAINNESS + candidate.awkwardness);
            (kills > 0).then_some((Reverse(candidate.claim.weakness()), gain, Reverse(candidate.order), Reverse(index)))
        };
        let untiring =
            (0..self.all.len()).filter(|&index| self.all[index].is_vetted || !self.is_spoilt(&self.all[index]));
        let mut queue: std::collections::BinaryHeap<_> = untiring.filter_map(|index| worth(index, &open)).collect();
        let mut chosen: Vec<usize> = Vec::new();
        // Worth only falls, so a candidate that is still worth what it was queued for is the best.
        while let Some(queued @ (.., Reverse(index))) = queue.pop() {
            match worth(index, &open) {
                Some(now) if now < queued => queue.push(now),
                Some(_) if chosen.iter().all(|&other| self.all[index].agrees_with(&self.all[other])) => {
                    open.retain(|target| !self.all[index].kills.contains_key(target));
                    chosen.push(index);
                }
                _ => {}
            }
        }
        for position in (0..chosen.len()).rev() {
            let others = || chosen.iter().filter(|&&other| other != chosen[position]).map(|&other| &self.all[other]);
            let own = &self.all[chosen[position]];
            let stands_in = |other: &Candidate, target| {
                other.kills.contains_key(target) && other.claim.weakness() <= own.claim.weakness()
            };
            if own.kills.keys().all(|target| others().any(|other| stands_in(other, target))) {
                chosen.remove(position);
            }
        }
        let mut killed = BTreeSet::new();
        let choice =
            |index: usize| (index, self.all[index].kills.keys().copied().filter(|it| killed.insert(*it)).collect());
        chosen.into_iter().map(choice).collect()
    }

    pub fn change(&self, (index, targets): &Choice) -> Change<'a> {
        let candidate = &self.all[*index];
        let (Site { test, id, .. }, place) = (&*candidate.site, candidate.place());
        let kept =
            candidate.claim.kept().map(|(result, type_name)| (place.results[result].clone(), type_name.to_owned()));
        let is_spoken_of = |&&target: &&usize| {
            !targets.iter().any(|&other| other < target && self.targets[other].twins.contains(&target))
        };
        Change {
            problems: targets.iter().filter(is_spoken_of).map(|&target| self.targets[target].problem.clone()).collect(),
            test,
            id,
            statement: place.after.clone(),
            kind: ChangeKind::Append { statements: candidate.claim.statements(test), kept },
        }
    }

    pub fn unfixed(&self, choices: &[Choice]) -> Vec<Unfixed> {
        let killed: BTreeSet<usize> = choices.iter().flat_map(|choice| choice.1.iter().copied()).collect();
        let left = self.excuses.iter().filter(|(target, _)| !killed.contains(target));
        left.filter_map(|(&target, (reason, _))| self.targets[target].left(reason)).collect()
    }

    fn is_spoilt(&self, candidate: &Candidate) -> bool {
        let key = (candidate.site.test.number, candidate.claim.actual.clone());
        self.refusals.get(&key).is_some_and(|&refusals| refusals >= ATTEMPTS_ON_A_VALUE)
    }
}

impl<'a> Candidate<'a> {
    fn place(&self) -> &'a Place {
        &self.site.test.places[self.place]
    }

    /// A statement can give up only one result, and only once unless a variable can be declared for it.
    fn agrees_with(&self, other: &Self) -> bool {
        match (self.claim.kept(), other.claim.kept()) {
            (Some(own), Some(theirs)) if std::ptr::eq(self.place(), other.place()) => {
                own == theirs && !own.1.is_empty()
            }
            _ => true,
        }
    }
}
