//! All that changes while a test runs. Cloning it after the fixtures gives each test its start.

use std::cell::RefCell;
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::call::{Jump, Outcome};
use super::log::{Change, Destination, HandedOut, Log, Phase, Write};
use crate::domain::{Body, Container, Data, Holder, ObjectId, Use, Value, World};
use crate::effects::{ClassFacts, Effects};
use crate::evidence::{Doubt, Reason, Site};
use crate::ops::Code;
use crate::resolve::{Base, ClassId, FieldId, MethodId, Place, Primitive, Program, Type, library_type};

#[derive(Clone)]
pub struct State<'a> {
    pub program: &'a Program<'a>,
    pub effects: &'a Effects,
    pub world: World<'a>,
    pub log: Log<'a>,
    pub statics: Statics<'a>,
    pub fuel: Fuel,
    pub phase: Phase,
    /// The method of the test that is running.
    pub test: Option<Place>,
    /// The instances of the test class and of those around it.
    pub instances: Vec<ObjectId>,
    pub stack: Vec<Activation>,
    pub(super) registers: Vec<Variable<'a>>,
    pub jumps: Jumps<'a>,
    /// These depend on all that the running model has looked at, and on the writes that it has made.
    pub(super) read: Value<'a>,
    pub(super) wrote: Value<'a>,
    /// What was given to loggers and metrics, where only something that listens to them can see it.
    pub(super) logged: Vec<Value<'a>>,
    /// The classes whose static methods and constructors a library has replaced.
    pub replaced: Vec<ClassId>,
    /// Overrides found so far. They hold for every test.
    pub(super) overrides: Rc<RefCell<FxHashMap<(ClassId, MethodId), MethodId>>>,
}

#[derive(Clone, Default)]
pub struct Statics<'a> {
    pub values: FxHashMap<FieldId, Value<'a>>,
    /// In the order in which they were first used.
    pub initialized: Vec<FieldId>,
    /// Those of them that belong to tests, or that production code may assign.
    pub loose: Vec<FieldId>,
    /// The statements that production's static initializers have run. They make many writes that no rule is about, so
    /// those are not followed, and all count as noticed.
    pub set_up_by: Rc<FxHashMap<(Place, Option<FieldId>), Site>>,
    /// What was stored where any production code can get at it.
    pub(super) shared: Vec<Value<'a>>,
    /// Unseen code that assigns statics has run.
    pub(super) may_have_changed: bool,
}

/// How many more operations may run. Those in doubt can prove little, so they have a smaller budget of their own.
#[derive(Debug, Clone, Copy)]
pub struct Fuel {
    pub exact: i32,
    pub doubtful: i32,
    /// A method that has passed the limit for one call, and is not tried again.
    pub too_long: Option<MethodId>,
}

#[derive(Clone, Default)]
pub struct Jumps<'a> {
    /// Those that may have happened, and have not reached their targets yet.
    pub pending: Vec<Jump<'a>>,
    /// How many enclosing handlers could catch an exception.
    pub handlers: u32,
    pub expects_exception: bool,
    /// Where something was last thrown.
    pub last_throw: Option<Place>,
    /// The depth of a method whose result, where it is text, is known to start so.
    pub expected_prefix: Option<(usize, &'static str)>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Variable<'a> {
    pub value: Value<'a>,
    pub born: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Activation {
    pub method: MethodId,
    /// Where it was called.
    pub call: Place,
    pub is_test: bool,
    /// Production code below it on the stack, or the method itself, is a constructor or an initializer.
    pub is_constructing: bool,
    pub is_plain_setter: bool,
}

impl<'a> State<'a> {
    pub fn new(program: &'a Program<'a>, effects: &'a Effects, arena: &'a Bump, place: Place, fuel: Fuel) -> Self {
        Self {
            program,
            effects,
            world: World::new(arena, place),
            log: Log::default(),
            statics: Statics::default(),
            fuel,
            phase: Phase::Fixture,
            test: None,
            instances: Vec::new(),
            stack: Vec::new(),
            registers: Vec::new(),
            jumps: Jumps::default(),
            read: Value::default(),
            wrote: Value::default(),
            logged: Vec::new(),
            replaced: Vec::new(),
            overrides: Rc::default(),
        }
    }

    #[inline(always)]
    pub fn code(&self, method: MethodId) -> &'a Code {
        self.effects.code(self.program, method)
    }

    pub fn facts(&self, class: ClassId) -> &'a ClassFacts {
        self.effects.class(self.program, class)
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Outcome<'a, ()> {
        let left = if self.world.is_certain() { &mut self.fuel.exact } else { &mut self.fuel.doubtful };
        *left = left.saturating_sub(steps as i32);
        if *left < 0 { Err(Jump::Stop(Reason::TooLong)) } else { Ok(()) }
    }

    pub fn in_production(&self) -> bool {
        self.stack.last().is_some_and(|top| !top.is_test)
    }

    /// The test can have no verdict, if this is its body.
    pub fn doubt(&mut self, reason: Reason) {
        if self.phase == Phase::Body && self.log.unknown.is_none() {
            self.log.unknown = Some(Doubt { reason, place: Some(self.world.here) });
        }
    }

    /// The same, if the test holds an object that unseen code may have written.
    pub fn doubt_shared_objects(&mut self, reason: Reason) {
        if self.phase == Phase::Body && self.log.unseen_write.is_none() {
            self.log.unseen_write = Some(Doubt { reason, place: Some(self.world.here) });
        }
    }

    /// Makes the running model's result depend on a value.
    #[inline(always)]
    pub fn note(&mut self, value: Value<'a>) -> Value<'a> {
        self.read = self.world.mix(self.read, value);
        value
    }

    /// Depends on all that the running model has looked at.
    pub fn looked_at(&self) -> Value<'a> {
        self.read
    }

    /// A container, for the running model to look at.
    pub fn read(&mut self, object: ObjectId) -> Option<&Container<'a>> {
        self.note(self.world[object].container()?.state);
        self.world[object].container()
    }

    /// Uses everything that a value reaches.
    pub fn expose(&mut self, value: Value<'a>, usage: Use) {
        let visited = self.world.expose(value, usage);
        _ = self.spend(visited / 4);
    }

    pub fn throw(&mut self, exception: Type) -> Jump<'a> {
        self.jumps.last_throw = Some(self.world.here);
        Jump::Throw(self.world.allocate(exception, Body::Opaque).into())
    }

    pub fn null_pointer(&mut self) -> Jump<'a> {
        self.throw(library_type!("java.lang.NullPointerException"))
    }

    pub fn is_closure(&self, value: Value<'a>) -> bool {
        value.objects().any(|object| matches!(self.world[object].body, Body::Closure(_)))
    }

    pub fn class_of(&self, value: Value<'a>) -> Option<ClassId> {
        self.world[value.object()?].class()
    }

    pub fn runtime_type(&self, value: Value<'a>) -> Type {
        match value.data {
            Data::Null => Base::Null.into(),
            Data::Bool(_) => Primitive::Boolean.boxed(),
            Data::Byte(_) => Primitive::Byte.boxed(),
            Data::Short(_) => Primitive::Short.boxed(),
            Data::Char(_) => Primitive::Char.boxed(),
            Data::Int(_) => Primitive::Int.boxed(),
            Data::Long(_) => Primitive::Long.boxed(),
            Data::Float(_) => Primitive::Float.boxed(),
            Data::Double(_) => Primitive::Double.boxed(),
            Data::Text(_) => library_type!("java.lang.String"),
            Data::Class(_) => library_type!("java.lang.Class"),
            Data::Object(object) => self.world[object].ty,
            _ => Type::default(),
        }
    }

    pub fn note_inputs(&mut self, values: &[Value<'a>]) {
        let time = self.log.entries.len() as u32;
        self.log.inputs.extend(values.iter().flat_map(|value| value.objects()).map(|object| (object, time)));
    }

    pub fn hand_out(&mut self, value: Value<'a>, entry: Option<u32>, to: Destination) {
        if let Some((object, entry)) =
            value.object().zip(entry).filter(|_| self.phase == Phase::Body && self.world.is_certain())
        {
            self.log.handed_out.push(HandedOut { object, entry, to });
        }
    }

    /// Logs a write, and gives the value as its location then holds it.
    pub fn record(&mut self, holder: Option<Holder>, change: Change, value: Value<'a>, is_certain: bool) -> Value<'a> {
        let (top, entry) = (self.stack.last().filter(|top| !top.is_test), self.world.entry);
        let is_called_by_production = self.stack.iter().rev().nth(1).is_some_and(|caller| !caller.is_test);
        let built = holder
            .and_then(|(object, _)| object)
            .filter(|&object| entry.is_some() && self.world[object].entry == entry);
        let (place, caller) = (
            top.map(|_| self.world.here),
            top.filter(|top| top.is_plain_setter && is_called_by_production).map(|top| top.call),
        );
        let supplier =
            built.filter(|_| top.is_some() && change == Change::Assignment).and_then(|object| self.supplier(object));
        let written = if self.stack.first().is_some_and(|first| !first.is_test) {
            let field = holder.filter(|_| change == Change::Assignment).map(|(_, field)| field);
            [place, caller, supplier].into_iter().flatten().for_each(|place| self.note_set_up(place, field));
            value
        } else {
            let (written, id) = self.world.write(value);
            self.log.writes.push(Write {
                id,
                holder,
                change,
                origin: value.origin,
                place,
                caller,
                supplier,
                entry,
                is_certain: is_certain && self.world.is_certain(),
                stores_null: matches!(value.data, Data::Null),
                is_in_constructor: top.is_some_and(|top| top.is_constructing),
            });
            written
        };
        if holder.is_some_and(|(object, field)| {
            object.map_or(!self.program.is_test_class(self.program[field].class), |object| self.world[object].is_static)
        }) {
            self.statics.shared.push(written);
        }
        written
    }

    fn note_set_up(&mut self, place: Place, field: Option<FieldId>) {
        if !self.statics.set_up_by.contains_key(&(place, field)) {
            Rc::make_mut(&mut self.statics.set_up_by).insert((place, field), Site::at(self.program, place, field));
        }
    }

    /// The nearest place on the stack, in production code, that is outside the object's class and its builder.
    fn supplier(&self, object: ObjectId) -> Option<Place> {
        let (program, class, mut place) = (self.program, self.world[object].class()?, self.world.here);
        for active in self.stack.iter().rev() {
            let owner = program[active.method].class;
            let is_own =
                program.inherits(class, owner) || program[owner].outer == Some(class) && self.facts(owner).is_builder;
            if !is_own {
                return (!active.is_test).then_some(place);
            }
            place = active.call;
        }
        None
    }
}
