//! Questions about the code of one method, which reading its claims raises.

use super::asserts;
use crate::flow::oracles::Scan;
use crate::library::Role;
use crate::project::lexer;
use crate::resolve::{MethodId, Program};
use crate::syntax::{Catch, Code, Literal, Node, NodeId, Span};

/// Constants may be defined by each other in a circle.
const MAX_DEFINITIONS: usize = 4;

pub struct Reader<'r> {
    pub scan: Scan<'r>,
    pub method: MethodId,
}

impl<'r> Reader<'r> {
    pub fn new(program: &'r Program<'r>, method: MethodId) -> Self {
        Self { scan: Scan { program, decl: &program[method].decl, resolved: program.resolved(method) }, method }
    }

    pub fn calls_an_asserting_helper(&self, call: NodeId) -> bool {
        let (program, Some(callee)) = (self.scan.program, self.scan.resolved.callee(call)) else { return false };
        let overloads = callee.class.filter(|_| callee.method.is_none());
        let overloads = overloads.into_iter().flat_map(|class| program.methods_named(class, self.name(call).into()));
        callee
            .method
            .into_iter()
            .chain(overloads)
            .any(|method| program.is_test_code(method) && asserts(program, method))
    }

    /// A `fail()` there says no more than letting the exception through.
    pub fn is_in_handler(&self, node: NodeId) -> bool {
        let (decl, span) = (self.scan.decl, self.scan.decl.node(node).span);
        decl.nodes.iter().any(|outer| match &outer.code {
            Code::Try(attempt) => attempt.catches.iter().any(|catch| decl.node(catch.body).span.contains(span)),
            _ => false,
        })
    }

    pub fn is_conditional(&self, span: Span) -> bool {
        let decl = self.scan.decl;
        let is_in_lambda = |inner: Span| {
            decl.nodes.iter().any(|node| matches!(node.code, Code::Lambda { .. }) && node.span.contains(inner))
        };
        let goes_on = |catch: &Catch| !decl.subtree(catch.body).any(|(node, _)| self.scan.is_oracle(node));
        decl.nodes.iter().any(|node| match node.code {
            Code::If { then, otherwise: None, .. } => decl.node(then).span.contains(span),
            Code::Try(ref attempt) => {
                decl.node(attempt.body).span.contains(span) && attempt.catches.iter().any(goes_on)
            }
            Code::Return(None) => node.span.end <= span.start && !is_in_lambda(node.span),
            _ => false,
        })
    }

    /// With those of the code that gave its locals their values.
    pub fn words(&self, root: NodeId) -> Vec<String> {
        let decl = self.scan.decl;
        let definitions = decl.subtree(root).filter_map(|(id, _)| self.definition(id));
        let nodes = definitions.chain([root]).flat_map(|root| decl.subtree(root));
        let is_of_library =
            |id| self.scan.resolved.callee(id).is_some_and(|it| it.class.is_none() && it.owner.is_some());
        let is_on_mock = |id| self.scan.chain(id).nth(1).is_some_and(|it| self.scan.role(it) == Some(Role::Verify));
        let word = |(id, node): (NodeId, &Node)| match node.code {
            Code::Call { name, .. } | Code::MethodRef { name, .. } if !is_of_library(id) || is_on_mock(id) => {
                Some(name)
            }
            Code::Select { name, .. } | Code::Literal(Literal::Text(name)) => Some(name),
            Code::Name(name) if name.starts_with(char::is_uppercase) => Some(name),
            Code::ClassLiteral(class) => Some(class.name),
            _ => None,
        };
        nodes.filter_map(word).map(|word| word.to_string()).collect()
    }

    fn definition(&self, local: NodeId) -> Option<NodeId> {
        let &Code::Local(wanted) = self.scan.code(local) else { return None };
        self.scan.decl.nodes.iter().find_map(|node| match node.code {
            Code::Declare { slot, value } if slot == wanted => value,
            _ => None,
        })
    }

    /// The value of a literal, of a constant, or of a margin such as `within(0.1)`.
    pub fn number(&self, node: NodeId) -> Option<f64> {
        self.number_within(node, MAX_DEFINITIONS)
    }

    fn number_within(&self, node: NodeId, depth: usize) -> Option<f64> {
        let program = self.scan.program;
        let literal = match (self.scan.code(node), self.scan.resolved.field(node)) {
            (&Code::Literal(literal), _) => literal,
            (Code::Call { arguments, .. }, _) if is_margin(self.name(node)) => {
                return self.number_within(*arguments.first()?, depth);
            }
            (_, Some(field)) => {
                let initializer = Self::new(program, program[field].initializer?);
                return initializer.scan.decl.nodes.iter().find_map(|node| match node.code {
                    Code::Assign { value, .. } => initializer.number_within(value, depth.checked_sub(1)?),
                    _ => None,
                });
            }
            _ => return self.number_within(self.definition(node)?, depth.checked_sub(1)?),
        };
        match literal {
            Literal::Int(value) => Some(value.into()),
            Literal::Long(value) => Some(value as f64),
            Literal::Float(value) => value.to_string().parse().ok(),
            Literal::Double(value) => Some(value),
            _ => None,
        }
    }

    pub fn name(&self, node: NodeId) -> &'r str {
        if let Code::Call { name, .. } = self.scan.code(node) { name.as_str() } else { "" }
    }

    pub fn arguments(&self, node: NodeId) -> &'r [NodeId] {
        if let Code::Call { arguments, .. } = self.scan.code(node) { arguments } else { &[] }
    }

    /// A call without what it is called on.
    pub fn link(&self, call: NodeId) -> String {
        let arguments = if self.name(call) == "isWithin" { &[] } else { self.arguments(call) };
        format!(".{}({})", self.name(call), self.texts(arguments))
    }

    pub fn texts(&self, nodes: &[NodeId]) -> String {
        nodes.iter().map(|&node| self.text(node)).collect::<Vec<_>>().join(",")
    }

    pub fn text(&self, node: NodeId) -> String {
        let source = self.scan.program.text(self.scan.program.place_in(self.method, self.scan.decl.node(node).span));
        lexer::code(source).map(|token| token.text).collect::<String>().replace("this.", "")
    }
}

fn is_margin(name: &str) -> bool {
    matches!(name, "within" | "offset" | "withPrecision" | "byLessThan")
}
