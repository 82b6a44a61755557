//! Makes instances.

use super::calls::{Arguments, Call};
use super::heap::{Body, Instance, ObjectId};
use super::value::{Origin, Value};
use super::{Frame, Machine, Outcome};
use crate::resolve::{Base, ClassId, MethodId, Place};
use crate::syntax::{Code, MethodKind, NEW, NodeId};

impl<'a> Machine<'a> {
    pub fn eval_creation(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        let (Code::New { arguments, .. } | Code::Delegate { arguments, .. }) = &frame.decl.node(id).code else {
            return Ok(Value::default());
        };
        let mut call = self.written_call(frame, id, *NEW);
        self.eval_arguments(frame, arguments, &mut call)?;
        if let Code::Delegate { to_super, .. } = frame.decl.node(id).code {
            let Some(this) = frame.this else { return Ok(Value::default()) };
            self.run_constructor(this, &call)?;
            return if to_super {
                self.initialize(this, self.program[frame.method].class, call.place)
            } else {
                Ok(Value::default())
            };
        }
        let made = match frame.resolved.ty(id).class() {
            Some(class) => {
                let captured = self.program[class].decl.within.map(|_| (frame.method, self.snapshot(frame)));
                let outer = frame.this.filter(|_| self.program[class].is_inner());
                self.construct(class, Instance { outer, captured, ..Instance::default() }, &call)?
            }
            None => self.new_library_object(&call)?,
        };
        Ok(Value { origin: made.origin.with(Origin { is_input: frame.is_test, is_volatile: false }), ..made })
    }

    pub fn construct(&mut self, class: ClassId, instance: Instance<'a>, call: &Call<'a>) -> Outcome<'a> {
        let object = self.allocate(Base::Class(class).into(), Body::Instance(instance));
        self.run_constructor(object, call)?;
        if call.callee.class != Some(class) {
            self.initialize(object, class, call.place)?;
        }
        Ok(object.into())
    }

    /// Runs the constructor that the call names: one of the project's, a default one or a library's.
    fn run_constructor(&mut self, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
        let Some(class) = call.callee.class else {
            call.callee.owner.map_or(Ok(()), |owner| self.require_readable(owner))?;
            call.arguments.iter().for_each(|&argument| self.escape(argument));
            return Ok(Value::default());
        };
        let constructors = self.program.constructors(class);
        match call.callee.method.or_else(|| self.choose(constructors, call)) {
            Some(constructor) => self.invoke(constructor, Some(object), call),
            None if call.arguments.is_empty() => self.default_constructor(object, class, call.place),
            None => self.unfollowed(constructors, &Call { receiver: Some(object.into()), ..call.clone() }),
        }
    }

    /// What a constructor does before its body when it does not delegate.
    pub fn default_constructor(&mut self, object: ObjectId, class: ClassId, place: Place) -> Outcome<'a> {
        // A cycle of superclasses ends only here.
        self.spend(4)?;
        if let Some(parent) = self.program.superclass(class) {
            self.run_constructor(object, &self.internal_call(Some(parent), *NEW, Arguments::new(), place))?;
        }
        self.initialize(object, class, place)
    }

    fn initialize(&mut self, object: ObjectId, class: ClassId, place: Place) -> Outcome<'a> {
        let call = self.internal_call(None, *NEW, Arguments::new(), place);
        for initializer in self.initializers(class, false) {
            self.invoke(initializer, Some(object), &call)?;
        }
        Ok(Value::default())
    }

    pub fn initializers(&self, class: ClassId, is_static: bool) -> impl Iterator<Item = MethodId> + use<'a> {
        let program = self.program;
        program[class].methods.iter().copied().filter(move |&method| {
            program[method].decl.kind == MethodKind::Initializer
                && program[method].decl.modifiers.is_static == is_static
        })
    }
}
