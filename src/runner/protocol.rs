//! What a worker is asked, and what it answers: see `Worker.java`.

use std::ops::Add;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    /// Ids, all of one class.
    pub tests: &'a [&'a str],
    pub fault: Option<usize>,
    pub limit: Cost,
    /// For `Probe.java`, unless empty.
    pub order: &'a str,
}

/// What a run used, or may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct Cost {
    pub nanos: u64,
    /// Calls and loop turns in the project's code.
    pub ticks: u64,
    /// Allocated on the test's thread.
    pub bytes: u64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub end: End,
    /// The fault changed a value.
    pub is_infected: bool,
    /// The fault is off from then on.
    pub first_failed: Option<String>,
    /// Those that started, and under an empty id all that ran around them.
    pub tests: Vec<Tally>,
    /// What the framework itself threw.
    pub trouble: Option<String>,
    /// The class can fail as a whole, though each of its tests passes.
    pub is_judged_whole: bool,
    /// To the request's order.
    pub answer: String,
    /// In a survey, each fault that would have changed a value in a static initialiser, with that class's file.
    pub initialisers: Vec<(usize, String)>,
    /// In a survey, the classes and methods that could not take their faults.
    pub untouched: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum End {
    Passed,
    Failed,
    OutOfFuel,
    OutOfTime,
    OutOfMemory,
    /// The JVM ended.
    #[default]
    Died,
}

#[derive(Debug, Deserialize)]
pub struct Tally {
    pub test: String,
    outcome: String,
    pub cost: Cost,
    pub invocations: u64,
    infections: Vec<u64>,
}

/// An instruction that could take a fault.
#[derive(Debug, Clone, Deserialize)]
pub struct Site {
    pub path: String,
    pub class: String,
    pub method: String,
    pub descriptor: String,
    /// Among the method's instructions.
    pub index: u32,
    pub line: u32,
    pub shape: Shape,
    /// An operator, or a member as in `shop.Cart.add`.
    pub detail: String,
    /// The source of what would take the value's place. A return may have several, between bars; an empty one would
    /// change nothing.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Shape {
    /// With the relation in which it jumps.
    Jump,
    /// A jump that may test a boolean.
    Flag,
    /// A call with no result, or whose result is dropped.
    Effect,
    /// Such a call that can do nothing but throw.
    Guard,
    /// A call that changes a container, and whose result is used.
    Change,
    Log,
    Write,
    /// A constructor's first write of a field of its class.
    FirstWrite,
    Return,
    Math,
    /// A constant added to a local variable.
    Step,
    Negate,
}

impl Reply {
    pub fn passed(&self) -> bool {
        self.end == End::Passed
    }

    pub fn tally(&self, test: &str) -> Option<&Tally> {
        self.tests.iter().find(|tally| tally.test == test)
    }

    /// A test that was skipped, or was not found, has not.
    pub fn has_passed(&self, test: &str) -> bool {
        self.tally(test).is_some_and(|tally| tally.outcome == "PASSED")
    }
}

impl Tally {
    /// In a survey, each fault that the test reached, and how often it would have changed a value.
    pub fn infections(&self) -> impl Iterator<Item = (usize, u64)> {
        self.infections.chunks_exact(2).map(|pair| (pair[0] as usize, pair[1]))
    }
}

impl Cost {
    pub const NONE: Self = Self { nanos: 0, ticks: 0, bytes: 0 };

    pub fn times(self, factor: u64) -> Self {
        Self { nanos: self.nanos * factor, ticks: self.ticks * factor, bytes: self.bytes * factor }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            nanos: self.nanos.max(other.nanos),
            ticks: self.ticks.max(other.ticks),
            bytes: self.bytes.max(other.bytes),
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nanos: self.nanos + other.nanos, ticks: self.ticks + other.ticks, bytes: self.bytes + other.bytes }
    }
}

/// Two minutes, however they are spent.
impl Default for Cost {
    fn default() -> Self {
        Self { nanos: 120_000_000_000, ticks: 1 << 50, bytes: 1 << 50 }
    }
}
