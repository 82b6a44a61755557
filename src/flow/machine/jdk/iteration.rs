//! Iterating over anything: arrays, containers, their views, and the project's own iterables.

use super::super::doubt::Visit;
use super::super::heap::{Body, ObjectId, Part};
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use crate::flow::Root;
use crate::resolve::{Place, Type};

impl<'a> Machine<'a> {
    pub fn for_each(&mut self, source: Value<'a>, place: Place, visit: Visit<'_, 'a>) -> Outcome<'a> {
        self.steer(source, place);
        self.for_alternatives(source, |machine, source| {
            match source.object().and_then(|object| machine.backing(object)) {
                Some((object, part)) => {
                    let (items, state) = machine.listed(object, part);
                    machine.steer(state, place);
                    let mark = machine.pending.len();
                    let Some(items) = items else {
                        return machine.widen(|machine| {
                            let item = machine.any_part(object, part);
                            visit(machine, item)
                        });
                    };
                    let mut pace = machine.pace();
                    for (left, item) in (0..items.len()).rev().zip(items) {
                        // After a `break` that may have happened, each further round is in doubt of its own.
                        if machine.pending.len() == mark {
                            visit(machine, item).map(|_| ())?
                        } else {
                            machine.maybe(|machine| visit(machine, item)).map(|_| ())?
                        }
                        machine.keep_pace(&mut pace, left)?;
                    }
                    Ok(Value::default())
                }
                None if source.data.is_known() => {
                    let iterator = machine.send(source, "iterator", &[], place)?;
                    let has_next = |machine: &mut Self| {
                        machine.send(iterator, "hasNext", &[], place).map(|more| (machine.decide(more, place), 0))
                    };
                    machine.while_loop(has_next, |machine| {
                        machine.send(iterator, "next", &[], place).and_then(|item| visit(machine, item))
                    })
                }
                None => {
                    machine.roots.extend(["iterator", "hasNext", "next"].map(|name| Root::Named(name.into())));
                    machine.widen(|machine| visit(machine, source.becoming(Data::Unknown)))
                }
            }
        })
    }

    /// The container behind an object, and the part of it that the object shows.
    pub(super) fn backing(&self, object: ObjectId) -> Option<(ObjectId, Part)> {
        match self[object].body {
            Body::View { of, part, .. } => Some((of, part)),
            Body::Container(_) if self[object].mock.is_none() => Some((object, Part::Items)),
            _ => None,
        }
    }

    /// The items if they are exact, and a value that depends on which they are.
    pub(super) fn listed(&mut self, object: ObjectId, part: Part) -> (Option<Vec<Value<'a>>>, Value<'a>) {
        let Some(container) = self.container(object) else { return (None, Value::default()) };
        let (state, length) = (container.tells(Data::Present), container.length);
        let items =
            container.size().map(|size| (0..size).map(|position| self.part_at(object, part, position)).collect());
        (items, self.dependences.mix(state, length))
    }

    pub(super) fn part_at(&mut self, object: ObjectId, part: Part, position: usize) -> Value<'a> {
        let Some(container) = self.container(object) else { return Value::default() };
        let at = |values: &[Value<'a>]| values.get(position).copied().unwrap_or_default();
        self.part_of(object, part, at(&container.keys), at(&container.items))
    }

    pub(super) fn any_part(&mut self, object: ObjectId, part: Part) -> Value<'a> {
        let key = if part == Part::Items { Value::default() } else { self.any_of(object, |container| &container.keys) };
        let item = if part == Part::Keys { Value::default() } else { self.any_item(object) };
        self.part_of(object, part, key, item)
    }

    fn part_of(&mut self, map: ObjectId, part: Part, key: Value<'a>, value: Value<'a>) -> Value<'a> {
        match part {
            Part::Items => value,
            Part::Keys => key,
            Part::Entries => self
                .allocate(Type::library("java.util.Map.Entry"), Body::MapEntry { map: Some(map), key, value })
                .into(),
        }
    }

    /// The items of any iterable, if they are exact, and else one that joins them all. The value depends on which they are.
    pub(super) fn gather(&mut self, source: Value<'a>, place: Place) -> Outcome<'a, (Vec<Value<'a>>, bool)> {
        let (mut items, mut is_exact, doubt) = (Vec::with_capacity(32), true, self.doubt);
        self.for_each(source, place, &mut |machine, item| {
            is_exact &= machine.doubt == doubt;
            items.push(item);
            Ok(item)
        })?;
        Ok((items, is_exact))
    }
}
