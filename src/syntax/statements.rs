//! Lowers statements.

use super::declarations::{type_name, variable_of};
use super::ir::*;
use super::scope::Lowering;
use super::tree::Branch;

impl Lowering {
    pub fn statement(&mut self, branch: Branch<'_>) -> NodeId {
        let code = self.statement_code(branch);
        self.push(code, branch.span())
    }

    pub fn switch(&mut self, branch: Branch<'_>, has_value: bool) -> Code {
        let value = self.part(branch, "condition");
        let groups = branch.field("body").into_iter().flat_map(Branch::children);
        let cases =
            self.scoped(branch.span(), |lowering| groups.map(|group| lowering.case(group, has_value)).collect());
        Code::Switch { value, cases }
    }

    fn statement_code(&mut self, branch: Branch<'_>) -> Code {
        let span = branch.span();
        match branch.kind() {
            "block" | "constructor_body" => self.scoped(span, |lowering| lowering.block(branch.children())),
            "expression_statement" => match branch.first() {
                Some(switch) if switch.kind() == "switch_expression" => self.switch(switch, false),
                _ => Code::Discard(self.operand(branch)),
            },
            "local_variable_declaration" => {
                let variables = branch.fields("declarator");
                Code::Block(variables.map(|variable| self.local(variable, branch.field("type")).1).collect())
            }
            "explicit_constructor_invocation" => Code::Delegate {
                to_super: branch.field("constructor").is_some_and(|keyword| keyword.kind() == "super"),
                arguments: self.arguments(branch),
            },
            "if_statement" => Code::If {
                condition: self.part(branch, "condition"),
                then: self.body(branch, "consequence"),
                otherwise: branch.field("alternative").map(|otherwise| self.statement(otherwise)),
            },
            "while_statement" => {
                let condition = Some(self.part(branch, "condition"));
                Code::Loop { condition, body: self.body(branch, "body"), update: None, tests_first: true }
            }
            "do_statement" => {
                let body = self.body(branch, "body");
                Code::Loop { condition: Some(self.part(branch, "condition")), body, update: None, tests_first: false }
            }
            "for_statement" => self.scoped(span, |lowering| lowering.counted_loop(branch)),
            "enhanced_for_statement" => self.scoped(span, |lowering| {
                let source = lowering.part(branch, "value");
                let (name, ty) = variable_of(branch, branch.field("type"));
                Code::ForEach { slot: lowering.declare(name, ty), source, body: lowering.body(branch, "body") }
            }),
            "labeled_statement" => Code::Labeled {
                label: branch.first().map(Branch::name).unwrap_or_default(),
                body: branch.children().nth(1).map(|body| self.statement(body)).unwrap_or_else(|| self.nothing(span)),
            },
            "switch_expression" => self.switch(branch, false),
            "break_statement" => Code::Break(branch.first().map(Branch::name)),
            "continue_statement" => Code::Continue(branch.first().map(Branch::name)),
            "return_statement" => Code::Return(branch.first().map(|value| self.expression(value))),
            "yield_statement" => Code::Yield(self.operand(branch)),
            "throw_statement" => Code::Throw(self.operand(branch)),
            "assert_statement" => Code::Assert(self.operand(branch)),
            "synchronized_statement" => Code::Block([self.operand(branch), self.body(branch, "body")].into()),
            "try_statement" | "try_with_resources_statement" => self.attempt(branch),
            _ => {
                self.type_declaration(branch);
                Code::Block(Nodes::default())
            }
        }
    }

    fn block<'t>(&mut self, statements: impl Iterator<Item = Branch<'t>>) -> Code {
        Code::Block(statements.map(|statement| self.statement(statement)).collect())
    }

    fn nothing(&mut self, span: Span) -> NodeId {
        self.push(Code::Block(Nodes::default()), span)
    }

    /// A lone `;` is no node of the tree.
    fn body(&mut self, parent: Branch<'_>, field: &'static str) -> NodeId {
        parent.field(field).map(|body| self.statement(body)).unwrap_or_else(|| self.nothing(parent.span()))
    }

    fn operand(&mut self, parent: Branch<'_>) -> NodeId {
        self.initial_value(parent.first(), TypeName::default(), parent.span())
    }

    fn discard(&mut self, expression: Branch<'_>) -> NodeId {
        let value = self.expression(expression);
        self.push(Code::Discard(value), expression.span())
    }

    fn local(&mut self, variable: Branch<'_>, ty: Option<Branch<'_>>) -> (Slot, NodeId) {
        let (name, ty) = variable_of(variable, ty);
        let slot = self.declare(name, ty);
        let value = variable.field("value").map(|value| self.initial_value(Some(value), ty, value.span()));
        (slot, self.push(Code::Declare { slot, value }, variable.span()))
    }

    fn counted_loop(&mut self, branch: Branch<'_>) -> Code {
        let mut steps: Vec<NodeId> = Vec::new();
        for start in branch.fields("init") {
            let is_declaration = start.kind() == "local_variable_declaration";
            steps.push(if is_declaration { self.statement(start) } else { self.discard(start) });
        }
        let condition = branch.field("condition").map(|condition| self.expression(condition));
        let updates = branch.fields("update").map(|update| self.discard(update)).collect();
        let update = Some(self.push(Code::Block(updates), branch.span()));
        let body = self.body(branch, "body");
        steps.push(self.push(Code::Loop { condition, body, update, tests_first: true }, branch.span()));
        Code::Block(steps.into())
    }

    fn case(&mut self, group: Branch<'_>, has_value: bool) -> Case {
        let (mut constants, mut patterns, mut guard, mut is_default) = (Vec::new(), Vec::new(), None, false);
        for label in group.all("switch_label") {
            is_default |= label.first().is_none();
            for part in label.children() {
                match part.kind() {
                    "pattern" => patterns.push(self.pattern(part)),
                    "guard" => guard = Some(self.operand(part)),
                    _ if part.text() == "default" => is_default = true,
                    _ => constants.push(self.expression(part)),
                }
            }
        }
        let falls_through = group.kind() != "switch_rule";
        let code = match group.child("expression_statement") {
            Some(result) if has_value && !falls_through => Code::Yield(self.operand(result)),
            _ => self.block(group.children().filter(|part| part.kind() != "switch_label")),
        };
        let body = self.push(code, group.span());
        Case { constants: constants.into(), patterns, guard, is_default, falls_through, body }
    }

    fn attempt(&mut self, branch: Branch<'_>) -> Code {
        let (resources, body) = self.scoped(branch.span(), |lowering| lowering.guarded_body(branch));
        let catches = branch.all("catch_clause").map(|clause| self.catch(clause)).collect();
        let finally = branch.child("finally_clause").and_then(Branch::first).map(|block| self.statement(block));
        Code::Try(Box::new(Try { resources, body, catches, finally }))
    }

    fn guarded_body(&mut self, attempt: Branch<'_>) -> (Nodes, NodeId) {
        let (mut resources, mut steps) = (Vec::new(), Vec::new());
        for resource in attempt.field("resources").into_iter().flat_map(Branch::children) {
            if resource.field("value").is_some() {
                let (slot, declaration) = self.local(resource, resource.field("type"));
                steps.push(declaration);
                resources.push(self.push(Code::Local(slot), resource.span()));
            } else {
                resources.push(self.operand(resource));
            }
        }
        steps.push(self.body(attempt, "body"));
        let end = attempt.field("body").unwrap_or(attempt).span().end;
        (resources.into(), self.push(Code::Block(steps.into()), Span { end, ..attempt.span() }))
    }

    fn catch(&mut self, clause: Branch<'_>) -> Catch {
        let parameter = clause.child("catch_formal_parameter").unwrap_or(clause);
        let types: Vec<TypeName> = parameter.all("catch_type").flat_map(Branch::children).map(type_name).collect();
        self.scoped(clause.span(), |lowering| {
            let slot = lowering.declare(variable_of(parameter, None).0, types.first().copied().unwrap_or_default());
            Catch { slot, body: lowering.body(clause, "body"), types }
        })
    }
}
