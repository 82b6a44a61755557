//! Fields and methods: their types, what a class inherits, and what overrides what.

use super::*;
use crate::syntax::{MethodKind, NEW, Visibility};

pub struct Signature {
    pub parameters: Box<[Type]>,
    pub result: Type,
    /// A bit for each parameter whose type is a variable of the class, which an override may narrow.
    generic_parameters: u64,
    /// The result's type is a variable, so a caller may know more than its erasure.
    pub has_generic_result: bool,
}

impl Program<'_> {
    pub fn signature(&self, id: MethodId) -> &Signature {
        let Method { decl, class, signature, .. } = &self[id];
        signature.get_or_init(|| {
            let is_generic = |index: usize| self.type_variable(*class, None, decl.locals[index].ty.name).is_some();
            Signature {
                parameters: decl
                    .parameters()
                    .iter()
                    .map(|local| self.written_type(*class, Some(id), local.ty))
                    .collect(),
                result: self.written_type(*class, Some(id), decl.result),
                generic_parameters: (0..decl.arity.min(64) as usize)
                    .map(|index| u64::from(is_generic(index)) << index)
                    .sum(),
                has_generic_result: self.type_variable(*class, Some(id), decl.result.name).is_some(),
            }
        })
    }

    pub fn field_type(&self, id: FieldId) -> Type {
        *self[id].ty.get_or_init(|| self.written_type(self[id].class, None, self[id].decl.ty))
    }

    /// Own fields first, and then inherited ones.
    pub fn all_fields(&self, class: ClassId) -> impl Iterator<Item = FieldId> {
        self[class].ancestors.iter().flat_map(|&ancestor| self[ancestor].fields.iter().copied())
    }

    pub fn instance_fields(&self, class: ClassId) -> impl Iterator<Item = FieldId> {
        self.all_fields(class).filter(|&field| !self[field].decl.modifiers.is_static)
    }

    pub fn field(&self, class: ClassId, name: Name) -> Option<FieldId> {
        self.all_fields(class).find(|&field| self[field].decl.name == name)
    }

    /// The methods of this name that a class declares or inherits, without those that it overrides.
    pub fn methods_named(&self, class: ClassId, name: Name) -> SmallVec<[MethodId; 4]> {
        let mut found: SmallVec<[MethodId; 4]> = SmallVec::new();
        for &ancestor in &self[class].ancestors {
            let nearer = found.len();
            for &method in self[ancestor].declared(name) {
                if !found[..nearer].iter().any(|&near| self.overrides(near, method)) {
                    found.push(method);
                }
            }
        }
        found
    }

    /// The methods, constructors and initializers of a class and of its ancestors, nearest first.
    pub fn all_code(&self, class: ClassId) -> impl Iterator<Item = MethodId> {
        self[class].ancestors.iter().flat_map(|&ancestor| self[ancestor].methods.iter().copied())
    }

    /// The constructors and initializers among those.
    pub fn constructing_code(&self, class: ClassId) -> impl Iterator<Item = MethodId> {
        self.all_code(class).filter(|&method| self[method].decl.kind != MethodKind::Method)
    }

    /// Every method that a class declares or inherits, overridden ones too, nearest first.
    pub fn all_methods(&self, class: ClassId) -> impl Iterator<Item = MethodId> {
        self.all_code(class).filter(|&method| self[method].decl.kind == MethodKind::Method)
    }

    /// The methods that an instance of the class really has.
    pub fn effective_methods(&self, class: ClassId) -> impl Iterator<Item = MethodId> {
        self.all_methods(class).filter(move |&method| self.dispatch(class, method) == method)
    }

    pub fn constructors(&self, class: ClassId) -> &[MethodId] {
        self[class].declared(*NEW)
    }

    /// The method that runs when `method` is called on an instance of `class`.
    pub fn dispatch(&self, class: ClassId, method: MethodId) -> MethodId {
        let decl = &self[method].decl;
        if self[method].class == class
            || decl.modifiers.visibility == Visibility::Private
            || decl.modifiers.is_static
            || decl.kind != MethodKind::Method
        {
            return method;
        }
        for &ancestor in &self[class].ancestors {
            if ancestor == self[method].class && decl.body().is_some() {
                break;
            }
            let declared = self[ancestor].declared(decl.name).iter().copied();
            let overriding =
                declared.filter(|&other| self[other].decl.body().is_some() && self.overrides(other, method));
            if let Some(found) =
                overriding.min_by_key(|&other| self.signature(other).parameters != self.signature(method).parameters)
            {
                return found;
            }
        }
        method
    }

    pub fn overrides(&self, method: MethodId, base: MethodId) -> bool {
        if self[method].decl.arity != self[base].decl.arity {
            return false;
        }
        let (own, inherited) = (self.signature(method), self.signature(base));
        let is_generic =
            |index: usize| index < 64 && (own.generic_parameters | inherited.generic_parameters) >> index & 1 == 1;
        own.parameters.iter().zip(&inherited.parameters).enumerate().all(|(index, (own, inherited))| {
            own == inherited || is_generic(index) && own.primitive().is_none() && inherited.primitive().is_none()
        })
    }

    /// Whether code in `viewer` can use a member of `owner`.
    pub fn is_visible(&self, viewer: ClassId, owner: ClassId, visibility: Visibility) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Private => self.enclosing(viewer).last() == self.enclosing(owner).last(),
            _ => self[self[viewer].file].package == self[self[owner].file].package,
        }
    }
}
