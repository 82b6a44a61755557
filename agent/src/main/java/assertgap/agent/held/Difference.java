package assertgap.agent.held;

import assertgap.agent.output.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A value that a test holds, and that a fault changes. */
public final class Difference {
    /** Marks the key of a count, which is left out when it is zero. */
    static final String COUNT = "#";

    private final long moment;
    private final Place place;
    private final Snapshot.Value value;
    private final String expected;
    private final String actual;

    private Difference(long moment, Place place, Snapshot.Value value, String expected, String actual) {
        this.moment = moment;
        this.place = place;
        this.value = value;
        this.expected = expected;
        this.actual = actual;
    }

    /** First those that getters lead to, and of those the earliest and nearest. */
    public static List<Difference> between(Watch real, Watch faulty) {
        List<Difference> found = new ArrayList<>();
        for (Map.Entry<Long, Snapshot> entry : real.snapshots.entrySet()) {
            Snapshot one = entry.getValue();
            Snapshot other = faulty.snapshots.get(entry.getKey());
            List<String> keys = new ArrayList<>(one.values.keySet());
            other.values.keySet().stream().filter(key -> key.contains(COUNT) && !one.values.containsKey(key)).forEach(keys::add);
            for (String key : keys) {
                String expected = textOf(one, key);
                String actual = textOf(other, key);
                if (expected != null && actual != null && !expected.equals(actual)) {
                    found.add(new Difference(entry.getKey(), one.place, one.values.getOrDefault(key, other.values.get(key)), expected, actual));
                }
            }
        }
        found.sort(Comparator.comparing(difference -> difference.value.isHidden));
        return found;
    }

    /** One that a clock, a counter or an identity hash made is not the same again. */
    public boolean recursIn(Watch real, Watch faulty) {
        return Objects.equals(expected, textOf(real.snapshots.get(moment), value.key))
                && Objects.equals(actual, textOf(faulty.snapshots.get(moment), value.key));
    }

    public void describe(Json json) {
        json.field("path", place.path).field("line", place.line).field("value", value.way).field("field", value.field);
        json.field("expected", shortened(expected, actual)).field("actual", shortened(actual, expected));
    }

    /** Null where the snapshot does not have it. */
    private static String textOf(Snapshot snapshot, String key) {
        Snapshot.Value value = snapshot == null ? null : snapshot.values.get(key);
        if (value != null || snapshot == null) {
            return value == null ? null : value.text;
        }
        int count = key.lastIndexOf("/" + COUNT);
        return count >= 0 && snapshot.isWhole() && snapshot.values.containsKey(key.substring(0, count)) ? "0" : null;
    }

    /** Keeps the place where two long texts part. */
    private static String shortened(String text, String other) {
        int same = 0;
        while (same < Math.min(text.length(), other.length()) && text.charAt(same) == other.charAt(same)) {
            same++;
        }
        int start = same > 40 ? same - 20 : 0;
        int end = Math.min(text.length(), start + 60);
        String kept = text.substring(start, end).replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
        return (start > 0 ? "…" : "") + kept.replaceAll("\\p{Cntrl}", "?") + (end < text.length() ? "…" : "");
    }
}
