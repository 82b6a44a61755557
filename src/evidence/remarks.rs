//! How a test's oracles fared when its source was run. A trace has no such facts, and leaves these in place.

use super::MockCall;
use crate::resolve::{MethodId, Place, Program, Type};

#[derive(Debug, Clone, PartialEq)]
pub enum Remark {
    /// An assertion in the test's own method, which no path reaches.
    Idle(Place),
    /// A call that compares values whose types can never be equal.
    Mismatch(Place),
    /// An expectation whose failure message is the very message of the exception.
    MessageAsText(Place),
    /// An assertion that a collection equals itself, after production code changed it.
    Aliased(Place),
    /// The test calls a mock itself, here first, and no production code does any work.
    OnlyMocks(Place),
    Wildcard(Wildcard),
    Glance(Glance),
    Throw(Throw),
    /// What the test threw when it was run again without its only [`Remark::Throw`].
    SecondThrow(Throw),
}

/// A verification that accepts anything, for an argument that comes from the test's inputs and that nothing else reads.
#[derive(Debug, Clone, PartialEq)]
pub struct Wildcard {
    pub verification: Place,
    pub call: MockCall,
    /// Counted from zero.
    pub position: usize,
}

/// A result of which the test reads only an outline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glance {
    pub call: Place,
    /// The production method that ran, if it is known.
    pub method: Option<MethodId>,
    pub reading: Reading,
    pub content: Content,
    pub has_arguments: bool,
    /// The test asserts on no other value, but for outlines.
    pub is_all: bool,
    /// An earlier statement calls production code for its effect.
    pub follows_a_command: bool,
    /// An earlier call in the body changed the object that answers.
    pub follows_a_write: bool,
}

/// In rising order of what it shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// It is stored, and never read.
    Nothing,
    /// That an object which the test has just made is not null.
    NewObject,
    NotNull,
    Type,
    /// Something holds of each item, however few there are.
    Every,
    Status,
    /// The status of a response that a test client got.
    Response,
    Sign,
    Size,
    /// Which items it has, in any order.
    Members,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Code that was not followed made it.
    Unseen,
    /// Null, or a value that owes nothing to the test's inputs, or that comes from a clock.
    Fixed,
    /// An object that was there before the call.
    Old { is_stubbed: bool },
    /// A text, a number or an object that the call made from the test's inputs.
    Made,
    /// A collection, an array or an `Optional` that the call made.
    Items { count: usize, are_made: bool, are_sorted: bool },
}

/// An exception that surely left a call in the test's body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Throw {
    pub call: Place,
    /// A `throw` statement, or the expression that the JVM or a library refused.
    pub origin: Place,
    pub ty: Type,
}

impl Remark {
    pub fn throw(&self) -> Option<&Throw> {
        if let Self::Throw(throw) = self { Some(throw) } else { None }
    }
}

impl Throw {
    /// Whether it comes from a `throw` statement.
    pub fn is_written(&self, program: &Program<'_>) -> bool {
        program.text(self.origin).split(|letter: char| !letter.is_alphanumeric()).next() == Some("throw")
    }
}
