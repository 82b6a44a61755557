//! Lowers expressions. Each gives the register that holds its value.

use super::builder::Builder;
use super::captures;
use super::op::{CallSite, Constant, Form, Lambda, Location, NewArray, Op, Register, Runs};
use crate::resolve::{Callee, Meaning, Primitive, Type};
use crate::syntax::{Code, Literal, NEW, Name, NodeId, Operator, Pattern, Slot};

/// Something that can be assigned to.
#[derive(Clone, Copy)]
enum Variable {
    Local(Slot),
    At(Location),
}

impl Builder<'_> {
    pub fn value(&mut self, id: NodeId) -> Register {
        self.expression(id, false)
    }

    pub fn value_as(&mut self, id: NodeId, ty: Type) -> Register {
        let value = self.value(id);
        // As in `Mailer mailer = mock()`.
        if let Some(site) =
            self.last_call().filter(|site| site.result.is_unknown() && site.node.is_some_and(|(_, node)| node == id))
        {
            site.result = if ty.is("java.lang.Object") { site.result } else { ty };
        }
        self.coerce(value, self.resolved.ty(id), ty)
    }

    pub fn expression(&mut self, id: NodeId, is_dropped: bool) -> Register {
        let outer = std::mem::replace(&mut self.span, self.decl.node(id).span);
        let result = self.expression_code(id, is_dropped);
        self.span = outer;
        result
    }

    /// Whether the value fits the pattern, whose variables it binds.
    pub fn fits(&mut self, value: Register, pattern: &Pattern, is_component: bool) -> Register {
        let ty = self.written(pattern.ty);
        pattern.binds.into_iter().for_each(|to| self.emit(Op::Declare { to, from: Some(value) }));
        let mut fits = match ty.is_unknown() || ty.primitive().is_some() {
            true => self.literal(Literal::Bool(true)),
            false => self.compute(|to| Op::Is { to, value, ty: Box::new(ty) }),
        };
        // A component of its declared type fits even when it is null, and generics hide which type that is.
        if is_component && pattern.components.is_empty() {
            let (null, unknown) = (self.literal(Literal::Null), self.constant(Constant::Unknown));
            let is_null = self.compute(|to| Op::Binary { to, operator: Operator::Equal, left: value, right: null });
            fits = self.choice(is_null, |_| unknown, |_| fits);
        }
        let mut fields = ty.class().into_iter().flat_map(|class| self.program.instance_fields(class));
        for component in &pattern.components {
            let from = fields.next().map_or(Location::Unknown, |field| Location::Field(value, field));
            let inner = |builder: &mut Self| {
                let part = builder.load(from);
                builder.fits(part, component, true)
            };
            fits = self.choice(fits, inner, |builder| builder.literal(Literal::Bool(false)));
        }
        fits
    }

    fn expression_code(&mut self, id: NodeId, is_dropped: bool) -> Register {
        let (code, ty) = (&self.decl.node(id).code, self.resolved.ty(id));
        if let (&Code::Name(name) | &Code::Select { name, .. }, &Meaning::LibraryField { owner }) =
            (code, self.resolved.meaning(id))
        {
            let callee = Callee { owner: Some(owner), ..Callee::default() };
            return self.call(CallSite { name, callee, form: Form::Constant, ..CallSite::default() });
        }
        match *code {
            Code::Literal(literal) => self.literal(literal),
            Code::This(None) | Code::Super(None) => self.this,
            // `Base.super` names an interface of this very object.
            Code::This(_) | Code::Super(_) => match ty.class() {
                Some(class) => self.instance_of(class),
                None => self.this,
            },
            Code::Local(_) | Code::Captured { .. } | Code::Name(_) | Code::Select { .. } | Code::Index { .. } => {
                let variable = self.variable_at(id);
                self.read(variable)
            }
            Code::Call { target, name, ref arguments } => self.invocation(id, target, name, arguments, is_dropped),
            Code::New { ref arguments, .. } => {
                let captured = ty.class().map(|class| captures::of_class(self.program, self.method, class));
                let site = self.site(id, *NEW, None, arguments);
                self.call(CallSite { form: Form::New(captured.unwrap_or_default()), ..site })
            }
            Code::NewArray { ref sizes, .. } => self.array(ty, sizes, false),
            Code::ArrayOf { ref items, .. } => self.array(ty, items, true),
            Code::Assign { target, operator, value } => self.assignment(target, operator, value),
            Code::Increment { target, operator, is_postfix } => {
                self.increment(target, operator, is_postfix && !is_dropped)
            }
            Code::Unary { operator, operand } => {
                let operand = self.number(operand);
                self.compute(|to| Op::Unary { to, operator, operand })
            }
            Code::Binary { operator: Operator::And, left, right } => {
                let left = self.number(left);
                self.choice(left, |builder| builder.number(right), |builder| builder.literal(Literal::Bool(false)))
            }
            Code::Binary { operator: Operator::Or, left, right } => {
                let left = self.number(left);
                self.choice(left, |builder| builder.literal(Literal::Bool(true)), |builder| builder.number(right))
            }
            Code::Binary { operator, left, right } => {
                let first = self.value(left);
                self.binary(operator, (first, self.resolved.ty(left)), right)
            }
            Code::Cast { value, .. } => {
                let result = self.value_as(value, ty);
                if ty.primitive().is_none()
                    && self.program.is_subtype(self.resolved.ty(value), ty) != Some(true)
                    && !ty.is("java.lang.Object")
                {
                    self.emit(Op::Need { value: result, ty: Some(Box::new(ty)) });
                }
                result
            }
            Code::Is { value, ref pattern } => {
                let value = self.value(value);
                self.fits(value, pattern, false)
            }
            Code::ClassLiteral(class) => self.constant(Constant::Class(Box::new(self.written(class)))),
            Code::Lambda { ref parameters, body } => self.lambda(id, parameters.clone(), body),
            Code::MethodRef { target, name } => self.reference(id, target, name),
            Code::If { condition, then, otherwise: Some(otherwise) } => {
                let (condition, ty) =
                    (self.value(condition), common_type(self.resolved.ty(then), self.resolved.ty(otherwise)));
                self.choice(condition, |builder| builder.value_as(then, ty), |builder| builder.value_as(otherwise, ty))
            }
            Code::Switch { value, ref cases } => {
                let result = self.variable();
                self.switch(value, cases, Some(result));
                result
            }
            _ => self.constant(Constant::Unknown),
        }
    }

    fn choice(
        &mut self,
        condition: Register,
        then: impl FnOnce(&mut Self) -> Register,
        otherwise: impl FnOnce(&mut Self) -> Register,
    ) -> Register {
        let to = self.variable();
        let give = |builder: &mut Self, from| builder.emit(Op::Assign { to, from });
        self.branch(
            condition,
            |builder| {
                let from = then(builder);
                give(builder, from)
            },
            |builder| {
                let from = otherwise(builder);
                give(builder, from)
            },
        );
        to
    }

    /// An operand that must be a number or a truth value, and so may be unboxed.
    fn number(&mut self, id: NodeId) -> Register {
        let value = self.value(id);
        if self.resolved.ty(id).primitive().is_none() {
            self.need(value);
        }
        value
    }

    fn binary(&mut self, operator: Operator, (left, left_type): (Register, Type), right: NodeId) -> Register {
        let (right, right_type) = (self.value(right), self.resolved.ty(right));
        let types = [left_type, right_type];
        let unboxes = match operator {
            Operator::Add => !types.iter().any(|ty| ty.is("java.lang.String")),
            Operator::Equal | Operator::NotEqual => types.iter().any(|ty| ty.primitive().is_some()),
            _ => true,
        };
        for (value, ty) in [left, right].into_iter().zip(types).filter(|(_, ty)| unboxes && ty.primitive().is_none()) {
            // Without its type, an operand of `+` may be text, which can be null.
            let ty = (ty.is_unknown() && operator == Operator::Add).then(Box::default);
            self.emit(Op::Need { value, ty });
        }
        self.compute(|to| Op::Binary { to, operator, left, right })
    }

    fn variable_at(&mut self, id: NodeId) -> Variable {
        Variable::At(match (&self.decl.node(id).code, self.resolved.meaning(id)) {
            (&Code::Local(slot), _) => return Variable::Local(slot),
            (&Code::Captured { method, slot }, _) => {
                Location::Captured(self.program.method_at(self.program[self.class].file, method), slot)
            }
            (&Code::Index { array, index }, _) => Location::Element(self.value(array), self.value(index)),
            (_, &Meaning::Field { field, is_static: true, .. }) => Location::Static(field),
            (&Code::Select { target, .. }, &Meaning::Field { field, .. }) => Location::Field(self.value(target), field),
            (_, &Meaning::Field { field, through: Some(class), .. }) => Location::Field(self.instance_of(class), field),
            (&Code::Select { target, name }, Meaning::Value) => Location::Named(self.value(target), name),
            _ => Location::Unknown,
        })
    }

    fn read(&mut self, variable: Variable) -> Register {
        match variable {
            Variable::Local(from) if self.restless.contains(&from) => {
                self.compute(|to| Op::Copy { to, from, ty: None })
            }
            Variable::Local(slot) => slot,
            Variable::At(location) => self.load(location),
        }
    }

    fn write(&mut self, variable: Variable, from: Register) {
        self.emit(match variable {
            Variable::Local(to) => Op::Assign { to, from },
            Variable::At(to) => Op::Store { to, from },
        });
    }

    fn assignment(&mut self, target: NodeId, operator: Option<Operator>, value: NodeId) -> Register {
        let (variable, ty) = (self.variable_at(target), self.resolved.ty(target));
        let result = match operator {
            None => self.value_as(value, ty),
            Some(operator) => {
                let old = self.read(variable);
                let new = self.binary(operator, (old, ty), value);
                self.narrowed(new, ty, self.resolved.ty(value))
            }
        };
        self.write(variable, result);
        result
    }

    fn increment(&mut self, target: NodeId, operator: Operator, gives_old: bool) -> Register {
        let (variable, ty) = (self.variable_at(target), self.resolved.ty(target));
        let (left, right) = (self.read(variable), self.literal(Literal::Int(1)));
        if ty.primitive().is_none() {
            self.need(left);
        }
        let new = self.compute(|to| Op::Binary { to, operator, left, right });
        let new = self.narrowed(new, ty, Primitive::Int.into());
        self.write(variable, new);
        if gives_old { left } else { new }
    }

    /// The cast that a compound assignment implies.
    fn narrowed(&mut self, from: Register, variable: Type, operand: Type) -> Register {
        match variable.unboxed() {
            Some(Primitive::Int) if operand.primitive() == Some(Primitive::Int) => from,
            None => from,
            ty => self.compute(|to| Op::Copy { to, from, ty }),
        }
    }

    fn array(&mut self, ty: Type, parts: &[NodeId], is_listed: bool) -> Register {
        let part = if is_listed { ty.element() } else { Primitive::Int.into() };
        let operands = parts.iter().map(|&id| self.value_as(id, part)).collect();
        self.compute(|to| Op::Array { to, array: Box::new(NewArray { ty, operands, is_listed }) })
    }

    fn invocation(
        &mut self,
        id: NodeId,
        target: Option<NodeId>,
        name: Name,
        arguments: &[NodeId],
        is_dropped: bool,
    ) -> Register {
        let callee = self.resolved.callee(id);
        let is_static =
            callee.and_then(|callee| callee.method).is_some_and(|method| self.program[method].decl.modifiers.is_static);
        let receiver = match target {
            Some(target) => (!self.is_type(target)).then(|| self.value(target)),
            None => callee.and_then(|callee| callee.class).filter(|_| !is_static).map(|class| self.instance_of(class)),
        };
        let is_super = target.is_some_and(|target| matches!(self.decl.node(target).code, Code::Super(_)));
        let site = self.site(id, name, target, arguments);
        let form = if is_super { Form::Super } else { Form::Virtual };
        self.call(CallSite { receiver: receiver.filter(|_| !is_static), form, is_dropped, ..site })
    }

    /// Evaluates the arguments.
    pub fn site(&mut self, id: NodeId, name: Name, target: Option<NodeId>, arguments: &[NodeId]) -> CallSite {
        CallSite {
            name,
            callee: self.resolved.callee(id).cloned().unwrap_or_default(),
            arguments: arguments.iter().map(|&argument| self.value(argument)).collect(),
            argument_types: arguments.iter().map(|&argument| self.resolved.ty(argument)).collect(),
            receiver_type: target
                .map_or(crate::resolve::Base::Class(self.class).into(), |target| self.resolved.ty(target)),
            result: self.resolved.ty(id),
            is_on_field: target.is_some_and(|target| self.resolved.field(target).is_some()),
            node: Some((self.method, id)),
            ..CallSite::default()
        }
    }

    fn lambda(&mut self, node: NodeId, parameters: std::ops::Range<Slot>, body: NodeId) -> Register {
        let (result, targets) = (std::mem::take(&mut self.result), std::mem::take(&mut self.targets));
        let block = self.block(|builder| match builder.decl.node(body).code {
            Code::Block(_) => builder.statement(body),
            _ => {
                let value = builder.value(body);
                builder.emit(Op::Return(Some(value)));
            }
        });
        (self.result, self.targets) = (result, targets);
        let captures = captures::of_lambda(self.program, self.method, node, parameters.start);
        let reads = captures::this_reads(self.program, self.method, node);
        self.closure(
            Lambda { node, span: self.span, runs: Runs::Body(parameters, block), captures, reads },
            Some(self.this),
        )
    }

    fn reference(&mut self, node: NodeId, target: NodeId, name: Name) -> Register {
        let receiver = (!self.is_type(target)).then(|| self.value(target));
        receiver.into_iter().for_each(|receiver| self.need(receiver));
        let mut site = self.site(node, name, Some(target), &[]);
        site.result = site.callee.method.map(|method| self.program.signature(method).result).unwrap_or_default();
        if name == *NEW {
            (site.form, site.result) = (Form::New(Box::default()), site.receiver_type);
        } else if matches!(self.decl.node(target).code, Code::Super(_)) {
            site.form = Form::Super;
        }
        let lambda =
            Lambda { node, span: self.span, runs: Runs::Reference(site), captures: Box::default(), reads: None };
        self.closure(lambda, receiver)
    }

    fn closure(&mut self, lambda: Lambda, receiver: Option<Register>) -> Register {
        self.lambdas.push(lambda);
        let lambda = self.lambdas.len() as u32 - 1;
        self.compute(|to| Op::Closure { to, lambda, receiver })
    }
}

/// The type of `?:` where it converts its sides, and else unknown.
fn common_type(one: Type, other: Type) -> Type {
    let unboxes = one.primitive().or(other.primitive()).is_some();
    match (one.unboxed(), other.unboxed()) {
        // An `int` constant takes the type of a narrower other side, so their common type is not known here.
        (Some(one), Some(other)) if unboxes && (one == other || one.max(other) > Primitive::Int) => {
            one.max(other).into()
        }
        _ => Type::default(),
    }
}
