package assertgap.agent.label;

import java.util.BitSet;
import java.util.function.Consumer;

/**
 * A label is an {@code int} that names an interned set of {@link Atoms}. Operations are memoised, so a loop soon
 * stops making new labels and costs one cache probe for each union.
 */
public final class Labels {
    public static final int EMPTY = 0;

    private static final long MAX_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 8, 256L << 20);

    private static final Memo MEMO = new Memo();
    static final SetTable SETS = new SetTable();
    static final SetTable PAGE_WORDS = new SetTable();
    private static final Pages PAGES = new Pages(PAGE_WORDS);
    private static final BitSet CONSTANTS = new BitSet();

    public static final int INPUT = constant(Atoms.of(Atoms.INPUT));
    public static final int CLOCK = constant(Atoms.of(Atoms.CLOCK));
    public static final int REFLECTIVE = constant(Atoms.of(Atoms.REFLECTIVE));
    public static final int NARROW = constant(Atoms.of(Atoms.NARROW));

    private static long bytesAfterCollection;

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
        return PAGES.join(SETS.get(label));
    }

    public static boolean holdsByValue(int label, int atom) {
        return Atoms.strength(PAGES.around(SETS.get(label), atom), atom) == Atoms.BY_VALUE;
    }

    public static synchronized int of(long[] atoms) {
        return isExhausted() ? EMPTY : intern(atoms);
    }

    /** A label that instrumented code may embed: it is never collected. */
    public static synchronized int constant(long[] atoms) {
        int label = intern(atoms);
        CONSTANTS.set(label);
        return label;
    }

    /** Whether the budget is spent, so that new labels hold less than they should. */
    public static synchronized boolean isExhausted() {
        return bytes() > MAX_BYTES || SETS.isFull() || PAGE_WORDS.isFull();
    }

    public static synchronized boolean needsCollection() {
        // Full tables no longer grow, so growth alone would never free them.
        return isExhausted() || bytes() - bytesAfterCollection > MAX_BYTES / 16;
    }

    /**
     * Frees each label that {@code roots} does not mark, and keeps one test's writes from piling up in the next by way
     * of a static pool or cache. Labels in local variables are not seen, so no test may run.
     */
    public static void collect(Consumer<BitSet> roots) {
        BitSet live = new BitSet();
        roots.accept(live);
        synchronized (Labels.class) {
            live.or(CONSTANTS);
            SETS.sweep(live, Pages::withoutWrites);
            PAGES.sweep(SETS);
            MEMO.clear();
            bytesAfterCollection = bytes();
        }
    }

    private static long bytes() {
        return SETS.bytes() + PAGE_WORDS.bytes();
    }

    private static int intern(long[] atoms) {
        return SETS.intern(PAGES.split(atoms));
    }

    private static int cached(int a, int b) {
        int known = MEMO.find(a, b);
        return known != Memo.MISSING ? known : MEMO.remember(a, b, compute(a, b));
    }

    /** An empty operand asks for the other to be demoted. */
    private static synchronized int compute(int a, int b) {
        if (isExhausted()) {
            return a == EMPTY ? EMPTY : b;
        }
        long[] left = SETS.get(a);
        long[] right = SETS.get(b);
        long[] result = b == EMPTY ? PAGES.demoted(left, 2) : a == EMPTY ? PAGES.demoted(right, 1) : PAGES.union(left, right);
        return result == left ? a : result == right ? b : SETS.intern(result);
    }
}
