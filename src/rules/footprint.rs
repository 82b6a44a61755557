//! What the rest of an analysis needs of a test class that has run. The cache keeps it, so the class need not run again.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::judge::Judge;
use super::lapse::Lapse;
use super::{Case, Scope};
use crate::evidence::{Site, Unseen};
use crate::project::digest;
use crate::resolve::{Place, Program, Reads, Renumbering};

#[derive(Clone, Serialize, Deserialize)]
pub struct Footprint {
    pub reads: Reads,
    pub noticed: Vec<Site>,
    pub unseen: Vec<Unseen>,
    /// One for each lapse of its tests, in order.
    pub statements: Vec<Statement>,
    /// Of its verdicts and findings, in terms that survive moved lines.
    pub digest: u64,
}

/// All that decides whether a lapse is a gap.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Statement {
    pub place: Place,
    pub sites: [Site; 2],
}

impl Footprint {
    /// Runs a class's tests, and records what that reads.
    pub fn record(program: &Program<'_>, run: impl FnOnce() -> Vec<Case>) -> (Vec<Case>, Self) {
        let ((digests, cases), reads) = Reads::record(|| {
            let cases = run();
            (cases.iter().map(|case| digest_of(Judge { program, case })).collect::<Vec<_>>(), cases)
        });
        let evidence = || cases.iter().map(|case| &case.facts.evidence);
        let noticed: FxHashSet<Site> = evidence().flat_map(|evidence| &evidence.noticed).copied().collect();
        let unseen: FxHashSet<Unseen> = evidence().flat_map(|evidence| &evidence.unseen).copied().collect();
        let lapses = cases.iter().flat_map(|case| &case.facts.lapses);
        let footprint = Self {
            reads,
            noticed: noticed.into_iter().collect(),
            unseen: unseen.into_iter().collect(),
            statements: lapses.map(|lapse| Statement::of(program, lapse)).collect(),
            digest: digest(digests),
        };
        (cases, footprint)
    }

    /// None if anything that the class read has changed.
    pub fn renumbered(&self, new: &Renumbering) -> Option<Self> {
        let statement = |&Statement { place, sites: [own, line] }| {
            Some(Statement { place: new.place(place)?, sites: [own.renumbered(new)?, line.renumbered(new)?] })
        };
        Some(Self {
            reads: new.keeps(&self.reads).then(|| self.reads.clone())?,
            noticed: self.noticed.iter().map(|site| site.renumbered(new)).collect::<Option<_>>()?,
            unseen: self.unseen.iter().map(|root| root.renumbered(new)).collect::<Option<_>>()?,
            statements: self.statements.iter().map(statement).collect::<Option<_>>()?,
            digest: self.digest,
        })
    }
}

impl Statement {
    pub fn of(program: &Program<'_>, lapse: &Lapse) -> Self {
        Self { place: lapse.place, sites: lapse.sites(program) }
    }
}

fn digest_of(judge: Judge<'_>) -> u64 {
    let (program, case, result) = (judge.program, judge.case, judge.result());
    let code = |place: Place| (&program[place.file].source.path, program.text(place));
    let lapses = case.facts.lapses.iter().map(|lapse| {
        let field = lapse.unchecked().map(|unchecked| program.field_name(unchecked.field));
        (lapse.rule().name(), code(lapse.call), code(lapse.place), field)
    });
    let findings = [Scope::Gaps, Scope::Strict].map(|scope| {
        let findings = judge.findings(&[], scope).into_iter();
        findings.map(|finding| (finding.rule.name(), finding.location.path, finding.message)).collect::<Vec<_>>()
    });
    let verdict = format!("{:?} {:?}", result.verdict, case.assertions.intent);
    digest((result.id, result.assertions, verdict, findings, lapses.collect::<Vec<_>>()))
}
