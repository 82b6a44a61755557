//! Boxes, `Math`, `Character` and `Objects`, and calls on values that are no object of the heap.

use super::super::calls::Call;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome, numbers};
use super::Modelled;
use super::containers::hash_code;
use crate::library::Role;
use crate::resolve::Primitive;
use crate::syntax::{Operator, Unary};

impl<'a> Machine<'a> {
    /// The receiver is a string, a box, a class or unknown.
    pub fn call_scalar(&mut self, receiver: Value<'a>, call: &Call<'a>) -> Outcome<'a> {
        let name = call.name.as_str();
        let unboxed = name.strip_suffix("Value").and_then(Primitive::named);
        let modelled = match (receiver.data, name, unboxed) {
            (_, "getChars", _)
                if receiver.text().is_none_or(|text| !text.is_ascii())
                    || call.arguments[..].iter().any(|argument| !argument.data.is_known()) =>
            {
                self.steer(receiver, call.place);
                return self.opaque(call);
            }
            (Data::Text(text), ..) => self.call_string(receiver, text, call)?,
            (_, _, Some(primitive)) if call.arguments.is_empty() => Some(receiver.converted(primitive.into())),
            (data, "hashCode", _) if data.is_known() => {
                Some(receiver.becoming(hash_code(data).map_or(Data::Present, |hash| Data::Int(hash as i32))))
            }
            (data, "toString", _) if data.is_known() && call.arguments.is_empty() => {
                Some(self.string_of(receiver, call.place)?)
            }
            (data, "compareTo", _) => numbers::compare(data, call.argument(0).data)
                .map(|order| self.dependences.mix(receiver, call.argument(0)).becoming(Data::Int(order as i32))),
            (Data::Class(ty), "isInstance", _) => {
                Some(call.argument(0).becoming(Data::truth(self.is_instance(call.argument(0), ty))))
            }
            (Data::Class(_), "cast", _) => Some(call.argument(0)),
            (Data::Class(_), "getName" | "getSimpleName" | "getCanonicalName", _) => {
                Some(receiver.becoming(Data::Present))
            }
            _ => None,
        };
        match modelled {
            Some(result) => Ok(result),
            None if receiver.data.is_known()
                && name != "equals"
                && call.callee.role().is_none_or(|role| !matches!(role, Role::Reflect)) =>
            {
                self.pure(call)
            }
            None => self.call_library(call),
        }
    }

    pub(super) fn call_scalar_static(&mut self, call: &Call<'a>) -> Modelled<'a> {
        let (first, second) = (call.argument(0), call.argument(1));
        let (owner, boxed) = (call.owner().trim_start_matches("java.lang."), Primitive::of_box(call.owner()));
        let order = numbers::compare(first.data, second.data);
        let data = match (owner, call.name.as_str(), call.arguments.len(), boxed) {
            ("String", "valueOf", 1, _) if self.is_char_array(first) => return Ok(Some(self.text_of_array(first))),
            ("String", "valueOf", 1, _) | (_, "toString", 1, Some(_)) => {
                return self.string_of(first, call.place).map(Some);
            }
            ("Math", "min" | "max", 2, _)
                if std::mem::discriminant(&first.data) == std::mem::discriminant(&second.data) =>
            {
                order.map_or(Data::Present, |order| {
                    if order.is_lt() == (call.name == "min") { first.data } else { second.data }
                })
            }
            ("Math", "abs", 1, _) => match numbers::compare(first.data, Data::Int(0)) {
                Some(order) => {
                    if order.is_lt() {
                        numbers::unary(Unary::Negate, first.data)
                    } else {
                        first.data
                    }
                }
                None => Data::Present,
            },
            (_, "sum", 2, Some(_)) => numbers::binary(Operator::Add, first.data, second.data),
            (_, "compare", 2, Some(_)) => order.map_or(Data::Present, |order| Data::Int(order as i32)),
            (_, "valueOf", 1, Some(primitive)) if self.argument_type(call, 0).unboxed().is_some() => {
                first.converted(primitive.into()).data
            }
            ("Integer", "parseInt" | "valueOf", 1, _) if first.text().is_some() => {
                self.steer(first, call.place);
                first
                    .text()
                    .and_then(|text| text.parse().ok())
                    .map(Data::Int)
                    .ok_or_else(|| self.throw("java.lang.NumberFormatException"))?
            }
            ("Character", name, 1, _) => match first
                .integer()
                .and_then(|code| u8::try_from(code).ok())
                .filter(u8::is_ascii)
                .and_then(|byte| character(name, byte, first.data))
            {
                Some(data) => data,
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(self.dependences.mix(first, second).becoming(data)))
    }

    pub(super) fn call_objects(&mut self, call: &Call<'a>) -> Modelled<'a> {
        let (first, place) = (call.argument(0), call.place);
        Ok(Some(match (call.name.as_str(), call.arguments.len()) {
            ("equals", 2) => self.equals(first, call.argument(1), place)?,
            ("isNull" | "nonNull", 1) => {
                first.becoming(Data::truth(first.data.is_null().map(|is_null| is_null == (call.name == "isNull"))))
            }
            ("requireNonNull", _) => self.by_presence(
                first,
                place,
                |_| Ok(first),
                |machine| Err(machine.throw("java.lang.NullPointerException")),
            )?,
            ("requireNonNullElse", 2) => self.by_presence(first, place, |_| Ok(first), |_| Ok(call.argument(1)))?,
            ("toString", 1) => self.string_of(first, place)?,
            ("toString", 2) => {
                self.by_presence(first, place, |machine| machine.string_of(first, place), |_| Ok(call.argument(1)))?
            }
            _ => return Ok(None),
        }))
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
