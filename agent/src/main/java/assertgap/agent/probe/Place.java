package assertgap.agent.probe;

/** Where in a test's source an assertion could go, as src/fix/place.rs gives it. */
final class Place {
    enum Kind {
        /** After the simple statement on these lines. */
        AFTER,
        /** Before the simple statement on these lines, and so after a loop or the like. */
        BEFORE,
        /** Before the method's return at its closing brace, which is on this line. */
        END
    }

    final String id;
    final String path;
    final String method;
    final Kind kind;
    final int firstLine;
    final int lastLine;
    /** The calls whose results could be kept: a name or {@code new}, which call of that name it is, and of how many. */
    final String[] results;

    Place(String[] cells) {
        id = cells[2];
        path = cells[3];
        method = cells[4];
        kind = Kind.valueOf(cells[5]);
        firstLine = Integer.parseInt(cells[6]);
        lastLine = Integer.parseInt(cells[7]);
        results = Probe.items(cells[8]);
    }

    boolean holds(int line) {
        return firstLine <= line && line <= lastLine;
    }
}
