package assertgap.agent.program;

/** A Java file of the project. */
public final class SourceFile {
    public enum Kind {
        PRODUCTION,
        /** Values pass through it, and nothing is recorded about it. */
        GENERATED,
        TEST
    }

    public final String path;
    public final Kind kind;
    /** The absolute folder of its module, with forward slashes. */
    public final String module;

    public SourceFile(String path, Kind kind, String module) {
        this.path = path;
        this.kind = kind;
        this.module = module;
    }
}
