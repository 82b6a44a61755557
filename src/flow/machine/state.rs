//! Reads and writes of fields and array elements, and the log of writes.

use super::dependence::{Dependence, Use};
use super::heap::{Body, Container, ObjectId, Shape};
use super::value::{Data, Origin, Value};
use super::{Frame, Machine, Outcome};
use crate::flow::is_builder;
use crate::resolve::{FieldId, Place, Type};
use crate::syntax::{Name, NodeId};

/// A longer array is one joined element.
const MAX_EXACT_LENGTH: i64 = 1_100;

#[derive(Debug, Clone, Copy)]
pub struct Write {
    /// The object and field. A container that no production field holds has none, and a static field has no object.
    pub holder: Option<(Option<ObjectId>, FieldId)>,
    pub change: Change,
    pub node: Dependence,
    pub origin: Origin,
    /// None when test code makes the write, which then only matters for what it overwrites.
    pub place: Option<Place>,
    /// For an object that is being built, where the code that builds it passes the value in.
    pub supplier: Option<Place>,
    pub entry: Option<usize>,
    pub is_certain: bool,
    pub is_in_constructor: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    Assignment,
    Element(ObjectId, Option<i64>),
    Contents(ObjectId),
    /// Replaces all of a container's contents.
    Reset(ObjectId),
}

impl<'a> Machine<'a> {
    pub fn load(&mut self, target: Value<'a>, field: FieldId, place: Place) -> Outcome<'a> {
        self.steer(target, place);
        match target.data {
            Data::Object(object) => Ok(self.load_from(object, field)),
            Data::Either(_) => self.for_alternatives(target, |machine, one| machine.load(one, field, place)),
            Data::Null => Err(self.throw("java.lang.NullPointerException")),
            _ => Ok(target.becoming(Data::Unknown).converted(self.program.field_type(field))),
        }
    }

    pub fn load_from(&mut self, object: ObjectId, field: FieldId) -> Value<'a> {
        let value = self.field_value(object, field);
        if let Some(entry) = self.entry {
            self.dependences.note_reader(value.dependence, entry);
        }
        value
    }

    /// A field of something whose static type is not known, or an array's length.
    pub fn load_by_name(&mut self, target: Value<'a>, name: Name, place: Place) -> Outcome<'a> {
        self.steer(target, place);
        self.for_alternatives(target, |machine, target| match target.object() {
            None if target.data == Data::Null => Err(machine.throw("java.lang.NullPointerException")),
            None => Ok(target.becoming(Data::Unknown)),
            Some(object) => Ok(
                match (
                    machine.container(object),
                    machine.class_of(object).and_then(|class| machine.program.field(class, name)),
                ) {
                    (Some(array), _) => array.length,
                    (_, field) => field.map(|field| machine.field_value(object, field)).unwrap_or_default(),
                },
            ),
        })
    }

    pub fn field_value(&self, object: ObjectId, field: FieldId) -> Value<'a> {
        let Some(instance) = self.instance(object) else { return Value::default() };
        let stored = instance.fields.iter().find(|(own, _)| *own == field).map(|&(_, value)| value);
        let value = stored.unwrap_or_else(|| Data::zero(self.program.field_type(field)).into());
        // A constructor that was not followed may have set a final field.
        if self[object].has_escaped && (stored.is_none() || !self.program[field].decl.modifiers.is_final) {
            value.becoming(Data::Unknown)
        } else {
            value
        }
    }

    pub fn store(&mut self, target: Value<'a>, field: FieldId, value: Value<'a>, place: Place) -> Outcome<'a, ()> {
        self.steer(target, place);
        let stored = self.for_alternatives(target, |machine, target| {
            match target.object().filter(|&object| machine.instance(object).is_some()) {
                Some(object) => machine.store_in(object, field, value, place),
                None if target.data == Data::Null => return Err(machine.throw("java.lang.NullPointerException")),
                None => {
                    let written = machine.record(Some((None, field)), Change::Assignment, value, place);
                    machine.escape(written);
                }
            }
            Ok(Value::default())
        });
        stored.map(|_| ())
    }

    fn store_in(&mut self, object: ObjectId, field: FieldId, value: Value<'a>, place: Place) {
        let old = self.field_value(object, field);
        let Some(written) = self.assigned(Some(object), field, old, value, place) else { return };
        let new = self.stored(self[object].born, old, written);
        self.set_field(object, field, new);
        if self[object].has_escaped {
            self.within_reach.push(written);
        }
    }

    pub fn set_field(&mut self, object: ObjectId, field: FieldId, value: Value<'a>) {
        let Body::Instance(instance) = &mut self[object].body else { return };
        match instance.fields.iter_mut().find(|(own, _)| *own == field) {
            Some((_, stored)) => *stored = value,
            None => instance.fields.push((field, value)),
        }
    }

    /// Logs an assignment, and gives the value as the field holds it. None if it was there already.
    pub fn assigned(
        &mut self,
        object: Option<ObjectId>,
        field: FieldId,
        old: Value<'a>,
        value: Value<'a>,
        place: Place,
    ) -> Option<Value<'a>> {
        if old.data == value.data && old.data.is_known() {
            // A builder's `false` or `null` may be the default, and still be what a branch or an oracle reads.
            self.steer(value, place);
            return None;
        }
        if self.program[self.program[field].class].role == crate::project::Role::Test {
            return Some(value);
        }
        self.hold(value, (object, field));
        Some(self.record(Some((object, field)), Change::Assignment, value, place))
    }

    /// Makes a field the holder of the containers that a value may be, and of those inside them.
    pub fn hold(&mut self, value: Value<'a>, holder: (Option<ObjectId>, FieldId)) {
        for object in value.objects() {
            if let Some(container) = self.container_mut(object) {
                container.holder = Some(holder);
            }
        }
    }

    /// Logs a write, and gives a value that depends on it.
    pub fn record(
        &mut self,
        holder: Option<(Option<ObjectId>, FieldId)>,
        change: Change,
        value: Value<'a>,
        place: Place,
    ) -> Value<'a> {
        let top = self.stack.last().copied().filter(|top| !top.is_test);
        let caller = self.stack.iter().rev().nth(1).filter(|caller| !caller.is_test);
        // A generated setter has no statement of its own, so its call stands for one.
        let place = top
            .map(|top| if self.program[top.method].decl.is_generated && caller.is_some() { top.call } else { place });
        let built = holder
            .and_then(|(object, _)| object)
            .filter(|&object| self.entry.is_some() && self[object].entry == self.entry);
        let node = self.dependences.write(value.dependence);
        self.writes.push(Write {
            holder,
            change,
            node,
            origin: value.origin,
            place,
            supplier: built.zip(place).and_then(|(object, place)| self.supplier(object, place)),
            entry: self.entry,
            is_certain: self.is_certain(),
            is_in_constructor: top.is_some_and(|top| top.is_constructing),
        });
        Value { dependence: node, ..value }
    }

    /// The nearest place on the stack, in production code, that is outside the object's class and its builder.
    fn supplier(&self, object: ObjectId, place: Place) -> Option<Place> {
        let (program, class) = (self.program, self.class_of(object)?);
        let mut place = place;
        for active in self.stack.iter().rev() {
            let owner = program[active.method].class;
            let is_own_builder = program[owner].outer == Some(class) && is_builder(program, owner);
            if !program.inherits(class, owner) && !is_own_builder {
                return (!active.is_test).then_some(place);
            }
            place = active.call;
        }
        None
    }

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
        if old.is_some_and(|old| old.data == value.data && old.data.is_known()) {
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
