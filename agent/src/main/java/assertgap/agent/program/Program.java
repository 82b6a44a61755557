package assertgap.agent.program;

import assertgap.agent.label.Atoms;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What is known about the instrumented code. A point is anything that a test can be seen to run. */
public final class Program {
    public static final Registry<Line> LINES = new Registry<>();
    public static final Registry<MethodInfo> METHODS = new Registry<>();
    public static final Registry<CallSite> CALLS = new Registry<>();
    public static final Registry<FieldAccess> ACCESSES = new Registry<>();

    private static final Map<String, ClassInfo> CLASSES = new ConcurrentHashMap<>();
    private static final AtomicInteger NEXT_POINT = new AtomicInteger(Atoms.FIRST_POINT);
    private static final int ATOMS_AT_A_TIME = 4096;

    private static int nextAtom;
    private static int endOfAtoms;

    private Program() {}

    /** Returns the first of {@code count} new points. */
    public static int reservePoints(int count) {
        return NEXT_POINT.getAndAdd(count);
    }

    /** The same for points that labels hold. They are kept together, so that a label has few pages. */
    public static synchronized int reserveAtoms(int count) {
        if (nextAtom + count > endOfAtoms) {
            int room = Math.max(count, ATOMS_AT_A_TIME);
            nextAtom = reservePoints(room);
            endOfAtoms = nextAtom + room;
        }
        nextAtom += count;
        return nextAtom - count;
    }

    public static void add(ClassInfo type) {
        CLASSES.put(type.name, type);
    }

    /** By internal name; null for a library's class. */
    public static ClassInfo find(String name) {
        return CLASSES.get(name);
    }
}
