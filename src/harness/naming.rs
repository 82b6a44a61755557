//! How a test can name an object after its body has run.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::domain::{Data, ObjectId, Value};
use crate::evidence::Route;
use crate::interp::{State, fields};
use crate::resolve::{Base, ClassId, FieldId, MethodId, Place, Type};
use crate::syntax::Name;

/// How many fields may lie between a test's variable and the written object.
const MAX_PATH: usize = 3;

/// The shortest way to each object from the test's variables and fields.
pub struct Names {
    ways: FxHashMap<ObjectId, Way>,
    /// A variable may hold an object of the project's that is not in the heap.
    has_unknown: bool,
}

#[derive(Clone)]
struct Way {
    variable: Name,
    declared: Type,
    scope_end: u32,
    steps: SmallVec<[(ClassId, FieldId); MAX_PATH]>,
    /// How many steps come before the first container, if there is one.
    before_container: Option<usize>,
}

impl Names {
    pub fn of<'a>(state: &State<'a>, test: MethodId, locals: &[Value<'a>]) -> Self {
        let program = state.program;
        let start = |variable, declared, scope_end| Way {
            variable,
            declared,
            scope_end,
            steps: SmallVec::new(),
            before_container: None,
        };
        let locals = program[test].decl.locals.iter().zip(&program.resolved(test).locals).zip(locals);
        let mut open: VecDeque<(Value<'a>, Way)> =
            locals.map(|((local, &ty), &value)| (value, start(local.name, ty, local.scope_end))).collect();
        for &instance in state.instances.iter().rev() {
            let all = state.world[instance].class().into_iter().flat_map(|class| program.all_fields(class));
            let value = |field: FieldId| {
                state.statics.values.get(&field).copied().unwrap_or_else(|| fields::value_of(state, instance, field))
            };
            open.extend(
                all.map(|field| (value(field), start(program[field].decl.name, program.field_type(field), u32::MAX))),
            );
        }
        let may_be_ours = |ty: Type| {
            ty.is_unknown()
                || matches!(ty.base, Base::Class(class) if !program.is_test_class(class))
                || ty.library_name().is_some_and(|name| {
                    name.starts_with("java.util.") && program.library.method(&name, "clear").is_some()
                })
        };
        let has_unknown = open
            .iter()
            .any(|(value, way)| !value.data.is_known() && value.data != Data::Unset && may_be_ours(way.declared));
        let (mut ways, mut contents) = (FxHashMap::default(), Vec::new());
        while let Some((value, way)) = open.pop_front() {
            let Some(id) = value.object().filter(|id| !ways.contains_key(id) && !state.instances.contains(id)) else {
                continue;
            };
            let object = &state.world[id];
            match object.instance().zip(object.class()) {
                Some((instance, class)) if way.steps.len() < MAX_PATH => {
                    for &(field, inner) in instance.fields.iter().filter(|(_, inner)| inner.object().is_some()) {
                        open.push_back((
                            inner,
                            Way { steps: way.steps.iter().copied().chain([(class, field)]).collect(), ..way.clone() },
                        ));
                    }
                }
                None if object.mock.is_none() => {
                    object.contents(&mut contents);
                    let inside =
                        Way { before_container: way.before_container.or(Some(way.steps.len())), ..way.clone() };
                    open.extend(
                        contents
                            .drain(..)
                            .filter(|inner| inner.object().is_some())
                            .map(|inner| (inner, inside.clone())),
                    );
                }
                _ => {}
            }
            ways.insert(id, way);
        }
        Self { ways, has_unknown }
    }

    /// Whether the test may hold production state that unseen code can change.
    pub fn may_hold_shared_state(&self, state: &State<'_>) -> bool {
        let is_shared = |&id: &ObjectId| {
            let object = &state.world[id];
            let holds_unknown = || {
                object.instance().is_some_and(|own| {
                    own.fields.iter().any(|&(field, value)| {
                        !value.data.is_known()
                            && state.program.field_type(field).unboxed().is_none()
                            && !state.program.field_type(field).is("java.lang.String")
                    })
                })
            };
            object
                .class()
                .is_some_and(|class| object.has_escaped() || !state.program.is_test_class(class) && holds_unknown())
        };
        self.has_unknown
            || self.ways.keys().any(is_shared)
            || state.instances.iter().any(|&id| state.world[id].has_escaped())
    }

    /// The test's variable for an object that it holds directly.
    pub fn variable_of(&self, object: ObjectId) -> Option<String> {
        self.ways
            .get(&object)
            .filter(|way| way.steps.is_empty() && way.before_container.is_none())
            .map(|way| way.variable.to_string())
    }

    /// None if the test cannot reach the object after the call.
    pub fn route(&self, state: &State<'_>, object: Option<ObjectId>, field: FieldId, call: Place) -> Option<Route> {
        let (program, class) = (state.program, state.program[field].class);
        let Some(object) = object else {
            let start = Some(program[class].decl.name.to_string());
            return program[field].decl.modifiers.is_static.then(|| Route {
                start,
                declared: Type::default(),
                steps: vec![(class, field)],
                named: 1,
            });
        };
        let way = self.ways.get(&object).filter(|way| way.scope_end >= call.span.end)?;
        let steps: Vec<_> = way.steps.iter().copied().chain([(state.world[object].class()?, field)]).collect();
        Some(Route {
            start: Some(way.variable.to_string()),
            declared: way.declared,
            named: way.before_container.unwrap_or(steps.len()),
            steps,
        })
    }
}
