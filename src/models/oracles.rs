//! What each kind of oracle reads. One that is not known to read less reads all that its operands reach.

use super::comparisons::{note_equal, note_unequal};
use super::jdk::equality::{Answer, deep_equals};
use super::jdk::iteration::for_each;
use super::matchers::matches;
use super::mocks::{Mocks, mock_in};
use super::things::{Chain, Part, Thing, Things};
use crate::domain::{Body, Data, Origin, Shape, Use, Value, numbers};
use crate::evidence::{Reason, Remark};
use crate::interp::control::{catching, maybe};
use crate::interp::operators::is_identical;
use crate::interp::{Arguments, Call, Host, Jump, Outcome, Reply, State, apply, targets, unseen};
use crate::library::{Kind, Message, Role};
use crate::resolve::library_type;

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    role: Role,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let chain = if let Some(Thing::Chain(chain)) = call.receiver.and_then(|receiver| things.of(host, receiver)) {
        Some(chain)
    } else {
        None
    };
    let mut operands: Arguments<'a> =
        chain.map(|chain| chain.subject).into_iter().chain(call.arguments.iter().copied()).collect();
    drop_message(host, role, call, &mut operands);
    // A team's own assertion, or one of an unknown library, may read its receiver.
    let lost = call
        .receiver
        .filter(|_| chain.is_none() && call.site.callee.facts.is_some_and(|facts| facts.message == Message::None));
    if operands.iter().chain(&lost).any(|operand| !operand.data.is_known() || operand.may_be_object()) {
        host.world.let_unseen_code_run();
    }
    let is_foreign = |operand: &Value<'a>| {
        operand.origin.has(Origin::FOREIGN)
            || operand
                .objects()
                .any(|object| matches!(host.world[object].body, Body::Opaque) && host.world[object].mock.is_none())
    };
    if operands.iter().chain(&lost).any(is_foreign) && !host.in_production() {
        unseen::release_logs(host);
    }
    lost.into_iter().for_each(|receiver| host.expose(receiver, Use::Asserted));
    let holds = match (role, chain.and_then(|chain| chain.compares_fields)) {
        (Role::AssertThrows | Role::CatchException, _) => return expect_throw(host, things, role, chain, call),
        (Role::AssertEqual | Role::AssertUnequal, Some(ignored)) => {
            operands.iter().for_each(|&operand| check_fields(host, operand, ignored));
            None
        }
        (Role::AssertInside | Role::AssertResult, _) if lost.is_none() => {
            return check_lambdas(host, things, role, &operands, chain.is_some() || call.name.ends_with("With"), call);
        }
        (Role::AssertShallow, _) if lost.is_none() && !operands.iter().any(|&operand| host.is_closure(operand)) => {
            operands.iter().for_each(|&operand| check_outline(host, things, mocks, operand, chain.is_some()));
            return Reply::total(call.receiver.filter(|_| chain.is_some()).unwrap_or(call.argument(1)));
        }
        (Role::Fail | Role::ExpectException, _) => check(host, things, role, &operands, call)?,
        _ => check(host, things, if lost.is_some() { Role::Assert } else { role }, &operands, call)?,
    };
    let read = host.looked_at();
    host.world.mark(read, Use::Asserted);
    match (holds, chain) {
        (Some(false), _) if role == Role::Fail || host.world.is_certain() => {
            Err(host.throw(library_type!("java.lang.AssertionError")))
        }
        // It may have gone on to a part of its subject, which has all been read, but of which nothing is known.
        (_, Some(_)) if role == Role::Assert => Reply::total(things.make(host, Thing::Chain(Chain::default()))),
        (_, Some(_)) => Reply::total(call.receiver.unwrap_or_default()),
        // An unknown library's check may hand back one of its operands.
        _ if role == Role::Assert && !call.site.is_dropped => Ok(Reply::Unmodelled),
        _ => Reply::nothing(),
    }
}

fn drop_message<'a>(state: &State<'a>, role: Role, call: &Call<'a>, operands: &mut Arguments<'a>) {
    let wanted = match role {
        Role::AssertEqual | Role::AssertUnequal | Role::AssertSame | Role::AssertMatches => 2,
        Role::AssertTrue | Role::AssertFalse | Role::AssertNotNull => 1,
        _ => return,
    };
    let is_text = |index: usize| targets::argument_type(state, call, index).is("java.lang.String");
    match call.site.callee.facts.map(|facts| facts.message) {
        Some(Message::First) if operands.len() > wanted && is_text(0) => _ = operands.remove(0),
        Some(Message::Last)
            if operands.len() > wanted
                && (is_text(operands.len() - 1) || state.is_closure(operands[operands.len() - 1])) =>
        {
            _ = operands.pop()
        }
        _ => {}
    }
}

fn check<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    role: Role,
    operands: &[Value<'a>],
    call: &Call<'a>,
) -> Answer<'a> {
    Ok(match (role, operands) {
        (Role::AssertEqual, &[one, other]) => {
            note_equal(host, one, other, call);
            check_equal(host, things, one, other)?
        }
        (Role::AssertUnequal, &[one, other]) => {
            note_unequal(host, things, one, other, call);
            check_equal(host, things, one, other)?.map(|equal| !equal)
        }
        (Role::AssertTrue | Role::AssertFalse, &[value]) if !value.may_be_object() => {
            host.note(value).truth().map(|truth| truth == (role == Role::AssertTrue))
        }
        (Role::AssertNotNull, &[value]) => host.note(value).data.is_null().map(|is_null| !is_null),
        (Role::AssertSame, &[one, other]) => {
            let (one, other) = (host.note(one), host.note(other));
            is_identical(host, one, other).filter(|&same| same || one.may_be_object())
        }
        (Role::AssertMatches, &[value, matcher]) if matcher.object().is_some() => {
            host.note(value);
            matches(host, things, matcher, value).map(|_| None)?
        }
        (Role::Assume, &[condition, ..])
            if condition.truth() == Some(call.name.ends_with("False"))
                && host.world.is_certain()
                && !call.name.ends_with("That") =>
        {
            return Err(Jump::Stop(Reason::Skipped));
        }
        _ => {
            host.jumps.expects_exception |= role == Role::ExpectException;
            operands.iter().for_each(|&operand| host.expose(operand, Use::Asserted));
            (role == Role::Fail).then_some(false)
        }
    })
}

fn check_equal<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, one: Value<'a>, other: Value<'a>) -> Answer<'a> {
    if (!one.may_be_object() && !other.may_be_object() || one.data == other.data)
        && host.world.compare_copies(one, other)
    {
        return Ok(None);
    }
    let equal = deep_equals(host, things, one, other)?;
    if let Some(order) = numbers::compare(one.data, other.data) {
        // Whether 1 equals 1L depends on the overload, and reals may have a tolerance.
        return Ok((one.integer().and(other.integer()).is_some() && order.is_ne())
            .then_some(false)
            .or(equal.filter(|&equal| equal)));
    }
    // Libraries differ in which side's `equals` they call, and some compare any two iterables item by item.
    let is_alike = host.runtime_type(one) == host.runtime_type(other);
    let reversed = if is_alike || equal == Some(true) && host.class_of(other).is_none() {
        equal
    } else {
        deep_equals(host, things, other, one)?
    };
    if equal == Some(false)
        && [one, other].iter().any(|&side| {
            things.view(host, side).is_some()
                || host.class_of(side).is_some_and(|class| host.facts(class).has_callbacks)
        })
    {
        [one, other].into_iter().for_each(|side| host.expose(side, Use::Asserted));
        return Ok(None);
    }
    Ok(equal.filter(|_| equal == reversed))
}

/// A value's identity and type, a container's size, and whether a mock was called.
fn check_outline<'a>(state: &mut State<'a>, things: &Things<'a>, mocks: &Mocks<'a>, value: Value<'a>, is_fluent: bool) {
    state.world.mark(value, Use::Asserted);
    for object in value.objects() {
        let own = things.view(state, object.into()).and_then(|view| state.world[view.of].container());
        match (
            own.filter(|own| own.shape != Shape::Of(Kind::Atomic)),
            state.world[object].class(),
            mock_in(state, object.into()),
        ) {
            (.., Some(mock)) => mocks.verify_all(state, mock),
            (Some(container), ..) => state.world.mark(container.state, Use::Asserted),
            (_, Some(class), _) if !is_fluent || !state.facts(class).has_callbacks => {}
            _ => state.expose(value, Use::Asserted),
        }
    }
}

fn check_fields<'a>(state: &mut State<'a>, value: Value<'a>, ignored: &[&str]) {
    let Some(fields) =
        value.object().and_then(|object| state.world[object].instance()).map(|instance| instance.fields.clone())
    else {
        return state.expose(value, Use::Asserted);
    };
    state.world.mark(value, Use::Asserted);
    for (field, inner) in fields {
        if !ignored.contains(&state.program[field].decl.name.as_str()) {
            state.expose(inner, Use::Asserted);
        }
    }
}

fn check_lambdas<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    role: Role,
    operands: &[Value<'a>],
    has_subject: bool,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (subject, rest) = operands
        .split_first()
        .filter(|_| has_subject)
        .map_or((None, operands), |(&subject, rest)| (Some(subject), rest));
    let is_each = ["all", "any", "none", "hasValue"].iter().any(|word| call.name.starts_with(word));
    let view = subject.and_then(|subject| things.view(host, subject));
    let has_items = view.is_some_and(|view| {
        host.world[view.of].shape().is_some_and(|shape| {
            (view.part != Part::Whole || !shape.is_map()) && !matches!(shape, Shape::Of(Kind::Atomic | Kind::Builder))
        })
    });
    let has_other_check = rest.iter().any(|&operand| operand.may_be_object() && !host.is_closure(operand));
    if !rest.iter().any(|&operand| host.is_closure(operand)) || has_other_check || has_subject && is_each && !has_items
    {
        operands.iter().for_each(|&operand| host.expose(operand, Use::Asserted));
        return Reply::value(call.receiver.unwrap_or_default());
    }
    let mut result = Value::default();
    for &operand in rest {
        let run = |host: &mut dyn Host<'a>, argument: Value<'a>| {
            let returned = apply(host, operand, &[argument])?;
            // What the caller keeps is checked where it is used.
            if role == Role::AssertResult && has_subject {
                host.expose(returned, Use::Asserted);
            }
            Ok(returned)
        };
        match subject {
            _ if !host.is_closure(operand) => host.world.mark(operand, Use::Asserted),
            // These pass although the lambda fails for some items, so its own assertions prove nothing.
            Some(items) if is_each => {
                _ = maybe(host, |host| {
                    for_each(host, things, items, &mut |host, item| catching(host, |host| run(host, item)))
                })?
            }
            subject => result = run(host, subject.unwrap_or(Data::Present.into()))?,
        }
    }
    subject.into_iter().for_each(|subject| host.world.mark(subject, Use::Asserted));
    Reply::value(call.receiver.filter(|_| has_subject).unwrap_or(result))
}

fn expect_throw<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    role: Role,
    chain: Option<Chain<'a>>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let is_code = |value: &Value<'a>| {
        value.objects().any(|object| matches!(host.world[object].body, Body::Closure(_) | Body::Instance(_)))
    };
    let Some(code) = call.arguments.iter().copied().find(is_code) else { return Ok(Reply::Unmodelled) };
    let mut thrown = catching(host, |host| apply(host, code, &[]).map(|_| Value::default()))?;
    if role == Role::AssertThrows && chain.is_none_or(|chain| chain.subject.data != Data::Null) {
        if thrown.data == Data::Null {
            host.jumps.last_throw = Some(call.place);
            return Err(Jump::Stop(Reason::ExpectedToFail));
        }
        thrown = if thrown.data == Data::Unknown { thrown.becoming(Data::Present) } else { thrown };
    }
    if call.arguments.iter().filter_map(|argument| argument.text()).any(|text| says(host, things, thrown, text)) {
        host.log.remarks.push(Remark::MessageAsText(call.place));
    }
    let is_fluent = call.site.callee.facts.is_some_and(|facts| facts.returns.is_some());
    Reply::total(if is_fluent {
        things.make(host, Thing::Chain(Chain { subject: thrown, compares_fields: None }))
    } else {
        thrown
    })
}

/// Whether an exception that was just thrown has this message.
fn says<'a>(state: &State<'a>, things: &Things<'a>, thrown: Value<'a>, text: &str) -> bool {
    match things.of(state, thrown) {
        Some(Thing::Exception { message, .. }) if message.text().is_some() => message.text() == Some(text),
        _ => state.jumps.last_throw.is_some_and(|place| state.program.text(place).contains(&format!("(\"{text}\")"))),
    }
}
