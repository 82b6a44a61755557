//! Lists, sets and queues.

use super::super::calls::Call;
use super::super::heap::{Container, ObjectId, Part, Shape};
use super::super::state::Change;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use super::Modelled;
use super::containers::Found;
use crate::library::Kind;
use crate::resolve::{Place, Primitive, Type};

/// Where in a sequence.
#[derive(Clone, Copy)]
pub enum Position<'a> {
    First,
    Last,
    At(Value<'a>),
}

impl<'a> Machine<'a> {
    pub(super) fn call_list(&mut self, object: ObjectId, call: &Call<'a>) -> Modelled<'a> {
        let Some(container) = self.container(object) else { return Ok(None) };
        let (place, is_stack) = (call.place, self[object].ty.is("java.util.Stack"));
        let top = if is_stack { Position::Last } else { Position::First };
        let is_index = container.shape == Shape::Of(Kind::List)
            && self.argument_type(call, 0).primitive().is_some_and(|primitive| primitive <= Primitive::Int);
        let is_list = container.shape == Shape::Of(Kind::List);
        Ok(Some(match (call.name.as_str(), &call.arguments[..]) {
            ("add" | "addLast" | "offer" | "offerLast" | "addElement" | "put", &[item]) => {
                self.add(object, Position::Last, item, place)?
            }
            ("addFirst" | "offerFirst", &[item]) => self.add(object, Position::First, item, place)?,
            ("push", &[item]) => self.add(object, top, item, place)?.becoming(item.data),
            ("add", &[index, item]) => self.add(object, Position::At(index), item, place)?,
            ("addAll", &[source]) => self.add_all(object, source, place)?,
            ("get" | "elementAt", &[index]) => self.item(object, Position::At(index), true, place)?.0,
            ("getFirst" | "element" | "first" | "firstElement", []) => {
                self.item(object, Position::First, true, place)?.0
            }
            ("getLast" | "last" | "lastElement", []) => self.item(object, Position::Last, true, place)?.0,
            ("peek" | "peekFirst", []) => self.item(object, top, is_stack, place)?.0,
            ("peekLast", []) => self.item(object, Position::Last, false, place)?.0,
            ("pop" | "remove" | "removeFirst" | "poll" | "pollFirst", []) => {
                self.take(object, top, !call.name.starts_with("poll"), place)?
            }
            ("removeLast" | "pollLast", []) => self.take(object, Position::Last, call.name == "removeLast", place)?,
            ("remove", &[index]) if is_index => self.take(object, Position::At(index), true, place)?,
            ("remove", &[item]) if !is_list || !self.may_be_index(call) => self.remove_found(object, item, place)?.0,
            ("set", &[index, item]) => self.replace(object, index, item, place)?,
            ("contains", &[item]) => {
                self.search(object, item, place).map(|(found, read)| read.becoming(Data::truth(found.is_present())))?
            }
            ("indexOf", &[item]) => match self.search(object, item, place)? {
                (Found::At(position), read) => read.becoming(Data::size(Some(position))),
                (found, read) => {
                    read.becoming(if found.is_present().is_some() { Data::Int(-1) } else { Data::Present })
                }
            },
            _ => return self.call_any_collection(object, Part::Items, call),
        }))
    }

    /// What lists, sets and the views of a map all have.
    pub(super) fn call_any_collection(&mut self, object: ObjectId, part: Part, call: &Call<'a>) -> Modelled<'a> {
        let (Some(container), Some(receiver)) = (self.container(object), call.receiver) else { return Ok(None) };
        Ok(Some(match (call.name.as_str(), &call.arguments[..]) {
            ("size", []) => container.tells(Data::size(container.size())),
            ("isEmpty" | "empty", []) => container.tells(Data::truth(container.size().map(|size| size == 0))),
            ("clear", []) if container.size() == Some(0) => Value::default(),
            ("clear", []) => {
                let is_sure = self.is_within_doubt(self[object].born) && !self[object].has_escaped;
                self.change(object, Change::Reset(object), Value::default(), call.place);
                if let Some(container) = self.container_mut(object).filter(|_| is_sure) {
                    (container.items, container.keys, container.is_exact) = (Vec::new(), Vec::new(), true);
                }
                Value::default()
            }
            ("iterator" | "elements", []) => {
                receiver.object().map(|over| self.make_iterator(over, "java.util.Iterator")).unwrap_or_default()
            }
            ("listIterator", []) => {
                receiver.object().map(|over| self.make_iterator(over, "java.util.ListIterator")).unwrap_or_default()
            }
            // One that was given a comparator is not modelled.
            ("comparator", []) => Data::Null.into(),
            ("forEach", &[action]) => {
                self.for_each(receiver, call.place, &mut |machine, item| machine.apply(action, &[item], call.place))?
            }
            ("stream", []) => self.collected(receiver, Shape::Stream, Type::default(), call.place)?,
            ("toArray", []) => self.collected(
                receiver,
                Shape::Array,
                Type { dimensions: 1, ..Type::library("java.lang.Object") },
                call.place,
            )?,
            ("toArray", &[given])
                if given.object().and_then(|array| self.container(array)?.size()).is_some_and(|length| length == 0) =>
            {
                self.collected(receiver, Shape::Array, self.runtime_type(given), call.place)?
            }
            ("clone", []) if part == Part::Items => self.copy_of(object),
            ("containsAll", &[source]) => {
                let (items, is_exact) = self.gather(source, call.place)?;
                let start = Value::from(if is_exact { Data::Bool(true) } else { Data::Present });
                let all = items.into_iter().try_fold(start, |all, item| {
                    self.send(receiver, "contains", &[item], call.place).map(|one| self.both(all, one))
                })?;
                if is_exact { all } else { all.becoming(Data::Present) }
            }
            ("lastIndexOf", _) => self.pure(call)?,
            _ => return Ok(None),
        }))
    }

    /// Whether the overload is open: the argument's static type is unknown, and its value may be an `int`.
    fn may_be_index(&self, call: &Call<'a>) -> bool {
        self.static_argument_type(call, 0).is_none()
            && matches!(call.argument(0).data, Data::Int(_) | Data::Unknown | Data::Present)
    }

    pub(super) fn add(
        &mut self,
        object: ObjectId,
        position: Position<'a>,
        item: Value<'a>,
        place: Place,
    ) -> Outcome<'a> {
        let Some(container) = self.container(object) else { return Ok(Value::default()) };
        let (size, mut cause) = (container.size(), item);
        if container.is_set() {
            let (found, read) = self.search(object, item, place)?;
            cause = self.dependences.mix(item, read);
            match found.is_present() {
                Some(true) => return Ok(read.becoming(Data::Bool(false))),
                Some(false) => {}
                None => {
                    // The same call on a set that may hold the item is a write as far as anyone can tell.
                    self.add_vaguely(object, None, item);
                }
            }
        }
        let index = match position {
            Position::First => Some(0),
            Position::Last => size,
            Position::At(index) => self.checked_index(index, size.map(|size| size + 1), place)?,
        };
        match (self.change(object, Change::Contents(object), cause, place), index) {
            ((written, Some(container)), Some(index)) => {
                container.insert(index, item);
                self.reorder(object);
                Ok(written.becoming(Data::Bool(true)))
            }
            ((written, _), _) => {
                self.add_vaguely(object, None, item);
                Ok(written)
            }
        }
    }

    pub(super) fn add_all(&mut self, object: ObjectId, source: Value<'a>, place: Place) -> Outcome<'a> {
        let (items, is_exact) = self.gather(source, place)?;
        let mut result = Value::from(Data::Bool(false));
        for item in items {
            let added = if is_exact {
                self.add(object, Position::Last, item, place)?
            } else {
                self.maybe(|machine| machine.add(object, Position::Last, item, place))?.unwrap_or_default()
            };
            let known = if !is_exact {
                None
            } else if result.truth() == Some(true) {
                Some(true)
            } else {
                added.truth().filter(|&truth| truth || result.truth().is_some())
            };
            result = self.dependences.mix(result, added).becoming(Data::truth(known));
        }
        Ok(result)
    }

    fn checked_index(&mut self, index: Value<'a>, limit: Option<usize>, place: Place) -> Outcome<'a, Option<usize>> {
        self.steer(index, place);
        match index.integer().zip(limit) {
            Some((index, limit)) if !(0..limit as i64).contains(&index) => {
                Err(self.throw("java.lang.IndexOutOfBoundsException"))
            }
            Some((index, _)) => Ok(Some(index as usize)),
            None => {
                self.may_throw();
                Ok(None)
            }
        }
    }

    /// An item, and its position if that is known. Without `must_exist` an empty container gives null.
    fn item(
        &mut self,
        object: ObjectId,
        position: Position<'a>,
        must_exist: bool,
        place: Place,
    ) -> Outcome<'a, (Value<'a>, Option<usize>)> {
        let Some(container) = self.container(object) else { return Ok(Default::default()) };
        let (size, state) = (container.size(), container.tells(Data::Null));
        if must_exist {
            self.steer(state, place);
        }
        let index = match (position, size) {
            (Position::At(index), _) => self.checked_index(index, size, place)?,
            (_, Some(0)) if must_exist => {
                return Err(self.throw(if self[object].ty.is("java.util.Stack") {
                    "java.util.EmptyStackException"
                } else {
                    "java.util.NoSuchElementException"
                }));
            }
            (_, Some(0)) => return Ok((state, None)),
            (Position::First, _) => size.map(|_| 0),
            (Position::Last, _) => size.map(|size| size - 1),
        };
        let exact = index.and_then(|index| self.container(object)?.items.get(index).copied());
        let item = exact.unwrap_or_else(|| self.any_item(object));
        Ok((
            if exact.is_some() || must_exist { self.dependences.mix(item, state) } else { self.join(item, state) },
            index,
        ))
    }

    fn take(&mut self, object: ObjectId, position: Position<'a>, must_exist: bool, place: Place) -> Outcome<'a> {
        let (item, index) = self.item(object, position, must_exist, place)?;
        let written = match index {
            Some(index) => self.remove_at(object, index, Value::default(), place),
            None if self.container(object).and_then(Container::size) == Some(0) => item,
            None => self.change_perhaps(object, Value::default(), place),
        };
        Ok(self.dependences.mix(item, written))
    }

    pub(super) fn remove_at(&mut self, object: ObjectId, index: usize, cause: Value<'a>, place: Place) -> Value<'a> {
        let (written, container) = self.change(object, Change::Contents(object), cause, place);
        container.into_iter().for_each(|container| container.remove(index));
        written
    }

    /// Removes an item, or a key with its value. Returns whether it was there, and the item or value that went.
    pub(super) fn remove_found(
        &mut self,
        object: ObjectId,
        wanted: Value<'a>,
        place: Place,
    ) -> Outcome<'a, (Value<'a>, Value<'a>)> {
        let (found, read) = self.search(object, wanted, place)?;
        let item = self.found_item(object, &found, read);
        let written = match found {
            Found::At(index) => self.remove_at(object, index, read, place),
            Found::Absent => read,
            Found::Unknown => self.change_perhaps(object, read, place),
        };
        Ok((written.becoming(Data::truth(found.is_present())), self.dependences.mix(item, written)))
    }

    /// Null when there is none.
    pub(super) fn found_item(&mut self, object: ObjectId, found: &Found, read: Value<'a>) -> Value<'a> {
        let absent = read.becoming(Data::Null);
        match found {
            Found::At(index) => {
                let item = self
                    .container(object)
                    .and_then(|container| container.items.get(*index).copied())
                    .unwrap_or_default();
                Value { origin: item.origin, ..self.dependences.mix(item, read) }
            }
            Found::Absent => absent,
            Found::Unknown => {
                let any = self.any_item(object);
                self.join(any, absent)
            }
        }
    }

    pub(super) fn replace(&mut self, object: ObjectId, index: Value<'a>, item: Value<'a>, place: Place) -> Outcome<'a> {
        let (old, index) = self.item(object, Position::At(index), true, place)?;
        if index.is_some() && old.data == item.data && old.data.is_known() {
            return Ok(old);
        }
        let written = match (self.change(object, Change::Contents(object), item, place), index) {
            ((written, Some(container)), Some(index)) => {
                container.set(index, item);
                written
            }
            ((written, _), _) => {
                self.add_vaguely(object, None, item);
                written
            }
        };
        Ok(self.dependences.mix(old, written))
    }
}
