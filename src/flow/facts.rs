//! What is known of one test's writes, outputs and effects. Source analysis and a trace both produce this.

use super::reach::Root;
use crate::resolve::{FieldId, FileId, Place, Program};

#[derive(Debug, Default, Clone)]
pub struct TestFacts {
    pub lapses: Vec<Lapse>,
    /// The statements whose removal this test may notice.
    pub noticed: Vec<Site>,
    /// Writes in the body that the test checks, for `explain`.
    pub checks: Vec<Check>,
    /// Code that the test may run unseen.
    pub unfollowed: Vec<Root>,
    /// Why the test may leave more writes unchecked than `lapses` holds.
    pub unknown: Option<&'static str>,
    /// The call or write that `unknown` is about.
    pub obstacle: Option<Place>,
    /// A call in the body leaves some write unchecked, exempt or not.
    pub is_inadequate_by_the_letter: bool,
    pub is_traced: bool,
}

impl TestFacts {
    /// Keeps the first reason.
    pub fn doubt(&mut self, reason: &'static str, place: Place) {
        if self.unknown.is_none() {
            (self.unknown, self.obstacle) = (Some(reason), Some(place));
        }
    }
}

/// A statement of production code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub file: FileId,
    pub line: u32,
    /// None stands for every statement of the line: a change inside a container, or a call on a mock.
    pub field: Option<FieldId>,
}

impl Site {
    pub fn at(program: &Program<'_>, place: Place, field: Option<FieldId>) -> Self {
        Self { file: place.file, line: program.line(place), field }
    }
}

/// Something that production code did for a call in the test's body, and that the test does not check.
#[derive(Debug, Clone)]
pub struct Lapse {
    /// The call in the test.
    pub call: Place,
    /// The statement in production code.
    pub place: Place,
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

/// Where an object that production code built went.
#[derive(Debug, Clone)]
pub enum Recipient {
    Caller,
    Response,
    Mock(MockCall),
    Fake,
}

#[derive(Debug, Clone)]
pub struct MockCall {
    /// As in `shop.Mailer.send`.
    pub method: String,
    /// The test's name for the mock.
    pub mock: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub call: Place,
    pub write: Place,
    /// The call in the test that read the write.
    pub observer: Option<Place>,
    pub user: Place,
    /// Otherwise the value only steers the code at `user`, which the test may notice.
    pub is_asserted: bool,
}

impl Lapse {
    pub fn unchecked(&self) -> Option<&Unchecked> {
        match &self.subject {
            Subject::State(unchecked) | Subject::Unchanged(unchecked) | Subject::Output { unchecked, .. } => {
                Some(unchecked)
            }
            Subject::Effect(_) => None,
        }
    }

    /// The entries of `noticed` that speak of this lapse's statement.
    pub fn sites(&self, program: &Program<'_>) -> [Site; 2] {
        let field = self.unchecked().map(|unchecked| unchecked.field);
        // An output is often built on the line of the mock call that takes it.
        let whole_line = field.filter(|_| matches!(self.subject, Subject::Output { .. }));
        [field, whole_line].map(|field| Site::at(program, self.place, field))
    }
}
