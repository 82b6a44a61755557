package assertgap.agent.heap;

import assertgap.agent.label.Labels;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The labels of a hash map's entries, one by one, so that looking up one key does not check the others. */
public final class KeyedLabels {
    private static final int MAX_KEYS = 256;
    private static final int EMPTY_BYTES = 152;
    private static final int ENTRY_BYTES = 96;

    /** Of the changes that may have touched any entry. */
    int general;
    private final Map<Object, Integer> labels = new HashMap<>();
    private long bytes;

    KeyedLabels(int general) {
        this.general = general;
        grow(EMPTY_BYTES);
    }

    /** Whether the map finds this key by an equality that the agent can repeat. */
    public static boolean applies(Object map, Object key) {
        Class<?> type = map.getClass();
        return (type == HashMap.class || type == LinkedHashMap.class || type == ConcurrentHashMap.class)
                && (key instanceof String || key instanceof Integer || key instanceof Long || key instanceof Character
                        || key instanceof Enum || key instanceof Class);
    }

    public synchronized int get(Object key) {
        return Labels.union(general, labels.getOrDefault(key, Labels.EMPTY));
    }

    synchronized void add(Object key, int label) {
        if (labels.containsKey(key)) {
            labels.merge(key, label, Labels::union);
        } else if (labels.size() < MAX_KEYS) {
            labels.put(key, label);
            // The key stays here when the map lets go of it.
            grow(ENTRY_BYTES + (key instanceof String ? (long) Character.BYTES * ((String) key).length() : 0));
        } else {
            general = Labels.union(general, label);
        }
    }

    synchronized long bytes() {
        return bytes;
    }

    private void grow(long more) {
        bytes += more;
        Budget.spend(more);
    }

    synchronized void markLabels(BitSet live) {
        live.set(general);
        labels.values().forEach(live::set);
    }
}
