//! Makes arrays, and reads and writes their elements.

use super::dependence::Use;
use super::heap::{Container, ObjectId, Shape};
use super::state::Change;
use super::value::{Data, Value};
use super::{Frame, Machine, Outcome};
use crate::resolve::{Place, Type};
use crate::syntax::NodeId;

/// A longer array is one joined element.
const MAX_EXACT_LENGTH: i64 = 1_100;

impl<'a> Machine<'a> {
    pub fn new_array(&mut self, frame: &Frame<'a>, id: NodeId, sizes: &[NodeId]) -> Outcome<'a> {
        let sizes: Vec<Value<'a>> = sizes.iter().map(|&size| self.eval(frame, size)).collect::<Result<_, _>>()?;
        sizes.iter().for_each(|&size| self.steer(size, self.place(frame, id)));
        self.zeroed_array(frame.resolved.ty(id), &sizes)
    }

    pub fn zeroed_array(&mut self, ty: Type, sizes: &[Value<'a>]) -> Outcome<'a> {
        let Some((&length, inner)) = sizes.split_first() else { return Ok(Data::zero(ty).into()) };
        let exact = length.integer().filter(|&length| length <= if inner.is_empty() { MAX_EXACT_LENGTH } else { 32 });
        if exact.is_some_and(i64::is_negative) {
            return Err(self.throw("java.lang.NegativeArraySizeException"));
        }
        let count = exact.unwrap_or(1) as usize;
        self.spend(count / 16)?;
        let items = match inner {
            [] => vec![Data::zero(ty.element()).into(); count],
            _ => (0..count).map(|_| self.zeroed_array(ty.element(), inner)).collect::<Result<_, _>>()?,
        };
        if exact.is_none() {
            // One object stands for many rows, so no store into it may replace another.
            items.iter().flat_map(|row| row.objects()).for_each(|row| self.blur(row));
        }
        let length = length.becoming(length.integer().map_or(Data::Present, |length| Data::Int(length as i32)));
        Ok(self
            .make_container(ty, Container { length, is_exact: exact.is_some(), ..Container::new(Shape::Array, items) }))
    }

    pub fn array_of(&mut self, frame: &Frame<'a>, id: NodeId, items: &[NodeId]) -> Outcome<'a> {
        let ty = frame.resolved.ty(id);
        let items = items
            .iter()
            .map(|&item| self.eval(frame, item).map(|value| value.converted(ty.element())))
            .collect::<Result<_, _>>()?;
        Ok(self.make_array(ty, items))
    }

    pub fn load_element(&mut self, array: Value<'a>, index: Value<'a>, place: Place) -> Outcome<'a> {
        self.for_alternatives(array, |machine, array| {
            let Some((object, position)) = machine.element(array, index, place)? else {
                return Ok(array.becoming(Data::Unknown));
            };
            let Some(container) = machine.container(object) else { return Ok(Value::default()) };
            Ok(position.map(|position| container.items[position]).unwrap_or_else(|| machine.any_item(object)))
        })
    }

    pub fn store_element(
        &mut self,
        array: Value<'a>,
        index: Value<'a>,
        value: Value<'a>,
        place: Place,
    ) -> Outcome<'a, ()> {
        let stored = self.for_alternatives(array, |machine, array| {
            match machine.element(array, index, place)? {
                Some((object, position)) => machine.set_element(object, position, value, place),
                None => {
                    let written = machine.record(None, Change::Assignment, value, place);
                    machine.escape(written);
                }
            }
            Ok(Value::default())
        });
        stored.map(|_| ())
    }

    pub fn set_element(&mut self, array: ObjectId, position: Option<usize>, value: Value<'a>, place: Place) {
        let Some(container) = self.container(array) else { return };
        let (holder, old) = (container.holder, position.map(|position| container.items[position]));
        if old.is_some_and(|old| old.data.is_surely(value.data)) {
            return self.steer(value, place);
        }
        let written =
            self.record(holder, Change::Element(array, position.map(|position| position as i64)), value, place);
        holder.into_iter().for_each(|holder| self.hold(value, holder));
        match position.zip(old) {
            Some((position, old)) => {
                let new = self.stored(self[array].born, old, written);
                self.container_mut(array).into_iter().for_each(|container| container.set(position, new));
            }
            None => self.add_vaguely(array, None, written),
        }
    }

    /// The array, and the position if both are exact. Throws as Java would.
    fn element(
        &mut self,
        array: Value<'a>,
        index: Value<'a>,
        place: Place,
    ) -> Outcome<'a, Option<(ObjectId, Option<usize>)>> {
        self.steer(array, place);
        self.steer(index, place);
        if array.data == Data::Null {
            return Err(self.throw("java.lang.NullPointerException"));
        }
        let Some((object, container)) = array.object().and_then(|object| Some((object, self.container(object)?)))
        else {
            return Ok(None);
        };
        let (size, length) = (container.size(), container.length);
        self.dependences.mark(length.dependence, Use::Steered, place);
        match (index.integer(), length.integer()) {
            (Some(index), Some(length)) if !(0..length).contains(&index) => {
                Err(self.throw("java.lang.ArrayIndexOutOfBoundsException"))
            }
            (index, _) => Ok(Some((
                object,
                index.map(|index| index as usize).filter(|&index| size.is_some_and(|size| index < size)),
            ))),
        }
    }
}
