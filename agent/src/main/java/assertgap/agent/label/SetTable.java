package assertgap.agent.label;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Numbers distinct sets, and knows the room that they take. Callers lock around everything but {@link #get}. */
final class SetTable {
    /** An array's header, and its places in this table. */
    private static final int OVERHEAD = 36;

    private volatile long[][] sets = new long[1 << 12][];
    private int[] hashes = new int[sets.length];
    private int[] buckets = new int[2 * sets.length];
    private int count = 1;
    private int firstFree = 1;
    private long bytes;

    /** Empty for a number that was swept while a background thread still held it. */
    long[] get(int number) {
        long[] set = sets[number];
        return set == null ? Atoms.NONE : set;
    }

    /** Half of the numbers are kept back for constants, which are interned even when the table is full. */
    boolean isFull() {
        return count > Memo.MAX_NUMBER / 2;
    }

    long bytes() {
        return bytes;
    }

    void forEach(Consumer<long[]> visitor) {
        Arrays.stream(sets).filter(Objects::nonNull).forEach(visitor);
    }

    int intern(long[] set) {
        if (set.length == 0) {
            return Labels.EMPTY;
        }
        int hash = hash(set);
        int number = find(set, hash);
        return number != Labels.EMPTY ? number : add(set, hash);
    }

    /** A set that survives keeps its number, even if trimming makes it equal to another. */
    void sweep(BitSet live, UnaryOperator<long[]> trim) {
        bytes = 0;
        for (int number = 1; number < sets.length; number++) {
            if (sets[number] != null && live.get(number)) {
                sets[number] = trim.apply(sets[number]);
                hashes[number] = hash(sets[number]);
                bytes += size(sets[number]);
            } else if (sets[number] != null) {
                sets[number] = null;
                count--;
            }
        }
        firstFree = 1;
        rehash();
    }

    private int find(long[] set, int hash) {
        int mask = buckets.length - 1;
        for (int bucket = hash & mask; buckets[bucket] != 0; bucket = bucket + 1 & mask) {
            int number = buckets[bucket];
            if (hashes[number] == hash && Arrays.equals(sets[number], set)) {
                return number;
            }
        }
        return Labels.EMPTY;
    }

    private int add(long[] set, int hash) {
        if (count == sets.length) {
            hashes = Arrays.copyOf(hashes, 2 * count);
            sets = Arrays.copyOf(sets, 2 * count);
            rehash();
        }
        while (sets[firstFree] != null) {
            firstFree++;
        }
        sets[firstFree] = set;
        hashes[firstFree] = hash;
        // Before any call, since a test may be overflowing its stack on purpose.
        count++;
        place(firstFree);
        bytes += size(set);
        return firstFree;
    }

    private void rehash() {
        buckets = new int[2 * sets.length];
        for (int number = 1; number < sets.length; number++) {
            // Equal sets would crowd one bucket, and one of them is enough.
            if (sets[number] != null && find(sets[number], hashes[number]) == Labels.EMPTY) {
                place(number);
            }
        }
    }

    private void place(int number) {
        int mask = buckets.length - 1;
        int bucket = hashes[number] & mask;
        while (buckets[bucket] != 0) {
            bucket = bucket + 1 & mask;
        }
        buckets[bucket] = number;
    }

    private static long size(long[] set) {
        return OVERHEAD + (long) Long.BYTES * set.length;
    }

    private static int hash(long[] set) {
        long hash = 0;
        for (long word : set) {
            hash = (Long.rotateLeft(hash, 23) ^ word) * 0x9E3779B97F4A7C15L;
        }
        return (int) (hash >>> Integer.SIZE);
    }
}
