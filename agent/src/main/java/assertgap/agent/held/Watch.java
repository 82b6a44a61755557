package assertgap.agent.held;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/**
 * Takes snapshots of what one test holds. The first watch of a fault chooses the moments: just after some of the
 * calls in which the fault changed a value, and at the end. Later watches look at the same moments.
 */
public final class Watch {
    private static final int MOST_SNAPSHOTS = 24;
    private static final int MOST_RESULTS = 400;
    private static final int END = -1;

    /** By the number of the invocation, and of the call in it. */
    final Map<Long, Snapshot> snapshots = new LinkedHashMap<>();

    private final Thread thread = Thread.currentThread();
    private final Watch first;
    private final Class<?> faultyClass;
    private final List<Snapshot.Root> results = new ArrayList<>();
    private Object instance;
    private Place latest;
    private long invocation;
    private int calls;
    private int infectedCalls;
    private volatile boolean isInfected;
    private boolean isLooking;

    /** {@code first} is null for the first watch. Any test can see the statics of {@code faultyClass}, if there is one. */
    public Watch(Watch first, Class<?> faultyClass) {
        this.first = first;
        this.faultyClass = faultyClass;
    }

    public void invocationEnded() {
        if (first == null ? isInfected || infectedCalls > 0 : first.snapshots.containsKey(moment(END))) {
            look(END);
        }
        invocation++;
        calls = 0;
        infectedCalls = 0;
        isInfected = false;
        instance = null;
        results.clear();
    }

    public boolean hasSeveralInvocations() {
        return invocation > 1;
    }

    void infected() {
        isInfected |= !isLooking;
    }

    /** The test's own instance runs first. Its fakes and anonymous classes come later. */
    void runsIn(Object candidate) {
        instance = instance == null ? candidate : instance;
    }

    synchronized void got(Object value, Place place) {
        if (isLooking || Thread.currentThread() != thread && thread.getState() == Thread.State.RUNNABLE) {
            return;
        }
        latest = place;
        calls++;
        boolean hasRoom = results.size() < MOST_RESULTS;
        if (place.sort != Type.VOID) {
            results.add(new Snapshot.Root(calls + " " + place.line, place, value));
        }
        if (first == null ? isInfected && isWorthALook(++infectedCalls) : first.snapshots.containsKey(moment(calls))) {
            look(calls);
        }
        if (!hasRoom && place.sort != Type.VOID) {
            results.remove(MOST_RESULTS);
        }
        isInfected = false;
    }

    /** The first few, and then ever fewer. */
    private static boolean isWorthALook(int count) {
        return count <= 4 || Integer.bitCount(count) == 1;
    }

    private long moment(int call) {
        return (invocation << 32) + call;
    }

    private synchronized void look(int call) {
        if (latest != null && (snapshots.size() < MOST_SNAPSHOTS || call == END && invocation == 0)) {
            isLooking = true;
            try {
                snapshots.put(moment(call), new Snapshot(latest, results, instance, faultyClass));
            } finally {
                isLooking = false;
            }
        }
    }
}
