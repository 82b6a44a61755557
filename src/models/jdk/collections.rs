//! Lists, sets and queues, the views of a map, and arrays as for-each loops and `Arrays.asList` see them.

use std::rc::Rc;

use super::super::things::{Part, Stream, Thing, Things, View};
use super::arrays::{array_in, write};
use super::equality::{both, compare, equals};
use super::items::{self, Found, add, checked, remove, search};
use super::iteration::{any_part, for_each, listed, part_at};
use super::iterators;
use crate::domain::{Body, Container, Data, ObjectId, Shape, Value};
use crate::interp::containers::{add_vaguely, change, change_perhaps, depend_on_reads, make_of};
use crate::interp::control::{decide, may_throw};
use crate::interp::operators::is_instance;
use crate::interp::{Call, Change, Host, Outcome, Reply, State, apply, send, targets};
use crate::library::Kind;
use crate::resolve::{Primitive, Type, library_type, name};

pub fn call<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, view: View, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (object, receiver, name) = (view.of, call.receiver.unwrap_or_default(), call.name.as_str());
    let is_stack = || host.world[object].ty.is("java.util.Stack");
    match (name, &call.arguments[..]) {
        ("size", []) => Reply::total(Data::size(size(host, object))),
        ("isEmpty" | "empty", []) => Reply::total(Data::truth(size(host, object).map(|size| size == 0))),
        ("iterator" | "elements" | "listIterator", []) => iterators::create(host, things, view, call),
        ("get" | "elementAt", &[index]) => {
            let position = checked(host, object, index, 0)?;
            Reply::value(item_at(host, things, view, position))
        }
        ("contains", &[item]) => Reply::total(Data::truth(find(host, things, view, item)?.is_present())),
        ("indexOf", &[item]) => Reply::total(match find(host, things, view, item)? {
            Found::At(position) => Data::size(Some(position)),
            Found::Absent(..) => Data::Int(-1),
            Found::Unknown => Data::Present,
        }),
        ("getFirst" | "element" | "first" | "firstElement", []) => {
            Reply::value(end(host, things, view, false, true)?.0)
        }
        ("getLast" | "last" | "lastElement", []) => Reply::value(end(host, things, view, true, true)?.0),
        ("peek", []) if is_stack() => Reply::value(end(host, things, view, true, true)?.0),
        ("peek" | "peekFirst" | "peekLast", []) => Reply::total(end(host, things, view, name == "peekLast", false)?.0),
        ("forEach", &[action]) => {
            Reply::value(for_each(host, things, receiver, &mut |host, item| apply(host, action, &[item]))?)
        }
        ("stream", []) => {
            let stream = Thing::Stream(host.world.arena.alloc(Stream::Source(receiver)));
            Reply::total(things.make(host, stream))
        }
        ("toArray", []) => Reply::total(copy(
            host,
            things,
            view,
            Shape::Array,
            Type { dimensions: 1, ..library_type!("java.lang.Object") },
        )),
        ("toArray", &[given]) => to_array(host, things, view, given),
        // It is taken as a copy that cannot change, so any change to it lets the list itself escape.
        ("subList", &[from, to]) => {
            let range = from
                .integer()
                .zip(to.integer())
                .and_then(|(from, to)| Some(usize::try_from(from).ok()?..usize::try_from(to).ok()?));
            let Some(items) =
                listed(host, things, view).zip(range).and_then(|(items, range)| items.get(range).map(<[_]>::to_vec))
            else {
                return Ok(Reply::Unmodelled);
            };
            let of = make_of(host, Type::default(), Shape::Array, items, true);
            host.world.keep(of, [receiver].into_iter());
            Reply::value(things.make_as(host, library_type!("java.util.List"), Thing::View(View { of, ..view })))
        }
        ("ensureCapacity", [_]) | ("trimToSize", []) => Reply::value(Data::Unknown),
        ("clone", []) if view.part == Part::Whole => Reply::total(clone(host, object)),
        ("containsAll", &[source]) => {
            let mut all = things.view(host, source).and_then(|source| size(host, source.of)).map(|_| true);
            let is_exact = all.is_some();
            for_each(host, things, source, &mut |host, item| {
                all = both(all, send(host, receiver, name!("contains"), &[item])?.truth());
                Ok(item)
            })?;
            Reply::value(Data::truth(all.filter(|_| is_exact)))
        }
        ("lastIndexOf", _) => Reply::value(items::read_all(host, call.operands())),
        _ if view.is_read_only && is_change(host, call) => {
            Err(host.throw(library_type!("java.lang.UnsupportedOperationException")))
        }
        _ if host.world[object].shape() == Some(Shape::Array) => Ok(Reply::Unmodelled),
        _ => call_change(host, things, view, call).inspect(|_| depend_on_reads(host, object)),
    }
}

pub fn is_change(state: &State<'_>, call: &Call<'_>) -> bool {
    call.role().or_else(|| Some(state.program.library.method("java.util.List", &call.name)?.role))
        == Some(crate::library::Role::Write)
}

fn call_change<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    view: View,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (object, name, is_whole) = (view.of, call.name.as_str(), view.part == Part::Whole);
    let (is_list, is_stack) =
        (host.world[object].shape() == Some(Shape::Of(Kind::List)), host.world[object].ty.is("java.util.Stack"));
    let is_index = |host: &dyn Host<'a>| match targets::static_type(call, 0) {
        Some(ty) => Some(ty.primitive().is_some_and(|primitive| primitive <= Primitive::Int)),
        None => (host.runtime_type(call.argument(0)).unboxed().is_none() && call.argument(0).data.is_known())
            .then_some(false),
    };
    match (name, &call.arguments[..]) {
        ("add" | "addLast" | "offer" | "offerLast" | "addElement", &[item]) if is_whole => {
            Reply::total(Data::truth(add(host, things, object, None, item)?))
        }
        ("addFirst" | "offerFirst" | "push", &[item]) if is_whole => {
            let added = add(host, things, object, (!is_stack).then_some(0), item)?;
            Reply::total(if is_stack { item } else { Data::truth(added).into() })
        }
        ("add", &[index, item]) if is_list => {
            match checked(host, object, index, 1)? {
                None => {
                    change(host, object, Change::Contents(object), item);
                    add_vaguely(host, object, None, item);
                }
                position => _ = add(host, things, object, position, item)?,
            }
            Reply::value(Value::default())
        }
        ("addAll", &[source]) if is_whole => {
            let before = size(host, object);
            add_all(host, things, object, source)?;
            Reply::total(Data::truth(before.zip(size(host, object)).map(|(before, after)| before != after)))
        }
        ("addAll", &[index, source]) if is_list => {
            let (Some(position), Some(items)) = (
                checked(host, object, index, 1)?,
                things.view(host, source).and_then(|source| listed(host, things, source)),
            ) else {
                return Ok(Reply::Unmodelled);
            };
            items
                .iter()
                .enumerate()
                .try_for_each(|(offset, &item)| add(host, things, object, Some(position + offset), item).map(|_| ()))?;
            Reply::value(Data::Bool(!items.is_empty()))
        }
        ("set", &[index, item]) if is_list => {
            let position = checked(host, object, index, 0)?;
            let old = item_at(host, things, view, position);
            items::replace(host, object, position, item);
            Reply::value(old)
        }
        ("pop" | "remove" | "removeFirst" | "removeLast" | "poll" | "pollFirst" | "pollLast", []) if is_whole => {
            let must_exist = !name.starts_with("poll");
            let (item, found) =
                end(host, things, view, name.ends_with("Last") || name == "pop" && is_stack, must_exist)?;
            remove(host, object, found);
            if must_exist { Reply::value(item) } else { Reply::total(item) }
        }
        ("remove", &[index]) if is_list && is_index(host) == Some(true) => {
            let position = checked(host, object, index, 0)?;
            let item = item_at(host, things, view, position);
            remove(host, object, position.map_or(Found::Unknown, Found::At));
            Reply::value(item)
        }
        ("remove", &[item]) if !is_list || is_index(host) == Some(false) => {
            let found = find(host, things, view, item)?;
            remove(host, object, found);
            Reply::total(Data::truth(found.is_present()))
        }
        ("removeIf", &[test]) => remove_where(host, things, view, &mut |host, item| apply(host, test, &[item])),
        ("removeAll" | "retainAll", &[others]) => {
            host.world.steer(others);
            remove_where(host, things, view, &mut |host, item| {
                let is_there = send(host, others, name!("contains"), &[item])?;
                Ok(is_there.becoming(Data::truth(is_there.truth().map(|is_there| is_there == (name == "removeAll")))))
            })
        }
        ("sort", &[comparator]) if is_list => sort(host, object, comparator).and_then(Reply::value),
        ("clear", []) => {
            items::clear(host, object);
            Reply::nothing()
        }
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn size(state: &mut State<'_>, object: ObjectId) -> Option<usize> {
    state.read(object).and_then(Container::size)
}

pub fn add_all<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, object: ObjectId, source: Value<'a>) -> Outcome<'a> {
    for_each(host, things, source, &mut |host, item| add(host, things, object, None, item).map(|_| item))
}

pub fn clone(state: &mut State<'_>, object: ObjectId) -> ObjectId {
    let ty = state.world[object].ty;
    let copy = state.read(object).map(|container| Container { holder: None, is_read_only: false, ..container.clone() });
    copy.map_or(object, |copy| state.world.allocate(ty, Body::Container(Rc::new(copy))))
}

fn copy<'a>(state: &mut State<'a>, things: &Things<'a>, view: View, shape: Shape, ty: Type) -> ObjectId {
    let exact = super::iteration::arrange(state, view.of).then(|| listed(state, things, view)).flatten();
    let is_exact = exact.is_some();
    let items = exact.unwrap_or_else(|| vec![any_part(state, things, view)]);
    make_of(state, ty, shape, items, is_exact)
}

pub fn to_array<'a>(
    state: &mut State<'a>,
    things: &Things<'a>,
    view: View,
    given: Value<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (ty, Some(array)) = (state.runtime_type(given), array_in(state, given)) else {
        return if given.data == Data::Null { Err(state.null_pointer()) } else { Ok(Reply::Unmodelled) };
    };
    let (room, copied) = (size(state, array), copy(state, things, view, Shape::Array, ty));
    let (mut items, count) =
        (state.world[copied].container().map(|copied| copied.items.clone()).unwrap_or_default(), size(state, copied));
    if count.is_some()
        && items.iter().any(|&item| item.data != Data::Null && is_instance(state, item, ty.element()) == Some(false))
    {
        return Err(state.throw(library_type!("java.lang.ArrayStoreException")));
    }
    match (room, count) {
        (Some(0), _) => Reply::value(copied),
        (Some(room), Some(count)) if room < count => Reply::value(copied),
        (Some(room), Some(count)) => {
            items.extend((room > count).then_some(Value::from(Data::Null)));
            write(state, array, Some(0), &items, true).and(Reply::value(given))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

fn item_at<'a>(state: &mut State<'a>, things: &Things<'a>, view: View, position: Option<usize>) -> Value<'a> {
    match position {
        Some(position) => part_at(state, things, view, position),
        None => any_part(state, things, view),
    }
}

/// The first or the last item. Without `must_exist` an empty collection gives null.
fn end<'a>(
    state: &mut State<'a>,
    things: &Things<'a>,
    view: View,
    is_last: bool,
    must_exist: bool,
) -> Outcome<'a, (Value<'a>, Found)> {
    match size(state, view.of) {
        Some(0) if must_exist && state.world[view.of].ty.is("java.util.Stack") => {
            Err(state.throw(library_type!("java.util.EmptyStackException")))
        }
        Some(0) if must_exist => Err(state.throw(library_type!("java.util.NoSuchElementException"))),
        Some(0) => Ok((Data::Null.into(), Found::Absent(0, None))),
        Some(size) => {
            let position = if is_last { size - 1 } else { 0 };
            Ok((part_at(state, things, view, position), Found::At(position)))
        }
        None if must_exist => {
            may_throw(state);
            Ok((any_part(state, things, view), Found::Unknown))
        }
        None => Ok((items::found_item(state, view.of, Found::Unknown), Found::Unknown)),
    }
}

pub fn find<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, view: View, wanted: Value<'a>) -> Outcome<'a, Found> {
    if matches!(view.part, Part::Whole | Part::Keys) {
        return search(host, things, view.of, wanted);
    }
    let Some(candidates) = listed(host, things, view) else {
        items::read_all(host, [wanted, view.of.into()].into_iter());
        return Ok(Found::Unknown);
    };
    let mut found = Found::Absent(candidates.len(), None);
    for (position, candidate) in candidates.into_iter().enumerate() {
        match (equals(host, things, wanted, candidate)?, found) {
            (Some(true), Found::Absent(..)) => return Ok(Found::At(position)),
            (Some(false), _) => {}
            _ => found = Found::Unknown,
        }
    }
    Ok(found)
}

fn remove_where<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    view: View,
    test: super::iteration::Visit<'_, 'a>,
) -> Outcome<'a, Reply<'a>> {
    let (source, is_exact) = (things.make(host, Thing::View(view)), size(host, view.of).is_some());
    let mut verdicts = Vec::new();
    for_each(host, things, source, &mut |host, item| {
        test(host, item).inspect(|&goes| verdicts.push(decide(host, goes)))
    })?;
    let Some(verdicts) = verdicts.into_iter().collect::<Option<Vec<bool>>>().filter(|_| is_exact) else {
        change_perhaps(host, view.of);
        return Reply::value(Data::Present);
    };
    verdicts
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, goes)| **goes)
        .for_each(|(position, _)| remove(host, view.of, Found::At(position)));
    Reply::value(Data::Bool(verdicts.contains(&true)))
}

pub fn sort<'a>(host: &mut dyn Host<'a>, list: ObjectId, comparator: Value<'a>) -> Outcome<'a> {
    let Some((items, mut is_known)) = host.read(list).map(|container| (container.items.clone(), container.is_exact))
    else {
        return Ok(Value::default());
    };
    let (mut sorted, mut has_moved) = (Vec::<Value<'a>>::new(), false);
    for &item in &items {
        let mut position = sorted.len();
        while position > 0 && is_known {
            match compare(host, comparator, sorted[position - 1], item)? {
                Some(1..) => (position, has_moved) = (position - 1, true),
                Some(_) => break,
                None => is_known = false,
            }
        }
        sorted.insert(position, item);
    }
    if !is_known {
        items.into_iter().chain([comparator]).for_each(|value| host.world.escape(value));
        change_perhaps(host, list);
    } else if let Some(container) =
        has_moved.then(|| change(host, list, Change::Contents(list), Value::default())).flatten()
    {
        container.items = sorted;
    }
    Ok(Value::default())
}
