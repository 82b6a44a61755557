//! Calls into code that is not followed.

use super::call::{Call, Jump, Outcome};
use super::control::may_throw;
use super::log::Phase;
use super::state::State;
use crate::domain::{Data, Exposure, Origin, Use, Value};
use crate::effects::Writes;
use crate::evidence::{Reason, Unseen};
use crate::library::Role;
use crate::ops::Form;
use crate::resolve::{Base, FieldId, MethodId, Type};
use crate::syntax::Name;

/// A call into a library that has no model, by what the library data says of it.
pub fn library<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a> {
    let is_on_heap = call.receiver.is_some_and(Value::may_be_object);
    match call.role() {
        Some(Role::Ignore) if !call.arguments.iter().any(|&argument| state.is_closure(argument)) => {
            state.logged.extend(call.arguments.iter().filter(|argument| argument.class().is_none()));
            Ok(Value::from(Data::Present).with_origin(Origin::FOREIGN))
        }
        // With arguments, a constructor is given its time or its seed.
        Some(Role::Volatile) if call.arguments.is_empty() || !matches!(call.site.form, Form::New(_)) => {
            call.operands().for_each(|operand| state.world.escape(operand));
            Ok(Value::from(state.world.symbol()).with_origin(Origin::VOLATILE))
        }
        Some(Role::Pure) => pure(state, call),
        Some(Role::Read) if !is_on_heap && call.arguments.len() < 2 && call.name != "toArray" => {
            note_receiver(state, call);
            Ok(reading(state, call)
                .becoming(Data::Unknown)
                .with_origin(Origin::FOREIGN)
                .converted(call.site.result.primitive()))
        }
        role => {
            if role == Some(Role::Write) && call.site.is_on_field && !is_on_heap && state.in_production() {
                state.doubt_shared_objects(Reason::Escaped);
            }
            opaque(state, call)
        }
    }
}

/// A call that may keep, read and change all that it is given.
pub fn opaque<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a> {
    call.site.callee.owner.map_or(Ok(()), |owner| require_readable(state, owner))?;
    note_receiver(state, call);
    let is_foreign = !call.owner().is_empty() && !call.owner().starts_with("java.");
    Ok(give_away(state, call, if is_foreign { Exposure::Foreign } else { Exposure::Escaped }))
}

/// A call that computes a result from its operands. Unless that is a plain value, it may be or hold one of them.
pub fn pure<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a> {
    let result = reading(state, call);
    if !is_plain(call.site.result) {
        call.operands().for_each(|operand| state.world.escape(operand));
    }
    let may_be_null = call.site.result.primitive().is_none()
        && (call.owner() == "java.lang.System" || call.name.starts_with("get") || call.name == "group");
    Ok(result.becoming(if may_be_null { Data::Unknown } else { state.world.symbol() }))
}

/// A call of the project's own code, which is left to its summaries.
pub fn unfollowed<'a>(state: &mut State<'a>, targets: &[MethodId], call: &Call<'a>, reason: Reason) -> Outcome<'a> {
    state.world.here = call.place;
    state.log.unseen.extend(targets.iter().copied().map(Unseen::Method));
    let writes =
        targets.iter().fold(Writes::default(), |all, &method| all.with(state.effects.writes(state.program, method)));
    // Code that is given no object can change only statics and what it makes itself, which is construction.
    let has_receiver = call.receiver.is_some() && call.name != "new";
    let is_given_objects = (0..call.arguments.len()).any(|index| {
        let (argument, ty) = (call.arguments[index], call.site.argument_types.get(index));
        argument.may_be_object() || !argument.data.is_known() && !ty.is_some_and(|&ty| is_plain(ty))
    });
    if writes.statics {
        state.doubt(reason);
    } else if writes.receiver && has_receiver || writes.arguments && (is_given_objects || has_receiver) {
        state.doubt_shared_objects(reason);
    }
    release_statics(state, writes.statics);
    if writes.anything || !is_plain(call.site.result) {
        return Ok(give_away(state, call, Exposure::Escaped));
    }
    call.operands().for_each(|operand| state.expose(operand, Use::Escaped));
    Ok(result_of(state, call))
}

/// Unseen production code can get at static fields without being given them.
pub fn release_statics(state: &mut State<'_>, may_assign: bool) {
    std::mem::take(&mut state.statics.shared).into_iter().for_each(|value| state.world.escape(value));
    state.statics.may_have_changed |= may_assign;
    for index in 0..if may_assign { state.statics.loose.len() } else { 0 } {
        let field = state.statics.loose[index];
        if is_changeable(state, field) {
            state.statics.values.insert(field, Value::default()).into_iter().for_each(|old| state.world.escape(old));
        }
    }
}

/// Whether production code may assign the static field.
pub fn is_changeable(state: &State<'_>, field: FieldId) -> bool {
    !state.program.is_test_class(state.program[field].class) && state.effects.is_reassigned(state.program, field)
}

/// An oracle reads something that unseen code made, perhaps from a log or a metric.
pub fn release_logs(state: &mut State<'_>) {
    std::mem::take(&mut state.logged).into_iter().for_each(|value| state.expose(value, Use::Escaped));
}

pub fn require_readable<'a>(state: &State<'a>, library_type: Name) -> Outcome<'a, ()> {
    if state.program.is_unreadable(&library_type) { Err(Jump::Stop(Reason::UnreadableFile)) } else { Ok(()) }
}

/// Whether a value of the type can hold no object.
fn is_plain(ty: Type) -> bool {
    ty.unboxed().is_some() || ty.is("java.lang.String")
}

/// An unknown receiver may be any escaped object of the project's.
fn note_receiver<'a>(state: &mut State<'a>, call: &Call<'a>) {
    if call.receiver.is_some_and(|receiver| !receiver.data.is_known()) && !call.owner().starts_with("java.lang.S") {
        state.log.unseen.insert(Unseen::Named(call.name));
        if call.site.callee.owner.is_none() && state.phase == Phase::Body {
            state.log.blind_calls.push((call.name, call.place));
        }
    }
}

/// Reads all that the operands reach, and may throw.
fn reading<'a>(state: &mut State<'a>, call: &Call<'a>) -> Value<'a> {
    if call.operands().any(|operand| matches!(operand.data, Data::Unknown | Data::Present | Data::Symbol(_))) {
        state.world.let_unseen_code_run();
    }
    call.operands().for_each(|operand| state.expose(operand, Use::Steered));
    may_throw(state);
    call.operands().fold(Value::default(), |all, operand| state.world.mix(all, operand))
}

fn give_away<'a>(state: &mut State<'a>, call: &Call<'a>, exposure: Exposure) -> Value<'a> {
    if state.world.entry.is_none() {
        state.note_inputs(&call.arguments);
    }
    call.operands().for_each(|operand| state.world.give_away(operand, exposure));
    result_of(state, call)
}

fn result_of<'a>(state: &mut State<'a>, call: &Call<'a>) -> Value<'a> {
    state.world.let_unseen_code_run();
    may_throw(state);
    let result = call.operands().fold(Value::default(), |all, operand| state.world.mix(all, operand));
    let is_present = call.site.result.primitive().is_some() || call.site.result.base == Base::Void;
    result.becoming(if is_present { Data::Present } else { Data::Unknown }).with_origin(Origin::FOREIGN)
}
