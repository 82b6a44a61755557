//! Models of the JDK.

mod arrays;
mod atomics;
mod builders;
mod collections;
mod constants;
pub mod equality;
mod exceptions;
mod factories;
mod items;
pub mod iteration;
mod iterators;
mod maps;
mod objects;
mod optionals;
mod order;
mod readers;
mod scalars;
mod skeletons;
mod streams;
mod strings;
mod utilities;

pub use factories::{empty_of, list_of};
pub use objects::identity_hash;
pub use streams::items_of;

use super::things::{Part, Thing, Things, View};
use crate::domain::{Body, Shape, Value};
use crate::interp::{Call, Host, Outcome, Reply};
use crate::library::Kind;
use crate::ops::Form;

pub fn call<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let Some(receiver) = call.receiver else {
        return match call.site.form {
            Form::New(_) => create(host, things, call),
            Form::Constant => constants::read(host, call),
            _ => call_static(host, things, call),
        };
    };
    let reply = match (receiver.object(), things.view(host, receiver), things.of(host, receiver)) {
        (_, Some(view), _) => call_container(host, things, view, call),
        (Some(object), _, Some(thing)) => match thing {
            Thing::Iterator(view, cursor) => iterators::call(host, things, object, view, cursor, call),
            Thing::Entry { map, key, value } => maps::call_entry(host, things, map, key, value, call),
            Thing::Stream(stream) if !host.world[object].has_escaped() => streams::call(host, things, stream, call),
            Thing::Order(order) => order::call(host, things, order, call),
            Thing::Reader { rest, marked } if !host.world[object].has_escaped() => {
                readers::call(host, things, object, rest, marked, call)
            }
            Thing::Exception { message, cause } if !host.world[object].has_escaped() => {
                exceptions::call(message, cause, call)
            }
            _ => Ok(Reply::Unmodelled),
        },
        (Some(object), ..) if matches!(host.world[object].body, Body::Instance(_)) => {
            objects::call_inherited(host, things, object, call)
        }
        (Some(_), ..) => utilities::call_lock(host, call),
        (None, ..) => scalars::call(host, receiver, call),
    };
    match reply? {
        Reply::Unmodelled => objects::call_any(host, things, receiver, call),
        reply => Ok(reply),
    }
}

fn call_container<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    view: View,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    match host.world[view.of].shape() {
        Some(Shape::Optional) => optionals::call(host, things, view.of, call),
        Some(Shape::Of(Kind::Builder)) => builders::call(host, view.of, call),
        Some(Shape::Of(Kind::Atomic)) => atomics::call(host, view.of, call),
        Some(shape) if shape.is_map() && view.part == Part::Whole => maps::call(host, things, view, call),
        _ => collections::call(host, things, view, call),
    }
}

fn create<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (ty, owner) = (call.site.result, call.owner());
    match (host.program.library.kind(owner), owner) {
        (Some(Kind::Builder), _) => builders::create(host, call),
        (Some(Kind::Atomic), _) => atomics::create(host, call),
        // What the test can still reach is not collected.
        (_, "java.lang.ref.WeakReference" | "java.lang.ref.SoftReference") if call.arguments.len() == 1 => {
            atomics::create(host, call)
        }
        (_, "java.io.StringWriter") => builders::create(host, call),
        (_, "java.io.BufferedReader") if matches!(things.of(host, call.argument(0)), Some(Thing::Reader { .. })) => {
            Reply::value(call.argument(0))
        }
        (Some(kind), _) if factories::is_collection(kind) => factories::create(host, things, kind, call),
        (Some(Kind::Marker), _) => Reply::total(host.world.allocate(ty, Body::Opaque)),
        (_, "java.lang.String") => strings::create(host, call),
        (_, "java.io.StringReader") => readers::create(host, things, call),
        _ if owner.starts_with("java.util.concurrent.locks.") => Reply::total(host.world.allocate(ty, Body::Opaque)),
        _ if exceptions::is_exception(owner) => exceptions::create(host, things, call),
        _ => match ty.unboxed().filter(|_| call.argument(0).data.is_known() && call.argument(0).text().is_none()) {
            None => Ok(Reply::Unmodelled),
            primitive => Reply::total(call.argument(0).converted(primitive)),
        },
    }
}

fn call_static<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let owner = call.owner();
    match owner.strip_prefix("java.util.").unwrap_or(owner) {
        "java.lang.System" if call.name == "lineSeparator" => Reply::total(Value::from(host.world.lasting_text("\n"))),
        "Arrays" if call.name == "asList" => factories::as_list(host, things, call),
        "java.lang.System" | "Arrays" | "java.lang.reflect.Array" => arrays::call(host, things, call),
        "EnumSet" => factories::enum_set(host, things, call),
        "Collections" | "List" | "Set" | "Map" => factories::call_static(host, things, call),
        "Optional" | "OptionalInt" | "OptionalLong" | "OptionalDouble" => optionals::create(host, call),
        "stream.Stream" | "stream.IntStream" | "stream.Collectors" => streams::start(host, things, call),
        "org.junit.jupiter.params.provider.Arguments" => Reply::total(factories::spread(host, call, 0)),
        "Comparator" => order::create(host, things, call),
        "Objects" => objects::call_static(host, things, call),
        "java.lang.String" => strings::call_static(host, things, call),
        _ if owner.starts_with("java.lang.") && call.site.receiver_type.class().is_none() => {
            scalars::call_static(host, call)
        }
        _ if call.site.callee.facts.is_none()
            && call.site.receiver_type.class().is_some()
            && call.site.callee.owner.is_none_or(|owner| owner.starts_with("java.")) =>
        {
            objects::call_enum(host, call)
        }
        _ => utilities::call_static(host, call),
    }
}
