//! Comparisons that can only come out one way: of a value with itself, or of types that are never equal.

use super::things::Things;
use crate::domain::{Data, Shape, Value};
use crate::evidence::Remark;
use crate::interp::{Call, Change, State, Write, targets};
use crate::library::Kind;

/// What a value is, as far as `equals` cares.
#[derive(PartialEq)]
enum Family {
    Text,
    Number,
    Collection,
    Optional,
    /// An instance of the project's.
    Own,
}

/// Notes an assertion that a collection equals itself, where production code has changed it in place.
pub fn note_equal<'a>(state: &mut State<'a>, one: Value<'a>, other: Value<'a>, call: &Call<'a>) {
    let Some(object) = one.object().filter(|&object| other.object() == Some(object)) else { return };
    let changes_it = |write: &Write| {
        matches!(write.change, Change::Contents(changed) | Change::Element(changed, _) if changed == object)
            && write.place.is_some()
            && write.holder.is_none()
    };
    if state.world[object].entry.is_none() && state.log.writes.iter().any(changes_it) {
        state.log.remarks.push(Remark::Aliased(call.place));
    }
}

/// Notes an assertion of inequality. `asked` is the side whose `equals` it calls.
pub fn note_unequal<'a>(
    state: &mut State<'a>,
    things: &Things<'a>,
    asked: Value<'a>,
    other: Value<'a>,
    call: &Call<'a>,
) {
    let is_declared_loosely = (0..call.arguments.len())
        .any(|index| targets::static_type(call, index).is_some_and(|ty| ty.is("java.lang.Object")));
    if !is_declared_loosely && never_equal(state, things, asked, other) {
        state.log.remarks.push(Remark::Mismatch(call.place));
    }
}

/// Notes a question that test code puts to a collection, a text or a number, whose answer can only be no.
pub fn note_question<'a>(state: &mut State<'a>, things: &Things<'a>, call: &Call<'a>) {
    let (Some(receiver), &[wanted]) = (call.receiver, &call.arguments[..]) else { return };
    let container = receiver.object().and_then(|object| state.world[object].container());
    let candidates = match (call.name.as_str(), container) {
        ("equals", _) => std::slice::from_ref(&receiver),
        ("contains", Some(container)) => &container.items[..],
        ("containsKey" | "get", Some(container)) => &container.keys[..],
        _ => return,
    };
    let differs = |&held: &Value<'a>| match call.name.as_str() {
        "equals" => never_equal(state, things, held, wanted),
        _ => never_equal(state, things, wanted, held) || are_int_and_long(wanted, held),
    };
    if !candidates.is_empty() && candidates.iter().all(differs) {
        state.log.remarks.push(Remark::Mismatch(call.place));
    }
}

fn never_equal<'a>(state: &State<'a>, things: &Things<'a>, asked: Value<'a>, other: Value<'a>) -> bool {
    // To ask a class's own `equals` about a stranger is a fair test of it.
    let has_own_equals = state.class_of(asked).is_some_and(|class| {
        state.facts(class).equals.is_some()
            || state.facts(class).has_callbacks
            || state.program[class].decl.has_value_equality
    });
    match (family(state, things, asked), family(state, things, other)) {
        (Some(Family::Collection), Some(Family::Own)) => {
            state.class_of(other).is_some_and(|class| !state.facts(class).has_callbacks)
        }
        (Some(one), Some(another)) => one != another && !has_own_equals,
        _ => false,
    }
}

/// A collection boxes what it is asked about as it is written, and an `Integer` equals no `Long`.
fn are_int_and_long(one: Value<'_>, other: Value<'_>) -> bool {
    matches!((one.data, other.data), (Data::Int(_), Data::Long(_)))
}

fn family<'a>(state: &State<'a>, things: &Things<'a>, value: Value<'a>) -> Option<Family> {
    match things.view(state, value).and_then(|view| state.world[view.of].shape()) {
        Some(Shape::Optional) => Some(Family::Optional),
        Some(Shape::Of(Kind::Builder | Kind::Atomic) | Shape::Array) => None,
        Some(_) => Some(Family::Collection),
        None if value.text().is_some() => Some(Family::Text),
        None if value.data.real().is_some() => Some(Family::Number),
        None => state.class_of(value).map(|_| Family::Own),
    }
}
