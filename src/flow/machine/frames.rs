//! Runs the project's methods, and notes where test code enters production code.

use super::calls::Call;
use super::heap::ObjectId;
use super::value::{Data, Value};
use super::{Activation, Entry, Frame, Jump, Machine, Outcome, Variable, reasons};
use crate::resolve::{Meaning, MethodId};
use crate::syntax::{Code, MethodKind, NodeId};

pub const MAX_DEPTH: usize = 48;

/// How many of a test's steps one call into production code may take.
const MAX_CALL_STEPS: u32 = 4_000;

/// What the three nodes of a getter cost in doubt.
const GETTER_STEPS: u32 = 6;

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn invoke(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
        if self.entry.is_some() || self.program.is_test_code(method) {
            self.run_method(method, this, call)
        } else {
            self.run_within_limit(method, this, call)
        }
    }

    /// One long call, such as a parse, is given up without giving up the test.
    fn run_within_limit(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
        let give_up = |machine: &mut Self| {
            machine.give_up(&[method], &Call { receiver: this.map(Value::from), ..call.clone() }, reasons::EFFORT)
        };
        if self.too_long == Some(method) {
            return give_up(self);
        }
        let spare = self.steps_left.saturating_sub(MAX_CALL_STEPS);

        let (doubt, mark, first_write) = (self.doubt, self.pending.len(), self.writes.len());
        self.steps_left -= spare;
        let ended = self.run_method(method, this, call);
        self.steps_left += spare;
        if spare == 0 || !matches!(ended, Err(Jump::Stop(reasons::EFFORT))) {
            return ended;
        }
        self.doubt = doubt;
        self.pending.truncate(mark);
        self.writes[first_write..].iter_mut().for_each(|write| write.is_certain = false);
        self.too_long = Some(method);
        give_up(self)
    }

    fn run_method(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
        let decl = &self.program[method].decl;
        if let Some(value) = this.filter(|_| decl.nodes.len() == 3).and_then(|this| self.get_in_place(method, this)) {
            return Ok(value);
        }
        let recurs = !self.is_certain() && self.stack.iter().filter(|active| active.method == method).count() > 1;
        let Some(body) = decl.body().filter(|_| self.stack.len() < MAX_DEPTH && !recurs) else {
            return self.unfollowed(&[method], &Call { receiver: this.map(Value::from), ..call.clone() });
        };
        let arguments = if decl.is_variadic { self.gathered(method, call) } else { &call.arguments[..] };
        let mut ended = self.activate(method, this, call, |machine, frame| {
            for (slot, &argument) in (0..decl.arity).zip(arguments) {
                machine.declare(frame, slot, argument);
            }
            let delegates = || decl.nodes.iter().any(|node| matches!(node.code, Code::Delegate { .. }));
            if let Some(this) = this.filter(|_| decl.kind == MethodKind::Constructor && !delegates()) {
                machine.default_constructor(this, frame.class, call.place)?;
            }
            machine.run_body(frame, body)
        });
        if let Ok(result) = &mut ended {
            match result.data {
                Data::Unset => *result = Value::default(),
                Data::Object(_) | Data::Bool(_) => {}
                _ => *result = result.converted(self.program.signature(method).result),
            }
        }
        ended
    }

    /// A third of all calls are of a plain getter, which needs no frame unless it is where the test enters production code.
    #[inline(always)]
    fn get_in_place(&mut self, method: MethodId, this: ObjectId) -> Option<Value<'a>> {
        let (program, decl) = (self.program, &self.program[method].decl);
        let Code::Return(Some(name)) = decl.nodes[1].code else { return None };
        let Meaning::Field { field, through, is_static: false } = *program.resolved(method).meaning(name) else {
            return None;
        };
        let is_plain = decl.arity == 0 && through == Some(program[method].class) && self.steps_left > GETTER_STEPS;
        (is_plain && (self.entry.is_some() || program.is_test_code(method))).then(|| {
            self.steps_left -= if self.is_certain() { GETTER_STEPS / 2 } else { GETTER_STEPS };
            self.load_from(this, field).converted(program.signature(method).result)
        })
    }

    /// Most methods end with their only `return`, which then needs no jump. Without one the result is unset.
    #[inline(always)]
    fn run_body(&mut self, frame: &Frame<'a>, body: NodeId) -> Outcome<'a> {
        let Code::Block(statements) = &frame.decl.node(body).code else {
            return self.eval(frame, body).map(|_| Data::Unset.into());
        };
        self.take_step()?;
        for &statement in statements {
            if let Code::Return(Some(result)) = frame.decl.node(statement).code {
                self.take_step()?;
                return self.eval(frame, result);
            }
            self.eval(frame, statement)?;
        }
        Ok(Data::Unset.into())
    }

    /// The arguments, with the trailing ones of a variadic method in an array.
    #[inline(never)]
    fn gathered(&mut self, method: MethodId, call: &Call<'a>) -> &'a [Value<'a>] {
        let (mut arguments, count) = (call.arguments.clone(), call.arguments.len());
        if self.program.spreads(method, count, self.argument_type(call, count.saturating_sub(1))) {
            let parameters = &self.program.signature(method).parameters;
            let ty = parameters[parameters.len() - 1];
            let rest =
                arguments.drain(count.min(parameters.len() - 1)..).map(|value| value.converted(ty.element())).collect();
            arguments.push(self.make_array(ty, rest));
        }
        self.arena.alloc_slice_copy(&arguments)
    }

    /// Runs code in a new frame of the method.
    #[inline(always)]
    pub fn activate(
        &mut self,
        method: MethodId,
        this: Option<ObjectId>,
        call: &Call<'a>,
        run: impl FnOnce(&mut Self, &Frame<'a>) -> Outcome<'a>,
    ) -> Outcome<'a> {
        let (program, base, class) = (self.program, self.locals.len(), self.program[method].class);
        let frame = Frame {
            method,
            decl: &program[method].decl,
            resolved: program.resolved(method),
            class,
            file: program[class].file,
            this,
            base,
            is_test: program.is_test_class(class),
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

    #[inline(never)]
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
            fills_in_a_sample: call.name.starts_with("set")
                && self.stack.last().is_some_and(|caller| !self.program[caller.method].decl.returns_nothing()),
        });
    }

    pub fn note_inputs(&mut self, values: &[Value<'a>]) {
        let time = self.entries.len();
        self.inputs.extend(values.iter().flat_map(|value| value.objects()).map(|object| (object, time)));
    }
}
