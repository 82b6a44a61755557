//! Abstract values: what is known of the data, which writes it depends on, and where it came from.

use super::dependence::Dependence;
use super::heap::ObjectId;
use crate::resolve::{Primitive, Type};

#[derive(Debug, Clone, Copy, Default)]
pub struct Value<'a> {
    pub data: Data<'a>,
    pub dependence: Dependence,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Data<'a> {
    #[default]
    Unknown,
    /// Unknown, but not null.
    Present,
    /// No value yet, so joining it with another gives that other.
    Unset,
    Null,
    Bool(bool),
    /// Bytes and shorts too.
    Int(i32),
    Long(i64),
    Char(u16),
    Float(f32),
    Double(f64),
    Text(&'a str),
    Class(Type),
    Object(ObjectId),
    /// One of a few objects, or null or unknown where the list says so.
    Either(&'a [Data<'a>]),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    /// Derives from something that the test supplied.
    pub is_input: bool,
    /// Derives from a clock or a random source.
    pub is_volatile: bool,
}

impl Origin {
    pub const INPUT: Self = Self { is_input: true, is_volatile: false };

    pub fn with(self, other: Self) -> Self {
        Self { is_input: self.is_input | other.is_input, is_volatile: self.is_volatile | other.is_volatile }
    }
}

impl<'a> From<Data<'a>> for Value<'a> {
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
    pub fn input(data: Data<'a>) -> Self {
        Self { origin: Origin::INPUT, ..data.into() }
    }

    /// Other data, with this value's history.
    pub fn becoming(self, data: Data<'a>) -> Self {
        Self { data, ..self }
    }

    pub fn object(self) -> Option<ObjectId> {
        if let Data::Object(object) = self.data { Some(object) } else { None }
    }

    /// Every object that the value may be.
    pub fn objects(self) -> impl Iterator<Item = ObjectId> + 'a {
        let alternatives = if let Data::Either(alternatives) = self.data { alternatives } else { &[] };
        self.object().into_iter().chain(alternatives.iter().filter_map(|&data| Value::from(data).object()))
    }

    pub fn truth(self) -> Option<bool> {
        if let Data::Bool(truth) = self.data { Some(truth) } else { None }
    }

    pub fn text(self) -> Option<&'a str> {
        if let Data::Text(text) = self.data { Some(text) } else { None }
    }

    pub fn integer(self) -> Option<i64> {
        self.data.integer()
    }

    /// The value as a variable of the type holds it.
    #[inline(always)]
    pub fn converted(self, ty: Type) -> Self {
        match (ty.primitive(), self.data) {
            (None, _) | (Some(Primitive::Int), Data::Int(_)) | (_, Data::Bool(_)) => self,
            (Some(primitive), data) => self.becoming(data.converted(primitive)),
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

    /// Whether both are known, and the same.
    #[inline(always)]
    pub fn is_surely(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other) && self.is_known() && self == other
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Data::Unknown | Data::Present | Data::Unset | Data::Either(_))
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
            // Mockito's matchers stand in for primitives.
            return if matches!(self, Data::Bool(_) | Data::Object(_) | Data::Unset) { self } else { Data::Present };
        };
        let whole = self.integer().unwrap_or(if to == Primitive::Long { real as i64 } else { (real as i32).into() });
        match to {
            Primitive::Boolean => Data::Present,
            Primitive::Byte => Data::Int((whole as i8).into()),
            Primitive::Short => Data::Int((whole as i16).into()),
            Primitive::Char => Data::Char(whole as u16),
            Primitive::Int => Data::Int(whole as i32),
            Primitive::Long => Data::Long(whole),
            Primitive::Float => Data::Float(real as f32),
            Primitive::Double => Data::Double(real),
        }
    }
}
