//! Erased static types, and which can stand for which.

use std::sync::LazyLock;

use super::{ClassId, Program};
use crate::library::Kind;
use crate::syntax::Name;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Type {
    pub base: Base,
    pub dimensions: u8,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Base {
    #[default]
    Unknown,
    Null,
    Void,
    Lambda,
    Primitive(Primitive),
    Class(ClassId),
    /// A type without source, by its qualified source name.
    Library(Name),
}

/// In the order of widening.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

const PRIMITIVES: [(Primitive, &str, &str); 8] = [
    (Primitive::Boolean, "boolean", "java.lang.Boolean"),
    (Primitive::Byte, "byte", "java.lang.Byte"),
    (Primitive::Short, "short", "java.lang.Short"),
    (Primitive::Char, "char", "java.lang.Character"),
    (Primitive::Int, "int", "java.lang.Integer"),
    (Primitive::Long, "long", "java.lang.Long"),
    (Primitive::Float, "float", "java.lang.Float"),
    (Primitive::Double, "double", "java.lang.Double"),
];

/// Interfaces that the data's hierarchy leaves out, because so many types have them.
const COMMON_INTERFACES: [&str; 5] = [
    "java.io.Serializable",
    "java.lang.Comparable",
    "java.lang.Cloneable",
    "java.util.RandomAccess",
    "java.lang.Appendable",
];

impl Primitive {
    pub fn named(keyword: &str) -> Option<Self> {
        PRIMITIVES.iter().find(|(_, name, _)| *name == keyword).map(|(primitive, ..)| *primitive)
    }

    pub fn of_box(class: &str) -> Option<Self> {
        PRIMITIVES.iter().find(|(.., name)| *name == class).map(|(primitive, ..)| *primitive)
    }

    pub fn boxed(self) -> Type {
        static BOXES: LazyLock<[Type; 8]> = LazyLock::new(|| PRIMITIVES.map(|(.., name)| Type::library(name)));
        BOXES[self as usize]
    }

    fn widens_to(self, wider: Self) -> bool {
        self == wider || self != Self::Boolean && wider != Self::Char && self < wider
    }
}

impl From<Base> for Type {
    fn from(base: Base) -> Self {
        Self { base, dimensions: 0 }
    }
}

impl From<Primitive> for Type {
    fn from(primitive: Primitive) -> Self {
        Base::Primitive(primitive).into()
    }
}

impl Type {
    pub fn library(name: &str) -> Self {
        Base::Library(name.into()).into()
    }

    pub fn is_unknown(self) -> bool {
        self.base == Base::Unknown
    }

    pub fn is(self, library_type: &str) -> bool {
        self.library_name().is_some_and(|name| name == library_type)
    }

    pub fn primitive(self) -> Option<Primitive> {
        if let Self { base: Base::Primitive(primitive), dimensions: 0 } = self { Some(primitive) } else { None }
    }

    /// The primitive that the type is, or boxes.
    pub fn unboxed(self) -> Option<Primitive> {
        self.primitive().or_else(|| Primitive::of_box(&self.library_name()?))
    }

    pub fn class(self) -> Option<ClassId> {
        if let Self { base: Base::Class(class), dimensions: 0 } = self { Some(class) } else { None }
    }

    pub fn library_name(self) -> Option<Name> {
        if let Self { base: Base::Library(name), dimensions: 0 } = self { Some(name) } else { None }
    }

    pub fn element(self) -> Self {
        self.dimensions.checked_sub(1).map(|dimensions| Self { dimensions, ..self }).unwrap_or_default()
    }
}

impl Program<'_> {
    /// Whether a value of one type is also of another, without boxing. None when the libraries leave it open.
    pub fn is_subtype(&self, from: Type, to: Type) -> Option<bool> {
        if from == to && !from.is_unknown() {
            return Some(true);
        }
        if let (Some(narrow), Some(wide)) = (from.primitive(), to.primitive()) {
            return Some(narrow.widens_to(wide));
        }
        match (from.base, to.base) {
            (Base::Unknown, _) | (_, Base::Unknown) => None,
            _ if from.primitive().is_some() || to.primitive().is_some() => Some(false),
            (Base::Null, _) => Some(true),
            (Base::Lambda, Base::Class(class)) => Some(to.dimensions == 0 && self[class].is_interface()),
            (Base::Lambda, _) => Some(
                to.dimensions == 0
                    && !to.is("java.lang.Object")
                    && !to.is("java.lang.String")
                    && to.unboxed().is_none(),
            ),
            _ if to.is("java.lang.Object") => Some(true),
            _ if from.dimensions > 0 && to.dimensions > 0 => match (from.element(), to.element()) {
                (from, to) if from.primitive().is_some() => Some(from == to),
                (from, to) => self.is_subtype(from, to),
            },
            _ if from.dimensions > 0 || to.dimensions > 0 => {
                Some(to.is("java.io.Serializable") || to.is("java.lang.Cloneable"))
            }
            (Base::Class(class), Base::Class(ancestor)) => Some(self.inherits(class, ancestor)),
            (Base::Class(class), Base::Library(wanted)) => {
                let known = self[class]
                    .library_supertypes
                    .iter()
                    .filter(|&&name| name == wanted || self.library.kind(&name) != Some(Kind::Marker));
                any_of(known.map(|name| self.library_inherits(name, &wanted)))
            }
            (Base::Library(name), Base::Library(wanted)) => self.library_inherits(&name, &wanted),
            _ => Some(false),
        }
    }

    fn library_inherits(&self, name: &str, wanted: &str) -> Option<bool> {
        if name == wanted {
            return Some(true);
        }
        if wanted == "java.lang.String" || Primitive::of_box(wanted).is_some() || name == "java.lang.Object" {
            return Some(false);
        }
        // The data lists every supertype of these final classes that code asks about.
        let is_closed = name == "java.lang.String" || Primitive::of_box(name).is_some();
        let supertypes = self.library.supertypes(name)?;
        let found = any_of(supertypes.iter().map(|parent| self.library_inherits(parent, wanted)));
        found
            .or(is_closed.then_some(false))
            .filter(|&inherits| inherits || is_closed || !COMMON_INTERFACES.contains(&wanted))
    }
}

fn any_of(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(false);
    for answer in answers {
        if answer == Some(true) {
            return answer;
        }
        so_far = so_far.and(answer);
    }
    so_far
}
