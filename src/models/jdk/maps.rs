//! Maps and their entries.

use super::super::things::{Part, Thing, Things, View};
use super::collections::{self, find, is_change};
use super::items::{self, Found, found_item, put, search};
use super::iteration::for_each;
use crate::domain::{Data, ObjectId, Value};
use crate::interp::containers::{any_of, depend_on_reads};
use crate::interp::control::choose;
use crate::interp::{Call, Host, Outcome, Reply, apply, send};
use crate::resolve::{Type, library_type, name};

pub fn call<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, view: View, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let map = view.of;
    let part = |host: &mut dyn Host<'a>, part: Part, ty: Type| {
        Reply::total(things.make_as(host, ty, Thing::View(View { part, ..view })))
    };
    match (call.name.as_str(), &call.arguments[..]) {
        ("get", &[key]) => Reply::total(get(host, things, map, key)?),
        ("containsKey", &[key]) => Reply::total(Data::truth(search(host, things, map, key)?.is_present())),
        ("containsValue", &[value]) => {
            Reply::total(Data::truth(find(host, things, View { part: Part::Values, ..view }, value)?.is_present()))
        }
        ("keySet", []) => part(host, Part::Keys, library_type!("java.util.Set")),
        ("values", []) => part(host, Part::Values, library_type!("java.util.Collection")),
        ("entrySet", []) => part(host, Part::Entries, library_type!("java.util.Set")),
        ("getOrDefault", &[key, fallback]) => {
            let found = search(host, things, map, key)?;
            let held = found_item(host, map, found);
            Reply::total(choose(host, found.is_present(), |_| Ok(held), |_| Ok(fallback))?)
        }
        ("getProperty", &[key, ref fallback @ ..]) => {
            let held = get(host, things, map, key)?;
            let is_text = held.data.is_known().then(|| held.text().is_some());
            Reply::total(choose(
                host,
                is_text,
                |_| Ok(held),
                |_| Ok(fallback.first().copied().unwrap_or(Data::Null.into())),
            )?)
        }
        ("keys" | "propertyNames", []) => {
            super::iterators::create(host, things, View { part: Part::Keys, ..view }, call)
        }
        ("firstKey" | "lastKey", []) => {
            let name = if call.name == "firstKey" { name!("first") } else { name!("last") };
            collections::call(host, things, View { part: Part::Keys, ..view }, &Call { name, ..call.clone() })
        }
        ("comparator", []) => Reply::total(host.read(map).map(|map| map.comparator).unwrap_or_default()),
        ("forEach", &[action]) => {
            let receiver = call.receiver.unwrap_or_default();
            Reply::value(for_entries(host, things, receiver, &mut |host, key, value| {
                apply(host, action, &[key, value])
            })?)
        }
        ("size" | "isEmpty" | "clone", []) => collections::call(host, things, view, call),
        _ if view.is_read_only && is_change(host, call) => {
            Err(host.throw(library_type!("java.lang.UnsupportedOperationException")))
        }
        _ => call_change(host, things, map, call).inspect(|_| depend_on_reads(host, map)),
    }
}

fn call_change<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    map: ObjectId,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let result = match (call.name.as_str(), &call.arguments[..]) {
        ("put" | "setProperty", &[key, value]) => return Reply::total(put(host, things, map, key, value)?),
        ("putAll", &[source]) => return Reply::total(put_all(host, things, map, source)?),
        ("remove", &[key]) => return Reply::total(remove(host, things, map, key)?),
        ("clear", []) => {
            items::clear(host, map);
            return Reply::nothing();
        }
        ("putIfAbsent", &[key, value]) => {
            let held = get(host, things, map, key)?;
            by_presence(host, held, |_| Ok(held), |host| put(host, things, map, key, value))?
        }
        ("computeIfAbsent", &[key, make]) => {
            let held = get(host, things, map, key)?;
            by_presence(
                host,
                held,
                |_| Ok(held),
                |host| apply(host, make, &[key]).and_then(|made| update(host, things, map, key, made)),
            )?
        }
        ("computeIfPresent", &[key, compute]) => {
            let held = get(host, things, map, key)?;
            by_presence(
                host,
                held,
                |host| apply(host, compute, &[key, held]).and_then(|new| update(host, things, map, key, new)),
                |_| Ok(held),
            )?
        }
        ("merge", &[key, value, combine]) => {
            let held = get(host, things, map, key)?;
            let merged = by_presence(host, held, |host| apply(host, combine, &[held, value]), |_| Ok(value))?;
            update(host, things, map, key, merged)?
        }
        ("compute", &[key, compute]) => {
            let held = get(host, things, map, key)?;
            apply(host, compute, &[key, held]).and_then(|computed| update(host, things, map, key, computed))?
        }
        _ => return Ok(Reply::Unmodelled),
    };
    Reply::value(result)
}

pub fn call_entry<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    map: Option<ObjectId>,
    key: Value<'a>,
    value: Value<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    match (call.name.as_str(), map) {
        ("getKey", _) => Reply::total(key),
        // The map may have changed since the entry was read.
        ("getValue", Some(map)) => {
            let Some(container) = host.read(map) else { return Reply::total(value) };
            let position =
                container.keys.iter().position(|own| own.data.is_surely(key.data)).filter(|_| container.is_exact);
            let found =
                position.map_or(if container.is_exact { Found::Absent(0, None) } else { Found::Unknown }, Found::At);
            let now =
                if matches!(found, Found::Unknown) { any_of(host, map, false) } else { found_item(host, map, found) };
            Reply::total(if found.is_present() == Some(false) { value } else { now })
        }
        ("getValue", None) => Reply::total(value),
        ("setValue", Some(map))
            if key.data.is_known() && host.world[map].container().is_some_and(|map| !map.is_read_only) =>
        {
            Reply::value(put(host, things, map, key, call.argument(0))?)
        }
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn put_all<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, map: ObjectId, source: Value<'a>) -> Outcome<'a> {
    for_entries(host, things, source, &mut |host, key, value| put(host, things, map, key, value))
}

/// Runs `present` if the value is not null, and `absent` if it is.
pub fn by_presence<'a, 'h>(
    host: &mut (dyn Host<'a> + 'h),
    value: Value<'a>,
    present: impl FnOnce(&mut (dyn Host<'a> + 'h)) -> Outcome<'a>,
    absent: impl FnOnce(&mut (dyn Host<'a> + 'h)) -> Outcome<'a>,
) -> Outcome<'a> {
    host.note(value);
    choose(host, value.data.is_null().map(|is_null| !is_null), present, absent)
}

fn get<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, map: ObjectId, key: Value<'a>) -> Outcome<'a> {
    search(host, things, map, key).map(|found| found_item(host, map, found))
}

fn remove<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, map: ObjectId, key: Value<'a>) -> Outcome<'a> {
    let found = search(host, things, map, key)?;
    let old = found_item(host, map, found);
    items::remove(host, map, found);
    Ok(old)
}

/// Stores a computed value, which removes the key if it is null, and returns that value.
fn update<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    map: ObjectId,
    key: Value<'a>,
    value: Value<'a>,
) -> Outcome<'a> {
    by_presence(host, value, |host| put(host, things, map, key, value), |host| remove(host, things, map, key))
        .map(|_| value)
}

fn for_entries<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    map: Value<'a>,
    visit: &mut dyn FnMut(&mut dyn Host<'a>, Value<'a>, Value<'a>) -> Outcome<'a>,
) -> Outcome<'a> {
    let entries = send(host, map, name!("entrySet"), &[])?;
    for_each(host, things, entries, &mut |host, entry| {
        let (key, value) = match things.of(host, entry) {
            Some(Thing::Entry { key, value, .. }) => (key, value),
            _ => (send(host, entry, name!("getKey"), &[])?, send(host, entry, name!("getValue"), &[])?),
        };
        visit(host, key, value)
    })
}
