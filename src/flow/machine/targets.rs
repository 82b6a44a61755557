//! Which method of the project a call runs: the overload, and then the override.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::calls::Call;
use crate::resolve::{Choice, ClassId, MethodId, Type};
use crate::syntax::{Code, Name};

#[derive(Clone, Copy)]
pub enum Target {
    Method(MethodId),
    /// The values do not settle which overload it is.
    Ambiguous,
    /// The class has the method from a library.
    Inherited,
}

/// The targets that do not depend on the values of the arguments.
#[derive(Default)]
pub struct Targets(RefCell<FxHashMap<Key, Target>>);

type Key = (ClassId, Option<MethodId>, Name, usize);

fn key(class: ClassId, call: &Call<'_>) -> Key {
    (class, call.callee.method, call.name, call.arguments.len())
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn target_in(&self, class: ClassId, call: &Call<'a>) -> Target {
        let known = self.targets.0.borrow().get(&key(class, call)).copied();
        known.unwrap_or_else(|| self.find_target(class, call))
    }

    #[inline(never)]
    fn find_target(&self, class: ClassId, call: &Call<'a>) -> Target {
        let program = self.program;
        let declared = call.callee.method.filter(|&method| program.inherits(class, program[method].class));
        let candidates = if declared.is_some() { SmallVec::new() } else { program.methods_named(class, call.name) };
        let fits = |method: MethodId| program[method].decl.arity as usize == call.arguments.len();
        let is_settled = candidates.iter().all(|&method| {
            let takes_anything = || program.signature(method).parameters.iter().all(|ty| ty.is("java.lang.Object"));
            !program[method].decl.is_variadic && (!fits(method) || takes_anything())
        });
        let chosen = match is_settled {
            true => declared.or_else(|| candidates.iter().copied().find(|&method| fits(method))),
            false => self.choose(&candidates, call),
        };
        let target = match chosen.map(|method| program.dispatch(class, method)) {
            Some(method) if program[method].decl.body().is_some() => Target::Method(method),
            _ if self.overloads(class, call).len() > 1 => Target::Ambiguous,
            _ => Target::Inherited,
        };
        if is_settled {
            self.targets.0.borrow_mut().insert(key(class, call), target);
        }
        target
    }

    /// The methods of the class that have a body, and the call's name and number of arguments.
    pub fn overloads(&self, class: ClassId, call: &Call<'a>) -> SmallVec<[MethodId; 4]> {
        let mut fitting = self.program.methods_named(class, call.name);
        fitting.retain(|&mut method| {
            let decl = &self.program[method].decl;
            decl.arity as usize == call.arguments.len() && decl.body().is_some()
        });
        fitting
    }

    pub fn choose_in(&self, class: ClassId, call: &Call<'a>) -> Option<MethodId> {
        self.choose(&self.program.methods_named(class, call.name), call)
    }

    /// By the arguments' static types where they are known, and else by their values.
    pub fn choose(&self, candidates: &[MethodId], call: &Call<'a>) -> Option<MethodId> {
        if candidates.is_empty() {
            return None;
        }
        let by = |type_of: &dyn Fn(usize) -> Type| {
            self.program.choose(candidates, &(0..call.arguments.len()).map(type_of).collect::<SmallVec<[Type; 4]>>())
        };
        match by(&|index| self.argument_type(call, index)) {
            Choice::One(method) => Some(method),
            _ => {
                if let Choice::One(method) = by(&|index| self.runtime_type(call.arguments[index])) {
                    Some(method)
                } else {
                    None
                }
            }
        }
    }

    pub fn argument_type(&self, call: &Call<'a>, index: usize) -> Type {
        self.static_argument_type(call, index).unwrap_or_else(|| self.runtime_type(call.argument(index)))
    }

    /// None when no source spells the call out, or the type is not known there.
    pub fn static_argument_type(&self, call: &Call<'a>, index: usize) -> Option<Type> {
        let (method, node) = call.source?;
        match &self.program[method].decl.node(node).code {
            Code::Call { arguments, .. } | Code::New { arguments, .. } | Code::Delegate { arguments, .. } => {
                Some(self.program.resolved(method).ty(*arguments.get(index)?)).filter(|ty| !ty.is_unknown())
            }
            _ => None,
        }
    }
}
