//! Models of the JDK. A call that none of them knows falls back on its role, or is opaque.

mod arrays;
mod builders;
mod containers;
mod factories;
mod iteration;
mod iterators;
mod lists;
mod maps;
mod scalars;
mod streams;
mod strings;
mod utilities;

use super::calls::Call;
use super::heap::{Body, Container, ObjectId, Part, Shape};
use super::value::{Data, Value};
use super::{Machine, Outcome};
use crate::library::{Kind, Role};
use crate::resolve::{Base, Type};

/// None when there is no model of the call.
type Modelled<'a> = Outcome<'a, Option<Value<'a>>>;

impl<'a> Machine<'a> {
    pub fn new_library_object(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let ty: Type = Base::Library(call.callee.owner.unwrap_or_default()).into();
        let modelled = match (self.program.library.kind(call.owner()), call.owner()) {
            (Some(Kind::Builder), _) => Some(self.new_builder(ty, call)?),
            (Some(Kind::Atomic), _) => Some(self.new_atomic(ty, call)),
            (Some(Kind::Soft | Kind::TestCase | Kind::StrictStubs | Kind::Marker), _) => {
                Some(self.allocate(ty, Body::Opaque).into())
            }
            (Some(kind), _) => self.new_collection(ty, kind, call)?,
            (None, "java.lang.String") => self.new_string(call),
            (None, _) => ty
                .unboxed()
                .filter(|_| call.argument(0).text().is_none())
                .map(|primitive| call.argument(0).converted(primitive.into())),
        };
        if let Some(made) = modelled {
            return Ok(made);
        }
        let result = self.call_by_role(call)?;
        if result.object().is_some() || ty.unboxed().is_some() || ty.is("java.lang.String") {
            return Ok(result);
        }
        let object = self.allocate(ty, Body::Opaque);
        Ok(result.becoming(Data::Object(object)))
    }

    pub fn call_jdk_static(&mut self, call: &Call<'a>) -> Modelled<'a> {
        match call.owner() {
            "java.lang.System" if call.name == "setOut" || call.name == "setErr" => {
                self.is_console_captured = true;
                Ok(None)
            }
            "java.lang.System" if call.name == "lineSeparator" => Ok(Some(Data::Text("\n").into())),
            "java.lang.System" | "java.util.Arrays" | "java.lang.reflect.Array" => self.call_arrays(call),
            "java.util.Collections" | "java.util.List" | "java.util.Set" | "java.util.Map" => {
                self.call_collections(call)
            }
            "java.util.Optional"
            | "java.util.stream.Stream"
            | "java.util.stream.IntStream"
            | "java.util.stream.Collectors" => self.start_stream(call),
            "com.google.common.base.Preconditions" | "org.apache.commons.lang3.Validate" => self.call_guard(call),
            "com.google.common.base.Strings"
            | "org.apache.commons.lang3.StringUtils"
            | "org.springframework.util.StringUtils" => Ok(utilities::test_string(call)),
            "java.util.Objects" => self.call_objects(call),
            owner if owner.starts_with("java.lang.") => self.call_scalar_static(call),
            _ if call.callee.facts.is_none() => self.call_enum_static(call),
            _ => Ok(None),
        }
    }

    /// A call on a container, or on a view, iterator or entry of one.
    pub fn call_collection(&mut self, object: ObjectId, call: &Call<'a>) -> Modelled<'a> {
        let (object, part, is_read_only) = match self[object].body {
            Body::Iterator { over, cursor } => return self.call_iterator(object, over, cursor, call),
            Body::MapEntry { map, key, value } => return self.call_entry(map, key, value, call),
            Body::View { of, part, is_read_only } => (of, Some(part), is_read_only),
            _ => (object, None, false),
        };
        let Some(container) = self.container(object) else { return Ok(None) };
        let owner = if container.is_map() { "java.util.Map" } else { "java.util.List" };
        let is_collection = !matches!(
            container.shape,
            Shape::Array | Shape::Optional | Shape::Stream | Shape::Of(Kind::Builder | Kind::Atomic)
        );
        if is_collection
            && (is_read_only || container.is_read_only)
            && self.program.library.method(owner, &call.name).is_some_and(|facts| facts.role == Role::Write)
        {
            return Err(self.throw("java.lang.UnsupportedOperationException"));
        }
        match (container.shape, part) {
            (Shape::Array, _) => Ok((call.name == "clone").then(|| self.copy_of(object))),
            (Shape::Optional | Shape::Stream, _) => self.call_stream(object, call),
            (Shape::Of(Kind::Builder), _) => self.call_builder(object, call),
            (Shape::Of(Kind::Atomic), _) => self.call_atomic(object, call),
            (_, Some(part))
                if container.is_map() && part != Part::Items || container.is_map() && self.is_values_view(call) =>
            {
                self.call_map_view(object, part, call)
            }
            _ if container.is_map() => self.call_map(object, is_read_only, call),
            _ => self.call_list(object, call),
        }
    }

    fn is_values_view(&self, call: &Call<'a>) -> bool {
        call.receiver.and_then(Value::object).is_some_and(|view| self[view].ty.is("java.util.Collection"))
    }

    fn copy_of(&mut self, object: ObjectId) -> Value<'a> {
        let copy = self.container(object).map(|container| Container {
            holder: None,
            is_read_only: false,
            ..container.clone()
        });
        copy.map(|copy| self.make_container(self[object].ty, copy)).unwrap_or_default()
    }
}
