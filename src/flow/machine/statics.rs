//! Static fields, which get their first values when they are first used.

use super::calls::Arguments;
use super::heap::{Body, Shape};
use super::value::{Data, Value};
use super::{Jump, Machine, Outcome, Phase, reasons};
use crate::flow::Root;
use crate::library::Kind;
use crate::project::Role;
use crate::resolve::{FieldId, MethodId, Place};
use crate::syntax::{Code, MethodKind};

/// A static field whose initializer takes more steps than this is unknown.
const MAX_INITIALIZER_STEPS: u32 = 1_500;

impl<'a> Machine<'a> {
    pub fn load_static(&mut self, field: FieldId) -> Outcome<'a> {
        if !self.statics.contains_key(&field) {
            self.initialize_static(field)?;
        }
        Ok(self.statics.get(&field).copied().unwrap_or_default())
    }

    pub fn store_static(&mut self, field: FieldId, value: Value<'a>, place: Place) -> Outcome<'a, ()> {
        let program = self.program;
        let is_first = |method: MethodId| {
            program[method].decl.kind == MethodKind::Initializer && program[method].class == program[field].class
        };
        if self.stack.len() == 1 && is_first(self.stack[0].method) {
            let old = self.statics.get(&field).copied().filter(|_| !self.is_certain());
            let new = old.map_or(value, |old| self.join(old, value));
            self.statics.insert(field, new);
            return Ok(());
        }
        let old = self.load_static(field)?;
        if let Some(written) = self.assigned(None, field, old, value, place) {
            let new = self.stored(0, old, written);
            self.statics.insert(field, new);
            if program[program[field].class].role != Role::Test && written.objects().next().is_some() {
                self.within_reach.push(written);
            }
        }
        Ok(())
    }

    fn initialize_static(&mut self, field: FieldId) -> Outcome<'a, ()> {
        let (program, class) = (self.program, self.program[field].class);
        let is_block = |&method: &MethodId| {
            matches!(program[method].decl.nodes.last().map(|node| &node.code), Some(Code::Block(_)))
        };
        let blocks: Vec<MethodId> = self.initializers(class, true).filter(is_block).collect();
        let is_filled = |&field: &FieldId| {
            let mentions = |&block: &MethodId| {
                program[block].decl.numbered_nodes().any(|(node, _)| program.resolved(block).field(node) == Some(field))
            };
            let decl = &program[field].decl;
            decl.modifiers.is_static
                && !decl.is_enum_constant
                && !blocks.is_empty()
                && (decl.initializer.is_none() || blocks.iter().any(mentions))
        };
        // The fields that static blocks fill get their values together.
        let (fields, blocks) = match is_filled(&field) {
            true => (program[class].fields.iter().copied().filter(is_filled).collect(), &blocks[..]),
            false => (vec![field], &[][..]),
        };
        let mut code: Vec<MethodId> =
            fields.iter().filter_map(|&field| program[field].initializer).chain(blocks.iter().copied()).collect();
        code.sort_unstable();
        // Other tests may have changed a production static, so only a final one starts with a known value.
        let keeps_value = |&field: &FieldId| {
            let modifiers = &program[field].decl.modifiers;
            modifiers.is_final
                || program[class].role == Role::Test
                    && (modifiers.annotations.is_empty() || program[field].initializer.is_some())
        };
        self.statics.extend(fields.iter().map(|&field| (field, Data::zero(program.field_type(field)).into())));
        let is_known = fields.iter().any(keeps_value) && self.run_before_the_test(&code)?;
        for field in fields {
            if is_known && keeps_value(&field) {
                self.adopt_static(field);
            } else {
                self.statics.insert(field, Value::default().converted(program.field_type(field)));
                self.roots.extend(code.iter().copied().map(Root::Method));
            }
        }
        Ok(())
    }

    /// Runs initializers apart from whatever is going on now, and says whether they could be followed.
    fn run_before_the_test(&mut self, code: &[MethodId]) -> Outcome<'a, bool> {
        let allowance = self.steps_left.min(MAX_INITIALIZER_STEPS);
        let (first_object, locals, steps_left) = (self.heap.len(), self.locals.len(), self.steps_left - allowance);
        let (stack, pending) = (std::mem::take(&mut self.stack), std::mem::take(&mut self.pending));
        let outside = (self.doubt, self.handlers, self.expects_exception, self.entry, self.phase);
        (self.doubt, self.handlers, self.expects_exception, self.entry, self.phase) =
            (0, 0, false, None, Phase::Fixture);
        self.steps_left = allowance;
        let ended = code.iter().try_for_each(|&method| {
            let place = self.program.place_in(method, self.program[method].decl.span);
            self.invoke(method, None, &self.internal_call(None, "new", Arguments::new(), place)).map(|_| ())
        });
        (self.doubt, self.handlers, self.expects_exception, self.entry, self.phase) = outside;
        (self.stack, self.pending, self.steps_left) = (stack, pending, steps_left + self.steps_left);
        self.locals.truncate(locals);
        self.heap[first_object..].iter_mut().for_each(|object| object.born = 0);
        match ended {
            Err(stop @ Jump::Stop(reasons::UNREADABLE)) => Err(stop),
            ended => Ok(ended.is_ok()),
        }
    }

    fn adopt_static(&mut self, field: FieldId) {
        let Some(object) = self.statics.get(&field).and_then(|value| value.object()) else { return };
        let is_production = self.program[self.program[field].class].role != Role::Test;
        match &mut self.heap[object.index()].body {
            Body::Instance(instance) if self.program[field].decl.is_enum_constant => instance.constant = Some(field),
            // A static collection that starts empty is there to be filled, perhaps by an earlier test.
            Body::Container(container)
                if is_production && !container.is_read_only && container.shape != Shape::Array =>
            {
                container.holder = Some((None, field));
                if container.items.is_empty() || container.shape == Shape::Of(Kind::Atomic) {
                    self.add_vaguely(object, Some(Value::default()), Value::default());
                }
            }
            _ => {}
        }
    }
}
