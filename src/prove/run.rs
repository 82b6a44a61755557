//! One run of `prove`: it builds if it must, tries the faults that have no verdict yet, and stores each verdict.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use roaring::RoaringBitmap;

use super::basis::Basis;
use super::bench::Bench;
use super::faults::Planned;
use super::scope::Scope;
use super::store::{self, Entry, File, Store};
use super::trial::{Case, Ruling, Trial};
use super::{Fault, LeftOut, Proof, Verdict, tracing};
use crate::error::{Error, Result};
use crate::project::{Change, Project, Source};
use crate::trace::build::{Watcher, stop_if_interrupted};
use crate::trace::{self, Build, Loaded, Outcome, Progress, Trace};

/// Between two saves, so that a run which is killed outright loses little.
const CHECKPOINT: Duration = Duration::from_secs(30);

pub struct Job<'a> {
    pub project: &'a Project,
    /// Empty for the usual one.
    pub command: &'a [String],
    pub change: Option<&'a Change>,
    pub is_full: bool,
    /// Which share of how many, counted from 1.
    pub shard: Option<(usize, usize)>,
    pub workers: usize,
    /// Picks the tests that a reduced suite would keep anyway. They are tried first, so that few others become killers.
    pub favourites: fn(&Trace) -> Result<RoaringBitmap>,
    pub watcher: Watcher<'a>,
}

impl Job<'_> {
    pub fn run(&self) -> Result<Proof> {
        let (project, watcher) = (self.project, self.watcher);
        let stored = trace::load(project, &[])?;
        if let Some(Loaded { trace, .. }) =
            stored.as_ref().filter(|loaded| self.command.is_empty() && tracing::is_current(project, loaded))
        {
            let basis = Basis::new(project, trace);
            let (store, scope) = (Store::load(project, &basis)?, Scope::new(project, &basis, self.change));
            if self.unfinished(&store, &scope, &basis).is_empty() {
                watcher(Progress::Stage("Nothing has changed since these faults were tried"));
                return Ok(self.proof(&store, &scope, &basis));
            }
        }
        let build = Build::prepare(project, self.command, watcher)?;
        let (trace, launches) = tracing::ensure(project, &build, stored, !self.command.is_empty())?;
        let basis = Basis::new(project, &trace);
        let (mut store, scope) = (Store::load(project, &basis)?, Scope::new(project, &basis, self.change));
        let sources = self.unfinished(&store, &scope, &basis);
        if !sources.is_empty() {
            let tried = self.try_faults(
                &Bench { project, launches, agent: build.agent() },
                &sources,
                &mut store,
                &scope,
                &basis,
            );
            self.save(&store)?;
            stop_if_interrupted().map_err(|_| Error::new("interrupted; the next run goes on from here"))?;
            tried?;
        }
        Ok(self.proof(&store, &scope, &basis))
    }

    /// The files that hold a fault which is still to be tried.
    fn unfinished<'s>(&self, store: &Store, scope: &Scope<'s>, basis: &Basis) -> Vec<&'s Source> {
        let is_done = |source: &Source, file: &File| {
            file.hash == source.hash() && self.pending(file, scope, basis).next().is_none()
        };
        let mut sources = scope.sources(store);
        sources.retain(|source| !store.files.get(&source.path).is_some_and(|file| is_done(source, file)));
        sources
    }

    fn pending(&self, file: &File, scope: &Scope, basis: &Basis) -> impl Iterator<Item = usize> {
        let lacks_killers = |entry: &Entry| matches!(entry.fault.verdict, Verdict::Killed { is_full: false, .. });
        let is_open = move |entry: &Entry| !entry.holds(basis) || self.is_full && lacks_killers(entry);
        self.share_of(file).filter(move |(_, entry)| scope.tries(entry) && is_open(entry)).map(|(index, _)| index)
    }

    /// Every shard gets some faults of each file, so all take about as long.
    fn share_of<'f>(&self, file: &'f File) -> impl Iterator<Item = (usize, &'f Entry)> {
        let (share, shares) = self.shard.unwrap_or((1, 1));
        file.entries
            .iter()
            .enumerate()
            .filter(move |(index, _)| (index + usize::from(file.hash as u16)) % shares == share - 1)
    }

    fn try_faults(
        &self,
        bench: &Bench,
        sources: &[&Source],
        store: &mut Store,
        scope: &Scope,
        basis: &Basis,
    ) -> Result<()> {
        let mut cases: Vec<(Planned, usize, Option<String>)> = Vec::new();
        for (source, planned) in sources.iter().zip(bench.faults_of(sources)?) {
            match planned {
                Ok(planned) => {
                    let file = renewed(store.files.remove(&source.path), source, &planned);
                    let case = |index: usize| (planned[index].clone(), index, file.entries[index].last_killer.clone());
                    cases.extend(self.pending(&file, scope, basis).map(case));
                    store.files.insert(source.path.clone(), file);
                }
                Err(reason) => (self.watcher)(Progress::Stage(&format!("note: {} is left out: {reason}", source.path))),
            }
        }
        let runner = bench.compile_in(&cases.iter().map(|case| &case.0).collect::<Vec<_>>(), "")?;
        let trial = Trial {
            runner: &runner,
            basis,
            cases: cases.iter().map(|(planned, _, killer)| Case { planned, last_killer: killer.as_deref() }).collect(),
            favourites: (self.favourites)(basis.trace)?,
            is_full: self.is_full,
            jobs: self.workers,
            watcher: self.watcher,
        };
        (self.watcher)(Progress::Stage(&format!("Faults to try: {}", cases.len())));
        let mut saved = Instant::now();
        let left_out = trial.run(|case, Ruling { verdict, covering, is_shared }| {
            let (Planned { fault, .. }, index, _) = &cases[case];
            let entry = &mut store.files.get_mut(&fault.path).expect("stored above").entries[*index];
            (entry.fault.verdict, entry.fault.covering, entry.is_shared) = (verdict, covering, is_shared);
            entry.last_killer = entry.fault.killers().first().cloned().or(cases[case].2.clone());
            entry.basis = Some(basis.of(&entry.fault, is_shared));
            if saved.elapsed() > CHECKPOINT {
                saved = Instant::now();
                self.save(store)?;
            }
            Ok(())
        })?;
        store.left_out.retain(|known| !left_out.contains_key(&known.0.test) && known.1 == basis.of_test(&known.0.test));
        let with_basis = |(test, reason): (String, String)| (basis.of_test(&test), LeftOut { test, reason });
        store.left_out.extend(left_out.into_iter().map(with_basis).map(|(basis, test)| (test, basis)));
        Ok(())
    }

    fn save(&self, store: &Store) -> Result<()> {
        let name = self.shard.map_or("faults".to_owned(), |(share, shares)| format!("shard-{share}-of-{shares}"));
        store.save(self.project, &name)
    }

    fn proof(&self, store: &Store, scope: &Scope, basis: &Basis) -> Proof {
        let files = scope.sources(store).into_iter().filter_map(|source| store.files.get(&source.path));
        let entries = files.flat_map(|file| self.share_of(file)).map(|(_, entry)| entry);
        let faults = entries.filter(|entry| entry.holds(basis) && scope.shows(entry)).map(|entry| entry.fault.clone());
        Proof { faults: faults.collect(), left_out: left_out(store, basis), stale: 0 }
    }
}

/// The stored verdicts that still hold for today's sources. None if nothing is stored.
pub fn load(project: &Project, trace: Option<&Trace>) -> Result<Option<Proof>> {
    let Some(trace) = trace.filter(|_| !store::files(project).is_empty()) else { return Ok(None) };
    let basis = Basis::new(project, trace);
    let (store, open) = (Store::load(project, &basis)?, basis.open_to_untraced_tests());
    let tried = store.files.values().flat_map(|file| &file.entries).filter(|entry| entry.basis.is_some());
    let may_be_killed_now =
        |entry: &Entry| entry.fault.killers().is_empty() && open.contains(entry.fault.path.as_str());
    let (fresh, stale): (Vec<&Entry>, Vec<&Entry>) = tried.partition(|it| it.holds(&basis) && !may_be_killed_now(it));
    let faults = fresh.into_iter().map(|entry| entry.fault.clone()).collect();
    Ok(Some(Proof { faults, left_out: left_out(&store, &basis), stale: stale.len() }))
}

fn left_out(store: &Store, basis: &Basis) -> Vec<LeftOut> {
    let failed = basis.trace.tests.iter().filter(|test| test.outcome > Outcome::Passed);
    let failed = failed.map(|test| LeftOut { test: test.id.clone(), reason: "it fails in the build".to_owned() });
    let found = store.left_out.iter().filter(|(it, hash)| *hash == basis.of_test(&it.test)).map(|(it, _)| it.clone());
    let mut all: Vec<LeftOut> = failed.chain(found).collect();
    all.sort();
    all
}

/// Keeps the verdicts of an unchanged file. Of an edited one, it keeps each fault's last killer.
fn renewed(old: Option<File>, source: &Source, planned: &[Planned]) -> File {
    let (is_unchanged, old) = old.map_or((false, Vec::new()), |old| (old.hash == source.hash(), old.entries));
    let key = |fault: &Fault| (fault.class.clone(), fault.method.clone(), fault.description.clone());
    let mut earlier: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    old.into_iter().rev().for_each(|entry| earlier.entry(key(&entry.fault)).or_default().push(entry));
    let entry = |Planned { fault, .. }: &Planned| match earlier.get_mut(&key(fault)).and_then(Vec::pop) {
        Some(entry) if is_unchanged && entry.fault.span == fault.span => entry,
        entry => Entry {
            fault: fault.clone(),
            basis: None,
            is_shared: false,
            last_killer: entry.and_then(|it| it.last_killer),
        },
    };
    File { hash: source.hash(), entries: planned.iter().map(entry).collect() }
}
