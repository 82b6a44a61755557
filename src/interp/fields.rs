//! Reads and writes of instance fields.

use super::call::{Jump, Outcome};
use super::control::for_alternatives;
use super::host::Host;
use super::log::Change;
use super::state::State;
use crate::domain::{Data, Holder, ObjectId, Origin, Value};
use crate::evidence::Reason;
use crate::resolve::FieldId;
use crate::syntax::Name;

#[inline(always)]
pub fn load<'a>(host: &mut impl Host<'a>, target: Value<'a>, field: FieldId) -> Outcome<'a> {
    host.world.steer(target);
    for_alternatives(host, target, |host, target| match target.data {
        Data::Object(object) => Ok(load_from(host, object, field)),
        _ => unknown_part(host, target).map(|value| value.converted(host.program.field_type(field).primitive())),
    })
}

/// A field of something whose static type is not known, or an array's length.
pub fn load_named<'a>(host: &mut impl Host<'a>, target: Value<'a>, name: Name) -> Outcome<'a> {
    host.world.steer(target);
    for_alternatives(host, target, |host, target| match (target.object(), field_named(host, target, name)) {
        (Some(object), Some(field)) => Ok(load_from(host, object, field)),
        (Some(object), _) if name == "length" && host.world[object].container().is_some() => {
            Ok(host.world[object].container().map(|array| array.state).unwrap_or_default())
        }
        _ => unknown_part(host, target),
    })
}

pub fn field_named<'a>(state: &State<'a>, target: Value<'a>, name: Name) -> Option<FieldId> {
    target.objects().find_map(|object| state.program.field(state.world[object].class()?, name))
}

/// A field or an element of something that is not in the heap.
pub fn unknown_part<'a>(state: &mut State<'a>, target: Value<'a>) -> Outcome<'a> {
    match target.data {
        Data::Null => Err(state.null_pointer()),
        Data::Unset => Err(Jump::Stop(Reason::Unfollowed)),
        _ => {
            // It may be any object that has escaped.
            state.world.let_unseen_code_run();
            Ok(target.becoming(Data::Unknown).with_origin(Origin::FOREIGN))
        }
    }
}

#[inline(always)]
pub fn load_from<'a>(state: &mut State<'a>, object: ObjectId, field: FieldId) -> Value<'a> {
    let value = value_of(state, object, field);
    state.world.note_reader(value);
    value
}

#[inline(always)]
pub fn value_of<'a>(state: &State<'a>, object: ObjectId, field: FieldId) -> Value<'a> {
    let object = &state.world[object];
    match object.instance().and_then(|instance| instance.field(field)) {
        Some(stored) if !object.has_escaped() => stored,
        Some(stored) if !object.is_tampered && !state.effects.is_reassigned(state.program, field) => stored,
        // Unseen code may have set a field that is missing, even a final one.
        stored if object.has_escaped() => {
            stored.unwrap_or_default().becoming(Data::Unknown).with_origin(Origin::FOREIGN)
        }
        _ => Data::zero(state.program.field_type(field)).into(),
    }
}

pub fn store<'a>(
    host: &mut (impl Host<'a> + ?Sized),
    target: Value<'a>,
    field: Option<FieldId>,
    value: Value<'a>,
) -> Outcome<'a> {
    host.world.steer(target);
    for_alternatives(host, target, |host, target| {
        match target.object().filter(|&object| host.world[object].instance().is_some()).zip(field) {
            Some((object, field)) => store_in(host, object, field, value),
            None => store_unseen(host, target, field, value)?,
        }
        Ok(value)
    })
}

/// A store into something that is not in the heap.
pub fn store_unseen<'a>(
    state: &mut State<'a>,
    target: Value<'a>,
    field: Option<FieldId>,
    value: Value<'a>,
) -> Outcome<'a, ()> {
    unknown_part(state, target)?;
    let written = state.record(field.map(|field| (None, field)), Change::Assignment, value, false);
    state.world.escape(written);
    state.world.escape(target);
    if field.is_some() && state.in_production() {
        state.doubt(Reason::Escaped);
    }
    Ok(())
}

#[inline(always)]
fn store_in<'a>(state: &mut State<'a>, object: ObjectId, field: FieldId, value: Value<'a>) {
    let old = value_of(state, object, field);
    let written = assigned(state, (Some(object), field), old, value);
    let new = state.world.stored(state.world[object].born, old, written);
    set(state, object, field, new);
    state.world.share_if_reached(object, field, written);
}

/// Gives a field a value, with no write.
pub fn set<'a>(state: &mut State<'a>, object: ObjectId, field: FieldId, value: Value<'a>) {
    let Some(instance) = state.world[object].instance_mut() else { return };
    match instance.fields.iter_mut().find(|(own, _)| *own == field) {
        Some((_, stored)) => *stored = value,
        None => instance.fields.push((field, value)),
    }
}

/// Logs an assignment, and gives the value as the field holds it.
pub fn assigned<'a>(state: &mut State<'a>, holder: Holder, old: Value<'a>, value: Value<'a>) -> Value<'a> {
    if state.program.is_test_class(state.program[holder.1].class) {
        return value;
    }
    // Storing what is there already is no write, but would become one without the writes behind either value.
    if old.data.is_surely(value.data) {
        return state.world.mix(old, value);
    }
    hold(state, value, holder);
    // As in `setCache(getCache())`.
    state.record(Some(holder), Change::Assignment, value, !old.is_same_read(value))
}

/// Makes a field the holder of the containers that a value may be.
pub fn hold<'a>(state: &mut State<'a>, value: Value<'a>, holder: Holder) {
    for object in value.objects() {
        if state.world[object].container().is_some_and(|container| container.holder != Some(holder)) {
            state.world[object].container_mut().into_iter().for_each(|container| container.holder = Some(holder));
        }
    }
}
