package assertgap.agent.probe;

/** A Java expression that the test could write, with its value now. */
final class Term {
    final String source;
    final Object value;
    /** The static type, erased; a primitive type for a primitive. */
    final Class<?> type;
    /** Its last type argument, or null. */
    final Class<?> element;
    /** What must come first: a captor's statements, each ending in a semicolon, or the keeping of a result. */
    final String preamble;

    Term(String source, Object value, Class<?> type, Class<?> element, String preamble) {
        this.source = source;
        this.value = value;
        this.type = type;
        this.element = element;
        this.preamble = preamble;
    }

    /** This expression with a call or a field after it. */
    Term then(String suffix, Object result, Class<?> resultType) {
        return new Term(source + suffix, result, resultType, null, preamble);
    }

    /** The same, where that gives one of this container's elements. */
    Term thenElement(String suffix, Object result) {
        return then(suffix, result, type.isArray() ? type.getComponentType() : element == null ? Object.class : element);
    }

    Term holding(Class<?> held) {
        return new Term(source, value, type, held, preamble);
    }
}
