package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import java.util.concurrent.atomic.AtomicInteger;

/** One thread's stack of frames, and the test that it works for. */
final class ThreadState {
    private static final ThreadLocal<ThreadState> CURRENT = new ThreadLocal<ThreadState>() {
        @Override
        protected ThreadState initialValue() {
            return new ThreadState();
        }
    };
    private static final InheritableThreadLocal<TestRun> INHERITED = new InheritableThreadLocal<>();
    private static final AtomicInteger COUNT = new AtomicInteger();

    final int number = COUNT.incrementAndGet();
    Frame top = new Frame(this, null);
    /** The shadow that was last looked up. */
    Shadow lastShadow;

    /** The test that was started on this thread, while it runs. */
    private TestRun own;
    /** Takes the construction of a test's instance, which comes before the test starts. */
    private TestRun upcoming;
    private boolean runsTests;
    private String lastId;
    private Effort effort;
    private String testClass = "";
    /** What providers returned for the present class, and since the last test. Sets outlive collections; labels do not. */
    private long[] provided = Atoms.NONE;
    private long[] newlyProvided = Atoms.NONE;

    static ThreadState current() {
        return CURRENT.get();
    }

    TestRun start(String id) {
        int hash = id.indexOf('#');
        own = upcoming();
        own.id = id;
        // The invocations of one test share a budget.
        effort = id.equals(lastId) ? effort : own.effort;
        effort.startInvocation();
        own.effort = effort;
        lastId = id;
        own.methodName = id.substring(hash + 1).intern();
        upcoming = null;
        runsTests = true;
        String type = id.substring(0, Math.max(hash, 0));
        provided = type.equals(testClass) ? provided : newlyProvided;
        newlyProvided = Atoms.NONE;
        testClass = type;
        INHERITED.set(own);
        // An exception from the first part of a constructor leaves its frame behind.
        top = new Frame(this, null);
        return own;
    }

    /** Null if no test was running. */
    TestRun finish() {
        TestRun run = own;
        own = null;
        INHERITED.remove();
        return run;
    }

    /** The record for a new frame, given that of its caller if it has one. */
    TestRun runFor(TestRun callers, boolean constructsTest) {
        if (own != null) {
            return own;
        } else if (callers != null && !callers.finished && (runsTests || callers.id != null)) {
            return callers;
        }
        TestRun inherited = INHERITED.get();
        TestRun run = runsTests ? null : inherited != null && !inherited.finished ? inherited : Runs.latest;
        if (run != null) {
            return run;
        }
        return constructsTest ? upcoming() : callers != null && !callers.finished ? callers : Runs.OUTSIDE;
    }

    /** Whether the thread works for a test that was started on another. */
    boolean helps(TestRun run) {
        return run.id != null && run != own;
    }

    int provided() {
        return Labels.of(provided);
    }

    void provide(int label) {
        provided = Atoms.union(provided, Labels.atoms(label));
        newlyProvided = Atoms.union(newlyProvided, Labels.atoms(label));
    }

    private TestRun upcoming() {
        if (upcoming == null) {
            upcoming = new TestRun();
        }
        return upcoming;
    }
}
