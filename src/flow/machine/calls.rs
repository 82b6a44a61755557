//! Decides what a call runs.

use smallvec::SmallVec;

use super::heap::{Body, ObjectId};
use super::targets::Target;
use super::value::{Data, Value};
use super::{Frame, Machine, Outcome};

use crate::library::Role;
use crate::resolve::{Callee, ClassId, Meaning, MethodId, Place, Type};
use crate::syntax::{Code, Name, NodeId};

pub type Arguments<'a> = SmallVec<[Value<'a>; 3]>;

#[derive(Debug, Clone)]
pub struct Call<'a> {
    pub name: Name,
    pub callee: &'a Callee,
    pub receiver: Option<Value<'a>>,
    pub arguments: Arguments<'a>,
    /// The node that makes the call, unless a model does.
    pub source: Option<(MethodId, NodeId)>,
    pub place: Place,
    pub result: Type,
    pub is_dropped: bool,
}

impl<'a> Call<'a> {
    pub fn argument(&self, index: usize) -> Value<'a> {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    pub fn owner(&self) -> &'static str {
        self.callee.owner.map(|owner| owner.as_str()).unwrap_or_default()
    }

    pub fn on(&self, receiver: Value<'a>) -> Self {
        Self { receiver: Some(receiver), ..self.clone() }
    }
}

impl<'a> Machine<'a> {
    #[inline(never)]
    pub fn eval_call(&mut self, frame: &Frame<'a>, id: NodeId, is_dropped: bool) -> Outcome<'a> {
        let Code::Call { target, name, ref arguments } = frame.decl.node(id).code else { return Ok(Value::default()) };
        let receiver = match target {
            Some(target) if matches!(frame.resolved.meaning(target), Meaning::Type) => None,
            Some(target) => Some(self.eval(frame, target)?),
            None => frame
                .resolved
                .callee(id)
                .and_then(|callee| self.implicit_receiver(frame, callee.class))
                .map(Value::from),
        };
        let mut call = self.written_call(frame, id, name);
        (call.receiver, call.is_dropped) = (receiver, is_dropped);
        self.eval_arguments(frame, arguments, &mut call)?;
        match target.map(|target| &frame.decl.node(target).code).zip(receiver.and_then(Value::object)) {
            Some((Code::Super(_), this)) => self.call_super(this, &call),
            _ => self.dispatch(&call),
        }
    }

    #[inline(never)]
    fn call_super(&mut self, this: ObjectId, call: &Call<'a>) -> Outcome<'a> {
        match call.callee.method.or_else(|| self.choose_in(call.callee.class?, call)) {
            Some(method) => self.invoke(method, Some(this), call),
            None => self.call_inherited(this, call),
        }
    }

    /// A call in source, still without its receiver and arguments.
    #[inline]
    pub fn written_call(&self, frame: &Frame<'a>, id: NodeId, name: Name) -> Call<'a> {
        let callee = frame.resolved.callee(id).unwrap_or(&NO_CALLEE);
        let (source, place, result) = (Some((frame.method, id)), self.place(frame, id), frame.resolved.ty(id));
        Call { name, callee, receiver: None, arguments: Arguments::new(), source, place, result, is_dropped: false }
    }

    #[inline(always)]
    pub fn eval_arguments(&mut self, frame: &Frame<'a>, nodes: &[NodeId], call: &mut Call<'a>) -> Outcome<'a, ()> {
        for &node in nodes {
            let argument = self.eval(frame, node)?;
            call.arguments.push(argument);
        }
        Ok(())
    }

    /// A call that no source spells out.
    pub fn internal_call(
        &self,
        class: Option<ClassId>,
        name: impl Into<Name>,
        arguments: Arguments<'a>,
        place: Place,
    ) -> Call<'a> {
        let callee = class.map_or(&NO_CALLEE, |class| self.arena.alloc(Callee { class: Some(class), ..NO_CALLEE }));
        Call {
            name: name.into(),
            callee,
            receiver: None,
            arguments,
            source: None,
            place,
            result: Type::default(),
            is_dropped: false,
        }
    }

    /// Calls a method by name, as library code would.
    pub fn send(&mut self, receiver: Value<'a>, name: &str, arguments: &[Value<'a>], place: Place) -> Outcome<'a> {
        self.dispatch(&Call { receiver: Some(receiver), ..self.internal_call(None, name, arguments.into(), place) })
    }

    pub fn dispatch(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let is_static = |method: MethodId| self.program[method].decl.modifiers.is_static;
        if call.callee.owner.is_none()
            && call.callee.class.is_some()
            && call.callee.facts.is_some()
            && call.callee.method.is_some()
        {
            return self.call_by_role(call);
        }
        if let Some(method) = call.callee.method.filter(|&method| is_static(method)) {
            return self.invoke(method, None, call);
        }
        let Some(receiver) = call.receiver else { return self.call_static(call) };
        self.steer(receiver, call.place);
        match receiver.data {
            Data::Either(alternatives) => {
                self.for_each_of(alternatives, receiver, &mut |machine, one| machine.dispatch(&call.on(one)))
            }
            Data::Null if call.callee.role() != Some(Role::Ignore) => Err(self.throw("java.lang.NullPointerException")),
            Data::Object(object) if self[object].mock.is_none() && self.instance(object).is_some() => {
                self.call_instance(object, call)
            }
            Data::Object(object) => self.call_object(object, call),
            _ if call.callee.owner.is_none() && call.callee.class.is_some() && !receiver.data.is_known() => {
                self.unfollowed(&self.candidates(call), call)
            }
            _ => self.call_scalar(receiver, call),
        }
    }

    /// The project's methods that the call may mean, before dispatch.
    pub fn candidates(&self, call: &Call<'a>) -> SmallVec<[MethodId; 4]> {
        match (call.callee.method, call.callee.class) {
            (Some(method), _) => SmallVec::from_slice(&[method]),
            (None, class) => class.map(|class| self.program.methods_named(class, call.name)).unwrap_or_default(),
        }
    }

    #[inline(never)]
    fn call_static(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let candidates = self.candidates(call);
        match self.choose(&candidates, call).filter(|&method| self.program[method].decl.modifiers.is_static) {
            Some(method) => self.invoke(method, None, call),
            None if call.callee.owner.is_none() && !candidates.is_empty() => self.unfollowed(&candidates, call),
            None => self.call_library(call),
        }
    }

    #[inline(never)]
    fn call_object(&mut self, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
        if let Some(answer) = self[object].mock.map(|mock| self.call_mock(mock, call)).transpose()?.flatten() {
            return Ok(answer);
        }
        match &self[object].body {
            Body::Instance(_) => self.call_instance(object, call),
            Body::Closure(closure) => {
                match call.callee.method.filter(|&method| self.program[method].decl.body().is_some()) {
                    Some(default) => self.invoke(default, Some(object), call),
                    None if is_composing(&call.name) => self.opaque(call),
                    None => self.call_closure(&closure.clone(), call),
                }
            }
            &Body::Mocking(handle) => self.call_handle(handle, call),
            Body::Chain { .. } | Body::Matcher(_) | Body::Web(_) => self.call_by_role(call),
            Body::Opaque => self.call_library(call),
            _ => self.call_collection(object, call)?.map_or_else(|| self.call_library(call), Ok),
        }
    }

    pub fn call_instance(&mut self, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
        let Some(class) = self.class_of(object) else { return self.opaque(call) };
        match self.target_in(class, call) {
            Target::Method(method) => self.invoke(method, Some(object), call),
            Target::Ambiguous if call.callee.facts.is_none_or(|facts| !facts.role.is_oracle()) => {
                self.unfollowed(&self.overloads(class, call), call)
            }
            _ => self.call_inherited(object, call),
        }
    }
}

pub static NO_CALLEE: Callee = Callee { method: None, class: None, owner: None, facts: None };

/// The default methods of the JDK's functional interfaces, and those of `Object`.
fn is_composing(name: &str) -> bool {
    matches!(
        name,
        "andThen"
            | "compose"
            | "and"
            | "or"
            | "negate"
            | "reversed"
            | "equals"
            | "hashCode"
            | "toString"
            | "getClass"
            | "forEach"
            | "spliterator"
    ) || name.starts_with("thenComparing")
}
