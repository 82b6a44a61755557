package assertgap.agent.program;

/** What a library method does. A method may have several roles; {@code src/library/data/agent.toml} gives most of them. */
public enum Role {
    ASSERTS,
    FAILS,
    MESSAGE_FIRST,
    MESSAGE_LAST,
    /** Starts a fluent assertion. */
    SUBJECT,
    /** Continues a fluent assertion, and checks nothing. */
    NAVIGATES,
    /** Sets a failure message. */
    DESCRIBES,
    /** Looks at a reference, and not inside its object. */
    SHALLOW,
    /** Reads or sets fields by reflection. */
    REFLECTS,

    MOCKS,
    STUBS,
    LENIENT,
    VERIFIES,
    MATCHES,
    WILDCARD,
    CAPTURES,
    /** From here on, or under this runner, extension or rule, an unused stub fails the test. */
    STRICT,

    REQUESTS,
    /** Checks a response, without reading its body. */
    NARROW,
    /** Selects the parts of a response's body that its first argument names. */
    SELECTS,
    /** Reads a response: all of it, unless given a narrow check. */
    RESPONSE,

    LOGS,
    /** Lets a test read what is logged or counted. */
    WATCHES,
    /** Takes or releases a lock. */
    LOCKS,
    CLOCK,
    /** Not in the JDK, but as free of hidden effects. */
    PLAIN,
    /** Its other roles say all that it does: it throws for no value but null, and calls nothing back but equals and the like. */
    TOTAL,
    READS,
    WRITES,
    RESIZES,
    /** Takes out of a container its result, or else its one argument, or else anything. */
    EVICTS,
    /** Touches only the entry that its first argument names. */
    KEYED,
    /** Moves a cursor, and leaves what it runs over as it was. */
    ADVANCES,
    /** Its result is backed by its receiver, or else by its first argument. */
    VIEW,
    /** Returns something that its receiver holds. */
    ELEMENT,
    /** Changes its first argument. */
    FILLS_FIRST,
    /** Changes the last of its arguments that is an array or container. */
    FILLS_LAST,
    /** Throws unless its inputs are right. */
    DEMANDS,
    /** Reads the containers inside its inputs, too. */
    NESTED,
    /** Reads or changes the world outside the heap. */
    EXTERNAL,
    /** May return what another thread computed. */
    AWAITS,
    /** Settles what another thread may be waiting for. */
    SIGNALS
}
