//! Reads and assigns whatever an expression can name: a local, a field or an element.

use super::value::{Data, Value};
use super::{Frame, Machine, Outcome, numbers};
use crate::resolve::{FieldId, Meaning};
use crate::syntax::{Code, Name, NodeId, Operator, Slot};

/// Something that can be assigned to.
#[derive(Clone, Copy)]
enum Target<'a> {
    Local(Slot),
    Static(FieldId),
    Field(Value<'a>, FieldId),
    Element(Value<'a>, Value<'a>),
    Unknown,
}

impl<'a> Machine<'a> {
    pub fn captured(&self, frame: &Frame<'a>, method: u32, slot: Slot) -> Value<'a> {
        let owner = self.program.method_at(frame.file, method);
        let instances =
            std::iter::successors(frame.this.and_then(|this| self.instance(this)), |inner| self.instance(inner.outer?));
        let mut environments = instances.filter_map(|instance| instance.captured.as_ref());
        environments.find(|(method, _)| *method == owner).map(|(_, values)| values[slot as usize]).unwrap_or_default()
    }

    #[inline(never)]
    pub fn read_name(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        if let Meaning::Field { field, through, is_static: false } = *frame.resolved.meaning(id)
            && let Some(object) = self.implicit_receiver(frame, through)
        {
            return Ok(self.load_from(object, field));
        }
        self.read(frame, id)
    }

    #[inline(never)]
    pub fn read_element(&mut self, frame: &Frame<'a>, id: NodeId, array: NodeId, index: NodeId) -> Outcome<'a> {
        let (array, index) = (self.eval(frame, array)?, self.eval(frame, index)?);
        self.load_element(array, index, self.place(frame, id))
    }

    #[inline(never)]
    pub fn read(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        match (&frame.decl.node(id).code, frame.resolved.meaning(id)) {
            (&Code::Name(name) | &Code::Select { name, .. }, &Meaning::LibraryField { owner }) => {
                self.library_constant(owner, name)
            }
            (_, Meaning::Type | Meaning::Package(_)) => Ok(Value::default()),
            (&Code::Select { target, name }, Meaning::Value) => {
                let (object, place) = (self.eval(frame, target)?, self.place(frame, id));
                self.load_by_name(object, name, place)
            }
            _ => {
                let target = self.target(frame, id)?;
                self.load_target(frame, id, target)
            }
        }
    }

    fn library_constant(&mut self, owner: Name, name: Name) -> Outcome<'a> {
        self.require_readable(owner)?;
        // A field that a library class passes down may be null.
        Ok(if owner.is_empty() { Data::Unknown } else { numbers::constant(&owner, &name) }.into())
    }

    #[inline(always)]
    fn target(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a, Target<'a>> {
        Ok(match (&frame.decl.node(id).code, frame.resolved.meaning(id)) {
            (&Code::Local(slot), _) => Target::Local(slot),
            (&Code::Index { array, index }, _) => Target::Element(self.eval(frame, array)?, self.eval(frame, index)?),
            (_, &Meaning::Field { field, is_static: true, .. }) => Target::Static(field),
            (&Code::Select { target, .. }, &Meaning::Field { field, .. }) => {
                Target::Field(self.eval(frame, target)?, field)
            }
            (_, &Meaning::Field { field, through, .. }) => {
                Target::Field(self.implicit_receiver(frame, through).map(Value::from).unwrap_or_default(), field)
            }
            (&Code::Select { target, name }, Meaning::Value) => {
                let object = self.eval(frame, target)?;
                let class = object.objects().find_map(|object| self.class_of(object));
                class
                    .and_then(|class| self.program.field(class, name))
                    .map_or(Target::Unknown, |field| Target::Field(object, field))
            }
            _ => Target::Unknown,
        })
    }

    #[inline(always)]
    fn load_target(&mut self, frame: &Frame<'a>, id: NodeId, target: Target<'a>) -> Outcome<'a> {
        match target {
            Target::Local(slot) => Ok(self.locals[frame.base + slot as usize].value),
            Target::Static(field) => self.load_static(field),
            Target::Field(object, field) => self.load(object, field, self.place(frame, id)),
            Target::Element(array, index) => self.load_element(array, index, self.place(frame, id)),
            Target::Unknown => Ok(Value::default()),
        }
    }

    /// `id` is the statement that stores.
    #[inline(always)]
    fn store_target(&mut self, frame: &Frame<'a>, id: NodeId, target: Target<'a>, value: Value<'a>) -> Outcome<'a, ()> {
        match target {
            Target::Local(slot) => {
                let old = self.locals[frame.base + slot as usize];
                self.locals[frame.base + slot as usize].value = self.stored(old.born, old.value, value);
            }
            Target::Static(field) => self.store_static(field, value, self.place(frame, id))?,
            Target::Field(object, field) => self.store(object, field, value, self.place(frame, id))?,
            Target::Element(array, index) => self.store_element(array, index, value, self.place(frame, id))?,
            Target::Unknown => self.escape(value),
        }
        Ok(())
    }

    #[inline(never)]
    pub fn assign(
        &mut self,
        frame: &Frame<'a>,
        id: NodeId,
        left: NodeId,
        operator: Option<Operator>,
        right: NodeId,
    ) -> Outcome<'a> {
        let target = self.target(frame, left)?;
        let value = match operator {
            Some(operator) => {
                let operands = [self.load_target(frame, left, target)?, self.eval(frame, right)?];
                self.binary(frame, id, operator, operands)?
            }
            None => self.eval(frame, right)?,
        };
        let value = value.converted(frame.resolved.ty(left));
        self.store_target(frame, id, target, value)?;
        Ok(value)
    }

    #[inline(never)]
    pub fn increment(
        &mut self,
        frame: &Frame<'a>,
        id: NodeId,
        operand: NodeId,
        operator: Operator,
        is_postfix: bool,
    ) -> Outcome<'a> {
        let target = self.target(frame, operand)?;
        let old = self.load_target(frame, operand, target)?;
        let new = self.binary(frame, id, operator, [old, Data::Int(1).into()])?.converted(frame.resolved.ty(operand));
        self.store_target(frame, id, target, new)?;
        Ok(if is_postfix { old } else { new })
    }
}
