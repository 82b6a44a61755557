//! The calls of a fluent assertion that come before its check.

use super::jdk::iteration::for_each;
use super::jdk::list_of;
use super::things::{Chain, Thing, Things};
use crate::domain::{Data, ObjectId, Shape, Use, Value};
use crate::interp::control::catching;
use crate::interp::{Call, Host, Outcome, Reply, apply, fields, send};
use crate::library::Role;
use crate::syntax::Name;

pub fn continue_chain<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    role: Role,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let earlier = call.receiver.and_then(|receiver| things.of(host, receiver));
    let mut chain = if let Some(Thing::Chain(chain)) = earlier { chain } else { Chain::default() };
    match (role, &call.arguments[..]) {
        (Role::Begin, &[code]) if host.is_closure(code) && call.name.ends_with("Code") => {
            chain.subject = catching(host, |host| apply(host, code, &[]))?
        }
        (Role::Begin, []) if call.name.ends_with("NoException") => chain.subject = Data::Null.into(),
        (Role::Begin | Role::HoldMock, &[subject]) if chain.subject.data == Data::Unknown => {
            host.world.mark(chain.subject, Use::Asserted);
            chain.subject = subject;
        }
        (Role::HoldMock, mocks) => chain.subject = list_of(host, mocks.to_vec()).into(),
        (Role::Describe, _) => {}
        (Role::CompareFields, []) => chain.compares_fields = Some(&[]),
        (Role::IgnoreFields, names) if chain.compares_fields.is_some() => {
            let names: Vec<&'a str> = names
                .iter()
                .filter_map(|name| name.text())
                .chain(chain.compares_fields.into_iter().flatten().copied())
                .collect();
            chain.compares_fields = Some(host.world.arena.alloc_slice_copy(&names));
        }
        (Role::Extract, parts) => chain.subject = extract(host, things, chain.subject, parts)?,
        (_, arguments) => {
            let receiver = call.receiver.filter(|_| earlier.is_none());
            arguments
                .iter()
                .chain([&chain.subject])
                .chain(&receiver)
                .for_each(|&value| host.expose(value, Use::Asserted));
            // What the chain goes on to check may be any part of its subject.
            host.world.escape(chain.subject);
            chain.subject = Value::default();
        }
    }
    Reply::total(things.make(host, Thing::Chain(chain)))
}

/// Checks the named or computed parts of an object, or of each item of a collection.
fn extract<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, subject: Value<'a>, parts: &[Value<'a>]) -> Outcome<'a> {
    let mut check_parts = |host: &mut dyn Host<'a>, item: Value<'a>| {
        for &part in parts {
            let value = match (part.text(), item.object()) {
                (Some(path), Some(object)) => property(host, object, path)?,
                _ if host.is_closure(part) => apply(host, part, &[item])?,
                _ => {
                    host.expose(part, Use::Asserted);
                    item
                }
            };
            host.expose(value, Use::Asserted);
        }
        Ok(Value::default())
    };
    host.world.mark(subject, Use::Asserted);
    match things.view(host, subject).and_then(|view| host.world[view.of].shape()) {
        Some(shape) if !shape.is_map() && shape != Shape::Optional => {
            _ = for_each(host, things, subject, &mut check_parts)?
        }
        None if host.class_of(subject).is_some_and(|class| !host.facts(class).has_callbacks) => {
            _ = check_parts(host, subject)?
        }
        _ => [subject].iter().chain(parts).for_each(|&value| host.expose(value, Use::Asserted)),
    }
    Ok(Value::default())
}

/// A bean property, by its getter or else its field. The object itself if it has neither.
pub fn property<'a>(host: &mut dyn Host<'a>, object: ObjectId, path: &str) -> Outcome<'a> {
    let (program, Some(class)) = (host.program, host.world[object].class()) else { return Ok(object.into()) };
    let name = path.split('.').next().unwrap_or(path);
    let mut letters = name.chars();
    let capitalized: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let is_getter =
        |name: &Name| program.methods_named(class, *name).iter().any(|&method| program[method].decl.arity == 0);
    let getter = [format!("get{capitalized}"), format!("is{capitalized}"), name.to_owned()]
        .iter()
        .filter_map(|name| Name::from_existing(name))
        .find(is_getter);
    match (getter, Name::from_existing(name).and_then(|name| program.field(class, name))) {
        (Some(getter), _) => send(host, object.into(), getter, &[]),
        (None, Some(field)) => Ok(fields::value_of(host, object, field)),
        (None, None) => Ok(object.into()),
    }
}
