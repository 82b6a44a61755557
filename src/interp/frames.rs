//! Runs the project's methods, and notes where test code enters production code.

use super::call::{Call, Jump, Outcome};
use super::control::Start;
use super::host::Host;
use super::log::{Destination, Entry};
use super::state::{Activation, State, Variable};
use super::steps::{Frame, run};
use super::{arrays, fields, operators, targets, unseen};
use crate::domain::{Data, ObjectId, Origin, Value};
use crate::evidence::Reason;
use crate::ops::Code;
use crate::resolve::MethodId;
use crate::syntax::MethodKind;

pub const MAX_DEPTH: usize = 100;

#[inline(always)]
pub fn invoke<'a>(host: &mut impl Host<'a>, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
    let code = host.code(method);
    match code.gets.zip(this) {
        // Nothing calls a static initializer, which has a limit of its own.
        _ if host.world.entry.is_none() && !host.program.is_test_code(method) && !host.stack.is_empty() => {
            run_within_limit(host, method, this, call)
        }
        // A third of all calls are of a plain getter, which needs no frame.
        Some((field, this)) => Ok(fields::load_from(host, this, field)),
        None => run_method(host, method, code, this, call),
    }
}

/// Runs a test's method, and gives its local variables as it leaves them.
pub fn run_test<'a>(host: &mut impl Host<'a>, method: MethodId, call: &Call<'a>) -> (Outcome<'a>, Vec<Value<'a>>) {
    let (code, mut locals) = (host.code(method), Vec::new());
    let ended = activate(host, method, code, call.receiver, call, |host, frame| {
        let ended = pass_arguments(host, frame, call).and_then(|()| run(host, frame, &code.body));
        locals.extend((0..code.this).map(|slot| frame.get(host, slot)));
        ended
    });
    (ended, locals)
}

/// One call that cannot be followed to its end, such as a long parse, is given up without giving up the test.
#[inline(never)]
fn run_within_limit<'a>(
    host: &mut impl Host<'a>,
    method: MethodId,
    this: Option<ObjectId>,
    call: &Call<'a>,
) -> Outcome<'a> {
    let mut reason = Reason::TooLong;
    if host.fuel.too_long != Some(method) {
        let (start, first_write) = (Start::of(host), host.log.writes.len());
        let spare = (host.fuel.exact / 4, host.fuel.doubtful / 4);
        (host.fuel.exact, host.fuel.doubtful) = (host.fuel.exact - spare.0, host.fuel.doubtful - spare.1);
        let ended = run_method(host, method, host.code(method), this, call);
        (host.fuel.exact, host.fuel.doubtful) = (host.fuel.exact.max(0) + spare.0, host.fuel.doubtful.max(0) + spare.1);
        let Err(Jump::Stop(stopped @ (Reason::TooLong | Reason::Unfollowed))) = ended else { return ended };
        start.abandon(host);
        host.log.writes[first_write..].iter_mut().for_each(|write| write.is_certain = false);
        (host.fuel.too_long, reason) = (Some(method), stopped);
    }
    unseen::unfollowed(host, &[method], &call.on(this.map(Value::from)), reason)
}

fn run_method<'a>(
    host: &mut impl Host<'a>,
    method: MethodId,
    code: &'a Code,
    this: Option<ObjectId>,
    call: &Call<'a>,
) -> Outcome<'a> {
    // In doubt a recursion has no end that could be found.
    let recurs = !host.world.is_certain() && host.stack.iter().filter(|active| active.method == method).count() > 1;
    if host.stack.len() >= MAX_DEPTH || recurs || host.program[method].decl.body().is_none() {
        return unseen::unfollowed(host, &[method], &call.on(this.map(Value::from)), Reason::Unfollowed);
    }
    activate(host, method, code, this.map(Value::from), call, |host, frame| {
        pass_arguments(host, frame, call)?;
        run(host, frame, &code.body)
    })
}

#[inline(always)]
fn pass_arguments<'a>(state: &mut State<'a>, frame: &Frame<'a>, call: &Call<'a>) -> Outcome<'a, ()> {
    let (parameters, count) = (&frame.code.parameters, call.arguments.len());
    for (slot, (&argument, &ty)) in call.arguments.iter().zip(parameters).enumerate() {
        if ty.is_some() && call.site.argument_types.get(slot).is_none_or(|given| given.primitive().is_none()) {
            operators::need(state, argument, None)?;
        }
        frame.set(state, slot as u32, argument.converted(ty));
    }
    if state.program[frame.method].decl.is_variadic
        && state.program.spreads(frame.method, count, targets::argument_type(state, call, count.saturating_sub(1)))
    {
        let last = parameters.len() - 1;
        let ty = state.program.signature(frame.method).parameters[last];
        let rest = call.arguments.iter().skip(last).map(|value| value.converted(ty.element().primitive())).collect();
        let array = arrays::listed(state, ty, rest);
        frame.set(state, last as u32, array);
    }
    Ok(())
}

/// Runs code in a new frame of the method.
#[inline(always)]
pub fn activate<'a, H: Host<'a>>(
    host: &mut H,
    method: MethodId,
    code: &'a Code,
    this: Option<Value<'a>>,
    call: &Call<'a>,
    body: impl FnOnce(&mut H, &Frame<'a>) -> Outcome<'a, ()>,
) -> Outcome<'a> {
    let state: &mut State<'a> = host;
    let (class, base, here) = (&state.program[state.program[method].class], state.registers.len(), state.world.here);
    let is_test = class.role == crate::project::Role::Test;
    let enters = !is_test && state.world.entry.is_none();
    if enters {
        begin_entry(state, method, this.and_then(Value::object), call);
    } else if is_test && state.in_production() && call.receiver.is_some_and(|receiver| !state.is_closure(receiver)) {
        call.arguments.iter().for_each(|&argument| state.hand_out(argument, state.world.entry, Destination::Fake));
    }
    if !is_test {
        state.note_run(method);
    }
    let frame = Frame { method, code, base, origin: if is_test { Origin::INPUT } else { Origin::default() } };
    state
        .registers
        .resize(base + code.registers as usize, Variable { value: Data::Unset.into(), born: state.world.now() });
    this.into_iter().for_each(|this| frame.set(state, code.this, this));
    let is_constructing = !is_test
        && (state.program[method].decl.kind != MethodKind::Method
            || state.stack.last().is_some_and(|caller| caller.is_constructing));
    state.stack.push(Activation {
        method,
        call: call.place,
        is_test,
        is_constructing,
        is_plain_setter: code.is_plain_setter,
    });
    state.world.here.file = class.file;
    let start = Start::of(state);
    let ended = body(host, &frame).map(|()| Value::default());
    let state: &mut State<'a> = host;
    let result = start.land(state, ended, |jump| matches!(jump, Jump::Return(_)));
    state.stack.pop();
    state.registers.truncate(base);
    state.world.here = here;
    if let Some(entry) = state.world.entry.take_if(|_| enters) {
        state.end_entry(entry, result);
    }
    result
}

#[inline(never)]
fn begin_entry<'a>(state: &mut State<'a>, method: MethodId, receiver: Option<ObjectId>, call: &Call<'a>) {
    let mut calls = state.stack.iter().map(|active| active.call).chain([call.place]).rev();
    let in_test =
        calls.find(|place| state.test.is_some_and(|test| test.file == place.file && test.span.contains(place.span)));
    if call.name != "equals" {
        state.note_inputs(&call.arguments);
    }
    let is_in_a_factory = state.stack.last().is_some_and(|caller| !state.program[caller.method].decl.returns_nothing());
    state.world.entry = Some(state.log.entries.len() as u32);
    state.log.entries.push(Entry {
        call: in_test.unwrap_or(call.place),
        method,
        receiver,
        result: Value::default(),
        phase: state.phase,
        fills_in_a_sample: call.name.starts_with("set") && is_in_a_factory,
    });
}
