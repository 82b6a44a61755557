//! What is known of one test, as plain data. Source analysis and a trace both produce it, and only `rules` judges it.

mod remarks;
mod renumbered;

use serde::{Deserialize, Serialize};

use crate::resolve::{ClassId, FieldId, FileId, MethodId, Place, Program, Type};
use crate::syntax::{Name, NodeId};
pub use remarks::{Content, Glance, Reading, Remark, Throw, Wildcard};

#[derive(Debug, Default, Clone)]
pub struct Evidence {
    /// What production code did for calls in the body, and that no oracle is known to check.
    pub deeds: Vec<Deed>,
    /// The statements whose removal this test may notice, sorted.
    pub noticed: Vec<Site>,
    /// Writes in the body that the test checks, for `explain`.
    pub checks: Vec<Check>,
    /// What holds of every invocation. None until one has run.
    pub remarks: Option<Vec<Remark>>,
    /// Code that the test may run unseen.
    pub unseen: Vec<Unseen>,
    /// Why the test may have done more than `deeds` holds.
    pub unknown: Option<Doubt>,
    /// A call in the body leaves some write unchecked, exempt or not.
    pub is_inadequate_by_the_letter: bool,
    pub is_traced: bool,
}

impl Evidence {
    pub fn remarks(&self) -> &[Remark] {
        self.remarks.as_deref().unwrap_or_default()
    }

    pub fn throws(&self) -> impl Iterator<Item = &Throw> {
        self.remarks().iter().filter_map(Remark::throw)
    }

    /// Adds another invocation of the same test.
    pub fn absorb(&mut self, other: Self) {
        self.deeds.extend(other.deeds);
        self.checks.extend(other.checks);
        self.noticed.extend(other.noticed);
        self.noticed.sort_unstable();
        self.noticed.dedup();
        match (&mut self.remarks, other.remarks) {
            (Some(own), others) => own.retain(|remark| others.iter().flatten().any(|other| other == remark)),
            (none, others) => *none = others,
        }
        self.unseen.extend(other.unseen);
        self.unknown = self.unknown.or(other.unknown);
        self.is_inadequate_by_the_letter |= other.is_inadequate_by_the_letter;
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Doubt {
    pub reason: Reason,
    /// The call or write that it is about.
    pub place: Option<Place>,
}

/// Why a test has no verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    TooLong,
    ExpectedToFail,
    Skipped,
    UnreadableFile,
    Unfollowed,
    Undecided,
    Escaped,
    InternalError,
    Ordered,
    OnlyCoverage,
}

impl Reason {
    pub fn text(self) -> &'static str {
        match self {
            Self::TooLong => "too long to follow",
            Self::ExpectedToFail => "source analysis expects it to fail",
            Self::Skipped => "disabled, skipped or never run",
            Self::UnreadableFile => "uses a file that was skipped",
            Self::Unfollowed => "calls code that cannot be followed",
            Self::Undecided => "a write depends on an undecided condition",
            Self::Escaped => "a library has the written object",
            Self::InternalError => "an error in assertgap",
            Self::Ordered => "a later test may check its writes",
            Self::OnlyCoverage => "the trace has only its coverage",
        }
    }
}

/// A statement of production code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site {
    pub file: FileId,
    pub line: u32,
    /// None stands for every statement of the line: a change inside a container, or a call on a mock.
    pub field: Option<FieldId>,
    /// It is no statement, but the result of the method that is declared on the line.
    pub is_result: bool,
}

impl Site {
    pub fn at(program: &Program<'_>, place: Place, field: Option<FieldId>) -> Self {
        Self { file: place.file, line: program.line(place), field, is_result: false }
    }

    pub fn result_of(program: &Program<'_>, method: MethodId) -> Self {
        Self { is_result: true, ..Self::at(program, program.place_in(method, program[method].decl.name_span), None) }
    }
}

/// One thing that production code did for one call in the test's body.
#[derive(Debug, Clone)]
pub struct Deed {
    /// The call in the test.
    pub call: Place,
    /// The statement in production code. A plain setter's write belongs to the statement that calls the setter.
    pub place: Place,
    /// The assignment inside that setter or a constructor, where `place` is its caller.
    pub assignment: Option<Place>,
    /// The class of the method through which the call came in, and whether that method has a result.
    pub entry: Option<ClassId>,
    pub is_query: bool,
    pub act: Act,
    pub circumstances: Circumstances,
    /// Why it may not have happened, or may be checked after all.
    pub doubt: Option<Reason>,
}

#[derive(Debug, Clone)]
pub enum Act {
    /// It changed a field of an object that was there before the call.
    Write(Write),
    /// It stored the value that was already there, and the test then asserted it.
    Rewrite(Write),
    /// It filled in a field of an object that it made and gave out.
    Output(Output),
    /// The same for an object of a library, or for a map.
    Property(Property),
    /// It called a mock for its effect.
    Call(MockCall),
}

/// Facts about a deed that may exempt it. A trace keeps no write of which any holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Circumstances {
    pub is_overwritten: bool,
    /// The value comes from a clock or a random source.
    pub is_volatile: bool,
    /// The value owes nothing to the test's inputs or stubs.
    pub is_constant: bool,
    /// It stores null in an array.
    pub frees_a_slot: bool,
    /// The test goes on to pass the object in, or a helper fills it in for the test.
    pub is_arrangement: bool,
}

#[derive(Debug, Clone)]
pub struct Write {
    pub field: FieldId,
    /// None if the test cannot reach the object after the call.
    pub route: Option<Route>,
    /// The methods of the route's first object that were seen to write the field: a name, and whether it takes nothing.
    pub writers: Vec<(String, bool)>,
}

/// The way from something that the test can name to a written field.
#[derive(Debug, Clone)]
pub struct Route {
    /// A variable, or the class of a static field.
    pub start: Option<String>,
    pub declared: Type,
    /// The class of each object on the way, with the field that leads on. The last is the written one.
    pub steps: Vec<(ClassId, FieldId)>,
    /// How many of those objects come before any container, so that a chain of getters can name them.
    pub named: usize,
}

#[derive(Debug, Clone)]
pub struct Output {
    pub class: ClassId,
    pub field: FieldId,
    /// The test's name for the object.
    pub variable: Option<String>,
    pub recipient: Recipient,
}

#[derive(Debug, Clone)]
pub struct Property {
    /// The binary name of the object's class.
    pub owner: String,
    /// The property, or the key of a map.
    pub name: String,
    pub variable: Option<String>,
    pub recipient: Recipient,
}

/// Where an object that production code built went.
#[derive(Debug, Clone)]
pub enum Recipient {
    Caller,
    Response,
    Mock(MockCall),
    Fake,
}

#[derive(Debug, Clone, PartialEq)]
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

/// Code that may run without being followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Unseen {
    /// A method, or its override in any class that has instances.
    Method(MethodId),
    Lambda(MethodId, NodeId),
    /// Any method of this name in a class that has instances.
    Named(Name),
    /// The class has instances.
    Instance(ClassId),
    /// The JDK has an instance, and may call the methods that it knows of.
    Callbacks(ClassId),
    /// Any method of the class.
    Class(ClassId),
    /// A library has the class or an instance. It may call any method that is not private, of its fields' types too.
    Bean(ClassId),
    /// Any method of a class that has instances, with this many parameters if that is known.
    Reflection(Option<u32>),
    /// What a container calls by itself: constructors, listeners, filters and the like.
    Application,
    /// The handlers of HTTP requests with this verb, or with any.
    Requests(Option<Name>),
}
