//! Atomics, which are containers of one item.

use crate::domain::{Container, Data, ObjectId, Shape, Value, numbers};
use crate::interp::containers::{any_of, change, make};
use crate::interp::control::choose;
use crate::interp::operators::is_identical;
use crate::interp::{Call, Change, Host, Outcome, Reply, State, apply};
use crate::library::Kind;
use crate::resolve::{Primitive, Type};
use crate::syntax::Operator;

pub fn create<'a>(state: &mut State<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let held = held_by(call.site.result);
    let first = call.arguments.first().copied().unwrap_or(Data::zero(held.map(Type::from).unwrap_or_default()).into());
    Reply::total(make(state, call.site.result, Container::new(Shape::Of(Kind::Atomic), vec![first.converted(held)])))
}

pub fn call<'a>(host: &mut dyn Host<'a>, atomic: ObjectId, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (old, name) = (any_of(host, atomic, false), call.name.as_str());
    if !matches!(name, "set" | "lazySet") {
        host.read(atomic);
        host.note(old);
    }
    let plus = |amount: Value<'a>| {
        amount.becoming(numbers::binary(Operator::Add, old.data, amount.data)).with_origin(old.origin)
    };
    let new = match (name, &call.arguments[..]) {
        ("get" | "sum", []) => return Reply::total(old),
        ("intValue", []) => return Reply::total(old.converted(Some(Primitive::Int))),
        ("longValue", []) => return Reply::total(old.converted(Some(Primitive::Long))),
        ("incrementAndGet" | "getAndIncrement" | "increment", []) => plus(Data::Int(1).into()),
        ("decrementAndGet" | "getAndDecrement" | "decrement", []) => plus(Data::Int(-1).into()),
        ("addAndGet" | "getAndAdd" | "add", &[amount]) => plus(amount),
        ("set" | "lazySet" | "getAndSet", &[value]) => value,
        ("updateAndGet" | "getAndUpdate", &[update]) => apply(host, update, &[old])?,
        ("compareAndSet", &[expected, value]) => {
            let known = is_identical(host, old, expected);
            choose(host, known, |host| Ok(set(host, atomic, old, value)), |_| Ok(old))?;
            return Reply::value(Data::truth(known));
        }
        _ => return Ok(Reply::Unmodelled),
    };
    let new = set(host, atomic, old, new);
    Reply::total(if name.starts_with("getAnd") { old } else { new })
}

fn set<'a>(state: &mut State<'a>, atomic: ObjectId, old: Value<'a>, new: Value<'a>) -> Value<'a> {
    let (born, new) = (state.world[atomic].born, new.converted(held_by(state.world[atomic].ty)));
    let held = if old.data.is_surely(new.data) {
        state.world.mix(old, new)
    } else {
        change(state, atomic, Change::Reset(atomic), new);
        new
    };
    let held = if state.world[atomic].has_escaped() {
        state.world.widened(born, old, held)
    } else {
        state.world.stored(born, old, held)
    };
    state.world[atomic].container_mut().into_iter().for_each(|container| container.items = vec![held]);
    new
}

fn held_by(atomic: Type) -> Option<Primitive> {
    match atomic.library_name()?.rsplit('.').next()? {
        "AtomicInteger" => Some(Primitive::Int),
        "AtomicBoolean" => Some(Primitive::Boolean),
        "AtomicReference" | "WeakReference" | "SoftReference" => None,
        _ => Some(Primitive::Long),
    }
}
