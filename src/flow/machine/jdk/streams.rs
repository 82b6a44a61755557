//! Streams, which are run eagerly, and `Optional`, which is a stream of at most one item.

use super::super::calls::Call;
use super::super::heap::{Body, Container, ObjectId, Shape};
use super::super::value::{Data, Value};
use super::super::{Jump, Machine, Outcome};
use super::Modelled;
use crate::library::Kind;
use crate::resolve::{Place, Type};

/// Stands for `Collectors.toList()`, the one collector that is modelled.
const TO_LIST: &str = "java.util.stream.Collectors.toList";

impl<'a> Machine<'a> {
    pub(super) fn start_stream(&mut self, call: &Call<'a>) -> Modelled<'a> {
        let is_optional = call.owner().ends_with("Optional");
        Ok(Some(match (call.name.as_str(), &call.arguments[..]) {
            ("toList" | "toUnmodifiableList", []) => self.allocate(Type::library(TO_LIST), Body::Opaque).into(),
            ("empty", []) => self.sequence(Vec::new(), true, is_optional),
            ("of", &[item]) if is_optional => {
                self.steer(item, call.place);
                self.sequence(vec![item], true, true)
            }
            ("ofNullable", &[item]) if is_optional => self.optional(item),
            ("of", _) => self
                .spread(call, 0)
                .and_then(|items| self.collected(items, Shape::Stream, Type::default(), call.place))?,
            _ => return Ok(None),
        }))
    }

    pub(super) fn call_stream(&mut self, object: ObjectId, call: &Call<'a>) -> Modelled<'a> {
        let Some(container) = self.container(object) else { return Ok(None) };
        let (is_optional, place, source) = (container.shape == Shape::Optional, call.place, Value::from(object));
        let (size, state) = (container.size(), container.tells(Data::Present));
        Ok(Some(match (call.name.as_str(), &call.arguments[..]) {
            ("isPresent" | "isEmpty", []) => {
                state.becoming(Data::truth(size.map(|size| (size == 0) == (call.name == "isEmpty"))))
            }
            ("count", []) => state.becoming(size.map_or(Data::Present, |size| Data::Long(size as i64))),
            ("get" | "orElseThrow", []) => {
                self.or_else(object, place, |machine| Err(machine.throw("java.util.NoSuchElementException")))?
            }
            ("orElseThrow", &[make]) => {
                self.or_else(object, place, |machine| Err(Jump::Throw(machine.apply(make, &[], place)?)))?
            }
            ("orElse", &[fallback]) => self.or_else(object, place, |_| Ok(fallback))?,
            ("orElseGet", &[make]) => self.or_else(object, place, |machine| machine.apply(make, &[], place))?,
            ("forEach" | "forEachOrdered" | "ifPresent", &[action]) => {
                self.for_each(source, place, &mut |machine, item| machine.apply(action, &[item], place))?
            }
            ("map", &[function]) if is_optional => match self.transformed(source, function, false, place)? {
                (items, true) => self.optional(items.first().copied().unwrap_or(Data::Null.into())),
                (items, false) => self.sequence(items, false, true),
            },
            ("map" | "mapToInt" | "mapToLong" | "mapToDouble" | "mapToObj" | "filter", &[function]) => {
                let (items, is_exact) = self.transformed(source, function, call.name == "filter", place)?;
                self.sequence(items, is_exact, is_optional)
            }
            ("anyMatch" | "noneMatch", &[test]) => {
                let (items, is_exact) = self.maybe_transformed(source, test, place)?;
                Data::truth(is_exact.then_some(items.is_empty() == (call.name == "noneMatch"))).into()
            }
            ("findFirst" | "findAny", []) => {
                let (mut items, is_exact) = self.gather(source, place)?;
                items.truncate(if is_exact { 1 } else { usize::MAX });
                self.sequence(items, is_exact, true)
            }
            ("sum", []) => {
                let (items, is_exact) = self.gather(source, place)?;
                let total = items.iter().try_fold(0_i32, |total, item| {
                    if let Data::Int(number) = item.data { Some(total.wrapping_add(number)) } else { None }
                });
                items
                    .into_iter()
                    .fold(Value::from(total.filter(|_| is_exact).map_or(Data::Present, Data::Int)), |sum, item| {
                        self.dependences.mix(sum, item)
                    })
            }
            ("stream" | "boxed" | "sequential", []) => self.collected(source, Shape::Stream, Type::default(), place)?,
            ("toList", []) => self.collected(source, Shape::Of(Kind::List), Type::library("java.util.List"), place)?,
            ("collect", &[collector]) if self.runtime_type(collector).is(TO_LIST) => {
                self.collected(source, Shape::Of(Kind::List), Type::library("java.util.ArrayList"), place)?
            }
            _ => return Ok(None),
        }))
    }

    fn sequence(&mut self, items: Vec<Value<'a>>, is_exact: bool, is_optional: bool) -> Value<'a> {
        let (shape, ty) = if is_optional {
            (Shape::Optional, Type::library("java.util.Optional"))
        } else {
            (Shape::Stream, Type::default())
        };
        let made = self.container_of(items, is_exact, shape, ty);
        made.objects().for_each(|object| {
            self.container_mut(object).into_iter().for_each(|container| container.is_read_only = true)
        });
        made
    }

    fn optional(&mut self, item: Value<'a>) -> Value<'a> {
        let is_null = item.data.is_null();
        let made = self.sequence(Vec::from_iter((is_null != Some(true)).then_some(item)), is_null.is_some(), true);
        made.objects().for_each(|object| {
            self.container_mut(object).into_iter().for_each(|container| container.state = item.dependence)
        });
        made
    }

    fn or_else(
        &mut self,
        optional: ObjectId,
        place: Place,
        absent: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        let (size, state) = self.container(optional).map_or((None, Value::default()), |container: &Container<'a>| {
            (container.size(), container.tells(Data::Unknown))
        });
        let presence =
            state.becoming(size.map_or(Data::Unknown, |size| if size == 0 { Data::Null } else { Data::Present }));
        self.by_presence(presence, place, |machine| Ok(machine.any_item(optional)), absent)
    }

    /// Each item's image, or with `filters` the items that pass. Says whether the list is exact.
    fn transformed(
        &mut self,
        source: Value<'a>,
        function: Value<'a>,
        filters: bool,
        place: Place,
    ) -> Outcome<'a, (Vec<Value<'a>>, bool)> {
        let (mut items, mut is_exact, doubt) = (Vec::new(), true, self.doubt);
        self.for_each(source, place, &mut |machine, item| {
            is_exact &= machine.doubt == doubt;
            let image = machine.apply(function, &[item], place)?;
            let passes = if filters { machine.decide(image, place) } else { Some(true) };
            is_exact &= passes.is_some();
            items.extend((passes != Some(false)).then_some(if filters { item } else { image }));
            Ok(image)
        })?;
        Ok((items, is_exact))
    }

    /// A search stops early, so what its predicate does to later items is not certain.
    fn maybe_transformed(
        &mut self,
        source: Value<'a>,
        test: Value<'a>,
        place: Place,
    ) -> Outcome<'a, (Vec<Value<'a>>, bool)> {
        let mut found = (Vec::new(), false);
        self.maybe(|machine| {
            found = machine.transformed(source, test, true, place)?;
            Ok(Value::default())
        })?;
        Ok(found)
    }
}
