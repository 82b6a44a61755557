//! A proof in memory: each fault, and what became of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Proof {
    /// Sorted by path, line and span.
    pub faults: Vec<Fault>,
    /// The tests that prove nothing, sorted by id.
    pub left_out: Vec<LeftOut>,
    /// How many stored results an edit has outdated. They are not among `faults`.
    pub stale: usize,
}

/// One small change to production code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// Relative to the project root, with forward slashes.
    pub path: String,
    /// The line that the compiler gave the changed instruction, as in a trace. `span` may start on another.
    pub line: u32,
    pub kind: Kind,
    /// Putting `replacement` in place of these bytes of the source's text makes the fault.
    pub span: Range<usize>,
    /// Empty where a statement is removed.
    pub replacement: String,
    /// As in "skip the call of `add`" or "`<` becomes `<=`".
    pub description: String,
    /// A binary name, as in `shop.Cart$Line`.
    pub class: String,
    /// As the class file has it: `add`, `<init>`, `lambda$add$0`.
    pub method: String,
    pub descriptor: String,
    /// What a `skip` leaves out.
    pub skipped: Option<Skipped>,
    pub verdict: Verdict,
    /// How many passing tests run it.
    pub covering: u32,
    /// Why a survivor is not to be shown, nor to count. Never stored.
    #[serde(skip)]
    pub silence: Option<Silence>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Skip,
    Condition,
    Boundary,
    Return,
    Arithmetic,
}

/// Each by the binary name of its class, as in `shop.Cart.total` or `java.util.List.add`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skipped {
    Write(String),
    Call(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Killed {
        /// The first test that failed or, if `is_full`, all of them.
        killers: Vec<String>,
        /// Of the first killer.
        death: Death,
        /// Every test was tried.
        is_full: bool,
    },
    Survived {
        cause: Cause,
        /// The tests that run it and pass, the best placed to kill it first. Unless the cause is an input or
        /// every killer was sought, only those in which the fault changed a value.
        tests: Vec<String>,
    },
    NotRun,
    /// With the reason.
    Unknown(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Death {
    Failure,
    /// An endless loop or wait.
    Hang,
    /// The heap ran out.
    Memory,
    /// The JVM ended.
    Exit,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// A test held a wrong value, and did not look at it.
    Assertion(Difference),
    /// In no test did the faulty code give another value than the real code.
    Input,
    /// It did, but nothing that a test holds came to differ.
    NoEffect,
}

/// A value that went wrong in a test's hands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub test: String,
    /// The file and line of the test code after which the value is wrong.
    pub path: String,
    pub line: u32,
    /// The way to the value, for a reader: `cart.total`, `parse(…).options[0].name`, `calls of mailer.send`.
    pub value: String,
    /// The last field on that way, as in `shop.Cart.total`. None for a call's own result, and for the calls of a mock.
    pub field: Option<String>,
    /// With the real code, and with the fault: `3`, `"a"`, `null`, `a Cart`.
    pub expected: String,
    pub actual: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Silence {
    Comment,
    Baseline,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    pub test: String,
    /// As in "it fails in the build".
    pub reason: String,
}

impl Proof {
    pub fn faults_in(&self, path: &str) -> &[Fault] {
        let rest = &self.faults[self.faults.partition_point(|fault| fault.path.as_str() < path)..];
        &rest[..rest.partition_point(|fault| fault.path == path)]
    }

    /// Whether it names every killer of every fault.
    pub fn is_full(&self) -> bool {
        !self.faults.iter().any(|fault| matches!(fault.verdict, Verdict::Killed { is_full: false, .. }))
    }

    /// Those that nothing silences.
    pub fn survivors(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| fault.cause().is_some() && fault.silence.is_none())
    }

    /// The killed faults in percent of the killed, the surviving and those not run. Silenced ones do not count.
    pub fn score(&self) -> Option<f64> {
        let killed = self.faults.iter().filter(|fault| !fault.killers().is_empty()).count();
        let not_run = self.faults.iter().filter(|fault| fault.verdict == Verdict::NotRun && fault.silence.is_none());
        let all = killed + self.survivors().count() + not_run.count();
        (all > 0).then(|| 100.0 * killed as f64 / all as f64)
    }
}

impl Fault {
    /// None unless it survived.
    pub fn cause(&self) -> Option<&Cause> {
        match &self.verdict {
            Verdict::Survived { cause, .. } => Some(cause),
            _ => None,
        }
    }

    pub fn killers(&self) -> &[String] {
        match &self.verdict {
            Verdict::Killed { killers, .. } => killers,
            _ => &[],
        }
    }

    /// The killers, or the tests best placed to kill it.
    pub fn tests(&self) -> &[String] {
        match &self.verdict {
            Verdict::Survived { tests, .. } => tests,
            _ => self.killers(),
        }
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Condition => "condition",
            Self::Boundary => "boundary",
            Self::Return => "return",
            Self::Arithmetic => "arithmetic",
        }
    }
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Killed { .. } => "killed",
            Self::Survived { .. } => "survived",
            Self::NotRun => "not-run",
            Self::Unknown(_) => "unknown",
        }
    }
}

impl Cause {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Assertion(_) => "assertion",
            Self::Input => "input",
            Self::NoEffect => "no-effect",
        }
    }
}
