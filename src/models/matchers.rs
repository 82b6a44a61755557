//! Hamcrest's and Mockito's matchers, and captors.

use super::fluent::property;
use super::jdk::equality::{Answer, both, deep_equals};
use super::jdk::list_of;
use super::things::{Matcher, Thing, Things};
use crate::domain::{Body, Data, Use, Value};
use crate::interp::control::maybe;
use crate::interp::operators::is_instance;
use crate::interp::{Call, Host, Outcome, Reply, State, apply};
use crate::library::Role;

pub fn make<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, role: Role, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let operand = call.argument(0);
    let matcher = match (role, operand.text()) {
        (Role::MatchAny, _)
            if call.arguments.is_empty() && matches!(call.name.as_str(), "any" | "anything" | "anyObject") =>
        {
            Matcher::Any
        }
        (Role::MatchAny, _) => {
            Matcher::Typed(operand.class().map(|ty| ty.primitive().map_or(ty, |primitive| primitive.boxed())))
        }
        (Role::MatchShallow, _) => Matcher::Shallow,
        (Role::MatchEqual, _) if call.name == "not" => Matcher::Around(operand),
        (Role::MatchEqual, _) if call.arguments.len() == 1 => Matcher::Equal(operand),
        (Role::MatchPredicate, _) if is_matcher(host, things, operand) => Matcher::Around(operand),
        (Role::MatchPredicate, _) => Matcher::Predicate(operand),
        (Role::MatchProperty, Some(name)) => Matcher::Property(name),
        _ => Matcher::Deep,
    };
    match matcher {
        Matcher::Deep | Matcher::Property(_) => call.operands().for_each(|operand| host.expose(operand, Use::Asserted)),
        Matcher::Shallow => call.operands().for_each(|operand| host.world.mark(operand, Use::Asserted)),
        _ => {}
    }
    Reply::total(things.make(host, Thing::Matcher(matcher)))
}

pub fn is_matcher<'a>(state: &State<'a>, things: &Things<'a>, value: Value<'a>) -> bool {
    matches!(things.of(state, value), Some(Thing::Matcher(_) | Thing::Captor(..)))
}

/// Whether the arguments of a call fit those of a stub or a verification.
pub fn fit<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    patterns: &[Value<'a>],
    arguments: &[Value<'a>],
) -> Answer<'a> {
    if patterns.len() != arguments.len() {
        // Variadic arguments.
        patterns.iter().chain(arguments).for_each(|&argument| host.expose(argument, Use::Steered));
        return Ok(None);
    }
    // The compiler converts both to the parameter's type.
    let widened = |value: Value<'a>| value.integer().map(Data::Long).map_or(value, |whole| value.becoming(whole));
    let mut all = Some(true);
    for (&pattern, &argument) in patterns.iter().zip(arguments) {
        let wanted =
            if let Some(Thing::Matcher(Matcher::Equal(inner))) = things.of(host, pattern) { inner } else { pattern };
        let is_real = |value: Value<'a>| value.data.real().is_some() && value.integer().is_none();
        let one = match is_matcher(host, things, wanted) {
            true => matches(host, things, wanted, argument)?,
            false => matches(host, things, widened(wanted), widened(argument))?
                .filter(|&fits| fits || !is_real(wanted) && !is_real(argument)),
        };
        all = both(all, one);
    }
    Ok(all)
}

/// Whether a value fits a matcher, or equals a plain pattern.
pub fn matches<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, pattern: Value<'a>, value: Value<'a>) -> Answer<'a> {
    host.note(pattern);
    let matcher = match things.of(host, pattern) {
        Some(Thing::Matcher(Matcher::Any) | Thing::Captor(..)) => return Ok(Some(true)),
        Some(Thing::Matcher(matcher)) => matcher,
        _ if is_foreign_matcher(host, pattern) => {
            host.world.escape(pattern);
            Matcher::Deep
        }
        _ => return deep_equals(host, things, pattern, value),
    };
    host.note(value);
    Ok(match matcher {
        // The compiler may have widened a number on its way.
        Matcher::Typed(Some(ty)) if value.integer().is_none() || ty.unboxed().is_none() => is_instance(host, value, ty),
        // Mockito 1 let these match null too.
        Matcher::Typed(_) => value.data.is_null().filter(|is_null| !is_null).map(|_| true),
        Matcher::Equal(inner) => matches(host, things, inner, value)?,
        Matcher::Around(inner) => matches(host, things, inner, value).map(|_| None)?,
        // Mockito tries the predicate on calls that it was not written for, and may hide what it throws.
        Matcher::Predicate(test) => maybe(host, |host| apply(host, test, &[value]))?.and_then(Value::truth),
        Matcher::Property(name) => {
            let read = value.object().map_or(Ok(value), |object| property(host, object, name))?;
            host.expose(read, Use::Asserted);
            None
        }
        Matcher::Deep => {
            host.expose(value, Use::Asserted);
            None
        }
        Matcher::Any | Matcher::Shallow => None,
    })
}

/// One that the project or an unknown library implements.
fn is_foreign_matcher<'a>(state: &State<'a>, pattern: Value<'a>) -> bool {
    pattern.object().map(|object| &state.world[object]).is_some_and(|object| match object.class() {
        Some(class) => state.program[class].library_supertypes.iter().any(|name| name.contains("Matcher")),
        None => {
            matches!(object.body, Body::Opaque)
                && object.mock.is_none()
                && object.ty.library_name().is_some_and(|name| !name.starts_with("java"))
        }
    })
}

pub fn capture<'a>(state: &mut State<'a>, things: &Things<'a>, pattern: Value<'a>, value: Value<'a>, is_certain: bool) {
    if let (Some(captor), Some(Thing::Captor(values, is_exact))) = (pattern.object(), things.of(state, pattern)) {
        let values = state.world.arena.alloc_slice_copy(&[values, &[value]].concat());
        state.world.keep(captor, [value].into_iter());
        things.replace(state, captor, Thing::Captor(values, is_exact && is_certain));
    }
}

pub fn call_captor<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    role: Role,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let captor = call.receiver.unwrap_or_default();
    let is_whole = captor.object().is_some_and(|captor| !host.world[captor].has_escaped());
    match (role, things.of(host, captor)) {
        (Role::Captor, _) => Reply::total(things.make(host, Thing::Captor(&[], true))),
        (Role::Capture, Some(_)) => Reply::total(captor),
        (Role::Captured, Some(Thing::Captor(&[.., last], true))) if is_whole => Reply::value(last),
        (Role::AllCaptured, Some(Thing::Captor(values, true))) if is_whole => {
            Reply::value(list_of(host, values.to_vec()))
        }
        _ => {
            host.world.escape(captor);
            Reply::value(Value::default())
        }
    }
}

/// One bit for each argument that the patterns may read.
pub fn reads<'a>(state: &State<'a>, things: &Things<'a>, patterns: &[Value<'a>], arguments: usize) -> u32 {
    let is_wildcard =
        |&pattern| matches!(things.of(state, pattern), Some(Thing::Matcher(Matcher::Any | Matcher::Typed(_))));
    let bits = patterns.iter().rev().fold(0, |bits, pattern| bits << 1 | u32::from(!is_wildcard(pattern)));
    if patterns.len() == arguments { bits } else { u32::MAX }
}
