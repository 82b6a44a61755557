package assertgap.agent.label;

import java.util.Arrays;

/** Remembers recent results of an operation on two numbers. Both and their result fit in one {@code long}, so it needs no lock. */
final class Memo {
    static final int BITS = 21;
    static final int MAX_NUMBER = (1 << BITS) - 1;
    static final int MISSING = -1;
    private static final int POSITION_BITS = 16;

    private final long[] entries = new long[1 << POSITION_BITS];

    /** The numbers must not both be zero. */
    int find(int a, int b) {
        long key = (long) a << BITS | b;
        long entry = entries[position(key)];
        return entry >>> BITS == key ? (int) entry & MAX_NUMBER : MISSING;
    }

    int remember(int a, int b, int result) {
        long key = (long) a << BITS | b;
        entries[position(key)] = key << BITS | result;
        return result;
    }

    void clear() {
        Arrays.fill(entries, 0);
    }

    private static int position(long key) {
        return (int) (key * 0x9E3779B97F4A7C15L >>> Long.SIZE - POSITION_BITS);
    }
}
