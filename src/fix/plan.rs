//! The stages of `fix`, in their order.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidates, Choice};
use super::change::{self, Change};
use super::confirm::{self, Verdict};
use super::file::TestFiles;
use super::lab::{Job, Lab, Runners, World};
use super::target::{self, Target};
use super::test::Tests;
use super::vocabulary::Vocabulary;
use super::workshop::{Built, Workshop};
use super::{Plan, Request, Unfixed, search, unfinished, vet};
use crate::error::Result;
use crate::project::Project;
use crate::prove::Bench;
use crate::runner::End;
use crate::trace::launch::{self, Launch};
use crate::trace::{Build, Progress, outermost_class};

/// The confirming build is repeated without whatever broke it, up to this many times.
const ROUNDS: usize = 8;
/// In this many of them, other assertions may take the place of those that were refused.
const ROUNDS_WITH_STAND_INS: usize = 5;

/// Changes nothing in the project. The build is asked for only if there is something to try.
pub fn plan<'w>(project: &Project, request: &Request, build: impl FnOnce() -> Result<Build<'w>>) -> Result<Plan> {
    let ids: BTreeSet<&str> = request.survivors.iter().flat_map(|fault| target::tests_to_try(fault)).collect();
    let of_survivors = request.tests.iter().filter(|test| ids.contains(&*test.id)).map(|test| &test.location);
    let of_findings = request.findings.iter().chain(request.alternatives).map(|finding| &finding.location);
    let files = TestFiles::read(project, of_findings.chain(of_survivors).map(|place| place.path.as_str()))?;
    let (tests, mut unfixed) = (Tests::of(&files, request.tests), Vec::new());
    let targets = target::targets(project, &tests, request, &mut unfixed);
    let finishings = unfinished::changes(&tests, request, &mut unfixed);
    let mut plan = Plan::default();
    if !targets.is_empty() || !finishings.is_empty() {
        plan = Stages { project, request, build: &build()?, targets: &targets }.run(finishings)?;
    }
    plan.unfixed.extend(unfixed);
    plan.sort();
    Ok(plan)
}

struct Stages<'a> {
    project: &'a Project,
    request: &'a Request<'a>,
    build: &'a Build<'a>,
    targets: &'a [Target<'a>],
}

impl<'a> Stages<'a> {
    fn run(&self, finishings: Vec<Change<'a>>) -> Result<Plan> {
        let (_copy, project, launches) = self.compiled()?;
        let bench = Bench { project: project.as_ref().unwrap_or(self.project), launches, agent: self.build.agent() };
        let runners = Runners::new(&bench, self.targets, true);
        let lab = Lab::new(&runners)?;
        if !self.targets.is_empty() {
            self.announce("Observing the tests, with and without each fault");
        }
        let mut candidates = search::candidates(&lab, self.targets, Vocabulary::of(self.project))?;
        if !candidates.all.is_empty() {
            self.announce("Proving that each assertion passes, and fails with its fault");
        }
        self.confirmed(&lab, &mut candidates, finishings)
    }

    /// The project's own classes if they are those of its sources, and otherwise a copy's.
    fn compiled(&self) -> Result<(Option<Workshop<'a>>, Option<Project>, Vec<Launch>)> {
        let ids: BTreeSet<&str> =
            self.targets.iter().flat_map(|it| &it.sites).flat_map(|it| it.test.ids.clone()).collect();
        let is_alike =
            |command: &Option<String>| !self.request.has_own_command || *command == Some(self.build.command_line());
        match launch::load(self.project)
            .filter(|stored| stored.is_fresh(self.project) && is_alike(&stored.command) && !stored.all.is_empty())
        {
            _ if ids.is_empty() => Ok((None, None, Vec::new())),
            Some(stored) => Ok((None, None, stored.all)),
            None => {
                self.announce("Building a copy of the project");
                let classes: BTreeSet<&str> = ids.iter().filter_map(|id| Some(id.split_once('#')?.0)).collect();
                let only: BTreeSet<&str> = classes.iter().flat_map(|class| [class, outermost_class(class)]).collect();
                let mut copy = Workshop::open(self.project, self.build, "first")?;
                let built = copy.build(&[], &only.into_iter().map(str::to_owned).collect::<Vec<_>>(), false)?;
                built.run.completed()?;
                Ok((Some(copy), Some(built.project), built.launches))
            }
        }
    }

    fn confirmed(&self, lab: &Lab, candidates: &mut Candidates<'a>, mut finishings: Vec<Change<'a>>) -> Result<Plan> {
        let (mut workshop, mut unfixed, mut choices) = (None, Vec::<Unfixed>::new(), Vec::<Choice>::new());
        let mut last_word = "the suite failed differently in each run".to_owned();
        for round in 0..ROUNDS {
            if round < ROUNDS_WITH_STAND_INS {
                choices = vet::choice(lab, candidates)?;
            }
            // An assertion on a statement's own result comes before those that follow the statement.
            choices.sort_by_key(|(index, targets)| (candidates.all[*index].claim.kept().is_none(), targets[0]));
            let mut changes: Vec<Change> = choices.iter().map(|choice| candidates.change(choice)).collect();
            changes.append(&mut finishings);
            if changes.is_empty() {
                break;
            }
            self.announce(if round == 0 {
                "Running the whole suite with the fixes"
            } else {
                "Running it again without those that failed"
            });
            let workshop = match &mut workshop {
                Some(workshop) => workshop,
                none => none.insert(Workshop::open(self.project, self.build, "and-then-elsewhere")?),
            };
            let mut refusals = BTreeMap::new();
            match confirm::verdict(workshop, self.build, &changes, self.request)? {
                Verdict::Confirmed(rewrites, built) => {
                    self.keep_killers(&built, candidates, &mut choices)?;
                    if choices.iter().all(|choice| !choice.1.is_empty()) {
                        changes.splice(..choices.len(), choices.iter().map(|choice| candidates.change(choice)));
                        unfixed.extend(candidates.unfixed(&choices));
                        return Ok(Plan { fixes: change::fixes(&changes), unfixed, rewrites, trace: built.trace });
                    }
                }
                Verdict::Refused(found) => refusals = found,
                Verdict::Broken(reason) => {
                    (last_word, finishings) = (reason, changes.split_off(choices.len()));
                    break;
                }
            }
            for (index, reason) in refusals.into_iter().rev() {
                let change = changes.remove(index);
                match index < choices.len() {
                    true => candidates.refuse(choices.remove(index).0, &reason),
                    false => unfixed.push(change.problems[0].left(&reason)),
                }
            }
            finishings = changes.split_off(choices.len());
            choices.retain(|choice| !choice.1.is_empty());
        }
        unfixed.extend(candidates.unfixed(&choices));
        unfixed.extend(choices.iter().flat_map(|it| &it.1).filter_map(|&target| self.targets[target].left(&last_word)));
        unfixed.extend(finishings.iter().map(|change| change.problems[0].left(&last_word)));
        Ok(Plan { unfixed, ..Plan::default() })
    }

    /// The proof itself: each test, as the build compiled it with its new assertions, passes, and fails with the fault.
    fn keep_killers(&self, built: &Built, candidates: &mut Candidates, choices: &mut [Choice]) -> Result<()> {
        let bench = Bench { project: &built.project, launches: built.launches.clone(), agent: self.build.agent() };
        let runners = Runners::new(&bench, self.targets, false);
        let lab = Lab::new(&runners)?;
        let trials = choices
            .iter()
            .flat_map(|(index, targets)| targets.iter().map(|it| (*it, candidates.all[*index].kills[it].id)));
        let faulty: Vec<Job> = trials.map(|(target, test)| Job { test, target: Some(target), watch: None }).collect();
        let intact: Vec<Job> = faulty.iter().map(|job| Job { target: None, ..*job }).collect();
        let (intact, faulty) = (lab.run(World::Real, &intact)?, lab.run(World::Real, &faulty)?);
        let mut kills =
            intact.iter().zip(&faulty).map(|(intact, faulty)| intact.passed && faulty.end == Some(End::Failed));
        for (index, targets) in choices {
            for target in targets.extract_if(.., |_| kills.next() != Some(true)) {
                candidates.refuse_for(*index, target, vet::HARMLESS);
            }
        }
        Ok(())
    }

    fn announce(&self, stage: &str) {
        self.build.report(Progress::Stage(stage));
    }
}
