//! Names, types and the class hierarchy of a whole project.

mod annotations;
mod body;
mod calls;
mod index;
mod members;
mod names;
mod overloads;
mod reads;
mod types;
mod versions;

use std::sync::{Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::library::{Library, Mark};
use crate::project::{Project, Role, Skipped, Source};
use crate::syntax::{ClassDecl, ClassKind, FieldDecl, Import, MethodDecl, Name, Span};
pub use body::{Meaning, Resolved};
pub use calls::Callee;
pub use members::Signature;
pub use overloads::Choice;
use reads::Input;
pub use reads::{Memo, Reads};
pub use types::{Base, Primitive, Type};
pub use versions::{Renumbering, Version};

/// A name that is interned once, as `Name::from` takes a lock.
macro_rules! name {
    ($text:expr) => {{
        static NAME: std::sync::LazyLock<$crate::syntax::Name> = std::sync::LazyLock::new(|| $text.into());
        *NAME
    }};
}

/// The type of a library's class, interned once.
macro_rules! library_type {
    ($text:expr) => {
        $crate::resolve::Type::from($crate::resolve::Base::Library($crate::resolve::name!($text)))
    };
}

pub(crate) use {library_type, name};

macro_rules! identifiers {
    ($($id:ident indexes $list:ident of $item:ty;)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<'p> std::ops::Index<$id> for Program<'p> {
            type Output = $item;

            #[inline(always)]
            fn index(&self, id: $id) -> &$item {
                let item = &self.$list[id.index()];
                item.input.note();
                item
            }
        }
    )*};
}

identifiers! {
    FileId indexes files of File<'p>;
    ClassId indexes classes of Class;
    FieldId indexes fields of Field;
    MethodId indexes methods of Method;
}

/// Every file that parses. Signatures and bodies are resolved when they are first asked for.
pub struct Program<'p> {
    pub project: &'p Project,
    pub library: Library,
    /// Files that do not parse, in whole or in part.
    pub skipped: Vec<Skipped>,
    files: Vec<File<'p>>,
    classes: Vec<Class>,
    fields: Vec<Field>,
    methods: Vec<Method>,
    /// By package and simple name. Modules may repeat a name.
    top_level: FxHashMap<(Name, Name), SmallVec<[ClassId; 1]>>,
    /// The simple names of the classes whose files could not be read.
    unreadable: FxHashSet<Name>,
    assigned_from_outside: FxHashSet<Name>,
}

pub struct File<'p> {
    pub source: &'p Source,
    pub package: Name,
    pub imports: Vec<Import>,
    pub classes: Vec<ClassId>,
    input: Input,
    first_method: u32,
    /// How many classes, fields and methods it has.
    sizes: [u32; 3],
    line_starts: OnceLock<Vec<u32>>,
    visible_types: Mutex<FxHashMap<Name, (Base, Reads)>>,
}

pub struct Class {
    pub decl: ClassDecl,
    pub file: FileId,
    pub role: Role,
    pub outer: Option<ClassId>,
    pub nested: Vec<ClassId>,
    pub fields: Vec<FieldId>,
    /// With constructors and initializers, in source order.
    pub methods: Vec<MethodId>,
    /// The class itself, its superclasses, and then its interfaces, as far as the project declares them.
    pub ancestors: Vec<ClassId>,
    /// The library types that any ancestor extends or implements.
    pub library_supertypes: Vec<Name>,
    /// Every class that has this one among its ancestors, itself included.
    pub descendants: Vec<ClassId>,
    methods_by_name: FxHashMap<Name, SmallVec<[MethodId; 2]>>,
    marks: Memo<Vec<Mark>>,
    input: Input,
}

pub struct Field {
    pub decl: FieldDecl,
    pub class: ClassId,
    pub initializer: Option<MethodId>,
    ty: Memo<Type>,
    input: Input,
}

pub struct Method {
    pub decl: MethodDecl,
    pub class: ClassId,
    signature: Memo<Signature>,
    resolved: Memo<Resolved>,
    input: Input,
}

/// A span of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

impl<'p> Program<'p> {
    pub fn class_ids(&self) -> impl ExactSizeIterator<Item = ClassId> + use<> {
        Input::CLASSES.note();
        (0..self.classes.len() as u32).map(ClassId)
    }

    pub fn method_ids(&self) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        Input::CLASSES.note();
        (0..self.methods.len() as u32).map(MethodId)
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        Input::of(path).note();
        let index = self.files.binary_search_by(|file| file.source.path.as_str().cmp(path)).ok()?;
        Some(FileId(index as u32))
    }

    /// As in `shop.Cart$Line`. Local and anonymous classes are numbered in source order.
    pub fn binary_name(&self, id: ClassId) -> String {
        let (class, name) = (&self[id], self[id].decl.name);
        match class.outer {
            None if self[class.file].package.is_empty() => name.to_string(),
            None => format!("{}.{name}", self[class.file].package),
            Some(outer) if class.decl.within.is_none() => format!("{}${name}", self.binary_name(outer)),
            Some(outer) => {
                let is_earlier = |&&other: &&ClassId| {
                    other <= id && self[other].decl.name == name && self[other].decl.within.is_some()
                };
                format!("{}${}{name}", self.binary_name(outer), self[outer].nested.iter().filter(is_earlier).count())
            }
        }
    }

    /// As in `shop.Cart.total`.
    pub fn field_name(&self, field: FieldId) -> String {
        format!("{}.{}", self.binary_name(self[field].class), self[field].decl.name)
    }

    pub fn place_in(&self, method: MethodId, span: Span) -> Place {
        Place { file: self[self[method].class].file, span }
    }

    pub fn text(&self, place: Place) -> &'p str {
        &self[place.file].source.text[place.span.range()]
    }

    /// The line on which a place starts.
    pub fn line(&self, place: Place) -> u32 {
        self[place.file].line_starts().partition_point(|&start| start <= place.span.start) as u32
    }

    /// The text of a line, without its indentation.
    pub fn line_place(&self, file: FileId, line: u32) -> Option<Place> {
        let start = *self[file].line_starts().get(line.checked_sub(1)? as usize)?;
        let text = self[file].source.text[start as usize..].lines().next().unwrap_or_default().trim_end();
        let end = start + text.len() as u32;
        Some(Place { file, span: Span { start: end - text.trim_start().len() as u32, end } })
    }

    pub fn is_test_code(&self, method: MethodId) -> bool {
        self.is_test_class(self[method].class)
    }

    pub fn is_test_class(&self, class: ClassId) -> bool {
        self[class].role == Role::Test
    }

    /// Whether a library type is really a class of the project whose file could not be read.
    pub fn is_unreadable(&self, type_name: &str) -> bool {
        !self.unreadable.is_empty()
            && !type_name.starts_with("java.")
            && type_name.split('.').filter_map(Name::from_existing).any(|part| self.unreadable.contains(&part))
    }

    /// Whether any code assigns this name after a dot, or through a static import.
    pub fn is_assigned_from_outside(&self, name: Name) -> bool {
        Input::of(name).note();
        self.assigned_from_outside.contains(&name)
    }

    /// A class and the classes around it, innermost first.
    pub fn enclosing(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&inner| self[inner].outer)
    }

    pub fn inherits(&self, class: ClassId, ancestor: ClassId) -> bool {
        self[class].ancestors.contains(&ancestor)
    }

    pub fn superclass(&self, class: ClassId) -> Option<ClassId> {
        self[class].ancestors.get(1).copied().filter(|&parent| !self[parent].is_interface())
    }
}

impl File<'_> {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.source.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }
}

impl Class {
    pub fn is_interface(&self) -> bool {
        matches!(self.decl.kind, ClassKind::Interface | ClassKind::Annotation)
    }

    pub fn is_concrete(&self) -> bool {
        !self.is_interface() && !self.decl.modifiers.is_abstract
    }

    /// Whether an instance belongs to an instance of the class around it.
    pub fn is_inner(&self) -> bool {
        self.outer.is_some() && !self.decl.modifiers.is_static
    }

    pub fn declared(&self, name: Name) -> &[MethodId] {
        self.methods_by_name.get(&name).map_or(&[], SmallVec::as_slice)
    }
}
