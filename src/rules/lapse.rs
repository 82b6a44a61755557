//! A deed that a rule holds against its test.

use super::Rule;
use crate::evidence::{Glance, MockCall, Property, Recipient, Site};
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
    /// An output with no field of the project's.
    Property(Property),
    Effect(MockCall),
    /// The test reads only an outline of what the method at `place` returns.
    Result(Glance),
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
            Subject::Output { .. } | Subject::Property(_) => Rule::UncheckedOutput,
            Subject::Effect(_) => Rule::UnverifiedEffect,
            Subject::Result(_) => Rule::WeakAssertion,
        }
    }

    pub fn unchecked(&self) -> Option<&Unchecked> {
        match &self.subject {
            Subject::State(unchecked) | Subject::Unchanged(unchecked) | Subject::Output { unchecked, .. } => {
                Some(unchecked)
            }
            Subject::Property(_) | Subject::Effect(_) | Subject::Result(_) => None,
        }
    }

    /// Whether it is about an object that this method of a mock was given.
    pub fn goes_to(&self, call: &MockCall) -> bool {
        matches!(self.recipient(), Some(Recipient::Mock(own)) if own.method == call.method)
    }

    pub fn recipient(&self) -> Option<&Recipient> {
        match &self.subject {
            Subject::Output { recipient, .. } | Subject::Property(Property { recipient, .. }) => Some(recipient),
            _ => None,
        }
    }

    /// The noticed sites that would speak of this lapse's statement.
    pub fn sites(&self, program: &Program<'_>) -> [Site; 2] {
        let field = self.unchecked().map(|unchecked| unchecked.field);
        // An output is often built on the line of the mock call that takes it.
        let whole_line = field.filter(|_| matches!(self.subject, Subject::Output { .. }));
        let is_result = matches!(self.subject, Subject::Result(_));
        [field, whole_line].map(|field| Site { is_result, ..Site::at(program, self.place, field) })
    }
}
