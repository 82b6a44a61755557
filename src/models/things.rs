//! The objects that models hand to the code under test, as plain data.

use std::cell::RefCell;

use crate::domain::{Body, ObjectId, Value};
use crate::interp::State;
use crate::resolve::{Primitive, Type};

#[derive(Clone, Default)]
pub struct Things<'a>(RefCell<Vec<Thing<'a>>>);

#[derive(Debug, Clone, Copy)]
pub enum Thing<'a> {
    View(View),
    /// Without a cursor, its position is not known.
    Iterator(View, Option<Cursor>),
    /// An entry of `map`, as it was when it was read.
    Entry {
        map: Option<ObjectId>,
        key: Value<'a>,
        value: Value<'a>,
    },
    Stream(&'a Stream<'a>),
    Collector(Collector<'a>),
    Order(&'a Order<'a>),
    /// A `StringReader`, with the text that is left and the text that was left at its mark.
    Reader {
        rest: Value<'a>,
        marked: Value<'a>,
    },
    Exception {
        message: Value<'a>,
        cause: Value<'a>,
    },
    Chain(Chain<'a>),
    Matcher(Matcher<'a>),
    /// With what it has captured, and whether that list is exact.
    Captor(&'a [Value<'a>], bool),
    Handle(Handle<'a>),
    Web(Web<'a>),
}

/// A container, a wrapper around one, or the keys, values or entries of a map.
#[derive(Debug, Clone, Copy)]
pub struct View {
    pub of: ObjectId,
    pub part: Part,
    pub is_read_only: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Keys,
    Values,
    Entries,
}

#[derive(Debug, Clone, Copy)]
pub struct Cursor {
    pub next: usize,
    /// The position that `remove` and `set` apply to.
    pub last: Option<usize>,
    /// Of the container, when the iterator last saw it.
    pub version: u32,
}

/// A pipeline, which runs only when its last operation asks.
#[derive(Debug, Clone, Copy)]
pub enum Stream<'a> {
    Source(Value<'a>),
    Map(&'a Stream<'a>, Value<'a>, Option<Primitive>),
    FlatMap(&'a Stream<'a>, Value<'a>),
    Filter(&'a Stream<'a>, Value<'a>),
    Sorted(&'a Stream<'a>, Value<'a>),
    Distinct(&'a Stream<'a>),
}

#[derive(Debug, Clone, Copy)]
pub enum Collector<'a> {
    List,
    Set,
    Map(Value<'a>, Value<'a>),
    Into(Value<'a>),
    Joining(Value<'a>),
}

/// A comparator that the JDK has put together.
#[derive(Debug, Clone, Copy)]
pub enum Order<'a> {
    Natural,
    By(Value<'a>),
    Reversed(&'a Order<'a>),
}

/// A fluent assertion.
#[derive(Debug, Clone, Copy, Default)]
pub struct Chain<'a> {
    pub subject: Value<'a>,
    /// Equality is field by field, but for the fields in this list.
    pub compares_fields: Option<&'a [&'a str]>,
}

#[derive(Debug, Clone, Copy)]
pub enum Matcher<'a> {
    Any,
    /// Anything but null, of this type if one is given.
    Typed(Option<Type>),
    /// Accepts some values, by identity or type.
    Shallow,
    Equal(Value<'a>),
    /// `not`, and any matcher that wraps one other.
    Around(Value<'a>),
    Predicate(Value<'a>),
    Property(&'a str),
    Deep,
}

/// What Mockito's fluent calls return to each other. Its numbers are indexes into the mocks and the stubs.
#[derive(Debug, Clone, Copy)]
pub enum Handle<'a> {
    /// After `when(mock.call())`.
    Answering {
        stub: usize,
    },
    /// After `lenient()` or `doReturn(…)`, and with a mock once `when(mock)` has named it.
    Stubbing {
        answers: &'a [Answer<'a>],
        is_lenient: bool,
        mock: Option<usize>,
    },
    Verifying {
        mock: usize,
    },
    FirstArgument,
    /// What an answer is given.
    Invocation {
        arguments: &'a [Value<'a>],
    },
}

#[derive(Debug, Clone, Copy)]
pub enum Answer<'a> {
    Value(Value<'a>),
    Computed(Value<'a>),
    Throw(Value<'a>),
    Default,
    Real,
}

#[derive(Debug, Clone, Copy)]
pub enum Web<'a> {
    /// A client, or a request on its way. Without controllers it reaches the application's own.
    Request {
        controllers: Option<&'a [Value<'a>]>,
        verb: &'a str,
        url: Option<&'a str>,
    },
    /// What a handler returned. The expectation that comes next may read the body only if `reads_body`.
    Response {
        body: Value<'a>,
        reads_body: bool,
    },
    Expectation(Reads<'a>),
    /// A `ResponseEntity`, or its builder.
    Entity(Value<'a>),
}

#[derive(Debug, Clone, Copy)]
pub enum Reads<'a> {
    Nothing,
    Path(&'a str),
    All,
}

impl<'a> Things<'a> {
    pub fn make(&self, state: &mut State<'a>, thing: Thing<'a>) -> Value<'a> {
        self.make_as(state, Type::default(), thing)
    }

    pub fn make_as(&self, state: &mut State<'a>, ty: Type, thing: Thing<'a>) -> Value<'a> {
        let mut all = self.0.borrow_mut();
        let object = state.world.allocate(ty, Body::Modelled(all.len() as u32));
        all.push(thing);
        state.world[object].is_active = matches!(thing, Thing::Iterator(..) | Thing::Stream(_) | Thing::Reader { .. });
        match thing {
            Thing::View(view) | Thing::Iterator(view, _) => state.world.keep(object, [view.of.into()].into_iter()),
            Thing::Entry { map, key, value } => {
                state.world.keep(object, map.map(Value::from).into_iter().chain([key, value]))
            }
            Thing::Stream(&Stream::Source(source)) => state.world.keep(object, [source].into_iter()),
            Thing::Chain(Chain { subject: held, .. }) | Thing::Web(Web::Response { body: held, .. }) => {
                state.world.keep(object, [held].into_iter())
            }
            Thing::Handle(Handle::Invocation { arguments }) => state.world.keep(object, arguments.iter().copied()),
            _ => {}
        }
        object.into()
    }

    #[inline]
    pub fn of(&self, state: &State<'a>, value: Value<'a>) -> Option<Thing<'a>> {
        if let Body::Modelled(index) = state.world[value.object()?].body {
            Some(self.0.borrow()[index as usize])
        } else {
            None
        }
    }

    pub fn replace(&self, state: &State<'a>, object: ObjectId, thing: Thing<'a>) {
        if let Body::Modelled(index) = state.world[object].body {
            self.0.borrow_mut()[index as usize] = thing;
        }
    }

    /// The container that a value is, or shows.
    pub fn view(&self, state: &State<'a>, value: Value<'a>) -> Option<View> {
        let of = value.object().filter(|&object| state.world[object].mock.is_none())?;
        match (state.world[of].container(), self.of(state, value)) {
            (Some(container), _) => Some(View { of, part: Part::Whole, is_read_only: container.is_read_only }),
            (_, Some(Thing::View(view))) => Some(view),
            _ => None,
        }
    }
}
