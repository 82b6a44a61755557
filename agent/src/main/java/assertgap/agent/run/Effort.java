package assertgap.agent.run;

/** Counts a test's calls and turns of loops. Counting, unlike a clock, stops at the same place in every run. */
final class Effort {
    /** Following this many takes up to half a second. */
    private static final int PER_INVOCATION = 250_000;
    /** For all the invocations of a test together, and for what runs between two tests. */
    private static final int IN_ALL = 4 * PER_INVOCATION;

    /** One invocation that may have read every static field speaks for the later ones. */
    boolean hasReadStatics;
    private int steps;
    private int limit = IN_ALL;

    void startInvocation() {
        limit = Math.min(steps + PER_INVOCATION, IN_ALL);
    }

    /** Returns whether the test is still worth following. */
    boolean spend() {
        return ++steps <= limit;
    }
}
