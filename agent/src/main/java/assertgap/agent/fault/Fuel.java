package assertgap.agent.fault;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Ends an endless loop by counting its turns and its allocations, which a busy machine does not change. */
public final class Fuel {
    /** The ticks between two looks at the limits. */
    private static final int SLICE = 2048;
    /** What a test may use to tidy up, before it is stopped again. */
    private static final int GRACE = 100 * SLICE;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    /** A worker runs every test from the thread that first comes here. */
    private static final Thread TESTER = Thread.currentThread();

    private static int slice = SLICE;
    private static long slices;
    private static long lastTick = Long.MAX_VALUE;
    private static long lastByte = Long.MAX_VALUE;
    private static boolean ranOut;

    private Fuel() {}

    /** At each method entry and loop turn of the project's code. */
    public static void tick() {
        if (--slice < 0) {
            refill();
        }
    }

    /** Limits what follows, on any thread. */
    public static synchronized void limit(long ticks, long bytes) {
        ranOut = false;
        lastTick = ticks() + ticks;
        lastByte = bytes() + bytes;
    }

    /** Lifts the limits, and says whether they were passed. */
    public static synchronized boolean release() {
        lastTick = Long.MAX_VALUE;
        lastByte = Long.MAX_VALUE;
        return ranOut;
    }

    /** For another thread, which has lost patience. */
    public static synchronized void drain() {
        lastTick = 0;
        slice = 0;
        TESTER.interrupt();
    }

    public static synchronized long ticks() {
        return slices * SLICE + SLICE - slice;
    }

    @SuppressWarnings("deprecation")
    public static synchronized long bytes() {
        return THREADS.getThreadAllocatedBytes(TESTER.getId());
    }

    private static synchronized void refill() {
        slices++;
        slice = SLICE;
        if (ticks() > lastTick || lastByte != Long.MAX_VALUE && bytes() > lastByte) {
            ranOut = true;
            lastTick = ticks() + GRACE;
            lastByte = Long.MAX_VALUE;
            Switch.turnOff();
            if (Thread.currentThread() != TESTER) {
                TESTER.interrupt();
            }
            throw new Error("assertgap stopped what seems an endless loop");
        }
    }
}
