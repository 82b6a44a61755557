//! Static fields, which get their first values when they are first used.

use super::call::{Call, Jump, Outcome};
use super::containers::add_vaguely;
use super::fields::assigned;
use super::host::Host;
use super::log::Phase;
use super::state::{Fuel, State};
use super::unseen::is_changeable;
use crate::domain::{Body, Data, Instance, Origin, Shape, Value};
use crate::evidence::{Reason, Unseen};
use crate::library::Kind;
use crate::resolve::{FieldId, MethodId, Program};
use crate::syntax::{MethodKind, NEW};

/// A static field whose initializer takes more than this is unknown.
const INITIALIZER_FUEL: Fuel = Fuel { exact: 20_000, doubtful: 1_000, too_long: None };

#[inline(always)]
pub fn load<'a>(host: &mut impl Host<'a>, field: FieldId) -> Outcome<'a> {
    match host.statics.values.get(&field) {
        Some(&value) => Ok(value),
        None => initialize(host, field),
    }
}

pub fn store<'a>(host: &mut impl Host<'a>, field: FieldId, value: Value<'a>) -> Outcome<'a> {
    let program = host.program;
    let is_first = |method: MethodId| {
        program[method].decl.kind == MethodKind::Initializer && program[method].class == program[field].class
    };
    let old = load(host, field)?;
    let written = match host.stack[..] {
        [only] if is_first(only.method) => value,
        _ => assigned(host, (None, field), old, value),
    };
    let new = host.world.stored(0, old, written);
    host.statics.values.insert(field, new);
    Ok(value)
}

#[inline(never)]
fn initialize<'a>(host: &mut impl Host<'a>, field: FieldId) -> Outcome<'a> {
    let program = host.program;
    let (alone, initializer, together) =
        ([field], program[field].initializer, host.effects.statics(program, program[field].class));
    let (fields, code) = match together.fields.binary_search(&field) {
        Ok(_) => (&together.fields[..], &together.code[..]),
        Err(_) => (&alone[..], initializer.as_slice()),
    };
    // A test must pass when it runs alone, so a static starts as it is declared, unless a framework may fill it in.
    let keeps_value = |&field: &FieldId| {
        let decl = &program[field].decl;
        decl.modifiers.is_final
            || decl.initializer.is_some()
            || decl.modifiers.annotations.is_empty() && !is_generated(program, field)
    };
    host.statics.values.extend(fields.iter().map(|&field| (field, Data::zero(program.field_type(field)).into())));
    let is_known = run_before_the_test(host, code)?;
    for &field in fields {
        host.statics.initialized.push(field);
        if program.is_test_class(program[field].class) || !program[field].decl.modifiers.is_final {
            host.statics.loose.push(field);
        }
        if is_known && keeps_value(&field) && !(host.statics.may_have_changed && is_changeable(host, field)) {
            adopt(host, field);
        } else {
            let unknown = stand_in(host, field);
            host.statics.values.insert(field, unknown).into_iter().for_each(|old| host.world.escape(old));
            host.log.unseen.extend(code.iter().copied().map(Unseen::Method));
        }
    }
    Ok(host.statics.values[&field])
}

/// The value of a field whose initializer was not followed. An enum constant is still itself, whatever it holds.
fn stand_in<'a>(state: &mut State<'a>, field: FieldId) -> Value<'a> {
    let (program, ty) = (state.program, state.program.field_type(field));
    if !program[field].decl.is_enum_constant || program[program[field].class].descendants.len() > 1 {
        return Value::default().converted(ty.primitive()).with_origin(Origin::FOREIGN);
    }
    let instance = Instance { constant: Some(field), ..Instance::default() };
    let constant = state.world.allocate(ty, Body::Instance(instance.into()));
    (state.world[constant].born, state.world[constant].is_static) = (0, true);
    state.world.escape(constant.into());
    constant.into()
}

/// Lombok declares a logger, and gives it no initializer here.
fn is_generated(program: &Program<'_>, field: FieldId) -> bool {
    program[field].decl.span == program[program[field].class].decl.name_span
}

/// Runs initializers apart from whatever is going on now, and says whether they could be followed.
fn run_before_the_test<'a>(host: &mut impl Host<'a>, code: &[MethodId]) -> Outcome<'a, bool> {
    let state: &mut State<'a> = host;
    let (first_object, here) = (state.world.object_ids().len(), state.world.here);
    let outside = (
        std::mem::take(&mut state.stack),
        std::mem::take(&mut state.jumps),
        std::mem::take(&mut state.world.doubt),
        state.world.entry.take(),
        std::mem::replace(&mut state.phase, Phase::Fixture),
        std::mem::replace(&mut state.fuel, INITIALIZER_FUEL),
    );
    let ended = code.iter().try_for_each(|&method| {
        let place = host.program.place_in(method, host.program[method].decl.span);
        host.invoke(method, None, &Call::implicit(*NEW, None, &[], place)).map(|_| ())
    });
    let state: &mut State<'a> = host;
    (state.stack, state.jumps, state.world.doubt, state.world.entry, state.phase, state.fuel) = outside;
    state.world.here = here;
    for object in state.world.object_ids().skip(first_object) {
        (state.world[object].born, state.world[object].is_static) = (0, true);
    }
    match ended {
        Err(stop @ Jump::Stop(Reason::UnreadableFile)) => Err(stop),
        ended => Ok(ended.is_ok()),
    }
}

fn adopt(state: &mut State<'_>, field: FieldId) {
    let Some(object) = state.statics.values[&field].object() else { return };
    let (program, is_test) = (state.program, state.program.is_test_class(state.program[field].class));
    if let Some(instance) = state.world[object].instance_mut().filter(|_| program[field].decl.is_enum_constant) {
        instance.constant = Some(field);
    }
    let is_open = |container: &&mut crate::domain::Container<'_>| {
        !is_test && !container.is_read_only && container.shape != Shape::Array
    };
    if let Some(container) = state.world[object].container_mut().filter(is_open) {
        container.holder = Some((None, field));
        // A static collection that starts empty is there to be filled, perhaps by an earlier test.
        if container.items.is_empty() || container.shape == Shape::Of(Kind::Atomic) {
            add_vaguely(state, object, Some(Value::default()), Value::default());
        }
    }
}
