//! Interprets one test over abstract objects. Constants are computed, so most branches are decided. Where one is not,
//! both sides run *in doubt*: what they store is joined with what was there, and no write of theirs is certain.
//! Whatever is handed to code that cannot be followed *escapes*, and all of its state counts as noticed.

mod asserts;
mod calls;
mod closures;
mod conclusion;
mod control;
mod dependence;
mod doubt;
mod elements;
mod equality;
mod escape;
mod eval;
mod fluent;
mod frames;
mod harness;
mod heap;
mod injection;
mod jdk;
mod loops;
mod matchers;
mod mocks;
mod naming;
mod numbers;
mod objects;
mod outputs;
mod roles;
mod state;
mod statics;
mod stubs;
mod targets;
mod value;
mod variables;
mod web;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flow, Root};
use crate::resolve::{ClassId, FieldId, FileId, MethodId, Place, Program, Resolved};
use crate::syntax::{MethodDecl, Name, NodeId};
use dependence::Dependences;
pub use harness::run;
use heap::{Object, ObjectId};
pub use outputs::is_logger_or_metric;
use value::Value;

/// How many nodes may be evaluated for a test's body and teardown, and again for its fixtures. One that is evaluated
/// in doubt counts twice, as it can prove little.
const MAX_STEPS: u32 = 8_000;

#[derive(Clone)]
struct Machine<'a> {
    flow: &'a Flow<'a>,
    program: &'a Program<'a>,
    arena: &'a Bump,
    targets: &'a targets::Targets,
    steps_left: u32,
    /// A method that has passed the limit for one call, and is not tried again.
    too_long: Option<MethodId>,

    heap: Vec<Object<'a>>,
    statics: FxHashMap<FieldId, Value<'a>>,
    locals: Vec<Variable<'a>>,
    stack: Vec<Activation>,
    /// The instances of the test class and of those around it.
    instances: Vec<ObjectId>,
    beans: FxHashMap<ClassId, Value<'a>>,
    mocks: mocks::Mocks<'a>,

    /// Zero while the code surely runs. Otherwise the time at which the present doubt began.
    doubt: u32,
    clock: u32,
    /// Jumps that may have happened, and have not reached their targets yet.
    pending: Vec<Jump<'a>>,
    /// How many enclosing handlers could catch an exception.
    handlers: u32,
    /// Counts the values that lost precision, so that a loop can tell when it has settled.
    widenings: u32,
    /// The depth of a web handler that the test expects to redirect.
    redirects_at: Option<usize>,

    phase: Phase,
    test: Option<MethodId>,
    /// The calls that test code has made into production code, and the one that is running.
    entries: Vec<Entry<'a>>,
    entry: Option<usize>,
    dependences: Dependences,
    writes: Vec<state::Write>,
    /// The objects that the test has passed in, with how many entries had been made by then.
    inputs: Vec<(ObjectId, usize)>,
    handed_out: Vec<outputs::HandedOut>,
    /// What was stored in statics and escaped objects since unseen code last ran. It escapes when that next runs.
    within_reach: Vec<Value<'a>>,
    roots: FxHashSet<Root>,
    /// The first reason why there can be no verdict, and the code that gave it.
    unknown: Option<(&'static str, Place)>,
    expects_exception: bool,
    is_console_captured: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    Fixture,
    Body,
    Teardown,
}

/// A running method, or a lambda inside one.
struct Frame<'a> {
    method: MethodId,
    decl: &'a MethodDecl,
    resolved: &'a Resolved,
    class: ClassId,
    file: FileId,
    this: Option<ObjectId>,
    /// Where its variables start in `Machine::locals`.
    base: usize,
    is_test: bool,
}

#[derive(Debug, Clone, Copy)]
struct Variable<'a> {
    value: Value<'a>,
    born: u32,
}

#[derive(Debug, Clone, Copy)]
struct Activation {
    method: MethodId,
    /// Where it was called.
    call: Place,
    is_test: bool,
    /// Production code below it on the stack, or the method itself, is a constructor or an initializer.
    is_constructing: bool,
}

#[derive(Debug, Clone, Copy)]
struct Entry<'a> {
    /// In the test's own method, where there is one.
    call: Place,
    method: MethodId,
    receiver: Option<ObjectId>,
    result: Value<'a>,
    phase: Phase,
    /// It is a setter, called by a helper that makes something for the test.
    fills_in_a_sample: bool,
}

/// A way in which code ends, other than by reaching its end.
#[derive(Debug, Clone, Copy)]
enum Jump<'a> {
    Return(Value<'a>),
    Yield(Value<'a>),
    Break(Option<Name>),
    Continue(Option<Name>),
    Throw(Value<'a>),
    /// Every path from here has already been recorded as pending, or would fail the test.
    Gone,
    /// The test cannot be analysed, for this reason.
    Stop(&'static str),
}

type Outcome<'a, T = Value<'a>> = Result<T, Jump<'a>>;

/// The reasons for an unknown verdict, as the summary prints them.
mod reasons {
    pub const EFFORT: &str = "too long to follow";
    pub const DISAGREES: &str = "source analysis expects it to fail";
    pub const SKIPPED: &str = "disabled or skipped";
    pub const UNREADABLE: &str = "uses a file that was skipped";
    pub const UNFOLLOWED: &str = "calls code that cannot be followed";
    pub const CONDITION: &str = "a write depends on an undecided condition";
    pub const ESCAPED: &str = "a library has the written object";
    pub const INTERNAL: &str = "an error in assertgap";
    pub const ORDERED: &str = "a later test may check its writes";
}

impl<'a> Machine<'a> {
    fn new(flow: &'a Flow<'a>, arena: &'a Bump, targets: &'a targets::Targets) -> Self {
        Self {
            flow,
            program: &flow.program,
            arena,
            targets,
            steps_left: MAX_STEPS,
            too_long: None,
            heap: Vec::new(),
            statics: FxHashMap::default(),
            locals: Vec::new(),
            stack: Vec::new(),
            instances: Vec::new(),
            beans: FxHashMap::default(),
            mocks: mocks::Mocks::default(),
            doubt: 0,
            clock: 0,
            pending: Vec::new(),
            handlers: 0,
            widenings: 0,
            redirects_at: None,
            phase: Phase::Fixture,
            test: None,
            entries: Vec::new(),
            entry: None,
            dependences: Dependences::default(),
            writes: Vec::new(),
            inputs: Vec::new(),
            handed_out: Vec::new(),
            within_reach: Vec::new(),
            roots: FxHashSet::default(),
            unknown: None,
            expects_exception: false,
            is_console_captured: false,
        }
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) -> Outcome<'a, ()> {
        self.steps_left = self.steps_left.saturating_sub(steps as u32);
        if self.steps_left == 0 { Err(Jump::Stop(reasons::EFFORT)) } else { Ok(()) }
    }

    #[inline(always)]
    fn take_step(&mut self) -> Outcome<'a, ()> {
        self.spend(if self.is_certain() { 1 } else { 2 })
    }

    #[inline(always)]
    fn place(&self, frame: &Frame<'a>, node: NodeId) -> Place {
        Place { file: frame.file, span: frame.decl.node(node).span }
    }

    /// A copy for one test, with room for what most tests do, since growing these would copy them again and again.
    fn fork(&self) -> Self {
        let mut copy = self.clone();
        copy.heap.reserve(128);
        copy.locals.reserve(128);
        copy.writes.reserve(256);
        copy.entries.reserve(128);
        copy.dependences.reserve(1_024);
        copy
    }

    fn in_production(&self) -> bool {
        self.stack.last().is_some_and(|top| !top.is_test)
    }
}
