//! Mockito's stubs, and the answers that they give.

use super::calls::{Arguments, Call};
use super::heap::{Body, Container, Shape};
use super::mocks::{Handle, Invocation, Style};
use super::value::{Data, Origin, Value};
use super::{Jump, Machine, Outcome};
use crate::flow::Root;
use crate::library::{Kind, Role};
use crate::resolve::Type;
use crate::syntax::Name;

#[derive(Debug, Clone)]
pub struct Stub<'a> {
    pub mock: usize,
    pub name: Name,
    patterns: Arguments<'a>,
    pub answers: Vec<Answer<'a>>,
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

impl<'a> Answer<'a> {
    pub fn value(self) -> Value<'a> {
        match self {
            Answer::Value(value) | Answer::Computed(value) | Answer::Throw(value) => value,
            Answer::Default | Answer::Real => Value::default(),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn stubbed_answer(&mut self, mock: usize, call: &Call<'a>) -> Outcome<'a, Option<Value<'a>>> {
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

    /// The call in `when(…)` was no real one, and becomes the pattern of a stub.
    pub fn stub_last_call(&mut self, is_lenient: bool) -> Option<Handle<'a>> {
        let when =
            self.stack.last().map(|top| self.program.place_in(top.method, self.program[top.method].decl.span))?;
        let is_pattern = |made: &mut Invocation<'a>| {
            made.entry.is_none() && made.place.file == when.file && when.span.contains(made.place.span)
        };
        let made = self.mocks.invocations.pop_if(is_pattern)?;
        Some(Handle::Answering { stub: self.add_stub(made.mock, made.name, made.arguments, is_lenient) })
    }

    pub fn add_stub(&mut self, mock: usize, name: Name, patterns: Arguments<'a>, is_lenient: bool) -> usize {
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

    pub fn add_answer(&mut self, stub: usize, answer: Answer<'a>) {
        self.mocks.stubs[stub].answers.push(answer);
        if self[self.mocks.all[self.mocks.stubs[stub].mock].object].has_escaped {
            self.escape(answer.value());
        }
    }

    pub fn answer(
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
