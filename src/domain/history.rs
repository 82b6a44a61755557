//! The dependence graph. A value names one node of it, so a union costs one push, and a use marks each node once.

use crate::resolve::Place;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct History(u32);

/// One run of a statement that writes, or that calls a mock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WriteId(u32);

/// In rising order of evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    #[default]
    None,
    /// Code that cannot be followed has the value.
    Escaped,
    /// The value decides a branch, or code may crash on it, so the test may go another way without it.
    Steered,
    Asserted,
}

/// What became of a write.
#[derive(Debug, Clone, Copy, Default)]
pub struct Trail {
    pub usage: Use,
    pub user: Option<Place>,
    /// The call into production code that last read it.
    pub reader: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Graph {
    /// The first stands for no history.
    nodes: Vec<Node>,
    trails: Vec<Trail>,
    open: Vec<History>,
}

#[derive(Debug, Clone, Copy)]
struct Node {
    first: History,
    kind: Kind,
    usage: Use,
}

#[derive(Debug, Clone, Copy)]
enum Kind {
    Union(History),
    /// A union that a loop may add to, which gives the graph a cycle where the loop has one.
    Merge(History),
    /// `first` is what it stored.
    Write(WriteId),
    /// A write that stored `first` unchanged.
    Copy(WriteId),
}

impl History {
    pub const NONE: Self = Self(0);
}

impl Default for Graph {
    fn default() -> Self {
        let none = Node { first: History::NONE, kind: Kind::Union(History::NONE), usage: Use::Asserted };
        Self { nodes: vec![none], trails: Vec::new(), open: Vec::new() }
    }
}

impl Graph {
    /// The history that the next node will have.
    pub fn end(&self) -> History {
        History(self.nodes.len() as u32)
    }

    pub fn write(&mut self, stored: History, is_copy: bool) -> (History, WriteId) {
        let write = WriteId(self.trails.len() as u32);
        self.trails.push(Trail::default());
        (self.push(stored, if is_copy { Kind::Copy(write) } else { Kind::Write(write) }), write)
    }

    #[inline(always)]
    pub fn union(&mut self, one: History, other: History) -> History {
        match (one, other) {
            (History::NONE, only) | (only, History::NONE) => only,
            _ if one == other => one,
            _ => self.push(one, Kind::Union(other)),
        }
    }

    /// A union in a loop that began at `start`. Earlier rounds have read `old`, and so come to depend on `new` too.
    pub fn merge(&mut self, old: History, new: History, start: History, user: Place) -> History {
        let node = self.nodes[old.0 as usize];
        match node.kind {
            _ if new == History::NONE || new == old => old,
            Kind::Merge(rest) if old >= start => {
                let rest = self.union(rest, new);
                self.nodes[old.0 as usize].kind = Kind::Merge(rest);
                self.mark(rest, node.usage, user);
                old
            }
            _ => self.push(old, Kind::Merge(new)),
        }
    }

    pub fn trail(&self, write: WriteId) -> Trail {
        self.trails[write.0 as usize]
    }

    #[inline(always)]
    pub fn mark(&mut self, history: History, usage: Use, user: Place) {
        if self.nodes[history.0 as usize].usage < usage {
            self.spread(history, usage, user);
        }
    }

    #[inline(always)]
    pub fn note_reader(&mut self, history: History, reader: u32) {
        if let Kind::Write(write) | Kind::Copy(write) = self.nodes[history.0 as usize].kind {
            self.trails[write.0 as usize].reader = Some(reader);
        }
    }

    /// If both are copies of one write, checks the copying alone and says so.
    pub fn compare_copies(&mut self, one: History, other: History, user: Place) -> bool {
        let (own, others) = (self.copies(one), self.copies(other));
        let Some(&source) = own.iter().find(|write| others.contains(write)) else { return false };
        for write in [own, others].iter().flat_map(|writes| writes.iter().take_while(|&&write| write != source)) {
            self.note_use(*write, Use::Asserted, user);
        }
        true
    }

    /// The write that a value comes from, the one that it copied, and so on.
    fn copies(&self, mut history: History) -> smallvec::SmallVec<[WriteId; 8]> {
        let mut writes = smallvec::SmallVec::new();
        while let Node { kind: kind @ (Kind::Write(write) | Kind::Copy(write)), first, .. } =
            self.nodes[history.0 as usize]
        {
            writes.push(write);
            let goes_on = matches!(kind, Kind::Copy(_)) && writes.len() < writes.inline_size();
            history = if goes_on { first } else { History::NONE };
        }
        writes
    }

    #[inline(never)]
    fn spread(&mut self, history: History, usage: Use, user: Place) {
        self.open.push(history);
        while let Some(next) = self.open.pop() {
            let node = &mut self.nodes[next.0 as usize];
            if node.usage < usage {
                node.usage = usage;
                self.open.push(node.first);
                match node.kind {
                    Kind::Union(second) | Kind::Merge(second) => self.open.push(second),
                    Kind::Write(write) | Kind::Copy(write) => self.note_use(write, usage, user),
                }
            }
        }
    }

    fn note_use(&mut self, write: WriteId, usage: Use, user: Place) {
        let trail = &mut self.trails[write.0 as usize];
        if trail.usage < usage {
            (trail.usage, trail.user) = (usage, Some(user));
        }
    }

    fn push(&mut self, first: History, kind: Kind) -> History {
        self.nodes.push(Node { first, kind, usage: Use::None });
        History(self.nodes.len() as u32 - 1)
    }
}
