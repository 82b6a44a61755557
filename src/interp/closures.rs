//! Runs lambdas, method references, and objects that stand in for them.

use super::call::{Call, Jump, Outcome};
use super::control::for_alternatives;
use super::frames::{MAX_DEPTH, activate};
use super::host::Host;
use super::steps::run;
use super::{objects, targets, unseen};
use crate::domain::{Body, Closure, Data, Surroundings, Value};
use crate::evidence::Reason;
use crate::library::Role;
use crate::ops::{CallSite, Form, Runs};
use crate::resolve::{ClassId, MethodId, Place, Program, Type};
use crate::syntax::{MethodKind, Visibility};

/// The one method of each common functional interface.
const FUNCTIONS: [&str; 11] =
    ["apply", "accept", "test", "get", "run", "call", "compare", "execute", "answer", "matches", "applyAsInt"];

pub fn call_function<'a>(host: &mut impl Host<'a>, call: &Call<'a>) -> Outcome<'a> {
    let function = call.receiver.unwrap_or_default();
    host.world.steer(function);
    for_alternatives(host, function, |host, function| {
        let Some(object) = function.object() else {
            return if function.data == Data::Null {
                Err(host.null_pointer())
            } else {
                unseen::opaque(host, &call.on(Some(function)))
            };
        };
        let own = host.world[object].class().filter(|_| host.world[object].mock.is_none());
        match (
            &host.world[object].body,
            own.and_then(|class| functional_method(host.program, class, call.arguments.len())),
        ) {
            (&Body::Closure(closure), _) => call_closure(host, closure, call),
            (_, Some(method)) => host.invoke(method, Some(object), call),
            (Body::Modelled(_), _) => host.dispatch(&call.on(Some(function))),
            _ => unseen::opaque(host, &call.on(Some(function))),
        }
    })
}

fn functional_method(program: &Program<'_>, class: ClassId, arity: usize) -> Option<MethodId> {
    let mut fitting = program.effective_methods(class).filter(|&method| {
        let decl = &program[method].decl;
        let is_only_one = program[class].decl.name.is_empty() && program[method].class == class;
        decl.kind == MethodKind::Method
            && decl.arity as usize == arity
            && decl.modifiers.visibility == Visibility::Public
            && (is_only_one || FUNCTIONS.contains(&decl.name.as_str()))
    });
    fitting.next().filter(|_| fitting.next().is_none())
}

fn call_closure<'a>(host: &mut impl Host<'a>, closure: &'a Closure<'a>, call: &Call<'a>) -> Outcome<'a> {
    let Surroundings { method, this, captured, .. } = closure.surroundings;
    let code = host.code(method);
    let lambda = &code.lambdas[closure.lambda as usize];
    host.spend(2)?;
    match &lambda.runs {
        _ if host.stack.len() >= MAX_DEPTH => Err(Jump::Stop(Reason::TooLong)),
        Runs::Body(parameters, body) => activate(host, method, code, this, call, |host, frame| {
            captured.iter().for_each(|&(slot, value)| frame.set(host, slot, value));
            for (index, slot) in parameters.clone().enumerate() {
                let ty = host.program.resolved(method).locals[slot as usize].primitive();
                frame.set(host, slot, call.argument(index).converted(ty));
            }
            run(host, frame, body)
        }),
        Runs::Reference(site) => {
            let place: Place = host.program.place_in(method, lambda.span);
            let here = std::mem::replace(&mut host.world.here, place);
            let result = call_reference(
                host,
                this,
                Call { name: site.name, site, receiver: None, arguments: call.arguments.clone(), place },
            );
            host.world.here = here;
            result
        }
    }
}

fn call_reference<'a>(host: &mut impl Host<'a>, bound: Option<Value<'a>>, mut call: Call<'a>) -> Outcome<'a> {
    let CallSite { callee, form, .. } = call.site;
    if matches!(form, Form::New(_)) {
        return objects::create(host, &call, None);
    }
    let takes_all = |&method: &MethodId| {
        let decl = &host.program[method].decl;
        decl.modifiers.is_static && (decl.arity as usize == call.arguments.len() || decl.is_variadic)
    };
    let is_static = match callee.owner {
        None => targets::candidates(host, &call).iter().any(takes_all),
        Some(owner) => {
            let (first, owner) = (host.runtime_type(call.argument(0)), Type::library(&owner));
            let is_of_box = first.unboxed().is_some()
                && !call.name.ends_with("Value")
                && call.name != "compareTo"
                && !owner.is("java.lang.Object");
            call.role().is_some_and(Role::is_oracle)
                || is_of_box
                || call.name == "valueOf"
                || owner.is("java.util.Objects")
                || host.program.is_subtype(first, owner) == Some(false)
        }
    };
    call.receiver = bound.or_else(|| (!is_static && !call.arguments.is_empty()).then(|| call.arguments.remove(0)));
    host.dispatch(&call)
}
