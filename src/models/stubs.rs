//! A call on a mock, and the answer that it gets.

use super::jdk::{empty_of, identity_hash};
use super::matchers::{capture, fit, is_matcher, reads};
use super::mocks::{Invocation, Message, Mocks, Style};
use super::things::{Answer, Handle, Thing, Things};
use crate::domain::{Body, Data, ObjectId, Origin, Shape, Use, Value};
use crate::evidence::{Reason, Unseen};
use crate::interp::control::maybe;
use crate::interp::operators::is_identical;
use crate::interp::{Call, Destination, Host, Jump, Outcome, Reply, State, apply, targets, unseen};
use crate::library::{Kind, Role};
use crate::resolve::{Base, Type};

pub fn call_mock<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    index: usize,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let mock = mocks.get(index);
    let is_pattern = call.arguments.iter().any(|&argument| is_matcher(host, things, argument));
    match (call.name.as_str(), &call.arguments[..]) {
        ("equals", &[other]) => return Reply::total(Data::truth(is_identical(host, mock.object.into(), other))),
        ("hashCode", []) => return Reply::total(identity_hash(mock.object)),
        ("getClass", []) => return Reply::total(Data::Present),
        _ if mock.style == Style::Unmodelled => {
            host.log.unseen.insert(call.site.callee.method.map_or(Unseen::Named(call.name), Unseen::Method));
            return Reply::total(unseen::opaque(host, &call.on(None))?);
        }
        _ => {}
    }
    let state: &mut State<'a> = host;
    if state.world[mock.object].ty.is_unknown() {
        state.world[mock.object].ty = call.site.receiver_type;
    }
    let entry = state.world.entry.filter(|_| state.in_production());
    let (written, write) = state.world.write(Data::Present.into());
    let is_for_effect = (call.site.is_dropped || call.site.result.base == Base::Void)
        && mock.style == Style::Plain
        && call.role() != Some(Role::Ignore);
    let (message, is_certain) = (Message::of(index, call), state.world.is_certain());
    let number = mocks.invocations.borrow().len();
    mocks.invocations.borrow_mut().push(Invocation {
        message: message.clone(),
        write,
        written,
        place: call.place,
        entry,
        is_certain,
        is_for_effect,
        waved_through: None,
        read: if mock.style == Style::Plain { 0 } else { u32::MAX },
    });
    state.world.keep(mock.object, call.arguments.iter().copied().chain([written]));
    if state.world.entry.is_none() {
        state.note_inputs(&call.arguments);
    } else if mock.style == Style::Plain {
        call.arguments.iter().for_each(|&argument| state.hand_out(argument, entry, Destination::Mock(number)));
    }
    if is_pattern { Reply::nothing() } else { Reply::total(answer(host, things, mocks, &message, written, call)?) }
}

fn answer<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    message: &Message<'a>,
    written: Value<'a>,
    call: &Call<'a>,
) -> Outcome<'a> {
    let mock = mocks.get(message.mock);
    let candidates: Vec<_> = mocks
        .stubs
        .borrow()
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, stub)| stub.pattern.may_be_for(host, message))
        .map(|(index, stub)| (index, stub.clone()))
        .collect();
    let (mut possible, mut sure, number) = (Vec::new(), None, mocks.invocations.borrow().len() - 1);
    for (index, stub) in candidates {
        let fits = fit(host, things, &stub.pattern.arguments, &call.arguments)?;
        let is_strict = mocks.has_strict_stubs && !stub.is_lenient && !mock.is_lenient;
        let acts = mock.style == Style::Spy
            || stub.answers.iter().any(|answer| !matches!(answer, Answer::Value(_) | Answer::Default));
        let read = if acts { u32::MAX } else { reads(host, things, &stub.pattern.arguments, call.arguments.len()) };
        mocks.invocations.borrow_mut().get_mut(number).into_iter().for_each(|made| made.read |= read);
        if is_strict || acts {
            let read = host.looked_at();
            host.world.steer(read);
        }
        if fits == Some(false) {
            continue;
        }
        let is_sure = fits.is_some() && stub.is_certain && possible.is_empty();
        if is_strict || acts {
            // A stub that may or may not match leaves the call neither checked nor unchecked.
            host.world.mark(written, if is_sure { Use::Asserted } else { Use::Escaped });
        }
        let is_certain = is_sure && host.world.is_certain();
        stub.pattern
            .arguments
            .iter()
            .zip(&call.arguments)
            .for_each(|(&pattern, &argument)| capture(host, things, pattern, argument, is_certain));
        if fits.is_some() && stub.is_certain {
            sure = Some(index);
            break;
        }
        possible.push(index);
    }
    let last_resort = |host: &mut dyn Host<'a>| match sure {
        Some(stub) => give(host, things, mocks, stub, call),
        None if mock.style == Style::Spy => host.dispatch_to(mock.object, call),
        None => Ok(default_answer(host, mock.object, call)),
    };
    if possible.is_empty() {
        return last_resort(host);
    }
    let mut answers = Vec::from_iter(maybe(host, |host| last_resort(host))?);
    for stub in possible {
        answers.extend(maybe(host, |host| give(host, things, mocks, stub, call))?);
    }
    answers.into_iter().reduce(|one, other| host.world.join(one, other)).ok_or(Jump::Gone)
}

fn give<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    stub: usize,
    call: &Call<'a>,
) -> Outcome<'a> {
    let (answers, turn, object) = {
        let stub = &mut mocks.stubs.borrow_mut()[stub];
        let turn = stub.uses;
        // After a call that may not have happened, it is not known which of several answers is next.
        stub.uses = turn.filter(|&turn| host.world.is_certain() || turn + 1 >= stub.answers.len()).map(|turn| turn + 1);
        if turn.is_some() && stub.uses.is_none() {
            host.world.note_change(0);
        }
        (stub.answers.clone(), turn, mocks.get(stub.pattern.mock).object)
    };
    let Some(turn) = turn else {
        host.world.escape(object.into());
        return unseen::opaque(host, &call.on(None));
    };
    let value = match answers.get(turn).or(answers.last()).copied().unwrap_or(Answer::Default) {
        Answer::Value(value) => value,
        Answer::Default => default_answer(host, object, call),
        Answer::Real if host.world[object].instance().is_some() => return host.dispatch_to(object, call),
        Answer::Real => {
            let candidates = targets::candidates(host, call);
            return unseen::unfollowed(host, &candidates, call, Reason::Unfollowed);
        }
        Answer::Throw(exception) => {
            host.jumps.last_throw = Some(call.place);
            return Err(Jump::Throw(
                exception.class().map_or(exception, |ty| host.world.allocate(ty, Body::Opaque).into()),
            ));
        }
        Answer::Computed(code) if matches!(things.of(host, code), Some(Thing::Handle(Handle::FirstArgument))) => {
            call.argument(0)
        }
        Answer::Computed(code) => {
            let arguments = host.world.arena.alloc_slice_copy(&call.arguments);
            let invocation = things.make(host, Thing::Handle(Handle::Invocation { arguments }));
            invocation.objects().for_each(|invocation| host.world.keep(invocation, [Value::from(object)].into_iter()));
            apply(host, code, &[invocation])?
        }
    };
    Ok(value.converted(call.site.result.primitive()).with_origin(Origin::INPUT))
}

fn default_answer<'a>(state: &mut State<'a>, mock: ObjectId, call: &Call<'a>) -> Value<'a> {
    let (program, ty) = (state.program, result_type(state, mock, call));
    let shape = match ty.library_name().map(|name| name.as_str().trim_start_matches("java.util.")) {
        Some("Optional" | "OptionalInt" | "OptionalLong" | "OptionalDouble") => Shape::Optional,
        Some("List" | "Collection" | "java.lang.Iterable") => Shape::Of(Kind::List),
        Some("Set") => Shape::Of(Kind::HashSet),
        Some("Map") => Shape::Of(Kind::HashMap),
        Some(name) if ty.unboxed().is_none() => {
            // Mockito has an empty value for most collections, streams and times.
            let may_be_empty = program.library.kind(&format!("java.util.{name}")).is_some()
                || ["stream.", "java.time.", "Sorted", "java.lang.Object"].iter().any(|start| name.starts_with(start));
            return if may_be_empty { Data::Unknown } else { Data::Null }.into();
        }
        _ if ty.is_unknown() || ty.base == Base::Void => return Value::default(),
        _ => return Data::zero(ty.unboxed().map_or(ty, Type::from)).into(),
    };
    empty_of(state, ty, shape).into()
}

fn result_type<'a>(state: &State<'a>, mock: ObjectId, call: &Call<'a>) -> Type {
    let program = state.program;
    let declared = || {
        let methods = program.methods_named(state.world[mock].ty.class()?, call.name);
        let signature = program.signature(targets::choose(state, &methods, call)?);
        (!signature.has_generic_result).then_some(signature.result)
    };
    if call.site.callee.method.is_some() && !call.site.result.is_unknown() {
        call.site.result
    } else {
        declared().unwrap_or(call.site.result)
    }
}
