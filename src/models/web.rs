//! Spring's test clients: routes a request to its handler, and lets each expectation read its part of the response.

use std::collections::BTreeSet;

use super::fluent::property;
use super::injection::{Beans, bean, supplied};
use super::jdk::iteration::for_each;
use super::mocks::Mocks;
use super::things::{Reads, Thing, Things, Web};
use crate::domain::{Data, Exposure, ObjectId, Use, Value};
use crate::effects::bound_classes;
use crate::effects::routes::{self, Route};
use crate::evidence::{Reason, Unseen};
use crate::interp::control::{catching, maybe};
use crate::interp::{Arguments, Call, Destination, Host, Outcome, Reply, State};
use crate::library::{Mark, Role};
use crate::resolve::{Base, ClassId, MethodId, Program, name};

pub fn call<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    beans: &Beans<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (receiver, Some(role)) = (call.receiver.and_then(|receiver| web(host, things, receiver)), call.role()) else {
        return Ok(Reply::Unmodelled);
    };
    let controllers = if let Some(Web::Request { controllers, .. }) = receiver { controllers } else { None };
    let path = call.argument(0).text().map_or(Reads::All, Reads::Path);
    let next = match (role, receiver) {
        (Role::Wrap, _) => return entity(host, things, receiver, call),
        (Role::Remote, _) => return Ok(remote(host, mocks, beans)),
        (Role::Perform, _) => match perform(host, things, mocks, beans, controllers, receiver, call)? {
            Some(body) => {
                return Reply::value(things.make(host, Thing::Web(Web::Response { body, reads_body: false })));
            }
            None => return Ok(remote(host, mocks, beans)),
        },
        (Role::BindControllers, _) => {
            let are_given =
                !call.arguments.is_empty() && call.arguments.iter().all(|&argument| host.class_of(argument).is_some());
            Web::Request {
                controllers: are_given.then(|| &*host.world.arena.alloc_slice_copy(&call.arguments)),
                verb: "",
                url: None,
            }
        }
        (Role::Request, _) => Web::Request { controllers, verb: call.name.as_str(), url: call.argument(0).text() },
        (Role::RequestPath, Some(Web::Request { verb, .. })) => {
            Web::Request { controllers, verb, url: call.argument(0).text() }
        }
        (Role::Expect, Some(response @ Web::Response { body, .. })) => {
            for &expectation in &call.arguments {
                let reads =
                    if let Some(Web::Expectation(reads)) = web(host, things, expectation) { reads } else { Reads::All };
                check_body(host, things, body, reads)?;
            }
            response
        }
        (Role::JsonPath, Some(Web::Response { body, .. })) => {
            check_body(host, things, body, path)?;
            Web::Response { body, reads_body: false }
        }
        (Role::Begin, Some(Web::Response { body, .. })) => {
            Web::Response { body, reads_body: call.name.starts_with("expectBody") }
        }
        (Role::Assert, Some(response @ Web::Response { body, reads_body })) => {
            let reads_all = reads_body || call.arguments.iter().any(|&argument| host.is_closure(argument));
            check_body(host, things, body, if reads_all { Reads::All } else { Reads::Nothing })?;
            response
        }
        (Role::RequestDetail | Role::StatusSuccess | Role::StatusRedirect | Role::StatusOther, Some(same)) => same,
        (Role::JsonPath, None) => Web::Expectation(path),
        (Role::ResponseHeader | Role::StatusRedirect, _) => Web::Expectation(Reads::Nothing),
        _ => return Ok(Reply::Unmodelled),
    };
    if role != Role::BindControllers {
        call.arguments.iter().for_each(|&argument| host.world.give_away(argument, Exposure::Foreign));
    }
    Reply::total(things.make(host, Thing::Web(next)))
}

/// A test's request may run any part of the application. One that production code makes goes to another server.
fn remote<'a>(state: &mut State<'a>, mocks: &Mocks<'a>, beans: &Beans<'a>) -> Reply<'a> {
    if !state.in_production() {
        let verbs = verbs_in_use(state);
        state.log.unseen.extend(verbs.into_iter().map(|verb| Unseen::Requests(Some(verb.into()))));
        state.doubt(Reason::Unfollowed);
        beans.borrow().values().for_each(|&bean| state.world.escape(bean));
        mocks.all.borrow().iter().for_each(|mock| state.world.escape(mock.object.into()));
    }
    Reply::Unmodelled
}

/// The HTTP verbs that the running test code names anywhere in its files. Any request may be a GET.
fn verbs_in_use(state: &State<'_>) -> Vec<&'static str> {
    let program = state.program;
    let files: BTreeSet<_> = state.stack.iter().map(|active| program[program[active.method].class].file).collect();
    let texts: Vec<String> = files.into_iter().map(|file| program[file].source.text.to_lowercase()).collect();
    let is_named = |verb: &&str| {
        texts
            .iter()
            .any(|text| ["(", "for", ",", "\"", ")"].iter().any(|after| text.contains(&format!("{verb}{after}"))))
    };
    let uploads = texts.iter().any(|text| text.contains("multipart(")).then_some("post");
    ["post", "put", "patch", "delete", "head", "options"]
        .into_iter()
        .filter(is_named)
        .chain(uploads)
        .chain(["get"])
        .collect()
}

fn web<'a>(state: &State<'a>, things: &Things<'a>, value: Value<'a>) -> Option<Web<'a>> {
    if let Thing::Web(web) = things.of(state, value)? { Some(web) } else { None }
}

fn entity<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    receiver: Option<Web<'a>>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let body = match (call.name.as_str(), receiver) {
        ("getBody", Some(Web::Entity(body))) => return Reply::total(body),
        (name, Some(Web::Entity(_))) if name.starts_with("get") || name.starts_with("has") => {
            return Reply::total(crate::interp::unseen::opaque(host, &call.on(None))?);
        }
        (name, _) if name.starts_with("get") || name.starts_with("has") => return Ok(Reply::Unmodelled),
        ("new" | "ok" | "body" | "of" | "ofNullable", _) => call.argument(0),
        _ => Value::default(),
    };
    call.arguments
        .iter()
        .skip(usize::from(body.data != Data::Unknown))
        .for_each(|&argument| host.world.escape(argument));
    Reply::total(things.make(host, Thing::Web(Web::Entity(body))))
}

/// Returns the body of the response, or None if the handler is not known.
fn perform<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    beans: &Beans<'a>,
    given: Option<&[Value<'a>]>,
    receiver: Option<Web<'a>>,
    call: &Call<'a>,
) -> Outcome<'a, Option<Value<'a>>> {
    let Some(Web::Request { verb, url: Some(url), .. }) = web(host, things, call.argument(0)).or(receiver) else {
        return Ok(None);
    };
    let own = |host: &dyn Host<'a>, route: &Route| {
        given.into_iter().flatten().copied().find(|&object| host.class_of(object) == Some(route.controller))
    };
    let all = host.effects.routes(host.program).iter();
    let Some(route) = routes::find(all.filter(|route| given.is_none() || own(host, route).is_some()), verb, url) else {
        return Ok(None);
    };
    let controller =
        own(host, route).map_or_else(|| bean(host, mocks, beans, Base::Class(route.controller).into()), Ok)?;
    let Some(controller) = controller.object().filter(|&object| host.world[object].instance().is_some()) else {
        return Ok(None);
    };
    host.log.unseen.insert(Unseen::Application);
    if let Some(status) = expected_status(host.program, call).filter(|&status| status != Role::StatusOther) {
        return serve(host, things, route, controller, status).map(Some);
    }
    // A request that is not known to succeed may be turned away before its handler, or part of the way through.
    let attempt = |host: &mut dyn Host<'a>| {
        serve(host, things, route, controller, Role::StatusOther).inspect(|&body| host.world.escape(body))
    };
    maybe(host, |host| catching(host, |host| attempt(host)).inspect(|&thrown| host.world.escape(thrown)))?;
    Ok(Some(Value::default()))
}

fn serve<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    route: &Route,
    controller: ObjectId,
    status: Role,
) -> Outcome<'a> {
    let program = host.program;
    let is_binder = |&method: &MethodId| {
        program.method_has_mark(method, Mark::Bound) && !program.method_has_mark(method, Mark::Route)
    };
    for binder in program.effective_methods(route.controller).filter(is_binder) {
        let attribute = run_handler(host, controller, binder)?;
        host.world.escape(attribute);
    }
    host.jumps.expected_prefix = (status == Role::StatusRedirect).then_some((host.stack.len() + 1, "redirect:"));
    let returned = run_handler(host, controller, route.handler);
    host.jumps.expected_prefix = None;
    let returned = returned?;
    let is_body =
        program.class_has_mark(route.controller, Mark::Body) || program.method_has_mark(route.handler, Mark::Body);
    // Which entity it is decides the status.
    let entity = web(host, things, returned).inspect(|_| host.world.steer(returned));
    let Some(body) = (if let Some(Web::Entity(body)) = entity { Some(body) } else { is_body.then_some(returned) })
    else {
        host.world.escape(returned);
        return Ok(Value::default());
    };
    let entry = (host.log.entries.len() as u32).checked_sub(1);
    host.hand_out(body, entry, Destination::Response);
    Ok(body)
}

fn run_handler<'a>(host: &mut dyn Host<'a>, controller: ObjectId, handler: MethodId) -> Outcome<'a> {
    let program = host.program;
    let arguments: Arguments<'a> = program.signature(handler).parameters.iter().map(|&ty| supplied(ty)).collect();
    host.log.unseen.extend(bound_classes(program, handler));
    let call = Call::implicit(name!("handle"), None, &arguments, host.world.here);
    host.invoke(handler, Some(controller), &call)
}

/// The kind of status that the test goes on to expect of this request.
fn expected_status(program: &Program<'_>, call: &Call<'_>) -> Option<Role> {
    let (method, node) = call.site.node?;
    let later = program[method]
        .decl
        .numbered_nodes()
        .skip(node.index() + 1)
        .filter_map(|(next, _)| program.resolved(method).callee(next)?.role());
    later
        .take_while(|&role| role != Role::Perform)
        .find(|role| matches!(role, Role::StatusSuccess | Role::StatusRedirect | Role::StatusOther))
}

fn check_body<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, body: Value<'a>, reads: Reads<'a>) -> Outcome<'a> {
    match reads {
        Reads::Nothing => Ok(body),
        Reads::Path(path) if !path.contains("..") && !path.contains(['?', '%', '\'', '(']) => {
            let names: Vec<&str> =
                path.split(['$', '.', '[', ']']).filter(|name| name.starts_with(char::is_alphabetic)).collect();
            check_path(host, things, body, &names)
        }
        _ => check_path(host, things, body, &[]),
    }
}

fn check_path<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, value: Value<'a>, names: &[&str]) -> Outcome<'a> {
    host.spend(1)?;
    host.world.mark(value, Use::Asserted);
    let is_sequence =
        things.view(host, value).and_then(|view| host.world[view.of].shape()).is_some_and(|shape| !shape.is_map());
    match (value.object(), names.split_first()) {
        (Some(object), Some((name, rest)))
            if host.class_of(value).is_some_and(|class| !is_renamed(host.program, class)) =>
        {
            let inner = property(host, object, name)?;
            check_path(host, things, inner, if inner.object() == Some(object) { &[] } else { rest })
        }
        (_, Some(_)) if is_sequence => {
            for_each(host, things, value, &mut |host, item| check_path(host, things, item, names))
        }
        _ => {
            host.expose(value, Use::Asserted);
            Ok(value)
        }
    }
}

/// Whether its properties may have other names in JSON.
fn is_renamed(program: &Program<'_>, class: ClassId) -> bool {
    program.class_has_mark(class, Mark::Serialized)
        || program
            .all_fields(class)
            .any(|field| program.has_mark(program[field].class, &program[field].decl.modifiers, Mark::Serialized))
        || program.all_methods(class).any(|method| program.method_has_mark(method, Mark::Serialized))
}
