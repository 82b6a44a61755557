package assertgap.agent.fault;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Counts, in a run of the real code, how often each fault would have changed a value. */
public final class Survey {
    /** Of each fault that would have done so in a static initialiser, the files of the classes being initialised. */
    public final Map<Integer, Set<String>> initialisers = new TreeMap<>();

    private final boolean[] isReached = new boolean[Switch.armed.length];
    private final int[] infections = new int[Switch.armed.length];
    private final List<Integer> reached = new ArrayList<>();

    /** Adds to {@code counts} each fault that was reached since the last call, with its infections. */
    public synchronized void moveInto(Map<Integer, Long> counts) {
        for (Integer fault : reached) {
            Long earlier = counts.get(fault);
            counts.put(fault, (earlier == null ? 0 : earlier) + (infections[fault] & 0xFFFFFFFFL));
            infections[fault] = 0;
            isReached[fault] = false;
        }
        reached.clear();
    }

    /** Threads that race here may lose a count, but never the last one. */
    void reached(int fault, boolean differs, List<String> initialising) {
        if (differs && initialising == null) {
            infections[fault]++;
        } else if (differs) {
            noteInitialisers(fault, initialising);
        }
        if (!isReached[fault]) {
            noteReached(fault);
        }
    }

    private synchronized void noteReached(int fault) {
        isReached[fault] = true;
        reached.add(fault);
    }

    private synchronized void noteInitialisers(int fault, List<String> paths) {
        initialisers.putIfAbsent(fault, new TreeSet<>());
        initialisers.get(fault).addAll(paths);
    }
}
