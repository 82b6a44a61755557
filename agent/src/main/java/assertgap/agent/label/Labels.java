package assertgap.agent.label;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * A label is an {@code int} that names an interned set of {@link Atoms}. Operations are memoised, so a loop soon
 * stops making new labels and costs one cache probe for each union.
 */
public final class Labels {
    public static final int EMPTY = 0;

    /** Two operands and their result fit in one {@code long}, so the cache needs no lock. */
    private static final int BITS = 21;
    private static final int MASK = (1 << BITS) - 1;
    private static final int CACHE_BITS = 16;
    private static final long[] CACHE = new long[1 << CACHE_BITS];

    private static final SetTable TABLE = new SetTable(MASK, Math.min(Runtime.getRuntime().maxMemory() / 8, 256L << 20));
    private static final BitSet CONSTANTS = new BitSet();

    public static final int INPUT = constant(Atoms.of(Atoms.INPUT));
    public static final int CLOCK = constant(Atoms.of(Atoms.CLOCK));
    public static final int LOST = constant(Atoms.of(Atoms.LOST));
    public static final int REFLECTIVE = constant(Atoms.of(Atoms.REFLECTIVE));
    public static final int NARROW = constant(Atoms.of(Atoms.NARROW));

    private Labels() {}

    public static int union(int a, int b) {
        if (a == b || b == EMPTY) {
            return a;
        }
        return a == EMPTY ? b : cached(Math.min(a, b), Math.max(a, b));
    }

    public static int union(int a, int b, int c) {
        return union(union(a, b), c);
    }

    /** The label of what a value only steered. */
    public static int steer(int label) {
        return label == EMPTY ? EMPTY : cached(label, EMPTY);
    }

    /** The label of what is in a slice by definition, yet could go wrong unnoticed. */
    public static int weaken(int label) {
        return label == EMPTY ? EMPTY : cached(EMPTY, label);
    }

    public static long[] atoms(int label) {
        return TABLE.get(label);
    }

    /** {@link #LOST} once the budget is spent. */
    public static synchronized int of(long[] atoms) {
        return TABLE.isFull() ? LOST : TABLE.intern(atoms);
    }

    /** A label that instrumented code may embed: it is never collected. */
    public static synchronized int constant(long[] atoms) {
        int label = TABLE.intern(atoms);
        CONSTANTS.set(label);
        return label;
    }

    public static synchronized boolean needsCollection() {
        return TABLE.needsSweep();
    }

    /** Frees each label that {@code roots} does not mark. Labels in local variables are not seen, so no test may run. */
    public static void collect(Consumer<BitSet> roots) {
        BitSet live = new BitSet();
        roots.accept(live);
        synchronized (Labels.class) {
            live.or(CONSTANTS);
            TABLE.sweep(live);
            Arrays.fill(CACHE, 0);
        }
    }

    private static int cached(int a, int b) {
        long key = (long) a << BITS | b;
        int position = (int) (key * 0x9E3779B97F4A7C15L >>> Long.SIZE - CACHE_BITS);
        long entry = CACHE[position];
        if (entry >>> BITS == key) {
            return (int) entry & MASK;
        }
        int result = compute(a, b);
        CACHE[position] = key << BITS | result;
        return result;
    }

    private static synchronized int compute(int a, int b) {
        if (TABLE.isFull()) {
            return LOST;
        }
        long[] left = TABLE.get(a);
        long[] right = TABLE.get(b);
        long[] result = b == EMPTY ? Atoms.demoted(left, 2) : a == EMPTY ? Atoms.demoted(right, 1) : Atoms.union(left, right);
        return result == left ? a : result == right ? b : TABLE.intern(result);
    }
}
