//! Abstract values: what is known of the data, which writes it depends on, and where it came from.

use super::history::History;
use crate::resolve::{Primitive, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(super) u32);

#[derive(Debug, Clone, Copy, Default)]
pub struct Value<'a> {
    pub data: Data<'a>,
    pub origin: Origin,
    pub(super) history: History,
    /// It is not simply what its last write stored.
    pub(super) is_computed: bool,
}

/// Its references are thin, to keep a value small.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Data<'a> {
    #[default]
    Unknown,
    /// Unknown, but not null.
    Present,
    /// Unknown and not null, but the same wherever it has this number.
    Symbol(u64),
    /// No value yet, so joining it with another gives that other.
    Unset,
    Null,
    Bool(bool),
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(&'a &'a str),
    Class(&'a Type),
    Object(ObjectId),
    /// One of a few objects, or null or unknown where the list says so.
    Either(&'a &'a [Data<'a>]),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin(u8);

impl Origin {
    /// Derives from something that the test supplied.
    pub const INPUT: Self = Self(1);
    /// Derives from a clock or a random source.
    pub const VOLATILE: Self = Self(2);
    /// Derives from code that was not followed.
    pub const FOREIGN: Self = Self(4);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl<'a> From<Data<'a>> for Value<'a> {
    #[inline(always)]
    fn from(data: Data<'a>) -> Self {
        Self { data, ..Self::default() }
    }
}

impl From<ObjectId> for Value<'_> {
    fn from(object: ObjectId) -> Self {
        Data::Object(object).into()
    }
}

impl<'a> Value<'a> {
    /// Other data, with this value's history.
    #[inline(always)]
    pub fn becoming(self, data: Data<'a>) -> Self {
        Self { data, is_computed: true, ..self }
    }

    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin: self.origin.with(origin), ..self }
    }

    /// Whether both are what one write stored.
    pub fn is_same_read(self, other: Self) -> bool {
        self.history == other.history && self.history != History::NONE && !self.is_computed && !other.is_computed
    }

    pub fn object(self) -> Option<ObjectId> {
        if let Data::Object(object) = self.data { Some(object) } else { None }
    }

    /// Every object that the value may be.
    pub fn objects(self) -> impl Iterator<Item = ObjectId> + 'a {
        let alternatives: &[Data<'_>] = if let Data::Either(alternatives) = self.data { alternatives } else { &[] };
        self.object().into_iter().chain(alternatives.iter().filter_map(|&data| Value::from(data).object()))
    }

    pub fn may_be_object(self) -> bool {
        matches!(self.data, Data::Object(_) | Data::Either(_))
    }

    pub fn truth(self) -> Option<bool> {
        if let Data::Bool(truth) = self.data { Some(truth) } else { None }
    }

    pub fn text(self) -> Option<&'a str> {
        if let Data::Text(text) = self.data { Some(text) } else { None }
    }

    pub fn class(self) -> Option<Type> {
        if let Data::Class(ty) = self.data { Some(*ty) } else { None }
    }

    pub fn integer(self) -> Option<i64> {
        self.data.integer()
    }

    /// The value as a variable of the type holds it.
    #[inline(always)]
    pub fn converted(self, to: Option<Primitive>) -> Self {
        match (to, self.data) {
            (None, _) | (Some(Primitive::Int), Data::Int(_)) | (_, Data::Bool(_)) => self,
            (Some(primitive), data) => match data.converted(primitive) {
                same if same == data => self,
                other => self.becoming(other),
            },
        }
    }
}

impl Data<'_> {
    pub fn zero(ty: Type) -> Self {
        match ty.primitive() {
            Some(Primitive::Boolean) => Data::Bool(false),
            Some(primitive) => Data::Int(0).converted(primitive),
            None => Data::Null,
        }
    }

    pub fn truth(known: Option<bool>) -> Self {
        known.map_or(Data::Present, Data::Bool)
    }

    pub fn size(known: Option<usize>) -> Self {
        known.map_or(Data::Present, |size| Data::Int(size as i32))
    }

    pub fn integer(self) -> Option<i64> {
        match self {
            Data::Int(value) => Some(value.into()),
            Data::Long(value) => Some(value),
            Data::Char(value) => Some(value.into()),
            Data::Short(value) => Some(value.into()),
            Data::Byte(value) => Some(value.into()),
            _ => None,
        }
    }

    pub fn real(self) -> Option<f64> {
        match self {
            Data::Float(value) => Some(value.into()),
            Data::Double(value) => Some(value),
            _ => self.integer().map(|value| value as f64),
        }
    }

    /// Whether both are the same, as `equals` has it for boxes.
    #[inline(always)]
    pub fn is_surely(self, other: Self) -> bool {
        match (self, other) {
            (Data::Float(one), Data::Float(other)) => one.to_bits() == other.to_bits(),
            (Data::Double(one), Data::Double(other)) => one.to_bits() == other.to_bits(),
            (Data::Unknown | Data::Present | Data::Unset | Data::Either(_), _) => false,
            _ => self == other,
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Data::Unknown | Data::Present | Data::Symbol(_) | Data::Unset | Data::Either(_))
    }

    pub fn is_null(self) -> Option<bool> {
        match self {
            Data::Null => Some(true),
            Data::Unknown | Data::Unset => None,
            Data::Either(alternatives) => {
                alternatives.iter().all(|data| data.is_null() == Some(false)).then_some(false)
            }
            _ => Some(false),
        }
    }

    fn converted(self, to: Primitive) -> Self {
        let Some(real) = self.real() else {
            return match self {
                // Mockito's matchers stand in for primitives.
                Data::Bool(_) | Data::Object(_) | Data::Unset => self,
                Data::Symbol(_) if to >= Primitive::Long => self,
                _ => Data::Present,
            };
        };
        let whole = self.integer().unwrap_or(if to == Primitive::Long { real as i64 } else { (real as i32).into() });
        match to {
            Primitive::Boolean => Data::Present,
            Primitive::Byte => Data::Byte(whole as i8),
            Primitive::Short => Data::Short(whole as i16),
            Primitive::Char => Data::Char(whole as u16),
            Primitive::Int => Data::Int(whole as i32),
            Primitive::Long => Data::Long(whole),
            Primitive::Float => Data::Float(real as f32),
            Primitive::Double => Data::Double(real),
        }
    }
}
