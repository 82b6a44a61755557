//! Calls into libraries: by the role that the data gives them, by a model of the JDK, or else as opaque.

use super::calls::Call;
use super::dependence::Use;
use super::heap::{Body, ObjectId};
use super::value::{Data, Origin, Value};
use super::{Machine, Outcome, Phase, reasons};
use crate::flow::Root;
use crate::flow::edges::{has_callbacks, reflection};
use crate::library::Role;
use crate::resolve::{Base, Type};
use crate::syntax::{ClassKind, Code};

impl<'a> Machine<'a> {
    /// A call that is static, or whose receiver the machine has no model of.
    pub fn call_library(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let modelled = match call.receiver {
            None => self.call_jdk_static(call)?,
            Some(receiver) => self.call_object_method(receiver, call)?,
        };
        modelled.map_or_else(|| self.call_by_role(call), Ok)
    }

    pub fn call_by_role(&mut self, call: &Call<'a>) -> Outcome<'a> {
        use Role::*;
        let is_chained =
            call.receiver.and_then(Value::object).is_some_and(|object| matches!(self[object].body, Body::Chain { .. }));
        let is_web =
            call.receiver.and_then(Value::object).is_some_and(|object| matches!(self[object].body, Body::Web(_)));
        let Some(role) = call.callee.role().or(is_chained.then_some(Assert)) else { return self.opaque(call) };
        match role {
            Request | RequestPath | RequestDetail | BindControllers | Perform | Expect | StatusSuccess
            | StatusRedirect | StatusOther | JsonPath | ResponseHeader | ResponseBody | Wrap => {
                self.call_web(role, call)
            }
            Begin | Assert if is_web => self.call_web(role, call),
            Mock | Spy | StrictMock | Stub | AnswerValue | AnswerComputed | AnswerThrow | AnswerNothing
            | AnswerFirstArgument | Lenient | Verify | ResetMock => self.call_mocking(role, None, call),
            MatchAny | MatchShallow | MatchEqual | MatchPredicate | MatchProperty | MatchDeep | Captor => {
                Ok(self.make_matcher(role, call))
            }
            Capture | Captured | AllCaptured => self.call_captor(role, call),
            Pure => self.pure(call),
            Volatile => Ok(Value { origin: Origin { is_input: false, is_volatile: true }, ..Data::Present.into() }),
            Ignore
                if !self.is_console_captured && !call.arguments.iter().any(|&argument| self.is_closure(argument)) =>
            {
                Ok(Data::Present.into())
            }
            Remote => self.remote(call),
            Reflect => self.reflect(call),
            Ignore | Write | Read | InvocationArgument => self.opaque(call),
            _ => self.call_oracle(role, call),
        }
    }

    /// A call that may run any part of the application.
    pub fn remote(&mut self, call: &Call<'a>) -> Outcome<'a> {
        self.roots.insert(Root::Application);
        self.roots.extend(self.verbs_in_use().into_iter().map(Root::Requests));
        if self.phase == Phase::Body {
            self.unknown = self.unknown.or(Some((reasons::UNFOLLOWED, call.place)));
        }
        let shared: Vec<Value<'a>> = self.beans.values().copied().chain(self.mock_objects()).collect();
        shared.into_iter().for_each(|value| self.escape(value));
        self.opaque(call)
    }

    fn reflect(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let root =
            call.source.map_or(Some(Root::Reflection(None)), |(method, node)| reflection(self.program, method, node));
        self.roots.extend(root);
        if call.name == "forName" {
            let named = call.argument(0).text().map(|name| {
                self.program
                    .class_ids()
                    .filter(|&class| {
                        name.ends_with(self.program[class].decl.name.as_str())
                            && self.program.binary_name(class) == name
                    })
                    .map(Root::Class)
                    .collect::<Vec<_>>()
            });
            self.roots.extend(named.into_iter().flatten());
        }
        self.opaque(call)
    }

    /// A method that an instance has from a library: from `Object`, `Enum` or `Throwable`, or from a base class.
    pub fn call_inherited(&mut self, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
        let (program, Some(class)) = (self.program, self.class_of(object)) else { return self.call_library(call) };
        let constant = self.instance(object).and_then(|instance| instance.constant);
        let is_plain = || !has_callbacks(program, class);
        Ok(match (call.name.as_str(), &call.arguments[..], constant) {
            ("name" | "toString", [], Some(field)) => Data::Text(program[field].decl.name.as_str()).into(),
            ("ordinal", [], Some(field)) => {
                Data::size(program[program[field].class].fields.iter().position(|&own| own == field)).into()
            }
            ("equals", &[other], _) => self.default_equals(object, other, call.place, 4)?,
            ("hashCode" | "toString", [], _)
                if program[class].decl.has_value_equality
                    || !program[class].decl.modifiers.annotations.is_empty() && is_plain() =>
            {
                self.expose(object.into(), Use::Steered, call.place);
                Data::Present.into()
            }
            ("hashCode" | "toString" | "notify" | "notifyAll", [], _) if is_plain() => Data::Present.into(),
            ("clone", [], _)
                if is_plain()
                    || program[class]
                        .library_supertypes
                        .iter()
                        .all(|name| !name.starts_with("java.util.") || !name.contains("Abstract")) =>
            {
                self.allocate(self[object].ty, self[object].body.clone()).into()
            }
            _ => return self.call_library(call),
        })
    }

    /// What every object has.
    fn call_object_method(&mut self, receiver: Value<'a>, call: &Call<'a>) -> Outcome<'a, Option<Value<'a>>> {
        let ty = self.runtime_type(receiver);
        Ok(match (call.name.as_str(), &call.arguments[..], receiver.object()) {
            _ if call.callee.role().is_some_and(|role| role.is_oracle() || role == Role::Ignore) => None,
            ("getClass", [], _) => {
                Some(receiver.becoming(if ty.class().is_some() { Data::Class(ty) } else { Data::Present }))
            }
            ("equals", &[other], _) if receiver.data.is_known() || other.objects().next().is_none() => {
                Some(self.equals(receiver, other, call.place)?)
            }
            ("hashCode" | "toString", [], Some(_)) => {
                self.expose(receiver, Use::Steered, call.place);
                Some(receiver.becoming(Data::Present))
            }
            _ => None,
        })
    }

    /// `values()` and `valueOf`, which an enum has without declaring them.
    pub fn call_enum_static(&mut self, call: &Call<'a>) -> Outcome<'a, Option<Value<'a>>> {
        let program = self.program;
        let class = call.source.and_then(|(method, node)| match program[method].decl.node(node).code {
            Code::Call { target: Some(target), .. } => program.resolved(method).ty(target).class(),
            _ => Some(program[method].class),
        });
        let Some(class) = class.filter(|&class| program[class].decl.kind == ClassKind::Enum) else { return Ok(None) };
        let mut constants = program[class].fields.iter().copied().filter(|&field| program[field].decl.is_enum_constant);
        Ok(match (call.name.as_str(), call.argument(0).text()) {
            ("values", _) => {
                let items = constants.map(|field| self.load_static(field)).collect::<Result<_, _>>()?;
                Some(self.make_array(Type { base: Base::Class(class), dimensions: 1 }, items))
            }
            ("valueOf", Some(name)) => {
                self.steer(call.argument(0), call.place);
                let field = constants
                    .find(|&field| program[field].decl.name == name)
                    .ok_or_else(|| self.throw("java.lang.IllegalArgumentException"))?;
                Some(self.load_static(field)?)
            }
            _ => None,
        })
    }
}
