//! The records that the agent writes, one to a line. A point is a number for something that a test can run.

use serde::Deserialize;

use crate::trace::Outcome;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Record {
    Class(Class),
    Site(Site),
    Test(Box<Test>),
    Uninstrumented { name: String, cause: String },
    Compiled { path: String, millis: u64 },
}

/// Its lines have the points from `first`. From `rest` come four cases for each line, methods and branch outcomes.
#[derive(Debug, Deserialize)]
pub struct Class {
    pub name: String,
    pub path: String,
    pub first: usize,
    pub rest: usize,
    pub lines: Vec<u32>,
    /// The lines on which nothing could go wrong, such as a closing brace.
    pub inert: Vec<u32>,
    /// Name, descriptor and line.
    pub methods: Vec<(String, String, u32)>,
    /// The line of each outcome.
    pub branches: Vec<u32>,
}

#[derive(Debug, Deserialize)]
pub struct Site {
    pub point: usize,
    /// The point of its line.
    pub line: usize,
    pub kind: SiteKind,
    pub member: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum SiteKind {
    Assignment,
    Contents,
    MockCall,
    Property,
}

#[derive(Debug, Deserialize)]
pub struct Test {
    /// None for what ran outside tests.
    pub id: Option<String>,
    #[serde(with = "JavaOutcome")]
    pub outcome: Outcome,
    pub nanos: u64,
    pub assertions: u32,
    pub inexact: Option<String>,
    pub idle: Vec<u32>,
    pub points: Vec<usize>,
    /// For each [`Sink`], a list that holds one set.
    pub sinks: [[Atoms; 1]; Sink::ALL.len()],
    pub updates: u32,
    pub checked_updates: u32,
    pub writes: Vec<Write>,
    /// What is left of [`Sink::Oracle`] under a test filter, if that makes a difference.
    pub under_filter: Option<Atoms>,
    /// The internal names of the libraries' classes that it really called.
    pub library_classes: Vec<String>,
    pub derived_methods: Vec<String>,
}

/// A write, or a call on a mock, made during a call in a test's body.
#[derive(Debug, Deserialize)]
pub struct Write {
    /// A point, as is `entry`, which is negative for generated code.
    pub site: usize,
    pub line: u32,
    pub entry: isize,
    /// These three are as in [`crate::trace::Event`]; the path's fields are separated by spaces.
    pub variable: Option<String>,
    pub class: String,
    pub path: String,
    /// Who got the object from the call that built it: `caller`, `response`, `fake` or a mock's method.
    pub recipient: Option<String>,
    facts: u32,
    strengths: u32,
}

#[derive(Debug, Clone, Copy)]
pub enum Fact {
    /// It stored the value that was already there.
    Unchanged,
    /// Nothing later in the body undid it.
    Lasts,
    PassedIn,
    /// The same call constructed the object.
    Fresh,
    FromInput,
    FromClock,
    /// The call was of a constructor.
    InConstructor,
    /// It put null into an array.
    Frees,
}

/// A use of a value that could make a test fail, as `Sink.java` describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Oracle,
    Expected,
    Needed,
    Loop,
    Guard,
    Branch,
    Escaped,
    Unmodelled,
}

/// How closely a sink depended on something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Absent,
    /// Only through a guard that never fired, or a store that changed nothing.
    Weak,
    Steered,
    ByValue,
}

/// A set of points, in the words of `Atoms.java`.
#[derive(Debug, Deserialize)]
pub struct Atoms(Vec<i64>);

#[derive(Deserialize)]
#[serde(remote = "Outcome", rename_all = "UPPERCASE")]
enum JavaOutcome {
    Skipped,
    Passed,
    Unfinished,
    Failed,
}

impl Record {
    /// Whether its numbers are ones that the agent could have written, and so are safe to count and index with.
    pub fn is_plausible(&self) -> bool {
        const POINTS: usize = Atoms::WIDTH << 20;
        const NANOS_IN_A_WEEK: u64 = 7 * 24 * 3600 * 1_000_000_000;
        let is_line = |number: &u32| (1..=u16::MAX.into()).contains(number);
        match self {
            Self::Class(class) => {
                class.first.max(class.rest) < POINTS && class.lines.iter().chain(&class.branches).all(is_line)
            }
            Self::Site(site) => site.point < POINTS,
            Self::Test(test) => test.nanos < NANOS_IN_A_WEEK && test.checked_updates <= test.updates,
            Self::Compiled { millis, .. } => *millis < 1 << 48,
            Self::Uninstrumented { .. } => true,
        }
    }
}

impl Sink {
    pub const ALL: [Self; 8] = [
        Self::Oracle,
        Self::Expected,
        Self::Needed,
        Self::Loop,
        Self::Guard,
        Self::Branch,
        Self::Escaped,
        Self::Unmodelled,
    ];
}

impl Strength {
    fn of(planes: u32) -> Self {
        [Self::Absent, Self::Weak, Self::Steered, Self::ByValue][planes as usize]
    }
}

impl Write {
    pub fn is(&self, fact: Fact) -> bool {
        self.facts >> fact as u32 & 1 == 1
    }

    pub fn strength(&self, sink: Sink) -> Strength {
        Strength::of(self.strengths >> (2 * sink as u32) & 3)
    }
}

impl Atoms {
    const WIDTH: usize = 14;

    pub fn iter(&self) -> impl Iterator<Item = (usize, Strength)> {
        self.0.iter().map(|&word| word as u64).flat_map(|word| {
            let first = (word >> (3 * Self::WIDTH)) as usize * Self::WIDTH;
            (0..Self::WIDTH).filter(move |bit| word >> bit & 1 == 1).map(move |bit| {
                let planes = (0..3).map(|plane| (word >> (plane * Self::WIDTH + bit) & 1) as u32);
                (first + bit, Strength::of(planes.sum()))
            })
        })
    }
}
