//! A trace in memory: what each test ran, and what its oracles depended on.

use std::collections::BTreeSet;
use std::ops::Range;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub origin: Origin,
    /// Sorted by path.
    pub files: Vec<TracedFile>,
    /// Every executable production line, sorted. The line sets of a test hold indexes into this.
    pub lines: Vec<Line>,
    /// Every production method, sorted.
    pub methods: Vec<TracedMethod>,
    /// Every production branch outcome, sorted.
    pub branches: Vec<Branch>,
    /// Sorted by id.
    pub tests: Vec<TestTrace>,
    /// The files of tests and their helpers, sorted by path.
    pub test_files: Vec<TracedFile>,
    /// Every production statement that was seen to write a field or call a mock, sorted.
    pub sites: Vec<Site>,
    /// What ran outside any test: static initialisers, providers and class-level fixtures. It has no id.
    pub outside: TestTrace,
}

impl Trace {
    pub fn test(&self, id: &str) -> Option<&TestTrace> {
        self.tests.binary_search_by(|test| test.id.as_str().cmp(id)).ok().map(|index| &self.tests[index])
    }

    /// The indexes of the tests of a top-level class, and of the classes nested in it.
    pub fn tests_of(&self, class: &str) -> Range<usize> {
        // `#` and `$` are neighbours, and `%` follows them.
        let [start, end] =
            ['#', '%'].map(|mark| format!("{class}{mark}")).map(|id| self.tests.partition_point(|test| test.id < id));
        start..end
    }
}

/// Imported coverage has covered lines, outcomes and times at most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    Agent,
    Teamscale,
    Lcov,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TracedFile {
    /// Relative to the project root, with forward slashes.
    pub path: String,
    /// Of the file's text when it was traced; none for imported coverage.
    pub hash: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Line {
    /// An index into [`Trace::files`].
    pub file: u32,
    pub number: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TracedMethod {
    /// A binary name, as in `shop.Cart$Line`.
    pub class: String,
    pub name: String,
    pub descriptor: String,
    pub line: Line,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Branch {
    pub line: Line,
    /// Tells apart the outcomes of all the branches on this line.
    pub outcome: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestTrace {
    pub id: String,
    pub outcome: Outcome,
    pub nanos: u64,
    /// How many of the test's assertions ran, each place counted once.
    pub assertions: u32,
    /// Why only plain coverage was recorded for some or all of the test, if so. It may then notice any site on a
    /// line that it covers.
    pub inexact: Option<String>,
    pub covered: RoaringBitmap,
    /// On the data and control slice of an oracle.
    pub checked: RoaringBitmap,
    /// The part of `checked` whose value reached an oracle, and did not only steer it.
    pub reached: RoaringBitmap,
    /// A fault here would probably fail the test, through an oracle or a crash. Other covered lines are blind to it.
    pub noticed: RoaringBitmap,
    pub methods: RoaringBitmap,
    pub branches: RoaringBitmap,
    /// The lines that threw an exception which the test expected, and those that decided to.
    pub expected: RoaringBitmap,
    /// The lines where an ordering comparison of integers saw equal operands.
    pub boundaries: RoaringBitmap,
    /// The lines that returned zero, false or null.
    pub returned_zero: RoaringBitmap,
    /// The lines that returned any other value.
    pub returned_other: RoaringBitmap,
    /// The sites that ran and changed something. This and the next two hold indexes into [`Trace::sites`].
    pub sites: RoaringBitmap,
    /// The sites that an oracle depended on.
    pub checked_sites: RoaringBitmap,
    /// The sites without which the test might fail, through an oracle or a crash.
    pub noticed_sites: RoaringBitmap,
    /// For object-sensitive state coverage.
    pub updates: Updates,
    /// What calls in the test's body did that needs a verdict, sorted.
    pub events: Vec<Event>,
    /// A call in the body left some write unchecked, exempt or not.
    #[serde(default)]
    pub is_inadequate_by_the_letter: bool,
    /// The lines of the test's own method that hold an assertion which never ran, sorted.
    pub idle_assertions: Vec<u32>,
    /// The lines that are checked, or more closely so, by `MockitoJUnitRunner`'s search for unused stubs.
    #[serde(default)]
    pub checked_by_runner: RoaringBitmap,
    /// The same for sites.
    #[serde(default)]
    pub sites_checked_by_runner: RoaringBitmap,
    /// The libraries that it called with no mock in their place, each by the start of its package.
    #[serde(default)]
    pub libraries: BTreeSet<String>,
    /// The project's methods that it called and that a tool or a framework implements, as in `shop.Orders.findByName`.
    #[serde(default)]
    pub derived_methods: BTreeSet<String>,
    /// Only Failsafe ran it, or only Gradle tasks other than `test`.
    #[serde(default)]
    pub is_integration: bool,
    /// Why its source keeps a tier from leaving it out, if it does.
    #[serde(default)]
    pub tie: Option<String>,
}

impl TestTrace {
    /// Adds another invocation of the same test. Both must index the same tables.
    pub fn absorb(&mut self, other: Self) {
        if self.outcome == Outcome::Skipped {
            self.idle_assertions.clone_from(&other.idle_assertions);
        } else if other.outcome != Outcome::Skipped {
            self.idle_assertions.retain(|line| other.idle_assertions.contains(line));
        }
        self.outcome = self.outcome.max(other.outcome);
        self.nanos += other.nanos;
        self.assertions = self.assertions.max(other.assertions);
        self.inexact = self.inexact.take().max(other.inexact);
        self.covered |= other.covered;
        self.checked |= other.checked;
        self.reached |= other.reached;
        self.noticed |= other.noticed;
        self.methods |= other.methods;
        self.branches |= other.branches;
        self.expected |= other.expected;
        self.boundaries |= other.boundaries;
        self.returned_zero |= other.returned_zero;
        self.returned_other |= other.returned_other;
        self.sites |= other.sites;
        self.checked_sites |= other.checked_sites;
        self.noticed_sites |= other.noticed_sites;
        self.updates.made += other.updates.made;
        self.updates.checked += other.updates.checked;
        self.is_inadequate_by_the_letter |= other.is_inadequate_by_the_letter;
        self.checked_by_runner |= other.checked_by_runner;
        self.sites_checked_by_runner |= other.sites_checked_by_runner;
        self.libraries.extend(other.libraries);
        self.derived_methods.extend(other.derived_methods);
        self.is_integration &= other.is_integration;
        self.tie = self.tie.take().max(other.tie);
        self.events.extend(other.events);
        self.events.sort();
        self.events.dedup();
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Site {
    pub line: Line,
    pub kind: SiteKind,
    /// The field or the mock's method, by the binary name of its class: `shop.Cart$Line.count`, `shop.Mailer.send`.
    pub member: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SiteKind {
    Assignment,
    /// A change inside the array, collection, builder or atomic that the field holds.
    Contents,
    MockCall,
    /// It sets a field of a library's or a generated class, or a key of a map. Its member is as in `lib.Mail#subject`.
    Property,
}

impl SiteKind {
    /// Whether it writes a field of a production class.
    pub fn is_state(self) -> bool {
        matches!(self, Self::Assignment | Self::Contents)
    }
}

/// Counts of distinct pairs of a writing statement and the object that it wrote.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Updates {
    pub made: u64,
    pub checked: u64,
}

/// Something that one call in a test's body did at one site.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Event {
    /// An index into [`Trace::sites`].
    pub site: u32,
    pub kind: EventKind,
    /// The line of the call, in the file that declares the test.
    pub line: u32,
    /// The production method through which the call came in: an index into [`Trace::methods`].
    pub entry: u32,
    /// The test's variable or field that leads to the written object; none for a static field.
    pub variable: Option<String>,
    /// The binary name of the class of what that variable holds, or of the output; empty for a static field.
    pub class: String,
    /// The fields that lead from there to the written object, named as in [`Site::member`]. The first
    /// container on the way is [`Self::CONTAINER`].
    #[serde(default)]
    pub path: Vec<String>,
}

impl Event {
    pub const CONTAINER: &str = "[]";
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EventKind {
    /// A lasting write, to an object that the test can reach, which nothing noticed.
    UncheckedWrite,
    /// The same for an object that the call built and gave out, with a value that came from the test.
    UncheckedOutput(Recipient),
    /// A call on a mock, made for its effect, which nothing noticed.
    UnverifiedEffect,
    /// The test's own value was stored over an equal one, and then asserted.
    UnchangedWrite,
}

/// Where an object that production code built went.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Recipient {
    Caller,
    Response,
    Fake,
    /// As in `shop.Orders.save`.
    Mock(String),
}

/// Of several invocations of one test, the latest variant wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    Skipped,
    #[default]
    Passed,
    /// The JVM ended while the test ran.
    Unfinished,
    Failed,
}
