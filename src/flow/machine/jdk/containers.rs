//! What all containers share: changing one, and losing track of its exact contents.

use smallvec::SmallVec;

use super::super::heap::{Body, Container, ObjectId, Shape};
use super::super::state::Change;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use crate::library::Kind;
use crate::resolve::Place;

/// A container with more items than this is no longer exact.
const MAX_EXACT_SIZE: usize = 300;

/// Where a search of a container ended.
pub enum Found {
    At(usize),
    Absent,
    Unknown,
}

impl<'a> Machine<'a> {
    /// A copy of the items, and a value that depends on the container's state.
    pub fn exact_items(&self, object: ObjectId) -> Option<(Vec<Value<'a>>, Value<'a>)> {
        let container = self.container(object).filter(|container| container.is_exact)?;
        Some((
            container.items.clone(),
            if container.shape == Shape::Array { container.length } else { container.tells(Data::Present) },
        ))
    }

    pub fn any_item(&mut self, object: ObjectId) -> Value<'a> {
        self.any_of(object, |container| &container.items)
    }

    pub(super) fn any_of(
        &mut self,
        object: ObjectId,
        part: for<'c> fn(&'c Container<'a>) -> &'c Vec<Value<'a>>,
    ) -> Value<'a> {
        let Some(container) = self.container(object) else { return Value::default() };
        let (all, state) = (part(container).clone(), container.tells(Data::Unset));
        let joined = all.into_iter().fold(state, |joined, item| self.join(joined, item));
        if joined.data == Data::Unset { joined.becoming(Data::Unknown) } else { joined }
    }

    /// Forgets the order and the number of a container's items.
    pub fn blur(&mut self, object: ObjectId) {
        let Some(container) = self.container(object).filter(|container| container.is_exact) else { return };
        let (has_items, has_keys) = (!container.items.is_empty(), !container.keys.is_empty());
        let items = Vec::from_iter(has_items.then(|| self.any_item(object)));
        let keys = Vec::from_iter(has_keys.then(|| self.any_of(object, |container| &container.keys)));
        self.widenings += 1;
        if let Some(container) = self.container_mut(object) {
            (container.is_exact, container.items, container.keys) = (false, items, keys);
        }
    }

    /// Adds an item, and a key for a map, at no known position.
    pub fn add_vaguely(&mut self, object: ObjectId, key: Option<Value<'a>>, item: Value<'a>) {
        self.blur(object);
        let Some(container) = self.container(object) else { return };
        let (old_item, old_key) = (container.items.first().copied(), container.keys.first().copied());
        let new_item = old_item.map_or(item, |old| self.join(old, item));
        let new_key = old_key.zip(key).map(|(old, key)| self.join(old, key)).or(key).or(old_key);
        self.widenings += u32::from(old_item.is_none_or(|old| old.data != new_item.data));
        if let Some(container) = self.container_mut(object) {
            (container.items, container.keys) = (vec![new_item], Vec::from_iter(new_key));
        }
        if self[object].has_escaped {
            key.into_iter().chain([item]).for_each(|value| self.escape(value));
        }
    }

    /// Logs a change that `cause` brings about. Returns a value that depends on it, and the container if it is still
    /// exact, for the caller to change.
    pub(super) fn change(
        &mut self,
        object: ObjectId,
        change: Change,
        cause: Value<'a>,
        place: Place,
    ) -> (Value<'a>, Option<&mut Container<'a>>) {
        let Some(container) = self.container(object) else { return (cause, None) };
        let (holder, is_large) = (container.holder, container.items.len() > MAX_EXACT_SIZE);
        let replaces = matches!(change, Change::Reset(_)) && self.is_within_doubt(self[object].born);
        let cause = if replaces { cause } else { self.dependences.mix(cause, container_state(&self[object].body)) };
        let written = self.record(holder, change, cause, place);
        holder.into_iter().for_each(|holder| self.hold(cause, holder));
        if is_large || !self.is_within_doubt(self[object].born) {
            self.blur(object);
        }
        if self[object].has_escaped {
            self.escape(written);
        }
        let mut container = self.container_mut(object);
        container.iter_mut().for_each(|container| container.state = written.dependence);
        (written.becoming(Data::Present), container.filter(|container| container.is_exact))
    }

    /// As `change`, when it is not known whether anything changes.
    pub(super) fn change_perhaps(&mut self, object: ObjectId, cause: Value<'a>, place: Place) -> Value<'a> {
        self.blur(object);
        let written = self.change(object, Change::Contents(object), cause, place).0;
        self.writes.last_mut().into_iter().for_each(|write| write.is_certain = false);
        written
    }

    /// Looks for a key in a map, or an item in anything else. The value depends on all that was compared.
    pub(super) fn search(
        &mut self,
        object: ObjectId,
        wanted: Value<'a>,
        place: Place,
    ) -> Outcome<'a, (Found, Value<'a>)> {
        let Some(container) = self.container(object) else { return Ok((Found::Unknown, wanted)) };
        let candidates = SmallVec::<[Value<'a>; 32]>::from_slice(if container.is_map() {
            &container.keys
        } else {
            &container.items
        });
        let is_exact = container.is_exact;
        let mut read = self.dependences.mix(container_state(&self[object].body), wanted);
        let mut found = if is_exact { Found::Absent } else { Found::Unknown };
        for (position, &candidate) in candidates.iter().enumerate() {
            let equal = self.equals(wanted, candidate, place)?;
            read = self.dependences.mix(read, equal);
            match equal.truth() {
                Some(true) if matches!(found, Found::Absent) => return Ok((Found::At(position), read)),
                Some(false) => {}
                _ => found = Found::Unknown,
            }
        }
        Ok((found, read))
    }

    /// Puts the items of a hashed or sorted container in the order in which the JDK iterates over them.
    pub(super) fn reorder(&mut self, object: ObjectId) {
        let Some(container) =
            self.container_mut(object).filter(|container| container.is_exact && container.items.len() > 1)
        else {
            return;
        };
        let keys = if container.is_map() { &container.keys } else { &container.items };
        if matches!(container.shape, Shape::Of(Kind::List)) {
            return;
        }
        let mut order: Vec<usize> = (0..keys.len()).collect();
        match container.shape {
            Shape::Of(Kind::HashSet | Kind::HashMap) => {
                let buckets = (keys.len() * 4).div_ceil(3).next_power_of_two().max(16) as u32;
                order.sort_by_cached_key(|&index| {
                    hash_code(keys[index].data).map(|hash| (hash ^ (hash >> 16)) % buckets)
                });
            }
            Shape::Of(Kind::SortedSet | Kind::SortedMap)
                if keys.iter().all(|key| key.text().is_some() || key.integer().is_some()) =>
            {
                order.sort_by_key(|&index| (keys[index].text(), keys[index].integer()));
            }
            Shape::Of(Kind::SortedSet | Kind::SortedMap | Kind::Bag) => return self.blur(object),
            _ => return,
        }
        for part in [&mut container.items, &mut container.keys].into_iter().filter(|part| part.len() == order.len()) {
            *part = order.iter().map(|&index| part[index]).collect();
        }
    }
}

impl Found {
    pub fn is_present(&self) -> Option<bool> {
        match self {
            Found::At(_) => Some(true),
            Found::Absent => Some(false),
            Found::Unknown => None,
        }
    }
}

fn container_state<'a>(body: &Body<'a>) -> Value<'a> {
    if let Body::Container(container) = body { container.tells(Data::Present) } else { Value::default() }
}

pub fn hash_code(data: Data<'_>) -> Option<u32> {
    match data {
        Data::Text(text) => {
            Some(text.encode_utf16().fold(0_u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())))
        }
        Data::Bool(truth) => Some(if truth { 1231 } else { 1237 }),
        Data::Long(number) => Some((number ^ (number >> 32)) as u32),
        _ => data.integer().map(|number| number as u32),
    }
}
