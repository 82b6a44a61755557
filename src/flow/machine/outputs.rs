//! The objects that production code builds and hands out, and the calls that it makes on mocks for their effect.

use rustc_hash::FxHashMap;

use super::calls::Call;
use super::conclusion::InputTimes;
use super::heap::ObjectId;
use super::mocks::Invocation;
use super::naming::Names;
use super::state::{Change, Write};
use super::value::Value;
use super::{Machine, Phase};
use crate::flow::edges::has_callbacks;
use crate::flow::{Lapse, MockCall, Recipient, Subject, Unchecked, View, is_builder};
use crate::library;
use crate::project::Role;
use crate::resolve::{ClassId, Program, Type};
use crate::syntax::MethodKind;

#[derive(Debug, Clone, Copy)]
pub struct HandedOut {
    object: ObjectId,
    entry: usize,
    to: Destination,
}

#[derive(Debug, Clone, Copy)]
pub enum Destination {
    Caller,
    Response,
    /// An index into the invocations.
    Mock(usize),
    Fake,
}

impl<'a> Machine<'a> {
    pub fn hand_out(&mut self, value: Value<'a>, entry: Option<usize>, to: Destination) {
        if let Some((object, entry)) =
            value.object().zip(entry).filter(|_| self.phase == Phase::Body && self.is_certain())
        {
            self.handed_out.push(HandedOut { object, entry, to });
        }
    }

    pub fn hand_to_mock(&mut self, invocation: usize, call: &Call<'a>) {
        if self.in_production() && !self.is_exempt_mock(&self.mocks.invocations[invocation]) {
            call.arguments
                .iter()
                .for_each(|&argument| self.hand_out(argument, self.entry, Destination::Mock(invocation)));
        }
    }

    pub fn hand_to_fake(&mut self, call: &Call<'a>) {
        if call.receiver.is_some_and(|receiver| !self.is_closure(receiver)) {
            call.arguments.iter().for_each(|&argument| self.hand_out(argument, self.entry, Destination::Fake));
        }
    }

    pub fn may_have_outputs(&self) -> bool {
        self.writes.iter().any(|write| self.is_open_output(write))
    }

    pub fn unchecked_outputs(&self, viewer: ClassId, names: &Names, inputs: &InputTimes) -> Vec<Lapse> {
        let outputs = self.outputs(inputs);
        let mut last_writes: FxHashMap<_, usize> = FxHashMap::default();
        last_writes.extend(self.writes.iter().enumerate().map(|(index, write)| (write.holder, index)));
        let lapse = |(index, write): (usize, &Write)| {
            let (object, field) =
                write.holder.filter(|_| self.is_open_output(write) && last_writes[&write.holder] == index)?;
            let (output, object) = object.and_then(|object| Some((outputs.get(&object)?, object)))?;
            let view = View { class: self.class_of(object)?, declared: Type::default(), viewer };
            let unchecked = Unchecked {
                field,
                receiver: self.variable_of(names, object),
                observers: vec![self.flow.accessor(view, field)?.0],
            };
            let recipient = match output.to {
                Destination::Caller => Recipient::Caller,
                Destination::Response => Recipient::Response,
                Destination::Fake => Recipient::Fake,
                Destination::Mock(invocation) => {
                    Recipient::Mock(self.mock_call(&self.mocks.invocations[invocation], names))
                }
            };
            Some(Lapse {
                call: self.entries[output.entry].call,
                place: write.supplier?,
                subject: Subject::Output { unchecked, recipient },
            })
        };
        self.writes.iter().enumerate().filter_map(lapse).collect()
    }

    pub fn unverified_calls(&self) -> Vec<&Invocation<'a>> {
        let is_open = |made: &&Invocation<'a>| {
            made.is_for_effect
                && made.is_certain
                && !made.is_noticed
                && made.entry.is_some_and(|entry| self.entries[entry].phase == Phase::Body)
                && !self.is_exempt_mock(made)
        };
        self.mocks.invocations.iter().filter(is_open).collect()
    }

    pub fn effect_lapse(&self, made: &Invocation<'a>, names: &Names) -> Option<Lapse> {
        let call = self.entries[made.entry?].call;
        (self.program[made.place.file].source.role == Role::Production).then(|| Lapse {
            call,
            place: made.place,
            subject: Subject::Effect(self.mock_call(made, names)),
        })
    }

    fn is_open_output(&self, write: &Write) -> bool {
        write.change == Change::Assignment
            && write.entry.is_some_and(|entry| self.entries[entry].phase == Phase::Body)
            && write.supplier.is_some_and(|place| self.program[place.file].source.role == Role::Production)
            && write.is_certain
            && write.origin.is_input
            && !write.origin.is_volatile
            && !self.dependences.node(write.node).is_noticed()
    }

    /// Each data object that was built for a call and left it, by itself or inside another.
    fn outputs(&self, inputs: &InputTimes) -> FxHashMap<ObjectId, HandedOut> {
        let is_service_call = |entry: &&super::Entry<'a>| {
            let method = &self.program[entry.method];
            entry.phase == Phase::Body
                && method.decl.kind == MethodKind::Method
                && !is_builder(self.program, method.class)
        };
        let returned = self.entries.iter().enumerate().filter(|(_, entry)| is_service_call(entry));
        let returned = returned.filter_map(|(entry, made)| {
            Some(HandedOut { object: made.result.object()?, entry, to: Destination::Caller })
        });
        // What the test passes on is arrangement, and is judged by what becomes of it.
        let is_kept = |output: &HandedOut| inputs.get(&output.object).is_none_or(|&time| time <= output.entry);
        let mut open: Vec<HandedOut> = self.handed_out.iter().copied().chain(returned.filter(is_kept)).rev().collect();
        let mut found = FxHashMap::default();
        while let Some(output) = open.pop() {
            let is_data = self.class_of(output.object).is_none_or(|class| {
                self.program[class].role == Role::Production
                    && !has_callbacks(self.program, class)
                    && !is_builder(self.program, class)
            });
            if self[output.object].entry == Some(output.entry)
                && is_data
                && !self[output.object].has_escaped
                && !found.contains_key(&output.object)
            {
                found.insert(output.object, output);
                self.contents(output.object, |inner| {
                    open.extend(inner.object().map(|object| HandedOut { object, ..output }))
                });
            }
        }
        found
    }

    fn mock_call(&self, made: &Invocation<'a>, names: &Names) -> MockCall {
        let object = self.mocks.all[made.mock].object;
        MockCall { method: format!("{}.{}", self.mocked_type(made), made.name), mock: self.variable_of(names, object) }
    }

    fn mocked_type(&self, made: &Invocation<'a>) -> String {
        let ty = self[self.mocks.all[made.mock].object].ty;
        ty.class()
            .map(|class| self.program.binary_name(class))
            .or(ty.library_name().map(|name| name.to_string()))
            .unwrap_or_default()
    }

    fn is_exempt_mock(&self, made: &Invocation<'a>) -> bool {
        is_logger_or_metric(self.program, &self.mocked_type(made), &made.name)
    }
}

/// Whether a mock's method only logs or counts, be its type a library's or the project's own.
pub fn is_logger_or_metric(program: &Program<'_>, owner: &str, method: &str) -> bool {
    let simple = owner.rsplit(['.', '$']).next().unwrap_or_default();
    program.library.method(owner, method).is_some_and(|facts| facts.role == library::Role::Ignore)
        || simple == "Log"
        || ["Logger", "Metric", "MeterRegistry", "Tracer", "Telemetry"].iter().any(|word| simple.contains(word))
}
