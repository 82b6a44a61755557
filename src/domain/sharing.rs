//! What code that cannot be followed can get at. All of that counts as noticed.

use std::rc::Rc;

use super::heap::Exposure;
use super::history::Use;
use super::value::{ObjectId, Value};
use super::world::World;
use crate::resolve::FieldId;

impl<'a> World<'a> {
    /// Uses everything that a value reaches, as it is now. Returns how many values that was.
    pub fn expose(&mut self, value: Value<'a>, usage: Use) -> usize {
        self.mark(value, usage);
        if !value.may_be_object() {
            return 0;
        }
        self.visits += 1;
        let (mut open, mut active, mut count, visit) = (vec![value], Vec::new(), 0, self.visits);
        while let Some(value) = open.pop() {
            self.mark(value, usage);
            count += 1;
            for id in value.objects() {
                let object = &mut self[id];
                if std::mem::replace(&mut object.last_visit, visit) != visit {
                    active.extend(object.is_active.then_some(id));
                    self.raise_exposure(id, Exposure::Lent);
                    self.reach(id, &mut open, |_, _| {});
                }
            }
        }
        active.into_iter().for_each(|object| self.escape(object.into()));
        count
    }

    pub fn escape(&mut self, value: Value<'a>) {
        self.give_away(value, Exposure::Escaped);
    }

    /// Code that cannot be followed may read and change all that the value reaches, from now on.
    pub fn give_away(&mut self, value: Value<'a>, exposure: Exposure) {
        self.mark(value, Use::Escaped);
        self.foreign_classes.extend(value.class().filter(|_| exposure >= Exposure::Foreign));
        if !value.may_be_object() {
            return;
        }
        let (mut open, mut shared) = (vec![value], Vec::new());
        while let Some(value) = open.pop() {
            self.mark(value, Use::Escaped);
            self.foreign_classes.extend(value.class().filter(|_| exposure >= Exposure::Foreign));
            for id in value.objects() {
                if self[id].exposure < exposure {
                    self.reach(id, &mut open, |object, field| shared.push((object, field)));
                    self.release(id, exposure);
                }
            }
        }
        self.shared_fields.append(&mut shared);
    }

    /// Makes a value go wherever an object goes.
    pub fn keep(&mut self, object: ObjectId, values: impl Iterator<Item = Value<'a>>) {
        let exposure = self[object].exposure;
        if exposure >= Exposure::Escaped {
            values.for_each(|value| self.give_away(value, exposure));
        } else {
            Rc::make_mut(self[object].kept.get_or_insert_default()).extend(values);
        }
    }

    /// Unseen code will have the value when it next runs, if it can read this field.
    #[inline(always)]
    pub fn share_if_reached(&mut self, object: ObjectId, field: FieldId, value: Value<'a>) {
        if self[object].has_escaped() || self.shared_fields.contains(&(object, field)) {
            self.within_reach.push(value);
        }
    }

    /// Unseen code may run now, here or on another thread.
    pub fn let_unseen_code_run(&mut self) {
        if !self.within_reach.is_empty() {
            std::mem::take(&mut self.within_reach).into_iter().for_each(|value| self.escape(value));
        }
    }

    /// Adds what an object leads to, and tells `share` of each field that it reads of another.
    fn reach(&self, id: ObjectId, open: &mut Vec<Value<'a>>, mut share: impl FnMut(ObjectId, FieldId)) {
        self[id].contents(open);
        let Some(surroundings) = self[id].surroundings() else { return };
        open.extend(surroundings.captured.iter().map(|&(_, value)| value));
        let outer = surroundings.this.and_then(Value::object).and_then(|this| Some((this, self[this].instance()?)));
        match surroundings.reads.zip(outer) {
            Some((fields, (this, instance))) => {
                open.extend(fields.iter().filter_map(|&field| instance.field(field)));
                fields.iter().for_each(|&field| share(this, field));
            }
            None => open.extend(surroundings.this),
        }
    }

    fn release(&mut self, id: ObjectId, exposure: Exposure) {
        if !self[id].has_escaped() {
            self.note_change(self[id].born);
            let is_changeable = self[id].container().is_some_and(|container| !container.is_read_only);
            if let Some(container) = is_changeable.then(|| self[id].container_mut()).flatten() {
                container.is_exact = false;
                (container.items, container.keys) = (vec![Value::default()], vec![Value::default()]);
            }
        }
        self.raise_exposure(id, exposure);
    }

    fn raise_exposure(&mut self, id: ObjectId, exposure: Exposure) {
        let old = self[id].exposure;
        self.exposed.extend((old == Exposure::None).then_some(id));
        self[id].exposure = old.max(exposure);
    }
}
