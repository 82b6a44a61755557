//! The guards and string tests of Guava, Commons Lang and Spring, which application code uses as it does the JDK's.

use super::super::Machine;
use super::super::calls::Call;
use super::super::value::{Data, Value};
use super::Modelled;

impl<'a> Machine<'a> {
    pub(super) fn call_guard(&mut self, call: &Call<'a>) -> Modelled<'a> {
        let first = call.argument(0);
        let (passes, exception) = match call.name.as_str() {
            "checkNotNull" | "notNull" => (first, "java.lang.NullPointerException"),
            "checkArgument" | "isTrue" => (null_if_false(first), "java.lang.IllegalArgumentException"),
            "checkState" | "validState" => (null_if_false(first), "java.lang.IllegalStateException"),
            _ => return Ok(None),
        };
        self.by_presence(passes, call.place, |_| Ok(first), |machine| Err(machine.throw(exception))).map(Some)
    }
}

pub fn test_string<'a>(call: &Call<'a>) -> Option<Value<'a>> {
    let [value] = call.arguments[..] else { return None };
    let text = if value.data == Data::Null { "" } else { value.text()? };
    Some(value.becoming(match call.name.as_str() {
        "isEmpty" | "isNullOrEmpty" => Data::Bool(text.is_empty()),
        "isNotEmpty" | "hasLength" => Data::Bool(!text.is_empty()),
        "isBlank" => Data::Bool(text.trim().is_empty()),
        "isNotBlank" | "hasText" => Data::Bool(!text.trim().is_empty()),
        "length" => Data::size(Some(text.encode_utf16().count())),
        _ => return None,
    }))
}

fn null_if_false(condition: Value<'_>) -> Value<'_> {
    condition.becoming(condition.truth().map_or(Data::Unknown, |holds| if holds { Data::Present } else { Data::Null }))
}
