//! A deed that a rule holds against its test.

use super::Rule;
use crate::evidence::{MockCall, Recipient, Site};
use crate::resolve::{FieldId, Place, Program};

#[derive(Debug, Clone)]
pub struct Lapse {
    /// The call in the test.
    pub call: Place,
    /// The statement in production code.
    pub place: Place,
    /// The assignment inside the plain setter that `place` calls.
    pub assignment: Option<Place>,
    pub subject: Subject,
}

#[derive(Debug, Clone)]
pub enum Subject {
    State(Unchecked),
    /// A setter stored the value that was already there, and the test then asserted it.
    Unchanged(Unchecked),
    Output {
        unchecked: Unchecked,
        recipient: Recipient,
    },
    Effect(MockCall),
}

#[derive(Debug, Clone)]
pub struct Unchecked {
    pub field: FieldId,
    /// How the test can name the object.
    pub receiver: Option<String>,
    /// Best first.
    pub observers: Vec<String>,
}

impl Lapse {
    pub fn rule(&self) -> Rule {
        match self.subject {
            Subject::State(_) => Rule::UncheckedState,
            Subject::Unchanged(_) => Rule::UnchangedState,
            Subject::Output { .. } => Rule::UncheckedOutput,
            Subject::Effect(_) => Rule::UnverifiedEffect,
        }
    }

    pub fn unchecked(&self) -> Option<&Unchecked> {
        match &self.subject {
            Subject::State(unchecked) | Subject::Unchanged(unchecked) | Subject::Output { unchecked, .. } => {
                Some(unchecked)
            }
            Subject::Effect(_) => None,
        }
    }

    /// The noticed sites that would speak of this lapse's statement.
    pub fn sites(&self, program: &Program<'_>) -> [Site; 2] {
        let field = self.unchecked().map(|unchecked| unchecked.field);
        // An output is often built on the line of the mock call that takes it.
        let whole_line = field.filter(|_| matches!(self.subject, Subject::Output { .. }));
        [field, whole_line].map(|field| Site::at(program, self.place, field))
    }
}
