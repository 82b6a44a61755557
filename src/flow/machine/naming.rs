//! How a test can name an object after its body has run, and see one of its fields.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::heap::ObjectId;
use super::value::Value;
use crate::flow::{Unchecked, View};
use crate::resolve::{ClassId, FieldId, MethodId, Place, Type};
use crate::syntax::Name;

/// How many fields may lie between a test's variable and the written object.
const MAX_PATH: usize = 3;

pub struct Names {
    viewer: ClassId,
    routes: FxHashMap<ObjectId, Route>,
}

#[derive(Clone)]
struct Route {
    variable: Name,
    declared: Type,
    scope_end: u32,
    /// Each object on the way, with the field that leads on from it.
    steps: SmallVec<[(ObjectId, FieldId); MAX_PATH]>,
    /// A container lies on the way, so no chain of getters names the object.
    is_indirect: bool,
}

impl<'a> Machine<'a> {
    /// The shortest route to each object from the test's variables and fields.
    pub fn names(&self, viewer: ClassId, test: MethodId, variables: &[Value<'a>]) -> Names {
        let program = self.program;
        let start = |variable, declared, scope_end| Route {
            variable,
            declared,
            scope_end,
            steps: SmallVec::new(),
            is_indirect: false,
        };
        let locals = program[test].decl.locals.iter().zip(&program.resolved(test).locals).zip(variables);
        let mut open: VecDeque<(Value<'a>, Route)> =
            locals.map(|((local, &ty), &value)| (value, start(local.name, ty, local.scope_end))).collect();
        for &instance in self.instances.iter().rev() {
            let fields = self.class_of(instance).into_iter().flat_map(|class| program.all_fields(class));
            let value =
                |field: FieldId| self.statics.get(&field).copied().unwrap_or_else(|| self.field_value(instance, field));
            open.extend(
                fields
                    .map(|field| (value(field), start(program[field].decl.name, program.field_type(field), u32::MAX))),
            );
        }
        let mut routes: FxHashMap<ObjectId, Route> = FxHashMap::default();
        while let Some((value, route)) = open.pop_front() {
            let Some(object) =
                value.object().filter(|object| !routes.contains_key(object) && !self.instances.contains(object))
            else {
                continue;
            };
            match self.instance(object) {
                Some(instance) if route.steps.len() < MAX_PATH => open.extend(
                    instance.fields.iter().filter(|(_, inner)| inner.object().is_some()).map(|&(field, inner)| {
                        (
                            inner,
                            Route {
                                steps: route.steps.iter().copied().chain([(object, field)]).collect(),
                                ..route.clone()
                            },
                        )
                    }),
                ),
                Some(_) => {}
                None => self.contents(object, |inner| {
                    open.extend(inner.object().map(|_| (inner, Route { is_indirect: true, ..route.clone() })))
                }),
            }
            routes.insert(object, route);
        }
        Names { viewer, routes }
    }

    /// The test's variable for an object that it holds directly.
    pub fn variable_of(&self, names: &Names, object: ObjectId) -> Option<String> {
        names
            .routes
            .get(&object)
            .filter(|route| route.steps.is_empty() && !route.is_indirect)
            .map(|route| route.variable.to_string())
    }

    /// None if, after the call, the test cannot reach the object or has no observer of the field.
    pub fn observe(&self, names: &Names, object: Option<ObjectId>, field: FieldId, call: Place) -> Option<Unchecked> {
        let Some(object) = object else { return self.observe_static(names, field) };
        let route = names.routes.get(&object).filter(|route| route.scope_end >= call.span.end)?;
        let mut steps: Vec<(ObjectId, FieldId)> = route.steps.iter().copied().chain([(object, field)]).collect();
        let (mut receiver, mut declared) = (route.variable.to_string(), route.declared);
        let mut delegated = None;
        // Follow getters as far as they go. Failing that, use the last object on the way that shows the field.
        while let Some(&(holder, next)) = steps.first() {
            let view = View { class: self.class_of(holder)?, declared, viewer: names.viewer };
            let observers = self.flow.observers(view, &steps.iter().map(|&(_, field)| field).collect::<Vec<_>>());
            let is_named = !route.is_indirect || steps.len() == route.steps.len() + 1 && declared.class().is_some();
            if !observers.is_empty() && is_named {
                delegated = Some(Unchecked { field, receiver: Some(receiver.clone()), observers });
            }
            let Some((accessor, ty)) = self.flow.accessor(view, next).filter(|_| !route.is_indirect) else { break };
            (receiver, declared) = (format!("{receiver}.{accessor}"), ty);
            steps.remove(0);
        }
        delegated
    }

    fn observe_static(&self, names: &Names, field: FieldId) -> Option<Unchecked> {
        let (program, class) = (self.program, self.program[field].class);
        let observers = self.flow.observers(View { class, declared: Type::default(), viewer: names.viewer }, &[field]);
        let receiver = Some(program[class].decl.name.to_string());
        (program[field].decl.modifiers.is_static && !observers.is_empty()).then_some(Unchecked {
            field,
            receiver,
            observers,
        })
    }
}
