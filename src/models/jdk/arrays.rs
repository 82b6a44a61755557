//! `System.arraycopy` and `java.util.Arrays`.

use super::super::things::{Stream, Thing, Things};
use super::equality::{deep_equals, hash_code};

use crate::domain::{Container, Data, ObjectId, Shape, Value};
use crate::interp::arrays::{range, slice, write_range, zeroed};
use crate::interp::{Call, Host, Outcome, Reply, State};

pub fn call<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (source, target) = (array_in(host, call.argument(0)), array_in(host, call.argument(2)));
    let length = source.and_then(|array| host.read(array)?.state.integer());
    match (call.name.as_str(), &call.arguments[..], source.zip(Some(target))) {
        ("stream", &[array], _) => {
            let stream = Thing::Stream(host.world.arena.alloc(Stream::Source(array)));
            Reply::value(things.make(host, stream))
        }
        ("equals", &[one, other], _) => Reply::total(Data::truth(deep_equals(host, things, one, other)?)),
        ("arraycopy", &[_, from, _, to, count], Some((source, Some(target)))) => {
            Reply::value(copy(host, source, from.integer(), target, to.integer(), count.integer())?)
        }
        ("arraycopy", &[unknown, _, _, to, _], None) if !unknown.data.is_known() && !unknown.may_be_object() => {
            host.world.let_unseen_code_run();
            target.map_or(Ok(Reply::Unmodelled), |target| {
                Reply::value(write(host, target, to.integer(), &[unknown.becoming(Data::Unknown)], false)?)
            })
        }
        ("fill", &[_, item], Some((array, _))) => fill(host, array, Some(0), length, item),
        ("fill", &[_, from, to, item], Some((array, _))) => {
            fill(host, array, from.integer(), to.integer().zip(from.integer()).map(|(to, from)| to - from), item)
        }
        ("copyOf", &[_, size], Some((array, _))) => copy_of(host, array, Some(0), size, length),
        ("copyOfRange", &[_, from, to], Some((array, _)))
            if from.integer().zip(to.integer()).is_some_and(|(from, to)| from <= to) =>
        {
            let size =
                to.becoming(from.integer().zip(to.integer()).map_or(Data::Present, |(from, to)| Data::Long(to - from)));
            copy_of(host, array, from.integer(), size, length)
        }
        ("sort", [_], Some((array, _))) => sort(host, array),
        ("getLength", [_], Some(_)) => Reply::value(Data::size(length.map(|length| length as usize))),
        ("binarySearch", &[_, key], Some((array, _))) => {
            Ok(binary_search(host, array, key).map_or(Reply::Unmodelled, |at| Reply::Value(Data::Int(at).into())))
        }
        ("hashCode", [_], Some((array, _))) => {
            match host.read(array).filter(|array| array.is_exact).map(|array| array.items.clone()) {
                Some(items) => Reply::total(hash_of_all(host, &items)?),
                None => Ok(Reply::Unmodelled),
            }
        }
        _ => Ok(Reply::Unmodelled),
    }
}

/// As lists and `Objects.hash` have it.
pub fn hash_of_all<'a>(host: &mut dyn Host<'a>, items: &[Value<'a>]) -> Outcome<'a, Data<'a>> {
    let mut all = Some(1_i32);
    for &item in items {
        let hash = hash_code(host, item)?.integer();
        all = all.zip(hash).map(|(all, hash)| all.wrapping_mul(31).wrapping_add(hash as i32));
    }
    Ok(all.map_or(Data::Present, Data::Int))
}

pub fn array_in<'a>(state: &State<'a>, value: Value<'a>) -> Option<ObjectId> {
    value.object().filter(|&object| state.world[object].shape() == Some(Shape::Array))
}

/// Writes items from a position on. Unless they are exact, the one item stands for any number.
pub fn write<'a>(
    state: &mut State<'a>,
    array: ObjectId,
    to: Option<i64>,
    items: &[Value<'a>],
    is_exact: bool,
) -> Outcome<'a> {
    state.spend(items.len() / 8)?;
    let start = range(state, array, to, is_exact.then_some(items.len() as i64))?.map(|range| range.start);
    write_range(state, array, start, items, is_exact);
    Ok(Value::default())
}

fn copy<'a>(
    state: &mut State<'a>,
    source: ObjectId,
    from: Option<i64>,
    target: ObjectId,
    to: Option<i64>,
    count: Option<i64>,
) -> Outcome<'a> {
    let (items, is_exact) = slice(state, source, from, count)?;
    write(state, target, to, &items, is_exact)
}

fn copy_of<'a>(
    state: &mut State<'a>,
    array: ObjectId,
    from: Option<i64>,
    size: Value<'a>,
    length: Option<i64>,
) -> Outcome<'a, Reply<'a>> {
    let made = zeroed(state, state.world[array].ty, &[size])?;
    let count = size.integer().zip(length.zip(from)).map(|(size, (length, from))| size.min(length - from));
    made.objects().try_for_each(|target| copy(state, array, from, target, Some(0), count).map(|_| ()))?;
    Reply::value(made)
}

fn fill<'a>(
    state: &mut State<'a>,
    array: ObjectId,
    from: Option<i64>,
    count: Option<i64>,
    item: Value<'a>,
) -> Outcome<'a, Reply<'a>> {
    let exact = range(state, array, from, count)?;
    let item = item.converted(state.world[array].ty.element().primitive());
    Reply::value(write(
        state,
        array,
        from,
        &vec![item; exact.as_ref().map_or(1, |range| range.len())],
        exact.is_some(),
    )?)
}

/// Only whole numbers and text are modelled.
pub fn sort<'a>(state: &mut State<'a>, array: ObjectId) -> Outcome<'a, Reply<'a>> {
    let known =
        state.read(array).filter(|array| array.is_exact && array.items.iter().all(|item| order(item).is_some()));
    let Some(mut items) = known.map(|array| array.items.clone()) else { return Ok(Reply::Unmodelled) };
    items.sort_by_key(|item| order(item));
    items.iter().for_each(|&item| _ = state.note(item));
    write(state, array, Some(0), &items, true).and(Reply::value(array))
}

fn order<'a>(value: &Value<'a>) -> Option<(Option<&'a str>, Option<i64>)> {
    Some((value.text(), value.integer())).filter(|&order| order != (None, None))
}

fn binary_search<'a>(state: &mut State<'a>, array: ObjectId, key: Value<'a>) -> Option<i32> {
    let items = state.read(array).filter(|array| Container::size(array).is_some())?.items.clone();
    let sorted: Vec<_> = items
        .into_iter()
        .map(|item| order(&state.note(item)))
        .collect::<Option<_>>()
        .filter(|all: &Vec<_>| all.is_sorted())?;
    Some(sorted.binary_search(&order(&key)?).map_or_else(|absent| -1 - absent as i32, |at| at as i32))
}
