package assertgap.agent.heap;

import assertgap.agent.program.MethodInfo;

/** One call from a test, or from a library on its behalf, into production code. */
public final class Step {
    public static final int FIXTURE = 0;

    /** The line of the test's body that was running, or {@link #FIXTURE}. */
    public final int line;
    public final MethodInfo entry;
    /** The number of the test's invocation in the high half, and of the step within it in the low. */
    public final long time;

    public Step(int line, MethodInfo entry, long time) {
        this.line = line;
        this.entry = entry;
        this.time = time;
    }

    public boolean isInRunOf(long otherTime) {
        return time >> Integer.SIZE == otherTime >> Integer.SIZE;
    }

    public boolean inBody() {
        return line != FIXTURE;
    }
}
