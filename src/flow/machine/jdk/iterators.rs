//! The iterators of the JDK's containers.

use super::super::Machine;
use super::super::calls::Call;
use super::super::heap::{Body, Cursor, ObjectId, Part};
use super::super::value::{Data, Value};
use super::Modelled;
use super::lists::Position;
use crate::resolve::Type;

impl<'a> Machine<'a> {
    /// `over` is a container or a view.
    pub(super) fn make_iterator(&mut self, over: ObjectId, ty: &str) -> Value<'a> {
        self.allocate(Type::library(ty), Body::Iterator { over, cursor: Some(Cursor { next: 0, last: None }) }).into()
    }

    pub(super) fn call_iterator(
        &mut self,
        iterator: ObjectId,
        over: ObjectId,
        cursor: Option<Cursor>,
        call: &Call<'a>,
    ) -> Modelled<'a> {
        let Some((object, part)) = self.backing(over) else { return Ok(None) };
        let Some(container) = self.container(object) else { return Ok(None) };
        let is_read_only = container.is_read_only || matches!(self[over].body, Body::View { is_read_only: true, .. });
        let exact =
            container.size().zip(cursor).filter(|&(size, cursor)| cursor.next <= size && !self[iterator].has_escaped);
        let (state, place) = (container.tells(Data::Present), call.place);
        let index = |position: usize| Value::from(Data::size(Some(position)));
        self.steer(state, place);
        let (result, moved) = match (call.name.as_str(), exact) {
            ("hasNext" | "hasMoreElements", _) => {
                return Ok(Some(state.becoming(Data::truth(exact.map(|(size, at)| at.next < size)))));
            }
            ("hasPrevious", _) => return Ok(Some(state.becoming(Data::truth(exact.map(|(_, at)| at.next > 0))))),
            ("nextIndex", _) => return Ok(Some(state.becoming(Data::size(exact.map(|(_, at)| at.next))))),
            ("previousIndex", _) => {
                return Ok(Some(state.becoming(exact.map_or(Data::Present, |(_, at)| Data::Int(at.next as i32 - 1)))));
            }
            ("next" | "nextElement" | "previous", None) => (self.any_part(object, part), None),
            ("next" | "nextElement" | "previous", Some((size, at))) => {
                let is_back = call.name == "previous";
                let position = if is_back { at.next.checked_sub(1) } else { Some(at.next).filter(|&next| next < size) };
                let position = position.ok_or_else(|| self.throw("java.util.NoSuchElementException"))?;
                (
                    self.part_at(object, part, position),
                    Some(Cursor { next: position + usize::from(!is_back), last: Some(position) }),
                )
            }
            ("remove" | "set" | "add", _) if is_read_only => {
                return Err(self.throw("java.lang.UnsupportedOperationException"));
            }
            ("remove" | "set", Some((_, Cursor { last: None, .. }))) => {
                return Err(self.throw("java.lang.IllegalStateException"));
            }
            ("remove", Some((_, Cursor { last: Some(last), .. }))) => {
                (self.remove_at(object, last, Value::default(), place), Some(Cursor { next: last, last: None }))
            }
            ("set", Some((_, at @ Cursor { last: Some(last), .. }))) => {
                (self.replace(object, index(last), call.argument(0), place)?, Some(at))
            }
            ("add", Some((_, at))) if part == Part::Items => (
                self.add(object, Position::At(index(at.next)), call.argument(0), place)?,
                Some(Cursor { next: at.next + 1, last: None }),
            ),
            _ => return Ok(None),
        };
        // After a move that may not have happened, the position is not known.
        let moved = moved.filter(|_| self.is_within_doubt(self[iterator].born));
        self.widenings += u32::from(cursor.is_some() && moved.is_none());
        self[iterator].body = Body::Iterator { over, cursor: moved };
        Ok(Some(result))
    }
}
