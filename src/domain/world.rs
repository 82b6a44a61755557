//! The heap and the dependence graph of one run, and what happens to them in doubt.
//!
//! Code that may or may not run is *in doubt*. What it stores is joined with what was there, unless the variable or
//! object was itself born in that doubt.

use bumpalo::Bump;
use smallvec::SmallVec;

use super::heap::{Body, Exposure, Object};
use super::history::{Graph, History, Trail, Use, WriteId};
use super::layered::Layered;
use super::value::{Data, ObjectId, Value};
use crate::resolve::{FieldId, Place, Type};

/// A value that may be more objects than this is unknown, and they all escape.
const MAX_ALTERNATIVES: usize = 6;
/// The same for objects that a loop makes, of which there is no end.
const MAX_NEW_ALTERNATIVES: usize = 2;
const LONGEST_TEXT: usize = 16_384;

#[derive(Clone)]
pub struct World<'a> {
    pub arena: &'a Bump,
    /// The code that is running.
    pub here: Place,
    /// The call from test code into production code that is running.
    pub entry: Option<u32>,
    /// Zero while the code surely runs. Otherwise the time at which the present doubt began.
    pub doubt: u32,
    /// The classes that a library was given.
    pub foreign_classes: Vec<Type>,
    pub(super) objects: Layered<Object<'a>>,
    /// The objects that unseen code has had.
    pub(super) exposed: Vec<ObjectId>,
    pub(super) graph: Graph,
    /// What was stored within reach of unseen code since that last ran.
    pub(super) within_reach: Vec<Value<'a>>,
    /// The fields that escaped lambdas read, of objects that have not escaped whole.
    pub(super) shared_fields: Vec<(ObjectId, FieldId)>,
    pub(super) visits: u32,
    clock: u32,
    /// The birth of the oldest thing that has changed since a loop's round began.
    oldest_change: u32,
    /// When the outermost loop of unknown length began.
    loop_start: Option<(History, u32)>,
    symbols: u64,
}

/// What a round of a loop restores when it ends.
pub struct Round {
    time: u32,
    oldest_change: u32,
}

impl<'a> std::ops::Index<ObjectId> for World<'a> {
    type Output = Object<'a>;

    #[inline(always)]
    fn index(&self, id: ObjectId) -> &Object<'a> {
        &self.objects[id.0 as usize]
    }
}

impl<'a> std::ops::IndexMut<ObjectId> for World<'a> {
    #[inline(always)]
    fn index_mut(&mut self, id: ObjectId) -> &mut Object<'a> {
        &mut self.objects[id.0 as usize]
    }
}

impl<'a> World<'a> {
    pub fn new(arena: &'a Bump, here: Place) -> Self {
        Self {
            arena,
            here,
            entry: None,
            doubt: 0,
            foreign_classes: Vec::new(),
            objects: Layered::new(),
            exposed: Vec::new(),
            graph: Graph::default(),
            within_reach: Vec::new(),
            shared_fields: Vec::new(),
            visits: 0,
            clock: 0,
            oldest_change: u32::MAX,
            loop_start: None,
            symbols: 0,
        }
    }

    pub fn allocate(&mut self, ty: Type, body: Body<'a>) -> ObjectId {
        let (entry, born, is_active) = (self.entry, self.clock, matches!(body, Body::Closure(_)));
        let exposure = Exposure::None;
        self.objects.push(Object {
            ty,
            body,
            entry,
            exposure,
            is_active,
            is_tampered: false,
            is_static: false,
            mock: None,
            born,
            kept: None,
            last_visit: 0,
        });
        ObjectId(self.objects.len() as u32 - 1)
    }

    /// Makes clones cheap from now on.
    pub fn freeze(&mut self) {
        self.objects.freeze();
    }

    /// The objects that unseen code has had.
    pub fn exposed(&self) -> impl Iterator<Item = &Object<'a>> {
        self.exposed.iter().map(|&id| &self[id])
    }

    /// In the order in which they were made.
    pub fn object_ids(&self) -> impl ExactSizeIterator<Item = ObjectId> + DoubleEndedIterator + use<> {
        (0..self.objects.len() as u32).map(ObjectId)
    }

    pub fn text(&self, text: &str) -> Data<'a> {
        if text.len() > LONGEST_TEXT { Data::Present } else { self.lasting_text(self.arena.alloc_str(text)) }
    }

    pub fn lasting_text(&self, text: &'a str) -> Data<'a> {
        Data::Text(self.arena.alloc(text))
    }

    pub fn symbol(&mut self) -> Data<'a> {
        self.symbols += 1;
        Data::Symbol(self.symbols)
    }

    /// `value`, made to depend on `other` too.
    #[inline(always)]
    pub fn mix(&mut self, value: Value<'a>, other: Value<'a>) -> Value<'a> {
        let history = self.graph.union(value.history, other.history);
        let is_computed = value.is_computed || history != value.history;
        Value { data: value.data, origin: value.origin.with(other.origin), history, is_computed }
    }

    /// The value as a location holds it after a write, and that write.
    pub fn write(&mut self, value: Value<'a>) -> (Value<'a>, WriteId) {
        let (history, write) = self.graph.write(value.history, !value.is_computed);
        (Value { history, is_computed: false, ..value }, write)
    }

    pub fn trail(&self, write: WriteId) -> Trail {
        self.graph.trail(write)
    }

    #[inline(always)]
    pub fn mark(&mut self, value: Value<'a>, usage: Use) {
        self.graph.mark(value.history, usage, self.here);
    }

    /// The code may go another way, or crash, with another value.
    #[inline(always)]
    pub fn steer(&mut self, value: Value<'a>) {
        self.mark(value, Use::Steered);
    }

    #[inline(always)]
    pub fn note_reader(&mut self, value: Value<'a>) {
        if let Some(entry) = self.entry {
            self.graph.note_reader(value.history, entry);
        }
    }

    /// If both are copies of one write, checks the copying alone and says so.
    pub fn compare_copies(&mut self, one: Value<'a>, other: Value<'a>) -> bool {
        !one.is_computed && !other.is_computed && self.graph.compare_copies(one.history, other.history, self.here)
    }

    pub fn now(&self) -> u32 {
        self.clock
    }

    #[inline(always)]
    pub fn is_certain(&self) -> bool {
        self.doubt == 0
    }

    /// Whether something born at this time surely sees the code that is running, so a store may replace its value.
    #[inline(always)]
    pub fn is_within_doubt(&self, born: u32) -> bool {
        born >= self.doubt
    }

    pub fn begin_doubt(&mut self) {
        self.clock += 1;
        self.doubt = self.clock;
    }

    /// Begins a loop of unknown length. Returns whether it is the outermost, which must be ended.
    pub fn begin_loop(&mut self) -> bool {
        let is_outermost = self.loop_start.is_none();
        self.loop_start = self.loop_start.or(Some((self.graph.end(), self.clock + 1)));
        is_outermost
    }

    pub fn end_loops(&mut self) {
        self.loop_start = None;
    }

    pub fn begin_round(&mut self) -> Round {
        Round { time: self.clock + 1, oldest_change: std::mem::replace(&mut self.oldest_change, u32::MAX) }
    }

    /// Whether the round changed anything that the next would see.
    pub fn end_round(&mut self, round: Round) -> bool {
        let has_changed = self.oldest_change < round.time;
        self.note_change(round.oldest_change);
        has_changed
    }

    /// Something that was born at this time has lost precision.
    pub fn note_change(&mut self, born: u32) {
        self.oldest_change = self.oldest_change.min(born);
    }

    /// What a location that was born at this time holds after a store.
    #[inline(always)]
    pub fn stored(&mut self, born: u32, old: Value<'a>, new: Value<'a>) -> Value<'a> {
        if self.is_within_doubt(born) { new } else { self.widened(born, old, new) }
    }

    /// What such a location holds when it may keep its old value.
    pub fn widened(&mut self, born: u32, old: Value<'a>, new: Value<'a>) -> Value<'a> {
        let history = match self.loop_start {
            Some((start, _)) => self.graph.merge(old.history, new.history, start, self.here),
            None => self.graph.union(old.history, new.history),
        };
        let joined =
            Value { data: self.join_data(old, new), origin: old.origin.with(new.origin), history, is_computed: true };
        let is_same = joined.data == old.data || joined.data.is_surely(old.data);
        if !is_same || (joined.origin, history) != (old.origin, old.history) {
            self.note_change(born);
        }
        joined
    }

    pub fn join(&mut self, one: Value<'a>, other: Value<'a>) -> Value<'a> {
        let data = self.join_data(one, other);
        self.mix(one, other).becoming(data)
    }

    fn join_data(&mut self, one: Value<'a>, other: Value<'a>) -> Data<'a> {
        match (one.data, other.data) {
            (Data::Unset, only) | (only, Data::Unset) => only,
            (one, other) if one.is_surely(other) => one,
            _ if one.may_be_object() || other.may_be_object() => self.join_objects(one.data, other.data),
            (one, other) if one.is_null() == Some(false) && other.is_null() == Some(false) => Data::Present,
            _ => Data::Unknown,
        }
    }

    fn join_objects(&mut self, one: Data<'a>, other: Data<'a>) -> Data<'a> {
        let mut all: SmallVec<[Data<'a>; 8]> = SmallVec::new();
        for side in [&one, &other] {
            for &data in if let Data::Either(several) = side { **several } else { std::slice::from_ref(side) } {
                let data =
                    if matches!(data, Data::Object(_) | Data::Null | Data::Unknown) { data } else { Data::Present };
                if !all.contains(&data) {
                    all.push(data);
                }
            }
        }
        let is_endless = self.loop_start.is_some_and(|(_, start)| {
            let new =
                all.iter().filter(|data| matches!(data, &&Data::Object(object) if self[object].born >= start)).count();
            new > MAX_NEW_ALTERNATIVES || all.iter().any(|data| !data.is_known())
        });
        if all.len() > MAX_ALTERNATIVES || is_endless {
            let is_present = all.iter().all(|data| data.is_null() == Some(false));
            all.into_iter().for_each(|data| self.escape(data.into()));
            return if is_present { Data::Present } else { Data::Unknown };
        }
        Data::Either(self.arena.alloc(&*self.arena.alloc_slice_copy(&all)))
    }
}
