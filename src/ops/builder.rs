//! The state of lowering one method, and the pieces that statements and expressions are both made of.

use super::op::{Block, CallSite, Code, Constant, Form, If, Label, Lambda, Location, Op, Register, Step};
use crate::resolve::{Callee, ClassId, FieldId, Meaning, MethodId, Program, Resolved, Type};
use crate::syntax::{self, Literal, MethodDecl, MethodKind, NEW, Name, NodeId, Slot, Span, TypeName};

pub struct Builder<'b> {
    pub program: &'b Program<'b>,
    pub method: MethodId,
    pub class: ClassId,
    pub decl: &'b MethodDecl,
    pub resolved: &'b Resolved,
    pub this: Register,
    /// The node being lowered.
    pub span: Span,
    /// What `return` converts to. Unknown in a lambda.
    pub result: Type,
    pub targets: Vec<Target>,
    pub lambdas: Vec<Lambda>,
    /// The locals that change in the middle of an expression, so that an earlier operand needs a copy.
    pub restless: Vec<Slot>,
    pub next_register: Register,
    registers: u32,
    labels: Label,
    steps: Vec<Step>,
}

/// Where `break`, `continue` and `yield` may go.
#[derive(Clone, Copy)]
pub struct Target {
    pub name: Option<Name>,
    pub end: Label,
    pub kind: TargetKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetKind {
    Labeled,
    /// With the end of a round.
    Loop(Label),
    /// With the register of its result, if it is an expression.
    Switch(Option<Register>),
}

impl<'b> Builder<'b> {
    pub fn new(program: &'b Program<'b>, method: MethodId) -> Self {
        let decl = &program[method].decl;
        let this = decl.locals.len() as Register;
        Self {
            program,
            method,
            class: program[method].class,
            decl,
            resolved: program.resolved(method),
            this,
            span: decl.span,
            result: program.signature(method).result,
            targets: Vec::new(),
            lambdas: Vec::new(),
            restless: restless_locals(decl),
            next_register: this + 1,
            registers: this + 1,
            labels: 0,
            steps: Vec::with_capacity(decl.nodes.len()),
        }
    }

    pub fn method(mut self) -> Code {
        let (decl, class) = (self.decl, self.class);
        let body = self.block(|builder| {
            let delegates = || decl.nodes.iter().any(|node| matches!(node.code, syntax::Code::Delegate { .. }));
            if decl.kind == MethodKind::Constructor && !delegates() {
                if let Some(parent) = builder.program.superclass(class) {
                    let callee = Callee { class: Some(parent), ..Callee::default() };
                    let receiver = Some(builder.this);
                    builder.call(CallSite {
                        name: *NEW,
                        callee,
                        form: Form::Delegate,
                        receiver,
                        ..CallSite::default()
                    });
                }
                builder.emit(Op::Initialize);
            }
            decl.body().into_iter().for_each(|body| builder.statement(body));
        });
        let parameters = self.program.signature(self.method).parameters.iter().map(|ty| ty.primitive()).collect();
        let (gets, is_plain_setter) = (self.gets(&body), self.is_plain_setter(&body));
        Code {
            body,
            lambdas: self.lambdas,
            registers: self.registers,
            this: self.this,
            parameters,
            gets,
            is_plain_setter,
        }
    }

    pub fn emit(&mut self, op: Op) {
        self.steps.push(Step { op, span: self.span });
    }

    /// Emits an operation that has a result.
    pub fn compute(&mut self, op: impl FnOnce(Register) -> Op) -> Register {
        let to = self.next_register;
        self.next_register += 1;
        self.registers = self.registers.max(self.next_register);
        self.emit(op(to));
        to
    }

    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let start = self.steps.len();
        fill(self);
        self.steps.drain(start..).collect()
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    /// A variable for the result of several branches.
    pub fn variable(&mut self) -> Register {
        self.compute(|to| Op::Declare { to, from: None })
    }

    pub fn literal(&mut self, literal: Literal) -> Register {
        self.constant(match literal {
            Literal::Text(text) => Constant::Text(text.as_str()),
            _ => Constant::Literal(literal),
        })
    }

    pub fn constant(&mut self, constant: Constant) -> Register {
        self.compute(|to| Op::Constant { to, constant })
    }

    pub fn load(&mut self, from: Location) -> Register {
        self.compute(|to| Op::Load { to, from })
    }

    pub fn call(&mut self, site: CallSite) -> Register {
        self.compute(|to| Op::Call { to, site: Box::new(site) })
    }

    pub fn last_call(&mut self) -> Option<&mut CallSite> {
        if let Op::Call { site, .. } = &mut self.steps.last_mut()?.op { Some(site) } else { None }
    }

    /// A call with no arguments that the compiler writes.
    pub fn implicit_call(&mut self, receiver: Register, name: Name, form: Form) -> Register {
        self.call(CallSite { name, form, receiver: Some(receiver), ..CallSite::default() })
    }

    pub fn branch(&mut self, condition: Register, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.block(then), self.block(otherwise));
        self.emit(Op::If(Box::new(If { condition, then, otherwise })));
    }

    pub fn need(&mut self, value: Register) {
        self.emit(Op::Need { value, ty: None });
    }

    /// A value of one static type, as a variable of another holds it.
    pub fn coerce(&mut self, value: Register, from: Type, to: Type) -> Register {
        if to.primitive().is_some() && from.primitive().is_none() {
            self.need(value);
        }
        match to.primitive().or_else(|| from.primitive().and_then(|_| to.unboxed())) {
            ty @ Some(_) if ty != from.primitive() => self.compute(|to| Op::Copy { to, from: value, ty }),
            _ => value,
        }
    }

    /// The instance of a class that code here uses without naming it.
    pub fn instance_of(&mut self, class: ClassId) -> Register {
        if class == self.class { self.this } else { self.load(Location::Outer(class)) }
    }

    pub fn written(&self, ty: TypeName) -> Type {
        self.program.written_type(self.class, Some(self.method), ty)
    }

    pub fn is_type(&self, node: NodeId) -> bool {
        matches!(self.resolved.meaning(node), Meaning::Type)
    }

    fn gets(&self, body: &[Step]) -> Option<FieldId> {
        match body {
            [
                Step { op: Op::Load { to, from: Location::Field(object, field) }, .. },
                Step { op: Op::Return(Some(result)), .. },
            ] => (*object == self.this && to == result && self.decl.arity == 0).then_some(*field),
            _ => None,
        }
    }

    fn is_plain_setter(&self, body: &[Step]) -> bool {
        let is_plain = |step: &Step| match step.op {
            Op::Store { to: Location::Field(object, _), from: 0 } | Op::Return(Some(object)) => object == self.this,
            _ => false,
        };
        let stores = body.iter().filter(|step| matches!(step.op, Op::Store { .. })).count();
        self.decl.kind == MethodKind::Method && self.decl.arity == 1 && stores == 1 && body.iter().all(is_plain)
    }
}

fn restless_locals(decl: &MethodDecl) -> Vec<Slot> {
    let changed = |(id, node): (NodeId, &syntax::Node)| {
        let (syntax::Code::Assign { target, .. } | syntax::Code::Increment { target, .. }) = node.code else {
            return None;
        };
        let is_statement =
            decl.nodes.get(id.index() + 1).is_some_and(|next| matches!(next.code, syntax::Code::Discard(_)));
        match decl.node(target).code {
            syntax::Code::Local(slot) if !is_statement => Some(slot),
            _ => None,
        }
    };
    decl.numbered_nodes().filter_map(changed).collect()
}
