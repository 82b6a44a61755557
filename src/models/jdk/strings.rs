//! Strings. Positions count UTF-16 units in Java, so only ASCII text is indexed.

use super::super::things::Things;
use super::arrays::{array_in, write};
use super::iteration::listed;
use crate::domain::{Data, Value, numbers};
use crate::interp::operators::string_of;
use crate::interp::{Call, Host, Outcome, Reply, State, arrays, unseen};
use crate::resolve::{Primitive, Type, library_type};

pub fn create<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match call.arguments[..] {
        [text] if text.text().is_some() => Reply::value(state.world.text(text.text().unwrap_or_default())),
        [array] if is_char_array(state, array) => Reply::value(text_of_array(state, array, None)?),
        [array, from, count] if is_char_array(state, array) => {
            Reply::value(text_of_array(state, array, Some((from, count)))?)
        }
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn is_char_array<'a>(state: &State<'a>, value: Value<'a>) -> bool {
    state.runtime_type(value).element().primitive() == Some(Primitive::Char)
}

/// All of the array, or so many characters from a position.
pub fn text_of_array<'a>(state: &mut State<'a>, array: Value<'a>, part: Option<(Value<'a>, Value<'a>)>) -> Outcome<'a> {
    let Some(object) = array.object() else { return Ok(array.becoming(Data::Present)) };
    let length = state.read(object).and_then(|container| container.state.integer());
    let (from, count) = part.map_or((Some(0), length), |(from, count)| (from.integer(), count.integer()));
    let (items, is_exact) = arrays::slice(state, object, from, count)?;
    state.spend(items.len() / 8)?;
    let units: Option<Vec<u16>> = items.iter().map(|item| item.integer().map(|unit| unit as u16)).collect();
    let text = units.filter(|_| is_exact).and_then(|units| String::from_utf16(&units).ok());
    let data = text.map_or(Data::Present, |text| state.world.text(&text));
    Ok(items.into_iter().fold(array, |all, item| state.world.mix(all, item)).becoming(data))
}

pub fn call_static<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match (call.name.as_str(), &call.arguments[..]) {
        ("valueOf" | "copyValueOf", &[array, ..]) if is_char_array(host, array) => create(host, call),
        ("valueOf", &[value]) => Reply::total(string_of(host, value)?),
        ("format", &[pattern, ref values @ ..]) if pattern.text().is_some() => {
            format(host, pattern.text().unwrap_or_default(), values)
        }
        ("join", &[separator, ref rest @ ..]) => {
            let view = things.view(host, call.argument(1)).filter(|_| rest.len() == 1);
            let items = view.map_or(Some(rest.to_vec()), |view| listed(host, things, view));
            let texts: Option<Vec<&str>> =
                items.and_then(|items| items.into_iter().map(|item| host.note(item).text()).collect());
            Ok(texts.zip(separator.text()).map_or(Reply::Unmodelled, |(texts, separator)| {
                Reply::Value(host.world.text(&texts.join(separator)).into())
            }))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

/// Only `%s`, `%d`, `%n` and `%%` are modelled.
fn format<'a>(host: &mut dyn Host<'a>, pattern: &str, values: &[Value<'a>]) -> Outcome<'a, Reply<'a>> {
    let (mut rest, mut values, mut text) = (pattern, values.iter(), Some(String::new()));
    while let Some((plain, after)) = rest.split_once('%') {
        let piece = match (after.as_bytes().first(), values.as_slice().first()) {
            (Some(b'%'), _) => Some("%"),
            (Some(b'n'), _) => Some("\n"),
            (Some(b's' | b'd'), Some(&value)) if array_in(host, value).is_none() => {
                values.next();
                let piece = string_of(host, value)?;
                host.note(piece).text()
            }
            _ => return Ok(Reply::Unmodelled),
        };
        text = text.zip(piece).map(|(text, piece)| text + plain + piece);
        rest = &after[1..];
    }
    Reply::total(text.map_or(Data::Present, |text| host.world.text(&(text + rest))))
}

/// The receiver is text, whether or not it is known.
pub fn call<'a>(host: &mut dyn Host<'a>, receiver: Value<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    host.note(receiver);
    match receiver.text().map(|text| known(host, text, call)).transpose()?.flatten() {
        Some(data) => Reply::value(data),
        None => Reply::value(unseen::pure(host, call)?),
    }
}

fn known<'a>(state: &mut State<'a>, text: &'a str, call: &Call<'a>) -> Outcome<'a, Option<Data<'a>>> {
    let spelled = |value: Value<'a>| {
        value
            .text()
            .map(str::to_owned)
            .or_else(|| value.integer().and_then(|code| char::from_u32(code as u32)).map(String::from))
    };
    let (other, world) = (call.arguments.first().copied().and_then(spelled), &state.world);
    // Java's white space leaves out the no-break spaces.
    let is_space = |letter: char| {
        matches!(letter, '\u{1c}'..='\u{1f}')
            || letter.is_whitespace() && !matches!(letter, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
    };
    Ok(Some(match (call.name.as_str(), call.arguments.len(), other.as_deref()) {
        ("toString", 0, _) => world.lasting_text(text),
        ("length", 0, _) => Data::size(Some(if text.is_ascii() { text.len() } else { text.encode_utf16().count() })),
        ("isEmpty", 0, _) => Data::Bool(text.is_empty()),
        ("isBlank", 0, _) => Data::Bool(text.chars().all(is_space)),
        ("hashCode", 0, _) => numbers::hash_code(Data::Text(&text)).map_or(Data::Present, Data::Int),
        ("trim", 0, _) => world.lasting_text(text.trim_matches(|letter| letter <= ' ')),
        ("strip", 0, _) => world.lasting_text(text.trim_matches(is_space)),
        ("startsWith", 1, Some(other)) => Data::Bool(text.starts_with(other)),
        ("endsWith", 1, Some(other)) => Data::Bool(text.ends_with(other)),
        ("contains", 1, Some(other)) => Data::Bool(text.contains(other)),
        ("contentEquals", 1, Some(other)) => Data::Bool(text == other),
        ("concat", 1, Some(other)) => world.text(&[text, other].concat()),
        ("compareTo", 1, Some(other)) => {
            let mut differences =
                text.encode_utf16().zip(other.encode_utf16()).map(|(one, other)| i32::from(one) - i32::from(other));
            Data::Int(
                differences
                    .find(|&difference| difference != 0)
                    .unwrap_or(text.encode_utf16().count() as i32 - other.encode_utf16().count() as i32),
            )
        }
        ("replace", 2, Some(old)) if !old.is_empty() => {
            return Ok(spelled(call.argument(1)).map(|new| world.text(&text.replace(old, &new))));
        }
        ("toCharArray", 0, _) => arrays::listed(state, array_of(Primitive::Char.into()), characters(state, text)).data,
        ("split", 1, Some(pattern)) => return Ok(split(state, text, pattern)),
        ("charAt", 1, _) if !text.is_ascii() => {
            return Ok(call
                .argument(0)
                .integer()
                .and_then(|at| text.encode_utf16().nth(usize::try_from(at).ok()?))
                .map(Data::Char));
        }
        _ if text.is_ascii() => return ascii(state, text, other.as_deref(), call),
        _ => return Ok(None),
    }))
}

fn ascii<'a>(
    state: &mut State<'a>,
    text: &'a str,
    other: Option<&str>,
    call: &Call<'a>,
) -> Outcome<'a, Option<Data<'a>>> {
    let position = |found: Option<usize>| Data::Int(found.map_or(-1, |found| found as i32));
    let (first, second, end) = (call.argument(0).integer(), call.argument(1).integer(), text.len() as i64);
    let mut part = |from: i64, to: i64| {
        let range = usize::try_from(from).ok().zip(usize::try_from(to).ok());
        range
            .and_then(|(from, to)| text.get(from..to))
            .ok_or_else(|| state.throw(library_type!("java.lang.StringIndexOutOfBoundsException")))
    };
    Ok(Some(match (call.name.as_str(), call.arguments.len(), other, first, second) {
        ("charAt", 1, _, Some(at), _) => Data::Char(part(at, at + 1)?.as_bytes()[0].into()),
        ("codePointAt", 1, _, Some(at), _) => Data::Int(part(at, at + 1)?.as_bytes()[0].into()),
        ("substring" | "subSequence", count, _, Some(from), to) if count == 1 || to.is_some() => {
            let text = part(from, to.unwrap_or(end))?;
            state.world.lasting_text(text)
        }
        ("getChars", 4, _, Some(from), Some(to)) => {
            let text = part(from, to)?;
            let Some(target) = array_in(state, call.argument(2)) else { return Ok(None) };
            state.note(call.receiver.unwrap_or_default());
            write(state, target, call.argument(3).integer(), &characters(state, text), true)?.data
        }
        ("toLowerCase", ..) => state.world.text(&text.to_ascii_lowercase()),
        ("toUpperCase", ..) => state.world.text(&text.to_ascii_uppercase()),
        ("equalsIgnoreCase", 1, Some(other), ..) if other.is_ascii() => Data::Bool(text.eq_ignore_ascii_case(other)),
        ("indexOf", 1, Some(other), ..) => position(text.find(other)),
        ("indexOf", 2, Some(other), _, Some(from)) => {
            let from = from.clamp(0, end) as usize;
            position(text[from..].find(other).map(|found| found + from))
        }
        ("startsWith", 2, Some(other), _, Some(from)) => Data::Bool(
            usize::try_from(from).ok().and_then(|from| text.get(from..)).is_some_and(|rest| rest.starts_with(other)),
        ),
        ("lastIndexOf", 1, Some(other), ..) => position(text.rfind(other)),
        ("repeat", 1, _, Some(count @ 0..=256), _) => state.world.text(&text.repeat(count as usize)),
        _ => return Ok(None),
    }))
}

/// Only by a pattern that is plain text, or one escaped sign.
fn split<'a>(state: &mut State<'a>, text: &'a str, pattern: &str) -> Option<Data<'a>> {
    let is_plain = !pattern.is_empty() && !pattern.contains(|letter| ".$|()[]{}^?*+\\".contains(letter));
    let separator = pattern
        .strip_prefix('\\')
        .filter(|sign| sign.len() == 1 && !sign.starts_with(char::is_alphanumeric))
        .or(is_plain.then_some(pattern))?;
    let mut parts: Vec<&'a str> = text.split(separator).collect();
    while !text.is_empty() && parts.last() == Some(&"") {
        parts.pop();
    }
    let items = parts.into_iter().map(|part| state.looked_at().becoming(state.world.lasting_text(part))).collect();
    Some(arrays::listed(state, array_of(library_type!("java.lang.String")), items).data)
}

fn array_of(element: Type) -> Type {
    Type { dimensions: 1, ..element }
}

fn characters<'a>(state: &State<'a>, text: &str) -> Vec<Value<'a>> {
    text.encode_utf16().map(|unit| state.looked_at().becoming(Data::Char(unit))).collect()
}
