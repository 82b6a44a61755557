//! Models of the JDK, assertion libraries, mocks, web clients and injection. A call that none of them knows is unseen.

mod comparisons;
mod fluent;
mod injection;
mod jdk;
mod matchers;
mod mocking;
mod mocks;
mod oracles;
mod properties;
mod reflection;
mod stubs;
mod things;
mod web;

pub use injection::{inject_fields, supplied};
pub use jdk::items_of;
pub use mocks::{Invocation, Mocks};

use crate::domain::Value;
use crate::interp::{Call, Host, Model, Outcome, Reply};
use crate::library::Role;
use crate::resolve::name;
use things::{Thing, Things};

/// The state of all models. Cloning it after the fixtures gives each test its start.
#[derive(Clone, Default)]
pub struct Models<'a> {
    pub things: Things<'a>,
    pub mocks: Mocks<'a>,
    pub beans: injection::Beans<'a>,
}

impl<'a> Model<'a> for Models<'a> {
    fn call(&self, host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
        let (things, mocks) = (&self.things, &self.mocks);
        if host.test.is_some_and(|test| test.file == call.place.file && test.span.contains(call.place.span)) {
            host.log.reached.insert(call.place.span);
            comparisons::note_question(host, things, call);
        } else if call.name == name!("sort") || call.name == name!("sorted") {
            let entry = host.world.entry;
            host.log.sorts.extend(entry);
        }
        if let Some(mock) = call.receiver.and_then(Value::object).and_then(|object| host.world[object].mock) {
            return stubs::call_mock(host, things, mocks, mock as usize, call);
        }
        if let Some(reply) = properties::call(host, things, call)? {
            return Ok(reply);
        }
        let role = match call.receiver.and_then(|receiver| things.of(host, receiver)) {
            Some(Thing::Handle(handle)) => return mocking::call_handle(host, things, mocks, handle, call),
            Some(Thing::Web(_)) => return web::call(host, things, mocks, &self.beans, call),
            Some(Thing::Chain(_)) => call.role().or(Some(Role::Assert)),
            // In production code an assertion, such as Spring's, is a guard.
            _ if call.role().is_some_and(Role::is_oracle) && !host.in_production() => call.role(),
            _ => match jdk::call(host, things, call)? {
                Reply::Unmodelled => call.role(),
                reply => return Ok(reply),
            },
        };
        use Role::*;
        match role {
            None | Some(Pure | Volatile | Ignore | Write | Read | InvocationArgument) => Ok(Reply::Unmodelled),
            Some(
                Request | RequestPath | RequestDetail | BindControllers | Perform | Expect | StatusSuccess
                | StatusRedirect | StatusOther | JsonPath | ResponseHeader | ResponseBody | Wrap | Remote,
            ) => web::call(host, things, mocks, &self.beans, call),
            Some(
                role @ (Mock | Spy | StrictMock | Stub | AnswerValue | AnswerComputed | AnswerThrow | AnswerNothing
                | AnswerFirstArgument | Lenient | Verify | ResetMock),
            ) => mocking::call(host, things, mocks, role, None, call),
            Some(role @ (MatchAny | MatchShallow | MatchEqual | MatchPredicate | MatchProperty | MatchDeep)) => {
                matchers::make(host, things, role, call)
            }
            Some(role @ (Captor | Capture | Captured | AllCaptured)) => matchers::call_captor(host, things, role, call),
            Some(Reflect) => reflection::call(host, call),
            Some(role) if role.is_unfinished() || role == HoldMock => fluent::continue_chain(host, things, role, call),
            Some(role) => oracles::call(host, things, mocks, role, call),
        }
    }
}
