//! Abstract objects. Their bodies are shared until they change, so a test starts from its fixtures at little cost.

use std::rc::Rc;

use super::value::{Data, ObjectId, Value};
use crate::library::Kind;
use crate::resolve::{FieldId, MethodId, Type};
use crate::syntax::Slot;

/// The object and the production field that hold something. A static field has no object.
pub type Holder = (Option<ObjectId>, FieldId);

#[derive(Debug, Clone)]
pub struct Object<'a> {
    pub ty: Type,
    pub body: Body<'a>,
    /// The call into production code during which it was made.
    pub entry: Option<u32>,
    pub exposure: Exposure,
    /// To look at it is to run or consume it, so a library that reads it has it for good.
    pub is_active: bool,
    /// Reflection may have changed even its final fields.
    pub is_tampered: bool,
    /// A static initializer made it.
    pub is_static: bool,
    /// A mock or a spy has an index into the mocks.
    pub mock: Option<u32>,
    pub born: u32,
    /// What a model keeps for it. It goes wherever the object goes.
    pub(super) kept: Option<Rc<Vec<Value<'a>>>>,
    pub(super) last_visit: u32,
}

/// What code that cannot be followed has done with an object, in rising order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    None,
    /// The JDK or an oracle has read it, and has not kept it.
    Lent,
    /// The JDK or the project's own code may read and change it at any time.
    Escaped,
    /// So may a library that could call any of its methods.
    Foreign,
}

#[derive(Debug, Clone)]
pub enum Body<'a> {
    Instance(Rc<Instance<'a>>),
    Container(Rc<Container<'a>>),
    Closure(&'a Closure<'a>),
    /// A model knows it by this number.
    Modelled(u32),
    /// An object of a library, or a mock.
    Opaque,
}

#[derive(Debug, Clone, Default)]
pub struct Instance<'a> {
    /// A field that is missing has its default value.
    pub fields: Vec<(FieldId, Value<'a>)>,
    pub surroundings: Option<&'a Surroundings<'a>>,
    /// The field of the enum constant that this is.
    pub constant: Option<FieldId>,
}

/// What a lambda or an inner object has from the code that made it.
#[derive(Debug, Clone, Copy)]
pub struct Surroundings<'a> {
    pub method: MethodId,
    /// `this` there, or the receiver of a bound method reference.
    pub this: Option<Value<'a>>,
    /// The fields of `this` that it reads, if it has no other use for it.
    pub reads: Option<&'a [FieldId]>,
    pub captured: &'a [(Slot, Value<'a>)],
}

#[derive(Debug, Clone, Copy)]
pub struct Closure<'a> {
    /// Its number in its method.
    pub lambda: u32,
    pub surroundings: Surroundings<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Array,
    Of(Kind),
    Optional,
}

#[derive(Debug, Clone)]
pub struct Container<'a> {
    pub shape: Shape,
    /// The elements, or a map's values. When not exact, one value that joins them all, or none.
    pub items: Vec<Value<'a>>,
    pub keys: Vec<Value<'a>>,
    /// The hash code of each key or item of a hashed container, where it is known.
    pub hashes: Vec<Option<i32>>,
    /// The size of a hashed container's table, or zero if its layout is not modelled.
    pub buckets: u32,
    /// Of a sorted container. Null for the natural order.
    pub comparator: Value<'a>,
    /// A builder's text, while it is exact.
    pub text: String,
    /// Depends on every change so far. An array's elements each have their own history, and this is its length.
    pub state: Value<'a>,
    /// Counts the items that have come and gone.
    pub version: u32,
    pub is_exact: bool,
    pub is_read_only: bool,
    pub holder: Option<Holder>,
}

impl Shape {
    pub fn is_map(self) -> bool {
        matches!(self, Shape::Of(Kind::Map | Kind::HashMap | Kind::SortedMap))
    }

    pub fn is_set(self) -> bool {
        matches!(self, Shape::Of(Kind::Set | Kind::HashSet | Kind::SortedSet))
    }

    pub fn is_sorted(self) -> bool {
        matches!(self, Shape::Of(Kind::SortedSet | Kind::SortedMap))
    }

    pub fn is_hashed(self) -> bool {
        matches!(self, Shape::Of(Kind::HashSet | Kind::HashMap))
    }
}

impl<'a> Container<'a> {
    pub fn new(shape: Shape, items: Vec<Value<'a>>) -> Self {
        Self {
            shape,
            state: Data::size((shape == Shape::Array).then_some(items.len())).into(),
            items,
            keys: Vec::new(),
            hashes: Vec::new(),
            buckets: 0,
            comparator: Data::Null.into(),
            text: String::new(),
            version: 0,
            is_exact: true,
            is_read_only: false,
            holder: None,
        }
    }

    pub fn size(&self) -> Option<usize> {
        self.is_exact.then_some(self.items.len())
    }
}

impl<'a> Instance<'a> {
    #[inline(always)]
    pub fn field(&self, field: FieldId) -> Option<Value<'a>> {
        self.fields.iter().find(|(own, _)| *own == field).map(|&(_, value)| value)
    }
}

impl<'a> Object<'a> {
    pub fn has_escaped(&self) -> bool {
        self.exposure >= Exposure::Escaped
    }

    #[inline(always)]
    pub fn instance(&self) -> Option<&Instance<'a>> {
        if let Body::Instance(instance) = &self.body { Some(instance) } else { None }
    }

    pub fn instance_mut(&mut self) -> Option<&mut Instance<'a>> {
        if let Body::Instance(instance) = &mut self.body { Some(Rc::make_mut(instance)) } else { None }
    }

    /// The class of an instance. A mock has none.
    pub fn class(&self) -> Option<crate::resolve::ClassId> {
        self.instance().and(self.ty.class())
    }

    #[inline(always)]
    pub fn container(&self) -> Option<&Container<'a>> {
        if let Body::Container(container) = &self.body { Some(container) } else { None }
    }

    pub fn container_mut(&mut self) -> Option<&mut Container<'a>> {
        if let Body::Container(container) = &mut self.body { Some(Rc::make_mut(container)) } else { None }
    }

    pub fn shape(&self) -> Option<Shape> {
        self.container().map(|container| container.shape)
    }

    pub fn surroundings(&self) -> Option<&'a Surroundings<'a>> {
        match &self.body {
            Body::Instance(instance) => instance.surroundings,
            Body::Closure(closure) => Some(&closure.surroundings),
            _ => None,
        }
    }

    /// The values that it holds, without its surroundings.
    pub fn contents(&self, into: &mut Vec<Value<'a>>) {
        into.extend(self.kept.iter().flat_map(|kept| kept.iter()));
        match &self.body {
            Body::Instance(instance) => into.extend(instance.fields.iter().map(|&(_, value)| value)),
            Body::Container(container) => into
                .extend([container.state, container.comparator].iter().chain(&container.items).chain(&container.keys)),
            Body::Closure(_) | Body::Modelled(_) | Body::Opaque => {}
        }
    }
}
