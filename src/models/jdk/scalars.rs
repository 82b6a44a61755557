//! Boxes, `Math`, `Character` and `Class`: calls on values that are no object of the heap.

use super::strings;
use crate::domain::{Data, Value, numbers};
use crate::interp::operators::{is_instance, string_of};
use crate::interp::{Call, Host, Outcome, Reply, State, targets, unseen};
use crate::library::Role;
use crate::resolve::{Primitive, Type, library_type};
use crate::syntax::{Operator, Unary};

pub fn call<'a>(host: &mut dyn Host<'a>, receiver: Value<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (name, first) = (call.name.as_str(), call.argument(0));
    let unboxed = name.strip_suffix("Value").and_then(Primitive::named).filter(|_| call.arguments.is_empty());
    match (receiver.data, name) {
        (_, "equals" | "getClass") => Ok(Reply::Unmodelled),
        (Data::Text(_), _) => strings::call(host, receiver, call),
        (Data::Class(ty), _) => call_class(host, *ty, call),
        (data, _) if !data.is_known() || data == Data::Null => Ok(Reply::Unmodelled),
        _ if unboxed.is_some() => Reply::total(receiver.converted(unboxed)),
        (data, "hashCode") => Reply::total(numbers::hash_code(data).map_or(Data::Present, Data::Int)),
        (_, "toString") => Reply::total(string_of(host, receiver)?),
        (data, "isNaN") => Reply::total(Data::truth(data.real().map(f64::is_nan))),
        (data, "isInfinite") => Reply::total(Data::truth(data.real().map(f64::is_infinite))),
        (data, "compareTo") if host.runtime_type(first) == host.runtime_type(receiver) && data.integer().is_some() => {
            Reply::value(order(data, first.data))
        }
        _ => Reply::value(unseen::pure(host, call)?),
    }
}

fn call_class<'a>(state: &mut State<'a>, ty: Type, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (program, first) = (state.program, call.argument(0));
    Reply::value(match (call.name.as_str(), ty.class()) {
        ("isInstance", _) => Data::truth(is_instance(state, first, ty)).into(),
        ("isAssignableFrom", _) if ty.primitive().is_none() => {
            Data::truth(first.class().and_then(|other| program.is_subtype(other, ty))).into()
        }
        ("cast", _) if is_instance(state, first, ty) == Some(true) || first.data == Data::Null => first,
        ("getName", Some(class)) if program[class].decl.within.is_none() => {
            state.world.text(&program.binary_name(class)).into()
        }
        ("getSimpleName", Some(class)) => state.world.lasting_text(program[class].decl.name.as_str()).into(),
        ("isArray", _) => Data::Bool(ty.dimensions > 0).into(),
        ("hashCode", _) => state.world.symbol().into(),
        _ if call.role() == Some(Role::Reflect) => return Ok(Reply::Unmodelled),
        _ => unseen::pure(state, call)?,
    })
}

fn order<'a>(one: Data<'a>, other: Data<'a>) -> Data<'a> {
    match (one, one.integer().zip(other.integer())) {
        (Data::Int(_) | Data::Long(_), Some((one, other))) => Data::Int(one.cmp(&other) as i32),
        (_, Some((one, other))) => Data::Int((one - other) as i32),
        _ => Data::Present,
    }
}

pub fn call_static<'a>(host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (owner, boxed, name) =
        (call.owner().trim_start_matches("java.lang."), Primitive::of_box(call.owner()), call.name.as_str());
    let is_unboxed = (0..call.arguments.len())
        .all(|index| targets::static_type(call, index).is_some_and(|ty| ty.primitive().is_some()));
    let (first, second) = (call.argument(0).converted(boxed), call.argument(1).converted(boxed));
    let is_number = targets::argument_type(host, call, 0).unboxed().is_some();
    let data = match (owner, name, call.arguments.len()) {
        ("Math", ..)
            if call.role() == Some(Role::Pure) && !name.contains("Exact") && !name.starts_with("floor")
                || name == "floor" =>
        {
            math(name, first.data, second.data)
        }
        ("Math", "toIntExact", 1) if first.integer().is_some_and(|number| i32::try_from(number).is_ok()) => {
            return Reply::value(first.converted(Some(Primitive::Int)));
        }
        ("Math", "addExact" | "subtractExact" | "multiplyExact", 2) => {
            return exact(name, first.data, second.data).map_or(Ok(Reply::Unmodelled), Reply::value);
        }
        ("Integer", "compareUnsigned", 2) => first
            .integer()
            .zip(second.integer())
            .map_or(Data::Present, |(one, other)| Data::Int((one as u32).cmp(&(other as u32)) as i32)),
        ("Integer", "toUnsignedLong", 1) => {
            first.integer().map_or(Data::Present, |number| Data::Long((number as u32).into()))
        }
        _ if boxed.is_none() => return Ok(Reply::Unmodelled),
        (_, "valueOf", 1) if is_number => first.data,
        (_, "toString", 1) => string_of(host, first)?.data,
        (_, "hashCode", 1) => numbers::hash_code(first.data).map_or(Data::Present, Data::Int),
        (_, "isNaN", 1) => Data::truth(first.data.real().map(f64::is_nan)),
        (_, "isInfinite", 1) => Data::truth(first.data.real().map(f64::is_infinite)),
        (_, "sum", 2) => numbers::binary(Operator::Add, first.data, second.data),
        (_, "compare", 2) => order(first.data, second.data),
        (_, "min" | "max", 2) => math(name, first.data, second.data),
        (_, "valueOf" | "parseInt" | "parseLong" | "parseShort" | "parseBoolean", 1) => {
            return parse(host, call.argument(0), boxed);
        }
        ("Character", _, 1) => match call
            .argument(0)
            .integer()
            .and_then(|code| u8::try_from(code).ok())
            .filter(u8::is_ascii)
            .and_then(|byte| character(name, byte, call.argument(0).data))
        {
            Some(data) => data,
            None => return Ok(Reply::Unmodelled),
        },
        _ => return Ok(Reply::Unmodelled),
    };
    if is_unboxed { Reply::total(data) } else { Reply::value(data) }
}

fn math<'a>(name: &str, first: Data<'a>, second: Data<'a>) -> Data<'a> {
    let promoted = |data: Data<'a>, other: Data<'a>| {
        numbers::binary(Operator::Add, data, numbers::binary(Operator::Multiply, other, Data::Int(0)))
    };
    match (name, numbers::compare(first, second), numbers::compare(first, Data::Int(0)), first.real()) {
        ("min" | "max", Some(order), ..) if order.is_lt() == (name == "min") => promoted(first, second),
        ("min" | "max", Some(_), ..) => promoted(second, first),
        ("abs", _, Some(sign), _) if sign.is_lt() => numbers::unary(Unary::Negate, first),
        ("abs", _, Some(_), _) => promoted(first, first),
        ("ceil", .., Some(number)) => Data::Double(number.ceil()),
        ("floor", .., Some(number)) => Data::Double(number.floor()),
        ("sqrt", .., Some(number)) => Data::Double(number.sqrt()),
        _ => Data::Present,
    }
}

/// None if it is not known, or overflows.
fn exact<'a>(name: &str, first: Data<'a>, second: Data<'a>) -> Option<Data<'a>> {
    let (one, other) = (first.integer()?, second.integer()?);
    let (operator, whole) = match name {
        "addExact" => (Operator::Add, one.checked_add(other)?),
        "subtractExact" => (Operator::Subtract, one.checked_sub(other)?),
        _ => (Operator::Multiply, one.checked_mul(other)?),
    };
    Some(numbers::binary(operator, first, second)).filter(|result| result.integer() == Some(whole))
}

fn parse<'a>(state: &mut State<'a>, text: Value<'a>, ty: Option<Primitive>) -> Outcome<'a, Reply<'a>> {
    match (text.text().filter(|text| text.is_ascii()), ty) {
        (Some(text), Some(Primitive::Boolean)) => Reply::value(Data::Bool(text.eq_ignore_ascii_case("true"))),
        (Some(text), Some(Primitive::Short | Primitive::Int | Primitive::Long)) => {
            let number = text.parse().ok().map(|number| (number, Value::from(Data::Long(number)).converted(ty)));
            let fitting = number.filter(|(number, value)| value.integer() == Some(*number));
            Reply::value(fitting.ok_or_else(|| state.throw(library_type!("java.lang.NumberFormatException")))?.1)
        }
        _ => Ok(Reply::Unmodelled),
    }
}

/// The static methods of `Character`, on an ASCII character that is a `char` or an `int` as `like` is.
fn character(name: &str, byte: u8, like: Data<'_>) -> Option<Data<'static>> {
    let same_type =
        |byte: u8| if matches!(like, Data::Char(_)) { Data::Char(byte.into()) } else { Data::Int(byte.into()) };
    Some(match name {
        "isDigit" => Data::Bool(byte.is_ascii_digit()),
        "isLetter" | "isAlphabetic" => Data::Bool(byte.is_ascii_alphabetic()),
        "isLetterOrDigit" => Data::Bool(byte.is_ascii_alphanumeric()),
        "isUpperCase" => Data::Bool(byte.is_ascii_uppercase()),
        "isLowerCase" => Data::Bool(byte.is_ascii_lowercase()),
        "isISOControl" => Data::Bool(byte.is_ascii_control()),
        "isWhitespace" => Data::Bool(matches!(byte, 9..=13 | 28..=32)),
        "isJavaIdentifierPart" if byte >= b' ' && byte != 127 => {
            Data::Bool(byte.is_ascii_alphanumeric() || b"_$".contains(&byte))
        }
        "toUpperCase" | "toTitleCase" => same_type(byte.to_ascii_uppercase()),
        "toLowerCase" => same_type(byte.to_ascii_lowercase()),
        "charCount" => Data::Int(1),
        "isHighSurrogate" | "isLowSurrogate" | "isSurrogate" => Data::Bool(false),
        "getNumericValue" => Data::Int(char::from(byte).to_digit(36).map_or(-1, |digit| digit as i32)),
        _ => return None,
    })
}
