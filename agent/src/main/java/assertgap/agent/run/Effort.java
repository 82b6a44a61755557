package assertgap.agent.run;

/**
 * Counts what following a test has cost, in instructions of a loop. Counting, unlike a clock, stops at the same place
 * in every run.
 */
final class Effort {
    /** A loop without calls soon makes no new labels. Code that calls on and on keeps making them. */
    static final int CALL = 3_000;
    /** Following this much takes a second or two. */
    private static final long PER_INVOCATION = 250_000L * CALL;
    /** For all the invocations of a test together, and for what runs between two tests. */
    private static final long IN_ALL = 4 * PER_INVOCATION;

    /** One invocation that may have read every static field speaks for the later ones. */
    boolean hasReadStatics;
    private long spent;
    private long limit = IN_ALL;

    void startInvocation() {
        limit = Math.min(spent + PER_INVOCATION, IN_ALL);
    }

    /** Returns whether the test is still worth following. */
    boolean spend(int cost) {
        spent += cost;
        return spent <= limit;
    }
}
