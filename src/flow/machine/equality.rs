//! `==`, `equals` and `toString`, as far as they can be decided.

use super::dependence::Use;
use super::heap::{Body, ObjectId, Shape};
use super::value::{Data, Value};
use super::{Machine, Outcome, numbers};
use crate::flow::edges::has_callbacks;
use crate::library::Kind;
use crate::resolve::{MethodId, Place};
use crate::syntax::{ClassKind, Name};

/// How deep a comparison of generated `equals` methods and containers may go. They can form a cycle.
const MAX_DEPTH: u32 = 8;

impl<'a> Machine<'a> {
    pub fn is_identical(&self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        match (left.data, right.data) {
            (Data::Null, other) | (other, Data::Null) => other.is_null(),
            (Data::Object(one), Data::Object(other)) => Some(one == other),
            // What has not escaped cannot come back as something unknown.
            (Data::Object(object), Data::Unknown | Data::Present)
            | (Data::Unknown | Data::Present, Data::Object(object)) => {
                let is_shared = self[object].has_escaped
                    || self[object].born == 0 && self[object].entry.is_none()
                    || self.instance(object).is_none_or(|instance| instance.constant.is_some());
                (!is_shared).then_some(false)
            }
            (one, other) if !one.is_known() || !other.is_known() => None,
            (Data::Text(one), Data::Text(other)) => (one != other || std::ptr::eq(one, other)).then_some(one == other),
            (one, other) if one.real().and(other.real()).is_some() => {
                Some(numbers::compare(one, other).is_some_and(std::cmp::Ordering::is_eq))
            }
            (one, other) => Some(one == other),
        }
    }

    /// `Objects.equals`.
    #[inline(always)]
    pub fn equals(&mut self, left: Value<'a>, right: Value<'a>, place: Place) -> Outcome<'a> {
        // A search of a container compares mostly constants.
        if left.data.is_known() && right.data.is_known() && left.object().is_none() {
            self.spend(1)?;
            return Ok(self.dependences.mix(left, right).becoming(Data::Bool(left.data.is_surely(right.data))));
        }
        self.equals_within(left, right, place, MAX_DEPTH)
    }

    /// As `equals`, but two arrays are compared by their elements.
    pub fn deep_equals(&mut self, left: Value<'a>, right: Value<'a>, place: Place) -> Outcome<'a> {
        let array = |value: Value<'a>| {
            value
                .object()
                .filter(|&object| self.container(object).is_some_and(|container| container.shape == Shape::Array))
        };
        match array(left).zip(array(right)) {
            Some((one, other)) => {
                let inner = self.equal_items(one, other, place, MAX_DEPTH)?;
                let both = self.dependences.mix(left, right);
                Ok(self.dependences.mix(inner, both))
            }
            None if left.data.is_known() && right.data.is_known() => self.equals(left, right, place),
            None => Ok(self.undecided(left, right, place)),
        }
    }

    fn equals_within(&mut self, left: Value<'a>, right: Value<'a>, place: Place, depth: u32) -> Outcome<'a> {
        self.spend(1)?;
        let both = self.dependences.mix(left, right);
        match (left.data, right.data) {
            (Data::Null, other) | (other, Data::Null) => Ok(both.becoming(Data::truth(other.is_null()))),
            (Data::Object(one), Data::Object(other)) if one == other => Ok(both.becoming(Data::Bool(true))),
            (Data::Object(object), _) if depth > 0 => {
                let inner = self.object_equals(object, right, place, depth - 1)?;
                Ok(self.dependences.mix(inner, both))
            }
            (one, other) if one.is_known() && other.is_known() && depth > 0 => {
                Ok(both.becoming(Data::Bool(one == other)))
            }
            _ => Ok(self.undecided(left, right, place)),
        }
    }

    fn object_equals(&mut self, object: ObjectId, other: Value<'a>, place: Place, depth: u32) -> Outcome<'a> {
        if let Some(equals) = self.own_method(object, "equals", 1) {
            return self.invoke(
                equals,
                Some(object),
                &self.internal_call(None, "equals", [other].as_slice().into(), place),
            );
        }
        self.default_equals(object, other, place, depth)
    }

    /// The `equals` of an object whose class spells none out.
    pub fn default_equals(&mut self, object: ObjectId, other: Value<'a>, place: Place, depth: u32) -> Outcome<'a> {
        let by_identity = Data::truth(self.is_identical(object.into(), other)).into();
        let Some(rival) = other.object() else {
            let is_plain = self[object].ty.is("java.lang.Object") || !matches!(self[object].body, Body::Opaque);
            return Ok(if other.data.is_known() && is_plain {
                Data::Bool(false).into()
            } else {
                self.undecided(object.into(), other, place)
            });
        };
        match (&self[object].body, self.class_of(object)) {
            (_, Some(class)) if self.program[class].decl.has_value_equality && self[rival].ty == self[object].ty => {
                let mut result = Value::from(Data::Bool(true));
                for field in self.program.instance_fields(class) {
                    let inner = self.equals_within(
                        self.field_value(object, field),
                        self.field_value(rival, field),
                        place,
                        depth,
                    )?;
                    result = self.both(result, inner);
                }
                // Lombok can leave fields out, so a difference proves nothing.
                let is_record = self.program[class].decl.kind == ClassKind::Record;
                Ok(if is_record || result.truth() == Some(true) { result } else { result.becoming(Data::Present) })
            }
            (_, Some(class)) if !self.program[class].decl.has_value_equality && !has_callbacks(self.program, class) => {
                Ok(by_identity)
            }
            (Body::Container(own), _)
                if matches!(own.shape, Shape::Array | Shape::Of(Kind::Builder | Kind::Atomic)) =>
            {
                Ok(by_identity)
            }
            (Body::Container(own), _)
                if matches!(own.shape, Shape::Optional | Shape::Of(Kind::List))
                    && self.container(rival).is_some_and(|other| other.shape == own.shape) =>
            {
                self.equal_items(object, rival, place, depth)
            }
            (Body::Closure(_), _) => Ok(by_identity),
            (Body::Opaque, _) if self[object].mock.is_some() || self[object].ty.is("java.lang.Object") => {
                Ok(by_identity)
            }
            _ => Ok(self.undecided(object.into(), other, place)),
        }
    }

    fn equal_items(&mut self, one: ObjectId, other: ObjectId, place: Place, depth: u32) -> Outcome<'a> {
        let (Some((own, own_state)), Some((others, other_state))) = (self.exact_items(one), self.exact_items(other))
        else {
            return Ok(self.undecided(one.into(), other.into(), place));
        };
        let mut result = self.dependences.mix(own_state, other_state).becoming(Data::Bool(own.len() == others.len()));
        for (left, right) in own.into_iter().zip(others) {
            let is_nested = left
                .object()
                .is_some_and(|object| self.container(object).is_some_and(|container| container.shape == Shape::Array));
            let inner = if is_nested {
                self.undecided(left, right, place)
            } else {
                self.equals_within(left, right, place, depth)?
            };
            result = self.both(result, inner);
        }
        Ok(result)
    }

    /// A comparison that may read anything of either side.
    fn undecided(&mut self, left: Value<'a>, right: Value<'a>, place: Place) -> Value<'a> {
        for side in [left, right].into_iter().filter(|side| side.objects().next().is_some()) {
            self.expose(side, Use::Steered, place);
        }
        self.dependences.mix(left, right).becoming(Data::Present)
    }

    /// The method with a body that an instance has under this name.
    pub fn own_method(&self, object: ObjectId, name: &str, arity: u32) -> Option<MethodId> {
        let (program, class, name) = (self.program, self.class_of(object)?, Name::from_existing(name)?);
        let mut declared =
            program[class].ancestors.iter().flat_map(|&ancestor| program[ancestor].declared(name).iter().copied());
        declared.find(|&method| {
            let decl = &program[method].decl;
            decl.arity == arity
                && decl.body().is_some()
                && (name != "equals" || decl.locals[0].ty.name.ends_with("Object"))
        })
    }

    pub fn concatenate(&mut self, left: Value<'a>, right: Value<'a>, place: Place) -> Outcome<'a> {
        let (left, right) = (self.string_of(left, place)?, self.string_of(right, place)?);
        let data = left
            .text()
            .zip(right.text())
            .map_or(Data::Present, |(left, right)| self.make_text(&[left, right].concat()));
        Ok(self.dependences.mix(left, right).becoming(data))
    }

    /// `String.valueOf`.
    pub fn string_of(&mut self, value: Value<'a>, place: Place) -> Outcome<'a> {
        Ok(value.becoming(match value.data {
            Data::Text(_) => value.data,
            Data::Null => Data::Text("null"),
            Data::Bool(truth) => Data::Text(if truth { "true" } else { "false" }),
            Data::Int(number) => self.make_text(&number.to_string()),
            Data::Long(number) => self.make_text(&number.to_string()),
            Data::Char(unit) => char::from_u32(unit.into())
                .map_or(Data::Present, |letter| self.make_text(letter.encode_utf8(&mut [0; 4]))),
            Data::Object(_) | Data::Either(_) => {
                let text = self.send(value, "toString", &[], place)?;
                let text = if text.text().is_some() { text } else { text.becoming(Data::Present) };
                return Ok(self.dependences.mix(text, value));
            }
            _ => Data::Present,
        }))
    }
}
