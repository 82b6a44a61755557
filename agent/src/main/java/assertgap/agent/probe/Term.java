package assertgap.agent.probe;

/** A Java expression that the test could write, with its value now. */
final class Term {
    final String source;
    final Object value;
    /** The static type, erased; a primitive type for a primitive. */
    final Class<?> type;
    /** The statements that must come first, as a captor's do, each ending in a semicolon. */
    final String preamble;

    Term(String source, Object value, Class<?> type, String preamble) {
        this.source = source;
        this.value = value;
        this.type = type;
        this.preamble = preamble;
    }

    /** This expression with a call or a field after it. */
    Term then(String suffix, Object result, Class<?> resultType) {
        return new Term(source + suffix, result, resultType, preamble);
    }
}
