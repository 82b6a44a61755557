package assertgap.agent.heap;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;

/** Counts the room that shadows still take, and sees to it that the next test has half of the {@link Budget}. */
public final class Census {
    /** How many have been taken. */
    static volatile int count;

    private final Set<Shadow> dead = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Shadow> pending = new ArrayDeque<>();
    private long bytes;

    private Census() {}

    /** Returns the labels that objects may have lost by it. No test that is running may be followed any further. */
    public static BitSet take() {
        BitSet lost = new BitSet();
        long bytes = measure();
        if (bytes > Budget.MAX_BYTES / 2) {
            // Until the JVM collects an object, its shadow looks alive.
            System.gc();
            bytes = measure();
        }
        if (bytes > Budget.MAX_BYTES / 2) {
            Heap.markLabels(lost);
            forgetNewcomers();
            bytes = measure();
        }
        count++;
        Budget.restart(bytes);
        return lost;
    }

    private static long measure() {
        Census census = new Census();
        Heap.eachLive(census::add);
        return census.bytes;
    }

    private static void forgetNewcomers() {
        Heap.eachLive(shadow -> {
            if (shadow.generation == count && shadow.type != null) {
                shadow.clear();
                shadow.enqueue();
            }
        });
        Heap.eachLive(Shadow::unlinkDead);
    }

    /** With the shadows of dead objects that it keeps. */
    private void add(Shadow live) {
        for (Shadow shadow = live; shadow != null; shadow = pending.poll()) {
            bytes += shadow.bytes();
            Walk.eachNeighbour(shadow, true, this::reach);
            reach(shadow.owner);
        }
    }

    private void reach(Shadow shadow) {
        if (shadow != null && shadow.isDead() && dead.add(shadow)) {
            pending.add(shadow);
        }
    }
}
