//! The iterators of the JDK's containers.

use super::super::things::{Cursor, Part, Thing, Things, View};
use super::items::{self, Found};
use super::iteration::{any_part, arrange, part_at};
use crate::domain::{Data, ObjectId, Shape, Value};
use crate::interp::containers::{blur, change_perhaps, make};
use crate::interp::control::may_throw;
use crate::interp::{Call, Host, Outcome, Reply};
use crate::ops::Form;
use crate::resolve::library_type;

pub fn create<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mut view: View,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let is_ordered = arrange(host, view.of) || matches!(call.site.form, Form::WholeIteration);
    let (ty, Some(container)) = (host.world[view.of].ty, host.read(view.of)) else { return Ok(Reply::Unmodelled) };
    let version = container.version;
    if ty.library_name().is_some_and(|name| name.contains("CopyOnWrite")) {
        let snapshot = crate::domain::Container { holder: None, ..container.clone() };
        view = View { of: make(host, ty, snapshot), is_read_only: true, ..view };
    }
    let ty = if call.name == "listIterator" {
        library_type!("java.util.ListIterator")
    } else {
        library_type!("java.util.Iterator")
    };
    Reply::total(things.make_as(
        host,
        ty,
        Thing::Iterator(view, is_ordered.then_some(Cursor { next: 0, last: None, version })),
    ))
}

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    iterator: ObjectId,
    view: View,
    cursor: Option<Cursor>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (name, is_lost) = (call.name.as_str(), host.world[iterator].has_escaped());
    let Some(container) = host.read(view.of) else { return Ok(Reply::Unmodelled) };
    let (is_array, version) = (container.shape == Shape::Array, container.version);
    // What an iterator does once its collection has changed under it depends on the collection.
    let exact = container.size().zip(cursor).filter(|(_, cursor)| !is_lost && cursor.version == version);
    let (result, moved) = match (name, exact) {
        ("hasNext" | "hasMoreElements", _) => return Reply::total(Data::truth(exact.map(|(size, at)| at.next < size))),
        ("hasPrevious", _) => return Reply::total(Data::truth(exact.map(|(_, at)| at.next > 0))),
        ("nextIndex", _) => return Reply::total(Data::size(exact.map(|(_, at)| at.next))),
        ("previousIndex", _) => {
            return Reply::total(exact.map_or(Data::Present, |(_, at)| Data::Int(at.next as i32 - 1)));
        }
        ("next" | "nextElement" | "previous", None) => {
            may_throw(host);
            (any_part(host, things, view), None)
        }
        ("next" | "nextElement" | "previous", Some((size, at))) => {
            let is_back = name == "previous";
            let position = if is_back { at.next.checked_sub(1) } else { Some(at.next).filter(|&next| next < size) };
            let position = position.ok_or_else(|| host.throw(library_type!("java.util.NoSuchElementException")))?;
            (
                part_at(host, things, view, position),
                Some(Cursor { next: position + usize::from(!is_back), last: Some(position), ..at }),
            )
        }
        ("remove" | "set" | "add", _) if view.is_read_only => {
            return Err(host.throw(library_type!("java.lang.UnsupportedOperationException")));
        }
        _ if is_array => return Ok(Reply::Unmodelled),
        ("remove" | "set", Some((_, Cursor { last: None, .. }))) => {
            return Err(host.throw(library_type!("java.lang.IllegalStateException")));
        }
        ("remove", Some((_, Cursor { last: Some(last), .. }))) => {
            items::remove(host, view.of, Found::At(last));
            (Value::default(), Some(Cursor { next: last, last: None, version: version + 1 }))
        }
        ("remove", None) => {
            may_throw(host);
            blur(host, view.of);
            change_perhaps(host, view.of);
            (Value::default(), None)
        }
        ("set", Some((_, at))) => {
            items::replace(host, view.of, at.last, call.argument(0));
            (Value::default(), Some(at))
        }
        ("add", Some((_, at))) if view.part == Part::Whole => {
            items::add(host, things, view.of, Some(at.next), call.argument(0))?;
            (Value::default(), Some(Cursor { next: at.next + 1, last: None, version: version + 1 }))
        }
        _ => return Ok(Reply::Unmodelled),
    };
    // After a move that may not have happened, the position is not known.
    let born = host.world[iterator].born;
    let moved = moved.filter(|_| host.world.is_within_doubt(born));
    if cursor.is_some() && moved.is_none() {
        host.world.note_change(born);
    }
    things.replace(host, iterator, Thing::Iterator(view, moved));
    Reply::value(result)
}
