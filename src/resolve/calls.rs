//! Finds what a call, a creation or a method reference refers to.

use smallvec::SmallVec;

use super::body::{Resolver, is_member};
use super::*;
use crate::library::{Kind, MethodFacts, Role as Does, UNDESCRIBED};
use crate::syntax::{NodeId, TypeName};

/// A call that names no method of the project here may still reach one, when the receiver turns out to be ours.
#[derive(Debug, Clone, Default)]
pub struct Callee {
    /// The method of the project that the compiler picks, where the argument types settle it.
    pub method: Option<MethodId>,
    /// The class of the project that has methods of this name for the call.
    pub class: Option<ClassId>,
    /// The library type that has the method, if it is known.
    pub owner: Option<Name>,
    pub facts: Option<MethodFacts>,
}

impl Callee {
    pub fn role(&self) -> Option<Does> {
        self.facts.map(|facts| facts.role)
    }
}

impl Resolver<'_, '_> {
    /// A method reference has no arguments.
    pub fn call(&self, target: Option<NodeId>, name: Name, arguments: Option<&[NodeId]>) -> (Type, Meaning) {
        let types = arguments.map(|arguments| self.types_of(arguments));
        let callee = match target.map(|target| self.so_far.ty(target)) {
            Some(receiver) if name == "new" => self.constructor(receiver, None),
            Some(receiver) => self.member(receiver, name, types.as_deref()),
            None => self.unqualified(name, types.as_deref()),
        };
        let first = types.and_then(|types| types.first().copied());
        (self.result_type(&callee, name, target, first), Meaning::Call(Box::new(callee)))
    }

    pub fn creation(&self, written: Name, arguments: &[NodeId], body: Option<u32>) -> (Type, Meaning) {
        let ty = self.written(TypeName::plain(written));
        let callee = self.constructor(ty, Some(&self.types_of(arguments)));
        let made = body.map_or(ty, |index| Base::Class(self.program.class_at(self.file(), index)).into());
        (made, Meaning::Call(Box::new(callee)))
    }

    pub fn delegation(&self, to_super: bool, arguments: &[NodeId]) -> (Type, Meaning) {
        let ty = if to_super { self.superclass() } else { Base::Class(self.class).into() };
        (ty, Meaning::Call(Box::new(self.constructor(ty, Some(&self.types_of(arguments))))))
    }

    fn types_of(&self, arguments: &[NodeId]) -> SmallVec<[Type; 6]> {
        arguments.iter().map(|&argument| self.so_far.ty(argument)).collect()
    }

    fn constructor(&self, ty: Type, arguments: Option<&[Type]>) -> Callee {
        match ty.class() {
            Some(class) => {
                let chosen = self.among(class, self.program.constructors(class), arguments);
                chosen.unwrap_or(Callee { class: Some(class), ..Callee::default() })
            }
            None => self.library_call(ty.library_name(), "new"),
        }
    }

    fn member(&self, receiver: Type, name: Name, arguments: Option<&[Type]>) -> Callee {
        let Some(class) = receiver.class() else { return self.library_call(receiver.library_name(), &name) };
        let own = self.among(class, &self.program.methods_named(class, name), arguments);
        own.unwrap_or_else(|| self.undeclared(class, name))
    }

    /// A method that a class of the project can only have from a library.
    fn undeclared(&self, class: ClassId, name: Name) -> Callee {
        self.inherited(class, name).unwrap_or_else(|| {
            let supertype = self.program[class]
                .library_supertypes
                .iter()
                .find(|name| self.program.library.kind(name) != Some(Kind::Marker));
            self.library_call(supertype.copied(), &name)
        })
    }

    fn unqualified(&self, name: Name, arguments: Option<&[Type]>) -> Callee {
        let program = self.program;
        for class in program.enclosing(self.class) {
            let mut named = program.methods_named(class, name);
            named.retain(|&mut method| is_member(class, program[method].class, &program[method].decl.modifiers));
            let own = self.among(class, &named, arguments);
            if let Some(callee) = own.or_else(|| {
                self.inherited(class, name)
                    .filter(|callee| callee.owner.is_some_and(|owner| program.library.declares(&owner, &name)))
            }) {
                return Callee { class: Some(class), ..callee };
            }
        }
        let mut imported: SmallVec<[Callee; 2]> = SmallVec::new();
        let mut guess = None;
        for (owner, is_named) in self.static_imports(name) {
            match owner {
                Base::Class(class) => imported.extend(
                    self.among(class, &program.methods_named(class, name), arguments)
                        .or_else(|| self.inherited(class, name)),
                ),
                Base::Library(owner) if is_named || program.library.declares(&owner, &name) => {
                    imported.push(self.library_call(Some(owner), &name))
                }
                Base::Library(owner) => guess = guess.or(Some(owner)),
                _ => {}
            }
        }
        // AssertJ's `assertThat` takes one argument and Hamcrest's more, and a file may import both.
        let is_single = arguments.is_some_and(|arguments| arguments.len() == 1);
        let unfit = if is_single { Does::AssertMatches } else { Does::Begin };
        // The data describes JUnit's methods as `assert*`, though it has no `assertThat`.
        imported.sort_by_key(|callee| (callee.role() == Some(unfit), callee.role() == Some(Does::Assert)));
        imported.into_iter().next().unwrap_or_else(|| self.unimported(name, guess))
    }

    fn unimported(&self, name: Name, imported: Option<Name>) -> Callee {
        let program = self.program;
        let is_open =
            |supertype: &Name| !matches!(program.library.kind(supertype), Some(Kind::Marker | Kind::TestCase));
        let heir = program.enclosing(self.class).find(|&class| program[class].library_supertypes.iter().any(is_open));
        match heir.filter(|_| !matches!(name.as_str(), "getClass" | "toString" | "hashCode" | "equals")) {
            Some(class) => Callee { class: Some(class), ..self.undeclared(class, name) },
            None if imported.is_some() && name != "getClass" => self.library_call(imported, &name),
            None => Callee { class: Some(self.class), ..self.library_call(None, &name) },
        }
    }

    /// None when no candidate fits.
    fn among(&self, class: ClassId, candidates: &[MethodId], arguments: Option<&[Type]>) -> Option<Callee> {
        let choice = match (arguments, candidates) {
            (_, []) => Choice::None,
            (Some(arguments), _) => self.program.choose(candidates, arguments),
            (None, &[only]) => Choice::One(only),
            (None, _) => Choice::Ambiguous,
        };
        let method = match choice {
            Choice::None => return None,
            Choice::One(method) => Some(method),
            Choice::Ambiguous => None,
        };
        // A team may declare a method of its own to be an assertion.
        let declaring = self.program[method.unwrap_or(candidates[0])].class;
        let name = self.program[candidates[0]].decl.name;
        let facts = self.program.library.own_method(&name, || self.program.binary_name(declaring).replace('$', "."));
        Some(Callee { method, class: Some(class), owner: None, facts })
    }

    fn inherited(&self, class: ClassId, name: Name) -> Option<Callee> {
        self.program[class].library_supertypes.iter().find_map(|&owner| {
            let facts = self.program.library.method(&owner, &name).filter(|_| owner != "java.lang.Object")?;
            Some(Callee { owner: Some(owner), facts: Some(facts), ..Callee::default() })
        })
    }

    fn library_call(&self, owner: Option<Name>, name: &str) -> Callee {
        let library = &self.program.library;
        let is_described = owner
            .is_some_and(|owner| owner.starts_with("java.") || owner.starts_with("javax.") || library.knows(&owner));
        let by_name =
            || library.method(UNDESCRIBED, name).filter(|_| !is_described && self.program.is_test_code(self.method));
        Callee {
            owner,
            facts: owner.and_then(|owner| library.method(&owner, name)).or_else(by_name),
            ..Callee::default()
        }
    }

    fn result_type(&self, callee: &Callee, name: Name, target: Option<NodeId>, first: Option<Type>) -> Type {
        if let Some(method) = callee.method {
            let signature = self.program.signature(method);
            let is_vague = signature.has_generic_result && signature.result.class().is_none();
            return if is_vague { Type::default() } else { signature.result };
        }
        if let Some(chain) = callee.facts.and_then(|facts| facts.returns) {
            // A custom assertion's inherited methods return the custom type.
            let custom = target.map(|target| self.so_far.ty(target)).filter(|receiver| receiver.class().is_some());
            return custom.unwrap_or(Base::Library(chain).into());
        }
        let result = callee
            .owner
            .and_then(|owner| self.program.library.result(&owner, &name))
            .or(self.program.library.result("java.lang.Object", &name));
        match result {
            Some("this") => callee.owner.map(|owner| Base::Library(owner).into()).unwrap_or_default(),
            Some("argument") => first.filter(|ty| ty.primitive().is_none()).unwrap_or_default(),
            Some(written) => {
                let base = written.trim_end_matches("[]");
                self.written(TypeName { name: base.into(), dimensions: ((written.len() - base.len()) / 2) as u8 })
            }
            None => Type::default(),
        }
    }
}
