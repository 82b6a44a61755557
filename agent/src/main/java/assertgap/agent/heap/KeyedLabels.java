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

    /** Of the changes that may have touched any entry. */
    int general;
    private final Map<Object, Integer> labels = new HashMap<>();

    KeyedLabels(int general) {
        this.general = general;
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
        if (labels.size() < MAX_KEYS || labels.containsKey(key)) {
            labels.merge(key, label, Labels::union);
        } else {
            general = Labels.union(general, label);
        }
    }

    synchronized void markLabels(BitSet live) {
        live.set(general);
        labels.values().forEach(live::set);
    }
}
