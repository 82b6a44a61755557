//! The vocabulary of the data files: what a method, an annotation or a type can be. See `docs/library.md`.

use serde::Deserialize;

/// What a library method does. A constructor is the method `new`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// An oracle that may read everything its operands reach.
    Assert,
    AssertEqual,
    AssertUnequal,
    AssertTrue,
    AssertFalse,
    AssertNotNull,
    AssertSame,
    /// An oracle that reads its operands, but no state inside them.
    AssertShallow,
    /// An oracle that applies its last argument, a matcher, to the one before.
    AssertMatches,
    AssertThrows,
    /// An oracle that runs its lambdas and checks what they return.
    AssertResult,
    /// Runs its lambdas, and is only as good as they are.
    AssertInside,
    Fail,
    /// Declares that the rest of the test throws.
    ExpectException,
    /// Runs a lambda and returns what it threw.
    CatchException,
    Assume,

    /// Starts a fluent assertion, which a later call must finish.
    Begin,
    /// Continues a fluent assertion without checking anything yet.
    Configure,
    /// Gives a fluent assertion a message.
    Describe,
    /// Narrows a fluent assertion to properties of its subject.
    Extract,
    CompareFields,
    IgnoreFields,
    /// Reports the failures that soft assertions have gathered.
    Collect,

    Mock,
    Spy,
    /// Makes a mock of a library that may check any call on it.
    StrictMock,
    /// Takes the mock call in its argument, or returns a mock that expects one, as the pattern of a stub.
    Stub,
    AnswerValue,
    AnswerComputed,
    AnswerThrow,
    AnswerNothing,
    AnswerFirstArgument,
    InvocationArgument,
    Lenient,
    /// Returns a mock whose next call is an oracle.
    Verify,
    /// Passes on the mocks that it is given, as `inOrder` does.
    HoldMock,
    ResetMock,
    MatchAny,
    /// A matcher that accepts some values, without reading any state inside them.
    MatchShallow,
    MatchEqual,
    MatchPredicate,
    MatchProperty,
    /// A matcher that may read everything its operand reaches.
    MatchDeep,
    Captor,
    Capture,
    Captured,
    AllCaptured,

    /// Starts an HTTP request: the method's name is the verb.
    Request,
    RequestPath,
    /// Adds to a request or a test client.
    RequestDetail,
    /// Gives a test client its controllers.
    BindControllers,
    Perform,
    /// An oracle that applies response matchers.
    Expect,
    StatusSuccess,
    StatusRedirect,
    StatusOther,
    /// Names a part of a response body.
    JsonPath,
    /// Reads nothing of a response body.
    ResponseHeader,
    /// May read the whole response.
    ResponseBody,
    /// Carries its last argument to a caller, as a response entity does.
    Wrap,
    /// Reaches production code through a real server.
    Remote,
    /// Calls or reads members by name.
    Reflect,

    /// Changes the container that it is called on.
    Write,
    /// Returns something about the container that it is called on, and changes nothing.
    Read,
    /// Computes a result from its operands, and neither keeps nor changes them.
    Pure,
    /// A clock or a random source.
    Volatile,
    /// Logging, printing and metrics.
    Ignore,
}

impl Role {
    /// Whether a call in this role can fail a test by itself.
    pub fn is_oracle(self) -> bool {
        use Role::*;
        matches!(
            self,
            Assert
                | AssertEqual
                | AssertUnequal
                | AssertTrue
                | AssertFalse
                | AssertNotNull
                | AssertSame
                | AssertShallow
                | AssertMatches
                | AssertThrows
                | AssertResult
                | Fail
                | ExpectException
                | Expect
        )
    }

    /// Whether a call in this role leaves an oracle that a later call must finish.
    pub fn is_unfinished(self) -> bool {
        use Role::*;
        matches!(self, Begin | Configure | Describe | Extract | CompareFields | IgnoreFields | Verify)
    }
}

/// What an annotation makes of the class, method, field or parameter that carries it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// A test, unless an override drops the annotation.
    Test,
    /// A test, even when an override drops the annotation.
    InheritedTest,
    /// A test whose returned lambdas are run.
    TestFactory,
    /// A test that fails by returning false.
    Property,
    /// On a class, makes each public void method a test.
    TestClass,
    /// A test that is an oracle by itself.
    Oracle,
    Nested,
    Disabled,
    BeforeEach,
    AfterEach,
    BeforeAll,
    AfterAll,
    /// Called by a framework, but no test.
    Callback,
    /// Tests of the class may check each other's writes.
    Ordered,
    /// Starts an application, so an empty test checks something.
    Application,
    /// Names, in its arguments, the runner or extension of a class.
    Extension,
    /// Sets the strictness of a class's stubs.
    Strictness,
    /// A field whose object takes part in running the test.
    Rule,
    Mock,
    Spy,
    StrictMock,
    Captor,
    InjectMocks,
    /// A container gives the field its value.
    Injected,
    /// A container makes one instance of the class.
    Component,
    /// Maps HTTP requests to a class or method.
    Route,
    /// The method's result is the response body.
    Body,
    /// The parameter is read from the request, or the method is run before each handler.
    Bound,
    /// Changes the name or presence of a property in JSON.
    Serialized,
    /// A tool wrote the class.
    Generated,
}

/// What instances of a library type are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    List,
    Deque,
    /// A set that keeps the order of insertion.
    Set,
    HashSet,
    SortedSet,
    Map,
    HashMap,
    SortedMap,
    /// A collection whose order or capacity is not modelled.
    Bag,
    Builder,
    Atomic,
    /// Gathers assertion failures until something collects them.
    Soft,
    /// A base class whose `test*` methods are tests.
    TestCase,
    /// A runner or extension under which an unused stub fails the test.
    StrictStubs,
    /// Its oracles fail with a runtime exception, which `catch (Exception e)` takes.
    FailsByException,
    /// A supertype that gives library code no method to call back.
    Marker,
}

/// Which argument of an assertion is its failure message, when it has one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Message {
    #[default]
    None,
    First,
    Last,
}
