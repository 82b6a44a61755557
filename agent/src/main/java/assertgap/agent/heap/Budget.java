package assertgap.agent.heap;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The room that shadows may take. A dead object's shadow can be kept alive by another, so nothing is given back
 * until a {@link Census} has counted what is left.
 */
public final class Budget {
    static final long MAX_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 4, 512L << 20);

    private static final AtomicLong SPENT = new AtomicLong();
    /** Read by most hooks, which can do with a late answer. */
    private static boolean isExhausted;
    private static volatile long afterCensus;

    private Budget() {}

    public static boolean isExhausted() {
        return isExhausted;
    }

    public static boolean needsCensus() {
        return isExhausted || SPENT.get() - afterCensus > MAX_BYTES / 8;
    }

    static void spend(long bytes) {
        if (SPENT.addAndGet(bytes) > MAX_BYTES) {
            isExhausted = true;
        }
    }

    static void restart(long bytes) {
        SPENT.set(bytes);
        afterCensus = bytes;
        isExhausted = bytes > MAX_BYTES;
    }
}
