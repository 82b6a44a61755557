//! Lowers statements.

use super::builder::{Builder, Target, TargetKind};
use super::op::{Block, CallSite, Catch, Form, Label, Op, Register, Try};
use crate::resolve::name;
use crate::syntax::{self, Case, ClassKind, Code, Literal, NEW, Name, NodeId, Operator, Slot};

impl Builder<'_> {
    pub fn statement(&mut self, id: NodeId) {
        self.labeled_statement(id, None);
    }

    pub fn switch(&mut self, selector: NodeId, cases: &[Case], result: Option<Register>) {
        let (value, end) = (self.value(selector), self.label());
        let class = self.resolved.ty(selector).class();
        let is_enum = class.is_some_and(|class| self.program[class].decl.kind == ClassKind::Enum);
        let starts: Vec<Label> = cases.iter().map(|_| self.label()).collect();
        let takes_null = cases
            .iter()
            .flat_map(|case| &case.constants)
            .any(|&label| matches!(self.decl.node(label).code, Code::Literal(Literal::Null)));
        let mut blocks = vec![self.block(|builder| {
            if !takes_null {
                builder.need(value);
            }
            cases.iter().zip(&starts).for_each(|(case, &start)| builder.select(value, is_enum, case, start));
            builder.emit(Op::Exit(cases.iter().position(|case| case.is_default).map_or(end, |index| starts[index])));
        })];
        self.targets.push(Target { name: None, end, kind: TargetKind::Switch(result) });
        for case in cases {
            blocks.push(self.block(|builder| {
                builder.statement(case.body);
                if !case.falls_through {
                    builder.emit(Op::Exit(end));
                }
            }));
        }
        self.targets.pop();
        self.emit(Op::Labeled(blocks.into_iter().zip(starts.into_iter().chain([end])).collect()));
    }

    /// `name` is the label that stands before it.
    fn labeled_statement(&mut self, id: NodeId, name: Option<Name>) {
        let (span, registers) = (std::mem::replace(&mut self.span, self.decl.node(id).span), self.next_register);
        self.statement_code(id, name);
        (self.span, self.next_register) = (span, registers);
    }

    fn statement_code(&mut self, id: NodeId, name: Option<Name>) {
        match self.decl.node(id).code {
            Code::Block(ref statements) => {
                for &statement in statements {
                    // A counted loop is a block that ends with the loop itself.
                    self.labeled_statement(statement, name.filter(|_| self.decl.node(statement).span == self.span));
                }
            }
            Code::Declare { slot, value } => {
                let from = value.map(|value| self.value_as(value, self.resolved.locals[slot as usize]));
                self.emit(Op::Declare { to: slot, from });
            }
            Code::Discard(value) => _ = self.expression(value, true),
            Code::Assign { .. } => _ = self.value(id),
            Code::Delegate { to_super, ref arguments } => {
                let site = self.site(id, *NEW, None, arguments);
                self.call(CallSite { form: Form::Delegate, receiver: Some(self.this), ..site });
                if to_super {
                    self.emit(Op::Initialize);
                }
            }
            Code::If { condition, then, otherwise } => self.test(
                condition,
                |builder| builder.statement(then),
                |builder| otherwise.into_iter().for_each(|otherwise| builder.statement(otherwise)),
            ),
            Code::Switch { value, ref cases } => self.switch(value, cases, None),
            Code::Loop { condition, body, update, tests_first } => {
                let test = |builder: &mut Self, end: Label, is_due: bool| {
                    if let Some(condition) = condition.filter(|_| is_due) {
                        builder.test(condition, |_| {}, |builder| builder.emit(Op::Exit(end)));
                    }
                };
                let finish = |builder: &mut Self, end| {
                    update.into_iter().for_each(|update| builder.statement(update));
                    test(builder, end, !tests_first);
                };
                self.repeat(name, |builder, end| test(builder, end, tests_first), body, finish);
            }
            Code::ForEach { slot, source, body } => self.for_each(name, slot, source, body),
            Code::Labeled { label, body } => {
                let end = self.label();
                self.targets.push(Target { name: Some(label), end, kind: TargetKind::Labeled });
                let block = self.block(|builder| builder.labeled_statement(body, Some(label)));
                self.targets.pop();
                self.emit(Op::Labeled([(block, end)].into()));
            }
            Code::Break(name) => self.exit(|target| match name {
                None => (target.kind != TargetKind::Labeled).then_some(target.end),
                _ => (target.name == name).then_some(target.end),
            }),
            Code::Continue(name) => self.exit(|target| match target.kind {
                TargetKind::Loop(round) if name.is_none() || target.name == name => Some(round),
                _ => None,
            }),
            Code::Yield(value) => {
                let from = self.value(value);
                let has_result = |target: &Target| {
                    if let TargetKind::Switch(Some(to)) = target.kind { Some((to, target.end)) } else { None }
                };
                if let Some((to, end)) = self.targets.iter().rev().find_map(has_result) {
                    self.emit(Op::Assign { to, from });
                    self.emit(Op::Exit(end));
                }
            }
            Code::Return(value) => {
                let value = value.map(|value| self.value_as(value, self.result));
                self.emit(Op::Return(value));
            }
            Code::Throw(exception) => {
                let exception = self.value(exception);
                self.need(exception);
                self.emit(Op::Throw(exception));
            }
            Code::Assert(condition) => {
                let condition = self.value(condition);
                self.emit(Op::Assert(condition));
            }
            Code::Try(ref attempt) => self.attempt(attempt),
            // The only expression that stands alone is the lock of `synchronized`.
            _ => {
                let lock = self.value(id);
                self.need(lock);
            }
        }
    }

    fn test(&mut self, condition: NodeId, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let value = self.value(condition);
        let span = std::mem::replace(&mut self.span, self.decl.node(condition).span);
        self.branch(value, then, otherwise);
        self.span = span;
    }

    fn exit(&mut self, label: impl Fn(&Target) -> Option<Label>) {
        self.targets.iter().rev().find_map(label).into_iter().for_each(|label| self.emit(Op::Exit(label)));
    }

    /// `start` and `finish` run before and after the body, and are given the label of the loop's end.
    fn repeat(
        &mut self,
        name: Option<Name>,
        start: impl FnOnce(&mut Self, Label),
        body: NodeId,
        finish: impl FnOnce(&mut Self, Label),
    ) {
        let (end, round) = (self.label(), self.label());
        let continues = self.decl.subtree(body).any(|(_, node)| matches!(node.code, Code::Continue(_)));
        let rounds = self.block(|builder| {
            start(builder, end);
            builder.targets.push(Target { name, end, kind: TargetKind::Loop(round) });
            if continues {
                let block = builder.block(|builder| builder.statement(body));
                builder.emit(Op::Labeled([(block, round)].into()));
            } else {
                builder.statement(body);
            }
            builder.targets.pop();
            finish(builder, end);
        });
        let block = self.block(|builder| builder.emit(Op::Loop(rounds)));
        self.emit(Op::Labeled([(block, end)].into()));
    }

    fn for_each(&mut self, name: Option<Name>, slot: Slot, source: NodeId, body: NodeId) {
        let (items, element) = (self.value(source), self.resolved.ty(source).element());
        let stops = self.decl.subtree(body).any(|(_, node)| matches!(node.code, Code::Break(_) | Code::Return(_)));
        self.span = self.decl.node(source).span;
        let iterator =
            self.implicit_call(items, name!("iterator"), if stops { Form::Virtual } else { Form::WholeIteration });
        let start = |builder: &mut Self, end| {
            let has_next = builder.implicit_call(iterator, name!("hasNext"), Form::Virtual);
            builder.branch(has_next, |_| {}, |builder| builder.emit(Op::Exit(end)));
            let item = builder.implicit_call(iterator, name!("next"), Form::Virtual);
            let from = Some(builder.coerce(item, element, builder.resolved.locals[slot as usize]));
            builder.emit(Op::Declare { to: slot, from });
        };
        self.repeat(name, start, body, |_, _| {});
    }

    /// Jumps to `start` if the switch takes the case.
    fn select(&mut self, value: Register, is_enum: bool, case: &Case, start: Label) {
        let registers = self.next_register;
        let enter = |builder: &mut Self| match case.guard {
            Some(guard) => builder.test(guard, |builder| builder.emit(Op::Exit(start)), |_| {}),
            None => builder.emit(Op::Exit(start)),
        };
        for &constant in &case.constants {
            let name = match self.decl.node(constant).code {
                Code::Name(name) | Code::Select { name, .. } => Some(name),
                _ => None,
            };
            let label = (!is_enum || name.is_none()).then(|| self.value(constant));
            let fits = self.compute(|to| Op::Selects { to, value, label, name });
            self.branch(fits, enter, |_| {});
        }
        for pattern in &case.patterns {
            let fits = self.fits(value, pattern, false);
            self.branch(fits, enter, |_| {});
        }
        self.next_register = registers;
    }

    fn attempt(&mut self, attempt: &syntax::Try) {
        let body = self.block(|builder| {
            if attempt.resources.is_empty() {
                return builder.statement(attempt.body);
            }
            // A resource that was never opened is not closed.
            let null = builder.literal(Literal::Null);
            for &resource in &attempt.resources {
                if let Code::Local(to) = builder.decl.node(resource).code
                    && builder
                        .decl
                        .subtree(attempt.body)
                        .any(|(_, node)| matches!(node.code, Code::Declare { slot, .. } if slot == to))
                {
                    builder.emit(Op::Declare { to, from: Some(null) });
                }
            }
            let body = builder.block(|builder| builder.statement(attempt.body));
            let finally = builder
                .block(|builder| attempt.resources.iter().rev().for_each(|&resource| builder.close(resource, null)));
            builder.emit(Op::Try(Box::new(Try { body, catches: Box::default(), finally })));
        });
        let catch = |catch: &syntax::Catch| Catch {
            types: catch.types.iter().map(|&ty| self.written(ty)).collect(),
            slot: catch.slot,
            body: self.block(|builder| builder.statement(catch.body)),
        };
        let catches = attempt.catches.iter().map(catch).collect();
        let finally: Block = self.block(|builder| attempt.finally.into_iter().for_each(|last| builder.statement(last)));
        self.emit(Op::Try(Box::new(Try { body, catches, finally })));
    }

    fn close(&mut self, resource: NodeId, null: Register) {
        let left = self.value(resource);
        let is_open = self.compute(|to| Op::Binary { to, operator: Operator::NotEqual, left, right: null });
        self.branch(is_open, |builder| _ = builder.implicit_call(left, name!("close"), Form::Virtual), |_| {});
    }
}
