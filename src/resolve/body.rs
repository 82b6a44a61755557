//! Gives each node of a method its static type and its meaning.

use super::*;
use crate::syntax::{Code, Literal, Modifiers, NodeId, Operator, TypeName, Unary, Visibility};

pub struct Resolved {
    pub locals: Vec<Type>,
    types: Vec<Type>,
    meanings: Vec<Meaning>,
}

#[derive(Debug, Clone, Default)]
pub enum Meaning {
    #[default]
    Value,
    /// `through` is the enclosing class whose instance has the field, when no receiver is written.
    Field {
        field: FieldId,
        through: Option<ClassId>,
        is_static: bool,
    },
    /// A constant of a library class, or a field that one passes down.
    LibraryField {
        owner: Name,
    },
    /// The node names its type, and has no value.
    Type,
    Package(Name),
    Call(Box<Callee>),
}

impl Resolved {
    pub fn ty(&self, node: NodeId) -> Type {
        self.types[node.index()]
    }

    pub fn meaning(&self, node: NodeId) -> &Meaning {
        &self.meanings[node.index()]
    }

    pub fn callee(&self, node: NodeId) -> Option<&Callee> {
        if let Meaning::Call(callee) = self.meaning(node) { Some(callee) } else { None }
    }

    pub fn field(&self, node: NodeId) -> Option<FieldId> {
        if let Meaning::Field { field, .. } = self.meaning(node) { Some(*field) } else { None }
    }
}

pub(super) struct Resolver<'r, 'p> {
    pub program: &'r Program<'p>,
    pub method: MethodId,
    pub class: ClassId,
    pub so_far: Resolved,
}

impl Program<'_> {
    #[inline]
    pub fn resolved(&self, method: MethodId) -> &Resolved {
        let Method { decl, class, resolved, .. } = &self[method];
        resolved.get_or_init(|| {
            let locals = decl.locals.iter().map(|local| self.written_type(*class, Some(method), local.ty)).collect();
            let (types, meanings) = (Vec::with_capacity(decl.nodes.len()), Vec::with_capacity(decl.nodes.len()));
            let mut resolver =
                Resolver { program: self, method, class: *class, so_far: Resolved { locals, types, meanings } };
            for node in &decl.nodes {
                let (ty, meaning) = resolver.node(&node.code);
                resolver.so_far.types.push(ty);
                resolver.so_far.meanings.push(meaning);
            }
            resolver.so_far
        })
    }
}

impl Resolver<'_, '_> {
    pub fn written(&self, ty: TypeName) -> Type {
        self.program.written_type(self.class, Some(self.method), ty)
    }

    pub fn file(&self) -> FileId {
        self.program[self.class].file
    }

    fn node(&mut self, code: &Code) -> (Type, Meaning) {
        match *code {
            Code::Name(name) => self.name(name),
            Code::Select { target, name } => self.select(target, name),
            Code::Call { target, name, ref arguments } => self.call(target, name, Some(arguments)),
            Code::MethodRef { target, name } => (Base::Lambda.into(), self.call(Some(target), name, None).1),
            Code::New { ty, ref arguments, body } => self.creation(ty, arguments, body),
            Code::Delegate { to_super, ref arguments } => self.delegation(to_super, arguments),
            Code::Declare { slot, value: Some(value) } => self.infer(slot, self.so_far.ty(value)),
            Code::ForEach { slot, source, .. } => self.infer(slot, self.so_far.ty(source).element()),
            _ => (self.type_of(code), Meaning::Value),
        }
    }

    fn infer(&mut self, slot: u32, ty: Type) -> (Type, Meaning) {
        let local = &mut self.so_far.locals[slot as usize];
        if local.is_unknown() {
            *local = ty;
        }
        Default::default()
    }

    fn type_of(&self, code: &Code) -> Type {
        let (program, ty) = (self.program, |node: NodeId| self.so_far.ty(node));
        match *code {
            Code::Literal(literal) => literal_type(literal),
            Code::Local(slot) => self.so_far.locals[slot as usize],
            Code::Captured { method, slot } => {
                program.resolved(program.method_at(self.file(), method)).locals[slot as usize]
            }
            Code::This(None) => Base::Class(self.class).into(),
            Code::This(Some(outer)) | Code::Super(Some(outer)) => self.written(TypeName::plain(outer)),
            Code::Super(None) => self.superclass(),
            Code::Index { array, .. } => ty(array).element(),
            Code::NewArray { ty, .. } | Code::ArrayOf { ty, .. } | Code::Cast { ty, .. } => self.written(ty),
            Code::Assign { target, .. } | Code::Increment { target, .. } => ty(target),
            Code::Unary { operator: Unary::Not, .. } | Code::Is { .. } => Primitive::Boolean.into(),
            Code::Unary { operand, .. } => promoted(ty(operand), ty(operand)),
            Code::Binary { operator, left, right } => binary_type(operator, ty(left), ty(right)),
            Code::ClassLiteral(_) => Type::library("java.lang.Class"),
            Code::Lambda { .. } => Base::Lambda.into(),
            Code::If { then, otherwise: Some(otherwise), .. } => match (ty(then), ty(otherwise)) {
                (one, other) if one == other || other.base == Base::Null => one,
                (one, other) if one.base == Base::Null => other,
                _ => Type::default(),
            },
            _ => Type::default(),
        }
    }

    pub fn superclass(&self) -> Type {
        let inherited =
            || self.program[self.class].library_supertypes.first().copied().unwrap_or("java.lang.Object".into());
        self.program.superclass(self.class).map_or_else(|| Base::Library(inherited()), Base::Class).into()
    }

    fn name(&self, name: Name) -> (Type, Meaning) {
        let program = self.program;
        for class in program.enclosing(self.class) {
            let is_member = |&field: &FieldId| is_member(class, program[field].class, &program[field].decl.modifiers);
            if let Some(field) = program.field(class, name).filter(is_member) {
                return self.field(field, Some(class));
            }
        }
        for owner in self.static_imports(name) {
            match owner {
                (Base::Class(class), _) => {
                    if let Some(field) = program.field(class, name) {
                        return self.field(field, None);
                    }
                }
                (Base::Library(owner), true) if !looks_like_type(&name) => {
                    return (Type::default(), Meaning::LibraryField { owner });
                }
                _ => {}
            }
        }
        let is_imported = || program[self.file()].imports.iter().any(|import| import.name == Some(name));
        match program.simple_type(Some(self.class), self.file(), name) {
            found @ Base::Class(_) => (found.into(), Meaning::Type),
            found if looks_like_type(&name) || is_imported() => (found.into(), Meaning::Type),
            // Or a field that a library class passes down, whose value is just as unknown.
            _ => (Type::default(), Meaning::Package(name)),
        }
    }

    /// The types that static imports may supply a name from, and whether each import names it.
    pub fn static_imports(&self, name: Name) -> impl Iterator<Item = (Base, bool)> {
        let imports = || self.program[self.file()].imports.iter().filter(|import| import.is_static);
        let named = imports().filter(move |import| import.name == Some(name));
        let all = named.chain(imports().filter(|import| import.name.is_none()));
        all.map(|import| (self.program.qualified_type(self.file(), &import.from), import.name.is_some()))
    }

    fn select(&self, target: NodeId, name: Name) -> (Type, Meaning) {
        let (program, owner) = (self.program, self.so_far.ty(target));
        if let Some(field) = owner.class().and_then(|class| program.field(class, name)) {
            return self.field(field, None);
        }
        match (self.so_far.meaning(target), owner.base) {
            (Meaning::Package(package), _) if name.starts_with(char::is_uppercase) => {
                (program.qualified_type(self.file(), &format!("{package}.{name}")).into(), Meaning::Type)
            }
            (Meaning::Package(package), _) => (Type::default(), Meaning::Package(format!("{package}.{name}").into())),
            (Meaning::Type, Base::Class(class))
                if program.member_class(class, name).is_none() && !looks_like_type(&name) =>
            {
                (Type::default(), Meaning::LibraryField { owner: Name::default() })
            }
            (Meaning::Type, Base::Library(class)) if !looks_like_type(&name) => {
                (constant_type(class, name), Meaning::LibraryField { owner: class })
            }
            (Meaning::Type, outer) => (program.nested_type(outer, name).into(), Meaning::Type),
            _ if owner.dimensions > 0 => (Primitive::Int.into(), Meaning::Value),
            _ => Default::default(),
        }
    }

    fn field(&self, field: FieldId, through: Option<ClassId>) -> (Type, Meaning) {
        let (program, declaring) = (self.program, self.program[field].class);
        let is_narrowed =
            declaring != self.class && program.type_variable(declaring, None, program[field].decl.ty.name).is_some();
        let (ty, is_static) = (program.field_type(field), program[field].decl.modifiers.is_static);
        (
            if is_narrowed && ty.class().is_none() { Type::default() } else { ty },
            Meaning::Field { field, through, is_static },
        )
    }
}

fn looks_like_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

fn constant_type(owner: Name, name: Name) -> Type {
    match (owner.as_str(), name.as_str(), Primitive::of_box(&owner)) {
        ("java.lang.System", "out" | "err", _) => Type::library("java.lang.System.Console"),
        (_, "MAX_VALUE" | "MIN_VALUE", Some(primitive)) => primitive.into(),
        (_, "TRUE" | "FALSE", Some(primitive)) => primitive.boxed(),
        _ => Type::default(),
    }
}

fn literal_type(literal: Literal) -> Type {
    match literal {
        Literal::Null => Base::Null.into(),
        Literal::Bool(_) => Primitive::Boolean.into(),
        Literal::Int(_) => Primitive::Int.into(),
        Literal::Long(_) => Primitive::Long.into(),
        Literal::Char(_) => Primitive::Char.into(),
        Literal::Float(_) => Primitive::Float.into(),
        Literal::Double(_) => Primitive::Double.into(),
        Literal::Text(_) | Literal::TextBlock => Type::library("java.lang.String"),
    }
}

fn binary_type(operator: Operator, left: Type, right: Type) -> Type {
    use Operator::*;
    match operator {
        And | Or | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Primitive::Boolean.into(),
        Add if left.is("java.lang.String") => left,
        Add if right.is("java.lang.String") => right,
        ShiftLeft | ShiftRight | ShiftRightUnsigned => promoted(left, left),
        _ => promoted(left, right),
    }
}

fn promoted(left: Type, right: Type) -> Type {
    match (left.unboxed(), right.unboxed()) {
        (Some(Primitive::Boolean), _) => Primitive::Boolean.into(),
        (Some(left), Some(right)) => left.max(right).max(Primitive::Int).into(),
        _ => Type::default(),
    }
}

/// A class does not inherit what is private, so a plain name passes over that to the code around the class.
pub(super) fn is_member(class: ClassId, declaring: ClassId, modifiers: &Modifiers) -> bool {
    declaring == class || modifiers.visibility != Visibility::Private
}
