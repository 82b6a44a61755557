//! The mocks of a test, their stubs, and the calls made on them.

use std::cell::RefCell;

use super::things::Answer;
use crate::domain::{Body, ObjectId, Origin, Use, Value, WriteId};
use crate::evidence::Unseen;
use crate::interp::{Arguments, Call, State};
use crate::resolve::{MethodId, Place, Type};
use crate::syntax::Name;

#[derive(Clone, Default)]
pub struct Mocks<'a> {
    pub all: RefCell<Vec<Mock>>,
    pub invocations: RefCell<Vec<Invocation<'a>>>,
    pub stubs: RefCell<Vec<Stub<'a>>>,
    /// An unused stub fails a test.
    pub has_strict_stubs: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Mock {
    pub object: ObjectId,
    pub style: Style,
    pub is_lenient: bool,
    /// The field that an annotation made it for, and whether a container injects it in place of a real bean.
    pub field: Option<(Name, bool)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Spy,
    /// It may answer anything, and may check any call.
    Unmodelled,
}

/// A method of a mock, with the arguments of a call or the patterns for them.
#[derive(Debug, Clone)]
pub struct Message<'a> {
    pub mock: usize,
    pub name: Name,
    pub method: Option<MethodId>,
    pub arguments: Arguments<'a>,
}

#[derive(Debug, Clone)]
pub struct Invocation<'a> {
    pub message: Message<'a>,
    /// The call is a write to the mock, and is noticed as any other.
    pub write: WriteId,
    pub written: Value<'a>,
    pub place: Place,
    /// The entry that made it, when production code did.
    pub entry: Option<u32>,
    pub is_certain: bool,
    /// It is void, or its result is dropped.
    pub is_for_effect: bool,
    /// A verification that has a wildcard for every argument.
    pub waved_through: Option<Place>,
    /// One bit for each argument that some stub or verification may read.
    pub read: u32,
}

impl Invocation<'_> {
    pub fn has_read(&self, position: usize) -> bool {
        self.read.checked_shr(position as u32).is_none_or(|bits| bits & 1 == 1)
    }
}

#[derive(Debug, Clone)]
pub struct Stub<'a> {
    pub pattern: Message<'a>,
    pub answers: Vec<Answer<'a>>,
    pub is_lenient: bool,
    pub is_certain: bool,
    /// How many answers it has given, if that is known.
    pub uses: Option<usize>,
}

impl<'a> Message<'a> {
    pub fn of(mock: usize, call: &Call<'a>) -> Self {
        Self { mock, name: call.name, method: call.site.callee.method, arguments: call.arguments.clone() }
    }

    /// False only if they are surely of different methods.
    pub fn may_be_for(&self, state: &State<'a>, other: &Self) -> bool {
        let program = state.program;
        let is_same = |(one, other): (MethodId, MethodId)| one == other || program.overrides(one, other);
        let has_fixed_arity = self.method.or(other.method).is_some_and(|method| !program[method].decl.is_variadic);
        (self.mock, self.name) == (other.mock, other.name)
            && self.method.zip(other.method).is_none_or(is_same)
            && (!has_fixed_arity || self.arguments.len() == other.arguments.len())
    }
}

/// A mock that is not modelled may run its class's own code: a constructor, and whatever is called on it.
pub fn may_be_real(state: &mut State<'_>, ty: Type) {
    let program = state.program;
    if let Some(class) = ty.class() {
        state.log.unseen.extend(program.constructing_code(class).map(Unseen::Method).chain([Unseen::Callbacks(class)]));
    }
}

impl<'a> Mocks<'a> {
    pub fn make(&self, state: &mut State<'a>, ty: Type, style: Style) -> Value<'a> {
        if style == Style::Unmodelled {
            may_be_real(state, ty);
        }
        let object = state.world.allocate(ty, Body::Opaque);
        self.attach(state, object, style)
    }

    pub fn attach(&self, state: &mut State<'a>, object: ObjectId, style: Style) -> Value<'a> {
        let mut all = self.all.borrow_mut();
        state.world[object].mock = Some(all.len() as u32);
        all.push(Mock { object, style, is_lenient: false, field: None });
        Value::from(object).with_origin(Origin::INPUT)
    }

    pub fn get(&self, mock: usize) -> Mock {
        self.all.borrow()[mock]
    }

    pub fn verify_all(&self, state: &mut State<'a>, mock: usize) {
        self.invocations
            .borrow()
            .iter()
            .filter(|made| made.message.mock == mock)
            .for_each(|made| state.world.mark(made.written, Use::Asserted));
    }

    pub fn add_stub(&self, state: &mut State<'a>, pattern: Message<'a>, is_lenient: bool) -> usize {
        let object = self.get(pattern.mock).object;
        state.world.keep(object, pattern.arguments.iter().copied());
        let mut stubs = self.stubs.borrow_mut();
        stubs.push(Stub {
            pattern,
            answers: Vec::new(),
            is_lenient,
            is_certain: state.world.is_certain(),
            uses: Some(0),
        });
        stubs.len() - 1
    }

    pub fn add_answer(&self, state: &mut State<'a>, stub: usize, answer: Answer<'a>) {
        let stub = &mut self.stubs.borrow_mut()[stub];
        stub.answers.push(answer);
        if let Answer::Value(value) | Answer::Computed(value) | Answer::Throw(value) = answer {
            state.world.keep(self.get(stub.pattern.mock).object, [value].into_iter());
        }
    }
}

pub fn mock_in<'a>(state: &State<'a>, value: Value<'a>) -> Option<usize> {
    state.world[value.object()?].mock.map(|mock| mock as usize)
}
