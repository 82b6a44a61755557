//! The places in a source file that a fault could change, in the order in which they run.

use std::ops::RangeInclusive;

use crate::syntax::{Code, Literal, MethodDecl, MethodKind, NodeId, Operator, Span, Unary, Unit};

pub struct Spot<'a> {
    pub method: &'a MethodDecl,
    pub node: NodeId,
    pub form: Form,
    /// Where the compiler may say that its instruction is.
    pub lines: RangeInclusive<u32>,
    pub is_in_lambda: bool,
    /// The compiler copies an initializer into each constructor, and a `finally` block to each way out.
    pub is_copied: bool,
    /// It takes its instruction, so that no neighbour does, and gets no fault.
    pub is_noise: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Comparison(Operator),
    /// Any other boolean that decides a branch.
    Flag,
    /// With the statement, if the call is all of it. The body of a lambda is its own statement.
    Call(Option<NodeId>),
    /// Likewise.
    Write(Option<NodeId>),
    /// With the value.
    Return(NodeId),
    Math(Operator),
    Negate,
    /// What a for-each loop compiles to.
    Iteration,
}

pub struct Lines(Vec<u32>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect())
    }

    pub fn at(&self, offset: u32) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}

pub fn of<'a>(unit: &'a Unit, text: &str) -> Vec<Spot<'a>> {
    let lines = Lines::of(text);
    let methods = unit.methods.iter().filter(|method| !is_generated(unit, method));
    methods.flat_map(|method| Body::new(method, text).spots(&lines)).collect()
}

fn is_generated(unit: &Unit, method: &MethodDecl) -> bool {
    let classes = std::iter::successors(Some(method.class), |&class| unit.classes[class as usize].outer);
    let modifiers = classes.map(|class| &unit.classes[class as usize].modifiers).chain([&method.modifiers]);
    method.is_generated || modifiers.flat_map(|it| &it.annotations).any(|it| it.name.as_str().ends_with("Generated"))
}

/// What each node of a method is to those around it.
struct Body<'a> {
    method: &'a MethodDecl,
    decides: Vec<bool>,
    statement_of: Vec<Option<NodeId>>,
    /// Where line numbers start anew.
    statements: Vec<Span>,
    lambdas: Vec<Span>,
    finallys: Vec<Span>,
    noise: Vec<Span>,
}

impl<'a> Body<'a> {
    fn new(method: &'a MethodDecl, text: &str) -> Self {
        let (decides, statement_of) = (vec![false; method.nodes.len()], vec![None; method.nodes.len()]);
        let (statements, lambdas, finallys, noise) = Default::default();
        let mut body = Self { method, decides, statement_of, statements, lambdas, finallys, noise };
        method.numbered_nodes().for_each(|(id, _)| body.note(id, text));
        body
    }

    fn note(&mut self, id: NodeId, text: &str) {
        let (method, node) = (self.method, self.method.node(id));
        let span_of = |id: NodeId| method.node(id).span;
        match &node.code {
            Code::If { condition, .. } => {
                self.decides[condition.index()] = true;
                let is_statement =
                    text[node.span.range()].starts_with("if") && span_of(*condition).start > node.span.start;
                self.statements.extend(is_statement.then_some(node.span));
            }
            Code::Loop { condition, update, tests_first, .. } => {
                condition.iter().for_each(|condition| self.decides[condition.index()] = true);
                self.statements.extend(if *tests_first { Some(node.span) } else { condition.map(span_of) });
                // A loop whose counter runs backwards never ends, which any test notices.
                if let Some(Code::Block(steps)) = update.map(|update| &method.node(update).code) {
                    self.noise.extend(steps.iter().copied().filter(|&step| is_counter(method, step)).map(span_of));
                }
            }
            Code::Binary { operator: Operator::And | Operator::Or, left, right } => {
                [left, right].iter().for_each(|operand| self.decides[operand.index()] = true);
            }
            Code::Unary { operator: Unary::Not, operand } => self.decides[operand.index()] = true,
            Code::Discard(value) => {
                self.statement_of[value.index()] = Some(id);
                self.statements.push(node.span);
            }
            Code::Lambda { body, .. } => {
                self.statement_of[body.index()] = Some(*body);
                self.statements.push(node.span);
                self.lambdas.push(span_of(*body));
            }
            Code::Try(attempt) => self.finallys.extend(attempt.finally.map(span_of)),
            Code::Assert(_) => self.noise.push(node.span),
            // A record's compact constructor stores its parameters with no source of its own.
            Code::Assign { value, .. } if span_of(*value) == node.span => self.noise.push(node.span),
            Code::Block(_) | Code::Return(_) | Code::Throw(_) | Code::Yield(_) | Code::Delegate { .. } => {
                self.statements.push(node.span);
            }
            Code::Switch { .. } | Code::ForEach { .. } => self.statements.push(node.span),
            _ => {}
        }
    }

    fn spots(&self, lines: &Lines) -> Vec<Spot<'a>> {
        let mut spots = Vec::new();
        for (id, node) in self.method.numbered_nodes() {
            for form in self.forms(id) {
                let (node_id, span) = match (form, &node.code) {
                    (Form::Iteration, Code::ForEach { source, .. }) => {
                        (*source, Span { end: self.method.node(*source).span.end, ..node.span })
                    }
                    (Form::Return(value), Code::Lambda { .. }) => (value, self.method.node(value).span),
                    _ => (id, node.span),
                };
                let is_in = |spans: &[Span]| spans.iter().any(|outer| outer.contains(span));
                let statements = self.statements.iter().filter(|outer| outer.contains(span));
                let start = statements.map(|outer| outer.start).max().unwrap_or(self.method.span.start);
                spots.push(Spot {
                    method: self.method,
                    node: node_id,
                    form,
                    lines: lines.at(start)..=lines.at(span.end),
                    is_in_lambda: is_in(&self.lambdas),
                    is_copied: self.method.kind == MethodKind::Initializer || is_in(&self.finallys),
                    is_noise: form == Form::Iteration || is_in(&self.noise),
                });
            }
        }
        // The head of a for-each loop runs before its body.
        spots.sort_by_key(|spot| spot.form != Form::Iteration);
        spots
    }

    fn forms(&self, id: NodeId) -> Vec<Form> {
        let (method, statement) = (self.method, self.statement_of[id.index()]);
        let writes = |target: &NodeId| {
            matches!(method.node(*target).code, Code::Name(_) | Code::Select { .. }).then_some(Form::Write(statement))
        };
        let mut forms = match &method.node(id).code {
            Code::Binary { operator: Operator::And | Operator::Or, .. }
            | Code::Unary { operator: Unary::Not, .. }
            | Code::Literal(_) => return Vec::new(),
            Code::Binary { operator, .. } if is_comparison(*operator) => return vec![Form::Comparison(*operator)],
            Code::Binary { .. } | Code::Unary { .. } if is_constant(method, id) || is_text(method, id) => Vec::new(),
            Code::Binary { operator, .. } => vec![Form::Math(*operator)],
            Code::Unary { operator: Unary::Negate, .. } => vec![Form::Negate],
            Code::Assign { target, operator, value } => operator
                .filter(|_| !is_text(method, *value))
                .map(Form::Math)
                .into_iter()
                .chain(writes(target))
                .collect(),
            Code::Increment { target, operator, .. } => {
                [Form::Math(*operator)].into_iter().chain(writes(target)).collect()
            }
            Code::Call { .. } => vec![Form::Call(statement)],
            Code::Return(Some(value)) => vec![Form::Return(*value)],
            Code::Lambda { body, .. } if !matches!(method.node(*body).code, Code::Block(_)) => {
                vec![Form::Return(*body)]
            }
            Code::ForEach { .. } => vec![Form::Iteration],
            _ => Vec::new(),
        };
        forms.extend(self.decides[id.index()].then_some(Form::Flag));
        forms
    }
}

fn is_comparison(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn is_counter(method: &MethodDecl, step: NodeId) -> bool {
    let Code::Discard(value) = method.node(step).code else { return false };
    matches!(method.node(value).code, Code::Increment { target, .. } if matches!(method.node(target).code, Code::Local(_)))
}

/// The compiler computes it.
fn is_constant(method: &MethodDecl, id: NodeId) -> bool {
    match method.node(id).code {
        Code::Literal(_) => true,
        Code::Binary { left, right, .. } => is_constant(method, left) && is_constant(method, right),
        Code::Unary { operand, .. } => is_constant(method, operand),
        _ => false,
    }
}

fn is_text(method: &MethodDecl, id: NodeId) -> bool {
    match method.node(id).code {
        Code::Literal(Literal::Text(_) | Literal::TextBlock) => true,
        Code::Binary { operator: Operator::Add, left, right } => is_text(method, right) || is_text(method, left),
        _ => false,
    }
}
