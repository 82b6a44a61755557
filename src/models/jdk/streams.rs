//! Streams. As in the JDK, nothing runs until the last operation asks, and then item by item.

use super::super::things::{Collector, Stream, Thing, Things};
use super::collections::{size, sort};
use super::factories::{empty_of, list_of, spread};
use super::items::{add, put};
use super::iteration::{Visit, for_each, listed};
use super::optionals::optional;
use crate::domain::{Data, ObjectId, Shape, Value, numbers};
use crate::interp::control::{Start, choose, decide, may_throw};
use crate::interp::{Call, Host, Jump, Outcome, Reply, apply, send};
use crate::library::Kind;
use crate::resolve::{Primitive, library_type, name};
use crate::syntax::Operator;

/// A longer range is not modelled.
const LONGEST_RANGE: i64 = 600;

pub fn start<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (first, second) = (call.argument(0), call.argument(1));
    let mut collector = |collector| Reply::total(things.make(host, Thing::Collector(collector)));
    let source = match (call.name.as_str(), call.arguments.len(), first.integer().zip(second.integer())) {
        ("toList" | "toUnmodifiableList", 0, _) => return collector(Collector::List),
        ("toSet" | "toUnmodifiableSet", 0, _) => return collector(Collector::Set),
        ("toMap", 2, _) => return collector(Collector::Map(first, second)),
        ("toCollection", 1, _) => return collector(Collector::Into(first)),
        ("joining", 1, _) => return collector(Collector::Joining(first)),
        ("empty" | "of", ..) => spread(host, call, 0),
        ("range" | "rangeClosed", 2, Some((from, to))) if to - from < LONGEST_RANGE => {
            let numbers = (from..to + i64::from(call.name != "range")).map(|number| Data::Int(number as i32).into());
            list_of(host, numbers.collect()).into()
        }
        _ => return Ok(Reply::Unmodelled),
    };
    Reply::value(pipeline(host, things, Stream::Source(source)))
}

fn pipeline<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, stream: Stream<'a>) -> Value<'a> {
    let stream = Thing::Stream(host.world.arena.alloc(stream));
    things.make(host, stream)
}

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    stream: &'a Stream<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let name = call.name.as_str();
    let next = match (name, &call.arguments[..]) {
        ("map" | "mapToObj" | "mapToInt" | "mapToLong" | "mapToDouble", &[function]) => {
            Stream::Map(stream, function, Primitive::named(&name.trim_start_matches("mapTo").to_lowercase()))
        }
        ("flatMap", &[function]) => Stream::FlatMap(stream, function),
        ("filter", &[test]) => Stream::Filter(stream, test),
        ("sorted", [] | [_]) => Stream::Sorted(stream, call.arguments.first().copied().unwrap_or(Data::Null.into())),
        ("distinct", []) => Stream::Distinct(stream),
        ("boxed" | "sequential", []) => *stream,
        _ => return finish(host, things, stream, call),
    };
    Reply::value(pipeline(host, things, next))
}

fn finish<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    stream: &'a Stream<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let name = call.name.as_str();
    Reply::value(match (name, &call.arguments[..], things.of(host, call.argument(0))) {
        ("forEach" | "forEachOrdered", &[action], _) => {
            drive(host, things, stream, &mut |host, item| apply(host, action, &[item]))?
        }
        ("toList", [], _) | ("collect", _, Some(Thing::Collector(Collector::List))) => {
            to_list(host, things, stream)?.into()
        }
        ("collect", _, Some(Thing::Collector(collector))) => collect(host, things, stream, collector)?,
        ("count", [], _) => to_list(host, things, stream)
            .map(|list| size(host, list).map_or(Data::Present, |size| Data::Long(size as i64)))?
            .into(),
        ("sum", [], _) => {
            let list = to_list(host, things, stream)?;
            let (mut total, is_exact) = (None, size(host, list).is_some());
            for_each(host, things, list.into(), &mut |host, item| {
                total = Some(total.map_or(item.data, |total| numbers::binary(Operator::Add, total, item.data)));
                Ok(host.note(item))
            })?;
            // Of no items, not even the type of the zero is known.
            total.filter(|_| is_exact).unwrap_or(Data::Present).into()
        }
        ("findFirst" | "findAny", [], _) => {
            let first = search(host, things, stream, Data::Null, &mut |_, item| Err(Jump::Return(item)))?;
            optional(host, first)
        }
        ("anyMatch" | "allMatch" | "noneMatch", &[test], _) => {
            search(host, things, stream, Data::Bool(name != "anyMatch"), &mut |host, item| {
                let passes = apply(host, test, &[item])?;
                let stops = decide(host, passes).map(|passes| passes == (name != "allMatch"));
                choose(host, stops, |_| Err(Jump::Return(Data::Bool(name == "anyMatch").into())), |_| Ok(item))
            })?
        }
        _ => return Ok(Reply::Unmodelled),
    })
}

/// Runs a pipeline until the visitor returns a result.
fn search<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    stream: &'a Stream<'a>,
    otherwise: Data<'a>,
    visit: Visit<'_, 'a>,
) -> Outcome<'a> {
    let start = Start::of(host);
    let ended = drive(host, things, stream, visit).map(|_| otherwise.into());
    start.land(host, ended, |jump| matches!(jump, Jump::Return(_)))
}

fn drive<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    stream: &'a Stream<'a>,
    visit: Visit<'_, 'a>,
) -> Outcome<'a> {
    match *stream {
        Stream::Source(source) => for_each(host, things, source, visit),
        Stream::Map(before, function, ty) => drive(host, things, before, &mut |host, item| {
            apply(host, function, &[item]).and_then(|image| visit(host, image.converted(ty)))
        }),
        Stream::Filter(before, test) => drive(host, things, before, &mut |host, item| {
            let passes = apply(host, test, &[item])?;
            let passes = decide(host, passes);
            choose(host, passes, |host| visit(host, item), |_| Ok(item))
        }),
        Stream::FlatMap(before, function) => drive(host, things, before, &mut |host, item| {
            let inner = apply(host, function, &[item])?;
            match things.of(host, inner) {
                Some(Thing::Stream(inner)) => drive(host, things, inner, visit),
                _ => for_each(host, things, inner, visit),
            }
        }),
        Stream::Sorted(before, comparator) => {
            let list = to_list(host, things, before)?;
            sort(host, list, comparator)?;
            for_each(host, things, list.into(), visit)
        }
        Stream::Distinct(before) => {
            let seen = empty_of(host, library_type!("java.util.Set"), Shape::Of(Kind::Set));
            drive(host, things, before, &mut |host, item| {
                let is_new = add(host, things, seen, None, item)?;
                choose(host, is_new, |host| visit(host, item), |_| Ok(item))
            })
        }
    }
}

/// The items of a stream or of anything iterable, if they are exact.
pub fn items_of<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    source: Value<'a>,
) -> Outcome<'a, Option<Vec<Value<'a>>>> {
    let stream = if let Some(Thing::Stream(stream)) = things.of(host, source) {
        stream
    } else {
        host.world.arena.alloc(Stream::Source(source))
    };
    let list = to_list(host, things, stream)?;
    Ok(things.view(host, list.into()).and_then(|view| listed(host, things, view)))
}

fn to_list<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, stream: &'a Stream<'a>) -> Outcome<'a, ObjectId> {
    let list = list_of(host, Vec::new());
    drive(host, things, stream, &mut |host, item| add(host, things, list, None, item).map(|_| item)).map(|_| list)
}

fn collect<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    stream: &'a Stream<'a>,
    collector: Collector<'a>,
) -> Outcome<'a> {
    let target = match collector {
        Collector::List => list_of(host, Vec::new()).into(),
        Collector::Set => empty_of(host, library_type!("java.util.HashSet"), Shape::Of(Kind::HashSet)).into(),
        Collector::Into(make) => apply(host, make, &[])?,
        Collector::Map(key_of, value_of) => {
            let map = empty_of(host, library_type!("java.util.HashMap"), Shape::Of(Kind::HashMap));
            drive(host, things, stream, &mut |host, item| {
                let (key, value) = (apply(host, key_of, &[item])?, apply(host, value_of, &[item])?);
                // It throws on a key that comes twice.
                put(host, things, map, key, value).inspect(|old| _ = (old.data != Data::Null).then(|| may_throw(host)))
            })?;
            return Ok(map.into());
        }
        Collector::Joining(separator) => {
            let list = to_list(host, things, stream)?.into();
            let items = things.view(host, list).and_then(|view| listed(host, things, view));
            host.expose(list, crate::domain::Use::Steered);
            let texts: Option<Vec<&str>> = items.and_then(|items| items.iter().map(|item| item.text()).collect());
            return Ok(texts
                .zip(host.note(separator).text())
                .map_or(Data::Present, |(texts, separator)| host.world.text(&texts.join(separator)))
                .into());
        }
    };
    drive(host, things, stream, &mut |host, item| send(host, target, name!("add"), &[item])).map(|_| target)
}
