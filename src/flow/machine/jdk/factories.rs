//! Makes collections: constructors, the static factories, and copies.

use super::super::calls::Call;
use super::super::heap::{Body, Container, Shape};
use super::super::value::{Data, Value};
use super::super::{Machine, Outcome};
use super::Modelled;
use super::lists::Position;
use crate::library::Kind;
use crate::resolve::{Place, Type};

impl<'a> Machine<'a> {
    pub(super) fn new_collection(&mut self, ty: Type, kind: Kind, call: &Call<'a>) -> Modelled<'a> {
        let source = match call.arguments[..] {
            [] => None,
            [capacity] | [capacity, _] if self.argument_type(call, 0).unboxed().is_some() => {
                self.steer(capacity, call.place);
                capacity.integer().is_none_or(i64::is_negative).then(|| self.may_throw());
                None
            }
            [source]
                if !self.is_closure(source)
                    && !matches!(kind, Kind::SortedSet | Kind::SortedMap)
                    && !matches!(source.data, Data::Class(_)) =>
            {
                Some(source)
            }
            _ => return Ok(None),
        };
        let made = self.make_container(ty, Container::new(Shape::Of(kind), Vec::new()));
        if let (Some(object), Some(source)) = (made.object(), source) {
            let is_map = self.container(object).is_some_and(Container::is_map);
            if is_map {
                self.put_all(object, source, call.place)?
            } else {
                self.add_all(object, source, call.place)?
            };
        }
        Ok(Some(made))
    }

    /// The static methods of `Collections`, `List`, `Set` and `Map`.
    pub(super) fn call_collections(&mut self, call: &Call<'a>) -> Modelled<'a> {
        let (name, owner) = (call.name.as_str(), call.owner());
        if name.starts_with("unmodifiable") || name.starts_with("synchronized") {
            let backing = call.argument(0).object().and_then(|object| Some((object, self.backing(object)?)));
            let Some((original, (of, part))) = backing else { return Ok(None) };
            let is_values =
                self.container(of).is_some_and(Container::is_map) && self[original].ty.is("java.util.Collection");
            let ty = if is_values || call.result.is_unknown() { self[original].ty } else { call.result };
            return Ok(Some(call.argument(0).becoming(Data::Object(
                self.allocate(ty, Body::View { of, part, is_read_only: name.starts_with('u') }),
            ))));
        }
        let (kind, ty) = match () {
            () if name == "addAll" => {
                return self
                    .spread(call, 1)
                    .and_then(|items| self.send(call.argument(0), "addAll", &[items], call.place))
                    .map(Some);
            }
            () if !matches!(
                name,
                "of" | "copyOf"
                    | "emptyList"
                    | "emptySet"
                    | "emptyMap"
                    | "singleton"
                    | "singletonList"
                    | "singletonMap"
            ) =>
            {
                return Ok(None);
            }
            () if name.ends_with("Map") || owner.ends_with("Map") => (Kind::Map, "java.util.Map"),
            () if name.ends_with("List") || owner.ends_with("List") => (Kind::List, "java.util.List"),
            () => (Kind::Set, "java.util.Set"),
        };
        let made = self.make_container(Type::library(ty), Container::new(Shape::Of(kind), Vec::new()));
        let Some(object) = made.object() else { return Ok(None) };
        match (kind, name) {
            (Kind::Map, "copyOf") => self.put_all(object, call.argument(0), call.place).map(|_| ())?,
            (Kind::Map, _) => call
                .arguments
                .chunks_exact(2)
                .try_for_each(|pair| self.put(object, pair[0], pair[1], call.place).map(|_| ()))?,
            (_, "copyOf") => self.add_all(object, call.argument(0), call.place).map(|_| ())?,
            (_, "of") => self.spread(call, 0).and_then(|items| self.add_all(object, items, call.place)).map(|_| ())?,
            _ => call
                .arguments
                .iter()
                .try_for_each(|&item| self.add(object, Position::Last, item, call.place).map(|_| ()))?,
        }
        self.container_mut(object).into_iter().for_each(|container| container.is_read_only = true);
        Ok(Some(made))
    }

    /// The variadic arguments from this position on, as an array.
    pub(super) fn spread(&mut self, call: &Call<'a>, from: usize) -> Outcome<'a> {
        let rest = call.arguments.get(from..).unwrap_or_default();
        let ty = self.argument_type(call, from);
        Ok(match rest {
            &[array] if ty.is_unknown() || ty.dimensions > 0 && ty.element().primitive().is_none() => array,
            _ => self.make_array(Type::default(), rest.to_vec()),
        })
    }

    /// A new container of the items of any iterable.
    pub(super) fn collected(&mut self, source: Value<'a>, shape: Shape, ty: Type, place: Place) -> Outcome<'a> {
        let (items, is_exact) = self.gather(source, place)?;
        Ok(self.container_of(items, is_exact, shape, ty))
    }

    pub(super) fn container_of(&mut self, items: Vec<Value<'a>>, is_exact: bool, shape: Shape, ty: Type) -> Value<'a> {
        let length = Data::size(is_exact.then_some(items.len())).into();
        let made = self.make_container(ty, Container { length, ..Container::new(shape, items) });
        made.objects().filter(|_| !is_exact).for_each(|object| self.blur(object));
        made
    }
}
