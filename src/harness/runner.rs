//! Instances, fixtures, body and teardown.

use bumpalo::Bump;

use super::conclusion::conclude;
use super::rows::{Cell, Rows, provided, provider, rows};
use super::unfollowed::providers;
use crate::domain::{Use, Value};
use crate::effects::Effects;
use crate::evidence::{Doubt, Evidence, Reason, Remark, Throw, Unseen};
use crate::flow::{Expectation, Scan, Test, TestClass, expectations};
use crate::interp::{Activation, Call, Fuel, Host, Interpreter, Jump, Outcome, Phase, State, fields, run_test, unseen};
use crate::library::Mark;
use crate::models::{Models, inject_fields, supplied};
use crate::resolve::{Base, ClassId, FieldId, MethodId, Place, Program};
use crate::syntax::NEW;

/// For a test's body and teardown, shared by its rows, and again for its fixtures.
const FUEL: Fuel = Fuel { exact: 60_000, doubtful: 8_000, too_long: None };

/// The tests of a class are alike, so after this many in a row were too long, the next gets only a short trial.
const LONG_TESTS_BEFORE_A_TRIAL: u32 = 2;
const TRIAL_FUEL: Fuel = Fuel { exact: FUEL.exact / 8, doubtful: FUEL.doubtful / 8, ..FUEL };

/// A test class whose fixtures have run.
pub struct Runner<'a, 'c> {
    class: &'c TestClass,
    state: State<'a>,
    models: Models<'a>,
    /// The static fields that the last test was the first to use.
    new_statics: Vec<FieldId>,
    long_tests_in_a_row: u32,
}

impl<'a, 'c> Runner<'a, 'c> {
    pub fn prepare(
        program: &'a Program<'a>,
        effects: &'a Effects,
        arena: &'a Bump,
        class: &'c TestClass,
        first: &Test,
    ) -> Result<Self, Doubt> {
        let place = Place { file: program[class.class].file, span: program[class.class].decl.name_span };
        let mut models = Models::default();
        models.mocks.has_strict_stubs = class.has_strict_stubs;
        let mut host = Interpreter { state: State::new(program, effects, arena, place, FUEL), model: &models };
        // The framework itself is test code at the bottom of the stack.
        host.stack.push(Activation {
            method: first.method,
            call: place,
            is_test: true,
            is_constructing: false,
            is_plain_setter: false,
        });
        let ended = class
            .instances
            .iter()
            .try_for_each(|&instance| instantiate(&mut host, &models, instance))
            .and_then(|()| run_fixtures(&mut host, class, &class.before));
        ended.map_err(|jump| doubt_of(&host, jump))?;
        host.world.freeze();
        Ok(Self { class, state: host.state, models, new_statics: Vec::new(), long_tests_in_a_row: 0 })
    }

    pub fn run(&mut self, test: &Test) -> Result<Evidence, Doubt> {
        self.keep_statics();
        let (mut evidence, long_before) = (Evidence::default(), self.long_tests_in_a_row);
        let mut fuel = if long_before < LONG_TESTS_BEFORE_A_TRIAL { FUEL } else { TRIAL_FUEL };
        let provided = self.provide(test);
        let (start, models) =
            provided.as_ref().map_or((&self.state, &self.models), |(state, models, _)| (state, models));
        let rows = provided.as_ref().map(|(.., rows)| rows.clone()).or_else(|| rows(start, test.method));
        let is_supplied = rows.is_none();
        for row in rows.unwrap_or_else(|| vec![Vec::new()]) {
            let models = models.clone();
            let mut host = Interpreter { state: start.clone(), model: &models };
            host.fuel = fuel;
            let ended = invocation(&mut host, self.class, test, &row);
            fuel = host.fuel;
            let was_long = fuel.too_long.is_some() || matches!(ended, Err(Jump::Stop(Reason::TooLong)));
            self.long_tests_in_a_row = if was_long { long_before + 1 } else { 0 };
            self.new_statics = host.statics.initialized[self.state.statics.initialized.len()..].to_vec();
            let locals = ended.map_err(|jump| doubt_of(&host, jump))?;
            evidence.absorb(conclude(host.state, &models.mocks, test.method, &locals));
        }
        let second = self.second_throw(test, &evidence);
        evidence.remarks.iter_mut().for_each(|remarks| remarks.extend(second.map(Remark::SecondThrow)));
        evidence.unseen.extend(providers(self.state.program, self.class, test.method).filter(|_| is_supplied));
        Ok(evidence)
    }

    /// What the test would throw without its one `throw` statement, if it reads nothing of that exception.
    fn second_throw(&self, test: &Test, evidence: &Evidence) -> Option<Throw> {
        let (program, mut throws) = (self.state.program, evidence.throws());
        let first = throws.next().filter(|first| throws.next().is_none() && first.is_written(program))?;
        let is_unread = |it: &Expectation| !it.reads_it && it.code.contains(first.call.span);
        if program[test.method].decl.arity > 0 || !expectations(&Scan::new(program, test.method)).iter().any(is_unread)
        {
            return None;
        }
        let models = self.models.clone();
        let mut host = Interpreter { state: self.state.clone(), model: &models };
        (host.fuel, host.log.muted) = (TRIAL_FUEL, Some(first.origin));
        invocation(&mut host, self.class, test, &[]).ok()?;
        host.log.remarks.iter().find_map(Remark::throw).filter(|second| second.is_written(program)).copied()
    }

    /// The state after the test's provider has run, with the rows that it gave.
    fn provide(&self, test: &Test) -> Option<(State<'a>, Models<'a>, Rows<'a>)> {
        provider(self.state.program, self.class.class, test.method)?;
        let models = self.models.clone();
        let mut host = Interpreter { state: self.state.clone(), model: &models };
        host.fuel = FUEL;
        let rows = provided(&mut host, &models, test.method)?;
        Some((host.state, models, rows))
    }

    /// The tests of a class tend to use the same statics, which need then be initialised only once.
    fn keep_statics(&mut self) {
        if !self.new_statics.is_empty() {
            let mut host = Interpreter { state: self.state.clone(), model: &self.models };
            if std::mem::take(&mut self.new_statics).into_iter().all(|field| host.load_static(field).is_ok()) {
                host.world.freeze();
                self.state = host.state;
            }
        }
    }
}

fn doubt_of(state: &State<'_>, jump: Jump<'_>) -> Doubt {
    let reason = if let Jump::Stop(reason) = jump { reason } else { Reason::ExpectedToFail };
    Doubt { reason, place: state.jumps.last_throw.filter(|_| reason == Reason::ExpectedToFail) }
}

fn instantiate<'a>(host: &mut Interpreter<'a, '_>, models: &Models<'a>, class: ClassId) -> Outcome<'a, ()> {
    let program = host.program;
    let constructor = program.constructors(class).iter().copied().min_by_key(|&method| program[method].decl.arity);
    let (call, outer) = (framework_call(host, constructor, &[]), host.instances.last().copied());
    let object = host.construct(class, constructor, outer, &call)?.object().ok_or(Jump::Gone)?;
    host.instances.push(object);
    if host.facts(class).has_callbacks {
        host.log.unseen.insert(Unseen::Callbacks(class));
    }
    inject_fields(host, &models.things, &models.mocks, &models.beans, object)
}

/// The framework supplies whatever arguments the row does not.
fn framework_call<'a>(state: &State<'a>, method: Option<MethodId>, row: &[Value<'a>]) -> Call<'a> {
    let parameters = method.into_iter().flat_map(|method| &state.program.signature(method).parameters);
    let arguments: Vec<Value<'a>> =
        parameters.enumerate().map(|(index, &ty)| row.get(index).copied().unwrap_or(supplied(ty))).collect();
    Call::implicit(*NEW, None, &arguments, state.stack[0].call)
}

fn run_fixtures<'a>(
    host: &mut Interpreter<'a, '_>,
    class: &TestClass,
    fixtures: &[(ClassId, MethodId)],
) -> Outcome<'a, ()> {
    for &(owner, method) in fixtures {
        let this = class.instances.iter().position(|&instance| instance == owner).map(|index| host.instances[index]);
        let call = framework_call(host, Some(method), &[]);
        host.invoke(method, this, &call)?;
    }
    Ok(())
}

/// Returns the test's variables as it leaves them.
fn invocation<'a>(
    host: &mut Interpreter<'a, '_>,
    class: &TestClass,
    test: &Test,
    row: &[Cell<'a>],
) -> Outcome<'a, Vec<Value<'a>>> {
    let program = host.program;
    let row: Vec<Value<'a>> = row.iter().map(|cell| cell.value(host)).collect::<Result<_, _>>()?;
    let call = framework_call(host, Some(test.method), &row).on(host.instances.last().map(|&instance| instance.into()));
    (host.phase, host.test) = (Phase::Body, Some(program.place_in(test.method, program[test.method].decl.span)));
    host.jumps.expects_exception |= test.expects_exception;
    let (ended, locals) = run_test(host, test.method, &call);
    let may_have_thrown = !std::mem::take(&mut host.jumps.pending).is_empty();
    match ended {
        Ok(_) if host.jumps.expects_exception && !may_have_thrown => return Err(Jump::Stop(Reason::ExpectedToFail)),
        // A property's result is its oracle, and a factory's holds its tests.
        Ok(result) if program.signature(test.method).result.base != Base::Void => host.expose(result, Use::Asserted),
        Err(Jump::Throw(thrown)) if host.jumps.expects_exception => host.expose(thrown, Use::Asserted),
        Err(Jump::Gone) if may_have_thrown => {}
        other => _ = other?,
    }
    (host.world.doubt, host.jumps.expects_exception, host.phase) = (0, false, Phase::Teardown);
    run_fixtures(host, class, &class.after)?;
    release_annotated_fields(host);
    Ok(locals)
}

/// A rule or an extension runs around the test, and may do anything with a field that is marked for it.
fn release_annotated_fields(state: &mut State<'_>) {
    const UNDERSTOOD: [Mark; 6] =
        [Mark::Mock, Mark::StrictMock, Mark::Spy, Mark::Captor, Mark::InjectMocks, Mark::Injected];
    let program = state.program;
    for instance in state.instances.clone() {
        for field in state.world[instance].class().into_iter().flat_map(|class| program.instance_fields(class)) {
            let (class, modifiers) = (program[field].class, &program[field].decl.modifiers);
            let is_marked = modifiers.annotations.iter().any(|annotation| annotation.name != "SuppressWarnings");
            if is_marked && !UNDERSTOOD.into_iter().any(|mark| program.has_mark(class, modifiers, mark)) {
                let value = fields::value_of(state, instance, field);
                state.world.escape(value);
                state.world.let_unseen_code_run();
                unseen::release_logs(state);
            }
        }
    }
}
