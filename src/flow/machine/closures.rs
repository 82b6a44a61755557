//! Makes and runs lambdas and method references.

use super::calls::{Call, NO_CALLEE};
use super::frames::MAX_DEPTH;
use super::heap::{Body, Closure, Instance};
use super::value::Value;
use super::{Frame, Machine, Outcome};
use crate::flow::Root;
use crate::library::Role;
use crate::resolve::{Base, Meaning, MethodId, Place, Type};
use crate::syntax::{Code, MethodKind, NodeId};

impl<'a> Machine<'a> {
    pub fn closure(&mut self, frame: &Frame<'a>, node: NodeId) -> Outcome<'a> {
        let (this, captured) = match frame.decl.node(node).code {
            Code::MethodRef { target, .. } if matches!(frame.resolved.meaning(target), Meaning::Type) => {
                (None, [].into())
            }
            Code::MethodRef { target, .. } => (Some(self.eval(frame, target)?), [].into()),
            _ => (frame.this.map(Value::from), self.snapshot(frame)),
        };
        Ok(self
            .allocate(Base::Lambda.into(), Body::Closure(Closure { method: frame.method, node, this, captured }))
            .into())
    }

    /// Calls the one method of a functional object.
    pub fn apply(&mut self, function: Value<'a>, arguments: &[Value<'a>], place: Place) -> Outcome<'a> {
        self.steer(function, place);
        self.for_alternatives(function, |machine, function| {
            let call =
                Call { receiver: Some(function), ..machine.internal_call(None, "apply", arguments.into(), place) };
            let Some(object) = function.object() else { return machine.dispatch(&call) };
            let (program, class) = (machine.program, machine.class_of(object));
            let declared = class
                .filter(|&class| program[class].decl.name.is_empty())
                .into_iter()
                .flat_map(|class| program[class].methods.iter().copied());
            let fitting: Vec<MethodId> = declared
                .filter(|&method| {
                    program[method].decl.kind == MethodKind::Method
                        && program[method].decl.arity as usize == arguments.len()
                })
                .collect();
            match (&machine[object].body, &fitting[..]) {
                (Body::Closure(closure), _) => machine.call_closure(&closure.clone(), &call),
                (_, &[only]) => machine.invoke(only, Some(object), &call),
                _ => machine.opaque(&call),
            }
        })
    }

    pub fn call_closure(&mut self, closure: &Closure<'a>, call: &Call<'a>) -> Outcome<'a> {
        let (decl, resolved) = (&self.program[closure.method].decl, self.program.resolved(closure.method));
        self.spend(1)?;
        match decl.node(closure.node).code {
            Code::Lambda { ref parameters, body } if self.stack.len() < MAX_DEPTH => {
                self.activate(closure.method, closure.this.and_then(Value::object), call, |machine, frame| {
                    for (variable, &value) in machine.locals[frame.base..].iter_mut().zip(closure.captured.iter()) {
                        variable.value = value;
                    }
                    for (index, slot) in parameters.clone().enumerate() {
                        machine.declare(frame, slot, call.argument(index));
                    }
                    machine.eval(frame, body)
                })
            }
            Code::MethodRef { name, .. } => {
                let (callee, place) = (
                    resolved.callee(closure.node).unwrap_or(&NO_CALLEE),
                    self.program.place_in(closure.method, decl.node(closure.node).span),
                );
                let result = callee.method.map(|method| self.program.signature(method).result).unwrap_or_default();
                self.call_reference(
                    closure.this,
                    Call { name, callee, receiver: None, source: None, place, result, ..call.clone() },
                )
            }
            _ => {
                self.roots.insert(Root::Lambda(closure.method, closure.node));
                self.opaque(call)
            }
        }
    }

    fn call_reference(&mut self, bound: Option<Value<'a>>, mut call: Call<'a>) -> Outcome<'a> {
        if call.name == "new" {
            return match call.callee.class {
                Some(class) => self.construct(class, Instance::default(), &call),
                None => self.new_library_object(&call),
            };
        }
        let takes_all = |&method: &MethodId| {
            let decl = &self.program[method].decl;
            decl.modifiers.is_static && (decl.arity as usize == call.arguments.len() || decl.is_variadic)
        };
        let is_static = match call.callee.owner {
            None => self.candidates(&call).iter().any(takes_all),
            Some(owner) => {
                let first = self.runtime_type(call.argument(0));
                call.callee.role().is_some_and(Role::is_oracle)
                    || first.unboxed().is_some()
                    || self.program.is_subtype(first, Type::library(&owner)) == Some(false)
                    || owner == "java.util.Objects"
            }
        };
        call.receiver = bound.or_else(|| (!is_static && !call.arguments.is_empty()).then(|| call.arguments.remove(0)));
        self.dispatch(&call)
    }
}
