//! Makes arrays, and reads and writes their elements.

use std::rc::Rc;

use super::call::Outcome;
use super::containers::{add_vaguely, any_of, blur};
use super::control::{for_alternatives, may_throw};
use super::fields::{hold, store_unseen, unknown_part};
use super::host::Host;
use super::log::Change;
use super::state::State;
use crate::domain::{Body, Container, Data, ObjectId, Shape, Value};
use crate::resolve::{Type, library_type};

/// A longer array is one joined element.
const MAX_EXACT_LENGTH: i64 = 1_100;
const MAX_EXACT_ROWS: i64 = 32;

pub fn listed<'a>(state: &mut State<'a>, ty: Type, items: Vec<Value<'a>>) -> Value<'a> {
    state.world.allocate(ty, Body::Container(Rc::new(Container::new(Shape::Array, items)))).into()
}

pub fn zeroed<'a>(state: &mut State<'a>, ty: Type, sizes: &[Value<'a>]) -> Outcome<'a> {
    let Some((&length, inner)) = sizes.split_first() else { return Ok(Data::zero(ty).into()) };
    state.world.steer(length);
    let exact =
        length.integer().filter(|&length| length <= if inner.is_empty() { MAX_EXACT_LENGTH } else { MAX_EXACT_ROWS });
    if exact.is_some_and(i64::is_negative) {
        return Err(state.throw(library_type!("java.lang.NegativeArraySizeException")));
    }
    let count = exact.unwrap_or(1) as usize;
    state.spend(count / 16)?;
    let items = match inner {
        [] => vec![Data::zero(ty.element()).into(); count],
        _ => (0..count).map(|_| zeroed(state, ty.element(), inner)).collect::<Result<_, _>>()?,
    };
    if exact.is_none() {
        // One object stands for many rows, so nothing about it is exact.
        items.iter().for_each(|&row| state.world.escape(row));
    }
    let length = length.becoming(length.integer().map_or(Data::Present, |length| Data::Int(length as i32)));
    let container = Container { state: length, is_exact: exact.is_some(), ..Container::new(Shape::Array, items) };
    Ok(state.world.allocate(ty, Body::Container(Rc::new(container))).into())
}

#[inline(always)]
pub fn load<'a>(host: &mut impl Host<'a>, array: Value<'a>, index: Value<'a>) -> Outcome<'a> {
    for_alternatives(host, array, |host, array| match locate(host, array, index)? {
        Some((object, Some(position))) => {
            Ok(host.world[object].container().map(|array| array.items[position]).unwrap_or_default())
        }
        Some((object, None)) => Ok(any_of(host, object, false)),
        None => unknown_part(host, array),
    })
}

pub fn store<'a>(host: &mut impl Host<'a>, array: Value<'a>, index: Value<'a>, value: Value<'a>) -> Outcome<'a> {
    for_alternatives(host, array, |host, array| {
        match locate(host, array, index)? {
            Some((object, position)) => write_range(host, object, position, &[value], true),
            None => store_unseen(host, array, None, value)?,
        }
        Ok(value)
    })
}

/// Some elements of an array, or else one that joins them all.
pub fn slice<'a>(
    state: &mut State<'a>,
    array: ObjectId,
    from: Option<i64>,
    count: Option<i64>,
) -> Outcome<'a, (Vec<Value<'a>>, bool)> {
    match range(state, array, from, count)?.zip(state.world[array].container()) {
        Some((range, container)) => Ok((container.items[range].to_vec(), true)),
        None => Ok((vec![any_of(state, array, false)], false)),
    }
}

/// The positions, if they and the array are exact. Throws as Java would.
pub fn range<'a>(
    state: &mut State<'a>,
    array: ObjectId,
    from: Option<i64>,
    count: Option<i64>,
) -> Outcome<'a, Option<std::ops::Range<usize>>> {
    let (length, is_exact) =
        state.read(array).map_or((None, false), |container| (container.state.integer(), container.is_exact));
    match (from, count, length) {
        (Some(from), Some(count), Some(length)) if from < 0 || count < 0 || from + count > length => {
            Err(out_of_bounds(state))
        }
        (Some(from), Some(count), Some(_)) => Ok(is_exact.then_some(from as usize..(from + count) as usize)),
        _ => {
            may_throw(state);
            Ok(None)
        }
    }
}

/// One statement writes some elements, and is checked if any of them is. `start` must have been checked.
pub fn write_range<'a>(
    state: &mut State<'a>,
    array: ObjectId,
    start: Option<usize>,
    items: &[Value<'a>],
    is_sure: bool,
) {
    let (born, Some(container)) = (state.world[array].born, state.world[array].container()) else { return };
    let (holder, start) = (container.holder, start.filter(|_| container.is_exact));
    let is_same = start
        .is_some_and(|start| container.items[start..].iter().zip(items).all(|(old, new)| old.data.is_surely(new.data)));
    let stored = if let [only] = items { *only } else { Data::Present.into() };
    let written = (!is_same && !items.is_empty())
        .then(|| state.record(holder, Change::Element(array, start.map(|start| start as u32)), stored, is_sure));
    holder.into_iter().for_each(|holder| hold(state, stored, holder));
    if start.is_none() {
        blur(state, array);
    }
    for (offset, &item) in items.iter().enumerate() {
        let exact = start
            .map(|start| start + offset)
            .zip(state.world[array].container().filter(|container| container.is_exact));
        let Some((position, old)) = exact.map(|(position, container)| (position, container.items[position])) else {
            let new = state.world.mix(item, written.unwrap_or_default());
            add_vaguely(state, array, None, new);
            continue;
        };
        let new = match written {
            Some(written) if items.len() == 1 => written,
            _ => state.world.mix(item, written.unwrap_or(old)),
        };
        let new = state.world.stored(born, old, new);
        state.world[array]
            .container_mut()
            .into_iter()
            .filter(|container| container.is_exact)
            .for_each(|container| container.items[position] = new);
    }
}

/// The array, and the position if both are exact. Throws as Java would.
#[inline(always)]
fn locate<'a>(
    state: &mut State<'a>,
    array: Value<'a>,
    index: Value<'a>,
) -> Outcome<'a, Option<(ObjectId, Option<usize>)>> {
    state.world.steer(array);
    state.world.steer(index);
    let Some((object, container)) = array.object().and_then(|object| Some((object, state.world[object].container()?)))
    else {
        return Ok(None);
    };
    let (is_exact, length) = (container.is_exact, container.state);
    state.world.steer(length);
    match (index.integer(), length.integer()) {
        (Some(index), Some(length)) if !(0..length).contains(&index) => Err(out_of_bounds(state)),
        (index, _) => Ok(Some((object, index.map(|index| index as usize).filter(|_| is_exact)))),
    }
}

fn out_of_bounds<'a>(state: &mut State<'a>) -> super::call::Jump<'a> {
    state.throw(library_type!("java.lang.ArrayIndexOutOfBoundsException"))
}
