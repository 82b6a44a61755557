package assertgap.agent.label;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Sets of {@link Atoms}, cut into pages of neighbouring atoms. A new set differs from its operands in a page or two,
 * and shares the others with them.
 *
 * <p>A paged set is a sorted array with one entry for each page: its position, and then the number of its interned
 * words. Callers lock around everything that makes or frees a page.
 */
final class Pages {
    static final int WORDS = 64;
    private static final int FIRST_OF_WRITES = Atoms.wordOf(Atoms.FIRST_WRITE) / WORDS;

    private final SetTable table;
    private final Memo memo = new Memo();
    /** Room for a union, which is often one of its operands and then needs no copy. */
    private long[] merged = {};

    Pages(SetTable table) {
        this.table = table;
    }

    long[] split(long[] atoms) {
        long[] set = new long[atoms.length];
        int size = 0;
        for (int start = 0, end = 0; start < atoms.length; start = end) {
            int position = Atoms.indexOf(atoms[start]) / WORDS;
            while (end < atoms.length && Atoms.indexOf(atoms[end]) / WORDS == position) {
                end++;
            }
            set[size++] = entry(position, table.intern(Arrays.copyOfRange(atoms, start, end)));
        }
        return Arrays.copyOf(set, size);
    }

    long[] join(long[] set) {
        long[][] pages = new long[set.length][];
        int size = 0;
        for (int i = 0; i < set.length; i++) {
            pages[i] = table.get(number(set[i]));
            size += pages[i].length;
        }
        long[] atoms = new long[size];
        for (int i = 0, next = 0; i < pages.length; next += pages[i++].length) {
            System.arraycopy(pages[i], 0, atoms, next, pages[i].length);
        }
        return atoms;
    }

    /** The words of the page on which the atom would be. */
    long[] around(long[] set, int atom) {
        for (long entry : set) {
            if (position(entry) == Atoms.wordOf(atom) / WORDS) {
                return table.get(number(entry));
            }
        }
        return Atoms.NONE;
    }

    /** Returns one of its arguments if that already holds the other. */
    long[] union(long[] left, long[] right) {
        if (merged.length < left.length + right.length) {
            merged = new long[left.length + right.length];
        }
        long[] merged = this.merged;
        boolean isLeft = true;
        boolean isRight = true;
        int size = 0;
        for (int i = 0, j = 0; i < left.length || j < right.length; size++) {
            int leftPosition = i < left.length ? position(left[i]) : Integer.MAX_VALUE;
            int rightPosition = j < right.length ? position(right[j]) : Integer.MAX_VALUE;
            int a = leftPosition <= rightPosition ? number(left[i++]) : Labels.EMPTY;
            int b = rightPosition <= leftPosition ? number(right[j++]) : Labels.EMPTY;
            int both = a == b || b == Labels.EMPTY ? a : a == Labels.EMPTY ? b : combine(Math.min(a, b), Math.max(a, b));
            isLeft &= both == a;
            isRight &= both == b;
            merged[size] = entry(Math.min(leftPosition, rightPosition), both);
        }
        return isLeft ? left : isRight ? right : Arrays.copyOf(merged, size);
    }

    /** The same atoms, in the first one or two planes only. */
    long[] demoted(long[] set, int planes) {
        long[] demoted = new long[set.length];
        for (int i = 0; i < set.length; i++) {
            int page = number(set[i]);
            demoted[i] = entry(position(set[i]), planes == 2 ? combine(page, Labels.EMPTY) : combine(Labels.EMPTY, page));
        }
        return demoted;
    }

    static long[] withoutWrites(long[] set) {
        int size = 0;
        while (size < set.length && position(set[size]) < FIRST_OF_WRITES) {
            size++;
        }
        return size == set.length ? set : Arrays.copyOf(set, size);
    }

    /** Frees each page that none of the sets has. */
    void sweep(SetTable sets) {
        BitSet live = new BitSet();
        sets.forEach(set -> Arrays.stream(set).forEach(entry -> live.set(number(entry))));
        table.sweep(live, page -> page);
        memo.clear();
    }

    /** As in {@link Labels}, an empty operand asks for the other to be demoted. */
    private int combine(int a, int b) {
        int known = memo.find(a, b);
        if (known != Memo.MISSING) {
            return known;
        }
        long[] left = table.get(a);
        long[] right = table.get(b);
        long[] words = b == Labels.EMPTY ? Atoms.demoted(left, 2) : a == Labels.EMPTY ? Atoms.demoted(right, 1) : Atoms.union(left, right);
        return memo.remember(a, b, words == left ? a : words == right ? b : table.intern(words));
    }

    private static long entry(int position, int number) {
        return (long) position << Integer.SIZE | number;
    }

    private static int position(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }

    static int number(long entry) {
        return (int) entry;
    }
}
