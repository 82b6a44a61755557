//! What can be wrong with one oracle.

/// Why it cannot fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Unfinished,
    OnlyLogs,
    Uncollected,
    Swallowed,
    NeverRun,
    OtherThread,
    /// On another thread, which goes on to do something that the test may miss.
    BeforeASignal,
    EmptyLambda,
    Constant,
    AlwaysHolds,
    SelfComparison,
    NeverNull,
    /// It tells apart by identity what should be compared by value.
    Identity,
    MatchesAnything,
    OwnStub,
    MatcherNotApplied,
    /// A statement computes whether something holds, and drops the answer.
    AnswerDropped,
    WaitIgnored,
    /// The rest are shown by running the test, or its source.
    NotReached,
    AfterThrow,
    OtherType,
    NoItems,
    OnlyMocks,
}

/// Why it passes more often than it seems to, though it can fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slack {
    LateMessage,
    NegatedWhole,
    WideTolerance,
    /// All of the test's oracles are in a callback, and nothing checks that it is called.
    InCallback,
}

impl Fault {
    /// The statement does not even look like an assertion, so a test with nothing else has none.
    pub fn is_no_oracle(self) -> bool {
        matches!(self, Self::MatcherNotApplied | Self::AnswerDropped | Self::WaitIgnored)
    }
}
