//! A call, and the ways in which running code can end.

use std::sync::LazyLock;

use smallvec::SmallVec;

use crate::domain::Value;
use crate::evidence::Reason;
use crate::library::Role;
use crate::ops::{CallSite, Label};
use crate::resolve::Place;
use crate::syntax::Name;

pub type Arguments<'a> = SmallVec<[Value<'a>; 4]>;

pub type Outcome<'a, T = Value<'a>> = Result<T, Jump<'a>>;

#[derive(Clone)]
pub struct Call<'a> {
    pub name: Name,
    pub site: &'a CallSite,
    pub receiver: Option<Value<'a>>,
    pub arguments: Arguments<'a>,
    pub place: Place,
}

/// A way in which code ends, other than by reaching its end.
#[derive(Debug, Clone, Copy)]
pub enum Jump<'a> {
    Return(Value<'a>),
    Exit(Label),
    Throw(Value<'a>),
    /// Every path from here has already been recorded as pending, or would fail the test.
    Gone,
    /// The code cannot be analysed.
    Stop(Reason),
}

impl<'a> Call<'a> {
    /// A call that no source spells out.
    pub fn implicit(name: Name, receiver: Option<Value<'a>>, arguments: &[Value<'a>], place: Place) -> Self {
        static NOWHERE: LazyLock<CallSite> = LazyLock::new(CallSite::default);
        Self { name, site: &NOWHERE, receiver, arguments: Arguments::from_slice(arguments), place }
    }

    pub fn argument(&self, index: usize) -> Value<'a> {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    pub fn operands(&self) -> impl Iterator<Item = Value<'a>> {
        self.receiver.into_iter().chain(self.arguments.iter().copied())
    }

    /// The library type that has the method, or nothing.
    pub fn owner(&self) -> &'static str {
        self.site.callee.owner.map(|owner| owner.as_str()).unwrap_or_default()
    }

    pub fn role(&self) -> Option<Role> {
        self.site.callee.role()
    }

    pub fn on(&self, receiver: Option<Value<'a>>) -> Self {
        Self { receiver, ..self.clone() }
    }
}

impl<'a> Jump<'a> {
    pub fn value(self) -> Value<'a> {
        match self {
            Jump::Return(value) | Jump::Throw(value) => value,
            _ => Value::default(),
        }
    }
}
