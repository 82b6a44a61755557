package assertgap.agent.run;

/** The hooks that choose a method's plain copy, which ticks off its lines in an array of probes and does nothing else. */
public final class Plain {
    private static final Plain NO_THREAD = new Plain(null, null);

    /** Null while everything is followed. Otherwise it spares one thread the search for its probes. */
    private static Plain latest;
    /** Whether some objects may have been built or linked unseen. */
    static boolean hasRun;

    private final Thread thread;
    private final boolean[] probes;

    private Plain(Thread thread, boolean[] probes) {
        this.thread = thread;
        this.probes = probes;
    }

    /** Null if the method is to be followed. It is small enough for the JIT to inline. */
    public static boolean[] probes(int lastPoint) {
        Plain known = latest;
        return known == null ? null : known.probesUpTo(lastPoint);
    }

    /** A loop leaves the followed code of its method. */
    public static boolean[] cross(Frame frame, int lastPoint) {
        Exits.leave(frame);
        return frame.run.probes(lastPoint);
    }

    /** Says anew whether any record is past its budget. */
    static synchronized void reset(boolean isInUse) {
        latest = isInUse ? NO_THREAD : null;
        hasRun |= isInUse;
    }

    /** The thread goes on for another record. */
    static void forgetThread() {
        Plain known = latest;
        if (known != null && known.thread == Thread.currentThread()) {
            reset(true);
        }
    }

    private boolean[] probesUpTo(int lastPoint) {
        return thread == Thread.currentThread() && lastPoint < probes.length ? probes : search(lastPoint);
    }

    private static boolean[] search(int lastPoint) {
        ThreadState state = ThreadState.current();
        Frame top = state.top;
        TestRun run = top.initialising ? Runs.OUTSIDE : state.runFor(top.run, false);
        if (!run.coverageOnly) {
            return null;
        }
        boolean[] probes = run.probes(lastPoint);
        Plain known = latest;
        if (!top.initialising && known != null && (known.thread == null || known.thread == Thread.currentThread())) {
            remember(run, probes);
        }
        return probes;
    }

    private static synchronized void remember(TestRun run, boolean[] probes) {
        if (run.coverageOnly && !run.finished) {
            latest = new Plain(Thread.currentThread(), probes);
        }
    }
}
