//! Words a fault as an edit of the source that does just what the changed instruction does.

use std::ops::Range;

use super::spots::{Form, Spot};
use crate::project::lexer;
use crate::prove::{Kind, Skipped};
use crate::runner::{Shape, Site};
use crate::syntax::{Code, MethodKind, NodeId, Operator, Unit};

pub struct Edit {
    /// Which of the instruction's faults it is, as `Schema.java` counts them.
    pub variant: u32,
    pub kind: Kind,
    pub span: Range<usize>,
    pub replacement: String,
    pub description: String,
    pub skipped: Option<Skipped>,
}

pub struct Editor<'a> {
    pub unit: &'a Unit,
    pub text: &'a str,
    pub spot: &'a Spot<'a>,
    pub site: &'a Site,
}

impl Editor<'_> {
    pub fn edits(&self) -> Vec<Edit> {
        match self.spot.form {
            Form::Comparison(operator) => {
                let boundary =
                    moved_boundary(operator).map(|new| self.operator(Kind::Boundary, 1, symbol(operator), new));
                [self.condition(symbol(operator) == self.site.detail)].into_iter().chain(boundary).collect()
            }
            Form::Flag => vec![self.condition(self.site.detail == "!=")],
            Form::Call(statement) => vec![self.call(statement)],
            Form::Write(statement) => Vec::from_iter(self.write(statement)),
            Form::Return(value) => {
                let constants = (0..)
                    .zip(self.site.text.split('|'))
                    .filter(|(_, constant)| !constant.is_empty() && *constant != self.source(value));
                constants.map(|(variant, constant)| self.result(value, variant, constant)).collect()
            }
            Form::Math(operator) => vec![self.arithmetic(operator)],
            Form::Negate => {
                let start = self.span(self.spot.node).start;
                vec![edit(Kind::Arithmetic, start..start + 1, "", "the negation is dropped".to_owned())]
            }
            Form::Iteration => Vec::new(),
        }
    }

    fn condition(&self, value: bool) -> Edit {
        let (node, old) = (self.spot.node, self.source(self.spot.node));
        let method = self.spot.method;
        // Java refuses a loop on a constant, and a pattern's variable must stay declared.
        let must_stay = method.nodes.iter().any(|other| match other.code {
            Code::Loop { condition: Some(whole), .. } => method.node(whole).span.contains(method.node(node).span),
            Code::Is { .. } => other.span == method.node(node).span,
            _ => false,
        });
        let new = match (!must_stay && self.effects(node).is_empty(), value) {
            (true, _) => value.to_string(),
            (false, true) => format!("({} || true)", self.as_operand(node)),
            (false, false) => format!("({} && false)", self.as_operand(node)),
        };
        edit(Kind::Condition, self.span(node), &new, format!("`{}` is always {value}", brief(old)))
    }

    fn call(&self, statement: Option<NodeId>) -> Edit {
        let (node, span) = (self.spot.node, self.span(self.spot.node));
        let Code::Call { target, name, arguments } = &self.spot.method.node(node).code else { unreachable!() };
        let kept: String = target.iter().chain(arguments).map(|&operand| self.effects(operand)).collect();
        let description = format!("the call of `{name}` is skipped");
        let edit = match statement.filter(|_| self.site.shape != Shape::Change) {
            // The call may be all that can throw what a `catch` names.
            Some(statement) if self.is_caught() => {
                let code = format!("{kept}if (false) {};", self.source(node));
                self.removal(statement, &code, description)
            }
            Some(statement) => self.removal(statement, &kept, description),
            None => edit(Kind::Skip, span, &self.site.text, description),
        };
        Edit { skipped: Some(Skipped::Call(self.member(name.as_str()))), ..edit }
    }

    fn is_caught(&self) -> bool {
        let (method, span) = (self.spot.method, self.spot.method.node(self.spot.node).span);
        method.nodes.iter().any(|node| {
            matches!(&node.code, Code::Try(it) if !it.catches.is_empty() && method.node(it.body).span.contains(span))
        })
    }

    /// None for a final field that is given zero, as no edit could give it less.
    fn write(&self, statement: Option<NodeId>) -> Option<Edit> {
        let (method, node) = (self.spot.method, self.spot.node);
        let (target, value) = match method.node(node).code {
            Code::Assign { target, value, .. } => (target, Some(value)),
            Code::Increment { target, .. } => (target, None),
            _ => unreachable!(),
        };
        let name = written_name(self.spot).unwrap_or_default();
        let description = format!("the write to `{name}` is skipped");
        let is_final =
            self.unit.fields.iter().any(|it| it.class == method.class && it.name == name && it.modifiers.is_final);
        let is_declaration = method.kind == MethodKind::Initializer && self.span(target) == self.span(node);
        let edit = match (statement, value) {
            (_, Some(value)) if is_declaration && !is_final => edit(
                Kind::Skip,
                self.span(node).start + name.len()..self.span(node).end.max(self.span(value).end),
                "",
                description,
            ),
            (_, Some(value)) if is_final && is_zero(self.source(value)) => return None,
            // A final field must be given something.
            (_, Some(value)) if is_final => edit(Kind::Skip, self.span(value), &self.site.text, description),
            (Some(statement), _) => {
                self.removal(statement, &value.map(|value| self.effects(value)).unwrap_or_default(), description)
            }
            (None, _) => edit(Kind::Skip, self.span(node), &self.value_of_write(target), description),
        };
        Some(Edit { skipped: Some(Skipped::Write(self.member(name))), ..edit })
    }

    /// Of an assignment or an increment inside an expression.
    fn value_of_write(&self, target: NodeId) -> String {
        let old = self.source(target);
        match self.spot.method.node(self.spot.node).code {
            Code::Assign { operator: Some(operator), value, .. } => {
                format!("{old} {} ({})", symbol(operator), self.source(value))
            }
            Code::Assign { value, .. } => self.source(value).to_owned(),
            Code::Increment { operator, is_postfix: false, .. } => format!("({old} {} 1)", symbol(operator)),
            _ => old.to_owned(),
        }
    }

    fn result(&self, value: NodeId, variant: u32, constant: &str) -> Edit {
        let (kept, description) = (self.effects(value), format!("it returns `{constant}`"));
        let is_imported = || ["java.util.Collections;", "java.util.*;"].iter().any(|name| self.text.contains(name));
        let package = if constant.starts_with("Collections.") && !is_imported() { "java.util." } else { "" };
        let constant = &format!("{package}{constant}");
        let edit = match kept.is_empty() {
            true => edit(Kind::Return, self.span(value), constant, description),
            false => {
                let statements = self.as_statement(self.spot.node, &format!("{kept}return {constant};"));
                edit(Kind::Return, self.span(self.spot.node), &statements, description)
            }
        };
        Edit { variant, ..edit }
    }

    fn arithmetic(&self, operator: Operator) -> Edit {
        let (old, new) = (symbol(operator), symbol(twin(operator)));
        match self.spot.method.node(self.spot.node).code {
            Code::Increment { is_postfix, .. } => {
                let Range { start, end } = self.span(self.spot.node);
                let (span, new) = (if is_postfix { end - 2..end } else { start..start + 2 }, new.repeat(2));
                edit(Kind::Arithmetic, span, &new, format!("`{old}{old}` becomes `{new}`"))
            }
            Code::Assign { .. } => self.operator(Kind::Arithmetic, 0, &format!("{old}="), &format!("{new}=")),
            _ => self.operator(Kind::Arithmetic, 0, old, new),
        }
    }

    fn operator(&self, kind: Kind, variant: u32, old: &str, new: &str) -> Edit {
        let (Code::Binary { left, .. } | Code::Assign { target: left, .. }) =
            self.spot.method.node(self.spot.node).code
        else {
            unreachable!()
        };
        let from = self.span(left).end;
        let start = from + lexer::code(&self.text[from..]).find(|token| token.text != ")").map_or(0, |it| it.start);
        let length = if self.text[start..].starts_with(old) { old.len() } else { 0 };
        Edit { variant, ..edit(kind, start..start + length, new, format!("`{old}` becomes `{new}`")) }
    }

    fn removal(&self, statement: NodeId, kept: &str, description: String) -> Edit {
        edit(Kind::Skip, self.span(statement), &self.as_statement(statement, kept.trim_end()), description)
    }

    /// With braces, unless the statement that these replace stands in a block.
    fn as_statement(&self, old: NodeId, statements: &str) -> String {
        let holds = |code: &Code| matches!(code, Code::Block(items) if items.contains(&old));
        match self.spot.method.nodes.iter().any(|node| holds(&node.code)) {
            true if self.source(old).ends_with(';') => statements.to_owned(),
            true => statements.trim_end_matches(';').replace("; ", ", "),
            false if statements.is_empty() => "{}".to_owned(),
            false => format!("{{ {statements} }}"),
        }
    }

    /// A fault drops a value, and not the work of computing it. These statements do that work, each followed by a space.
    fn effects(&self, root: NodeId) -> String {
        let method = self.spot.method;
        let (mut outermost, mut is_conditional): (Vec<NodeId>, bool) = (Vec::new(), false);
        for (id, node) in method.subtree(root) {
            if outermost.last().is_some_and(|&outer| method.node(outer).span.contains(node.span)) {
                continue;
            }
            match node.code {
                Code::Call { .. }
                | Code::New { .. }
                | Code::Assign { .. }
                | Code::Increment { .. }
                | Code::Lambda { .. } => {
                    outermost.push(id);
                }
                Code::If { .. } | Code::Switch { .. } | Code::Binary { operator: Operator::And | Operator::Or, .. } => {
                    is_conditional = true;
                }
                _ => {}
            }
        }
        outermost.retain(|&id| !matches!(method.node(id).code, Code::Lambda { .. }));
        if is_conditional && !outermost.is_empty() {
            return format!("{{ Object unused = {}; }} ", self.source(root));
        }
        outermost.iter().rev().map(|&id| format!("{}; ", self.source(id))).collect()
    }

    fn as_operand(&self, id: NodeId) -> String {
        match self.spot.method.node(id).code {
            Code::Assign { .. } | Code::If { .. } => format!("({})", self.source(id)),
            _ => self.source(id).to_owned(),
        }
    }

    /// The instruction may call an accessor that the compiler wrote.
    fn member(&self, name: &str) -> String {
        format!("{}.{name}", self.site.detail.rsplit_once('.').map_or("", |(owner, _)| owner))
    }

    fn span(&self, id: NodeId) -> Range<usize> {
        self.spot.method.node(id).span.range()
    }

    fn source(&self, id: NodeId) -> &str {
        &self.text[self.span(id)]
    }
}

fn edit(kind: Kind, span: Range<usize>, replacement: &str, description: String) -> Edit {
    Edit { variant: 0, kind, span, replacement: replacement.to_owned(), description, skipped: None }
}

pub fn written_name(spot: &Spot) -> Option<&'static str> {
    let (Code::Assign { target, .. } | Code::Increment { target, .. }) = spot.method.node(spot.node).code else {
        return None;
    };
    match spot.method.node(target).code {
        Code::Name(name) | Code::Select { name, .. } => Some(name.as_str()),
        _ => None,
    }
}

/// The value that a field starts with.
pub fn is_zero(code: &str) -> bool {
    matches!(code.trim_end_matches(['L', 'f', 'F', 'd', 'D']), "0" | "0.0" | "false" | "null")
}

/// On one line, and not too long for a sentence.
fn brief(code: &str) -> String {
    let line = code.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices().nth(60).map_or(line.clone(), |(at, _)| format!("{}…", &line[..at]))
}

pub fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::Remainder => "%",
        Operator::ShiftLeft => "<<",
        Operator::ShiftRight => ">>",
        Operator::ShiftRightUnsigned => ">>>",
        Operator::BitAnd => "&",
        Operator::BitOr => "|",
        Operator::BitXor => "^",
        Operator::And => "&&",
        Operator::Or => "||",
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
    }
}

fn moved_boundary(operator: Operator) -> Option<&'static str> {
    match operator {
        Operator::Less => Some("<="),
        Operator::LessOrEqual => Some("<"),
        Operator::Greater => Some(">="),
        Operator::GreaterOrEqual => Some(">"),
        _ => None,
    }
}

/// `Arithmetic.java` runs the same table.
fn twin(operator: Operator) -> Operator {
    match operator {
        Operator::Add => Operator::Subtract,
        Operator::Subtract => Operator::Add,
        Operator::Multiply => Operator::Divide,
        Operator::Divide | Operator::Remainder => Operator::Multiply,
        Operator::ShiftLeft => Operator::ShiftRight,
        Operator::ShiftRight | Operator::ShiftRightUnsigned => Operator::ShiftLeft,
        Operator::BitAnd => Operator::BitOr,
        _ => Operator::BitAnd,
    }
}
