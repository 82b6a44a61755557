//! The calls of a fluent assertion that come before its check.

use super::calls::{Arguments, Call};
use super::dependence::Use;
use super::heap::{Body, ObjectId, Shape};
use super::value::{Data, Value};
use super::{Machine, Outcome};
use crate::flow::edges::has_callbacks;
use crate::library::Role;
use crate::resolve::Place;

/// The state of a fluent assertion.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    pub subject: Value<'a>,
    pub compares_fields: Option<&'a [&'a str]>,
}

impl<'a> Machine<'a> {
    pub fn continue_chain(&mut self, role: Role, chain: Option<Chain<'a>>, call: &Call<'a>) -> Outcome<'a> {
        let mut chain = chain.unwrap_or(Chain { subject: Value::default(), compares_fields: None });
        match (role, &call.arguments[..]) {
            (Role::Begin | Role::HoldMock, &[code]) if self.is_closure(code) && call.name.ends_with("Code") => {
                chain.subject = self.catching(|machine| machine.apply(code, &[], call.place))?;
            }
            (Role::Begin, []) if call.name.ends_with("NoException") => chain.subject = Data::Null.into(),
            (Role::Begin | Role::HoldMock, &[subject]) => chain.subject = subject,
            (Role::HoldMock, mocks) => chain.subject = self.make_list(mocks.to_vec()),
            (Role::Describe, _) => {}
            (Role::CompareFields, []) => chain.compares_fields = Some(&[]),
            (Role::IgnoreFields, names) if chain.compares_fields.is_some() => {
                let names: Vec<&'a str> = names
                    .iter()
                    .filter_map(|name| name.text())
                    .chain(chain.compares_fields.into_iter().flatten().copied())
                    .collect();
                chain.compares_fields = Some(self.arena.alloc_slice_copy(&names));
            }
            (Role::Extract, parts) => chain.subject = self.extract(chain.subject, parts, call.place)?,
            (_, arguments) => {
                arguments
                    .iter()
                    .chain([&chain.subject])
                    .for_each(|&value| self.expose(value, Use::Asserted, call.place));
                chain.subject = Value::default();
            }
        }
        Ok(self.make(Body::Chain { subject: chain.subject, compares_fields: chain.compares_fields }))
    }

    /// Checks the named or computed parts of an object, or of each item of a collection.
    fn extract(&mut self, subject: Value<'a>, parts: &[Value<'a>], place: Place) -> Outcome<'a> {
        let mut check_parts = |machine: &mut Self, item: Value<'a>| {
            for &part in parts {
                let value = match (part.text(), item.object()) {
                    (Some(path), Some(object)) => machine.property(object, path, place)?,
                    _ if machine.is_closure(part) => machine.apply(part, &[item], place)?,
                    _ => item,
                };
                machine.expose(value, Use::Asserted, place);
            }
            Ok(Value::default())
        };
        let object = subject.object();
        match object.and_then(|object| self.container(object)) {
            Some(container) if container.is_map() || container.shape == Shape::Optional => {
                self.expose(subject, Use::Asserted, place)
            }
            Some(_) => self.for_each(subject, place, &mut check_parts).map(|_| ())?,
            None if object
                .and_then(|object| self.class_of(object))
                .is_some_and(|class| !has_callbacks(self.program, class)) =>
            {
                check_parts(self, subject).map(|_| ())?
            }
            None => [subject].iter().chain(parts).for_each(|&value| self.expose(value, Use::Asserted, place)),
        }
        Ok(Value::default())
    }

    /// A bean property, by its getter or else its field. The object itself if it has neither.
    pub fn property(&mut self, object: ObjectId, path: &str, place: Place) -> Outcome<'a> {
        let name = path.split('.').next().unwrap_or(path);
        let mut letters = name.chars();
        let capitalized: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let getter = [format!("get{capitalized}"), format!("is{capitalized}"), name.to_owned()]
            .iter()
            .find_map(|getter| self.own_method(object, getter, 0));
        match (getter, self.class_of(object).and_then(|class| self.program.field(class, name.into()))) {
            (Some(getter), _) => {
                self.invoke(getter, Some(object), &self.internal_call(None, name, Arguments::new(), place))
            }
            (None, Some(field)) => Ok(self.field_value(object, field)),
            (None, None) => Ok(object.into()),
        }
    }
}
