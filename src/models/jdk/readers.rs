//! `StringReader`, through which tests give a parser their constants.

use super::super::things::{Thing, Things};
use super::arrays::{array_in, write};
use crate::domain::{Data, ObjectId, Value};
use crate::interp::{Call, Host, Outcome, Reply};

pub fn create<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match call.argument(0) {
        text if text.text().is_some_and(str::is_ascii) => {
            Reply::value(things.make_as(host, call.site.result, Thing::Reader { rest: text, marked: text }))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    reader: ObjectId,
    rest: Value<'a>,
    marked: Value<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let Some(text) = host.note(rest).text().filter(|_| host.world.is_within_doubt(host.world[reader].born)) else {
        return Ok(Reply::Unmodelled);
    };
    let buffer = array_in(host, call.argument(0));
    let room = buffer.and_then(|array| host.read(array)?.state.integer());
    let (result, count, marked) = match (call.name.as_str(), &call.arguments[..], buffer) {
        ("markSupported" | "ready", [], _) => return Reply::value(Data::Bool(true)),
        ("read", [], _) => (text.bytes().next().map_or(-1, i32::from), text.len().min(1), marked),
        ("read", [_, part @ ..], Some(array)) => {
            let (at, wanted) = if let [at, count] = part { (at.integer(), count.integer()) } else { (Some(0), room) };
            let Some(wanted) =
                wanted.and_then(|wanted| usize::try_from(wanted).ok()).filter(|&wanted| wanted > 0 && at.is_some())
            else {
                return Ok(Reply::Unmodelled);
            };
            let items: Vec<Value<'a>> =
                text.bytes().take(wanted).map(|byte| rest.becoming(Data::Char(byte.into()))).collect();
            write(host, array, at, &items, true)?;
            (if text.is_empty() { -1 } else { items.len() as i32 }, items.len(), marked)
        }
        ("readLine", [], _) if !text.contains('\r') => {
            let line = text.split('\n').next().filter(|_| !text.is_empty());
            let rest = rest.becoming(host.world.lasting_text(&text[text.len().min(line.map_or(0, str::len) + 1)..]));
            things.replace(host, reader, Thing::Reader { rest, marked });
            return Reply::value(line.map_or(Data::Null, |line| host.world.lasting_text(line)));
        }
        // What a closed reader does is not modelled.
        ("close", [], _) => {
            things.replace(host, reader, Thing::Reader { rest: Value::default(), marked });
            return Reply::nothing();
        }
        ("mark", [_], _) => (0, 0, rest),
        ("reset", [], _) => {
            things.replace(host, reader, Thing::Reader { rest: marked, marked });
            return Reply::value(Value::default());
        }
        _ => return Ok(Reply::Unmodelled),
    };
    let rest = rest.becoming(host.world.lasting_text(&text[count..]));
    things.replace(host, reader, Thing::Reader { rest, marked });
    Reply::value(Data::Int(result))
}
