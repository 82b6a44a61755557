//! Locks, and the guards and string tests of Guava, Commons Lang and Spring, which code uses as it does the JDK's.

use super::arrays::array_in;
use super::maps::by_presence;
use crate::domain::{Body, Data, Value};
use crate::interp::control::{choose, decide};
use crate::interp::{Call, Host, Outcome, Reply, State, send};
use crate::resolve::{Type, library_type, name};

pub fn call_static<'a>(host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match call.owner() {
        "com.google.common.base.Preconditions"
        | "org.apache.commons.lang3.Validate"
        | "org.springframework.util.Assert" => guard(host, call),
        "com.google.common.base.Strings"
        | "org.apache.commons.lang3.StringUtils"
        | "org.springframework.util.StringUtils" => {
            if call.name == "length" && call.argument(0).object().is_some() {
                return Reply::value(send(host, call.argument(0), name!("length"), &[])?);
            }
            Ok(test_string(call).map_or(Reply::Unmodelled, |data| Reply::Total(data.into())))
        }
        "org.apache.commons.lang3.ArraySorter" if call.arguments.len() == 1 => {
            array_in(host, call.argument(0)).map_or(Ok(Reply::Unmodelled), |array| super::arrays::sort(host, array))
        }
        "org.apache.commons.lang3.ArrayUtils" => Ok(of_array(host, call).map_or(Reply::Unmodelled, Reply::Total)),
        _ => Ok(Reply::Unmodelled),
    }
}

fn of_array<'a>(state: &mut State<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    let (given, array) = (call.argument(0), array_in(state, call.argument(0)));
    let length = if given.data == Data::Null { 0 } else { state.read(array?)?.state.integer()? };
    Some(match call.name.as_str() {
        "isEmpty" => Data::Bool(length == 0).into(),
        "isNotEmpty" => Data::Bool(length > 0).into(),
        "getLength" => Data::Int(length as i32).into(),
        "clone" => array.map_or(given, |array| super::collections::clone(state, array).into()),
        _ => return None,
    })
}

/// On one thread a lock changes nothing. What other threads share has escaped.
pub fn call_lock<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let ty = state.runtime_type(call.receiver.unwrap_or_default());
    match call.name.as_str() {
        _ if !ty.library_name().is_some_and(|name| name.starts_with("java.util.concurrent.locks.")) => {
            Ok(Reply::Unmodelled)
        }
        "lock" | "unlock" => Reply::nothing(),
        "readLock" | "writeLock" => {
            Reply::total(state.world.allocate(library_type!("java.util.concurrent.locks.Lock"), Body::Opaque))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

fn guard<'a>(host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (first, is_spring) = (call.argument(0), call.owner().starts_with("org.spring"));
    let fail = |exception: Type| move |host: &mut (dyn Host<'a> + '_)| Err(host.throw(exception));
    let (argument, state) =
        (library_type!("java.lang.IllegalArgumentException"), library_type!("java.lang.IllegalStateException"));
    let (holds, exception) = match call.name.as_str() {
        "checkNotNull" | "notNull" => {
            let exception = if is_spring { argument } else { library_type!("java.lang.NullPointerException") };
            return Reply::value(by_presence(host, first, |_| Ok(first), fail(exception))?);
        }
        "checkArgument" | "isTrue" => (first, argument),
        "checkState" | "validState" | "state" => (first, state),
        "hasText" | "hasLength" => (first.becoming(test_text(&call.name, first).unwrap_or(Data::Present)), argument),
        _ => return Ok(Reply::Unmodelled),
    };
    let holds = decide(host, holds);
    Reply::value(choose(host, holds, |_| Ok(first), fail(exception))?)
}

fn test_string<'a>(call: &Call<'a>) -> Option<Data<'a>> {
    if let [value] = call.arguments[..] { test_text(&call.name, value) } else { None }
}

fn test_text<'a>(test: &str, value: Value<'a>) -> Option<Data<'a>> {
    let text = if value.data == Data::Null {
        ""
    } else {
        value.text().filter(|text| text.is_ascii() || !test.contains("Blank") && test != "hasText")?
    };
    Some(match test {
        "isEmpty" | "isNullOrEmpty" => Data::Bool(text.is_empty()),
        "isNotEmpty" | "hasLength" => Data::Bool(!text.is_empty()),
        "isBlank" => Data::Bool(text.trim().is_empty()),
        "isNotBlank" | "hasText" => Data::Bool(!text.trim().is_empty()),
        "length" => Data::size(Some(text.encode_utf16().count())),
        _ => return None,
    })
}
