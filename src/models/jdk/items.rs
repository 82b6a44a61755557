//! Finding, adding and removing the items of collections, and the entries of maps.

use smallvec::SmallVec;

use super::super::things::Things;
use super::equality::{compare, equals, hash_code};
use crate::domain::{Container, Data, ObjectId, Shape, Use, Value};
use crate::interp::containers::{add_vaguely, any_of, change, change_perhaps};
use crate::interp::control::may_throw;
use crate::interp::{Change, Host, Outcome, State};
use crate::library::Kind;
use crate::resolve::library_type;

/// Where a search of a container ended.
#[derive(Clone, Copy)]
pub enum Found {
    At(usize),
    /// With where it would go, and its hash code.
    Absent(usize, Option<i32>),
    Unknown,
}

impl Found {
    pub fn is_present(self) -> Option<bool> {
        match self {
            Found::At(_) => Some(true),
            Found::Absent(..) => Some(false),
            Found::Unknown => None,
        }
    }
}

/// Looks for a key in a map, or an item in anything else.
pub fn search<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    object: ObjectId,
    wanted: Value<'a>,
) -> Outcome<'a, Found> {
    host.note(wanted);
    let is_hashed =
        host.world[object].shape().is_some_and(|shape| !shape.is_sorted() && (shape.is_set() || shape.is_map()));
    let hash = match is_hashed.then(|| hash_code(host, wanted)).transpose()? {
        Some(Data::Int(hash)) => Some(hash),
        // It differs from run to run, so a test that passes does so in any order.
        Some(Data::Symbol(_))
            if wanted.object().is_some()
                && host.class_of(wanted).is_none_or(|class| host.facts(class).hash_code.is_none()) =>
        {
            Some(0)
        }
        _ => None,
    };
    let Some(container) = host.read(object) else { return Ok(Found::Unknown) };
    let (shape, comparator, size) = (container.shape, container.comparator, container.size());
    let all = if shape.is_map() { &container.keys } else { &container.items };
    let may_be_equal = |position: usize| {
        size.is_none()
            || hash.zip(container.hashes.get(position).copied().flatten()).is_none_or(|(one, other)| one == other)
    };
    let candidates: SmallVec<[(usize, Value<'a>); 8]> =
        all.iter().copied().enumerate().filter(|&(position, _)| may_be_equal(position)).collect();
    let mut found = size.map_or(Found::Unknown, |size| Found::Absent(size, hash));
    for (position, candidate) in candidates {
        let order = match shape.is_sorted() {
            true => compare(host, comparator, wanted, candidate)?,
            false => equals(host, things, wanted, candidate)?.map(|is_equal| i64::from(!is_equal)),
        };
        match (order, found) {
            (Some(0), Found::Absent(..)) => return Ok(Found::At(position)),
            (Some(..0), Found::Absent(..)) => return Ok(Found::Absent(position, None)),
            (Some(1..), _) => {}
            _ => found = Found::Unknown,
        }
    }
    Ok(found)
}

/// Null when there is none.
pub fn found_item<'a>(state: &mut State<'a>, object: ObjectId, found: Found) -> Value<'a> {
    match found {
        Found::At(position) => {
            state.read(object).and_then(|container| container.items.get(position).copied()).unwrap_or_default()
        }
        Found::Absent(..) => Data::Null.into(),
        Found::Unknown => {
            let any = any_of(state, object, false);
            state.world.join(any, Data::Null.into())
        }
    }
}

/// Adds an item at a position or else at the end, and says whether the collection has changed.
pub fn add<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    object: ObjectId,
    position: Option<usize>,
    item: Value<'a>,
) -> Outcome<'a, Option<bool>> {
    let Some(&Container { shape, .. }) = host.world[object].container() else { return Ok(None) };
    if item.data.is_null() != Some(false) && shape != Shape::Of(Kind::List) {
        refuse_null(host, object, item)?;
    }
    let found = match (shape, position.or(host.world[object].container().and_then(Container::size))) {
        _ if shape.is_set() => search(host, things, object, item)?,
        // Its order or its capacity is not modelled, and may depend on anything in the item.
        (Shape::Of(Kind::Bag), _) => {
            host.world.escape(item);
            Found::Unknown
        }
        (_, position) => position.map_or(Found::Unknown, |position| Found::Absent(position, None)),
    };
    if found.is_present() != Some(true) {
        insert(host, object, found, None, item);
    }
    Ok(if shape.is_set() {
        found.is_present().map(|was_there| !was_there)
    } else {
        (shape != Shape::Of(Kind::Bag)).then_some(true)
    })
}

/// Returns the value that the key had.
pub fn put<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    map: ObjectId,
    key: Value<'a>,
    value: Value<'a>,
) -> Outcome<'a> {
    for part in [key, value].into_iter().filter(|part| part.data.is_null() != Some(false)) {
        refuse_null(host, map, part)?;
    }
    let found = search(host, things, map, key)?;
    let old = found_item(host, map, found);
    match found {
        Found::At(position) => replace(host, map, Some(position), value),
        _ => insert(host, map, found, Some(key), value),
    }
    Ok(old)
}

/// Some containers throw on null.
fn refuse_null<'a>(state: &mut State<'a>, object: ObjectId, value: Value<'a>) -> Outcome<'a, ()> {
    let name = state.world[object].ty.library_name().unwrap_or_default();
    if name.starts_with("java.util.concurrent.")
        || matches!(name.as_str(), "java.util.Hashtable" | "java.util.Properties" | "java.util.ArrayDeque")
    {
        state.world.steer(value);
        if value.data == Data::Null {
            return Err(state.null_pointer());
        }
    }
    Ok(())
}

pub fn insert<'a>(state: &mut State<'a>, object: ObjectId, found: Found, key: Option<Value<'a>>, item: Value<'a>) {
    match (change(state, object, Change::Contents(object), item), found) {
        (Some(container), Found::Absent(position, hash)) if position <= container.items.len() => {
            container.items.insert(position, item);
            key.into_iter().for_each(|key| container.keys.insert(position, key));
            if container.hashes.len() + 1 == container.items.len()
                && (container.shape.is_set() || container.shape.is_map())
            {
                container.hashes.insert(position, hash);
            }
            if container.items.len() as u32 * 4 > container.buckets * 3 {
                container.buckets *= 2;
            }
            container.version += 1;
        }
        _ => add_vaguely(state, object, key, item),
    }
}

pub fn replace<'a>(state: &mut State<'a>, object: ObjectId, position: Option<usize>, item: Value<'a>) {
    let old = position.and_then(|position| state.read(object)?.items.get(position).copied());
    let same = old.filter(|old| old.data.is_surely(item.data)).map(|old| state.world.mix(old, item));
    let container = if same.is_some() {
        state.world[object].container_mut()
    } else {
        change(state, object, Change::Contents(object), item)
    };
    match container.zip(position).and_then(|(container, position)| container.items.get_mut(position)) {
        Some(held) => *held = same.unwrap_or(item),
        None => add_vaguely(state, object, None, item),
    }
}

pub fn remove(state: &mut State<'_>, object: ObjectId, found: Found) {
    match found {
        Found::At(position) => {
            if let Some(container) = change(state, object, Change::Contents(object), Value::default())
                .filter(|container| position < container.items.len())
            {
                container.items.remove(position);
                (position < container.keys.len()).then(|| container.keys.remove(position));
                (position < container.hashes.len()).then(|| container.hashes.remove(position));
                container.version += 1;
            }
        }
        Found::Absent(..) => {}
        Found::Unknown => change_perhaps(state, object),
    }
}

pub fn clear(state: &mut State<'_>, object: ObjectId) {
    let is_sure = state.world.is_within_doubt(state.world[object].born) && !state.world[object].has_escaped();
    if state.world[object].container().and_then(Container::size) == Some(0) {
        return;
    }
    change(state, object, Change::Reset(object), Value::default());
    if let Some(container) = state.world[object].container_mut().filter(|_| is_sure) {
        (container.items, container.keys, container.hashes) = Default::default();
        (container.is_exact, container.version) = (true, container.version + 1);
    }
}

/// A position below `size + extra`, if that is known. Throws as Java would.
pub fn checked<'a>(
    state: &mut State<'a>,
    object: ObjectId,
    index: Value<'a>,
    extra: usize,
) -> Outcome<'a, Option<usize>> {
    match index.integer().zip(state.read(object).and_then(Container::size)) {
        Some((index, size)) if !(0..(size + extra) as i64).contains(&index) => {
            Err(state.throw(library_type!("java.lang.IndexOutOfBoundsException")))
        }
        Some((index, _)) => Ok(Some(index as usize)),
        None => {
            may_throw(state);
            Ok(None)
        }
    }
}

/// A call that may read anything in its operands, and gives a result of which nothing is known.
pub fn read_all<'a>(state: &mut State<'a>, operands: impl Iterator<Item = Value<'a>>) -> Data<'a> {
    operands.for_each(|operand| state.expose(operand, Use::Steered));
    Data::Present
}
