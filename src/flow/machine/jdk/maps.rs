//! Maps, their views and their entries.

use super::super::calls::Call;
use super::super::heap::{Body, ObjectId, Part};
use super::super::state::Change;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use super::Modelled;
use super::containers::Found;
use crate::resolve::{Place, Type};

impl<'a> Machine<'a> {
    pub(super) fn call_map(&mut self, map: ObjectId, is_read_only: bool, call: &Call<'a>) -> Modelled<'a> {
        let place = call.place;
        let mut view = |part, ty| self.allocate(Type::library(ty), Body::View { of: map, part, is_read_only }).into();
        Ok(Some(match (call.name.as_str(), &call.arguments[..]) {
            ("keySet", []) => view(Part::Keys, "java.util.Set"),
            ("values", []) => view(Part::Items, "java.util.Collection"),
            ("entrySet", []) => view(Part::Entries, "java.util.Set"),
            ("get" | "getProperty", &[key]) => self.get(map, key, place)?,
            ("containsKey", &[key]) => {
                self.search(map, key, place).map(|(found, read)| read.becoming(Data::truth(found.is_present())))?
            }
            ("put" | "setProperty", &[key, value]) => self.put(map, key, value, place)?,
            ("putAll", &[source]) => self.put_all(map, source, place)?,
            ("remove", &[key]) => self.remove_found(map, key, place)?.1,
            ("getOrDefault" | "getProperty", &[key, fallback]) => {
                let held = self.get(map, key, place)?;
                self.by_presence(held, place, |_| Ok(held), |_| Ok(fallback))?
            }
            ("putIfAbsent", &[key, value]) => {
                let held = self.get(map, key, place)?;
                self.by_presence(held, place, |_| Ok(held), |machine| machine.put(map, key, value, place))?
            }
            ("computeIfAbsent", &[key, make]) => {
                let held = self.get(map, key, place)?;
                self.by_presence(
                    held,
                    place,
                    |_| Ok(held),
                    |machine| machine.apply(make, &[key], place).and_then(|made| machine.update(map, key, made, place)),
                )?
            }
            ("merge", &[key, value, combine]) => {
                let held = self.get(map, key, place)?;
                let merged = self.by_presence(
                    held,
                    place,
                    |machine| machine.apply(combine, &[held, value], place),
                    |_| Ok(value),
                )?;
                self.update(map, key, merged, place)?
            }
            ("compute", &[key, compute]) => {
                let held = self.get(map, key, place)?;
                self.apply(compute, &[key, held], place).and_then(|computed| self.update(map, key, computed, place))?
            }
            ("forEach", &[action]) => {
                let entries = view(Part::Entries, "java.util.Set");
                self.for_entries(entries, place, &mut |machine, key, value| {
                    machine.apply(action, &[key, value], place)
                })?
            }
            ("containsValue", _) => self.pure(call)?,
            ("size" | "isEmpty" | "clear" | "clone" | "comparator", []) => {
                return self.call_any_collection(map, Part::Items, call);
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn call_map_view(&mut self, map: ObjectId, part: Part, call: &Call<'a>) -> Modelled<'a> {
        match (call.name.as_str(), &call.arguments[..], part) {
            ("contains", &[key], Part::Keys) => self
                .search(map, key, call.place)
                .map(|(found, read)| Some(read.becoming(Data::truth(found.is_present())))),
            ("contains", ..) => self.pure(call).map(Some),
            _ => self.call_any_collection(map, part, call),
        }
    }

    pub(super) fn call_entry(
        &mut self,
        map: Option<ObjectId>,
        key: Value<'a>,
        value: Value<'a>,
        call: &Call<'a>,
    ) -> Modelled<'a> {
        Ok(match (call.name.as_str(), map) {
            ("getKey", _) => Some(key),
            // The map may have changed since the entry was read.
            ("getValue", Some(map)) if key.data.is_known() => {
                let (found, read) = self.search(map, key, call.place)?;
                Some(if let Found::At(_) = found { self.found_item(map, &found, read) } else { value })
            }
            ("getValue", _) => Some(value),
            _ => None,
        })
    }

    pub(super) fn put(&mut self, map: ObjectId, key: Value<'a>, value: Value<'a>, place: Place) -> Outcome<'a> {
        let (found, read) = self.search(map, key, place)?;
        let old = self.found_item(map, &found, read);
        if matches!(found, Found::At(_)) && old.data == value.data && old.data.is_known() {
            self.steer(value, place);
            return Ok(old);
        }
        let cause = self.dependences.mix(value, read);
        let (written, container) = self.change(map, Change::Contents(map), cause, place);
        match (container, found) {
            (Some(container), Found::At(index)) => container.set(index, value),
            (Some(container), Found::Absent) => {
                container.keys.push(key);
                container.items.push(value);
                self.reorder(map);
            }
            _ => self.add_vaguely(map, Some(key), value),
        }
        Ok(self.dependences.mix(old, written))
    }

    pub(super) fn put_all(&mut self, map: ObjectId, source: Value<'a>, place: Place) -> Outcome<'a> {
        let entries = self.send(source, "entrySet", &[], place)?;
        self.for_entries(entries, place, &mut |machine, key, value| machine.put(map, key, value, place))
    }

    /// Runs `present` if the value is not null, and `absent` if it is.
    pub(super) fn by_presence(
        &mut self,
        value: Value<'a>,
        place: Place,
        present: impl FnOnce(&mut Self) -> Outcome<'a>,
        absent: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        self.steer(value, place);
        match value.data.is_null() {
            Some(false) => present(self),
            Some(true) => absent(self),
            None => self.either(absent, present),
        }
    }

    fn get(&mut self, map: ObjectId, key: Value<'a>, place: Place) -> Outcome<'a> {
        let (found, read) = self.search(map, key, place)?;
        Ok(self.found_item(map, &found, read))
    }

    /// Stores a computed value, which removes the key if it is null, and returns that value.
    fn update(&mut self, map: ObjectId, key: Value<'a>, value: Value<'a>, place: Place) -> Outcome<'a> {
        let old = if value.data == Data::Null {
            self.remove_found(map, key, place)?.1
        } else {
            self.put(map, key, value, place)?
        };
        Ok(Value { dependence: self.dependences.union(value.dependence, old.dependence), ..value })
    }

    fn for_entries(
        &mut self,
        entries: Value<'a>,
        place: Place,
        visit: &mut dyn FnMut(&mut Self, Value<'a>, Value<'a>) -> Outcome<'a>,
    ) -> Outcome<'a> {
        self.for_each(entries, place, &mut |machine, entry| {
            let (key, value) =
                (machine.send(entry, "getKey", &[], place)?, machine.send(entry, "getValue", &[], place)?);
            visit(machine, key, value)
        })
    }
}
