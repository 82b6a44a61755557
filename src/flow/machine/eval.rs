//! Evaluates operators and simple statements, and sends the rest to their own files.

use super::dependence::Use;
use super::heap::{Body, ObjectId};
use super::value::{Data, Origin, Value};
use super::{Frame, Jump, Machine, Outcome, Variable, numbers};
use crate::resolve::{Base, ClassId, Type};
use crate::syntax::{Code, Literal, NodeId, Operator, Pattern, Slot, TypeName};

impl<'a> Machine<'a> {
    /// The commonest node, a variable, is read in place and costs no step.
    #[inline(always)]
    pub fn eval(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        match frame.decl.node(id).code {
            Code::Local(slot) => Ok(self.locals[frame.base + slot as usize].value),
            _ => self.eval_compound(frame, id),
        }
    }

    /// Only hands the node on, so that it needs no stack frame of its own.
    fn eval_compound(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        self.take_step()?;
        match frame.decl.node(id).code {
            Code::Literal(literal) => {
                Ok(Value { origin: Origin { is_input: frame.is_test, is_volatile: false }, ..constant(literal).into() })
            }
            Code::This(None) | Code::Super(None) => Ok(frame.this.map(Value::from).unwrap_or_default()),
            Code::Name(_) => self.read_name(frame, id),
            Code::Select { .. } => self.read(frame, id),
            Code::Index { array, index } => self.read_element(frame, id, array, index),
            Code::Call { .. } => self.eval_call(frame, id, false),
            Code::Discard(call) if matches!(frame.decl.node(call).code, Code::Call { .. }) => {
                self.eval_call(frame, call, true)
            }
            Code::Discard(value) => self.eval(frame, value),
            Code::Assign { target, operator, value } => self.assign(frame, id, target, operator, value),
            Code::Increment { target, operator, is_postfix } => self.increment(frame, id, target, operator, is_postfix),
            Code::Binary { operator: operator @ (Operator::And | Operator::Or), left, right } => {
                self.logical(frame, operator == Operator::And, left, right)
            }
            Code::Binary { operator, left, right } => self.eval_binary(frame, id, operator, left, right),
            Code::Block(ref statements) => self.block(frame, statements),
            Code::Declare { slot, value } => self.eval_declaration(frame, slot, value),
            Code::If { condition, then, otherwise } => self.branch(frame, condition, then, otherwise),
            Code::Return(value) => self.eval_return(frame, value),
            _ => self.eval_rarer(frame, id),
        }
    }

    #[inline(never)]
    fn eval_rarer(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        match frame.decl.node(id).code {
            Code::Captured { method, slot } => Ok(self.captured(frame, method, slot)),
            Code::This(_) | Code::Super(_) => Ok(self.enclosing_instance(frame.this, frame.resolved.ty(id).class())),
            Code::New { .. } | Code::Delegate { .. } => self.eval_creation(frame, id),
            Code::NewArray { ref sizes, .. } => self.new_array(frame, id, sizes),
            Code::ArrayOf { ref items, .. } => self.array_of(frame, id, items),
            Code::Unary { operator, operand } => {
                self.eval(frame, operand).map(|value| value.becoming(numbers::unary(operator, value.data)))
            }
            Code::Cast { value, .. } => self.cast(frame, id, value),
            Code::Is { value, ref pattern } => {
                let value = self.eval(frame, value)?;
                self.matches_pattern(frame, id, value, pattern)
            }
            Code::ClassLiteral(ty) => Ok(Data::Class(self.written(frame, ty)).into()),
            Code::Lambda { .. } | Code::MethodRef { .. } => self.closure(frame, id),
            _ => self.control(frame, id),
        }
    }

    #[inline(never)]
    fn block(&mut self, frame: &Frame<'a>, statements: &[NodeId]) -> Outcome<'a> {
        for &statement in statements {
            self.eval(frame, statement)?;
        }
        Ok(Value::default())
    }

    #[inline(never)]
    fn eval_declaration(&mut self, frame: &Frame<'a>, slot: Slot, value: Option<NodeId>) -> Outcome<'a> {
        let value = value.map_or(Ok(Data::Unset.into()), |value| self.eval(frame, value))?;
        self.declare(frame, slot, value);
        Ok(Value::default())
    }

    #[inline(never)]
    fn eval_return(&mut self, frame: &Frame<'a>, value: Option<NodeId>) -> Outcome<'a> {
        Err(Jump::Return(value.map_or(Ok(Value::default()), |value| self.eval(frame, value))?))
    }

    #[inline(never)]
    fn eval_binary(
        &mut self,
        frame: &Frame<'a>,
        id: NodeId,
        operator: Operator,
        left: NodeId,
        right: NodeId,
    ) -> Outcome<'a> {
        let operands = [self.eval(frame, left)?, self.eval(frame, right)?];
        self.binary(frame, id, operator, operands)
    }

    #[inline(always)]
    pub fn declare(&mut self, frame: &Frame<'a>, slot: Slot, value: Value<'a>) {
        let value = value.converted(frame.resolved.locals[slot as usize]);
        self.locals[frame.base + slot as usize] = Variable { value, born: self.clock };
    }

    pub fn written(&self, frame: &Frame<'a>, ty: TypeName) -> Type {
        self.program.written_type(frame.class, Some(frame.method), ty)
    }

    pub fn snapshot(&self, frame: &Frame<'a>) -> std::rc::Rc<[Value<'a>]> {
        self.locals[frame.base..][..frame.decl.locals.len()].iter().map(|variable| variable.value).collect()
    }

    /// The instance that a member which is written without a receiver belongs to.
    #[inline(always)]
    pub fn implicit_receiver(&self, frame: &Frame<'a>, owner: Option<ClassId>) -> Option<ObjectId> {
        if owner == Some(frame.class) { frame.this } else { self.enclosing_instance(frame.this, owner).object() }
    }

    /// The object itself, or the nearest one around it, that is an instance of the class.
    pub fn enclosing_instance(&self, from: Option<ObjectId>, class: Option<ClassId>) -> Value<'a> {
        // A lambda is `this` in the default methods of its interface.
        if let Some(this) = from
            .filter(|&this| class.is_some() && (self[this].ty.class() == class || self[this].ty.base == Base::Lambda))
        {
            return this.into();
        }
        let is_wanted = |&object: &ObjectId| {
            self[object].ty.class().zip(class).is_some_and(|(own, class)| self.program.inherits(own, class))
        };
        std::iter::successors(from, |&inner| self.instance(inner)?.outer)
            .find(is_wanted)
            .map(Value::from)
            .unwrap_or_default()
    }

    /// Whether the value is an instance of the type. Binds the pattern's variables.
    pub fn matches_pattern(
        &mut self,
        frame: &Frame<'a>,
        id: NodeId,
        value: Value<'a>,
        pattern: &Pattern,
    ) -> Outcome<'a> {
        let ty = self.written(frame, pattern.ty);
        let known = if ty.is_unknown() || ty.primitive().is_some() { Some(true) } else { self.is_instance(value, ty) };
        let mut result = value.becoming(Data::truth(known));
        if let Some(slot) = pattern.binds {
            self.declare(frame, slot, value);
        }
        if known != Some(false) {
            let mut fields = ty
                .class()
                .into_iter()
                .flat_map(|class| self.program.instance_fields(class))
                .collect::<Vec<_>>()
                .into_iter();
            for component in &pattern.components {
                let part = fields
                    .next()
                    .map_or(Ok(Value::default()), |field| self.load(value, field, self.place(frame, id)))?;
                let inner = self.matches_pattern(frame, id, part, component)?;
                result = self.both(result, inner);
            }
        }
        Ok(result)
    }

    pub fn is_instance(&self, value: Value<'a>, ty: Type) -> Option<bool> {
        match value.data {
            Data::Null => Some(false),
            // An `Int` may be a `Short` or a `Byte`, and a lambda's own type is not known.
            Data::Int(_) if ty.is("java.lang.Short") || ty.is("java.lang.Byte") => None,
            _ if self.is_closure(value) => None,
            _ => self.program.is_subtype(self.runtime_type(value), ty),
        }
    }

    /// `&` of two truth values.
    pub fn both(&mut self, one: Value<'a>, other: Value<'a>) -> Value<'a> {
        let known = match (one.truth(), other.truth()) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (one, other) => one.and(other),
        };
        self.dependences.mix(one, other).becoming(Data::truth(known))
    }

    #[inline(never)]
    fn logical(&mut self, frame: &Frame<'a>, is_and: bool, left: NodeId, right: NodeId) -> Outcome<'a> {
        let first = self.eval(frame, left)?;
        match self.decide(first, self.place(frame, left)) {
            Some(truth) if truth != is_and => Ok(first),
            Some(_) => self.eval(frame, right).map(|second| self.dependences.mix(second, first)),
            None => {
                let second = self.maybe(|machine| machine.eval(frame, right))?.unwrap_or_default();
                let known = second.truth().filter(|&truth| truth != is_and);
                Ok(self.dependences.mix(first, second).becoming(Data::truth(known)))
            }
        }
    }

    #[inline(always)]
    pub fn binary(
        &mut self,
        frame: &Frame<'a>,
        id: NodeId,
        operator: Operator,
        [left, right]: [Value<'a>; 2],
    ) -> Outcome<'a> {
        match numbers::common(operator, left.data, right.data) {
            Some(data) => Ok(self.dependences.mix(left, right).becoming(data)),
            None => self.any_binary(frame, id, operator, [left, right]),
        }
    }

    fn any_binary(
        &mut self,
        frame: &Frame<'a>,
        id: NodeId,
        operator: Operator,
        [left, right]: [Value<'a>; 2],
    ) -> Outcome<'a> {
        let is_text =
            |value: Value<'a>| matches!(value.data, Data::Text(_) | Data::Object(_) | Data::Either(_) | Data::Null);
        let data = match operator {
            Operator::Add if is_text(left) || is_text(right) => {
                return self.concatenate(left, right, self.place(frame, id));
            }
            Operator::Equal | Operator::NotEqual => {
                Data::truth(self.is_identical(left, right).map(|same| same == (operator == Operator::Equal)))
            }
            Operator::Divide | Operator::Remainder => {
                self.dependences.mark(right.dependence, Use::Steered, self.place(frame, id));
                if right.integer() == Some(0) && left.integer().is_some() {
                    return Err(self.throw("java.lang.ArithmeticException"));
                }
                numbers::binary(operator, left.data, right.data)
            }
            _ => numbers::binary(operator, left.data, right.data),
        };
        Ok(self.dependences.mix(left, right).becoming(data))
    }

    fn cast(&mut self, frame: &Frame<'a>, id: NodeId, operand: NodeId) -> Outcome<'a> {
        let (value, ty) = (self.eval(frame, operand)?, frame.resolved.ty(id));
        if ty.primitive().is_none()
            && value.data.is_known()
            && value.data != Data::Null
            && self.is_instance(value, ty) == Some(false)
        {
            // A cast to a type variable is not checked, so this is no certain failure.
            self.steer(value, self.place(frame, id));
            self.may_throw();
        }
        Ok(value.converted(ty))
    }

    pub fn throw(&mut self, exception: &str) -> Jump<'a> {
        Jump::Throw(self.allocate(Type::library(exception), Body::Opaque).into())
    }
}

fn constant(literal: Literal) -> Data<'static> {
    match literal {
        Literal::Null => Data::Null,
        Literal::Bool(value) => Data::Bool(value),
        Literal::Int(value) => Data::Int(value),
        Literal::Long(value) => Data::Long(value),
        Literal::Char(value) => Data::Char(value),
        Literal::Float(value) => Data::Float(value),
        Literal::Double(value) => Data::Double(value),
        Literal::Text(text) => Data::Text(text.as_str()),
        Literal::TextBlock => Data::Present,
    }
}
