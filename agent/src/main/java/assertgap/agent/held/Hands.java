package assertgap.agent.held;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** What test code calls as it gets results. It does nothing unless a {@link Watch} is on, for this thread. */
public final class Hands {
    private static final List<Place> PLACES = new ArrayList<>();
    private static Watch watch;

    private Hands() {}

    /** Null ends the watch. */
    public static void reportTo(Watch newWatch) {
        watch = newWatch;
    }

    public static void infected() {
        Watch current = watch;
        if (current != null) {
            current.infected();
        }
    }

    public static void runsIn(Object instance) {
        Watch current = watch;
        if (current != null) {
            current.runsIn(instance);
        }
    }

    public static void got(Object value, int place) {
        Watch current = watch;
        if (current != null) {
            current.got(value, place(place));
        }
    }

    public static void got(long value, int place) {
        if (watch != null) {
            int sort = place(place).sort;
            got(sort == Type.BOOLEAN ? (Object) (value != 0) : sort == Type.CHAR ? (Object) (char) value : (Object) value, place);
        }
    }

    public static void got(double value, int place) {
        if (watch != null) {
            got((Object) value, place);
        }
    }

    static synchronized int register(Place place) {
        PLACES.add(place);
        return PLACES.size() - 1;
    }

    private static synchronized Place place(int index) {
        return PLACES.get(index);
    }
}
