//! A proof's faults as mutants.

use std::collections::BTreeSet;

use super::{Mutant, Mutants};
use crate::prove::{Fault, Proof, Verdict};

impl Mutants {
    /// Each has all its killers only if the proof is full.
    pub fn of(proof: &Proof) -> Self {
        let tests = Vec::from_iter(proof.faults.iter().flat_map(Fault::tests).collect::<BTreeSet<_>>());
        let indexes = |ids: &[String]| ids.iter().map(|id| tests.partition_point(|test| *test < id) as u32).collect();
        let mutant = |fault: &Fault| Mutant {
            class: fault.class.clone(),
            file: fault.path.rsplit('/').next().unwrap_or_default().to_owned(),
            line: fault.line,
            description: fault.description.clone(),
            survived: fault.cause().is_some(),
            killers: indexes(fault.killers()),
            passers: indexes(&fault.tests()[fault.killers().len()..]),
        };
        let decided = proof.faults.iter().filter(|fault| !matches!(fault.verdict, Verdict::Unknown(_)));
        Self { all: decided.map(mutant).collect(), tests: tests.into_iter().cloned().collect() }
    }
}
