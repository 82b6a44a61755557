//! Mockito: mocks and spies, their stubs, and verification.

use super::calls::{Arguments, Call};
use super::dependence::Use;
use super::heap::{Body, Container, Instance, ObjectId, Shape};
use super::value::{Data, Origin, Value};
use super::{Jump, Machine, Outcome};
use crate::flow::Root;
use crate::library::{Kind, Role};
use crate::resolve::{Base, Place, Type};
use crate::syntax::Name;

#[derive(Debug, Clone, Default)]
pub struct Mocks<'a> {
    pub all: Vec<Mock>,
    pub invocations: Vec<Invocation<'a>>,
    stubs: Vec<Stub<'a>>,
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
    arguments: Arguments<'a>,
    pub place: Place,
    /// The entry that made it, when production code did.
    pub entry: Option<usize>,
    pub is_certain: bool,
    /// It is void, or its result is dropped.
    pub is_for_effect: bool,
    pub is_noticed: bool,
}

#[derive(Debug, Clone)]
struct Stub<'a> {
    mock: usize,
    name: Name,
    patterns: Arguments<'a>,
    answers: Vec<Answer<'a>>,
    is_lenient: bool,
    is_certain: bool,
    uses: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Answer<'a> {
    Value(Value<'a>),
    Computed(Value<'a>),
    Throw(Value<'a>),
    Default,
    Real,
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

    fn stubbed_answer(&mut self, mock: usize, call: &Call<'a>) -> Outcome<'a, Option<Value<'a>>> {
        let invocation = self.mocks.invocations.len() - 1;
        let mut possible: Vec<usize> = Vec::new();
        for stub in (0..self.mocks.stubs.len()).rev() {
            let Stub { mock: owner, name, ref patterns, is_lenient, is_certain, .. } = self.mocks.stubs[stub];
            if (owner, name) != (mock, call.name) {
                continue;
            }
            let fits = self.fits(&patterns.clone(), &call.arguments, call.place)?;
            // Without the value that was matched, another answer would be given.
            self.steer(fits, call.place);
            if fits.truth() != Some(false) {
                let is_strict = self.mocks.has_strict_stubs && !is_lenient && !self.mocks.all[mock].is_lenient;
                let acts = self.mocks.stubs[stub]
                    .answers
                    .iter()
                    .any(|answer| matches!(answer, Answer::Computed(_) | Answer::Throw(_) | Answer::Real));
                self.mocks.invocations[invocation].is_noticed |= is_strict || acts;
                if fits.truth() == Some(true) && is_certain && possible.is_empty() {
                    return self.give_answer(stub, call);
                }
                possible.push(stub);
            }
        }
        let is_spy = self.mocks.all[mock].style == Style::Spy;
        if is_spy && !possible.is_empty() {
            self.roots.insert(Root::Named(call.name));
            return self.opaque(call).map(Some);
        }
        // Arguments that cannot be compared most likely fit the one stub that the test wrote for them.
        let mut joined = if is_spy { return Ok(None) } else { self.default_answer(call.result) };
        for stub in possible {
            let answer = self.maybe(|machine| machine.give_answer(stub, call).map(Option::unwrap_or_default))?;
            joined = answer.map_or(joined, |answer| self.join(joined, answer));
        }
        Ok(Some(joined))
    }

    fn give_answer(&mut self, stub: usize, call: &Call<'a>) -> Outcome<'a, Option<Value<'a>>> {
        let is_certain = self.is_certain();
        let Stub { ref answers, ref mut uses, is_certain: ref mut keeps_order, .. } = self.mocks.stubs[stub];
        let (answers, turn) = (answers.clone(), *uses);
        *uses += 1;
        // After a call that may not have happened, it is not known which of several answers is next.
        *keeps_order &= is_certain || answers.len() == 1;
        if !*keeps_order && answers.len() > 1 {
            answers.iter().for_each(|answer| self.escape(answer.value()));
            return self.opaque(&Call { receiver: None, ..call.clone() }).map(Some);
        }
        let value = match answers.get(turn).or(answers.last()).copied().unwrap_or(Answer::Default) {
            Answer::Value(value) => value,
            Answer::Default => self.default_answer(call.result),
            Answer::Real => return Ok(None),
            Answer::Throw(Value { data: Data::Class(ty), .. }) => {
                return Err(Jump::Throw(if ty.class().is_some() {
                    Data::Present.into()
                } else {
                    self.allocate(ty, Body::Opaque).into()
                }));
            }
            Answer::Throw(exception) => return Err(Jump::Throw(exception)),
            Answer::Computed(code)
                if code
                    .object()
                    .is_some_and(|object| matches!(self[object].body, Body::Mocking(Handle::FirstArgument))) =>
            {
                call.argument(0)
            }
            Answer::Computed(code) if code.object().is_none() => {
                self.opaque(&Call { receiver: None, ..call.clone() })?
            }
            Answer::Computed(code) => {
                let invocation = self.make(Body::Mocking(Handle::Invocation {
                    arguments: self.arena.alloc_slice_copy(&call.arguments),
                }));
                if !self.is_closure(code)
                    && code
                        .object()
                        .and_then(|object| self.class_of(object))
                        .is_none_or(|class| !self.program[class].decl.name.is_empty())
                {
                    call.arguments.iter().for_each(|&argument| self.escape(argument));
                }
                self.apply(code, &[invocation], call.place)?
            }
        };
        Ok(Some(Value { origin: value.origin.with(Origin::INPUT), ..value.converted(call.result) }))
    }

    fn default_answer(&mut self, ty: Type) -> Value<'a> {
        let shape = match ty.library_name().map(|name| name.as_str().trim_start_matches("java.util.")) {
            Some("Optional") => Shape::Optional,
            Some("List" | "Collection" | "java.lang.Iterable") => Shape::Of(Kind::List),
            Some("Set") => Shape::Of(Kind::Set),
            Some("Map") => Shape::Of(Kind::Map),
            _ if ty.unboxed().is_some() => {
                return ty.unboxed().map(|primitive| Data::zero(primitive.into()).into()).unwrap_or_default();
            }
            _ => {
                return if ty.class().is_some() || ty.is("java.lang.String") {
                    Data::Null.into()
                } else {
                    Value::default()
                };
            }
        };
        self.make_container(ty, Container::new(shape, Vec::new()))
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

    fn fits(&mut self, patterns: &[Value<'a>], arguments: &[Value<'a>], place: Place) -> Outcome<'a> {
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

    /// The call in `when(…)` was no real one, and becomes the pattern of a stub.
    fn stub_last_call(&mut self, is_lenient: bool) -> Option<Handle<'a>> {
        let when =
            self.stack.last().map(|top| self.program.place_in(top.method, self.program[top.method].decl.span))?;
        let is_pattern = |made: &mut Invocation<'a>| {
            made.entry.is_none() && made.place.file == when.file && when.span.contains(made.place.span)
        };
        let made = self.mocks.invocations.pop_if(is_pattern)?;
        Some(Handle::Answering { stub: self.add_stub(made.mock, made.name, made.arguments, is_lenient) })
    }

    fn add_stub(&mut self, mock: usize, name: Name, patterns: Arguments<'a>, is_lenient: bool) -> usize {
        self.mocks.stubs.push(Stub {
            mock,
            name,
            patterns,
            answers: Vec::new(),
            is_lenient,
            is_certain: self.is_certain(),
            uses: 0,
        });
        self.mocks.stubs.len() - 1
    }

    fn add_answer(&mut self, stub: usize, answer: Answer<'a>) {
        self.mocks.stubs[stub].answers.push(answer);
        if self[self.mocks.all[self.mocks.stubs[stub].mock].object].has_escaped {
            self.escape(answer.value());
        }
    }

    fn answer(
        &mut self,
        role: Role,
        handle: Option<Handle<'a>>,
        earlier: &[Answer<'a>],
        is_lenient: bool,
        call: &Call<'a>,
    ) -> Option<Handle<'a>> {
        let given = call.arguments.iter().copied();
        let added: Vec<Answer<'a>> = match role {
            Role::AnswerValue => given.map(Answer::Value).collect(),
            Role::AnswerThrow => given.map(Answer::Throw).collect(),
            Role::AnswerComputed if call.arguments.is_empty() => {
                self.roots.insert(Root::Reflection(None));
                vec![Answer::Real]
            }
            Role::AnswerComputed => given.map(Answer::Computed).collect(),
            Role::AnswerNothing => vec![Answer::Default],
            _ => return None,
        };
        self.note_inputs(&call.arguments);
        match handle {
            Some(Handle::Answering { stub }) => added.into_iter().for_each(|answer| self.add_answer(stub, answer)),
            None if call.name.starts_with("then") || call.receiver.is_some() => return None,
            _ => {
                return Some(Handle::Stubbing {
                    answers: self.arena.alloc_slice_copy(&[earlier, &added].concat()),
                    is_lenient,
                    mock: None,
                });
            }
        }
        handle
    }
}

impl<'a> Answer<'a> {
    fn value(self) -> Value<'a> {
        match self {
            Answer::Value(value) | Answer::Computed(value) | Answer::Throw(value) => value,
            Answer::Default | Answer::Real => Value::default(),
        }
    }
}
