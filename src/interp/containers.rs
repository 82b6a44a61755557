//! What all containers share: changing one, and losing track of its exact contents.

use std::rc::Rc;

use super::fields::hold;
use super::log::Change;
use super::state::State;
use crate::domain::{Body, Container, Data, ObjectId, Shape, Value};
use crate::resolve::Type;

/// A collection with more items than this is no longer exact.
const MAX_EXACT_SIZE: usize = 600;

/// A new container, which depends on all that the running model has looked at.
pub fn make<'a>(state: &mut State<'a>, ty: Type, mut container: Container<'a>) -> ObjectId {
    container.state = state.world.mix(container.state, state.read);
    state.world.allocate(ty, Body::Container(Rc::new(container)))
}

/// The same, from items that may not be exactly its own.
pub fn make_of<'a>(state: &mut State<'a>, ty: Type, shape: Shape, items: Vec<Value<'a>>, is_exact: bool) -> ObjectId {
    let mut container = Container::new(shape, items);
    if !is_exact {
        container.state = Data::Present.into();
    }
    let made = make(state, ty, container);
    if !is_exact {
        blur(state, made);
    }
    made
}

/// One value that stands for all the items, or all the keys.
pub fn any_of<'a>(state: &mut State<'a>, object: ObjectId, wants_keys: bool) -> Value<'a> {
    let all = state.world[object]
        .container()
        .map(|container| if wants_keys { container.keys.clone() } else { container.items.clone() });
    all.into_iter().flatten().reduce(|one, other| state.world.join(one, other)).unwrap_or_default()
}

/// Forgets the order and the number of a container's items.
pub fn blur(state: &mut State<'_>, object: ObjectId) {
    let Some(container) = state.world[object].container().filter(|container| container.is_exact) else { return };
    let (has_items, has_keys) = (!container.items.is_empty(), !container.keys.is_empty());
    let items = Vec::from_iter(has_items.then(|| any_of(state, object, false)));
    let keys = Vec::from_iter(has_keys.then(|| any_of(state, object, true)));
    state.world.note_change(state.world[object].born);
    // Joining too many items may have let the container itself escape.
    if let Some(container) = state.world[object].container_mut().filter(|container| container.is_exact) {
        (container.is_exact, container.items, container.keys) = (false, items, keys);
    }
}

/// Adds an item, and a key for a map, at no known position.
pub fn add_vaguely<'a>(state: &mut State<'a>, object: ObjectId, key: Option<Value<'a>>, item: Value<'a>) {
    blur(state, object);
    let (born, Some(container)) = (state.world[object].born, state.world[object].container()) else { return };
    let (old_item, old_key) = (container.items.first().copied(), container.keys.first().copied());
    if state.world[object].has_escaped() {
        key.into_iter().chain([item]).for_each(|value| state.world.give_away(value, state.world[object].exposure));
    }
    let mut widened = |old: Option<Value<'a>>, new| state.world.widened(born, old.unwrap_or(Data::Unset.into()), new);
    let (item, key) = (widened(old_item, item), key.map(|key| widened(old_key, key)).or(old_key));
    if let Some(container) = state.world[object].container_mut() {
        (container.items, container.keys) = (vec![item], Vec::from_iter(key));
    }
}

/// Logs a change that stores `item`. Returns the container if it is still exact, for the caller to change.
pub fn change<'s, 'a>(
    state: &'s mut State<'a>,
    object: ObjectId,
    change: Change,
    item: Value<'a>,
) -> Option<&'s mut Container<'a>> {
    log_change(state, object, change, item, true);
    let is_large = state.world[object].container()?.items.len() > MAX_EXACT_SIZE;
    if is_large || !state.world.is_within_doubt(state.world[object].born) {
        blur(state, object);
    }
    state.world[object].container_mut().filter(|container| container.is_exact)
}

/// Whether a call changed the container, and not only how, depends on all that it looked at.
pub fn depend_on_reads(state: &mut State<'_>, object: ObjectId) {
    let Some(old) = state.world[object].container().map(|container| container.state) else { return };
    let new = state.world.mix(old, state.read);
    let new = state.world.stored(state.world[object].born, old, new);
    state.world[object].container_mut().into_iter().for_each(|container| container.state = new);
}

/// Logs a change that may not have changed anything.
pub fn change_perhaps(state: &mut State<'_>, object: ObjectId) {
    blur(state, object);
    log_change(state, object, Change::Contents(object), Value::default(), false);
}

fn log_change<'a>(state: &mut State<'a>, object: ObjectId, change: Change, item: Value<'a>, is_certain: bool) {
    let (born, Some(&Container { holder, state: old, .. })) =
        (state.world[object].born, state.world[object].container())
    else {
        return;
    };
    let mut cause = state.world.mix(state.read, item);
    if !matches!(change, Change::Reset(_)) {
        cause = state.world.mix(cause, old);
    }
    cause.origin = item.origin;
    let mut written = state.record(holder, change, cause.becoming(Data::Present), is_certain);
    state.wrote = state.world.mix(state.wrote, written);
    holder.into_iter().for_each(|holder| hold(state, item, holder));
    if state.world[object].has_escaped() {
        state.world.escape(written);
    }
    written.origin = written.origin.with(old.origin);
    let new = state.world.stored(born, old, written);
    state.world[object].container_mut().into_iter().for_each(|container| container.state = new);
}
