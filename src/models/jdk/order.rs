//! The comparators that `java.util.Comparator` puts together.

use super::super::things::{Order, Thing, Things};
use super::equality::compare;
use crate::domain::{Data, Value};
use crate::interp::{Call, Host, Outcome, Reply, apply};
use crate::resolve::library_type;

pub fn create<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    match (call.name.as_str(), &call.arguments[..]) {
        ("naturalOrder", []) => make(host, things, Order::Natural),
        ("reverseOrder", []) => make(host, things, Order::Reversed(&Order::Natural)),
        ("comparing" | "comparingInt" | "comparingLong", &[key]) => make(host, things, Order::By(key)),
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    order: &'a Order<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    match (call.name.as_str(), &call.arguments[..]) {
        ("reversed", []) => make(host, things, Order::Reversed(order)),
        ("compare" | "apply", &[left, right]) => {
            Reply::value(run(host, order, left, right)?.map_or(Data::Present, |order| Data::Int(order as i32)))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

fn make<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, order: Order<'a>) -> Outcome<'a, Reply<'a>> {
    let order = Thing::Order(host.world.arena.alloc(order));
    Reply::value(things.make_as(host, library_type!("java.util.Comparator"), order))
}

fn run<'a>(host: &mut dyn Host<'a>, order: &Order<'a>, left: Value<'a>, right: Value<'a>) -> Outcome<'a, Option<i64>> {
    match *order {
        Order::Natural => compare(host, Data::Null.into(), left, right),
        Order::Reversed(inner) => run(host, inner, right, left),
        Order::By(key) => {
            let (left, right) = (apply(host, key, &[left])?, apply(host, key, &[right])?);
            compare(host, Data::Null.into(), left, right)
        }
    }
}
