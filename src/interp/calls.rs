//! Decides what a call runs: the project's code, a model, or unseen code.

use super::call::{Call, Jump, Outcome};
use super::control::for_alternatives;
use super::host::{Host, Reply};
use super::targets::{self, Target};
use super::unseen;
use crate::domain::{Body, Data, ObjectId, Value};
use crate::evidence::Reason;
use crate::library::Role;
use crate::ops::Form;
use crate::resolve::MethodId;

pub fn dispatch<'a>(host: &mut impl Host<'a>, call: &Call<'a>) -> Outcome<'a> {
    let callee = &call.site.callee;
    // A team may declare a method of its own to be an assertion.
    if callee.facts.is_some() && callee.method.is_some() {
        return library(host, &call.on(call.receiver.filter(|receiver| !is_test_instance(host, *receiver))));
    }
    let Some(receiver) = call.receiver else { return call_static(host, call) };
    host.world.steer(receiver);
    match receiver.data {
        Data::Object(object) if matches!(call.site.form, Form::Super) => call_super(host, object, call),
        Data::Object(object) => match host.world[object].body {
            _ if host.world[object].mock.is_some() => library(host, call),
            Body::Instance(_) => call_instance(host, object, call),
            Body::Closure(_) => call_lambda(host, object, call),
            _ => library(host, call),
        },
        Data::Either(_) => for_alternatives(host, receiver, |host, one| host.dispatch(&call.on(Some(one)))),
        Data::Null if call.role() != Some(Role::Ignore) => Err(host.null_pointer()),
        data if callee.owner.is_none() && callee.class.is_some() && !data.is_known() => {
            let candidates = targets::candidates(host, call);
            if candidates.is_empty() {
                library(host, call)
            } else {
                unseen::unfollowed(host, &candidates, call, Reason::Unfollowed)
            }
        }
        _ => library(host, call),
    }
}

#[inline(always)]
pub fn call_instance<'a>(host: &mut impl Host<'a>, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
    let Some(class) = host.world[object].class() else { return unseen::opaque(host, call) };
    match targets::in_class(host, class, call) {
        Target::Method(method) => host.invoke(method, Some(object), call),
        Target::Ambiguous(overloads) if !call.role().is_some_and(Role::is_oracle) => {
            unseen::unfollowed(host, &overloads, call, Reason::Unfollowed)
        }
        _ => call_inherited(host, object, call),
    }
}

/// Asks the models, and makes their answer depend on all that they were given and looked at.
pub fn library<'a>(host: &mut impl Host<'a>, call: &Call<'a>) -> Outcome<'a> {
    host.spend(2)?;
    let (outer, newest) =
        ([std::mem::take(&mut host.read), std::mem::take(&mut host.wrote)], host.world.object_ids().next_back());
    let reply = host.ask_model(call);
    let (read, wrote) = (std::mem::replace(&mut host.read, outer[0]), std::mem::replace(&mut host.wrote, outer[1]));
    host.world.here = call.place;
    let result = match reply {
        Ok(Reply::Total(_)) if call.site.is_dropped => return Ok(Value::default()),
        Ok(Reply::Total(result)) => match result.object().filter(|&object| host.world[object].mock.is_none()) {
            // Which object it is depends on no other operand.
            Some(object)
                if call.receiver.and_then(Value::object) == Some(object)
                    && !matches!(host.world[object].body, Body::Instance(_)) =>
            {
                return Ok(call.receiver.unwrap_or(result));
            }
            // A model's own object keeps what it was made of, for the calls that follow to read.
            Some(object) if Some(object) > newest && matches!(host.world[object].body, Body::Modelled(_)) => {
                host.world.keep(object, call.operands().chain([read]));
                return Ok(result);
            }
            _ => result,
        },
        Ok(Reply::Unmodelled) => {
            host.world.steer(read);
            return unseen::library(host, call);
        }
        Ok(Reply::Value(_)) | Err(_) => {
            call.operands().chain([read]).for_each(|operand| host.world.steer(operand));
            let (Reply::Value(result) | Reply::Total(result)) = reply? else { return Ok(Value::default()) };
            if let Some(object) = result
                .object()
                .filter(|&object| Some(object) > newest && matches!(host.world[object].body, Body::Modelled(_)))
            {
                host.world.keep(object, call.operands());
            }
            result
        }
    };
    Ok(call.operands().chain([read, wrote]).fold(result, |result, operand| host.world.mix(result, operand)))
}

fn call_static<'a>(host: &mut impl Host<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (program, candidates) = (host.program, targets::candidates(host, call));
    let is_static = |method: &MethodId| program[*method].decl.modifiers.is_static;
    match call.site.callee.method.or_else(|| targets::choose(host, &candidates, call)) {
        Some(method) if host.replaced.contains(&program[method].class) => {
            unseen::unfollowed(host, &[method], call, Reason::Unfollowed)
        }
        Some(method) if is_static(&method) => host.invoke(method, None, call),
        // The instance that it needs has been lost.
        Some(_) => Err(Jump::Stop(Reason::Unfollowed)),
        None if call.site.callee.owner.is_none() && !candidates.is_empty() => {
            unseen::unfollowed(host, &candidates, call, Reason::Unfollowed)
        }
        None => library(host, call),
    }
}

fn call_super<'a>(host: &mut impl Host<'a>, this: ObjectId, call: &Call<'a>) -> Outcome<'a> {
    let candidates = targets::candidates(host, call);
    match call.site.callee.method.or_else(|| targets::choose(host, &candidates, call)) {
        Some(method) if host.program[method].decl.body().is_some() => host.invoke(method, Some(this), call),
        None if !candidates.is_empty() => unseen::unfollowed(host, &candidates, call, Reason::Unfollowed),
        _ => call_inherited(host, this, call),
    }
}

/// What a test has from its framework's base class says nothing of the test's own fields.
fn call_inherited<'a>(host: &mut impl Host<'a>, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
    match host.world[object].mock {
        Some(_) => unseen::opaque(host, call),
        None if host.instances.contains(&object) && call.name != "getClass" => library(host, &call.on(None)),
        None => library(host, call),
    }
}

fn call_lambda<'a>(host: &mut impl Host<'a>, lambda: ObjectId, call: &Call<'a>) -> Outcome<'a> {
    match call.site.callee.method.filter(|&method| host.program[method].decl.body().is_some()) {
        Some(default) => host.invoke(default, Some(lambda), call),
        None if call.site.callee.method.is_none() && is_composing(&call.name) => library(host, call),
        None => {
            let result = host.call_function(call)?;
            // A lambda's own result type is not known, so only here can it be seen to be unboxed.
            if call.site.result.primitive().is_some() || call.name.contains("As") {
                host.world.steer(result);
            }
            Ok(result.converted(call.site.result.primitive()))
        }
    }
}

fn is_test_instance<'a>(host: &impl Host<'a>, value: Value<'a>) -> bool {
    value.object().is_some_and(|object| host.instances.contains(&object))
}

/// The default methods of the JDK's functional interfaces, and those of `Object`.
fn is_composing(name: &str) -> bool {
    const NAMES: [&str; 12] = [
        "andThen",
        "compose",
        "and",
        "or",
        "negate",
        "reversed",
        "equals",
        "hashCode",
        "toString",
        "getClass",
        "forEach",
        "spliterator",
    ];
    NAMES.contains(&name) || name.starts_with("thenComparing")
}
