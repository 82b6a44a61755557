//! Makes instances, and gives static fields their first values.

use super::calls::{Arguments, Call};
use super::heap::{Body, Instance, ObjectId};
use super::value::{Data, Origin, Value};
use super::{Frame, Jump, Machine, Outcome, Phase};
use crate::flow::Root;
use crate::project::Role;
use crate::resolve::{Base, ClassId, FieldId, MethodId, Place};
use crate::syntax::{Code, MethodKind, NodeId};

/// A static field whose initializer takes more steps than this is unknown.
const MAX_INITIALIZER_STEPS: u32 = 1_500;

impl<'a> Machine<'a> {
    pub fn eval_creation(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        let (Code::New { arguments, .. } | Code::Delegate { arguments, .. }) = &frame.decl.node(id).code else {
            return Ok(Value::default());
        };
        let call = self.prepare_call(frame, id, "new".into(), arguments)?;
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
            self.run_constructor(object, &self.internal_call(Some(parent), "new", Arguments::new(), place))?;
        }
        self.initialize(object, class, place)
    }

    fn initialize(&mut self, object: ObjectId, class: ClassId, place: Place) -> Outcome<'a> {
        let call = self.internal_call(None, "new", Arguments::new(), place);
        for initializer in self.initializers(class, false) {
            self.invoke(initializer, Some(object), &call)?;
        }
        Ok(Value::default())
    }

    fn initializers(&self, class: ClassId, is_static: bool) -> impl Iterator<Item = MethodId> + use<'a> {
        let program = self.program;
        program[class].methods.iter().copied().filter(move |&method| {
            program[method].decl.kind == MethodKind::Initializer
                && program[method].decl.modifiers.is_static == is_static
        })
    }

    pub fn load_static(&mut self, field: FieldId) -> Outcome<'a> {
        if !self.statics.contains_key(&field) {
            self.initialize_static(field)?;
        }
        Ok(self.statics.get(&field).copied().unwrap_or_default())
    }

    pub fn store_static(&mut self, field: FieldId, value: Value<'a>, place: Place) -> Outcome<'a, ()> {
        if self.stack.last().is_some_and(|top| Some(top.method) == self.program[field].initializer) {
            self.statics.insert(field, value);
            return Ok(());
        }
        let old = self.load_static(field)?;
        if let Some(written) = self.assigned(None, field, old, value, place) {
            let new = self.stored(0, old, written);
            self.statics.insert(field, new);
        }
        Ok(())
    }

    /// Other tests may have changed a production static, so only a final one starts with a known value.
    fn initialize_static(&mut self, field: FieldId) -> Outcome<'a, ()> {
        let (program, decl) = (self.program, &self.program[field].decl);
        let is_test = program[program[field].class].role == Role::Test;
        let is_block = |&method: &MethodId| {
            matches!(program[method].decl.nodes.last().map(|node| &node.code), Some(Code::Block(_)))
        };
        let mentions = |&method: &MethodId| {
            program[method].decl.numbered_nodes().any(|(node, _)| program.resolved(method).field(node) == Some(field))
        };
        let blocks: Vec<MethodId> = self.initializers(program[field].class, true).filter(is_block).collect();
        let is_filled = (blocks.iter().any(mentions) || program[field].initializer.is_none() && !blocks.is_empty())
            && !decl.is_enum_constant;
        self.statics.insert(field, Value::default().converted(program.field_type(field)));
        match program[field].initializer {
            Some(initializer) if (decl.modifiers.is_final || is_test) && !is_filled => {
                return self.run_initializer(field, initializer);
            }
            None if is_test && !is_filled && decl.modifiers.annotations.is_empty() => {
                drop(self.statics.insert(field, Data::zero(program.field_type(field)).into()))
            }
            initializer => self.roots.extend(initializer.into_iter().chain(blocks).map(Root::Method)),
        }
        Ok(())
    }

    /// Runs as if before the test, whatever is going on now.
    fn run_initializer(&mut self, field: FieldId, initializer: MethodId) -> Outcome<'a, ()> {
        let allowance = self.steps_left.min(MAX_INITIALIZER_STEPS);
        let (first_object, locals, steps_left) = (self.heap.len(), self.locals.len(), self.steps_left - allowance);
        let (stack, pending) = (std::mem::take(&mut self.stack), std::mem::take(&mut self.pending));
        let outside = (self.doubt, self.handlers, self.expects_exception, self.entry, self.phase);
        (self.doubt, self.handlers, self.expects_exception, self.entry, self.phase) =
            (0, 0, false, None, Phase::Fixture);
        self.steps_left = allowance;
        let place = self.program.place_in(initializer, self.program[field].decl.span);
        let ended = self.invoke(initializer, None, &self.internal_call(None, "new", Arguments::new(), place));
        (self.doubt, self.handlers, self.expects_exception, self.entry, self.phase) = outside;
        (self.stack, self.pending, self.steps_left) = (stack, pending, steps_left + self.steps_left);
        self.locals.truncate(locals);
        self.heap[first_object..].iter_mut().for_each(|object| object.born = 0);
        match ended {
            Ok(_) => self.adopt_static(field),
            Err(Jump::Stop(super::reasons::UNREADABLE)) => return ended.map(|_| ()),
            Err(_) => {
                drop((self.statics.insert(field, Value::default()), self.roots.insert(Root::Method(initializer))))
            }
        }
        Ok(())
    }

    fn adopt_static(&mut self, field: FieldId) {
        let Some(object) = self.statics.get(&field).and_then(|value| value.object()) else { return };
        let is_production = self.program[self.program[field].class].role != Role::Test;
        match &mut self.heap[object.index()].body {
            Body::Instance(instance) if self.program[field].decl.is_enum_constant => instance.constant = Some(field),
            // A static collection that starts empty is there to be filled, perhaps by an earlier test.
            Body::Container(container)
                if is_production && !container.is_read_only && container.shape != super::heap::Shape::Array =>
            {
                container.holder = Some((None, field));
                if container.items.is_empty() || container.shape == super::heap::Shape::Of(crate::library::Kind::Atomic)
                {
                    self.add_vaguely(object, Some(Value::default()), Value::default());
                }
            }
            _ => {}
        }
    }
}
