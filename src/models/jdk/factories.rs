//! Makes collections: constructors, the static factories, and wrappers.

use super::super::things::{Part, Thing, Things, View};
use super::collections::{add_all, size, sort};
use super::items::{Found, add, insert, put};
use super::maps::put_all;
use crate::domain::{Container, Data, ObjectId, Shape, Value};
use crate::interp::containers::make;
use crate::interp::control::may_throw;
use crate::interp::{Call, Host, Outcome, Reply, State, arrays, send, targets};
use crate::library::Kind;
use crate::resolve::{Type, library_type, name};

const USUAL_BUCKETS: u32 = 16;

pub fn is_collection(kind: Kind) -> bool {
    matches!(kind, Kind::List | Kind::Deque | Kind::Bag) || Shape::Of(kind).is_set() || Shape::Of(kind).is_map()
}

pub fn list_of<'a>(state: &mut State<'a>, items: Vec<Value<'a>>) -> ObjectId {
    make(state, library_type!("java.util.ArrayList"), Container::new(Shape::Of(Kind::List), items))
}

pub fn empty_of(state: &mut State<'_>, ty: Type, shape: Shape) -> ObjectId {
    make(state, ty, Container { buckets: USUAL_BUCKETS, ..Container::new(shape, Vec::new()) })
}

pub fn create<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, kind: Kind, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (ty, first, owner) = (call.site.result, call.argument(0), call.owner());
    let shape = Shape::Of(if owner == "java.util.EnumMap" { Kind::SortedMap } else { kind });
    let mut container = Container::new(shape, Vec::new());
    let (mut capacity, mut source) = (Some(i64::from(USUAL_BUCKETS)), None);
    let given = things
        .view(host, first)
        .and_then(|view| host.world[view.of].container())
        .map(|given| (given.comparator, given.shape));
    match call.arguments[..] {
        [] => {}
        [_] if first.class().is_some() => {}
        [_] | [_, _] if targets::argument_type(host, call, 0).unboxed().is_some() && kind != Kind::Bag => {
            capacity = first.integer().filter(|_| call.arguments.len() == 1);
            if first.integer().is_some_and(i64::is_negative) {
                return Err(host.throw(library_type!("java.lang.IllegalArgumentException")));
            }
            first.integer().is_none().then(|| may_throw(host));
        }
        [_] if shape.is_sorted()
            && (host.is_closure(first)
                || matches!(things.of(host, first), Some(Thing::Order(_)))
                || targets::argument_type(host, call, 0).is("java.util.Comparator")) =>
        {
            container.comparator = first
        }
        // Whether a sorted source passes its order on depends on its static type.
        [_] if shape.is_sorted() && given.is_none_or(|(comparator, _)| comparator.data != Data::Null) => {
            return Ok(Reply::Unmodelled);
        }
        [_] if kind != Kind::Bag && owner != "java.util.Properties" => {
            let count = things.view(host, first).and_then(|view| size(host, view.of));
            capacity = count.map(|count| {
                (count as i64 * 4 / 3 + 1).max(if shape.is_map() && count > 0 { 1 } else { USUAL_BUCKETS.into() })
            });
            source = Some(first);
        }
        _ => return Ok(Reply::Unmodelled),
    }
    let has_usual_table = matches!(owner, "java.util.HashMap" | "java.util.HashSet")
        || owner.ends_with("ConcurrentHashMap") && call.arguments.is_empty();
    container.buckets =
        capacity.filter(|_| has_usual_table).map_or(0, |capacity| (capacity.min(1 << 20) as u32).next_power_of_two());
    let made = make(host, ty, container);
    match source {
        Some(source) if shape.is_map() => put_all(host, things, made, source).and(Reply::total(made)),
        Some(source) => add_all(host, things, made, source).and(Reply::total(made)),
        None => Reply::value(made),
    }
}

/// The static methods of `Collections`, `List`, `Set` and `Map`.
pub fn call_static<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (name, first) = (call.name.as_str(), call.argument(0));
    let is_list = things
        .view(host, first)
        .filter(|view| !view.is_read_only && host.world[view.of].shape() == Some(Shape::Of(Kind::List)));
    match (name, is_list) {
        _ if name.starts_with("unmodifiable") || name.starts_with("synchronized") => wrap(host, things, call),
        ("addAll", _) => {
            let items = spread(host, call, 1);
            Reply::value(send(host, first, name!("addAll"), &[items])?)
        }
        ("sort", Some(list)) => {
            Reply::value(sort(host, list.of, call.arguments.get(1).copied().unwrap_or(Data::Null.into()))?)
        }
        ("entry", _) => Reply::value(things.make_as(
            host,
            library_type!("java.util.Map.Entry"),
            Thing::Entry { map: None, key: first, value: call.argument(1) },
        )),
        (
            "of" | "copyOf" | "emptyList" | "emptySet" | "emptyMap" | "singleton" | "singletonList" | "singletonMap",
            _,
        ) => constant(host, things, call),
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn enum_set<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let items = match call.name.as_str() {
        "noneOf" => list_of(host, Vec::new()).into(),
        "of" if call.arguments.iter().all(|&item| host.class_of(item).is_some()) => {
            list_of(host, call.arguments.to_vec()).into()
        }
        "copyOf" => call.argument(0),
        _ => return Ok(Reply::Unmodelled),
    };
    let made = empty_of(host, library_type!("java.util.EnumSet"), Shape::Of(Kind::SortedSet));
    add_all(host, things, made, items).and(Reply::value(made))
}

fn wrap<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let Some(view) = things.view(host, call.argument(0)) else {
        return if call.argument(0).data == Data::Null { Err(host.null_pointer()) } else { Ok(Reply::Unmodelled) };
    };
    let kind = call.name.trim_start_matches("unmodifiable").trim_start_matches("synchronized");
    let view = View { is_read_only: view.is_read_only || call.name.starts_with('u'), ..view };
    Reply::value(things.make_as(host, Type::library(&format!("java.util.{kind}")), Thing::View(view)))
}

/// The order of such a set or map differs from run to run, so any will do.
fn constant<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let is = |kind: &str| call.name.ends_with(kind) || call.owner().ends_with(kind);
    let (kind, ty) = match () {
        () if is("Map") => (Kind::Map, library_type!("java.util.Map")),
        () if is("List") => (Kind::List, library_type!("java.util.List")),
        () => (Kind::Set, library_type!("java.util.Set")),
    };
    let made = empty_of(host, ty, Shape::Of(kind));
    match (kind, call.name.as_str()) {
        // Its one item is stored as it is, with no call of `hashCode`.
        (Kind::Map | Kind::Set, "singleton" | "singletonMap") => {
            let (item, key) = (call.arguments.last().copied().unwrap_or_default(), call.argument(0));
            insert(host, made, Found::Absent(0, None), (kind == Kind::Map).then_some(key), item)
        }
        (Kind::Map, "copyOf") => _ = put_all(host, things, made, call.argument(0))?,
        (Kind::Map, _) => {
            call.arguments.chunks_exact(2).try_for_each(|pair| put(host, things, made, pair[0], pair[1]).map(|_| ()))?
        }
        (_, "copyOf") => _ = add_all(host, things, made, call.argument(0))?,
        (_, "of") if call.arguments.len() == 1 => {
            let items = spread(host, call, 0);
            add_all(host, things, made, items)?;
        }
        _ => call.arguments.iter().try_for_each(|&item| add(host, things, made, None, item).map(|_| ()))?,
    }
    host.world[made].container_mut().into_iter().for_each(|container| container.is_read_only = true);
    if call.name.starts_with("singleton") { Reply::total(made) } else { Reply::value(made) }
}

/// The variadic arguments from this position on, as an array.
pub fn spread<'a>(state: &mut State<'a>, call: &Call<'a>, from: usize) -> Value<'a> {
    let (rest, ty) = (call.arguments.get(from..).unwrap_or_default(), targets::argument_type(state, call, from));
    match rest {
        &[array]
            if ty.is_unknown() && !array.data.is_known() || ty.dimensions > 0 && ty.element().primitive().is_none() =>
        {
            array
        }
        _ => arrays::listed(state, Type { dimensions: 1, ..library_type!("java.lang.Object") }, rest.to_vec()),
    }
}

/// `Arrays.asList`, which shows the array as it changes.
pub fn as_list<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let array = spread(host, call, 0);
    let Some(of) = array.object().filter(|&array| host.world[array].shape() == Some(Shape::Array)) else {
        return Ok(Reply::Unmodelled);
    };
    host.world.steer(array);
    Reply::total(things.make_as(
        host,
        library_type!("java.util.List"),
        Thing::View(View { of, part: Part::Whole, is_read_only: false }),
    ))
}
