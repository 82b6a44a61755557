package assertgap.agent.held;

/** A call in test code. */
public final class Place {
    public final String path;
    public final int line;
    /** What a reader would call its result. */
    final String name;
    /** Of the result's type, as ASM counts them. */
    final int sort;

    Place(String path, int line, String name, int sort) {
        this.path = path;
        this.line = line;
        this.name = name;
        this.sort = sort;
    }
}
