//! Runs a block, one operation after another.

use super::call::{Arguments, Call, Jump, Outcome};
use super::control::{Start, decide, either, maybe, repeat, survive};
use super::host::Host;
use super::state::{State, Variable};
use super::{arrays, fields, objects, operators, statics, unseen};
use crate::domain::{Body, Closure, Data, Origin, Surroundings, Use, Value, numbers};
use crate::ops::{Block, CallSite, Catch, Code, Constant, Form, If, Label, Location, Op, Register, Step, Try};
use crate::resolve::{Base, MethodId};
use crate::syntax::{Literal, Slot};

/// A running method, or a lambda inside one.
pub struct Frame<'a> {
    pub method: MethodId,
    pub code: &'a Code,
    /// Where its registers start.
    pub base: usize,
    /// Of the constants and objects that it makes.
    pub origin: Origin,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn get(&self, state: &State<'a>, register: Register) -> Value<'a> {
        state.registers[self.base + register as usize].value
    }

    #[inline(always)]
    pub fn set(&self, state: &mut State<'a>, register: Register, value: Value<'a>) {
        state.registers[self.base + register as usize].value = value;
    }

    fn surroundings(&self, state: &State<'a>, this: Option<Register>, captures: &[Slot]) -> Surroundings<'a> {
        let captured =
            state.world.arena.alloc_slice_fill_iter(captures.iter().map(|&slot| (slot, self.get(state, slot))));
        let this = this.map(|this| self.get(state, this)).filter(|this| this.data != Data::Unset);
        Surroundings { method: self.method, this, reads: None, captured }
    }
}

pub fn run<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, block: &'a [Step]) -> Outcome<'a, ()> {
    host.spend(block.len())?;
    for step in block {
        host.world.here.span = step.span;
        let (to, value) = match step.op {
            Op::Constant { to, ref constant } => (to, value_of(host, constant).with_origin(frame.origin)),
            Op::Copy { to, from, ty } => (to, frame.get(host, from).converted(ty)),
            Op::Load { to, from } => (to, load(host, frame, from)?),
            Op::Binary { to, operator, left, right } => {
                let (left, right) = (frame.get(host, left), frame.get(host, right));
                (to, operators::binary(host, operator, left, right)?)
            }
            Op::Call { to, ref site } => (to, call(host, frame, site)?),
            Op::Declare { to, from } => {
                let value = from.map_or(Data::Unset.into(), |from| frame.get(host, from));
                host.registers[frame.base + to as usize] = Variable { value, born: host.world.now() };
                continue;
            }
            Op::Assign { to, from } => {
                let (old, new) = (host.registers[frame.base + to as usize], frame.get(host, from));
                (to, host.world.stored(old.born, old.value, new))
            }
            Op::If(ref branch) => {
                let condition = frame.get(host, branch.condition);
                match decide(host, condition).map(|holds| if holds { &branch.then } else { &branch.otherwise }) {
                    Some(side) if side.is_empty() => {}
                    Some(side) => run(host, frame, side)?,
                    None => both_sides(host, frame, branch)?,
                }
                continue;
            }
            Op::Exit(label) => return Err(Jump::Exit(label)),
            Op::Return(value) => {
                return Err(Jump::Return(value.map(|value| frame.get(host, value)).unwrap_or_default()));
            }
            ref op => {
                rarer(host, frame, op)?;
                continue;
            }
        };
        frame.set(host, to, value);
    }
    Ok(())
}

#[inline(never)]
fn rarer<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, op: &'a Op) -> Outcome<'a, ()> {
    let (to, value) = match *op {
        Op::Store { to, from } => return store(host, frame, to, frame.get(host, from)).map(|_| ()),
        Op::Unary { to, operator, operand } => {
            let operand = frame.get(host, operand);
            (to, operand.becoming(numbers::unary(operator, operand.data)))
        }
        Op::Is { to, value, ref ty } => {
            let value = frame.get(host, value);
            (to, value.becoming(Data::truth(operators::is_instance(host, value, **ty))))
        }
        Op::Selects { to, value, label, name } => {
            let (value, label) = (frame.get(host, value), label.map(|label| frame.get(host, label)));
            let known = operators::selects(host, value, label, name);
            (to, host.world.mix(value, label.unwrap_or_default()).becoming(Data::truth(known)))
        }
        Op::Need { value, ref ty } => {
            let value = frame.get(host, value);
            return operators::need(host, value, ty.as_deref().copied());
        }
        Op::Assert(condition) => {
            let condition = frame.get(host, condition);
            host.world.mark(condition, Use::Asserted);
            if condition.origin.has(Origin::FOREIGN) && !host.in_production() {
                unseen::release_logs(host);
            }
            return Ok(());
        }
        Op::Array { to, ref array } => {
            let operands: Vec<Value<'a>> = array.operands.iter().map(|&operand| frame.get(host, operand)).collect();
            (
                to,
                if array.is_listed {
                    arrays::listed(host, array.ty, operands)
                } else {
                    arrays::zeroed(host, array.ty, &operands)?
                },
            )
        }
        Op::Closure { to, lambda, receiver } => {
            let own = &frame.code.lambdas[lambda as usize];
            let surroundings =
                Surroundings { reads: own.reads.as_deref(), ..frame.surroundings(host, receiver, &own.captures) };
            let closure = Body::Closure(host.world.arena.alloc(Closure { lambda, surroundings }));
            (to, host.world.allocate(Base::Lambda.into(), closure).into())
        }
        Op::Initialize => {
            let (this, class) = (frame.get(host, frame.code.this).object(), host.program[frame.method].class);
            return this.map_or(Ok(()), |this| objects::initialize(host, this, class).map(|_| ()));
        }
        Op::Loop(ref round) => return repeat(host, |host| host.spend(1).and_then(|()| run(host, frame, round))),
        Op::Labeled(ref blocks) => return labeled(host, frame, blocks),
        Op::Throw(_) if host.log.muted == Some(host.world.here) => return Ok(()),
        Op::Throw(exception) => {
            host.jumps.last_throw = Some(host.world.here);
            return Err(Jump::Throw(frame.get(host, exception)));
        }
        Op::Try(ref attempt) => return finally(host, frame, attempt),
        _ => unreachable!("`run` handles the common operations"),
    };
    frame.set(host, to, value);
    Ok(())
}

#[inline(always)]
fn value_of<'a>(state: &State<'a>, constant: &'a Constant) -> Value<'a> {
    Value::from(match *constant {
        Constant::Literal(literal) => data_of(state, literal),
        Constant::Text(ref text) => Data::Text(text),
        Constant::Class(ref ty) => Data::Class(ty),
        Constant::Unknown => Data::Unknown,
    })
}

#[inline(always)]
pub fn data_of<'a>(state: &State<'a>, literal: Literal) -> Data<'a> {
    match literal {
        Literal::Null => Data::Null,
        Literal::Bool(value) => Data::Bool(value),
        Literal::Int(value) => Data::Int(value),
        Literal::Long(value) => Data::Long(value),
        Literal::Char(value) => Data::Char(value),
        Literal::Float(value) => Data::Float(value),
        Literal::Double(value) => Data::Double(value),
        Literal::Text(text) => state.world.lasting_text(text.as_str()),
        Literal::TextBlock => Data::Present,
    }
}

#[inline(always)]
fn load<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, location: Location) -> Outcome<'a> {
    match location {
        Location::Field(object, field) => fields::load(host, frame.get(host, object), field),
        Location::Named(object, name) => fields::load_named(host, frame.get(host, object), name),
        Location::Static(field) => statics::load(host, field).map(|value| value.with_origin(frame.origin)),
        Location::Element(array, index) => arrays::load(host, frame.get(host, array), frame.get(host, index)),
        Location::Outer(class) => {
            Ok(objects::enclosing(host, frame.get(host, frame.code.this), host.program[frame.method].class, class))
        }
        Location::Captured(method, slot) => objects::captured(host, frame.get(host, frame.code.this), method, slot),
        Location::Unknown => fields::unknown_part(host, Value::default()),
    }
}

fn store<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, location: Location, value: Value<'a>) -> Outcome<'a> {
    match location {
        Location::Field(object, field) => fields::store(host, frame.get(host, object), Some(field), value),
        Location::Named(object, name) => {
            let object = frame.get(host, object);
            fields::store(host, object, fields::field_named(host, object, name), value)
        }
        Location::Static(field) => statics::store(host, field, value),
        Location::Element(array, index) => arrays::store(host, frame.get(host, array), frame.get(host, index), value),
        Location::Outer(_) | Location::Captured(..) | Location::Unknown => {
            fields::store(host, Value::default(), None, value)
        }
    }
}

#[inline(never)]
fn call<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, site: &'a CallSite) -> Outcome<'a> {
    let receiver = site
        .receiver
        .map(|receiver| frame.get(host, receiver))
        .filter(|receiver| !matches!(receiver.data, Data::Unset));
    let mut call = Call { name: site.name, site, receiver, arguments: Arguments::new(), place: host.world.here };
    site.arguments.iter().for_each(|&argument| call.arguments.push(frame.get(host, argument)));
    match (&site.form, receiver.and_then(Value::object)) {
        (Form::New(captures), _) => {
            let is_inner = site.result.class().is_some_and(|class| host.program[class].is_inner());
            let surroundings = is_inner.then(|| frame.surroundings(host, Some(frame.code.this), captures));
            Ok(objects::create(host, &call, surroundings)?.with_origin(frame.origin))
        }
        (Form::Delegate, Some(this)) => {
            objects::run_constructor(host, this, site.callee.class, site.callee.method, &call.on(None))
        }
        (Form::Constant, _) => Ok(host.dispatch(&call)?.with_origin(frame.origin)),
        _ => host.dispatch(&call),
    }
}

#[inline(never)]
fn both_sides<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, branch: &'a If) -> Outcome<'a, ()> {
    let side = |block: &'a Block| move |host: &mut H| run(host, frame, block).map(|()| Value::default());
    // A side that only fails the test goes first, so that the other is known to run.
    let throws = matches!(branch.otherwise.last(), Some(Step { op: Op::Throw(_), .. }));
    let (first, second) = if throws { (&branch.otherwise, &branch.then) } else { (&branch.then, &branch.otherwise) };
    either(host, side(first), side(second)).map(|_| ())
}

fn labeled<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, blocks: &'a [(Block, Label)]) -> Outcome<'a, ()> {
    let (start, mut ended) = (Start::of(host), Ok(Value::default()));
    for (block, label) in blocks {
        ended = ended.and_then(|done| run(host, frame, block).map(|()| done));
        ended = start.land(host, ended, |jump| matches!(jump, Jump::Exit(target) if target == label));
    }
    ended.map(|_| ())
}

fn finally<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, attempt: &'a Try) -> Outcome<'a, ()> {
    let start = Start::of(host);
    let ended = if attempt.catches.is_empty() { run(host, frame, &attempt.body) } else { handle(host, frame, attempt) };
    if !attempt.finally.is_empty() && !matches!(ended, Err(Jump::Stop(_))) {
        start.resume(host);
        let cleaned = run(host, frame, &attempt.finally);
        start.settle(host);
        cleaned?;
    }
    ended
}

fn handle<'a, H: Host<'a>>(host: &mut H, frame: &Frame<'a>, attempt: &'a Try) -> Outcome<'a, ()> {
    let run_catch = |host: &mut H, catch: &'a Catch, value| {
        host.registers[frame.base + catch.slot as usize] = Variable { value, born: host.world.now() };
        run(host, frame, &catch.body)
    };
    let start = Start::of(host);
    host.jumps.handlers += 1;
    let ended = run(host, frame, &attempt.body);
    let catcher = match ended {
        Err(Jump::Throw(thrown)) => attempt
            .catches
            .iter()
            .map(|catch| (catch, catches(host, catch, thrown)))
            .find(|(_, known)| *known != Some(false)),
        _ => None,
    };
    if !start.has_pending(host) && catcher.is_none_or(|(_, known)| known.is_some()) {
        host.jumps.handlers -= 1;
        return catcher.zip(ended.err()).map_or(ended, |((catch, _), jump)| run_catch(host, catch, jump.value()));
    }
    let reached = survive(host, ended);
    host.jumps.handlers -= 1;
    let mut completes = reached?.is_some();
    let mut thrown = start.take_pending(host, |jump| matches!(jump, Jump::Throw(_)));
    for catch in &attempt.catches {
        let caught: Vec<Value<'a>> =
            thrown.iter().copied().filter(|&one| catches(host, catch, one) != Some(false)).collect();
        if let Some(joined) = caught.into_iter().reduce(|one, other| host.world.join(one, other)) {
            completes |= maybe(host, |host| run_catch(host, catch, joined))?.is_some();
        }
        thrown.retain(|&mut one| catches(host, catch, one) != Some(true));
    }
    thrown.dedup_by(|one, other| one.data == other.data);
    thrown.into_iter().try_for_each(|one| survive::<()>(host, Err(Jump::Throw(one))).map(|_| ()))?;
    start.settle(host);
    if completes { Ok(()) } else { Err(Jump::Gone) }
}

fn catches<'a>(state: &State<'a>, catch: &Catch, thrown: Value<'a>) -> Option<bool> {
    let answers = || {
        catch.types.iter().map(|&ty| {
            if ty.is("java.lang.Throwable") { Some(true) } else { operators::is_instance(state, thrown, ty) }
        })
    };
    if answers().any(|known| known == Some(true)) {
        Some(true)
    } else {
        answers().all(|known| known.is_some()).then_some(false)
    }
}
