package assertgap.agent.run;

/** A use of a value that could make a test fail. */
public enum Sink {
    /** An operand of an assertion or verification, or a branch that avoided a failure. */
    ORACLE,
    /** An exception that the test expected. */
    EXPECTED,
    /** Dereferenced, or used as an index, a size or a divisor. */
    NEEDED,
    /** The condition of a loop. */
    LOOP,
    /** A production branch of which one side can only throw. */
    GUARD,
    /** Any other branch. */
    BRANCH,
    /** Given to code that the agent cannot follow. */
    ESCAPED,
    /** Cast, or given to a library method that is not known to accept every value and do nothing else with it. */
    UNMODELLED;

    static final Sink[] ALL = values();
}
