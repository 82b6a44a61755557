//! What the interpreter and the models of libraries may ask of each other.

use std::ops::DerefMut;

use super::call::{Call, Outcome};
use super::state::State;
use crate::domain::{Data, ObjectId, Value};
use crate::resolve::{ClassId, FieldId, MethodId};
use crate::syntax::Name;

/// Runs the project's code.
pub trait Host<'a>: DerefMut<Target = State<'a>> {
    /// Finds what the call runs, and runs it.
    fn dispatch(&mut self, call: &Call<'a>) -> Outcome<'a>;
    /// The same for an instance, even if it is a spy.
    fn dispatch_to(&mut self, object: ObjectId, call: &Call<'a>) -> Outcome<'a>;
    fn invoke(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a>;
    /// Calls the one method of a functional object, which is the call's receiver.
    fn call_function(&mut self, call: &Call<'a>) -> Outcome<'a>;
    /// Makes an instance, by the constructor if one is given, and else by the one that fits the call.
    fn construct(
        &mut self,
        class: ClassId,
        constructor: Option<MethodId>,
        outer: Option<ObjectId>,
        call: &Call<'a>,
    ) -> Outcome<'a>;
    fn load_static(&mut self, field: FieldId) -> Outcome<'a>;
    fn ask_model(&mut self, call: &Call<'a>) -> Outcome<'a, Reply<'a>>;
}

/// Stands in for code that has no source.
///
/// A model only computes data. The interpreter makes its result depend on every operand, on every container that it
/// read and on the result of every call that it made.
pub trait Model<'a> {
    fn call(&self, host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>>;
}

pub enum Reply<'a> {
    /// The call is unseen code.
    Unmodelled,
    /// With other operands it might have thrown or run other code, so the test may notice any of them.
    Value(Value<'a>),
    /// It cannot throw and chose no code to run, so its operands matter only through its result and what it stored.
    Total(Value<'a>),
}

impl<'a> Reply<'a> {
    pub fn value(value: impl Into<Value<'a>>) -> Outcome<'a, Self> {
        Ok(Self::Value(value.into()))
    }

    pub fn total(value: impl Into<Value<'a>>) -> Outcome<'a, Self> {
        Ok(Self::Total(value.into()))
    }

    pub fn nothing() -> Outcome<'a, Self> {
        Self::total(Data::Unknown)
    }
}

/// Calls a method by name, as library code would.
pub fn send<'a>(
    host: &mut (impl Host<'a> + ?Sized),
    receiver: Value<'a>,
    name: Name,
    arguments: &[Value<'a>],
) -> Outcome<'a> {
    let call = Call::implicit(name, Some(receiver), arguments, host.world.here);
    let result = host.dispatch(&call);
    host.world.here = call.place;
    Ok(host.note(result?))
}

/// Calls a functional object, as library code would.
pub fn apply<'a>(host: &mut (impl Host<'a> + ?Sized), function: Value<'a>, arguments: &[Value<'a>]) -> Outcome<'a> {
    let call = Call::implicit(crate::resolve::name!("apply"), Some(function), arguments, host.world.here);
    let result = host.call_function(&call);
    host.world.here = call.place;
    Ok(host.note(result?))
}
