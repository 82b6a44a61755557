//! Which writes each value depends on. A value names one node of a graph that only grows, so a union costs one
//! push, and a use marks each node once.

use super::value::Value;
use crate::resolve::Place;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Dependence(u32);

/// In rising order of evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    #[default]
    None,
    /// Code that cannot be followed has the value.
    Escaped,
    /// The value decides a branch, or is dereferenced, so the test may take another path or crash without it.
    Steered,
    Asserted,
}

#[derive(Debug, Clone, Default)]
pub struct Dependences {
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Node {
    /// A write has only the first, which is the value that it stored.
    parents: [Dependence; 2],
    pub usage: Use,
    pub user: Option<Place>,
    /// The entry that first read the write.
    pub reader: Option<u32>,
    /// An oracle compared this copy with another copy of the same value.
    pub is_compared: bool,
}

impl Dependence {
    pub const NONE: Self = Self(0);
}

impl Dependences {
    pub fn reserve(&mut self, more: usize) {
        self.nodes.reserve(more);
    }

    pub fn write(&mut self, stored: Dependence) -> Dependence {
        self.push([stored, Dependence::NONE])
    }

    #[inline(always)]
    pub fn union(&mut self, one: Dependence, other: Dependence) -> Dependence {
        match (one, other) {
            (Dependence::NONE, only) | (only, Dependence::NONE) => only,
            _ if one == other => one,
            _ => self.push([one, other]),
        }
    }

    /// `value`, made to depend on `other` too.
    #[inline(always)]
    pub fn mix<'a>(&mut self, value: Value<'a>, other: Value<'a>) -> Value<'a> {
        Value {
            dependence: self.union(value.dependence, other.dependence),
            origin: value.origin.with(other.origin),
            ..value
        }
    }

    pub fn node(&self, dependence: Dependence) -> Node {
        self.nodes.get((dependence.0 as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn mark(&mut self, dependence: Dependence, usage: Use, user: Place) {
        if self.node_mut(dependence).is_some_and(|node| node.usage < usage) {
            self.spread(dependence, usage, user);
        }
    }

    #[inline(never)]
    fn spread(&mut self, dependence: Dependence, usage: Use, user: Place) {
        let mut open = smallvec::SmallVec::<[Dependence; 16]>::from_slice(&[dependence]);
        while let Some(next) = open.pop() {
            if let Some(node) = self.node_mut(next).filter(|node| node.usage < usage) {
                (node.usage, node.user) = (usage, Some(user));
                node.parents
                    .into_iter()
                    .filter(|&parent| parent != Dependence::NONE)
                    .for_each(|parent| open.push(parent));
            }
        }
    }

    pub fn note_reader(&mut self, dependence: Dependence, entry: usize) {
        if let Some(node) = self.node_mut(dependence) {
            node.reader = Some(entry as u32);
        }
    }

    /// If both are copies of one write, checks the copying alone and says so.
    pub fn compare_copies(&mut self, one: Dependence, other: Dependence, user: Place) -> bool {
        let (own, others) = (self.copies(one), self.copies(other));
        let Some(&source) = own.iter().find(|copy| others.contains(copy)) else { return false };
        for copy in [own, others].iter().flat_map(|copies| copies.iter().take_while(|&&copy| copy != source)) {
            if let Some(node) = self.node_mut(*copy) {
                (node.is_compared, node.user) = (true, node.user.or(Some(user)));
            }
        }
        true
    }

    fn copies(&self, last: Dependence) -> Vec<Dependence> {
        const LONGEST_CHAIN: usize = 8;
        let is_write = |&copy: &Dependence| copy != Dependence::NONE && self.node(copy).parents[1] == Dependence::NONE;
        std::iter::successors(Some(last), |&copy| Some(self.node(copy).parents[0]))
            .take_while(is_write)
            .take(LONGEST_CHAIN)
            .collect()
    }

    fn node_mut(&mut self, dependence: Dependence) -> Option<&mut Node> {
        self.nodes.get_mut((dependence.0 as usize).wrapping_sub(1))
    }

    fn push(&mut self, parents: [Dependence; 2]) -> Dependence {
        self.nodes.push(Node { parents, ..Node::default() });
        Dependence(self.nodes.len() as u32)
    }
}

impl Node {
    pub fn is_noticed(&self) -> bool {
        self.usage != Use::None || self.is_compared
    }

    pub fn is_checked(&self) -> bool {
        self.usage > Use::Escaped || self.is_compared
    }
}
