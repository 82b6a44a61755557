//! Applies suppressions and the baseline to a proof.

use super::suppressions::Suppressions;
use super::{Baseline, Marker};
use crate::project::Project;
use crate::prove::{Fault, Proof, Silence, Verdict};
use crate::rules::{Finding, Scope, proved};

/// Marks the faults that no test kills, and that a comment or the baseline accepts.
pub fn silence_survivors(project: &Project, proof: &mut Proof, baseline: Option<&Baseline>) {
    let is_alive = |fault: &&mut Fault| matches!(fault.verdict, Verdict::Survived { .. } | Verdict::NotRun);
    let faults: Vec<&mut Fault> = proof.faults.iter_mut().filter(is_alive).collect();
    let findings: Vec<Finding> = faults.iter().map(|fault| proved::finding(project, fault)).collect();
    let (suppressions, mut marker) = (Suppressions::read(project, &findings), Marker::new(project));
    for (fault, finding) in faults.into_iter().zip(&findings) {
        if suppressions.silences(finding) {
            fault.silence = Some(Silence::Comment);
        } else if baseline.is_some_and(|baseline| baseline.holds(&marker.marks(finding, Scope::Gaps))) {
            fault.silence = Some(Silence::Baseline);
        }
    }
}
