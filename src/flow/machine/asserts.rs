//! What each kind of oracle reads.

use super::calls::{Arguments, Call};
use super::dependence::Use;
use super::fluent::Chain;
use super::heap::Body;
use super::value::{Data, Value};
use super::{Jump, Machine, Outcome, numbers, reasons};
use crate::flow::edges::has_callbacks;
use crate::library::{Message, Role};
use crate::resolve::Place;

impl<'a> Machine<'a> {
    pub fn call_oracle(&mut self, role: Role, call: &Call<'a>) -> Outcome<'a> {
        let chain = call.receiver.and_then(Value::object).and_then(|object| match self[object].body {
            Body::Chain { subject, compares_fields } => Some(Chain { subject, compares_fields }),
            _ => None,
        });
        let is_lost = call.receiver.is_some()
            && chain.is_none()
            && call.callee.facts.is_some_and(|facts| facts.message == Message::None);
        if role.is_unfinished() || role == Role::HoldMock {
            return self.continue_chain(role, chain, call);
        }
        let mut operands: Arguments<'a> =
            chain.map(|chain| chain.subject).into_iter().chain(call.arguments.iter().copied()).collect();
        self.drop_message(role, call, &mut operands);
        if operands.iter().any(|operand| !operand.data.is_known() || operand.object().is_some()) {
            self.release_within_reach();
        }
        // A team's own assertion, or one of an unknown library, may read its receiver.
        let receiver = call
            .receiver
            .filter(|receiver| is_lost && !receiver.object().is_some_and(|object| self.instances.contains(&object)));
        receiver.into_iter().for_each(|receiver| self.expose(receiver, Use::Asserted, call.place));
        match (role, chain.and_then(|chain| chain.compares_fields)) {
            (Role::AssertEqual | Role::AssertUnequal, Some(ignored)) => {
                operands.iter().for_each(|&operand| self.check_fields(operand, ignored, call.place))
            }
            (Role::AssertThrows | Role::CatchException, _) => return self.expect_throw(role, call),
            _ => self.check(
                if is_lost && role != Role::Fail && role != Role::ExpectException { Role::Assert } else { role },
                &operands,
                chain.is_some(),
                call,
            )?,
        }
        Ok(call.receiver.filter(|_| chain.is_some()).unwrap_or_else(|| {
            if role == Role::AssertShallow { operands.last().copied().unwrap_or_default() } else { Value::default() }
        }))
    }

    fn drop_message(&self, role: Role, call: &Call<'a>, operands: &mut Arguments<'a>) {
        let wanted = match role {
            Role::AssertEqual | Role::AssertUnequal | Role::AssertSame | Role::AssertMatches => 2,
            Role::AssertTrue | Role::AssertFalse | Role::AssertNotNull => 1,
            _ => return,
        };
        let is_number = |index: usize| self.argument_type(call, index).unboxed().is_some();
        match call.callee.facts.map(|facts| facts.message) {
            Some(Message::First) if operands.len() > wanted && !is_number(0) => drop(operands.remove(0)),
            Some(Message::Last) if operands.len() > wanted && !is_number(operands.len() - 1) => drop(operands.pop()),
            _ => {}
        }
    }

    fn check(&mut self, role: Role, operands: &[Value<'a>], is_fluent: bool, call: &Call<'a>) -> Outcome<'a, ()> {
        let place = call.place;
        let holds = match (role, operands) {
            (Role::AssertEqual, &[one, other]) => self.check_equal(one, other, place)?,
            (Role::AssertUnequal, &[one, other]) => self.check_equal(one, other, place)?.map(|equal| !equal),
            (Role::AssertTrue | Role::AssertFalse, &[value]) => {
                self.check_shallow(value, place).truth().map(|truth| truth == (role == Role::AssertTrue))
            }
            (Role::AssertNotNull, &[value]) => self.check_shallow(value, place).data.is_null().map(|is_null| !is_null),
            (Role::AssertSame, &[one, other]) => {
                let (one, other) = (self.check_shallow(one, place), self.check_shallow(other, place));
                self.is_identical(one, other)
            }
            (Role::AssertMatches, &[value, matcher]) if matcher.object().is_some() => {
                let matched = self.matches(matcher, value, place)?;
                self.check_shallow(matched, place);
                None
            }
            (Role::AssertShallow, _) => {
                operands.iter().for_each(|&operand| self.check_outline(operand, is_fluent, place));
                None
            }
            (Role::AssertInside | Role::AssertResult, _) => {
                return self.check_lambdas(role, operands, is_fluent || call.name.ends_with("With"), call);
            }
            (Role::Fail, _) => Some(false),
            (Role::ExpectException, _) => {
                self.expects_exception = true;
                None
            }
            (Role::Assume, _)
                if operands.first().and_then(|value| value.truth()) == Some(call.name.ends_with("False"))
                    && self.is_certain() =>
            {
                return Err(Jump::Stop(reasons::SKIPPED));
            }
            _ => {
                operands.iter().for_each(|&operand| self.expose(operand, Use::Asserted, place));
                None
            }
        };
        match holds {
            Some(false) if role == Role::Fail || self.is_certain() => Err(self.throw("java.lang.AssertionError")),
            _ => Ok(()),
        }
    }

    fn check_equal(&mut self, one: Value<'a>, other: Value<'a>, place: Place) -> Outcome<'a, Option<bool>> {
        let is_plain = |value: Value<'a>| value.objects().next().is_none();
        if (is_plain(one) && is_plain(other) || one.data == other.data)
            && self.dependences.compare_copies(one.dependence, other.dependence, place)
        {
            return Ok(None);
        }
        // Libraries differ in which side's `equals` they call.
        let (equal, reversed) = (
            self.deep_equals(one, other, place)?,
            if self.runtime_type(one) == self.runtime_type(other) {
                None
            } else {
                Some(self.deep_equals(other, one, place)?)
            },
        );
        [Some(equal), reversed]
            .into_iter()
            .flatten()
            .for_each(|result| self.dependences.mark(result.dependence, Use::Asserted, place));
        Ok(match numbers::compare(one.data, other.data) {
            // Whether 1 equals 1L depends on the overload, and reals may have a tolerance.
            Some(order) => (one.integer().and(other.integer()).is_some() && order.is_ne())
                .then_some(false)
                .or(equal.truth().filter(|&truth| truth)),
            None => equal.truth().filter(|&truth| reversed.is_none_or(|reversed| reversed.truth() == Some(truth))),
        })
    }

    fn check_shallow(&mut self, value: Value<'a>, place: Place) -> Value<'a> {
        self.dependences.mark(value.dependence, Use::Asserted, place);
        value
    }

    /// A value's identity and type, a container's size, and whether a mock was called.
    fn check_outline(&mut self, value: Value<'a>, is_fluent: bool, place: Place) {
        self.check_shallow(value, place);
        for object in value.objects() {
            self[object].mock.into_iter().for_each(|mock| self.verify_all(mock));
            match (self.container(object), self.class_of(object)) {
                (Some(container), _) => self.dependences.mark(container.state, Use::Asserted, place),
                (_, Some(class)) if !is_fluent || !has_callbacks(self.program, class) => {}
                _ => self.expose(value, Use::Asserted, place),
            }
        }
    }

    fn check_fields(&mut self, value: Value<'a>, ignored: &[&str], place: Place) {
        let Some(instance) = value.object().and_then(|object| self.instance(object)) else {
            return self.expose(value, Use::Asserted, place);
        };
        for (field, inner) in instance.fields.clone() {
            if !ignored.contains(&self.program[field].decl.name.as_str()) {
                self.expose(inner, Use::Asserted, place);
            }
        }
    }

    fn check_lambdas(
        &mut self,
        role: Role,
        operands: &[Value<'a>],
        has_subject: bool,
        call: &Call<'a>,
    ) -> Outcome<'a, ()> {
        let (subject, rest) = operands
            .split_first()
            .filter(|_| has_subject)
            .map_or((None, operands), |(&subject, rest)| (Some(subject), rest));
        for &operand in rest {
            if !self.is_closure(operand) {
                subject
                    .into_iter()
                    .filter(|_| operand.objects().next().is_some() || !operand.data.is_known())
                    .chain([operand])
                    .for_each(|value| self.expose(value, Use::Asserted, call.place));
                continue;
            }
            let mut run = |machine: &mut Self, argument: Value<'a>| {
                let result = machine.apply(operand, &[argument], call.place)?;
                if role == Role::AssertResult {
                    machine.expose(result, Use::Asserted, call.place);
                }
                Ok(result)
            };
            let is_each = ["all", "any", "none", "hasValue"].iter().any(|word| call.name.starts_with(word));
            match subject {
                // These pass although the lambda is false for some items, so its own assertions prove nothing.
                Some(items) if is_each => {
                    self.maybe(|machine| machine.for_each(items, call.place, &mut run)).map(|_| ())?
                }
                subject => run(self, subject.unwrap_or(Data::Present.into())).map(|_| ())?,
            }
        }
        Ok(())
    }

    fn expect_throw(&mut self, role: Role, call: &Call<'a>) -> Outcome<'a> {
        let is_code = |value: &Value<'a>| {
            value.objects().any(|object| matches!(self[object].body, Body::Closure(_) | Body::Instance(_)))
        };
        let Some(code) = call.arguments.iter().copied().find(is_code) else { return Ok(Value::default()) };
        let mut thrown = self.catching(|machine| machine.apply(code, &[], call.place))?;
        let expects_none = call
            .receiver
            .and_then(Value::object)
            .is_some_and(|chain| matches!(self[chain].body, Body::Chain { subject, .. } if subject.data == Data::Null));
        if role == Role::AssertThrows && thrown.data == Data::Null && !expects_none {
            // A failure that no model knows of, so the code did not really run to its end.
            self.unknown = self.unknown.or(Some((reasons::DISAGREES, call.place)));
            self.doubt_entries_since(call.place);
            thrown = Value::default();
        }
        let is_fluent = call.callee.facts.is_some_and(|facts| facts.returns.is_some());
        Ok(if is_fluent { self.make(Body::Chain { subject: thrown, compares_fields: None }) } else { thrown })
    }

    /// Makes the writes of the calls inside a place uncertain.
    fn doubt_entries_since(&mut self, place: Place) {
        let is_inside = |entry: usize| {
            self.entries[entry].call.file == place.file && place.span.contains(self.entries[entry].call.span)
        };
        let first = (0..self.entries.len()).rev().take_while(|&entry| is_inside(entry)).last();
        self.writes
            .iter_mut()
            .filter(|write| first.is_some() && write.entry >= first)
            .for_each(|write| write.is_certain = false);
    }
}
