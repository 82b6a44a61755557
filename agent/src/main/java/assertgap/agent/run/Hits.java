package assertgap.agent.run;

import assertgap.agent.label.Atoms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The points that one test has run. */
final class Hits {
    private long[] words = Atoms.NONE;
    /** What plain copies tick off. Running methods keep the shorter arrays that they were given. */
    private final List<boolean[]> allProbes = new ArrayList<>(0);
    private volatile boolean[] probes = {};

    /** It does not look at the probes. */
    boolean has(int point) {
        long[] known = words;
        return point >> 6 < known.length && (known[point >> 6] & 1L << point) != 0;
    }

    synchronized void add(int point) {
        if (point >> 6 >= words.length) {
            words = Arrays.copyOf(words, (point >> 6) + 64);
        }
        words[point >> 6] |= 1L << point;
    }

    boolean[] probes(int lastPoint) {
        boolean[] known = probes;
        return lastPoint < known.length ? known : moreProbes(lastPoint);
    }

    synchronized BitSet all() {
        BitSet all = BitSet.valueOf(words);
        for (boolean[] ticked : allProbes) {
            for (int point = 0; point < ticked.length; point++) {
                if (ticked[point]) {
                    all.set(point);
                }
            }
        }
        return all;
    }

    private synchronized boolean[] moreProbes(int lastPoint) {
        if (lastPoint >= probes.length) {
            boolean[] more = new boolean[2 * lastPoint + 1];
            allProbes.add(more);
            probes = more;
        }
        return probes;
    }
}
