//! String builders and atomics.

use super::super::calls::Call;
use super::super::heap::{Container, ObjectId, Shape};
use super::super::state::Change;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome, numbers};
use super::Modelled;
use crate::library::{Kind, Role};
use crate::resolve::{Place, Primitive, Type};
use crate::syntax::Operator;

impl<'a> Machine<'a> {
    pub(super) fn new_builder(&mut self, ty: Type, call: &Call<'a>) -> Outcome<'a> {
        let has_text = call.arguments.len() == 1 && self.argument_type(call, 0).unboxed().is_none();
        let start = if has_text { self.string_of(call.argument(0), call.place)? } else { Data::Text("").into() };
        let is_exact = start.text().is_some() && (!has_text || call.argument(0).data.is_known());
        let text = start.text().unwrap_or_default().to_owned();
        Ok(self.make_container(
            ty,
            Container {
                text,
                is_exact,
                state: start.dependence,
                length: start,
                ..Container::new(Shape::Of(Kind::Builder), Vec::new())
            },
        ))
    }

    pub(super) fn call_builder(&mut self, builder: ObjectId, call: &Call<'a>) -> Modelled<'a> {
        let Some(container) = self.container(builder) else { return Ok(None) };
        let text = container.is_exact.then(|| container.text.clone());
        let (state, origin) = (container.tells(Data::Present), container.length.origin);
        if !matches!(call.name.as_str(), "append" | "setLength")
            && self
                .program
                .library
                .method("java.lang.StringBuilder", &call.name)
                .is_none_or(|facts| facts.role != Role::Write)
        {
            let content = Value { origin, ..state.becoming(text.map_or(Data::Present, |text| self.make_text(&text))) };
            return if call.name == "equals" {
                Ok(None)
            } else {
                self.call_scalar(content, &call.on(content)).map(Some)
            };
        }
        let (change, added, new) = match (call.name.as_str(), &call.arguments[..]) {
            ("append", &[item]) => {
                let added = if self.runtime_type(item).dimensions > 0 {
                    self.text_of_array(item)
                } else {
                    self.string_of(item, call.place)?
                };
                (Change::Contents(builder), added, text.clone().zip(added.text()).map(|(text, added)| text + added))
            }
            ("setLength", &[length]) if length.integer() == Some(0) => {
                (Change::Reset(builder), length, Some(String::new()))
            }
            _ => (Change::Contents(builder), self.pure(&Call { receiver: None, ..call.clone() })?, None),
        };
        if new.is_none() || new != text {
            let is_sure = self.is_within_doubt(self[builder].born) && !self[builder].has_escaped;
            self.change(builder, change, added, call.place);
            if let Some(container) = self.container_mut(builder) {
                container.length.origin = origin.with(added.origin);
                (container.is_exact, container.text) =
                    (is_sure && new.as_ref().is_some_and(|new| new.len() < 4_096), new.unwrap_or_default());
            }
        }
        Ok(Some(builder.into()))
    }

    pub(super) fn new_atomic(&mut self, ty: Type, call: &Call<'a>) -> Value<'a> {
        let held = match call.owner().rsplit('.').next() {
            Some("AtomicInteger") => Primitive::Int.into(),
            Some("AtomicBoolean") => Primitive::Boolean.into(),
            Some("AtomicReference") => Type::default(),
            _ => Primitive::Long.into(),
        };
        let first = call.arguments.first().copied().unwrap_or(Data::zero(held).into()).converted(held);
        self.make_container(ty, Container::new(Shape::Of(Kind::Atomic), vec![first]))
    }

    pub(super) fn call_atomic(&mut self, atomic: ObjectId, call: &Call<'a>) -> Modelled<'a> {
        let (old, name, place) = (self.any_item(atomic), call.name.as_str(), call.place);
        let mut plus = |amount: Value<'a>| {
            self.dependences.mix(old, amount).becoming(numbers::binary(Operator::Add, old.data, amount.data))
        };
        let new = match (name, &call.arguments[..]) {
            ("get" | "sum", []) => return Ok(Some(old)),
            ("intValue", []) => return Ok(Some(old.converted(Primitive::Int.into()))),
            ("longValue", []) => return Ok(Some(old.converted(Primitive::Long.into()))),
            ("incrementAndGet" | "getAndIncrement" | "increment", []) => plus(Data::Int(1).into()),
            ("decrementAndGet" | "getAndDecrement" | "decrement", []) => plus(Data::Int(-1).into()),
            ("addAndGet" | "getAndAdd" | "add", &[amount]) => plus(amount),
            ("set" | "lazySet" | "getAndSet", &[value]) => value,
            ("updateAndGet" | "getAndUpdate", &[update]) => self.apply(update, &[old], place)?,
            ("compareAndSet", &[expected, value]) => {
                let known = self.is_identical(old, expected);
                [old, expected].into_iter().for_each(|operand| self.steer(operand, place));
                let written = match known {
                    Some(true) => self.set_atomic(atomic, old, value, place),
                    Some(false) => old,
                    None => self.maybe(|machine| Ok(machine.set_atomic(atomic, old, value, place)))?.unwrap_or(old),
                };
                return Ok(Some(written.becoming(Data::truth(known))));
            }
            _ => return Ok(None),
        };
        let written = self.set_atomic(atomic, old, new, place);
        Ok(Some(self.dependences.mix(if name.starts_with("getAnd") { old } else { new }, written)))
    }

    fn set_atomic(&mut self, atomic: ObjectId, old: Value<'a>, new: Value<'a>, place: Place) -> Value<'a> {
        let new = if matches!(old.data, Data::Long(_))
            && !self[atomic].ty.is("java.util.concurrent.atomic.AtomicReference")
        {
            new.converted(Primitive::Long.into())
        } else {
            new
        };
        if old.data.is_surely(new.data) {
            return old;
        }
        let (written, container) = self.change(atomic, Change::Reset(atomic), new, place);
        match container {
            Some(container) => container.items = vec![new],
            None => self.add_vaguely(atomic, None, new),
        }
        written
    }
}
