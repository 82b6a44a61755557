//! Decides what a call runs, and runs the project's methods and lambdas.

use smallvec::SmallVec;

use super::heap::{Body, Closure, Instance, ObjectId};
use super::value::{Data, Value};
use super::{Activation, Entry, Frame, Jump, Machine, Outcome, Variable, reasons};

use crate::flow::Root;
use crate::library::Role;
use crate::resolve::{Callee, Choice, ClassId, Meaning, MethodId, Place, Type};
use crate::syntax::{Code, MethodKind, Name, NodeId};

const MAX_DEPTH: usize = 48;
/// How many of a test's steps one call into production code may take.
const MAX_CALL_STEPS: u32 = 4_000;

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
    pub fn eval_call(&mut self, frame: &Frame<'a>, id: NodeId, is_dropped: bool) -> Outcome<'a> {
        let Code::Call { target, name, ref arguments } = frame.decl.node(id).code else { return Ok(Value::default()) };
        let receiver = match target {
            Some(target) if matches!(frame.resolved.meaning(target), Meaning::Type) => None,
            Some(target) => Some(self.eval(frame, target)?),
            None => frame
                .resolved
                .callee(id)
                .and_then(|callee| self.enclosing_instance(frame.this, callee.class).object())
                .map(Value::from),
        };
        let mut call = self.written_call(frame, id, name);
        (call.receiver, call.is_dropped) = (receiver, is_dropped);
        self.eval_arguments(frame, arguments, &mut call)?;
        match target.map(|target| &frame.decl.node(target).code).zip(receiver.and_then(Value::object)) {
            Some((Code::Super(_), this)) => {
                match call.callee.method.or_else(|| self.choose_in(call.callee.class?, &call)) {
                    Some(method) => self.invoke(method, Some(this), &call),
                    None => self.call_inherited(this, &call),
                }
            }
            _ => self.dispatch(&call),
        }
    }

    /// A call in source, still without its receiver and arguments.
    #[inline]
    pub fn written_call(&self, frame: &Frame<'a>, id: NodeId, name: Name) -> Call<'a> {
        let callee = frame.resolved.callee(id).unwrap_or(&NO_CALLEE);
        let (source, place, result) = (Some((frame.method, id)), self.place(frame, id), frame.resolved.ty(id));
        Call { name, callee, receiver: None, arguments: Arguments::new(), source, place, result, is_dropped: false }
    }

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
            Data::Either(_) => self.for_alternatives(receiver, |machine, one| machine.dispatch(&call.on(one))),
            Data::Null if call.callee.role() != Some(Role::Ignore) => Err(self.throw("java.lang.NullPointerException")),
            Data::Object(object) => self.call_object(object, call),
            _ if call.callee.owner.is_none() && call.callee.class.is_some() && !receiver.data.is_known() => {
                self.unfollowed(&self.candidates(call), call)
            }
            _ => self.call_scalar(receiver, call),
        }
    }

    /// The project's methods that the call may mean, before dispatch.
    fn candidates(&self, call: &Call<'a>) -> SmallVec<[MethodId; 4]> {
        match (call.callee.method, call.callee.class) {
            (Some(method), _) => SmallVec::from_slice(&[method]),
            (None, class) => class.map(|class| self.program.methods_named(class, call.name)).unwrap_or_default(),
        }
    }

    fn call_static(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let candidates = self.candidates(call);
        match self.choose(&candidates, call).filter(|&method| self.program[method].decl.modifiers.is_static) {
            Some(method) => self.invoke(method, None, call),
            None if call.callee.owner.is_none() && !candidates.is_empty() => self.unfollowed(&candidates, call),
            None => self.call_library(call),
        }
    }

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
        let declared = call.callee.method.filter(|&method| self.program.inherits(class, self.program[method].class));
        let chosen =
            declared.or_else(|| self.choose_in(class, call)).map(|method| self.program.dispatch(class, method));
        match chosen.filter(|&method| self.program[method].decl.body().is_some()) {
            Some(method) => self.invoke(method, Some(object), call),
            None => {
                let mut fitting = self.program.methods_named(class, call.name);
                fitting.retain(|method| {
                    self.program[*method].decl.arity as usize == call.arguments.len()
                        && self.program[*method].decl.body().is_some()
                });
                if fitting.len() > 1 && call.callee.facts.is_none_or(|facts| !facts.role.is_oracle()) {
                    self.unfollowed(&fitting, call)
                } else {
                    self.call_inherited(object, call)
                }
            }
        }
    }

    fn choose_in(&self, class: ClassId, call: &Call<'a>) -> Option<MethodId> {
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
        let written = call.source.and_then(|(method, node)| match &self.program[method].decl.node(node).code {
            Code::Call { arguments, .. } | Code::New { arguments, .. } | Code::Delegate { arguments, .. } => {
                Some(self.program.resolved(method).ty(*arguments.get(index)?))
            }
            _ => None,
        });
        written.filter(|ty| !ty.is_unknown()).unwrap_or_else(|| self.runtime_type(call.argument(index)))
    }

    pub fn invoke(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
        let spare = self.steps_left.saturating_sub(MAX_CALL_STEPS);
        if self.entry.is_some() || spare == 0 || self.program.is_test_code(method) {
            return self.run_method(method, this, call);
        }
        // One long call, such as a parse, is given up without giving up the test.
        let (doubt, mark, first_write) = (self.doubt, self.pending.len(), self.writes.len());
        self.steps_left -= spare;
        let ended = self.run_method(method, this, call);
        self.steps_left += spare;
        if !matches!(ended, Err(Jump::Stop(reasons::EFFORT))) {
            return ended;
        }
        self.doubt = doubt;
        self.pending.truncate(mark);
        self.writes[first_write..].iter_mut().for_each(|write| write.is_certain = false);
        self.give_up(&[method], &Call { receiver: this.map(Value::from), ..call.clone() }, reasons::EFFORT)
    }

    fn run_method(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
        let decl = &self.program[method].decl;
        let recurs = !self.is_certain() && self.stack.iter().filter(|active| active.method == method).count() > 1;
        let Some(body) = decl.body().filter(|_| self.stack.len() < MAX_DEPTH && !recurs) else {
            return self.unfollowed(&[method], &Call { receiver: this.map(Value::from), ..call.clone() });
        };
        let gathered = decl.is_variadic.then(|| self.gathered(method, call));
        let arguments = gathered.as_ref().unwrap_or(&call.arguments);
        let result = self.activate(method, this, call, |machine, frame| {
            for (slot, &argument) in (0..decl.arity).zip(arguments) {
                machine.declare(frame, slot, argument);
            }
            let delegates = || decl.nodes.iter().any(|node| matches!(node.code, Code::Delegate { .. }));
            if let Some(this) = this.filter(|_| decl.kind == MethodKind::Constructor && !delegates()) {
                machine.default_constructor(this, machine.program[method].class, call.place)?;
            }
            machine.eval(frame, body).map(|_| Data::Unset.into())
        })?;
        Ok(if result.data == Data::Unset {
            Value::default()
        } else {
            result.converted(self.program.signature(method).result)
        })
    }

    /// The arguments, with the trailing ones of a variadic method in an array.
    fn gathered(&mut self, method: MethodId, call: &Call<'a>) -> Arguments<'a> {
        let (mut arguments, count) = (call.arguments.clone(), call.arguments.len());
        if self.program.spreads(method, count, self.argument_type(call, count.saturating_sub(1))) {
            let parameters = &self.program.signature(method).parameters;
            let ty = parameters[parameters.len() - 1];
            let rest =
                arguments.drain(count.min(parameters.len() - 1)..).map(|value| value.converted(ty.element())).collect();
            arguments.push(self.make_array(ty, rest));
        }
        arguments
    }

    /// Runs code in a new frame of the method.
    pub fn activate(
        &mut self,
        method: MethodId,
        this: Option<ObjectId>,
        call: &Call<'a>,
        run: impl FnOnce(&mut Self, &Frame<'a>) -> Outcome<'a>,
    ) -> Outcome<'a> {
        let (program, base) = (self.program, self.locals.len());
        let frame = Frame {
            method,
            decl: &program[method].decl,
            resolved: program.resolved(method),
            file: program[program[method].class].file,
            this,
            base,
            is_test: program.is_test_code(method),
        };
        let enters = !frame.is_test && self.entry.is_none();
        if enters {
            self.begin_entry(method, this, call);
        } else if frame.is_test && self.in_production() {
            self.hand_to_fake(call);
        }
        self.locals.resize(base + frame.decl.locals.len(), Variable { value: Data::Unset.into(), born: self.clock });
        let is_constructing = !frame.is_test
            && (frame.decl.kind != MethodKind::Method
                || self.stack.last().is_some_and(|caller| caller.is_constructing));
        self.stack.push(Activation { method, call: call.place, is_test: frame.is_test, is_constructing });
        let result = self.landing(|jump| matches!(jump, Jump::Return(_)), |machine| run(machine, &frame));
        self.stack.pop();
        self.locals.truncate(base);
        if let Some(entry) = self.entry.take_if(|_| enters) {
            self.entries[entry].result = result.unwrap_or_default();
        }
        result
    }

    fn begin_entry(&mut self, method: MethodId, receiver: Option<ObjectId>, call: &Call<'a>) {
        let own = self.test.map(|test| self.program.place_in(test, self.program[test].decl.span));
        let mut calls = self.stack.iter().map(|active| active.call).chain([call.place]).rev();
        let in_test =
            calls.find(|place| own.is_some_and(|own| own.file == place.file && own.span.contains(place.span)));
        if call.name != "equals" {
            self.note_inputs(&call.arguments);
        }
        self.entry = Some(self.entries.len());
        self.entries.push(Entry {
            call: in_test.unwrap_or(call.place),
            method,
            receiver,
            result: Value::default(),
            phase: self.phase,
        });
    }

    pub fn note_inputs(&mut self, values: &[Value<'a>]) {
        let time = self.entries.len();
        self.inputs.extend(values.iter().flat_map(|value| value.objects()).map(|object| (object, time)));
    }

    fn call_closure(&mut self, closure: &Closure<'a>, call: &Call<'a>) -> Outcome<'a> {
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
                self.call_reference(
                    closure.this,
                    Call { name, callee, receiver: None, source: None, place, ..call.clone() },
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

static NO_CALLEE: Callee = Callee { method: None, class: None, owner: None, facts: None };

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
