package assertgap.agent.label;

import java.util.Arrays;

/**
 * Immutable sets of atoms, as sorted arrays of words. An atom is a line, a statement that writes, or one write.
 *
 * <p>A word holds its index and then 14 neighbouring atoms in three planes. Each plane is a subset of the one
 * before: in the slice; not only through a guard that never fired; by value alone.
 */
public final class Atoms {
    public static final long[] NONE = {};

    /** The value came from test code. */
    public static final int INPUT = 0;
    /** The value came from a clock or a random source. */
    public static final int CLOCK = 1;
    /** The value is an assertion that compares field by field. */
    public static final int REFLECTIVE = 2;
    /** The value is a check on a response that reads only what it names. */
    public static final int NARROW = 3;
    public static final int FIRST_POINT = 4;

    static final int BY_VALUE = 3;

    private static final int WIDTH = 14;
    private static final int INDEX_SHIFT = 3 * WIDTH;
    private static final long IN_ALL_PLANES = 1L | 1L << WIDTH | 1L << 2 * WIDTH;

    /** Atoms from here to {@link #LIMIT} name single writes, and never leave the JVM. */
    public static final int FIRST_WRITE = WIDTH << 20;
    public static final int LIMIT = WIDTH << 22;

    private Atoms() {}

    public static long[] of(int atom) {
        return new long[] {(long) (atom / WIDTH) << INDEX_SHIFT | IN_ALL_PLANES << atom % WIDTH};
    }

    /** Returns one of its arguments if that already holds the other. */
    public static long[] union(long[] left, long[] right) {
        if (holdsAll(left, right)) {
            return left;
        } else if (holdsAll(right, left)) {
            return right;
        }
        long[] merged = new long[left.length + right.length];
        int i = 0;
        int j = 0;
        int size = 0;
        while (i < left.length || j < right.length) {
            long leftIndex = i < left.length ? left[i] >>> INDEX_SHIFT : Long.MAX_VALUE;
            long rightIndex = j < right.length ? right[j] >>> INDEX_SHIFT : Long.MAX_VALUE;
            merged[size++] = (leftIndex <= rightIndex ? left[i++] : 0) | (rightIndex <= leftIndex ? right[j++] : 0);
        }
        return Arrays.copyOf(merged, size);
    }

    /** The same atoms, in the first {@code planes} planes only. */
    static long[] demoted(long[] set, int planes) {
        long kept = -1L << INDEX_SHIFT | (1L << planes * WIDTH) - 1;
        long[] demoted = new long[set.length];
        for (int i = 0; i < set.length; i++) {
            demoted[i] = set[i] & kept;
        }
        return demoted;
    }

    public static long[] without(long[] set, int atom) {
        int position = find(set, atom);
        if (position < 0) {
            return set;
        }
        long[] rest = set.clone();
        rest[position] &= ~(IN_ALL_PLANES << atom % WIDTH);
        return rest;
    }

    /** How many planes hold the atom: from 0, if it is absent, to {@link #BY_VALUE}. */
    public static int strength(long[] set, int atom) {
        int position = find(set, atom);
        return position < 0 ? 0 : Long.bitCount(set[position] & IN_ALL_PLANES << atom % WIDTH);
    }

    /** The words of the atoms that are not single writes. */
    public static long[] points(long[] set) {
        int size = 0;
        while (size < set.length && set[size] >>> INDEX_SHIFT < FIRST_WRITE / WIDTH) {
            size++;
        }
        return Arrays.copyOf(set, size);
    }

    /** The words of the single writes. */
    public static long[] writes(long[] set) {
        return Arrays.copyOfRange(set, points(set).length, set.length);
    }

    /** The index of the word that would hold the atom. */
    static int wordOf(int atom) {
        return atom / WIDTH;
    }

    static int indexOf(long word) {
        return (int) (word >>> INDEX_SHIFT);
    }

    private static boolean holdsAll(long[] set, long[] part) {
        if (part.length > set.length) {
            return false;
        }
        int i = 0;
        for (long word : part) {
            while (i < set.length && set[i] >>> INDEX_SHIFT < word >>> INDEX_SHIFT) {
                i++;
            }
            if (i == set.length || (set[i] ^ word) >>> INDEX_SHIFT != 0 || (word & ~set[i]) != 0) {
                return false;
            }
        }
        return true;
    }

    private static int find(long[] set, int atom) {
        long wanted = atom / WIDTH;
        int low = 0;
        int high = set.length - 1;
        while (low <= high) {
            int middle = low + high >>> 1;
            long index = set[middle] >>> INDEX_SHIFT;
            if (index == wanted) {
                return middle;
            } else if (index < wanted) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }
}
