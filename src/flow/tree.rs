//! Finds one's way in a method of test code: upwards from a node, and from a variable to its value and its uses.

use super::oracles::Scan;
use crate::library::Role;
use crate::resolve::{MethodId, Place, Program};
use crate::syntax::{Code, Literal, Name, NodeId, Slot, Span};

impl<'s> Scan<'s> {
    /// The innermost node that has this very place, and its method.
    pub fn at(program: &'s Program<'s>, place: Place) -> Option<(Self, NodeId)> {
        let methods = program[place.file].classes.iter().flat_map(|&class| program[class].methods.iter().copied());
        methods.filter(|&method| program[method].decl.span.contains(place.span)).find_map(|method| {
            let scan = Self::new(program, method);
            scan.ids().find(|&node| scan.span(node) == place.span).map(|node| (scan, node))
        })
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.decl.node(node).span
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<'s> {
        (0..self.decl.nodes.len() as u32).map(NodeId)
    }

    /// A node and all the nodes inside it, last first.
    pub fn within(&self, root: NodeId) -> impl Iterator<Item = NodeId> + use<'s> {
        self.decl.subtree(root).map(|(node, _)| node)
    }

    /// The nodes that come later, which include those around it.
    pub fn after(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'s> {
        self.ids().skip(node.index() + 1)
    }

    /// The nodes around one, innermost first.
    pub fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.after(node).filter(move |&outer| self.span(outer).contains(self.span(node)))
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.around(node).next()
    }

    /// The calls that are chained to a node, in order.
    pub fn links(&self, start: NodeId) -> impl Iterator<Item = NodeId> {
        let next = |&node: &NodeId| {
            self.parent(node)
                .filter(|&call| matches!(*self.code(call), Code::Call { target, .. } if target == Some(node)))
        };
        std::iter::successors(Some(start), next).skip(1)
    }

    /// Whether the value of a node, or of the chain that it starts, is dropped.
    pub fn is_dropped(&self, node: NodeId) -> bool {
        let last = self.links(node).last().unwrap_or(node);
        self.parent(last).is_some_and(|parent| matches!(self.code(parent), Code::Discard(_)))
    }

    /// Of a call. Any other node has an empty one.
    pub fn name(&self, node: NodeId) -> &'static str {
        if let Code::Call { name, .. } = self.code(node) { name.as_str() } else { "" }
    }

    pub fn arguments(&self, node: NodeId) -> &'s [NodeId] {
        match self.code(node) {
            Code::Call { arguments, .. } | Code::New { arguments, .. } => arguments,
            _ => &[],
        }
    }

    pub fn target(&self, node: NodeId) -> Option<NodeId> {
        if let Code::Call { target, .. } = *self.code(node) { target } else { None }
    }

    /// The library type that has the method, or nothing.
    pub fn owner(&self, node: NodeId) -> &'static str {
        self.resolved.callee(node).and_then(|callee| callee.owner).as_ref().map_or("", Name::as_str)
    }

    pub fn method(&self, node: NodeId) -> Option<MethodId> {
        self.resolved.callee(node)?.method
    }

    /// Whether it calls a method or a constructor of a production class.
    pub fn calls_production(&self, node: NodeId) -> bool {
        let class = self.resolved.callee(node).filter(|callee| callee.facts.is_none()).and_then(|callee| callee.class);
        class.is_some_and(|class| !self.program.is_test_class(class))
    }

    /// Whether it is an oracle, or a call of test code that may hold one.
    pub fn may_check(&self, node: NodeId) -> bool {
        let is_helper = || self.resolved.callee(node).is_some_and(|callee| self.is_test_helper(callee));
        self.is_oracle(node) || self.role(node) == Some(Role::AssertInside) || is_helper()
    }

    /// Whether it is the call that follows `verify(mock)`.
    pub fn verifies(&self, node: NodeId) -> bool {
        self.target(node).is_some_and(|start| self.role(start) == Some(Role::Verify))
    }

    /// Where a variable is read.
    pub fn uses(&self, slot: Slot) -> impl Iterator<Item = NodeId> {
        self.ids().filter(move |&node| {
            let is_assigned =
                |parent| matches!(*self.code(parent), Code::Assign { target, operator: None, .. } if target == node);
            matches!(*self.code(node), Code::Local(used) if used == slot) && !self.parent(node).is_some_and(is_assigned)
        })
    }

    /// An anonymous class may read any variable unseen.
    pub fn has_inner_class(&self) -> bool {
        self.decl.nodes.iter().any(|node| matches!(node.code, Code::New { body: Some(_), .. }))
    }

    /// The value that a variable is declared with, if it never gets another. Any other node stands for itself.
    pub fn definition(&self, node: NodeId) -> NodeId {
        let Code::Local(slot) = *self.code(node) else { return node };
        let mut declared = None;
        for other in &self.decl.nodes {
            match other.code {
                Code::Declare { slot: own, value } if own == slot => declared = value,
                Code::Assign { target, .. } | Code::Increment { target, .. } if matches!(*self.code(target), Code::Local(own) if own == slot) =>
                {
                    return node;
                }
                _ => {}
            }
        }
        declared.filter(|&value| value < node).map_or(node, |value| self.definition(value))
    }

    /// Through the variables that hold it.
    pub fn literal(&self, node: NodeId) -> Option<Literal> {
        match *self.code(self.definition(node)) {
            Code::Literal(literal) if literal != Literal::TextBlock => Some(literal),
            _ => None,
        }
    }

    pub fn number(&self, node: NodeId) -> Option<f64> {
        match self.literal(node)? {
            Literal::Int(value) => Some(value.into()),
            Literal::Long(value) => Some(value as f64),
            Literal::Float(value) => Some(value.into()),
            Literal::Double(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it is the size of a collection, an array or a text.
    pub fn is_size(&self, node: NodeId) -> bool {
        match *self.code(node) {
            Code::Select { name, .. } => name == "length" && self.resolved.field(node).is_none(),
            _ => {
                matches!(self.name(node), "size" | "length")
                    && self.arguments(node).is_empty()
                    && self.resolved.callee(node).is_some_and(|callee| callee.class.is_none())
            }
        }
    }
}
