//! `System.arraycopy` and `java.util.Arrays`.

use super::super::calls::Call;
use super::super::heap::{Container, ObjectId, Shape};
use super::super::state::Change;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use super::Modelled;
use crate::library::Kind;
use crate::resolve::{Place, Type};

impl<'a> Machine<'a> {
    pub(super) fn call_arrays(&mut self, call: &Call<'a>) -> Modelled<'a> {
        let (place, zero) = (call.place, Value::from(Data::Int(0)));
        let array = |value: Value<'a>| {
            value
                .object()
                .filter(|&object| self.container(object).is_some_and(|container| container.shape == Shape::Array))
        };
        let length = |object: ObjectId| self.container(object).map(|container| container.length).unwrap_or_default();
        Ok(Some(match (call.name.as_str(), &call.arguments[..], array(call.argument(0))) {
            ("arraycopy", &[_, from, target, to, count], Some(source)) => {
                let Some(target) = array(target) else { return Ok(None) };
                call.arguments.iter().for_each(|&argument| self.steer(argument, place));
                let (items, is_exact) = self.slice(source, from, count)?;
                self.write_range(target, to, &items, is_exact, place)?
            }
            ("fill", &[_, item], Some(target)) => {
                let size = self.container(target).and_then(Container::size);
                self.write_range(target, zero, &vec![item; size.unwrap_or(1)], size.is_some(), place)?
            }
            ("copyOf", &[given, size], Some(source)) => {
                let kept = size.becoming(
                    size.integer()
                        .zip(length(source).integer())
                        .map_or(Data::Present, |(size, length)| Data::Long(size.min(length))),
                );
                [given, size].into_iter().for_each(|value| self.steer(value, place));
                let (made, (items, is_exact)) =
                    (self.zeroed_array(self[source].ty, &[size])?, self.slice(source, zero, kept)?);
                made.objects()
                    .try_for_each(|target| self.write_range(target, zero, &items, is_exact, place).map(|_| ()))?;
                made
            }
            ("binarySearch", &[_, key], Some(source)) => return Ok(self.binary_search(source, key)),
            ("getLength", [_], Some(source)) => length(source),
            ("asList", ..) => self.spread(call, 0).and_then(|items| {
                self.collected(items, Shape::Of(Kind::List), Type::library("java.util.List"), place)
            })?,
            ("stream", &[source], _) => self.collected(source, Shape::Stream, Type::default(), place)?,
            ("equals" | "deepEquals", &[one, other], _) => self.deep_equals(one, other, place)?,
            _ => return Ok(None),
        }))
    }

    fn binary_search(&mut self, array: ObjectId, key: Value<'a>) -> Option<Value<'a>> {
        let order = |value: &Value<'a>| Some((value.text(), value.integer())).filter(|&order| order != (None, None));
        let (items, _) = self.exact_items(array)?;
        let sorted: Vec<_> = items.iter().map(order).collect::<Option<_>>().filter(|all: &Vec<_>| all.is_sorted())?;
        let found = sorted.binary_search(&order(&key)?).map_or_else(|absent| -1 - absent as i32, |at| at as i32);
        Some(items.into_iter().fold(key, |read, item| self.dependences.mix(read, item)).becoming(Data::Int(found)))
    }

    /// Some elements of an array, or else one that joins them all.
    pub(super) fn slice(
        &mut self,
        array: ObjectId,
        from: Value<'a>,
        count: Value<'a>,
    ) -> Outcome<'a, (Vec<Value<'a>>, bool)> {
        let exact =
            self.container(array).filter(|container| container.is_exact).zip(from.integer().zip(count.integer()));
        let Some((container, (from, count))) = exact else {
            self.may_throw();
            return Ok((vec![self.any_item(array)], false));
        };
        match usize::try_from(from)
            .ok()
            .zip(usize::try_from(count).ok())
            .and_then(|(from, count)| container.items.get(from..from + count))
        {
            Some(items) => Ok((items.to_vec(), true)),
            None => Err(self.throw("java.lang.ArrayIndexOutOfBoundsException")),
        }
    }

    /// One statement writes many elements, and is checked if any of them is.
    pub(super) fn write_range(
        &mut self,
        array: ObjectId,
        from: Value<'a>,
        items: &[Value<'a>],
        is_exact: bool,
        place: Place,
    ) -> Outcome<'a> {
        self.spend(items.len() / 8)?;
        let Some(container) = self.container(array).filter(|_| !items.is_empty()) else { return Ok(Value::default()) };
        let start = from.integer().filter(|_| is_exact && container.is_exact);
        if start.is_some_and(|start| start < 0 || start as usize + items.len() > container.items.len()) {
            return Err(self.throw("java.lang.ArrayIndexOutOfBoundsException"));
        }
        let old = start.map(|start| container.items[start as usize..][..items.len()].to_vec());
        let is_same = old
            .as_ref()
            .is_some_and(|old| old.iter().zip(items).all(|(old, new)| old.data == new.data && old.data.is_known()));
        let written = self.record(container.holder, Change::Element(array, start), Value::default(), place);
        // Whether an unknown range holds anything is not known either.
        self.writes.last_mut().into_iter().for_each(|write| write.is_certain &= is_exact && !is_same);
        for (offset, &item) in items.iter().enumerate() {
            let new = self.dependences.mix(item, written);
            match start.zip(old.as_ref()) {
                Some((start, old)) => {
                    let kept = self.stored(self[array].born, old[offset], new);
                    self.container_mut(array)
                        .into_iter()
                        .for_each(|container| container.set(start as usize + offset, kept));
                }
                None => self.add_vaguely(array, None, new),
            }
        }
        Ok(Value::default())
    }
}
