//! Which method of the project a call runs: the overload, and then the override.

use smallvec::SmallVec;

use super::call::Call;
use super::state::State;
use crate::domain::Data;
use crate::resolve::{Choice, ClassId, MethodId, Type};

pub type Methods = SmallVec<[MethodId; 4]>;

pub enum Target {
    Method(MethodId),
    /// The values do not settle which of these overloads it is.
    Ambiguous(Methods),
    /// The class has the method from a library.
    Inherited,
}

#[inline(always)]
pub fn in_class<'a>(state: &State<'a>, class: ClassId, call: &Call<'a>) -> Target {
    let program = state.program;
    let known = call.site.callee.method.and_then(|method| match program[method].class == class {
        true => Some(method),
        false => state.overrides.borrow().get(&(class, method)).copied(),
    });
    match known {
        Some(method) if program[method].decl.body().is_some() => Target::Method(method),
        _ => search(state, class, call),
    }
}

#[inline(never)]
fn search<'a>(state: &State<'a>, class: ClassId, call: &Call<'a>) -> Target {
    let program = state.program;
    if let Some(method) = call.site.callee.method.filter(|&method| program.inherits(class, program[method].class)) {
        let found =
            *state.overrides.borrow_mut().entry((class, method)).or_insert_with(|| program.dispatch(class, method));
        return if program[found].decl.body().is_some() { Target::Method(found) } else { Target::Inherited };
    }
    let mut fitting = program.methods_named(class, call.name);
    fitting.retain(|&mut method| {
        program[method].decl.arity as usize == call.arguments.len() || program[method].decl.is_variadic
    });
    let chosen = match fitting[..] {
        [only] if call.arguments.is_empty() => Some(only),
        _ => choose(state, &fitting, call),
    };
    match chosen.map(|method| program.dispatch(class, method)) {
        Some(method) if program[method].decl.body().is_some() => Target::Method(method),
        None if fitting.len() > 1 => Target::Ambiguous(fitting),
        _ => Target::Inherited,
    }
}

/// The project's methods that the call may mean, before dispatch.
pub fn candidates<'a>(state: &State<'a>, call: &Call<'a>) -> Methods {
    match (call.site.callee.method, call.site.callee.class) {
        (Some(method), _) => SmallVec::from_slice(&[method]),
        (None, class) => class.map(|class| state.program.methods_named(class, call.name)).unwrap_or_default(),
    }
}

/// By the arguments' static types where they are known, and else by their values.
pub fn choose<'a>(state: &State<'a>, candidates: &[MethodId], call: &Call<'a>) -> Option<MethodId> {
    let by = |type_of: &dyn Fn(usize) -> Type| match state
        .program
        .choose(candidates, &(0..call.arguments.len()).map(type_of).collect::<SmallVec<[Type; 4]>>())
    {
        Choice::One(method) => Some(method),
        _ => None,
    };
    candidates.first()?;
    // A null fits every overload, and does not say which the compiler chose.
    let of_value = |index: usize| match call.arguments[index].data {
        Data::Null => Type::default(),
        _ => state.runtime_type(call.arguments[index]),
    };
    by(&|index| static_type(call, index).unwrap_or_else(|| of_value(index))).or_else(|| by(&of_value))
}

pub fn argument_type<'a>(state: &State<'a>, call: &Call<'a>, index: usize) -> Type {
    static_type(call, index).unwrap_or_else(|| state.runtime_type(call.argument(index)))
}

/// None when no source spells the call out, or the type is not known there.
pub fn static_type(call: &Call<'_>, index: usize) -> Option<Type> {
    call.site.argument_types.get(index).copied().filter(|ty| !ty.is_unknown())
}
