//! What production code fills in that has no source: the properties of a library's data object, and the keys of a map.
//!
//! Each gets a write of its own, which goes wherever its object goes. So any use but a plain getter reads them all.

use super::jdk;
use super::things::Things;
use crate::domain::{Body, Data, Exposure, ObjectId, Origin, Value};
use crate::interp::control::may_throw;
use crate::interp::{Call, Host, KeyedMap, Outcome, Property, Reply, State, unseen};
use crate::ops::Form;
use crate::resolve::Type;

/// The reply, if the call is one that makes, fills or reads such an object.
pub fn call<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Option<Reply<'a>>> {
    let Some(receiver) = call.receiver else { return create(host, call) };
    let object = receiver.object().filter(|&object| !host.world[object].has_escaped());
    match object.map(|object| (object, &host.world[object].body)) {
        Some((object, Body::Opaque)) if host.log.data_objects.contains_key(&object) => Ok(access(host, object, call)),
        Some((map, Body::Container(own))) if own.shape.is_map() && own.is_exact => {
            look_up_or_put(host, things, map, call)
        }
        _ if host.in_production() && (property_of(call, "set").is_some() || call.name == "put") => {
            // Another test may follow this statement, and this one may notice it.
            host.log.unfollowed_setters.insert(call.place);
            Ok(None)
        }
        _ => Ok(None),
    }
}

/// An object that is given others may hand itself to them, so only one made of plain values counts.
fn create<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a, Option<Reply<'a>>> {
    let is_plain = |value: &Value<'a>| value.data.is_known() && !value.may_be_object();
    // As Protocol Buffers and Avro have it. The builder stands for what it builds.
    let is_builder = call.name == "newBuilder" && call.arguments.is_empty();
    if !(is_builder || matches!(call.site.form, Form::New(_)))
        || call.role().is_some()
        || call.owner().is_empty()
        || call.owner().starts_with("java.")
        || call.site.result.class().is_some()
        || !state.in_production()
        || !call.arguments.iter().all(is_plain)
    {
        return Ok(None);
    }
    let (made, object) =
        (unseen::library(state, call)?, state.world.allocate(Type::library(call.owner()), Body::Opaque));
    state.log.data_objects.insert(object, is_builder);
    Ok(Some(Reply::Total(made.becoming(Data::Object(object)))))
}

/// What follows the verb in an accessor's name.
fn property_of(call: &Call<'_>, verb: &str) -> Option<&'static str> {
    let name = call.name.as_str().strip_prefix(verb).filter(|name| name.starts_with(char::is_uppercase));
    name.filter(|_| call.arguments.len() == usize::from(verb == "set"))
}

fn access<'a>(state: &mut State<'a>, object: ObjectId, call: &Call<'a>) -> Option<Reply<'a>> {
    let is_data =
        |state: &State<'a>, value: Value<'a>| value.object().is_some_and(|it| state.log.data_objects.contains_key(&it));
    let is_builder = state.log.data_objects[&object];
    if is_builder && call.name == "build" && call.arguments.is_empty() {
        may_throw(state);
        return call.receiver.map(Reply::Total);
    }
    if let Some(name) = property_of(call, "set").filter(|_| state.in_production()) {
        let value = call.argument(0);
        if !(call.site.is_dropped || is_builder) || !state.world.is_certain() {
            state.log.unfollowed_setters.insert(call.place);
            return None;
        }
        // The setter may call what it is given.
        if !is_data(state, value) {
            state.world.give_away(value, Exposure::Foreign);
        }
        let written = record(state, object, name, call);
        state.world.keep(object, [written].into_iter());
        may_throw(state);
        return call.receiver.map(Reply::Total);
    }
    // A getter whose property was never set may compute its answer from any other.
    let name = property_of(call, "get").or_else(|| property_of(call, "is"))?;
    let written = written_to(state, object, name);
    written.iter().for_each(|&value| state.world.steer(value));
    let last = *written.last()?;
    Some(Reply::Total(if is_data(state, last) {
        last
    } else {
        last.becoming(Data::Unknown).with_origin(Origin::FOREIGN)
    }))
}

fn record<'a>(state: &mut State<'a>, object: ObjectId, name: &'a str, call: &Call<'a>) -> Value<'a> {
    let (written, write) = state.world.write(call.argument(call.arguments.len() - 1));
    let entry = state.world.entry;
    state.log.properties.push(Property { object, name, written, write, place: call.place, entry });
    written
}

fn written_to<'a>(state: &State<'a>, object: ObjectId, name: &str) -> Vec<Value<'a>> {
    let own = state.log.properties.iter().filter(|property| property.object == object && property.name == name);
    own.map(|property| property.written).collect()
}

/// The map's state depends on the write of each key, but for the length of a call that names one key.
fn look_up_or_put<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    map: ObjectId,
    call: &Call<'a>,
) -> Outcome<'a, Option<Reply<'a>>> {
    let (Some(key), Some(container)) = (call.argument(0).text(), host.world[map].container()) else { return Ok(None) };
    let tracked = host.log.keyed_maps.get(&map).copied().filter(|known| known.state.is_same_read(container.state));
    let fills_in = call.name == "put"
        && host.in_production()
        && container.holder.is_none()
        && host.world[map].entry == host.world.entry
        && !call.argument(0).origin.has(Origin::INPUT);
    let looks_up = tracked.is_some() && matches!(call.name.as_str(), "get" | "containsKey");
    if !host.world.is_certain() || !fills_in && !looks_up {
        return Ok(None);
    }
    let (plain, mut keys) = tracked.map_or((container.state, Value::default()), |known| (known.plain, known.keys));
    let set_state = |state: &mut State<'a>, new: Value<'a>| {
        state.world[map].container_mut().map_or(new, |container| std::mem::replace(&mut container.state, new))
    };
    set_state(host, plain);
    written_to(host, map, key).into_iter().for_each(|earlier| _ = host.note(earlier));
    let first_write = host.log.writes.len();
    let reply = jdk::call(host, things, call);
    if fills_in {
        // The write of its key answers for this statement.
        host.log.writes[first_write..].iter_mut().for_each(|write| write.place = None);
        let written = record(host, map, key, call);
        if !call.site.is_dropped {
            host.note(written);
        }
        keys = host.world.mix(keys, written);
    }
    let plain = set_state(host, plain);
    let state = host.world.mix(plain, keys);
    let (state, _) = host.world.write(state);
    set_state(host, state);
    host.log.keyed_maps.insert(map, KeyedMap { state, plain, keys });
    reply.map(Some)
}
