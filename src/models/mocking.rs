//! Mockito's own methods: making mocks, stubbing and verifying.

use super::matchers::{capture, fit, reads};
use super::mocks::{Message, Mocks, Style, may_be_real, mock_in};
use super::things::{Answer, Handle, Thing, Things};
use crate::domain::{Data, Use, Value};
use crate::interp::{Call, Host, Outcome, Reply, State, arrays};
use crate::library::Role;
use crate::resolve::{Type, library_type};
use crate::syntax::NEW;

pub fn call_handle<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    handle: Handle<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    match (handle, call.role(), call.name.as_str()) {
        (Handle::Verifying { mock }, ..) => verify(host, things, mocks, mock, call),
        (Handle::Stubbing { answers, is_lenient, mock: Some(mock) }, ..) => {
            let stub = mocks.add_stub(host, Message::of(mock, call), is_lenient);
            answers.iter().for_each(|&answer| mocks.add_answer(host, stub, answer));
            Reply::nothing()
        }
        (Handle::Invocation { arguments }, _, "getArguments") => Reply::total(arrays::listed(
            host,
            Type { dimensions: 1, ..library_type!("java.lang.Object") },
            arguments.to_vec(),
        )),
        (Handle::Invocation { arguments }, _, "getArgument" | "getArgumentAt") => Ok(call
            .argument(0)
            .integer()
            .and_then(|index| arguments.get(index as usize))
            .map_or(Reply::Unmodelled, |&argument| Reply::Total(argument))),
        (Handle::Answering { stub }, _, "getMock") => {
            Reply::total(mocks.get(mocks.stubs.borrow()[stub].pattern.mock).object)
        }
        (Handle::Answering { .. } | Handle::Stubbing { .. }, Some(role), _) => {
            self::call(host, things, mocks, role, Some(handle), call)
        }
        (Handle::Answering { stub }, ..) => {
            let mock = mocks.stubs.borrow()[stub].pattern.mock;
            Ok(give_up(host, mocks, mock))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    role: Role,
    handle: Option<Handle<'a>>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (earlier, is_lenient) = if let Some(Handle::Stubbing { answers, is_lenient, .. }) = handle {
        (answers, is_lenient)
    } else {
        (&[][..], false)
    };
    let given = mock_in(host, call.argument(0));
    let next = match role {
        Role::Mock | Role::StrictMock | Role::Spy => return create(host, mocks, role, call),
        Role::Lenient => Some(Handle::Stubbing { answers: earlier, is_lenient: true, mock: None }),
        Role::AnswerFirstArgument => Some(Handle::FirstArgument),
        Role::Stub if earlier.is_empty() && (call.receiver.is_none() || handle.is_some()) => {
            stub_last_call(host, mocks, is_lenient, call)
        }
        Role::Stub if earlier.is_empty() => {
            return Ok(given.map_or(Reply::Unmodelled, |mock| give_up(host, mocks, mock)));
        }
        Role::Stub => given.map(|mock| Handle::Stubbing { answers: earlier, is_lenient, mock: Some(mock) }),
        Role::Verify => {
            let chain = call.receiver.and_then(|receiver| things.of(host, receiver));
            let subject = if let Some(Thing::Chain(chain)) = chain { chain.subject } else { Value::default() };
            host.note(subject);
            given.or(mock_in(host, subject)).map(|mock| Handle::Verifying { mock })
        }
        Role::ResetMock => {
            for mock in call.arguments.iter().filter_map(|&argument| mock_in(host, argument)).collect::<Vec<_>>() {
                let mut stubs = mocks.stubs.borrow_mut();
                stubs
                    .iter_mut()
                    .filter(|stub| stub.pattern.mock == mock && call.name == "reset")
                    .for_each(|stub| stub.pattern.name = *NEW);
                mocks.verify_all(host, mock);
                mocks
                    .invocations
                    .borrow_mut()
                    .iter_mut()
                    .filter(|made| made.message.mock == mock)
                    .for_each(|made| made.message.name = *NEW);
            }
            return Reply::value(Value::default());
        }
        _ => answer(host, mocks, role, handle, earlier, is_lenient, call),
    };
    match next.map(|next| things.make(host, Thing::Handle(next))) {
        Some(next) if role == Role::Verify => Reply::value(next),
        Some(next) => Reply::total(next),
        None => Ok(Reply::Unmodelled),
    }
}

/// The mock has been stubbed in a way that is not modelled.
fn give_up<'a>(state: &mut State<'a>, mocks: &Mocks<'a>, mock: usize) -> Reply<'a> {
    mocks.all.borrow_mut()[mock].style = Style::Unmodelled;
    let object = mocks.get(mock).object;
    may_be_real(state, state.world[object].ty);
    state.world.escape(object.into());
    Reply::Unmodelled
}

/// The call in `when(…)` was no real one, and becomes the pattern of a stub.
fn stub_last_call<'a>(
    state: &mut State<'a>,
    mocks: &Mocks<'a>,
    is_lenient: bool,
    when: &Call<'a>,
) -> Option<Handle<'a>> {
    let last = mocks.invocations.borrow().last().cloned()?;
    if last.place.file != when.place.file || !when.place.span.contains(last.place.span) {
        // It may have been made by a helper, or by the real method of a spy.
        (!when.argument(0).origin.has(crate::domain::Origin::FOREIGN))
            .then(|| give_up(state, mocks, last.message.mock));
        return None;
    }
    mocks.invocations.borrow_mut().pop();
    Some(Handle::Answering { stub: mocks.add_stub(state, last.message, is_lenient) })
}

fn answer<'a>(
    state: &mut State<'a>,
    mocks: &Mocks<'a>,
    role: Role,
    handle: Option<Handle<'a>>,
    earlier: &[Answer<'a>],
    is_lenient: bool,
    call: &Call<'a>,
) -> Option<Handle<'a>> {
    let given = call.arguments.iter().copied();
    let added: Vec<Answer<'a>> = match role {
        Role::AnswerValue => given.map(Answer::Value).collect(),
        Role::AnswerThrow => given.map(Answer::Throw).collect(),
        Role::AnswerComputed if call.arguments.is_empty() => vec![Answer::Real],
        Role::AnswerComputed => given.map(Answer::Computed).collect(),
        Role::AnswerNothing => vec![Answer::Default],
        _ => return None,
    };
    state.note_inputs(&call.arguments);
    match handle {
        Some(Handle::Answering { stub }) => added.into_iter().for_each(|answer| mocks.add_answer(state, stub, answer)),
        None if call.receiver.is_some() => return None,
        _ => {
            return Some(Handle::Stubbing {
                answers: state.world.arena.alloc_slice_copy(&[earlier, &added].concat()),
                is_lenient,
                mock: None,
            });
        }
    }
    handle
}

fn verify<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    mock: usize,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (pattern, own) = (Message::of(mock, call), mocks.get(mock));
    if host.world[own.object].has_escaped() || own.style == Style::Unmodelled {
        host.world.let_unseen_code_run();
        call.arguments.iter().for_each(|&pattern| host.world.escape(pattern));
    }
    for made in mocks.invocations.borrow_mut().iter_mut().filter(|made| made.message.may_be_for(host, &pattern)) {
        let read = reads(host, things, &call.arguments, made.message.arguments.len());
        made.read |= read;
        made.waved_through = made.waved_through.or((read == 0).then_some(call.place));
    }
    let candidates: Vec<_> =
        mocks.invocations.borrow().iter().filter(|made| made.message.may_be_for(host, &pattern)).cloned().collect();
    for made in candidates {
        let fits = fit(host, things, &call.arguments, &made.message.arguments)?;
        if fits != Some(false) {
            host.world.mark(made.written, Use::Asserted);
            let pairs = call.arguments.iter().zip(&made.message.arguments);
            pairs.for_each(|(&pattern, &argument)| {
                capture(
                    host,
                    things,
                    pattern,
                    argument,
                    made.is_certain && call.arguments.len() == made.message.arguments.len(),
                )
            });
        }
    }
    let read = host.looked_at();
    host.world.mark(read, Use::Asserted);
    Reply::nothing()
}

fn create<'a>(host: &mut dyn Host<'a>, mocks: &Mocks<'a>, role: Role, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let mocked = call.arguments.iter().find_map(|argument| argument.class());
    let original = call.argument(0).object().filter(|&object| host.world[object].instance().is_some());
    let spied = match (role, original, mocked.and_then(Type::class)) {
        // A spy is a copy of its object.
        (Role::Spy, Some(original), _) => {
            let (ty, body) = (host.world[original].ty, host.world[original].body.clone());
            let copy = host.world.allocate(ty, body);
            host.world[original].has_escaped().then(|| host.world.escape(copy.into()));
            Some(copy)
        }
        (Role::Spy, _, Some(class)) if host.program[class].is_concrete() => {
            host.construct(class, None, None, &Call::implicit(*NEW, None, &[], call.place))?.object()
        }
        (Role::Spy, ..) => return Ok(Reply::Unmodelled),
        _ => None,
    };
    if let Some(spied) = spied {
        return Reply::value(mocks.attach(host, spied, Style::Spy));
    }
    let has_settings = call.arguments.iter().any(|argument| !matches!(argument.data, Data::Class(_) | Data::Text(_)));
    call.arguments.iter().filter(|argument| argument.may_be_object()).for_each(|&argument| host.world.escape(argument));
    Reply::value(mocks.make(
        host,
        mocked.unwrap_or(call.site.result),
        if role == Role::Mock && !has_settings { Style::Plain } else { Style::Unmodelled },
    ))
}
