//! The oracles in one method of test code, and those that cannot fail. An oracle counts wherever it is written: a
//! `fail()` in a branch that never runs is doing its job.

use rustc_hash::FxHashSet;

use super::{Fault, Slack, dead_zones, dropped, slack, vacuity};
use crate::library::{Kind, Role};
use crate::resolve::{Callee, ClassId, MethodId, Program, Resolved};
use crate::syntax::{Catch, Code, MethodDecl, Name, NodeId, Span};

#[derive(Debug, Default)]
pub struct MethodOracles {
    /// Those that can fail.
    pub sound: Vec<Span>,
    pub faulty: Vec<(Span, Fault)>,
    pub slack: Vec<(Span, Slack)>,
    /// Soft assertions that nothing collects by itself.
    pub soft: Vec<Span>,
    pub collects: bool,
    pub stubs: bool,
    /// Something here may be an oracle that the data does not describe.
    pub may_have_more: bool,
    pub helpers: Vec<Helper>,
}

/// Test code that a method may run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    Method(MethodId),
    /// Overloads that the argument types do not settle.
    Named(ClassId, Name),
    /// Any method of an object that the method makes.
    Class(ClassId),
}

pub struct Scan<'s> {
    pub program: &'s Program<'s>,
    pub decl: &'s MethodDecl,
    pub resolved: &'s Resolved,
}

impl<'s> Scan<'s> {
    pub fn new(program: &'s Program<'s>, method: MethodId) -> Self {
        Self { program, decl: &program[method].decl, resolved: program.resolved(method) }
    }

    pub fn of(program: &'s Program<'s>, method: MethodId) -> MethodOracles {
        let scan = Self::new(program, method);
        let mut found = MethodOracles::default();
        let dead_zones = dead_zones::of(&scan);
        for (id, node) in scan.decl.numbered_nodes() {
            if scan.is_oracle(id) {
                let zone = dead_zones.iter().find(|&&(zone, fault)| {
                    zone.contains(node.span) && (fault != Fault::Swallowed || !scan.is_deferred(node.span, zone))
                });
                match zone.map(|&(_, fault)| fault).or_else(|| vacuity::of_oracle(&scan, id)) {
                    Some(_) if scan.is_rethrow(id) => {}
                    Some(fault) => found.faulty.push((node.span, fault)),
                    None if scan.is_soft(id) => found.soft.push(node.span),
                    None => found.sound.push(node.span),
                }
                found.slack.extend(slack::of_oracle(&scan, id).map(|slack| (node.span, slack)));
            }
            match node.code {
                Code::Discard(value) => {
                    found.faulty.extend(dropped::fault(&scan, value).map(|fault| (scan.decl.node(value).span, fault)))
                }
                _ => scan.note_call(id, &mut found),
            }
        }
        let mut seen = FxHashSet::default();
        found.helpers.retain(|&helper| seen.insert(helper));
        found.slack.dedup_by_key(|(span, _)| span.start);
        // A chain of checks is one assertion.
        found.sound.dedup_by(|later, earlier| (later.start == earlier.start).then(|| *earlier = *later).is_some());
        found
    }

    pub fn code(&self, node: NodeId) -> &'s Code {
        &self.decl.node(node).code
    }

    pub fn role(&self, node: NodeId) -> Option<Role> {
        self.resolved.callee(node)?.role()
    }

    /// A call and the calls that it is chained to, last first, ending with what the chain starts from.
    pub fn chain(&self, last: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(
            Some(last),
            |&node| if let Code::Call { target, .. } = self.code(node) { *target } else { None },
        )
    }

    pub fn is_oracle(&self, node: NodeId) -> bool {
        let facts = self.resolved.callee(node).and_then(|callee| callee.facts);
        match (self.code(node), facts.map(|facts| facts.role)) {
            (Code::Assert(_) | Code::Throw(_), _) => true,
            (_, Some(Role::AssertInside)) => !vacuity::has_inline_oracle(self, node),
            (_, Some(Role::StatusSuccess | Role::StatusRedirect)) => facts.is_some_and(|facts| facts.returns.is_some()),
            (Code::Call { .. }, None) => self
                .resolved
                .callee(node)
                .and_then(|callee| callee.method)
                .is_some_and(|method| self.is_production_assertion(method)),
            (_, role) => role.is_some_and(Role::is_oracle),
        }
    }

    pub fn is_test_helper(&self, callee: &Callee) -> bool {
        callee.owner.is_none() && callee.class.is_some_and(|class| self.program.is_test_class(class))
    }

    /// A project that ships assertions, such as a test library, tests itself with them.
    fn is_production_assertion(&self, method: MethodId) -> bool {
        let decl = &self.program[method].decl;
        let is_named = ["assert", "verify", "expect"]
            .iter()
            .filter_map(|verb| decl.name.strip_prefix(verb))
            .any(|rest| !rest.starts_with(char::is_lowercase));
        is_named && !self.program.is_test_code(method) && (decl.returns_nothing() || decl.name.starts_with("assert"))
    }

    /// Whether code lies in a lambda inside a zone, and so may run after the zone or on another thread.
    pub fn is_deferred(&self, code: Span, zone: Span) -> bool {
        self.decl.nodes.iter().any(|node| {
            matches!(node.code, Code::Lambda { .. }) && zone.contains(node.span) && node.span.contains(code)
        })
    }

    /// A `throw` in a handler passes on a checked exception, and states no expectation.
    fn is_rethrow(&self, id: NodeId) -> bool {
        let node = self.decl.node(id);
        let handles = |catch: &Catch| self.decl.node(catch.body).span.contains(node.span);
        matches!(node.code, Code::Throw(_))
            && self
                .decl
                .nodes
                .iter()
                .any(|outer| matches!(&outer.code, Code::Try(attempt) if attempt.catches.iter().any(handles)))
    }

    fn is_soft(&self, oracle: NodeId) -> bool {
        let Some(start) = self.chain(oracle).last() else { return false };
        let is_own = match (self.code(start), self.resolved.field(start)) {
            (&Code::Local(slot), _) => self.decl.nodes.iter().any(|node| {
                matches!(node.code, Code::Declare { slot: declared, value: Some(value) } if declared == slot && matches!(self.code(value), Code::New { .. }))
            }),
            (_, field) => field.is_some_and(|field| self.program[field].decl.modifiers.annotations.is_empty()),
        };
        is_own
            && self
                .resolved
                .ty(start)
                .library_name()
                .is_some_and(|name| self.program.library.kind(&name) == Some(Kind::Soft))
    }

    fn note_call(&self, node: NodeId, found: &mut MethodOracles) {
        let Some(callee) = self.resolved.callee(node) else { return };
        let (program, role) = (self.program, callee.role());
        found.collects |=
            role == Some(Role::Collect) || matches!(self.code(node), Code::Call { name, .. } if name == "assertAll");
        found.stubs |= role == Some(Role::Stub);
        found.may_have_more |= matches!(role, Some(Role::Begin | Role::Verify | Role::Collect | Role::StrictMock))
            || callee.owner.is_some_and(|owner| program.is_unreadable(&owner));
        match *self.code(node) {
            Code::New { .. } => {
                let made = self.resolved.ty(node).class().filter(|&class| program.is_test_class(class));
                found.helpers.extend(made.map(Helper::Class));
            }
            Code::Call { name, .. } | Code::MethodRef { name, .. } => match (callee.method, callee.class) {
                (Some(method), _) if program.is_test_code(method) => found.helpers.push(Helper::Method(method)),
                (None, Some(class)) if self.is_test_helper(callee) => found.helpers.push(Helper::Named(class, name)),
                // A base class from a library may assert in any of its methods.
                (None, Some(_)) if role.is_none() => {
                    found.may_have_more |= callee.owner.is_some_and(|owner| !owner.starts_with("java."))
                }
                _ => {}
            },
            _ => {}
        }
    }
}
