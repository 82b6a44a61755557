//! Makes instances, and finds those around one.

use std::rc::Rc;

use super::call::{Call, Jump, Outcome};
use super::host::Host;
use super::state::State;
use super::{calls, targets, unseen};
use crate::domain::{Body, Data, Instance, ObjectId, Surroundings, Value};
use crate::evidence::Reason;
use crate::ops::CallSite;
use crate::resolve::{Base, ClassId, MethodId};
use crate::syntax::{NEW, Slot};

/// Runs `new`. An inner class is given its surroundings.
pub fn create<'a>(host: &mut impl Host<'a>, call: &Call<'a>, surroundings: Option<Surroundings<'a>>) -> Outcome<'a> {
    let (CallSite { callee, result, .. }, Some(class)) = (call.site, call.site.result.class()) else {
        let made = calls::library(host, call)?;
        let is_value =
            made.data.is_known() || call.site.result.unboxed().is_some() || call.site.result.is("java.lang.String");
        return Ok(if is_value {
            made
        } else {
            made.becoming(Data::Object(host.world.allocate(call.site.result, Body::Opaque)))
        });
    };
    if host.replaced.contains(&class) {
        let program = host.program;
        return unseen::unfollowed(host, program.constructors(class), call, Reason::Unfollowed);
    }
    let object = allocate(host, class, surroundings);
    run_constructor(host, object, callee.class, callee.method, call)?;
    // The constructor of an anonymous class is that of its superclass.
    if callee.class != result.class() {
        initialize(host, object, class)?;
    }
    Ok(object.into())
}

pub fn allocate<'a>(state: &mut State<'a>, class: ClassId, surroundings: Option<Surroundings<'a>>) -> ObjectId {
    let facts = state.facts(class);
    let surroundings =
        surroundings.map(|own| &*state.world.arena.alloc(Surroundings { reads: facts.outer_reads.as_deref(), ..own }));
    let object = state.world.allocate(
        Base::Class(class).into(),
        Body::Instance(Rc::new(Instance {
            surroundings,
            fields: Vec::with_capacity(facts.instance_fields),
            constant: None,
        })),
    );
    state.world[object].is_active = facts.is_active;
    object
}

/// Runs a constructor of the class, or with no class a library's.
pub fn run_constructor<'a>(
    host: &mut impl Host<'a>,
    object: ObjectId,
    class: Option<ClassId>,
    chosen: Option<MethodId>,
    call: &Call<'a>,
) -> Outcome<'a> {
    let Some(class) = class else {
        call.site.callee.owner.map_or(Ok(()), |owner| unseen::require_readable(host, owner))?;
        call.arguments.iter().for_each(|&argument| host.world.escape(argument));
        return Ok(Value::default());
    };
    let constructors = host.program.constructors(class);
    match chosen.or_else(|| targets::choose(host, constructors, call)) {
        Some(constructor) => host.invoke(constructor, Some(object), call),
        None if call.arguments.is_empty() => {
            // A cycle of superclasses ends only here.
            host.spend(8)?;
            if let Some(parent) = host.program.superclass(class) {
                run_constructor(host, object, Some(parent), None, &Call::implicit(*NEW, None, &[], call.place))?;
            }
            initialize(host, object, class)
        }
        None => unseen::unfollowed(host, constructors, &call.on(Some(object.into())), Reason::Unfollowed),
    }
}

pub fn initialize<'a>(host: &mut impl Host<'a>, object: ObjectId, class: ClassId) -> Outcome<'a> {
    for &initializer in &host.facts(class).initializers {
        host.invoke(initializer, Some(object), &Call::implicit(*NEW, None, &[], host.world.here))?;
    }
    Ok(Value::default())
}

/// The object itself, or the nearest one around it, that is an instance of the class. Unset if there is none.
pub fn enclosing<'a>(state: &State<'a>, this: Value<'a>, within: ClassId, class: ClassId) -> Value<'a> {
    let program = state.program;
    let is_wanted = |value: &Value<'a>| match state.runtime_type(*value).base {
        Base::Class(own) => program.inherits(own, class),
        // A lambda is `this` in the default methods of its interface.
        base => base == Base::Lambda,
    };
    // An inner class may extend the class around it, and still mean the outer instance.
    let skipped = usize::from(program[within].is_inner() && program.enclosing(within).any(|outer| outer == class));
    outwards(state, this).skip(skipped).find(is_wanted).unwrap_or(Data::Unset.into())
}

pub fn captured<'a>(state: &State<'a>, this: Value<'a>, method: MethodId, slot: Slot) -> Outcome<'a> {
    let all = outwards(state, this).filter_map(|value| state.world[value.object()?].surroundings());
    let mut found = all.filter(|own| own.method == method).flat_map(|own| own.captured);
    found.find(|(own, _)| *own == slot).map(|&(_, value)| value).ok_or(Jump::Stop(Reason::Unfollowed))
}

fn outwards<'a>(state: &State<'a>, this: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    std::iter::successors(Some(this), |inner| state.world[inner.object()?].instance()?.surroundings?.this)
}
