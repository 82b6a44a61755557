package assertgap.agent.heap;

import assertgap.agent.program.MethodInfo;

/** One call from a test, or from a library on its behalf, into production code. */
public final class Step {
    public static final int FIXTURE = 0;

    /** The line of the test's body that was running, or {@link #FIXTURE}. */
    public final int line;
    public final MethodInfo entry;
    /** Tells apart the invocations of tests. */
    public final int run;

    public Step(int line, MethodInfo entry, int run) {
        this.line = line;
        this.entry = entry;
        this.run = run;
    }

    public boolean inBody() {
        return line != FIXTURE;
    }
}
