//! Mockito: mocks and spies, the calls made on them, and verification.

use super::calls::{Arguments, Call};
use super::dependence::Use;
use super::heap::{Body, Instance, ObjectId};
use super::stubs::{Answer, Stub};
use super::value::{Data, Value};
use super::{Machine, Outcome};
use crate::flow::Root;
use crate::library::Role;
use crate::resolve::{Base, Place, Type};
use crate::syntax::Name;

#[derive(Debug, Clone, Default)]
pub struct Mocks<'a> {
    pub all: Vec<Mock>,
    pub invocations: Vec<Invocation<'a>>,
    pub stubs: Vec<Stub<'a>>,
    pub has_strict_stubs: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Mock {
    pub object: ObjectId,
    pub style: Style,
    pub is_lenient: bool,
    /// A container injects it in place of a real bean.
    pub is_bean: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Spy,
    /// It may answer anything, and may check any call.
    Unmodelled,
}

#[derive(Debug, Clone)]
pub struct Invocation<'a> {
    pub mock: usize,
    pub name: Name,
    pub arguments: Arguments<'a>,
    pub place: Place,
    /// The entry that made it, when production code did.
    pub entry: Option<usize>,
    pub is_certain: bool,
    /// It is void, or its result is dropped.
    pub is_for_effect: bool,
    pub is_noticed: bool,
}

/// What Mockito's fluent calls return to each other.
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

impl<'a> Machine<'a> {
    pub fn make_mock(&mut self, ty: Type, style: Style) -> Value<'a> {
        if style == Style::Unmodelled {
            self.roots.extend(ty.class().filter(|&class| !self.program[class].is_interface()).map(Root::Class));
        }
        let object = self.allocate(ty, Body::Opaque);
        self.attach_mock(object, style)
    }

    pub fn attach_mock(&mut self, object: ObjectId, style: Style) -> Value<'a> {
        self[object].mock = Some(self.mocks.all.len());
        self.mocks.all.push(Mock { object, style, is_lenient: false, is_bean: false });
        Value::input(Data::Object(object))
    }

    pub fn mock_objects(&self) -> impl Iterator<Item = Value<'a>> {
        self.mocks.all.iter().map(|mock| mock.object.into())
    }

    pub fn verify_all(&mut self, mock: usize) {
        self.mocks.invocations.iter_mut().filter(|made| made.mock == mock).for_each(|made| made.is_noticed = true);
    }

    /// What escapes with a mock: all that it was given, and all that it may answer.
    pub fn release_mock(&mut self, mock: usize) -> Vec<Value<'a>> {
        self.verify_all(mock);
        let given = self
            .mocks
            .invocations
            .iter()
            .filter(|made| made.mock == mock)
            .flat_map(|made| made.arguments.iter().copied());
        let answers = self.mocks.stubs.iter().filter(|stub| stub.mock == mock).flat_map(|stub| &stub.answers);
        given.chain(answers.map(|answer| answer.value())).collect()
    }

    pub fn call_handle(&mut self, handle: Handle<'a>, call: &Call<'a>) -> Outcome<'a> {
        match (handle, call.callee.role()) {
            (Handle::Verifying { mock }, _) => self.verify(mock, call),
            (Handle::Stubbing { answers, is_lenient, mock: Some(mock) }, _) => {
                let stub = self.add_stub(mock, call.name, call.arguments.clone(), is_lenient);
                answers.iter().for_each(|&answer| self.add_answer(stub, answer));
                Ok(Value::default())
            }
            (Handle::Invocation { arguments }, _) => {
                match (call.name.starts_with("getArgument"), call.arguments.first()) {
                    (true, Some(index)) if index.integer().is_some() => {
                        Ok(index.integer().and_then(|index| arguments.get(index as usize)).copied().unwrap_or_default())
                    }
                    (true, None) => Ok(self.make_array(Type::default(), arguments.to_vec())),
                    _ => self.opaque(&Call { arguments: arguments.into(), ..call.clone() }),
                }
            }
            (_, Some(role)) => self.call_mocking(role, Some(handle), call),
            _ => self.opaque(call),
        }
    }

    pub fn call_mocking(&mut self, role: Role, handle: Option<Handle<'a>>, call: &Call<'a>) -> Outcome<'a> {
        let (earlier, is_lenient) = if let Some(Handle::Stubbing { answers, is_lenient, .. }) = handle {
            (answers, is_lenient)
        } else {
            (&[][..], false)
        };
        let next = match role {
            Role::Mock | Role::StrictMock | Role::Spy => return self.create_mock(role, call),
            Role::Lenient => Some(Handle::Stubbing { answers: earlier, is_lenient: true, mock: None }),
            Role::AnswerFirstArgument => Some(Handle::FirstArgument),
            Role::Stub if earlier.is_empty() => self.stub_last_call(is_lenient),
            Role::Stub => self.mock_in(call.argument(0)).map(|mock| Handle::Stubbing {
                answers: earlier,
                is_lenient,
                mock: Some(mock),
            }),
            Role::Verify => {
                let subject = call.receiver.and_then(Value::object).and_then(|object| {
                    if let Body::Chain { subject, .. } = self[object].body { Some(subject) } else { None }
                });
                self.mock_in(call.argument(0))
                    .or(subject.and_then(|subject| self.mock_in(subject)))
                    .map(|mock| Handle::Verifying { mock })
            }
            Role::ResetMock => {
                for mock in call.arguments.iter().filter_map(|&argument| self.mock_in(argument)).collect::<Vec<_>>() {
                    self.mocks
                        .stubs
                        .iter_mut()
                        .filter(|stub| stub.mock == mock && call.name == "reset")
                        .for_each(|stub| stub.name = Name::default());
                    self.verify_all(mock);
                }
                return Ok(Value::default());
            }
            _ => self.answer(role, handle, earlier, is_lenient, call),
        };
        next.map(|next| Ok(self.make(Body::Mocking(next)))).unwrap_or_else(|| self.opaque(call))
    }

    /// Answers a call on a mock. None if it is a spy's, and the real method runs.
    pub fn call_mock(&mut self, mock: usize, call: &Call<'a>) -> Outcome<'a, Option<Value<'a>>> {
        let Mock { object, style, .. } = self.mocks.all[mock];
        let is_pattern = call.arguments.iter().any(|&argument| self.matcher(argument).is_some());
        if matches!(call.name.as_str(), "equals" | "hashCode" | "getClass" | "toString") && !is_pattern {
            return Ok(None);
        }
        if style == Style::Unmodelled {
            return self.opaque(&Call { receiver: None, ..call.clone() }).map(Some);
        }
        if self.entry.is_none() {
            self.note_inputs(&call.arguments);
        }
        let is_void = call.result.base == Base::Void;
        self.mocks.invocations.push(Invocation {
            mock,
            name: call.name,
            arguments: call.arguments.clone(),
            place: call.place,
            entry: self.entry.filter(|_| self.in_production()),
            is_certain: self.is_certain(),
            is_for_effect: (call.is_dropped || is_void)
                && style == Style::Plain
                && call.callee.role() != Some(Role::Ignore),
            is_noticed: self[object].has_escaped,
        });
        if self[object].has_escaped {
            call.arguments.iter().for_each(|&argument| self.escape(argument));
        } else if style == Style::Plain {
            self.hand_to_mock(self.mocks.invocations.len() - 1, call);
        }
        if is_pattern { Ok(Some(Value::default())) } else { self.stubbed_answer(mock, call) }
    }

    fn verify(&mut self, mock: usize, call: &Call<'a>) -> Outcome<'a> {
        if self[self.mocks.all[mock].object].has_escaped || self.mocks.all[mock].style == Style::Unmodelled {
            self.release_within_reach();
            call.arguments.iter().for_each(|&pattern| self.capture(pattern, Value::default(), false));
            call.arguments.iter().for_each(|&pattern| self.escape(pattern));
        }
        for index in 0..self.mocks.invocations.len() {
            let made = self.mocks.invocations[index].clone();
            if (made.mock, made.name) != (mock, call.name) {
                continue;
            }
            let fits = self.fits(&call.arguments, &made.arguments, call.place)?;
            self.dependences.mark(fits.dependence, Use::Asserted, call.place);
            if fits.truth() != Some(false) {
                self.mocks.invocations[index].is_noticed = true;
                for (&pattern, &argument) in call.arguments.iter().zip(&made.arguments) {
                    self.capture(pattern, argument, made.is_certain && call.arguments.len() == made.arguments.len());
                }
            }
        }
        Ok(Value::default())
    }

    pub fn fits(&mut self, patterns: &[Value<'a>], arguments: &[Value<'a>], place: Place) -> Outcome<'a> {
        if patterns.len() != arguments.len() {
            // Another overload, or variadic arguments.
            arguments.iter().for_each(|&argument| self.expose(argument, Use::Steered, place));
            return Ok(Data::Present.into());
        }
        let mut result = Value::from(Data::Bool(true));
        for (&pattern, &argument) in patterns.iter().zip(arguments) {
            let is_whole =
                |value: Value<'a>| value.integer().map(Data::Long).map_or(value, |whole| value.becoming(whole));
            let wanted =
                if let Some(super::matchers::Matcher::Equal(inner)) = self.matcher(pattern) { *inner } else { pattern };
            let one = self.matches(
                is_whole(wanted),
                if self.matcher(wanted).is_some() { argument } else { is_whole(argument) },
                place,
            )?;
            result = self.both(result, one);
        }
        Ok(result)
    }

    fn create_mock(&mut self, role: Role, call: &Call<'a>) -> Outcome<'a> {
        let mocked = call
            .arguments
            .iter()
            .find_map(|argument| if let Data::Class(ty) = argument.data { Some(ty) } else { None });
        let has_settings =
            call.arguments.iter().any(|argument| !matches!(argument.data, Data::Class(_) | Data::Text(_)));
        match (
            role,
            call.argument(0).object().filter(|&object| self.instance(object).is_some()),
            mocked.and_then(Type::class),
        ) {
            // A spy is a copy of its object.
            (Role::Spy, Some(original), _) => {
                let copy = self.allocate(self[original].ty, self[original].body.clone());
                Ok(self.attach_mock(copy, Style::Spy))
            }
            (Role::Spy, _, Some(class)) if self.program[class].is_concrete() => {
                let made = self.construct(
                    class,
                    Instance::default(),
                    &self.internal_call(Some(class), "new", Arguments::new(), call.place),
                )?;
                Ok(made.object().map_or(made, |object| self.attach_mock(object, Style::Spy)))
            }
            (Role::Spy, ..) => self.opaque(call),
            _ => {
                call.arguments
                    .iter()
                    .filter(|argument| argument.object().is_some())
                    .for_each(|&argument| self.escape(argument));
                Ok(self.make_mock(
                    mocked.unwrap_or_default(),
                    if role == Role::Mock && !has_settings { Style::Plain } else { Style::Unmodelled },
                ))
            }
        }
    }

    fn mock_in(&self, value: Value<'a>) -> Option<usize> {
        self[value.object()?].mock
    }
}
