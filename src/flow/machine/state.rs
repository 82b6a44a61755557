//! Reads and writes of fields, and the log of writes.

use super::dependence::Dependence;
use super::heap::{Body, ObjectId};
use super::value::{Data, Origin, Value};
use super::{Machine, Outcome};
use crate::flow::is_builder;
use crate::resolve::{FieldId, Place};
use crate::syntax::Name;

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
    pub stores_null: bool,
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

    #[inline(always)]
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

    #[inline(always)]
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
        if old.data.is_surely(value.data) {
            // A builder's `false` or `null` may be the default, and still be what a branch or an oracle reads.
            self.steer(value, place);
            return None;
        }
        if self.program.is_test_class(self.program[field].class) {
            return Some(value);
        }
        self.hold(value, (object, field));
        let written = self.record(Some((object, field)), Change::Assignment, value, place);
        // As in `setCache(getCache())`. A number made from the old one is most often a count.
        let may_be_the_same = old.dependence == value.dependence
            && old.dependence != Dependence::NONE
            && old.data == value.data
            && self.program.field_type(field).unboxed().is_none();
        self.writes.last_mut().into_iter().for_each(|write| write.is_certain &= !may_be_the_same);
        Some(written)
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
            stores_null: value.data == Data::Null,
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
}
