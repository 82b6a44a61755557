//! String builders.

use super::items::read_all;
use super::strings::{self, text_of_array};
use crate::domain::{Container, Data, ObjectId, Shape, Value};
use crate::interp::containers::{blur, change, make};
use crate::interp::control::may_throw;
use crate::interp::operators::string_of;
use crate::interp::{Call, Change, Host, Outcome, Reply, targets};
use crate::library::Kind;

const LONGEST_TEXT: usize = 8_192;

pub fn create<'a>(host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let has_text = call.arguments.len() == 1 && targets::argument_type(host, call, 0).unboxed().is_none();
    let start = if has_text { string_of(host, call.argument(0))? } else { Data::Text(&"").into() };
    host.note(start);
    let (text, is_exact) = (start.text().unwrap_or_default().to_owned(), start.text().is_some());
    Reply::value(make(
        host,
        call.site.result,
        Container { text, is_exact, ..Container::new(Shape::Of(Kind::Builder), Vec::new()) },
    ))
}

pub fn call<'a>(host: &mut dyn Host<'a>, builder: ObjectId, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match (call.name.as_str(), &call.arguments[..]) {
        ("flush" | "close", []) => Reply::nothing(),
        ("getBuffer", []) => Reply::total(builder),
        ("write", arguments) if !matches!(arguments, [text] if text.text().is_some()) => Ok(Reply::Unmodelled),
        ("append" | "write", &[item]) => {
            let added = if strings::is_char_array(host, item) {
                text_of_array(host, item, None)?
            } else {
                string_of(host, item)?
            };
            if added.text() != Some("") {
                edit(host, builder, Change::Contents(builder), added, added.text().map(|added| (None, added)));
            }
            // Adding nothing is no write, but would be one with another text.
            host.world.steer(if added.text() == Some("") { added } else { Value::default() });
            Reply::total(builder)
        }
        ("setLength", &[length]) if length.integer() == Some(0) => {
            if host.world[builder].container().is_some_and(|own| !own.is_exact || !own.text.is_empty()) {
                edit(host, builder, Change::Reset(builder), length, Some((Some(0..usize::MAX), "")));
            }
            Reply::value(builder)
        }
        (
            "append" | "appendCodePoint" | "insert" | "delete" | "deleteCharAt" | "replace" | "reverse" | "setCharAt"
            | "setLength" | "repeat",
            _,
        ) => {
            let known = splice(host, builder, call)?;
            if known.is_none() {
                read_all(host, call.arguments.iter().copied());
                may_throw(host);
            }
            let cause = call.arguments.iter().fold(Value::default(), |all, &argument| host.world.mix(all, argument));
            edit(host, builder, Change::Contents(builder), cause, known.map(|(range, text)| (Some(range), text)));
            Reply::value(builder)
        }
        ("equals" | "hashCode" | "getClass", _) => Ok(Reply::Unmodelled),
        ("ensureCapacity" | "trimToSize", _) => Reply::nothing(),
        ("length", []) => Reply::total(Data::size(
            host.read(builder).filter(|own| own.is_exact).map(|own| own.text.encode_utf16().count()),
        )),
        _ => {
            let text = host.read(builder).filter(|own| own.is_exact).map(|own| own.text.clone());
            let text = Value::from(text.map_or(Data::Present, |text| host.world.text(&text)));
            if call.name == "toString" { Reply::total(text) } else { strings::call(host, text, &call.on(Some(text))) }
        }
    }
}

/// Replaces a range of the text, or with no range adds to it. Without `known` the text is lost.
fn edit<'a>(
    host: &mut dyn Host<'a>,
    builder: ObjectId,
    kind: Change,
    cause: Value<'a>,
    known: Option<(Option<std::ops::Range<usize>>, &str)>,
) {
    match (change(host, builder, kind, cause), known) {
        (Some(own), Some((range, text))) if own.text.len() < LONGEST_TEXT => {
            let end = own.text.len();
            own.text.replace_range(range.map_or(end..end, |range| range.start..range.end.min(end)), text);
        }
        _ => blur(host, builder),
    }
}

/// The range that a call replaces and its new text, where both are known and valid.
fn splice<'a>(
    host: &mut dyn Host<'a>,
    builder: ObjectId,
    call: &Call<'a>,
) -> Outcome<'a, Option<(std::ops::Range<usize>, &'a str)>> {
    let Some(end) = host.read(builder).filter(|own| own.is_exact && own.text.is_ascii()).map(|own| own.text.len())
    else {
        return Ok(None);
    };
    let at = |index: usize| call.argument(index).integer().and_then(|at| usize::try_from(at).ok());
    let mut text = |index: usize| {
        Some(call.argument(index))
            .filter(|value| !value.may_be_object())
            .and_then(|value| string_of(host, value).ok()?.text())
    };
    let known = match (call.name.as_str(), call.arguments.len()) {
        ("append", 3) => at(1)
            .zip(at(2))
            .and_then(|(from, to)| call.argument(0).text().filter(|text| text.is_ascii())?.get(from..to))
            .map(|text| (end..end, text)),
        ("insert", 2) => at(0).map(|at| at..at).zip(text(1)),
        ("delete", 2) => at(0).zip(at(1)).map(|(from, to)| (from..to.min(end), "")),
        ("replace", 3) => at(0).zip(at(1)).map(|(from, to)| from..to.min(end)).zip(text(2)),
        ("deleteCharAt", 1) => at(0).map(|at| (at..at + 1, "")),
        ("setCharAt", 2) => at(0).map(|at| at..at + 1).zip(text(1)),
        ("setLength", 1) => at(0).map(|length| (length..end, "")),
        _ => None,
    };
    Ok(known.filter(|(range, _)| range.start <= range.end && range.end <= end))
}
