//! `equals`, `hashCode` and `compareTo`, as far as they can be decided.

use super::super::things::{Part, Thing, Things, View};
use super::iteration::listed;
use crate::domain::{Body, Data, ObjectId, Shape, Use, Value, numbers};
use crate::interp::operators::is_identical;
use crate::interp::{Host, Outcome, State, apply, fields, send};
use crate::library::Kind;
use crate::resolve::name;
use crate::syntax::ClassKind;

/// How deep a comparison of generated `equals` methods and containers may go. They can form a cycle.
const MAX_DEPTH: u32 = 8;

pub type Answer<'a> = Outcome<'a, Option<bool>>;

/// What a container is, as far as `equals` cares.
#[derive(PartialEq, Eq, Clone, Copy)]
enum Family {
    List,
    Set,
    Map,
    Optional,
    Identity,
}

/// `Objects.equals`.
#[inline(always)]
pub fn equals<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, left: Value<'a>, right: Value<'a>) -> Answer<'a> {
    equals_within(host, things, left, right, MAX_DEPTH)
}

/// As `equals`, but two arrays are compared by their elements.
pub fn deep_equals<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, left: Value<'a>, right: Value<'a>) -> Answer<'a> {
    let is_array = |value: Value<'a>| value.objects().any(|object| host.world[object].shape() == Some(Shape::Array));
    match things.view(host, left).zip(things.view(host, right)) {
        Some((one, other)) if is_array(left) && is_array(right) => {
            [left, right].into_iter().for_each(|side| _ = host.note(side));
            equal_items(host, things, one, other, MAX_DEPTH)
        }
        _ if is_array(left) || is_array(right) => Ok(undecided(host, left, right)),
        _ => equals(host, things, left, right),
    }
}

fn equals_within<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    left: Value<'a>,
    right: Value<'a>,
    depth: u32,
) -> Answer<'a> {
    let state: &mut State<'a> = host;
    state.spend(1)?;
    state.note(left);
    state.note(right);
    match (left.data, right.data) {
        (one, other) if one.is_surely(other) => Ok(Some(true)),
        (Data::Null, other) | (other, Data::Null) if left.object().is_none() => Ok(other.is_null()),
        (Data::Object(object), _) if depth > 0 => {
            match state.world[object].class().filter(|_| state.world[object].mock.is_none()) {
                Some(class) if state.facts(class).equals.is_some() => {
                    Ok(send(host, left, name!("equals"), &[right])?.truth())
                }
                _ => default_equals(host, things, object, right, depth - 1),
            }
        }
        (one, other) if one.is_known() && other.is_known() && depth > 0 => Ok(Some(false)),
        _ => Ok(undecided(state, left, right)),
    }
}

/// The `equals` of an object whose class spells none out.
pub fn default_equals<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    object: ObjectId,
    other: Value<'a>,
    depth: u32,
) -> Answer<'a> {
    let (program, own, by_identity) = (host.program, Value::from(object), is_identical(host, object.into(), other));
    let view = things.view(host, own);
    let family_of =
        |host: &dyn Host<'a>, value: Value<'a>| things.view(host, value).map(|view| family(host, value, view));
    match (host.world[object].class(), family_of(host, own), family_of(host, other)) {
        _ if by_identity == Some(true) || other.data == Data::Null || host.world[object].mock.is_some() => {
            Ok(by_identity)
        }
        (Some(class), ..) if program[class].decl.has_value_equality => {
            let Some(rival) = other.object().filter(|&rival| host.world[rival].class() == Some(class)) else {
                let is_unrelated = other.data.is_known() && program[class].decl.kind == ClassKind::Record;
                return Ok(if is_unrelated { Some(false) } else { undecided(host, own, other) });
            };
            let mut all = Some(true);
            for field in program.instance_fields(class) {
                let (one, other) = (fields::value_of(host, object, field), fields::value_of(host, rival, field));
                let is_array = program.field_type(field).dimensions > 0;
                all = both(
                    all,
                    if is_array {
                        undecided(host, one, other)
                    } else {
                        equals_within(host, things, one, other, depth)?
                    },
                );
            }
            // Lombok can leave fields out, so a difference proves nothing.
            Ok(all.filter(|&all| all || program[class].decl.kind == ClassKind::Record))
        }
        (Some(class), ..) if !inherits_equality(host, class) => Ok(by_identity),
        (_, Some(Family::Identity), _) => Ok(by_identity),
        (_, Some(one), Some(another)) if one != another => Ok(Some(false)),
        (_, Some(family), Some(_)) => match (view.zip(things.view(host, other)), family) {
            (Some((one, other)), Family::List | Family::Optional) => equal_items(host, things, one, other, depth),
            (Some((one, other)), _) => equal_members(host, things, one, other, depth),
            _ => Ok(None),
        },
        (_, Some(_), None) if other.data.is_known() && !other.may_be_object() => Ok(Some(false)),
        _ => match (things.of(host, own), things.of(host, other), &host.world[object].body) {
            (
                Some(Thing::Entry { key, value, .. }),
                Some(Thing::Entry { key: other_key, value: other_value, .. }),
                _,
            ) => Ok(both(
                equals_within(host, things, key, other_key, depth)?,
                equals_within(host, things, value, other_value, depth)?,
            )),
            (Some(Thing::Exception { .. }), ..) | (.., Body::Closure(_)) => Ok(by_identity),
            _ if host.world[object].ty.is("java.lang.Object") => Ok(by_identity),
            _ => Ok(undecided(host, own, other)),
        },
    }
}

/// Whether a class of a library may have given the class its `equals` and `hashCode`. An interface cannot.
pub fn inherits_equality(state: &State<'_>, class: crate::resolve::ClassId) -> bool {
    let is_interface = |name: &str| {
        name.ends_with("able")
            || name.starts_with("java.util.function.")
            || matches!(name, "java.util.Iterator" | "java.util.Comparator")
    };
    state.facts(class).has_callbacks && !state.program[class].library_supertypes.iter().all(|name| is_interface(name))
}

fn family<'a>(state: &State<'a>, value: Value<'a>, view: View) -> Family {
    match (state.world[view.of].shape(), view.part) {
        _ if state.runtime_type(value).is("java.util.Collection") => Family::Identity,
        (_, Part::Keys | Part::Entries) => Family::Set,
        (Some(Shape::Array), _) if value.object() != Some(view.of) => Family::List,
        (Some(Shape::Of(Kind::List)), _) => Family::List,
        (Some(Shape::Optional), _) => Family::Optional,
        (Some(shape), Part::Whole) if shape.is_set() => Family::Set,
        (Some(shape), Part::Whole) if shape.is_map() => Family::Map,
        _ => Family::Identity,
    }
}

fn equal_items<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, one: View, other: View, depth: u32) -> Answer<'a> {
    let (Some(own), Some(others)) = (listed(host, things, one), listed(host, things, other)) else {
        return Ok(undecided(host, one.of.into(), other.of.into()));
    };
    let mut all = Some(own.len() == others.len());
    for (left, right) in own.into_iter().zip(others) {
        let is_nested = left.object().is_some_and(|object| host.world[object].shape() == Some(Shape::Array));
        all = both(
            all,
            if is_nested { undecided(host, left, right) } else { equals_within(host, things, left, right, depth)? },
        );
    }
    Ok(all)
}

/// Of two sets, or of two maps.
fn equal_members<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, one: View, other: View, depth: u32) -> Answer<'a> {
    let mut members = |view: View| {
        let is_map = view.part == Part::Whole && host.world[view.of].shape().is_some_and(Shape::is_map);
        listed(host, things, if is_map { View { part: Part::Entries, ..view } } else { view })
    };
    let (Some(own), Some(mut others)) = (members(one), members(other)) else {
        return Ok(undecided(host, one.of.into(), other.of.into()));
    };
    if own.len() != others.len() {
        return Ok(undecided(host, one.of.into(), other.of.into()).or(Some(false)));
    }
    for left in own {
        let mut found = None;
        for (position, &right) in others.iter().enumerate() {
            if equals_within(host, things, left, right, depth)? == Some(true) {
                found = Some(position);
                break;
            }
        }
        match found {
            Some(position) => _ = others.remove(position),
            None => return Ok(undecided(host, one.of.into(), other.of.into())),
        }
    }
    Ok(Some(true))
}

/// A comparison that may read anything of either side.
pub fn undecided<'a>(state: &mut State<'a>, left: Value<'a>, right: Value<'a>) -> Option<bool> {
    for side in [left, right] {
        state.note(side);
        match side.data {
            Data::Object(_) | Data::Either(_) => state.expose(side, Use::Steered),
            Data::Unknown | Data::Present => state.world.let_unseen_code_run(),
            _ => {}
        }
    }
    None
}

pub fn both(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}

/// `Objects.hashCode`. That of an identity is a symbol.
pub fn hash_code<'a>(host: &mut dyn Host<'a>, value: Value<'a>) -> Outcome<'a, Data<'a>> {
    host.note(value);
    match numbers::hash_code(value.data) {
        Some(hash) => Ok(Data::Int(hash)),
        None if value.may_be_object() => Ok(send(host, value, name!("hashCode"), &[])?.data),
        None => Ok(Data::truth(undecided(host, value, value))),
    }
}

/// By a comparator, or by the natural order if that is null.
pub fn compare<'a>(
    host: &mut dyn Host<'a>,
    comparator: Value<'a>,
    left: Value<'a>,
    right: Value<'a>,
) -> Outcome<'a, Option<i64>> {
    host.note(comparator);
    let order = match comparator.data {
        Data::Null => send(host, left, name!("compareTo"), &[right])?,
        _ => apply(host, comparator, &[left, right])?,
    };
    Ok(order.integer())
}
