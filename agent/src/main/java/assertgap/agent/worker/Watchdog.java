package assertgap.agent.worker;

import assertgap.agent.fault.Fuel;
import assertgap.agent.fault.Switch;

/**
 * The clock for waits, which burn no fuel. It ends the JVM if a test will not be stopped. It counts its own naps, so
 * that time in which this JVM was starved or suspended is not held against a test.
 */
final class Watchdog extends Thread {
    /** {@code src/runner/worker.rs} knows a hang by this exit status. */
    private static final int STUCK = 86;
    private static final long POLL_MILLIS = 50;
    private static final long GRACE_MILLIS = 2000;

    private long now;
    private long deadline = Long.MAX_VALUE;
    private boolean hasBitten;

    Watchdog() {
        super("assertgap-watchdog");
        setDaemon(true);
        start();
    }

    synchronized void allow(long millis) {
        deadline = now + millis;
        hasBitten = false;
    }

    /** Says whether time ran out. */
    synchronized boolean release() {
        deadline = Long.MAX_VALUE;
        return hasBitten;
    }

    @Override
    public synchronized void run() {
        while (true) {
            try {
                wait(POLL_MILLIS);
            } catch (InterruptedException byATest) {
                continue;
            }
            now += POLL_MILLIS;
            if (now - GRACE_MILLIS > deadline && hasBitten) {
                Runtime.getRuntime().halt(STUCK);
            } else if (now > deadline) {
                hasBitten = true;
                Switch.turnOff();
                Fuel.drain();
            }
        }
    }
}
