//! The JDK's exceptions, whose constructors cannot throw.

use super::super::things::{Thing, Things};
use crate::domain::{Data, Value};
use crate::interp::{Call, Host, Outcome, Reply};

pub fn is_exception(class: &str) -> bool {
    class.starts_with("java.") && ["Exception", "Error", "Throwable"].iter().any(|ending| class.ends_with(ending))
}

pub fn create<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let is_text = |value: Value<'a>| value.text().is_some() && call.owner().starts_with("java.lang.");
    let (message, cause) = match call.arguments[..] {
        [message] if is_text(message) => (message, Data::Null.into()),
        [message, cause] if is_text(message) && cause.may_be_object() => (message, cause),
        _ => {
            call.arguments.iter().for_each(|&argument| host.world.escape(argument));
            Default::default()
        }
    };
    Reply::value(things.make_as(host, call.site.result, Thing::Exception { message, cause }))
}

pub fn call<'a>(message: Value<'a>, cause: Value<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match call.name.as_str() {
        "getMessage" | "getLocalizedMessage" => Reply::total(message),
        "getCause" => Reply::total(cause),
        _ => Ok(Reply::Unmodelled),
    }
}
