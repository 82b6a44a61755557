//! Spring's test clients: routes a request to its handler, and lets each expectation read its part of the response.

use std::collections::BTreeSet;

use super::calls::{Arguments, Call};
use super::dependence::Use;
use super::heap::{Body, ObjectId};
use super::outputs::Destination;
use super::value::{Data, Value};
use super::{Machine, Outcome};
use crate::flow::routes::{self, Route};
use crate::flow::{Root, edges};
use crate::library::{Mark, Role};
use crate::resolve::{Base, FieldId, MethodId, Place};
use crate::syntax::Name;

#[derive(Debug, Clone, Copy)]
pub enum Web<'a> {
    /// A client, or a request on its way. Without controllers it reaches the application's own.
    Request {
        controllers: Option<Value<'a>>,
        verb: &'a str,
        url: Option<&'a str>,
    },
    /// What a handler returned. The expectation that comes next may read the body only if `reads_body`.
    Response {
        body: Value<'a>,
        reads_body: bool,
    },
    Expectation(Reads<'a>),
    /// A `ResponseEntity`, or its builder.
    Entity(Value<'a>),
}

#[derive(Debug, Clone, Copy)]
pub enum Reads<'a> {
    Nothing,
    Path(&'a str),
    All,
}

impl<'a> Web<'a> {
    pub fn content(&self) -> Value<'a> {
        match *self {
            Web::Request { controllers, .. } => controllers.unwrap_or_default(),
            Web::Response { body: content, .. } | Web::Entity(content) => content,
            Web::Expectation(_) => Value::default(),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn call_web(&mut self, role: Role, call: &Call<'a>) -> Outcome<'a> {
        let receiver = call.receiver.and_then(|receiver| self.web(receiver));
        let controllers = if let Some(Web::Request { controllers, .. }) = receiver { controllers } else { None };
        let path = call.argument(0).text().map_or(Reads::All, Reads::Path);
        let next = match (role, receiver) {
            (Role::Wrap, _) => return self.entity(receiver, call),
            (Role::Perform, _) => return self.perform(controllers, receiver, call),
            (Role::BindControllers, _) => {
                let given = call
                    .arguments
                    .iter()
                    .all(|argument| argument.object().is_some_and(|object| self.instance(object).is_some()));
                let controllers =
                    (given && !call.arguments.is_empty()).then(|| self.make_list(call.arguments.to_vec()));
                Web::Request { controllers, verb: "", url: None }
            }
            (Role::Request, _) => Web::Request { controllers, verb: call.name.as_str(), url: call.argument(0).text() },
            (Role::RequestPath, Some(Web::Request { verb, .. })) => {
                Web::Request { controllers, verb, url: call.argument(0).text() }
            }
            (Role::Expect, Some(response @ Web::Response { body, .. })) => {
                for &expectation in &call.arguments {
                    let reads =
                        if let Some(Web::Expectation(reads)) = self.web(expectation) { reads } else { Reads::All };
                    self.escape(expectation);
                    self.check_body(body, reads, call.place)?;
                }
                response
            }
            (Role::JsonPath, Some(Web::Response { body, .. })) => {
                self.check_body(body, path, call.place)?;
                Web::Response { body, reads_body: false }
            }
            (Role::Begin, Some(Web::Response { body, .. })) => {
                Web::Response { body, reads_body: call.name.starts_with("expectBody") }
            }
            (Role::Assert, Some(response @ Web::Response { body, reads_body })) => {
                self.check_body(body, if reads_body { Reads::All } else { Reads::Nothing }, call.place)?;
                response
            }
            (Role::RequestDetail | Role::StatusSuccess | Role::StatusRedirect | Role::StatusOther, Some(same)) => same,
            (Role::JsonPath, None) => Web::Expectation(path),
            (Role::ResponseHeader | Role::StatusRedirect, _) => Web::Expectation(Reads::Nothing),
            _ => return self.opaque(call),
        };
        if !matches!(role, Role::BindControllers | Role::Expect) {
            call.arguments.iter().for_each(|&argument| self.escape(argument));
        }
        Ok(self.make(Body::Web(next)))
    }

    /// The HTTP verbs that the running test code names anywhere in its files. Any request may be a GET.
    pub fn verbs_in_use(&self) -> Vec<Option<Name>> {
        if self.in_production() {
            return vec![None];
        }
        let files = self.stack.iter().map(|active| self.program.place_in(active.method, Default::default()).file);
        let texts: Vec<String> = files
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|file| self.program[file].source.text.to_lowercase())
            .collect();
        let is_named = |verb: &&str| {
            texts
                .iter()
                .any(|text| ["(", "for", ",", "\"", ")"].iter().any(|after| text.contains(&format!("{verb}{after}"))))
        };
        let others = ["post", "put", "patch", "delete", "head", "options"].into_iter().filter(is_named);
        let uploads = texts.iter().any(|text| text.contains("multipart(")).then_some("post");
        others.chain(uploads).chain(["get"]).map(|verb| Some(verb.into())).collect()
    }

    fn web(&self, value: Value<'a>) -> Option<Web<'a>> {
        if let Body::Web(web) = self[value.object()?].body { Some(web) } else { None }
    }

    fn entity(&mut self, receiver: Option<Web<'a>>, call: &Call<'a>) -> Outcome<'a> {
        let body = match (call.name.as_str(), receiver) {
            ("getBody", Some(entity)) => return Ok(entity.content()),
            (name, _) if name.starts_with("get") || name.starts_with("has") => {
                return self.opaque(&Call { receiver: None, ..call.clone() });
            }
            ("new" | "ok" | "body" | "of" | "ofNullable", _) => call.argument(0),
            _ => Value::default(),
        };
        call.arguments.iter().skip(usize::from(body.data != Data::Unknown)).for_each(|&argument| self.escape(argument));
        Ok(self.make(Body::Web(Web::Entity(body))))
    }

    fn perform(&mut self, controllers: Option<Value<'a>>, receiver: Option<Web<'a>>, call: &Call<'a>) -> Outcome<'a> {
        let Some(Web::Request { verb, url: Some(url), .. }) = self.web(call.argument(0)).or(receiver) else {
            return self.remote(call);
        };
        let given: Option<Vec<ObjectId>> = controllers
            .and_then(|list| self.exact_items(list.object()?))
            .map(|(items, _)| items.iter().filter_map(|item| item.object()).collect());
        let serves = |route: &&Route| {
            given
                .as_ref()
                .is_none_or(|given| given.iter().any(|&object| self.class_of(object) == Some(route.controller)))
        };
        let all = self.flow.routes();
        let Some(route) = routes::find(all.iter().filter(serves), verb, url) else { return self.remote(call) };
        let controller =
            match given.into_iter().flatten().find(|&object| self.class_of(object) == Some(route.controller)) {
                Some(object) => object.into(),
                None => self.bean(Base::Class(route.controller).into(), call.place)?,
            };
        let Some(controller) = controller.object().filter(|&object| self.instance(object).is_some()) else {
            return self.remote(call);
        };
        self.roots.insert(Root::Application);
        let body = match self.expected_status(call).filter(|&status| status != Role::StatusOther) {
            Some(status) => self.serve(route, controller, status, call.place)?,
            // A request that is not known to succeed may be turned away before its handler, or part of the way through.
            None => {
                let attempt = |machine: &mut Self| {
                    machine
                        .serve(route, controller, Role::StatusOther, call.place)
                        .inspect(|&body| machine.escape(body))
                };
                self.maybe(|machine| machine.catching(attempt).inspect(|&thrown| machine.escape(thrown)))?;
                Value::default()
            }
        };
        Ok(self.make(Body::Web(Web::Response { body, reads_body: false })))
    }

    /// Returns the body of the response.
    fn serve(&mut self, route: &Route, controller: ObjectId, status: Role, place: Place) -> Outcome<'a> {
        let program = self.program;
        let is_binder = |&method: &MethodId| {
            program.method_has_mark(method, Mark::Bound) && !program.method_has_mark(method, Mark::Route)
        };
        for binder in program.effective_methods(route.controller).filter(is_binder) {
            let attribute = self.run_handler(controller, binder, place)?;
            self.escape(attribute);
        }
        self.redirects_at = (status == Role::StatusRedirect).then_some(self.stack.len() + 1);
        let returned = self.run_handler(controller, route.handler, place);
        self.redirects_at = None;
        Ok(self.response_body(route, returned?))
    }

    fn run_handler(&mut self, controller: ObjectId, handler: MethodId, place: Place) -> Outcome<'a> {
        let arguments: Arguments<'a> =
            self.program.signature(handler).parameters.iter().map(|&ty| self.supplied(ty)).collect();
        self.roots.extend(edges::bound_classes(self.program, handler));
        self.invoke(handler, Some(controller), &self.internal_call(None, "handle", arguments, place))
    }

    fn response_body(&mut self, route: &Route, returned: Value<'a>) -> Value<'a> {
        let is_body = self.program.class_has_mark(route.controller, Mark::Body)
            || self.program.method_has_mark(route.handler, Mark::Body);
        match self.web(returned).map(|entity| entity.content()).or(is_body.then_some(returned)) {
            Some(body) => {
                self.hand_out(body, self.entries.len().checked_sub(1), Destination::Response);
                body
            }
            None => {
                self.escape(returned);
                Value::default()
            }
        }
    }

    /// The kind of status that the test goes on to expect of this request.
    fn expected_status(&self, call: &Call<'a>) -> Option<Role> {
        let (method, node) = call.source?;
        let resolved = self.program.resolved(method);
        let later = self.program[method]
            .decl
            .numbered_nodes()
            .skip(node.index() + 1)
            .filter_map(|(next, _)| resolved.callee(next)?.role());
        later
            .take_while(|&role| role != Role::Perform)
            .find(|role| matches!(role, Role::StatusSuccess | Role::StatusRedirect | Role::StatusOther))
    }

    fn check_body(&mut self, body: Value<'a>, reads: Reads<'a>, place: Place) -> Outcome<'a, ()> {
        match reads {
            Reads::Nothing => Ok(()),
            Reads::Path(path) if !path.contains("..") && !path.contains(['?', '%', '\'', '(']) => {
                let names: Vec<&str> =
                    path.split(['$', '.', '[', ']']).filter(|name| name.starts_with(char::is_alphabetic)).collect();
                self.check_path(body, &names, place)
            }
            _ => self.check_path(body, &[], place),
        }
    }

    fn check_path(&mut self, value: Value<'a>, names: &[&str], place: Place) -> Outcome<'a, ()> {
        self.spend(1)?;
        self.dependences.mark(value.dependence, Use::Asserted, place);
        let (program, object) = (self.program, value.object());
        let is_renamed = |class| {
            let is_marked = |field: FieldId| {
                program.has_mark(program[field].class, &program[field].decl.modifiers, Mark::Serialized)
            };
            program.class_has_mark(class, Mark::Serialized)
                || program.all_fields(class).any(is_marked)
                || program.all_methods(class).any(|method| program.method_has_mark(method, Mark::Serialized))
        };
        match (object, names.split_first()) {
            (Some(object), Some((name, rest))) if self.class_of(object).is_some_and(|class| !is_renamed(class)) => {
                let inner = self.property(object, name, place)?;
                self.check_path(inner, if inner.object() == Some(object) { &[] } else { rest }, place)
            }
            (Some(object), Some(_)) if self.container(object).is_some_and(|container| !container.is_map()) => self
                .for_each(value, place, &mut |machine, item| machine.check_path(item, names, place).map(|()| item))
                .map(|_| ()),
            _ => {
                self.expose(value, Use::Asserted, place);
                Ok(())
            }
        }
    }
}
