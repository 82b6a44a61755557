//! What the project's own collections inherit from `AbstractCollection` and from the JDK's interfaces.

use super::super::things::{Stream, Thing, Things};
use super::collections::add_all;
use super::factories::list_of;
use super::iteration::for_each;
use crate::domain::{Data, Value};
use crate::interp::{Call, Host, Outcome, Reply, apply, send};
use crate::resolve::{ClassId, name};

const SKELETONS: [&str; 4] = ["AbstractCollection", "AbstractList", "AbstractSet", "AbstractMap"];
const INTERFACES: [&str; 9] =
    ["Collection", "List", "Set", "SortedSet", "NavigableSet", "Queue", "Deque", "Map", "java.lang.Iterable"];

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    class: ClassId,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (program, this) = (host.program, call.receiver.unwrap_or_default());
    let supertypes = || {
        program[class]
            .library_supertypes
            .iter()
            .map(|name| name.trim_start_matches("java.util."))
            .filter(|name| !name.ends_with("able") || name.ends_with("Iterable"))
    };
    // Any other base class may have its own versions.
    if !supertypes().all(|name| SKELETONS.contains(&name) || INTERFACES.contains(&name) || name == "RandomAccess") {
        return Ok(Reply::Unmodelled);
    }
    let (has, iterates) = (
        |base: &str| supertypes().any(|name| name == base),
        !program.methods_named(class, name!("iterator")).is_empty(),
    );
    Reply::value(match (call.name.as_str(), &call.arguments[..]) {
        ("isEmpty", []) => Data::truth(send(host, this, name!("size"), &[])?.integer().map(|size| size == 0)).into(),
        ("add", &[item]) if has("AbstractList") => {
            let size = send(host, this, name!("size"), &[])?;
            send(host, this, name!("add"), &[size, item])?.becoming(Data::Bool(true))
        }
        ("addAll", &[source]) => {
            let mut has_changed = Value::from(Data::Bool(false));
            let is_exact = things
                .view(host, source)
                .and_then(|view| host.world[view.of].container())
                .is_some_and(|source| source.is_exact);
            for_each(host, things, source, &mut |host, item| {
                send(host, this, name!("add"), &[item]).inspect(|&added| {
                    has_changed = if has_changed.truth() == Some(true) || added.truth() == Some(false) {
                        has_changed
                    } else {
                        added
                    }
                })
            })?;
            if is_exact { has_changed } else { Data::Present.into() }
        }
        ("forEach", &[action]) if iterates => {
            for_each(host, things, this, &mut |host, item| apply(host, action, &[item]))?
        }
        ("stream", []) if iterates => {
            let stream = Thing::Stream(host.world.arena.alloc(Stream::Source(this)));
            things.make(host, stream)
        }
        ("contains" | "containsAll" | "toArray", _) if iterates => {
            let items = list_of(host, Vec::new());
            add_all(host, things, items, this)?;
            send(host, items.into(), call.name, &call.arguments)?
        }
        _ => return Ok(Reply::Unmodelled),
    })
}
