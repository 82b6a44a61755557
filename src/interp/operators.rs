//! `==`, `+`, `instanceof` and casts, which look at more than numbers.

use super::call::Outcome;
use super::host::{Host, send};
use super::state::State;
use crate::domain::{Data, Exposure, Value, numbers};
use crate::resolve::{Base, Type, library_type, name};
use crate::syntax::{Name, Operator};

#[inline(always)]
pub fn binary<'a>(host: &mut impl Host<'a>, operator: Operator, left: Value<'a>, right: Value<'a>) -> Outcome<'a> {
    match numbers::common(operator, left.data, right.data) {
        Some(data) => Ok(host.world.mix(left, right).becoming(data)),
        None => any_binary(host, operator, left, right),
    }
}

fn any_binary<'a>(
    host: &mut impl Host<'a>,
    operator: Operator,
    mut left: Value<'a>,
    mut right: Value<'a>,
) -> Outcome<'a> {
    let is_text =
        |value: Value<'a>| matches!(value.data, Data::Text(_) | Data::Object(_) | Data::Either(_) | Data::Null);
    let data = match operator {
        Operator::Add if is_text(left) || is_text(right) => {
            (left, right) = (string_of(host, left)?, string_of(host, right)?);
            left.text()
                .zip(right.text())
                .map_or(Data::Present, |(left, right)| host.world.text(&[left, right].concat()))
        }
        Operator::Equal | Operator::NotEqual => {
            Data::truth(is_identical(host, left, right).map(|same| same == (operator == Operator::Equal)))
        }
        Operator::Divide | Operator::Remainder => {
            host.world.steer(right);
            if right.integer() == Some(0) && left.integer().is_some() {
                return Err(host.throw(library_type!("java.lang.ArithmeticException")));
            }
            numbers::binary(operator, left.data, right.data)
        }
        _ => numbers::binary(operator, left.data, right.data),
    };
    Ok(host.world.mix(left, right).becoming(data))
}

/// `String.valueOf`.
pub fn string_of<'a>(host: &mut (impl Host<'a> + ?Sized), value: Value<'a>) -> Outcome<'a> {
    Ok(match value.data {
        Data::Text(_) => value,
        Data::Object(_) | Data::Either(_) => {
            let outer = host.read;
            let text = send(host, value, name!("toString"), &[]);
            host.read = outer;
            let text = host.world.mix(text?, value);
            if text.text().is_some() && value.object().is_some() { text } else { text.becoming(Data::Present) }
        }
        Data::Unknown | Data::Present => {
            // It may be an escaped object, whose `toString` reads its fields.
            host.world.let_unseen_code_run();
            value.becoming(Data::Present)
        }
        data => value.becoming(numbers::spelling(data).map_or(Data::Present, |text| host.world.text(&text))),
    })
}

pub fn is_identical<'a>(state: &State<'a>, left: Value<'a>, right: Value<'a>) -> Option<bool> {
    match (left.data, right.data) {
        (Data::Null, other) | (other, Data::Null) => other.is_null(),
        (Data::Object(one), Data::Object(other)) => Some(one == other),
        (Data::Symbol(one), Data::Symbol(other)) if one == other => Some(true),
        // What unseen code has never had cannot come back as something unknown.
        (Data::Object(object), Data::Unknown | Data::Present | Data::Symbol(_))
        | (Data::Unknown | Data::Present | Data::Symbol(_), Data::Object(object)) => {
            let object = &state.world[object];
            (object.exposure < Exposure::Escaped && !object.is_static).then_some(false)
        }
        (one, other) if !one.is_known() || !other.is_known() => None,
        (Data::Text(one), Data::Text(other)) => (one != other || std::ptr::eq(*one, *other)).then_some(one == other),
        (one, other) if one.real().and(other.real()).is_some() => {
            Some(numbers::compare(one, other).is_some_and(std::cmp::Ordering::is_eq))
        }
        (one, other) => Some(one == other),
    }
}

pub fn is_instance<'a>(state: &State<'a>, value: Value<'a>, ty: Type) -> Option<bool> {
    if let Data::Either(alternatives) = value.data {
        let mut answers = alternatives.iter().map(|&data| is_instance(state, data.into(), ty));
        return answers.next()?.filter(|&first| answers.all(|other| other == Some(first)));
    }
    let own = state.runtime_type(value);
    let is_mock = value.object().is_some_and(|object| state.world[object].mock.is_some());
    match own.base {
        Base::Null => Some(false),
        // A lambda's own type is not known, and a mock may have more interfaces.
        Base::Lambda => None,
        _ => state.program.is_subtype(own, ty).filter(|&is| {
            is || !is_mock
                || ty.class().is_none_or(|class| !state.program[class].is_interface())
                || own.class().is_some()
        }),
    }
}

/// Whether a switch takes the case with this label.
pub fn selects<'a>(state: &State<'a>, value: Value<'a>, label: Option<Value<'a>>, name: Option<Name>) -> Option<bool> {
    let constant = value.object().and_then(|object| state.world[object].instance()?.constant);
    match (constant.zip(name), label) {
        (Some((field, name)), _) => Some(state.program[field].decl.name == name),
        (None, Some(label)) => value.text().zip(label.text()).map(|(own, label)| own == label).or_else(|| {
            is_identical(state, value, label).filter(|_| !value.may_be_object() || label.data == Data::Null)
        }),
        (None, None) => (value.data == Data::Null).then_some(false),
    }
}

/// The code crashes unless the value is not null, or with a type, unless it is null or of that type.
pub fn need<'a>(state: &mut State<'a>, value: Value<'a>, ty: Option<Type>) -> Outcome<'a, ()> {
    state.world.steer(value);
    let is_matcher =
        || value.object().is_some_and(|object| matches!(state.world[object].body, crate::domain::Body::Modelled(_)));
    match (value.data, ty) {
        (Data::Null, None) => Err(state.null_pointer()),
        (Data::Null | Data::Either(_), _) | (_, None) => Ok(()),
        (_, Some(ty)) if is_instance(state, value, ty) == Some(false) && !is_matcher() => {
            Err(state.throw(library_type!("java.lang.ClassCastException")))
        }
        _ => Ok(()),
    }
}
