//! Runs the tests of a class as its framework would: instances, fixtures, body and teardown.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bumpalo::Bump;

use super::calls::Arguments;
use super::dependence::Use;
use super::heap::{Instance, ObjectId};
use super::targets::Targets;
use super::value::Value;
use super::{Activation, Jump, MAX_STEPS, Machine, Outcome, Phase, reasons};

use crate::flow::{Flow, Root, Test, TestClass, TestFacts};
use crate::library::Mark;
use crate::resolve::{Base, Callee, ClassId, FieldId, MethodId, Place};
use crate::syntax::MethodKind;

/// The facts of each test, in order. The fixtures are interpreted once.
pub fn run(flow: &Flow<'_>, class: &TestClass) -> Vec<TestFacts> {
    let (arena, targets) = (Bump::new(), Targets::default());
    let mut prepared = Machine::new(flow, &arena, &targets);
    let ready = contained(|| prepared.prepare(class));
    let facts = |test: &Test| {
        if test.is_disabled {
            return TestFacts { unknown: Some(reasons::SKIPPED), ..TestFacts::default() };
        }
        ready
            .and_then(|()| contained(|| prepared.fork().test(class, test)))
            .unwrap_or_else(|jump| unfollowed(flow, class, test, jump))
    };
    class.tests.iter().map(facts).collect()
}

/// A fault of ours in one test must not cost a commit hook the verdicts of all the others.
fn contained<'a, T>(run: impl FnOnce() -> Outcome<'a, T>) -> Outcome<'a, T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or(Err(Jump::Stop(reasons::INTERNAL)))
}

/// The facts of a test that could not be followed to its end: it may run and notice all that it can reach.
fn unfollowed(flow: &Flow<'_>, class: &TestClass, test: &Test, jump: Jump<'_>) -> TestFacts {
    let program = &flow.program;
    let reason = if let Jump::Stop(reason) = jump { reason } else { reasons::DISAGREES };
    let mut roots: Vec<Root> = class
        .before
        .iter()
        .chain(&class.after)
        .map(|&(_, method)| method)
        .chain([test.method])
        .map(Root::Method)
        .collect();
    for &instance in &class.instances {
        let declared =
            program[instance].ancestors.iter().flat_map(|&ancestor| program[ancestor].methods.iter().copied());
        roots.extend(declared.filter(|&method| program[method].decl.kind != MethodKind::Method).map(Root::Method));
        roots.push(Root::Instance(instance));
        let annotated =
            program.instance_fields(instance).filter(|&field| !program[field].decl.modifiers.annotations.is_empty());
        let is_real =
            |&field: &FieldId| !program.has_mark(program[field].class, &program[field].decl.modifiers, Mark::Mock);
        roots.extend(
            annotated.filter(is_real).filter_map(|field| program.field_type(field).class()).map(Root::Instance),
        );
    }
    roots.extend(providers(flow, class, test.method));
    TestFacts { unknown: Some(reason), unfollowed: roots, ..TestFacts::default() }
}

/// The methods that may supply the arguments of a test or of its class.
fn providers<'f>(flow: &'f Flow<'_>, class: &'f TestClass, test: MethodId) -> impl Iterator<Item = Root> + 'f {
    let program = &flow.program;
    let has_parameters = program[test].decl.arity > 0 || program.class_has_mark(class.class, Mark::Extension);
    let methods =
        class.instances.iter().filter(move |_| has_parameters).flat_map(|&instance| program.all_methods(instance));
    let is_provider = move |&method: &MethodId| {
        let decl = &program[method].decl;
        decl.arity == 0
            && !decl.returns_nothing()
            && (decl.modifiers.is_static && program[test].decl.arity > 0
                || program.method_has_mark(method, Mark::Callback))
    };
    methods.filter(is_provider).map(Root::Method)
}

impl<'a> Machine<'a> {
    fn prepare(&mut self, class: &TestClass) -> Outcome<'a, ()> {
        let Some(first) = class.tests.first() else { return Ok(()) };
        let place = Place { file: self.program[class.class].file, span: self.program[class.class].decl.name_span };
        // The framework itself is test code at the bottom of the stack.
        self.stack.push(Activation { method: first.method, call: place, is_test: true, is_constructing: false });
        self.mocks.has_strict_stubs = class.has_strict_stubs;
        for &instance in &class.instances {
            let object = self.instantiate(instance, place)?;
            self.instances.push(object);
            self.inject_fields(object, instance, place)?;
        }
        self.run_fixtures(class, &class.before, place)
    }

    fn instantiate(&mut self, class: ClassId, place: Place) -> Outcome<'a, ObjectId> {
        let constructor =
            self.program.constructors(class).iter().copied().min_by_key(|&method| self.program[method].decl.arity);
        let mut call = self.internal_call(None, "new", self.arguments_for(constructor), place);
        call.callee = self.arena.alloc(Callee { method: constructor, class: Some(class), ..Callee::default() });
        let instance = Instance { outer: self.instances.last().copied(), ..Instance::default() };
        self.construct(class, instance, &call)?.object().ok_or(Jump::Gone)
    }

    fn arguments_for(&self, method: Option<MethodId>) -> Arguments<'a> {
        method
            .into_iter()
            .flat_map(|method| &self.program.signature(method).parameters)
            .map(|&ty| self.supplied(ty))
            .collect()
    }

    fn run_fixtures(&mut self, class: &TestClass, fixtures: &[(ClassId, MethodId)], place: Place) -> Outcome<'a, ()> {
        for &(owner, method) in fixtures {
            let this =
                class.instances.iter().position(|&instance| instance == owner).map(|index| self.instances[index]);
            self.invoke(method, this, &self.internal_call(None, "fixture", self.arguments_for(Some(method)), place))?;
        }
        Ok(())
    }

    fn test(mut self, class: &TestClass, test: &Test) -> Outcome<'a, TestFacts> {
        let place = self.stack[0].call;
        (self.phase, self.test, self.steps_left, self.too_long) = (Phase::Body, Some(test.method), MAX_STEPS, None);
        self.roots.extend(providers(self.flow, class, test.method));
        let variables = self.body(test, place)?;
        self.phase = Phase::Teardown;
        self.run_fixtures(class, &class.after, place)?;
        self.release_rules(class);
        Ok(self.conclude(class, test, &variables))
    }

    /// Returns the test's variables as it leaves them.
    fn body(&mut self, test: &Test, place: Place) -> Outcome<'a, Vec<Value<'a>>> {
        let (decl, mut variables) = (&self.program[test.method].decl, Vec::new());
        let call = self.internal_call(None, "test", self.arguments_for(Some(test.method)), place);
        self.expects_exception |= test.expects_exception;
        let ended = self.activate(test.method, self.instances.last().copied(), &call, |machine, frame| {
            (0..decl.arity).for_each(|slot| machine.declare(frame, slot, call.argument(slot as usize)));
            let ended = decl.body().map_or(Ok(Value::default()), |body| machine.eval(frame, body));
            variables = machine.snapshot(frame).to_vec();
            ended
        });
        let may_have_thrown = !std::mem::take(&mut self.pending).is_empty();
        match ended {
            Ok(_) if self.expects_exception && !may_have_thrown => return Err(Jump::Stop(reasons::DISAGREES)),
            // A property's result is its oracle, and a factory's holds its tests.
            Ok(result) if self.program.signature(test.method).result.base != Base::Void => {
                self.expose(result, Use::Asserted, place)
            }
            Err(Jump::Throw(_)) if self.expects_exception => {}
            Err(Jump::Gone) if may_have_thrown => {}
            other => drop(other?),
        }
        (self.doubt, self.expects_exception) = (0, false);
        Ok(variables)
    }

    /// A rule or an extension of the project's own runs around the test, and may check anything that it holds.
    fn release_rules(&mut self, class: &TestClass) {
        let program = self.program;
        for (index, &instance) in class.instances.iter().enumerate() {
            let is_rule =
                |&field: &FieldId| program.has_mark(program[field].class, &program[field].decl.modifiers, Mark::Rule);
            for field in program.instance_fields(instance).filter(is_rule) {
                self.escape(self.field_value(self.instances[index], field));
            }
        }
    }
}
