//! Strings. Positions count UTF-16 units in Java, so only ASCII text is indexed.

use super::super::calls::Call;
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use super::Modelled;
use super::containers::hash_code;
use crate::resolve::{Primitive, Type};

impl<'a> Machine<'a> {
    pub(super) fn new_string(&mut self, call: &Call<'a>) -> Option<Value<'a>> {
        match call.arguments[..] {
            [text] if text.text().is_some() => Some(text.becoming(self.make_text(text.text()?))),
            [array] if self.is_char_array(array) => Some(self.text_of_array(array)),
            [array, from, count] if self.is_char_array(array) => {
                call.arguments.iter().for_each(|&argument| self.steer(argument, call.place));
                let (items, is_exact) = self.slice(array.object()?, from, count).ok()?;
                Some(self.text_of_items(array, &items, is_exact))
            }
            _ => None,
        }
    }

    pub(super) fn is_char_array(&self, value: Value<'a>) -> bool {
        self.runtime_type(value).element().primitive() == Some(Primitive::Char)
    }

    pub(super) fn text_of_array(&mut self, array: Value<'a>) -> Value<'a> {
        let Some(container) = array.object().and_then(|object| self.container(object)) else {
            return array.becoming(Data::Present);
        };
        self.text_of_items(array, &container.items.clone(), container.is_exact)
    }

    fn text_of_items(&mut self, array: Value<'a>, items: &[Value<'a>], is_exact: bool) -> Value<'a> {
        let units: Option<Vec<u16>> =
            items.iter().map(|item| if let Data::Char(unit) = item.data { Some(unit) } else { None }).collect();
        let text = units.filter(|_| is_exact).and_then(|units| String::from_utf16(&units).ok());
        let data = text.map_or(Data::Present, |text| self.make_text(&text));
        items.iter().fold(array, |all, &item| self.dependences.mix(all, item)).becoming(data)
    }

    pub(super) fn call_string(&mut self, receiver: Value<'a>, text: &'a str, call: &Call<'a>) -> Modelled<'a> {
        let read = call.arguments.iter().fold(receiver, |all, &argument| self.dependences.mix(all, argument));
        let letter = |value: Value<'a>| value.integer().and_then(|code| char::from_u32(code as u32)).map(String::from);
        let other = call.argument(0).text().map(str::to_owned).or(letter(call.argument(0)));
        let data = match (call.name.as_str(), call.arguments.len(), other.as_deref()) {
            ("toString" | "intern", 0, _) => return Ok(Some(receiver)),
            ("length", 0, _) => Data::size(Some(text.encode_utf16().count())),
            ("isEmpty", 0, _) => Data::Bool(text.is_empty()),
            ("isBlank", 0, _) => Data::Bool(text.trim().is_empty()),
            ("hashCode", 0, _) => hash_code(receiver.data).map_or(Data::Present, |hash| Data::Int(hash as i32)),
            ("trim", 0, _) => Data::Text(text.trim_matches(|letter| letter <= ' ')),
            ("strip", 0, _) => Data::Text(text.trim()),
            ("startsWith", 1, Some(other)) => Data::Bool(text.starts_with(other)),
            ("endsWith", 1, Some(other)) => Data::Bool(text.ends_with(other)),
            ("contains", 1, Some(other)) => Data::Bool(text.contains(other)),
            ("concat", 1, Some(other)) => self.make_text(&[text, other].concat()),
            ("replace", 2, Some(old)) if !old.is_empty() => {
                match call.argument(1).text().map(str::to_owned).or(letter(call.argument(1))) {
                    Some(new) => self.make_text(&text.replace(old, &new)),
                    None => return Ok(None),
                }
            }
            _ if text.is_ascii() => return self.call_ascii(read, text, other.as_deref(), call),
            _ => return Ok(None),
        };
        Ok(Some(read.becoming(data)))
    }

    fn call_ascii(&mut self, read: Value<'a>, text: &'a str, other: Option<&str>, call: &Call<'a>) -> Modelled<'a> {
        let position = |found: Option<usize>| Data::Int(found.map_or(-1, |found| found as i32));
        let number = |index: usize| call.argument(index).integer();
        let end = text.len() as i64;
        Ok(Some(read.becoming(match (call.name.as_str(), call.arguments.len(), other, number(0), number(1)) {
            ("toLowerCase", ..) => self.make_text(&text.to_ascii_lowercase()),
            ("toUpperCase", ..) => self.make_text(&text.to_ascii_uppercase()),
            ("equalsIgnoreCase", 1, Some(other), ..) if other.is_ascii() => {
                Data::Bool(text.eq_ignore_ascii_case(other))
            }
            ("indexOf", 1, Some(other), ..) => position(text.find(other)),
            ("indexOf", 2, Some(other), _, Some(from)) => {
                let from = from.clamp(0, end) as usize;
                position(text[from..].find(other).map(|found| found + from))
            }
            ("lastIndexOf", 1, Some(other), ..) => position(text.rfind(other)),
            ("charAt", 1, _, Some(at), _) => {
                Data::Char(self.substring(read, text, at, at + 1, call)?.as_bytes()[0].into())
            }
            ("codePointAt", 1, _, Some(at), _) => {
                Data::Int(self.substring(read, text, at, at + 1, call)?.as_bytes()[0].into())
            }
            ("substring", 1, _, Some(from), _) => Data::Text(self.substring(read, text, from, end, call)?),
            ("substring" | "subSequence", 2, _, Some(from), Some(to)) => {
                Data::Text(self.substring(read, text, from, to, call)?)
            }
            ("toCharArray", 0, ..) => {
                self.make_array(Type { dimensions: 1, ..Primitive::Char.into() }, characters(read, text)).data
            }
            ("getChars", 4, _, Some(from), Some(to)) => {
                let Some(target) = call.argument(2).object() else { return Ok(None) };
                let items = characters(read, self.substring(read, text, from, to, call)?);
                self.write_range(target, call.argument(3), &items, true, call.place)?.data
            }
            _ => return Ok(None),
        })))
    }

    fn substring(
        &mut self,
        read: Value<'a>,
        text: &'a str,
        from: i64,
        to: i64,
        call: &Call<'a>,
    ) -> Outcome<'a, &'a str> {
        self.steer(read, call.place);
        let range = usize::try_from(from).ok().zip(usize::try_from(to).ok());
        range
            .and_then(|(from, to)| text.get(from..to))
            .ok_or_else(|| self.throw("java.lang.StringIndexOutOfBoundsException"))
    }
}

fn characters<'a>(read: Value<'a>, text: &str) -> Vec<Value<'a>> {
    text.bytes().map(|byte| read.becoming(Data::Char(byte.into()))).collect()
}
