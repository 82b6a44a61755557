package assertgap.agent.boundary;

import assertgap.agent.boundary.Boundaries.Listener;
import assertgap.agent.boundary.Boundaries.Outcome;

/**
 * The test that a thread is running. Frameworks wrap one another, and tests run frameworks, so the first to
 * announce a test owns the thread until it ends that test. A key, private to the framework, names the owner.
 */
final class Invocation {
    private static final ThreadLocal<Invocation> CURRENT = new ThreadLocal<>();
    private static Listener listener;
    private static Journal journal;

    private final Object key;
    private final String testId;
    private boolean confirmed;
    private Outcome outcome = Outcome.PASSED;

    private Invocation(Object key, String testId) {
        this.key = key;
        this.testId = testId;
    }

    static void reportTo(Listener newListener, Journal newJournal) {
        listener = newListener;
        journal = newJournal;
    }

    /** Starts a test early, so as to take in its constructor. Any other test may still displace it. */
    static void prepare(Object key, String testId) {
        Invocation current = CURRENT.get();
        if (current != null && !current.confirmed && !current.key.equals(key)) {
            finish(current.key, Outcome.SKIPPED);
        }
        if (CURRENT.get() == null) {
            CURRENT.set(new Invocation(key, testId));
            journal.started(testId);
            listener.started(testId);
        }
    }

    static void start(Object key, String testId) {
        prepare(key, testId);
        CURRENT.get().confirmed = true;
    }

    static void forget() {
        CURRENT.remove();
    }

    /** The key of this thread's test, or null. */
    static Object currentKey() {
        Invocation current = CURRENT.get();
        return current == null ? null : current.key;
    }

    /** Notes that the test did not pass, before it ends. */
    static void mark(Object key, Outcome outcome) {
        Invocation current = CURRENT.get();
        if (current != null && current.key.equals(key) && current.outcome != Outcome.FAILED) {
            current.outcome = outcome;
        }
    }

    static void finish(Object key, Outcome outcome) {
        Invocation current = CURRENT.get();
        if (current == null || !current.key.equals(key)) {
            return;
        }
        if (outcome != Outcome.PASSED) {
            mark(key, outcome);
        }
        CURRENT.remove();
        listener.finished(current.testId, current.outcome);
        journal.finished(current.testId, current.outcome);
    }

    /** Reports a test whose outcome was decided without running it. */
    static void report(Object key, String testId, Outcome outcome) {
        start(key, testId);
        finish(key, outcome);
    }
}
