//! What a run has done so far, from which its evidence is drawn.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::{Holder, ObjectId, Origin, Value, WriteId};
use crate::evidence::{Doubt, Remark, Unseen};
use crate::resolve::{MethodId, Place};
use crate::syntax::{Name, Span};

#[derive(Clone, Default)]
pub struct Log<'a> {
    pub writes: Vec<Write>,
    pub entries: Vec<Entry<'a>>,
    /// The objects that the test has passed in, with how many entries had been made by then.
    pub inputs: Vec<(ObjectId, u32)>,
    pub handed_out: Vec<HandedOut>,
    pub unseen: FxHashSet<Unseen>,
    /// The body's calls on objects of which not even the type is known.
    pub blind_calls: Vec<(Name, Place)>,
    /// The first reason why there can be no verdict.
    pub unknown: Option<Doubt>,
    /// The first call in the body that may have written, unseen, to an object that has escaped.
    pub unseen_write: Option<Doubt>,
    pub remarks: Vec<Remark>,
    /// The calls into libraries that the test's own method has made.
    pub reached: FxHashSet<Span>,
    /// How often each production method has run, of those whose result a test could ask for.
    pub runs: FxHashMap<MethodId, u32>,
    /// The entries that sorted something.
    pub sorts: Vec<u32>,
    /// The objects of libraries that production code made, whose setters are followed, each with whether it is a builder.
    pub data_objects: FxHashMap<ObjectId, bool>,
    pub keyed_maps: FxHashMap<ObjectId, KeyedMap<'a>>,
    pub properties: Vec<Property<'a>>,
    /// Where production code called a setter or `put` on anything else.
    pub unfollowed_setters: FxHashSet<Place>,
    /// A `throw` statement to skip, to see what the test would do without it.
    pub muted: Option<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Fixture,
    Body,
    Teardown,
}

/// A call from test code into production code.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'a> {
    /// In the test's own method, where there is one.
    pub call: Place,
    pub method: MethodId,
    pub receiver: Option<ObjectId>,
    pub result: Value<'a>,
    pub phase: Phase,
    /// It is a setter, called by a helper that makes something for the test.
    pub fills_in_a_sample: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Write {
    pub id: WriteId,
    /// A container that no production field holds has none.
    pub holder: Option<Holder>,
    pub change: Change,
    pub origin: Origin,
    /// None when test code makes the write, which then only matters for what it overwrites.
    pub place: Option<Place>,
    /// The production statement that called the plain setter which made it.
    pub caller: Option<Place>,
    /// For an object that is being built, where the code that builds it passes the value in.
    pub supplier: Option<Place>,
    pub entry: Option<u32>,
    pub is_certain: bool,
    pub stores_null: bool,
    pub is_in_constructor: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    Assignment,
    Element(ObjectId, Option<u32>),
    Contents(ObjectId),
    /// Replaces all of a container's contents.
    Reset(ObjectId),
}

/// One run of a statement that sets a property of a library's object, or a key of a map.
#[derive(Debug, Clone, Copy)]
pub struct Property<'a> {
    pub object: ObjectId,
    /// The key, or what follows `set`.
    pub name: &'a str,
    pub written: Value<'a>,
    pub write: WriteId,
    pub place: Place,
    pub entry: Option<u32>,
}

/// A map with properties, as long as it is in this `state`, which depends on the other two.
#[derive(Debug, Clone, Copy)]
pub struct KeyedMap<'a> {
    pub state: Value<'a>,
    pub plain: Value<'a>,
    pub keys: Value<'a>,
}

/// An object that left production code other than as a result.
#[derive(Debug, Clone, Copy)]
pub struct HandedOut {
    pub object: ObjectId,
    pub entry: u32,
    pub to: Destination,
}

#[derive(Debug, Clone, Copy)]
pub enum Destination {
    Caller,
    Response,
    /// An index into the calls on mocks.
    Mock(usize),
    Fake,
}
