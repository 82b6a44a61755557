//! `Optional`, which is a container of at most one item.

use super::super::things::{Stream, Thing, Things};
use super::collections::size;
use crate::domain::{Data, ObjectId, Shape, Value};
use crate::interp::containers::{any_of, make_of};
use crate::interp::control::{choose, decide};
use crate::interp::{Call, Host, Jump, Outcome, Reply, State, apply};
use crate::resolve::{Primitive, library_type};

pub fn create<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let held = Primitive::named(&call.owner().trim_start_matches("java.util.Optional").to_lowercase());
    match (call.name.as_str(), &call.arguments[..]) {
        ("empty", []) => Reply::total(optional(state, Data::Null.into())),
        ("ofNullable", &[item]) => Reply::total(optional(state, item)),
        ("of", &[item]) if item.data == Data::Null => Err(state.null_pointer()),
        ("of", &[item]) => Reply::value(holding(state, vec![item.converted(held)], true)),
        _ => Ok(Reply::Unmodelled),
    }
}

/// Empty for null.
pub fn optional<'a>(state: &mut State<'a>, item: Value<'a>) -> Value<'a> {
    let is_null = state.note(item).data.is_null();
    holding(state, Vec::from_iter((is_null != Some(true)).then_some(item)), is_null.is_some())
}

fn holding<'a>(state: &mut State<'a>, items: Vec<Value<'a>>, is_exact: bool) -> Value<'a> {
    let made = make_of(state, library_type!("java.util.Optional"), Shape::Optional, items, is_exact);
    state.world[made].container_mut().into_iter().for_each(|container| container.is_read_only = true);
    made.into()
}

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    own: ObjectId,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (is_present, item, null) =
        (size(host, own).map(|size| size > 0), any_of(host, own, false), Value::from(Data::Null));
    let result = match (call.name.as_str(), &call.arguments[..]) {
        ("isPresent", []) => return Reply::total(Data::truth(is_present)),
        ("isEmpty", []) => return Reply::total(Data::truth(is_present.map(|is_present| !is_present))),
        ("orElse", &[fallback]) => return Reply::total(choose(host, is_present, |_| Ok(item), |_| Ok(fallback))?),
        ("get" | "getAsInt" | "getAsLong" | "getAsDouble" | "orElseThrow", []) => choose(
            host,
            is_present,
            |_| Ok(item),
            |host| Err(host.throw(library_type!("java.util.NoSuchElementException"))),
        )?,
        ("orElseThrow", &[make]) => {
            choose(host, is_present, |_| Ok(item), |host| Err(Jump::Throw(apply(host, make, &[])?)))?
        }
        ("orElseGet", &[make]) => choose(host, is_present, |_| Ok(item), |host| apply(host, make, &[]))?,
        ("or", &[make]) => choose(host, is_present, |_| Ok(own.into()), |host| apply(host, make, &[]))?,
        ("ifPresent", &[action]) => choose(host, is_present, |host| apply(host, action, &[item]), |_| Ok(null))?,
        ("ifPresentOrElse", &[action, otherwise]) => {
            choose(host, is_present, |host| apply(host, action, &[item]), |host| apply(host, otherwise, &[]))?
        }
        ("flatMap", &[function]) => {
            choose(host, is_present, |host| apply(host, function, &[item]), |host| Ok(optional(host, null)))?
        }
        ("map", &[function]) => {
            let image = choose(host, is_present, |host| apply(host, function, &[item]), |_| Ok(null))?;
            optional(host, image)
        }
        ("filter", &[test]) => {
            let kept = |host: &mut _| {
                let passes = apply(host, test, &[item])?;
                let passes = decide(host as &mut dyn Host<'a>, passes);
                choose(host, passes, |_| Ok(item), |_| Ok(null))
            };
            let kept = choose(host, is_present, kept, |_| Ok(null))?;
            optional(host, kept)
        }
        ("stream", []) => {
            let stream = Thing::Stream(host.world.arena.alloc(Stream::Source(own.into())));
            things.make(host, stream)
        }
        _ => return Ok(Reply::Unmodelled),
    };
    Reply::value(result)
}
