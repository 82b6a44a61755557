//! Abstract objects.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Machine;
use super::dependence::Dependence;
use super::value::{Data, Value};
use super::{matchers, mocks, web};
use crate::library::Kind;
use crate::resolve::{Base, ClassId, FieldId, MethodId, Primitive, Type};
use crate::syntax::{Name, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone)]
pub struct Object<'a> {
    pub ty: Type,
    pub body: Body<'a>,
    pub born: u32,
    /// The entry during which it was made.
    pub entry: Option<usize>,
    /// Code that cannot be followed may read and change it at any time.
    pub has_escaped: bool,
    /// A mock or a spy has an index into the mocks.
    pub mock: Option<usize>,
}

#[derive(Debug, Clone)]
pub enum Body<'a> {
    Instance(Instance<'a>),
    Container(Box<Container<'a>>),
    /// A read-only wrapper, or the keys, values or entries of a map.
    View {
        of: ObjectId,
        part: Part,
        is_read_only: bool,
    },
    /// Without a cursor, its position is not known.
    Iterator {
        over: ObjectId,
        cursor: Option<Cursor>,
    },
    /// An entry of `map`, as it was when it was read.
    MapEntry {
        map: Option<ObjectId>,
        key: Value<'a>,
        value: Value<'a>,
    },
    Closure(Closure<'a>),
    /// A fluent assertion. With `compares_fields`, equality is field by field, but for the fields that it lists.
    Chain {
        subject: Value<'a>,
        compares_fields: Option<&'a [&'a str]>,
    },
    Matcher(matchers::Matcher<'a>),
    Mocking(mocks::Handle<'a>),
    Web(web::Web<'a>),
    /// An object of a library, or a mock. It holds nothing that has not escaped.
    Opaque,
}

#[derive(Debug, Clone, Default)]
pub struct Instance<'a> {
    /// A field that is missing has its default value.
    pub fields: SmallVec<[(FieldId, Value<'a>); 2]>,
    pub outer: Option<ObjectId>,
    pub captured: Option<(MethodId, Rc<[Value<'a>]>)>,
    /// The field of the enum constant that this is.
    pub constant: Option<FieldId>,
}

#[derive(Debug, Clone)]
pub struct Closure<'a> {
    pub method: MethodId,
    /// A lambda or a method reference.
    pub node: NodeId,
    /// The receiver, for a bound method reference.
    pub this: Option<Value<'a>>,
    pub captured: Rc<[Value<'a>]>,
}

#[derive(Debug, Clone, Copy)]
pub struct Cursor {
    pub next: usize,
    /// The position that `remove` and `set` apply to.
    pub last: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Items,
    Keys,
    Entries,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Array,
    Of(Kind),
    Optional,
    Stream,
}

#[derive(Debug, Clone)]
pub struct Container<'a> {
    pub shape: Shape,
    /// The elements, or a map's values. When not exact, one value that joins them all, or none.
    pub items: Vec<Value<'a>>,
    pub keys: Vec<Value<'a>>,
    /// A builder's text, while it is exact.
    pub text: String,
    /// An array's length.
    pub length: Value<'a>,
    pub is_exact: bool,
    pub is_read_only: bool,
    /// The last change. Each depends on the one before. Exact arrays do without, as each element has its own.
    pub state: Dependence,
    /// The production field that holds it. A static one has no object.
    pub holder: Option<(Option<ObjectId>, FieldId)>,
}

impl<'a> Container<'a> {
    pub fn new(shape: Shape, items: Vec<Value<'a>>) -> Self {
        Self {
            shape,
            length: Data::Int(items.len() as i32).into(),
            items,
            keys: Vec::new(),
            text: String::new(),
            is_exact: true,
            is_read_only: false,
            state: Dependence::NONE,
            holder: None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.shape, Shape::Of(Kind::Map | Kind::HashMap | Kind::SortedMap))
    }

    pub fn is_set(&self) -> bool {
        matches!(self.shape, Shape::Of(Kind::Set | Kind::HashSet | Kind::SortedSet))
    }

    /// The data, made to depend on the container's state.
    pub fn tells(&self, data: Data<'a>) -> Value<'a> {
        Value { dependence: self.state, ..data.into() }
    }

    /// The code that ran since a position was found may have changed the container, so these three check it again.
    pub fn set(&mut self, position: usize, item: Value<'a>) {
        self.items.get_mut(position).filter(|_| self.is_exact).into_iter().for_each(|held| *held = item);
    }

    pub fn insert(&mut self, position: usize, item: Value<'a>) {
        self.items.insert(position.min(self.items.len()), item);
    }

    pub fn remove(&mut self, position: usize) {
        for part in [&mut self.items, &mut self.keys].into_iter().filter(|part| position < part.len()) {
            part.remove(position);
        }
    }

    pub fn size(&self) -> Option<usize> {
        self.is_exact.then_some(self.items.len())
    }
}

impl<'a> std::ops::Index<ObjectId> for Machine<'a> {
    type Output = Object<'a>;

    fn index(&self, id: ObjectId) -> &Object<'a> {
        &self.heap[id.index()]
    }
}

impl<'a> std::ops::IndexMut<ObjectId> for Machine<'a> {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object<'a> {
        &mut self.heap[id.index()]
    }
}

impl<'a> Machine<'a> {
    pub fn allocate(&mut self, ty: Type, body: Body<'a>) -> ObjectId {
        self.heap.push(Object { ty, body, born: self.clock, entry: self.entry, has_escaped: false, mock: None });
        ObjectId(self.heap.len() as u32 - 1)
    }

    /// An object of a type that nothing asks about.
    pub fn make(&mut self, body: Body<'a>) -> Value<'a> {
        self.allocate(Type::default(), body).into()
    }

    pub fn make_container(&mut self, ty: Type, container: Container<'a>) -> Value<'a> {
        self.allocate(ty, Body::Container(Box::new(container))).into()
    }

    pub fn make_array(&mut self, ty: Type, items: Vec<Value<'a>>) -> Value<'a> {
        self.make_container(ty, Container::new(Shape::Array, items))
    }

    pub fn make_list(&mut self, items: Vec<Value<'a>>) -> Value<'a> {
        self.make_container(Type::library("java.util.List"), Container::new(Shape::Of(Kind::List), items))
    }

    pub fn make_text(&self, text: &str) -> Data<'a> {
        const LONGEST_TEXT: usize = 4_096;
        if text.len() > LONGEST_TEXT { Data::Present } else { Data::Text(self.arena.alloc_str(text)) }
    }

    pub fn instance(&self, object: ObjectId) -> Option<&Instance<'a>> {
        if let Body::Instance(instance) = &self[object].body { Some(instance) } else { None }
    }

    /// The class of an instance. A mock has none.
    pub fn class_of(&self, object: ObjectId) -> Option<ClassId> {
        self.instance(object).and(self[object].ty.class())
    }

    pub fn container(&self, object: ObjectId) -> Option<&Container<'a>> {
        if let Body::Container(container) = &self[object].body { Some(container) } else { None }
    }

    pub fn container_mut(&mut self, object: ObjectId) -> Option<&mut Container<'a>> {
        if let Body::Container(container) = &mut self[object].body { Some(container) } else { None }
    }

    pub fn is_closure(&self, value: Value<'a>) -> bool {
        value.objects().any(|object| matches!(self[object].body, Body::Closure(_)))
    }

    /// The values that an object holds. A closure's are not among them.
    pub fn contents(&self, object: ObjectId, mut visit: impl FnMut(Value<'a>)) {
        match &self[object].body {
            Body::Instance(instance) => instance.fields.iter().for_each(|&(_, value)| visit(value)),
            Body::Container(container) => {
                visit(container.tells(Data::Present));
                visit(container.length);
                container.items.iter().chain(&container.keys).copied().for_each(visit);
            }
            &Body::View { of: inner, .. } | &Body::Iterator { over: inner, .. } => visit(inner.into()),
            &Body::MapEntry { key, value, .. } => [key, value].into_iter().for_each(visit),
            &Body::Chain { subject, .. } => visit(subject),
            Body::Matcher(matcher) => visit(matcher.operand()),
            Body::Web(web) => visit(web.content()),
            Body::Closure(_) | Body::Mocking(_) | Body::Opaque => {}
        }
    }

    pub fn runtime_type(&self, value: Value<'a>) -> Type {
        match value.data {
            Data::Null => Base::Null.into(),
            Data::Bool(_) => Primitive::Boolean.boxed(),
            Data::Int(_) => Primitive::Int.boxed(),
            Data::Long(_) => Primitive::Long.boxed(),
            Data::Char(_) => Primitive::Char.boxed(),
            Data::Float(_) => Primitive::Float.boxed(),
            Data::Double(_) => Primitive::Double.boxed(),
            Data::Text(_) => Base::Library(*STRING).into(),
            Data::Class(_) => Type::library("java.lang.Class"),
            Data::Object(object) => self[object].ty,
            _ => Type::default(),
        }
    }
}

static STRING: std::sync::LazyLock<Name> = std::sync::LazyLock::new(|| "java.lang.String".into());
