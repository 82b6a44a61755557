//! A test, as the rules see it.

use super::deeds;
use super::lapse::Lapse;
use crate::evidence::Evidence as TestEvidence;
use crate::flow::{Assertions, Flow, Test};
use crate::resolve::ClassId;

/// A test, with all that is known of it.
pub struct Case {
    pub class: ClassId,
    pub test: Test,
    pub assertions: Assertions,
    pub facts: Facts,
}

/// A test's evidence, once its deeds have been judged.
pub struct Facts {
    pub lapses: Vec<Lapse>,
    pub evidence: TestEvidence,
}

impl Facts {
    pub fn of(flow: &Flow<'_>, class: ClassId, is_ordered: bool, mut evidence: TestEvidence) -> Self {
        Self { lapses: deeds::judge(flow, class, is_ordered, &mut evidence), evidence }
    }
}
